#include "card/follower.hpp"

#include <unordered_set>

namespace cowork {
namespace {

// A user has only about a hundred alarms, and a few paths cost next to nothing to look at.
constexpr size_t fewest_paths_for_an_alarm = 100;
// For what no alarm tells, such as a write through mmap or a new mount.
constexpr auto full_look_interval = 30s;

}  // namespace

void Follower::set_alarm() {
  const system::FolderAlarm &alarm = alarm_.emplace();
  std::unordered_set<std::string_view> heard_folders;
  std::vector<bool> changes_only_in_place;
  for (const auto &[path, stamp] : all_.stamps()) {
    struct stat status{};
    const bool is_absent = lstat(path.c_str(), &status) != 0 && errno == ENOENT;
    const bool is_heard = (S_ISDIR(status.st_mode) || S_ISLNK(status.st_mode)) && alarm.listen_to(path.c_str());
    if (is_heard) heard_folders.insert(path);
    // The stamp of SQLite's log goes on changing by itself.
    const bool is_plain_file = S_ISREG(status.st_mode) && status.st_nlink == 1 && !path.ends_with("-wal");
    changes_only_in_place.push_back(is_absent || is_plain_file || (is_heard && S_ISDIR(status.st_mode)));
  }
  // The topmost folders stay unheard, and their stamps show if anything above them is moved.
  for (size_t index = 0; const auto &[path, stamp] : all_.stamps()) {
    const std::string_view folder = std::string_view(path).substr(0, path.rfind('/'));
    if (!changes_only_in_place[index++] || !heard_folders.contains(folder)) unheard_.add(path, stamp);
  }
}

bool Follower::changed() {
  const auto now = Clock::now();
  if (now < settled_ || all_.stamps().size() < fewest_paths_for_an_alarm) return all_.changed();
  if (!alarm_) set_alarm();
  // The first look is a full one, as an edit may have come before the alarm was set.
  if (!alarm_.value().has_rung() && now < next_full_look_) return unheard_.changed();
  const bool has_changed = all_.changed();
  next_full_look_ = has_changed ? now : now + full_look_interval;
  return has_changed;
}

}  // namespace cowork
