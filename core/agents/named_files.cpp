#include "agents/named_files.hpp"

#include <algorithm>
#include <utility>

#include "agents/connector.hpp"
#include "base/secret_signs.hpp"
#include "base/text.hpp"

namespace cowork {
namespace {

bool runs_its_argument(std::string_view word) {
  const std::string_view program = word.substr(word.rfind('/') + 1);
  return program.starts_with("python") ||
         is_one_of(program, {"sh", "bash", "zsh", "dash", "source", ".", "node", "deno", "bun", "tsx", "ts-node",
                             "ruby", "perl", "php", "pwsh", "awk", "lua"});
}

bool only_reads_its_arguments(std::string_view word) {
  return is_one_of(word.substr(word.rfind('/') + 1), {"biome", "black", "echo", "eslint", "flake8", "gofmt", "mypy",
                                                      "prettier", "rubocop", "ruff", "shellcheck", "tsc", "wc"});
}

/// What a word may name below a folder; empty if nothing.
std::string path_in(std::string_view word) {
  word = word.substr(word.rfind('=') + 1);
  const size_t variable_end = contains(word, "}") ? word.rfind('}') : word.find_first_of("$%");
  const size_t slash = word.find_first_of("/\\", variable_end);
  return replace_all(slash == std::string_view::npos ? word : word.substr(slash + 1), "\\", "/");
}

}  // namespace

bool is_a_script(const Path &file) {
  return is_one_of(ascii_lower(file.extension().native()),
                   {".sh",  ".bash", ".zsh", ".fish", ".py",   ".js",  ".mjs",  ".cjs",   ".jsx", ".ts",
                    ".mts", ".cts",  ".tsx", ".rb",   ".pl",   ".php", ".ps1",  ".bat",   ".cmd", ".go",
                    ".lua", ".awk",  ".jq",  ".jar",  ".java", ".mk",  ".wasm", ".swift", ".r"});
}

bool may_hold_a_secret(const Path &file) {
  const std::string name = ascii_lower(file.filename().native());
  if (is_a_script(file) || name.ends_with(".md")) return false;
  return name.starts_with(".env") || name.starts_with("id_") || is_one_of(name, {".netrc", ".npmrc"}) ||
         is_one_of(file.extension().native(), {".env", ".pem", ".key", ".p12"}) || names_a_secret(file.stem().native());
}

std::vector<std::string_view> shell_words(std::string_view commands) {
  constexpr std::string_view separators = " \t\r\n\"'`;&|()<>";
  std::vector<std::string_view> words;
  for (size_t start = 0; (start = commands.find_first_not_of(separators, start)) != std::string_view::npos;)
    start += words.emplace_back(commands.substr(start, commands.find_first_of(separators, start) - start)).size();
  return words;
}

std::vector<Path> folders_entered_in(std::string_view commands, std::vector<Path> folders) {
  constexpr size_t most_folders = 12;
  const Path start = folders.front();
  Path latest = start;
  std::string_view before;
  for (const std::string_view word : shell_words(commands)) {
    if (!is_one_of(std::exchange(before, word),
                   {"cd", "-C", "--directory", "--prefix", "--project", "--cwd", "--dir"}) ||
        folders.size() >= most_folders)
      continue;
    const Path below = Path(path_in(word)).relative_path();
    folders.insert(folders.end(), {latest /= below, start / below});
  }
  return folders;
}

std::vector<NamedFile> files_named_in(std::string_view commands, const std::vector<Path> &starts) {
  const auto folders = folders_entered_in(commands, starts);
  std::vector<NamedFile> files;
  const auto add = [&](const Path &name, bool is_run) {
    if (name.empty() || name.native().starts_with('-')) return;
    for (const Path &folder : folders) {
      files.push_back({(folder / name).lexically_normal(), is_run});
      // As in "$PROJECT"/hook.sh, where the quote cut the variable off.
      if (name.is_absolute()) files.push_back({(folder / name.relative_path()).lexically_normal(), is_run});
    }
  };
  std::string_view before = commands.substr(0, 0);
  bool is_run = false;
  bool is_only_read = false;
  for (const std::string_view word : shell_words(commands)) {
    if (std::string_view(before.end(), word.begin()).find_first_of(";&|\n(`") != std::string_view::npos)
      is_only_read = false;
    if (before == "-m") {
      for (const auto *ending : {".py", "/__main__.py", "/__init__.py"})
        add(replace_all(word, ".", "/") + ending, true);
    }
    // A linter runs its config, and none of its input.
    if (!is_only_read || contains(before, "-c") || contains(word, "config")) add(path_in(word), is_run);
    if (is_run || before == "run") {
      for (const auto *ending : {".js", "/index.js", "/main.go"}) add(path_in(word) + ending, true);
    }
    is_run =
        runs_its_argument(word) || (is_run && (word.starts_with('-') || word.starts_with('$')) && !contains(word, "/"));
    is_only_read = is_only_read || only_reads_its_arguments(word);
    before = word;
  }
  // A quoted name may have spaces.
  for (const std::string &word : split_command(commands)) {
    if (contains(word, " ")) add(path_in(word), false);
  }
  return files;
}

}  // namespace cowork
