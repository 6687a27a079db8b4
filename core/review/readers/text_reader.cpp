#include <algorithm>

#include "agents/front_matter.hpp"
#include "agents/named_files.hpp"
#include "base/json_write.hpp"
#include "base/limits.hpp"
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

/// !`command`, and a fence that starts with ```!.
std::vector<std::string> inline_commands(std::string_view text) {
  std::vector<std::string> commands;
  bool is_in_code = false;
  for (size_t at = 0; at < text.size(); ++at) {
    is_in_code = text[at] != '\n' && is_in_code != (text[at] == '`');
    if (text[at] != '!') continue;
    const std::string_view before = text.substr(0, at);
    const std::string_view rest = text.substr(at + 1);
    if (before.ends_with("```") || before.ends_with("~~~")) {
      commands.emplace_back(trim(rest.substr(0, rest.find(before.substr(at - 3)))));
    } else if (rest.starts_with('`') && (!is_in_code || trim(before.substr(at - 1)).empty())) {
      // Otherwise, as in `done!`, the mark only ends a span of code.
      if (const size_t end = rest.find('`', 1); end != std::string_view::npos)
        commands.emplace_back(trim(rest.substr(1, end - 1)));
    }
    if (commands.size() > limits::inline_commands)
      throw Error("it has more than the limit of ", limits::inline_commands, " inline commands");
  }
  std::erase(commands, "");
  return commands;
}

/// !{command}, in which braces nest.
std::vector<std::string> braced_commands(std::string_view text) {
  std::vector<std::string> commands;
  for (size_t at = text.find("!{"); at != std::string_view::npos; at = text.find("!{", at)) {
    const size_t start = at += 2;
    for (int depth = 1; at < text.size() && (depth += text[at] == '{' ? 1 : text[at] == '}' ? -1 : 0) > 0;) ++at;
    commands.emplace_back(trim(text.substr(start, at - start)));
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

void Reader::read_prose(const Entry &entry, const std::string &text) {
  add_text(entry, text, text);
  constexpr int deepest_import = 10;
  // @docs/style.md brings that text in too.
  for (std::string_view word : shell_words(text)) {
    word = word.substr(0, word.find_last_not_of(".,:") + 1);
    if (word.starts_with('@') && word.ends_with(".md") && import_depth_ < deepest_import) {
      ++import_depth_;
      read(entry, (entry.origin.file.parent_path() / word.substr(1)).lexically_normal(), "prose");
      --import_depth_;
    }
  }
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
  add_text(entry, contains(text, prompt) ? text : concat(text, '\n', prompt), prompt, command["description"].text())
      .commands = braced_commands(prompt);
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
  if (is_run) {
    inventory_.scripts.try_emplace(file.path, Script{entry, with_plain_line_ends(file.bytes), file.is_executable});
  } else if (is_prose) {
    // Only a skill's own text is searched for commands when it loads.
    const std::string text = with_plain_line_ends(file.bytes);
    inventory_.texts.try_emplace(file.path, Text{entry, plain_spacing(text), text});
  } else {
    inventory_.texts.try_emplace(file.path, Text{entry, with_plain_line_ends(file.bytes), "", {}, false});
  }
}

}  // namespace cowork::review
