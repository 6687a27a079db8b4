#include "setup/config.hpp"

#include "base/files.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"
#include "base/uri.hpp"
#include "embedded/config_schema.hpp"

namespace cowork {

Config Config::plugin_table(std::string_view id) const {
  Config table{.file = file, .pointer = json_pointer("/plugins", id), .values = Json::object()};
  for (const auto [key, value] : values["plugins"][id].members()) {
    const bool is_for_the_host = is_one_of(key, {"enabled", "timeout_s", "pass_env"});
    if (!is_for_the_host) table.values.add(key, value);
  }
  for (auto line = lines.lower_bound(table.pointer); line != lines.end() && line->first.starts_with(table.pointer);
       ++line)
    table.lines.insert(table.lines.end(), *line);
  return table;
}

std::string Config::place_of(std::string_view value_pointer) const {
  for (; !value_pointer.empty(); value_pointer = value_pointer.substr(0, value_pointer.rfind('/'))) {
    if (const auto line = lines.find(value_pointer); line != lines.end()) return concat(file, ':', line->second);
  }
  return file.empty() ? "the config" : file;
}

void Config::check(const Schema &schema) const {
  std::vector<Problem> faults;
  for (const Violation &violation : schema.violations(values, pointer)) {
    if (faults.size() == limits::plugin_messages) break;
    const std::string key = replace_all(replace_all(violation.pointer, "/", "."), "~1", "/");
    faults.emplace_back(place_of(violation.pointer), ": ", key.substr(key.empty() ? 0 : 1), ' ', violation.problem);
  }
  if (faults.size() == 1) throw Error(faults.front());
  if (!faults.empty()) throw Error(join(each_of(faults, &Problem::text), "\n  "));
}

Config read_config(const Path &file) {
  const auto text = read_file(file, limits::config_bytes);
  // Without it, skills that the config hides would come back onto the card.
  if (!text && std::filesystem::is_symlink(file))
    throw Error(file, ": the link leads nowhere", Remedy("mend or remove it"));
  if (!text) return {};

  Config config{.file = file};
  config.values = at_place(file.native(), [&] { return parse_toml(*text, &config.lines); });
  config.check(Schema(embedded::config_schema));
  if (const JsonView url = config["card"]["documentation_url"]; url.exists() && !is_web_url(url.text())) {
    throw Error(config.place_of("/card/documentation_url"),
                ": card.documentation_url must start with https:// or http:// and have no spaces");
  }
  return config;
}

}  // namespace cowork
