#include "reader.hpp"

#include "base/limits.hpp"
#include "base/text.hpp"
#include "base/unicode.hpp"

namespace cowork::review {

namespace {

/// Where an inventory's lists end.
class Mark {
 public:
  explicit Mark(Inventory &inventory)
      : inventory_(inventory),
        settings_(inventory.settings.size()),
        connectors_(inventory.connectors.size()),
        rules_(inventory.rules.size()),
        hooks_(inventory.hooks.size()) {}

  /// Each entry is compared with each other one, so there must not be too many.
  void refuse_too_many_since() {
    size_t count = inventory_.connectors.size() - connectors_ + inventory_.rules.size() - rules_ +
                   inventory_.hooks.size() - hooks_;
    for (const Setting &setting : std::span(inventory_.settings).subspan(settings_)) count += 1 + setting.value.size();
    if (count <= limits::review_entries) return;
    inventory_.settings.resize(settings_);
    inventory_.connectors.resize(connectors_);
    inventory_.rules.resize(rules_);
    inventory_.hooks.resize(hooks_);
    throw Error("it has more than the limit of ", limits::review_entries, " rules, hooks, connectors and settings");
  }

 private:
  Inventory &inventory_;
  size_t settings_, connectors_, rules_, hooks_;
};

}  // namespace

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
    Mark mark(inventory_);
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
    mark.refuse_too_many_since();
  } catch (const Error &error) {
    note_fault(entry, error.problem(), text);
  }
}

}  // namespace cowork::review
