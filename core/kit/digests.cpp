#include "kit/digests.hpp"

#include <unistd.h>

#include <utility>

#include "base/digest.hpp"
#include "base/files.hpp"
#include "base/limits.hpp"
#include "base/masking.hpp"
#include "base/text.hpp"

namespace cowork {
namespace {

bool is_a_script(const Path &file) {
  return is_one_of(file.extension().native(), {".sh", ".bash", ".zsh", ".py", ".js", ".mjs", ".cjs", ".ts", ".rb",
                                               ".pl", ".php", ".ps1", ".go", ".lua"});
}

bool may_hold_a_secret(const Path &file) {
  const std::string name = ascii_lower(file.filename().native());
  if (is_a_script(file) || name.ends_with(".md")) return false;
  return name.starts_with(".env") || name.starts_with("id_") || is_one_of(name, {".netrc", ".npmrc"}) ||
         is_one_of(file.extension().native(), {".env", ".pem", ".key", ".p12"}) || names_a_secret(file.stem().native());
}

class Digester {
 public:
  void add(const Path &path, const std::string &name, int depth) {
    if (depth > limits::skill_folder_depth || ++entries_ > limits::digest_entries) throw Error("it is too large");
    if (!is_folder(path)) {
      const std::string bytes = may_hold_a_secret(path) || may_hold_a_secret(real_path(path))
                                    ? ""
                                    : read_file(path, bytes_left_).value_or("");
      bytes_left_ -= bytes.size();
      listing_ += concat(sha256_hex(bytes), ' ', name, '\0');
      return;
    }
    for (const FolderEntry &entry : list_folder(path).value_or(std::vector<FolderEntry>())) {
      if (!is_one_of(entry.name, {".git", "__pycache__", ".DS_Store"}))
        add(path / entry.name, concat(name, '/', entry.name), depth + 1);
    }
  }
  [[nodiscard]] std::string digest() const { return sha256_hex(listing_); }

 private:
  std::string listing_;
  size_t entries_ = 0;
  size_t bytes_left_ = limits::digest_bytes;
};

}  // namespace

Json content_digest(const Path &path) {
  try {
    Digester digester;
    digester.add(path, "", 0);
    return digester.digest();
  } catch (const Error &) {
    return {};
  }
}

Json script_digests(const std::vector<std::string> &words, const Path &project) {
  constexpr size_t most_folders = 10;
  const Path start = real_path(project);
  const Path root = git_root(start).value_or(start);
  Json digests = Json::object();
  std::vector<Path> bases = {start, root};
  bool follows_cd = false;
  for (std::string_view word : words) {
    word = word.substr(word.rfind('=') + 1);
    word = word.substr(0, word.find_first_of(";&|)"));
    // A variable in front stands for the project, or for the root that a command substitution finds.
    const bool starts_with_a_variable = word.starts_with('$') && contains(word, "/");
    if (starts_with_a_variable) word.remove_prefix(word.find('/') + 1);
    if (std::exchange(follows_cd, is_one_of(word, {"cd", "(cd", "-C"})) && bases.size() < most_folders) {
      bases.push_back(bases.back() / word);
      bases.push_back(start / word);
    }
    for (const Path &base : bases) {
      const Path file = real_path(base / word);
      std::error_code absent;
      const bool is_run =
          std::filesystem::is_regular_file(file, absent) && (is_a_script(file) || access(file.c_str(), X_OK) == 0);
      if (is_run && lies_in(file, root) && !may_hold_a_secret(file))
        digests.set(file.lexically_relative(start).native(), content_digest(file));
    }
  }
  return digests;
}

}  // namespace cowork
