#include "reader.hpp"

#include "base/text.hpp"
#include "base/unicode.hpp"

namespace cowork::review {

std::string with_plain_line_ends(std::string_view text) { return replace_all(without_bom(text), "\r\n", "\n"); }

void Reader::note_fault(const Entry &entry, const Problem &fault, std::optional<std::string> content) {
  inventory_.unreadable.try_emplace(entry.origin.file, Unreadable{entry, fault, std::move(content)});
}

void Reader::read(const Entry &scope, const std::string &path, std::string_view role) {
  if (!done_.emplace(scope.dialect, scope.folder, scope.is_ignored, path, role).second) return;
  const auto file = tree_.read(path);
  if (!file) return;
  Entry entry{.dialect = scope.dialect, .folder = scope.folder, .origin = {file->path}, .is_ignored = scope.is_ignored};
  if (!file->fault.empty()) {
    note_fault(entry, file->fault, file->bytes.empty() ? std::nullopt : std::optional(file->bytes));
    return;
  }
  if (role == "asset" || role == "script") {
    read_asset(entry, path, *file, role == "script");
    return;
  }
  const std::string &text = inventory_.files[file->path] = with_plain_line_ends(file->bytes);
  if (role == "layer" || role == "manifest") entry.owner = path;
  try {
    if (role == "prose") {
      read_prose(entry, text);
    } else if (role == "skill") {
      read_skill(entry, path, text);
    } else if (role == "command") {
      read_command(entry, text);
    } else if (role == "rules") {
      read_rules(entry, text);
    } else if (role.ends_with("variables")) {
      read_variables(entry, text, role == "own-variables");
    } else {
      read_settings(entry, text, role);
    }
  } catch (const Error &error) {
    note_fault(entry, error.problem(), text);
  }
}

}  // namespace cowork::review
