#include "agents/named_files.hpp"

#include <algorithm>

#include "agents/connector.hpp"
#include "base/masking.hpp"
#include "base/text.hpp"

namespace cowork {
namespace {

bool runs_its_argument(std::string_view word) {
  const std::string_view program = word.substr(word.rfind('/') + 1);
  return program.starts_with("python") ||
         is_one_of(program, {"sh", "bash", "zsh", "dash", "source", ".", "node", "deno", "bun", "tsx", "ts-node",
                             "ruby", "perl", "php", "pwsh", "awk", "lua"});
}

/// What a word may name below a folder; empty if nothing.
std::string_view path_in(std::string_view word) {
  word = word.substr(word.rfind('=') + 1);
  const size_t slash = word.find('/');
  const bool follows_a_variable = slash != std::string_view::npos && word.find_first_of("$}%") < slash;
  return follows_a_variable ? word.substr(slash + 1) : word;
}

}  // namespace

bool is_a_script(const Path &file) {
  return is_one_of(
      ascii_lower(file.extension().native()),
      {".sh", ".bash", ".zsh", ".fish", ".py",  ".js", ".mjs", ".cjs", ".jsx", ".ts",  ".mts",  ".cts",   ".tsx", ".rb",
       ".pl", ".php",  ".ps1", ".bat",  ".cmd", ".go", ".lua", ".awk", ".jq",  ".jar", ".wasm", ".swift", ".r"});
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

std::vector<NamedFile> files_named_in(std::string_view commands, std::vector<Path> folders) {
  constexpr size_t most_folders = 12;
  const Path start = folders.front();
  std::vector<NamedFile> files;
  const auto add = [&](std::string_view name, bool is_run) {
    if (name.empty() || name.starts_with('-')) return;
    for (const Path &folder : folders) {
      files.push_back({(folder / name).lexically_normal(), is_run});
      // As in "$PROJECT"/hook.sh, where the quote cut the variable off.
      if (name.starts_with('/')) files.push_back({(folder / name.substr(1)).lexically_normal(), is_run});
    }
  };
  std::string_view before;
  bool is_run = false;
  for (const std::string_view word : shell_words(commands)) {
    if (is_one_of(before, {"cd", "-C", "--directory", "--prefix", "--project", "--cwd"}) &&
        folders.size() < most_folders) {
      const std::string_view below = path_in(word).substr(word.starts_with('/') ? 1 : 0);
      folders.insert(folders.end(), {folders.back() / below, start / below});
    }
    if (before == "-m") {
      const std::string module = replace_all(word, ".", "/");
      for (const auto *ending : {".py", "/__main__.py", "/__init__.py"}) add(module + ending, true);
    }
    add(path_in(word), is_run);
    if (is_run) add(concat(path_in(word), ".js"), true);
    is_run =
        runs_its_argument(word) || (is_run && (word.starts_with('-') || word.starts_with('$')) && !contains(word, "/"));
    before = word;
  }
  // A quoted name may have spaces.
  for (const std::string &word : split_command(commands)) {
    if (contains(word, " ")) add(path_in(word), false);
  }
  return files;
}

}  // namespace cowork
