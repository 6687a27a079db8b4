#include <algorithm>

#include "base/environment.hpp"
#include "base/json_parse.hpp"
#include "base/text.hpp"
#include "reader.hpp"

namespace cowork::review {
namespace {

using Unlisted = KeyTable::Unlisted;

/// Removes and returns the value that has these keys, with dots between them, if it `is_wanted`.
Json take_at(Json &values, std::string_view dotted, bool (JsonView::*is_wanted)() const = &JsonView::exists) {
  const size_t dot = dotted.find('.');
  if (dot == std::string_view::npos) return (values[dotted].*is_wanted)() ? values.take(dotted) : Json();
  if (!values[dotted.substr(0, dot)].is_object()) return {};
  Json outer = values[dotted.substr(0, dot)];
  Json taken = take_at(outer, dotted.substr(dot + 1), is_wanted);
  if (outer.size() == 0) {
    values.take(dotted.substr(0, dot));
  } else {
    values.set(dotted.substr(0, dot), std::move(outer));
  }
  return taken;
}

Entry entry_at(Entry entry, std::string_view dotted) {
  for (const std::string_view key : split(dotted, '.')) entry = entry_below(entry, key);
  return entry;
}

Json parse_values(const Entry &entry, std::string_view text, std::string_view role) {
  if (trim(text).empty()) return Json::object();
  const bool is_toml = role == "layer" || (role == "settings" && entry.dialect->client()["roots"].lists("mcp_servers"));
  const auto own_parser = role == "settings" ? entry.dialect->parse_settings : nullptr;
  Json values = is_toml                 ? parse_toml(text)
                : own_parser != nullptr ? own_parser(text)
                                        : parse_json(text, {JsonSyntax::with_comments});
  if (!values.is_object()) throw Error("it must be an object");
  return values;
}

void for_each_text(JsonView value, const std::vector<std::string_view> &steps, size_t depth,
                   const std::function<void(std::string_view)> &visit) {
  if (depth == steps.size() && value.is_string()) visit(value.text());
  for (const JsonView item : value.items()) for_each_text(item, steps, depth, visit);
  for (const auto [key, member] : value.members()) {
    if (depth < steps.size() && is_one_of(steps[depth], {key, "*"})) for_each_text(member, steps, depth + 1, visit);
  }
}

}  // namespace

void Reader::take_parts(const Entry &entry, Json &values, JsonView table, const std::vector<std::string> &roots) {
  for (const std::string &root : roots) {
    const auto add_connectors = [&](JsonView servers) {
      for (const auto [name, server] : servers.members())
        inventory_.connectors.push_back(connector_from(entry_below(entry_at(entry, root), name), name, server));
    };
    const Json servers = take_at(values, root, &JsonView::is_object);
    add_connectors(servers);
    // An editor takes "a.b" for b within a.
    if (const Json flat = table["is_an_editor"].is_true() ? values.take(root) : Json(); flat.is_object())
      add_connectors(flat);
    // A subagent has a list, in which a mere name is that of a connector that the session has anyway.
    if (entry.owner.empty() || !values[root].is_array()) continue;
    for (const Json list = values.take(root); const JsonView item : list.items()) add_connectors(item);
  }
  for (const auto [dotted, decision] : table["rule_lists"].members()) {
    const Json list = take_at(values, dotted);
    for (const std::string &text : rule_texts(list)) {
      Entry own = entry_at(entry, dotted);
      own.origin.text = text;
      inventory_.rules.push_back({own, {decision.text(), text}});
    }
  }
  const bool names_a_file = values["hooks"].is_string() && table["follow"]["hooks"].exists();
  if (entry.dialect->key_kinds == nullptr || names_a_file) return;
  const Json events = values.take("hooks");
  std::ranges::move(hooks_from(entry_below(entry, "hooks"), events), std::back_inserter(inventory_.hooks));
}

void Reader::add_settings(const Entry &entry, JsonView values, const KeyTable &keys, Unlisted unlisted) {
  keys.for_each_setting(entry, {}, values, unlisted,
                        [&](Setting setting) { inventory_.settings.push_back(std::move(setting)); });
}

void Reader::follow_named_files(const Entry &entry, JsonView values, JsonView table) {
  const auto fits = [](std::string_view role, std::string_view file) {
    return file.ends_with(role == "rules" || role == "layer"   ? ".toml"
                          : role == "skill" || role == "prose" ? ".md"
                                                               : ".json");
  };
  for (const JsonMember row : table["follow"].members()) {
    for_each_text(values, split(row.key, '.'), 0, [&, role = row.value.text()](std::string_view written) {
      for (const Path &start : {entry.folder, entry.origin.file.parent_path()}) {
        const Path normal = (start / written).lexically_normal();
        const std::string path = normal.has_filename() ? normal : normal.parent_path();
        for (const std::string &file : written.empty() ? std::vector<std::string>() : tree_.files_at(path)) {
          if (file == path || fits(role, file)) read(entry, file, role);
        }
      }
    });
  }
}

void Reader::read_settings(const Entry &entry, std::string_view text, std::string_view role) {
  Json values = parse_values(entry, text, role);
  const Dialect &dialect = *entry.dialect;
  std::vector<std::string> roots = dialect.client()["roots"].strings();
  if (role == "connectors" || role == "manifest") {
    // Several clients read such a file, and a plugin's has no root at all.
    roots = {"mcpServers", "servers"};
    values.take("$schema");
    for (const Json all = values; const auto [name, server] : all.members()) {
      if (role != "connectors" || !(server["command"].is_string() || server["url"].is_string())) continue;
      inventory_.connectors.push_back(connector_from(entry_below(entry, name), name, server));
      values.take(name);
    }
  }
  const KeyTable &keys = key_table(dialect, role == "settings" || role == "layer" ? "" : role);
  follow_named_files(entry, values, keys.table());
  take_parts(entry, values, keys.table(), roots);
  add_settings(entry, values, keys,
               keys.table()["is_an_editor"].is_true() ? Unlisted::is_harmless : Unlisted::is_unknown);
}

void Reader::read_variables(const Entry &entry, std::string_view text, bool is_the_agents_own) {
  const KeyTable &keys = key_table(*entry.dialect, "variables");
  for (const auto &[name, value] : parse_env_file(text)) {
    const Json written = value;
    keys.for_each_setting(entry_below(entry, name), {name}, written,
                          is_the_agents_own ? Unlisted::is_unknown : Unlisted::is_harmless, [&](Setting setting) {
                            setting.is_a_variable = true;
                            inventory_.settings.push_back(std::move(setting));
                          });
  }
}

void Reader::read_rules(const Entry &entry, std::string_view text) {
  std::string rest;
  for (PermissionRule &rule : entry.dialect->rules_in(text, entry.origin.file, rest)) {
    Entry own = entry;
    own.key = rule.origin.pointer.empty() ? "prefix_rule" : "rule";
    own.origin = rule.origin;
    inventory_.rules.push_back({own, std::move(rule)});
  }
  if (rest.empty()) return;
  Setting code{entry, {entry.origin.file}, rest};
  code.key = "code besides its rules";
  code.is_a_variable = true;
  code.rule = "setting.command";
  inventory_.settings.push_back(std::move(code));
}

}  // namespace cowork::review
