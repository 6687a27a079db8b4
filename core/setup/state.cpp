#include "setup/state.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include "base/files.hpp"
#include "base/json_parse.hpp"
#include "base/json_write.hpp"
#include "base/wording.hpp"

namespace cowork {

bool belongs_to_another_user(const Path &path) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0) return path.has_relative_path() && belongs_to_another_user(path.parent_path());
  return status.st_uid != geteuid() && (status.st_mode & S_ISVTX) == 0;
}

Path StateFolder::writable_path(std::string_view name) const {
  if (folder_.empty())
    throw Error("there is no profile to store this in", Remedy("name one with --user-data-dir, or give --state-dir"));
  const bool in_profile = !profile_.empty() && folder_.native().starts_with(profile_.native() + '/');
  // Made again after a move, it would take the real one inside it when that is moved back.
  if (in_profile && !is_folder(profile_))
    throw Error(profile_, ": the profile is gone", MayPass(), Remedy("move it back"));
  if (belongs_to_another_user(folder_) || (in_profile && belongs_to_another_user(profile_))) {
    throw Error(folder_, " is in another user's folder, where files of yours could lock them out",
                Remedy("run as its owner with sudo -u, or keep the state elsewhere with --state-dir"));
  }
  return folder_ / name;
}

void StateFolder::require_known_format(JsonView stored) {
  const auto version = stored["format"].integer();
  if (!version) throw Error("it has no format version", Remedy("delete it"));
  if (*version != format)
    throw Error("it has format ", *version, " and this release reads ", format, Remedy("upgrade cowork-host"));
}

std::optional<Json> StateFolder::read(std::string_view name) const {
  if (folder_.empty()) return std::nullopt;
  auto stored = read_json_file(path(name), limits::state_bytes);
  if (stored) at_place(path(name).native(), [&] { require_known_format(*stored); });
  return stored;
}

std::string StateFolder::versioned_text(const JsonView &members) {
  Json stored = Json::object({{"format", format}});
  for (const auto [key, value] : members.members()) stored.set(key, value);
  return compact_json(stored) + '\n';
}

void StateFolder::write(std::string_view name, const JsonView &members) const {
  const std::string text = versioned_text(members);
  if (text.size() > limits::state_bytes)
    throw Error(path(name), ": it would be larger than the limit of ", size_text(limits::state_bytes));
  write_file_atomically(writable_path(name), text);
}

}  // namespace cowork
