#include <algorithm>

#include "agents/named_files.hpp"
#include "base/json_parse.hpp"
#include "base/text.hpp"
#include "reader.hpp"
#include "script_syntax.hpp"

namespace cowork::review {
namespace {

// How many scripts deep one may run another.
constexpr int deepest = 4;

}  // namespace

void Reader::add_script(const Path &written, bool is_run, const Script &runner, int depth) {
  const Path path = written.lexically_normal();
  // A key is not opened merely because a command names it. One with no ending, such as get-token, may be a program.
  const bool may_be_a_program = !path.has_extension() && !path.filename().native().starts_with('.') &&
                                !path.filename().native().starts_with("id_");
  if (path.is_absolute() || (may_hold_a_secret(path) && !is_run && !may_be_a_program)) return;
  const auto file = tree_.read(path);
  is_run = is_run || is_a_script(path);
  const bool can_run = file && (file->is_executable || file->bytes.starts_with("#!") || !file->fault.empty());
  if (!is_run && !can_run) return;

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
    const auto imports_of = path.extension() == ".py" ? python_imports : javascript_imports;
    for (const Path &imported : imports_of(Path(file->path).parent_path(), *script.text))
      add_script(imported, true, runner, depth + 1);
  }
}

void Reader::add_recipes(const std::string &commands, const Script &runner, const std::vector<Path> &folders,
                         int depth) {
  const auto words = shell_words(commands);
  const auto entered = folders_entered_in(commands, folders);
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
  for (const Path &folder : std::set(entered.begin(), entered.end())) {
    if (const auto file = uses({"npm", "pnpm", "yarn", "bun", "run-s", "run-p", "npm-run-all"})
                              ? tree_.read(folder / "package.json")
                              : std::nullopt) {
      const Json package = try_parse_json(file->bytes, {JsonSyntax::foreign}).value_or(Json());
      for (const std::string_view word : words) {
        for (const std::string &name : {concat("pre", word), std::string(word), concat("post", word)})
          add(*file, "scripts." + name, json_pointer("/scripts", name), package["scripts"][name].string());
      }
    }
    for (const auto *name : {"GNUmakefile", "makefile", "Makefile"}) {
      if (const auto file = uses({"make"}) ? tree_.read(folder / name) : std::nullopt)
        add(*file, commands, "", needed_part(with_plain_line_ends(file->bytes), words));
    }
    for (const auto *name : {"justfile", "Justfile"}) {
      if (uses({"just"})) add_script(folder / name, true, runner, depth);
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

void Reader::find_scripts(const Inventory &runners) {
  const auto find = [&](const Entry &entry, const std::string &commands, const std::string &runner, bool is_a_guard,
                        const Path &own_folder = {}) {
    // A skill or a plugin may name a file from its own folder, and anything may from the repository's.
    const Path beside = entry.origin.file.parent_path();
    const Path start = (entry.folder / own_folder).lexically_normal();
    Script script{{entry.dialect, entry.folder}, std::nullopt, false, runner, is_a_guard};
    find_scripts_in(commands, script, {start, entry.folder, "", beside, beside.parent_path()}, 0);
  };
  for (const Hook &hook : runners.hooks)
    find(hook, hook.command, "the hook on " + hook.event, can_block_a_tool(hook.event));
  for (const Connector &connector : runners.connectors) {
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
  for (const Setting &setting : runners.settings) {
    const bool runs = setting.rule == "setting.command" ||
                      look_up(setting.table["findings"], setting.keys).text() == "setting.command";
    const std::string commands =
        concat(setting.value.text(), setting.value["command"].text(), join(setting.value.strings(), " "));
    if (runs) find(setting, commands, "the setting " + setting.key, false);
  }
  for (const auto &[file, text] : runners.texts) {
    for (const std::string &command : text.commands) find(text, command, "a command in " + file, false);
  }
}

}  // namespace cowork::review
