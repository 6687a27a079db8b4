#include "kit/digests.hpp"

#include <unistd.h>

#include "agents/named_files.hpp"
#include "base/digest.hpp"
#include "base/files.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"

namespace cowork {
namespace {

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
  const Path start = real_path(project);
  const Path root = git_root(start).value_or(start);
  Json digests = Json::object();
  for (const NamedFile &named : files_named_in(join(each_of(words, shell_word), " "), {start, root})) {
    const Path file = real_path(named.path);
    std::error_code absent;
    const bool is_run = std::filesystem::is_regular_file(file, absent) &&
                        (named.is_run || is_a_script(file) || access(file.c_str(), X_OK) == 0);
    if (is_run && lies_in(file, root) && !may_hold_a_secret(file))
      digests.set(file.lexically_relative(start).native(), content_digest(file));
  }
  return digests;
}

}  // namespace cowork
