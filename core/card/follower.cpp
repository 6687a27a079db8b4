#include "card/follower.hpp"

#include <unordered_set>

namespace cowork {
namespace {

// A user has only about a hundred alarms, and a few paths cost next to nothing to look at.
constexpr size_t fewest_paths_for_an_alarm = 100;
// For what no alarm tells, such as a write through mmap or a new mount.
constexpr auto full_look_interval = 30s;

std::string_view folder_of(std::string_view path) { return path.substr(0, path.rfind('/')); }

bool is_absent(const std::string &path, struct stat &status) {
  return lstat(path.c_str(), &status) != 0 && errno == ENOENT;
}

/// `absent` cannot come before this does.
std::string first_missing_step(std::string absent) {
  struct stat status{};
  while (absent.rfind('/') + 1 > 1 && is_absent(std::string(folder_of(absent)), status))
    absent.resize(absent.rfind('/'));
  return absent;
}

}  // namespace

void Follower::set_alarm() {
  const system::FolderAlarm &alarm = alarm_.emplace();
  std::unordered_set<std::string_view> heard_folders;
  std::unordered_set<std::string> missing_steps;
  std::vector<const Dependencies::Stamps::value_type *> changing_only_in_place;
  for (const auto &entry : all_.stamps()) {
    const auto &[path, stamp] = entry;
    struct stat status{};
    if (is_absent(path, status)) {
      missing_steps.insert(first_missing_step(path));
      continue;
    }
    const bool is_heard = (S_ISDIR(status.st_mode) || S_ISLNK(status.st_mode)) && alarm.listen_to(path.c_str());
    if (is_heard) heard_folders.insert(path);
    // The stamp of SQLite's log goes on changing by itself.
    const bool is_plain_file = S_ISREG(status.st_mode) && status.st_nlink == 1 && !path.ends_with("-wal");
    if (is_plain_file || (is_heard && S_ISDIR(status.st_mode))) {
      changing_only_in_place.push_back(&entry);
    } else {
      unheard_.add(path, stamp);
    }
  }
  // The topmost folders stay unheard, and their stamps show if anything above them is moved.
  for (const auto *entry : changing_only_in_place) {
    if (!heard_folders.contains(folder_of(entry->first))) unheard_.add(entry->first, entry->second);
  }
  for (const std::string &step : missing_steps)
    (heard_folders.contains(folder_of(step)) ? heard_missing_ : unheard_).add(step, -ENOENT);
}

bool Follower::changed() {
  const auto now = Clock::now();
  if (now < settled_ || all_.stamps().size() < fewest_paths_for_an_alarm) return all_.changed();
  if (!alarm_) set_alarm();
  // The first look is a full one, as an edit may have come before the alarm was set.
  if (!alarm_.value().has_rung() && now < next_full_look_) return unheard_.changed();
  const bool has_changed = all_.changed() || heard_missing_.changed();
  next_full_look_ = has_changed ? now : now + full_look_interval;
  return has_changed;
}

}  // namespace cowork
