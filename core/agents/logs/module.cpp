#include "module.hpp"

#include <set>
#include <thread>

#include "assembly.hpp"
#include "base/clock.hpp"
#include "base/files.hpp"
#include "base/limits.hpp"
#include "base/parallel.hpp"
#include "base/wording.hpp"
#include "stored_readings.hpp"

namespace cowork::logs {
namespace {

struct Log {
  std::string path;
  FileFacts facts;
  std::string_view project;
  Reading *reading = nullptr;
  bool is_read = false;
  Problem fault;
};

bool may_replay(const Log &log) {
  return log.is_read &&
         std::ranges::any_of(log.reading->extract.all_events(), [](const Event &event) { return event.is_a_stand_in; });
}

class Survey {
 public:
  Survey(const Format &format, const LedgerQuery &query) : format_(format), query_(query) {}

  Known<Ledger> read(const Places &places) {
    const std::string slot = concat("logs in ", places.home);
    auto loading = std::async(std::launch::async, load_readings, slot);
    std::set<Path> seen;
    for (const auto &[folder, project] : places.all) {
      if (seen.insert(real_path(folder)).second) find_logs(folder, format_.depth, project);
    }
    auto [stored, cache_file] = loading.get();
    for (Log &log : logs_) {
      auto node = stored.extract(log.path);
      log.reading = node ? &readings_.insert(std::move(node)).position->second : &readings_[log.path];
    }
    const bool skips_old = query_.since_ms != INT64_MIN && query_.since_ms < now_epoch_ms();
    uint64_t work_bytes = catch_up_all(skips_old);
    // An older log may have what a newer one replays with another time.
    if (skips_old && std::ranges::any_of(logs_, may_replay)) work_bytes += catch_up_all(false);
    // Writing the cache costs about as much as reading that many bytes again.
    if (work_bytes >= stored_bytes() / 2 || !stored.empty()) store_readings(slot, readings_);

    std::vector<LogFile> files;
    for (const Log &log : logs_) {
      if (log.is_read) files.push_back({&log.reading->extract, log.project});
      if (!log.fault.empty()) faults_.push_back(log.fault);
    }
    Known<Ledger> known{assemble(files, now_epoch_ms())};
    known.value->omitted = format_.omitted;
    report_faults(known);
    return known;
  }

 private:
  void find_logs(const std::string &folder, int depth, std::string_view project) {
    try {
      for (const auto &[name, kind] : list_folder(folder).value_or(std::vector<FolderEntry>())) {
        std::string path = concat(folder, '/', name);
        if (kind == FolderEntry::Kind::folder && depth > 0) find_logs(path, depth - 1, project);
        if (kind != FolderEntry::Kind::file || !format_.is_log(name)) continue;
        if (const auto facts = facts_of(path.c_str())) {
          logs_.push_back({std::move(path), *facts, project});
        } else if (is_present(path)) {
          faults_.emplace_back(path, ": cannot read it: ", errno_text());
        }
      }
    } catch (const Error &error) {
      faults_.push_back(error.problem());
    }
  }

  [[nodiscard]] uint64_t stored_bytes() const {
    uint64_t bytes = 2;
    for (const auto &[path, reading] : readings_)
      bytes += sizeof reading + sizeof(Event) * reading.extract.all_events().size();
    return bytes;
  }

  /// Returns how much work that was, in bytes.
  uint64_t catch_up_all(bool skips_old) {
    constexpr uint64_t bytes_to_open = 64 * limits::kib;
    std::vector<std::pair<uint64_t, Log *>> behind;
    uint64_t in_all = 0;
    for (Log &log : logs_) {
      if (log.is_read || !log.fault.empty()) continue;
      if (skips_old && log.facts.changed_ns / 1'000'000 < query_.since_ms) continue;
      log.is_read = log.reading->is_current(log.facts);
      if (!log.is_read) in_all += behind.emplace_back(log.reading->bytes_behind(log.facts), &log).first;
    }
    // The largest first, so that no thread is left alone with one at the end.
    std::ranges::sort(behind, std::greater());
    std::atomic<uint64_t> done = 0;
    std::atomic<bool> is_stopped = false;
    const OnBytes on_bytes = [&](uint64_t count) {
      done += count;
      if (!query_.goes_on || query_.goes_on(std::min(done.load(), in_all), in_all)) return;
      is_stopped = true;
      throw Error("stopped");
    };
    constexpr size_t most_threads = 8;
    const size_t threads =
        in_all < limits::mib ? 1 : std::min<size_t>(std::thread::hardware_concurrency(), most_threads);
    side_by_side(behind.size(), threads, [&](size_t i) {
      Log &log = *behind[i].second;
      try {
        log.is_read = !is_stopped && catch_up(*log.reading, log.path, format_, on_bytes);
      } catch (const Error &error) {
        log.fault = error.problem();
        *log.reading = {};
      }
    });
    if (is_stopped) throw Error("reading the logs was stopped");
    return in_all + bytes_to_open * behind.size();
  }

  void report_faults(Known<Ledger> &known) const {
    constexpr size_t most_named = 5;
    for (const Problem &fault : std::span(faults_).first(std::min(faults_.size(), most_named)))
      known.reports.push_back(Report::warning("a log is left out: ", fault));
    if (faults_.size() > most_named)
      known.reports.push_back(Report::warning(faults_.size() - most_named, " more logs are left out"));

    size_t lines = 0;
    std::string first;
    for (const Log &log : logs_) {
      if (!log.is_read || log.reading->position.unreadable == 0) continue;
      if (lines == 0) first = concat(log.path, ':', log.reading->position.first_unreadable);
      lines += log.reading->position.unreadable;
    }
    if (lines > 0) {
      known.reports.push_back(Report::warning(first, ": it is damaged, or longer than the limit of ",
                                              size_text(limits::log_line_bytes),
                                              Remedy(counted(lines, "unreadable line"), " in all ",
                                                     lines == 1 ? "is" : "are", " left out, with any request there")));
    }
    known.value->unreadable_files = faults_.size();
    known.value->unreadable_lines = lines;
  }

  const Format &format_;
  const LedgerQuery &query_;
  std::vector<Log> logs_;
  Readings readings_;
  std::vector<Problem> faults_;
};

}  // namespace
}  // namespace cowork::logs

void cowork_read_logs(const cowork::logs::Format &format, const cowork::logs::Places &places,
                      const cowork::LedgerQuery &query, cowork::Known<cowork::Ledger> &known) {
  known = cowork::logs::Survey(format, query).read(places);
}
