#include <algorithm>

#include "agents/named_files.hpp"
#include "base/json_parse.hpp"
#include "base/text.hpp"
#include "reader.hpp"

namespace cowork::review {
namespace {

// How many scripts deep one may run another.
constexpr int deepest = 4;

bool is_a_shell_script(const Path &path, std::string_view text) {
  const std::string_view first_line = text.substr(0, text.find('\n'));
  if (first_line.starts_with("#!")) return contains(first_line, "sh");
  return is_one_of(path.extension().native(), {".sh", ".bash", ".zsh", ""});
}

std::string without_comments(std::string_view script) {
  auto lines = split(script, '\n');
  std::erase_if(lines, [](std::string_view line) { return trim(line).starts_with('#'); });
  return join(lines, "\n");
}

/// The files beside a script that it imports, in Python or JavaScript.
std::vector<Path> imports_of(const Path &path, std::string_view text) {
  std::vector<Path> files;
  std::string_view before;
  for (const std::string_view word : shell_words(text)) {
    const bool is_imported = is_one_of(std::exchange(before, word), {"from", "import", "require"});
    if (!is_imported) continue;
    if (path.extension() == ".py") {
      const std::string module = replace_all(word.substr(word.starts_with('.') ? 1 : 0, word.find(',')), ".", "/");
      for (const auto *ending : {".py", "/__init__.py"}) files.push_back(path.parent_path() / (module + ending));
    } else if (word.starts_with('.')) {
      for (const auto *ending : {"", ".js", ".ts", "/index.js"})
        files.push_back(path.parent_path() / concat(word, ending));
    }
  }
  return files;
}

/// A Makefile's variables, and the lines of the rule for `target`, with those that it needs.
void add_recipe(const std::vector<std::string_view> &lines, std::string_view target, std::set<size_t> &taken) {
  for (size_t i = 0; i < lines.size(); ++i) {
    const size_t colon = lines[i].find(':');
    if (lines[i].starts_with('\t') || lines[i].starts_with('#')) continue;
    if (lines[i].find('=') <= colon + 1 || (colon == std::string_view::npos && !trim(lines[i]).empty()))
      taken.insert(i);
    if (colon == std::string_view::npos || std::ranges::count(shell_words(lines[i].substr(0, colon)), target) == 0)
      continue;
    if (!taken.insert(i).second) continue;
    for (size_t below = i + 1; below < lines.size() && (lines[below].starts_with('\t') || lines[below].empty());
         ++below) {
      if (!lines[below].empty()) taken.insert(below);
    }
    for (const std::string_view needed : shell_words(lines[i].substr(colon + 1))) add_recipe(lines, needed, taken);
  }
}

}  // namespace

void Reader::add_script(const Path &written, bool is_run, const Script &runner, int depth) {
  const Path path = written.lexically_normal();
  if (path.is_absolute() || may_hold_a_secret(path)) return;
  const auto file = tree_.read(path);
  is_run = is_run || is_a_script(path);
  if (!is_run && !(file && (file->is_executable || file->bytes.starts_with("#!") || !file->fault.empty()))) return;

  Script script = runner;
  script.origin = {file ? file->path : path.native()};
  if (file && !file->fault.empty()) {
    note_fault(script, file->fault, file->bytes.empty() ? std::nullopt : std::optional(file->bytes));
    return;
  }
  script.text = file ? std::optional(with_plain_line_ends(file->bytes)) : std::nullopt;
  script.is_executable = file && file->is_executable;
  // By the name that is run, so that a link which leads elsewhere is a change too.
  Script &kept = inventory_.scripts.try_emplace(path, script).first->second;
  kept.is_a_guard = kept.is_a_guard || script.is_a_guard;
  if (!file || depth == deepest || !searched_.insert(file->path).second) return;

  if (is_a_shell_script(path, *script.text)) {
    find_scripts_in(without_comments(*script.text), runner, {runner.folder, Path(file->path).parent_path(), ""},
                    depth + 1);
  } else {
    for (const Path &imported : imports_of(file->path, *script.text)) add_script(imported, true, runner, depth + 1);
  }
}

void Reader::add_recipes(const std::string &commands, const Script &runner, const std::vector<Path> &folders,
                         int depth) {
  const auto words = shell_words(commands);
  const auto uses = [&](std::initializer_list<std::string_view> programs) {
    return std::ranges::any_of(words, [&](std::string_view word) { return is_one_of(word, programs); });
  };
  const auto add = [&](const Tree::File &file, const std::string &key, const std::string &pointer,
                       const std::string &text) {
    Script script = runner;
    script.key = key;
    script.origin = {file.path, pointer};
    script.text = text.empty() ? std::nullopt : std::optional(text);
    inventory_.files.try_emplace(file.path, file.bytes);
    if (inventory_.scripts.try_emplace(concat(file.path, '\n', key), script).second && !text.empty() && depth < deepest)
      find_scripts_in(text, runner, {Path(file.path).parent_path()}, depth + 1);
  };
  for (const Path &folder : std::set(folders.begin(), folders.end())) {
    if (const auto file = uses({"npm", "pnpm", "yarn", "bun"}) ? tree_.read(folder / "package.json") : std::nullopt) {
      const Json package = try_parse_json(file->bytes, {JsonSyntax::foreign}).value_or(Json());
      for (const std::string_view word : words) {
        for (const std::string &name : {concat("pre", word), std::string(word), concat("post", word)})
          add(*file, "scripts." + name, json_pointer("/scripts", name), package["scripts"][name].string());
      }
    }
    if (const auto file = uses({"make"}) ? tree_.read(folder / "Makefile") : std::nullopt) {
      const std::string makefile = with_plain_line_ends(file->bytes);
      const auto lines = split(makefile, '\n');
      std::set<size_t> taken;
      for (const std::string_view word : words) add_recipe(lines, word, taken);
      const bool names_a_target = std::ranges::any_of(taken, [&](size_t i) { return lines[i].starts_with('\t'); });
      add(*file, commands, "",
          names_a_target ? join(each_of(taken, [&](size_t i) { return lines[i]; }), "\n") : makefile);
    }
  }
}

void Reader::find_scripts_in(const std::string &commands, const Script &runner, const std::vector<Path> &folders,
                             int depth) {
  std::set<std::pair<Path, bool>> seen;
  for (const auto &[path, is_run] : files_named_in(commands, folders)) {
    if (seen.emplace(path, is_run).second) add_script(path, is_run, runner, depth);
  }
  add_recipes(commands, runner, folders, depth);
}

void Reader::find_scripts() {
  const auto find = [&](const Entry &entry, const std::string &commands, const std::string &runner, bool is_a_guard,
                        const Path &own_folder = {}) {
    // A skill or a plugin may name a file from its own folder, and anything may from the repository's.
    const Path beside = entry.origin.file.parent_path();
    const Path start = (entry.folder / own_folder).lexically_normal();
    Script script{{entry.dialect, entry.folder}, std::nullopt, false, runner, is_a_guard};
    find_scripts_in(commands, script, {start, entry.folder, "", beside, beside.parent_path()}, 0);
  };
  for (const Hook &hook : inventory_.hooks)
    find(hook, hook.command, "the hook on " + hook.event, can_block_a_tool(hook.event));
  for (const Connector &connector : inventory_.connectors) {
    if (connector.is_off) continue;
    std::string commands = join(each_of(connector.launch, shell_word), " ");
    Path cwd;
    for (const Setting &setting : connector.settings) {
      if (setting.keys == Keys{"cwd"})
        cwd =
            setting.value.text().substr(setting.value.text().starts_with('$') ? setting.value.text().find('/') + 1 : 0);
      commands += concat('\n', setting.value.text());
    }
    find(connector, commands, "the connector " + connector.name, false, cwd);
  }
  for (const Setting &setting : inventory_.settings) {
    const bool runs = setting.rule == "setting.command" ||
                      look_up(setting.table["findings"], setting.keys).text() == "setting.command";
    const std::string commands =
        concat(setting.value.text(), setting.value["command"].text(), join(setting.value.strings(), " "));
    if (runs) find(setting, commands, "the setting " + setting.key, false);
  }
  for (const auto &[file, text] : inventory_.texts) {
    for (const std::string &command : text.commands) find(text, command, "a command in " + file, false);
  }
}

}  // namespace cowork::review
