#include "card/follower.hpp"

#include <unordered_set>

#include "base/files.hpp"

namespace cowork {
namespace {

// A user has only about a hundred alarms, and a few paths cost next to nothing to look at.
constexpr size_t fewest_paths_for_an_alarm = 100;
// For what no alarm tells, such as a write through mmap or a new mount.
constexpr auto full_look_interval = 30s;

/// Whether every change to `path` happens in its folder, or, if it is a folder, in itself.
bool changes_only_in_place(const std::string &path, bool is_heard) {
  // SQLite's log has a stamp that goes on changing by itself.
  if (path.ends_with("-wal")) return false;
  struct stat status{};
  if (lstat(path.c_str(), &status) != 0) return errno == ENOENT;
  return S_ISDIR(status.st_mode) ? is_heard : S_ISREG(status.st_mode) && status.st_nlink == 1;
}

}  // namespace

Follower::Follower(const Dependencies &dependencies) : all_(dependencies) {
  if (all_.stamps().size() < fewest_paths_for_an_alarm) return;
  const system::FolderAlarm &alarm = alarm_.emplace();
  std::unordered_set<std::string_view> heard;
  for (const auto &[path, stamp] : all_.stamps()) {
    if (is_folder(path) && alarm.listen_to(path.c_str())) heard.insert(path);
  }
  // The topmost folders stay unheard, and their stamps show if anything above them is moved.
  for (const auto &[path, stamp] : all_.stamps()) {
    const std::string_view folder = std::string_view(path).substr(0, path.rfind('/'));
    if (!heard.contains(folder) || !changes_only_in_place(path, heard.contains(path))) unheard_.add(path, stamp);
  }
  // An edit may have come before the alarm was set, and a young file's stamp changes once more by itself.
  settled_ = Clock::now() + 1s;
}

bool Follower::changed() {
  if (!alarm_) return all_.changed();
  const auto now = Clock::now();
  if (!alarm_->has_rung() && now < next_full_look_) return unheard_.changed();
  const bool has_changed = all_.changed();
  next_full_look_ = has_changed || now < settled_ ? now : now + full_look_interval;
  return has_changed;
}

}  // namespace cowork
