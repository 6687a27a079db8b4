#include "script_syntax.hpp"

#include <algorithm>
#include <map>
#include <span>
#include <utility>

#include "agents/named_files.hpp"
#include "base/text.hpp"

namespace cowork::review {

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

std::vector<Path> python_imports(const Path &folder, std::string_view text) {
  std::vector<Path> files;
  for (const std::string_view line : split(text, '\n')) {
    const std::string spaced = replace_all(line, ",", " ");
    const auto words = shell_words(spaced);
    if (words.size() < 2 || !is_one_of(words[0], {"from", "import"})) continue;
    const auto module = [](std::string_view word) { return Path(replace_all(word, ".", "/")).relative_path(); };
    const Path package = words[0] == "from" ? folder / module(words[1]) : folder;
    for (const std::string_view word : std::span(words).subspan(1)) {
      for (const Path &name : {folder / module(word), package / module(word)})
        files.insert(files.end(), {concat(name, ".py"), name / "__init__.py"});
    }
  }
  return files;
}

std::vector<Path> javascript_imports(const Path &folder, std::string_view text) {
  std::vector<Path> files;
  std::string_view before;
  for (const std::string_view word : shell_words(text)) {
    if (!is_one_of(std::exchange(before, word), {"from", "import", "require"}) || !word.starts_with('.')) continue;
    // TypeScript writes .js for a file that ends in .ts.
    const std::string_view stem = word.substr(0, word.size() - (word.ends_with(".js") ? 3 : 0));
    files.push_back(folder / word);
    for (const auto *ending : {".js", ".ts", "/index.js", "/index.ts"}) files.push_back(folder / concat(stem, ending));
  }
  return files;
}

std::string needed_part(std::string_view makefile, std::vector<std::string_view> goals) {
  struct Part {
    std::string text;
    std::vector<std::string_view> needs;
    bool is_needed = true;
  };
  std::vector<Part> parts(1);
  std::multimap<std::string_view, size_t> rules;
  for (const std::string_view line : split(makefile, '\n')) {
    const size_t colon = line.find(':');
    if (trim(line).empty() || line.starts_with('#') || line.starts_with(".PHONY")) continue;
    const bool is_a_rule = !line.starts_with('\t') && colon != std::string_view::npos && line.find('=') > colon + 1;
    if (is_a_rule) {
      for (const std::string_view target : shell_words(line.substr(0, colon))) rules.emplace(target, parts.size());
      // A pattern or a computed name may be any target.
      parts.push_back({"", shell_words(line.substr(colon + 1)), line.find_first_of("%$") < colon});
    }
    (is_a_rule || line.starts_with('\t') ? parts.back() : parts.front()).text += concat(line, '\n');
  }
  if (std::ranges::none_of(goals, [&](std::string_view goal) { return rules.contains(goal); }))
    return std::string(makefile);
  while (!goals.empty()) {
    const auto [first, end] = rules.equal_range(goals.back());
    goals.pop_back();
    for (auto rule = first; rule != end; ++rule) {
      Part &part = parts[rule->second];
      part.is_needed = true;
      std::ranges::move(std::exchange(part.needs, {}), std::back_inserter(goals));
    }
  }
  std::erase_if(parts, [](const Part &part) { return !part.is_needed; });
  return join(each_of(parts, &Part::text), "");
}

}  // namespace cowork::review
