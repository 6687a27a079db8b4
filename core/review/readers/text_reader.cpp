#include <algorithm>

#include "agents/front_matter.hpp"
#include "agents/named_files.hpp"
#include "base/json_write.hpp"
#include "base/text.hpp"
#include "base/unicode.hpp"
#include "reader.hpp"

namespace cowork::review {
namespace {

/// With one space for each run of them. No other character changes, so none can hide.
std::string plain_spacing(std::string_view text) {
  std::string words;
  words.reserve(text.size());
  for (const char c : trim(text)) {
    const bool is_space = c == ' ' || c == '\n' || c == '\t';
    if (!is_space || !words.ends_with(' ')) words += is_space ? ' ' : c;
  }
  return words;
}

/// !`command`, a fence that starts with ```!, and !{command}.
std::vector<std::string> inline_commands(std::string_view text) {
  std::vector<std::string> commands;
  for (size_t mark = text.find('!'); mark != std::string_view::npos; mark = text.find('!', mark + 1)) {
    const std::string_view before = text.substr(0, mark);
    const std::string_view rest = text.substr(mark + 1);
    const bool follows_a_space = before.empty() || trim(before.substr(mark - 1)).empty();
    size_t start = 1;
    size_t end = std::string_view::npos;
    if (before.ends_with("```") || before.ends_with("~~~")) {
      start = 0;
      end = std::min(rest.find(before.substr(mark - 3)), rest.size());
    } else if (rest.starts_with('{')) {
      for (int depth = 0, at = 0; const char c : rest) {
        depth += c == '{' ? 1 : c == '}' ? -1 : 0;
        end = static_cast<size_t>(at++);
        if (depth == 0) break;
      }
    } else if (rest.starts_with('`')) {
      // In `done!` the mark only ends a span of code.
      const bool is_in_code = std::ranges::count(before.substr(before.rfind('\n') + 1), '`') % 2 == 1;
      if (follows_a_space || !is_in_code) end = rest.find('`', 1);
    }
    if (end == std::string_view::npos || end <= start) continue;
    commands.emplace_back(trim(rest.substr(start, end - start)));
    // A command may hold another mark, but reading each of many to the end would take for ever.
    constexpr size_t longest_searched = 4096;
    if (end > longest_searched) mark += end;
  }
  return commands;
}

/// A subagent's list of tools may be written as one text.
Json with_lists(JsonView header, JsonView table) {
  Json values = header;
  for (const auto *direction : {"limit", "loses"}) {
    for (const std::string &key : table["widens"][direction].strings()) {
      if (!header[key].is_null()) values.set(key, rule_texts(header[key]));
    }
  }
  return values;
}

}  // namespace

Text &Reader::add_text(const Entry &entry, std::string_view lines, std::string_view body, std::string_view header) {
  Text text{entry, concat(header, plain_spacing(body)), std::string(lines), inline_commands(body)};
  return inventory_.texts.try_emplace(entry.origin.file, std::move(text)).first->second;
}

void Reader::read_skill(Entry entry, const std::string &path, const std::string &text) {
  entry.owner = path;
  const std::string readable = replace_all(repaired_utf8(text), "\r", "\n");
  const auto [header, body] = split_header(readable);
  const KeyTable &keys = key_table(*entry.dialect, "header");
  Json values = with_lists(header, keys.table());
  if (keys.table().exists()) {
    take_parts(entry, values, keys.table(), {"mcpServers", "mcp_servers"});
    const Json rest = values;
    keys.for_each_setting(entry, {}, rest, KeyTable::Unlisted::is_harmless, [&](Setting setting) {
      values.take(setting.keys.front());
      inventory_.settings.push_back(std::move(setting));
    });
  }
  const Json spaced = with_each_part(
      values, [](JsonView value) { return value.is_string() ? Json(plain_spacing(value.text())) : Json(value); });
  add_text(entry, readable, body, canonical_json(spaced));
}

void Reader::read_command(const Entry &entry, const std::string &text) {
  const Json command = parse_toml(text);
  // Its escapes may stand for hidden characters.
  const std::string prompt = command["prompt"].string();
  add_text(entry, contains(text, prompt) ? text : concat(text, '\n', prompt), prompt, command["description"].text());
}

void Reader::read_asset(const Entry &entry, const std::string &path, const Tree::File &file, bool is_run) {
  if (inventory_.files.contains(file.path)) return;
  const std::string folder = ascii_lower(Path(path).parent_path().filename().native());
  const std::string extension = ascii_lower(Path(path).extension().native());
  const bool is_prose = is_one_of(extension, {".md", ".mdx", ".markdown", ".txt"}) && !file.bytes.starts_with("#!");
  // Codex installs the connectors that a skill's openai.yaml depends on.
  is_run = is_run || is_a_script(path) || file.bytes.starts_with("#!") || file.bytes.starts_with("\177ELF") ||
           (path.ends_with("openai.yaml") && contains(file.bytes, "dependencies")) ||
           is_one_of(Path(path).filename().native(), {"Makefile", "package.json", "requirements.txt"}) ||
           (!is_prose && (is_one_of(folder, {"scripts", "bin"}) || (file.is_executable && extension.empty())));
  if (is_run && !may_hold_a_secret(path)) {
    inventory_.scripts.try_emplace(file.path, Script{entry, with_plain_line_ends(file.bytes), file.is_executable});
  } else if (is_prose) {
    const std::string text = with_plain_line_ends(file.bytes);
    // Only a skill's own text is searched for commands when it loads.
    add_text(entry, text, text).commands.clear();
  } else {
    inventory_.texts.try_emplace(file.path, Text{entry, with_plain_line_ends(file.bytes), "", {}, false});
  }
}

}  // namespace cowork::review
