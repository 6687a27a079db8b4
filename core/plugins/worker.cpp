#include "plugins/worker.hpp"

#include "base/json_parse.hpp"
#include "base/json_write.hpp"
#include "base/own_files.hpp"
#include "base/text.hpp"
#include "base/unicode.hpp"
#include "plugins/wire.hpp"

namespace cowork {

void WorkerOutput::feed(std::string_view piece, const EventSink &emit) {
  // Room for a reply of full size with every byte escaped, and for the events before it.
  constexpr size_t max_bytes = 4 * limits::plugin_reply_bytes;
  total_bytes_ += piece.size();
  if (total_bytes_ > max_bytes) throw Error("it sent more than the limit of ", size_text(max_bytes));
  lines_.feed(piece, [&](std::string_view line) { emit(event_from_wire(try_parse_json(line).value_or(Json()))); });
}

Worker::Worker(Environment environment, Path folder)
    : process_({.program = private_library_folder() / "cowork-worker",
                .environment = std::move(environment),
                .folder = std::move(folder)}) {}

void Worker::run(const std::vector<Job> &jobs, std::optional<double> timeout_s, const EventSink &emit,
                 const std::function<bool()> &cancelled, Outcome &outcome) {
  process_.write(compact_json(Json(each_of(jobs, [](const Job &job) { return to_wire(job); }))));
  process_.close_input();
  const Deadline deadline = timeout_s ? deadline_in(*timeout_s) : Deadline::max();
  WorkerOutput output;
  while (!outcome.finished) {
    const auto piece = process_.read(20ms);
    if (!piece) {
      const std::string reason = "it " + process_.ending();
      outcome.fail(reason, outcome.description.whole.is_null()
                               ? reason + " while it was loaded; if the file is half copied, copy it again"
                               : reason + " before it answered");
      break;
    }
    try {
      output.feed(*piece, emit);
    } catch (const Error &error) {
      outcome.fail(error.what(), error.what());
    }
    if (outcome.finished) break;
    if (cancelled()) {
      process_.ask_to_stop(0ms, timeout_s ? 0ms : 500ms);
      outcome.fail("it was stopped", "it was stopped");
    } else if (Clock::now() >= deadline) {
      const std::string reason = concat("it did not answer within ", number_text(timeout_s.value_or(0)), " s");
      outcome.fail(reason, reason + "; if it needs longer, set its timeout_s");
    }
  }
  if (const auto printed = trim(process_.errors()); !printed.empty()) {
    outcome.reports.push_back(Report::note("it printed: " + clip(printed, 500)));
  }
}

}  // namespace cowork
