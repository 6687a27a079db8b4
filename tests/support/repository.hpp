#pragma once

#include "base/files.hpp"
#include "base/text.hpp"
#include "support/test_profile.hpp"

namespace cowork::test {

/// A path and its text. The text "DELETE" removes the file, and "-> TARGET" makes a link.
using Edits = std::vector<std::pair<std::string, std::string>>;

/// A git repository with one commit, in which the product runs.
struct Repository : TestProfile {
  explicit Repository(const Edits &base) {
    environment.erase("COWORK_USER_DATA_DIR");
    environment["GIT_CONFIG_NOSYSTEM"] = "1";
    std::filesystem::create_directory(project);
    git("init --quiet");
    edit(base);
    commit();
  }

  void edit(const Edits &edits) const {
    for (const auto &[name, text] : edits) {
      std::filesystem::remove_all(project / name);
      std::filesystem::create_directories((project / name).parent_path());
      if (text.starts_with("-> ")) {
        std::filesystem::create_symlink(text.substr(3), project / name);
      } else if (text != "DELETE") {
        write_file_atomically(project / name, text, WriteMode::replace_cache);
      }
    }
  }
  void git(const std::string &args) const {
    const Run run =
        shell(concat("git -C ", shell_word(project.native()), " -c user.name=t -c user.email=t@t.invalid ", args));
    if (run.status != 0) throw Error("git ", args, ": ", run.errors);
  }
  void commit() const {
    git("add --all --force");
    git("-c gc.auto=0 commit --quiet --allow-empty --message x");
  }

  [[nodiscard]] Launch review_launch(Args args = {"--base", "HEAD"}) const {
    args.insert(args.begin(), "review");
    Launch command = launch(args);
    command.folder = project;
    return command;
  }
  Run review(Args args = {}) const {
    args.insert(args.end(), {"--base", "HEAD"});
    return Running(review_launch(args)).finish();
  }

  /// The rule of each finding, with ! before a risk.
  [[nodiscard]] std::string rules() const {
    std::vector<std::string> found;
    for (const Json all = review({"--json"}).json(); const JsonView finding : all["findings"].items())
      found.push_back(concat(finding["risk"].is_true() ? "!" : "", finding["rule"].text()));
    return join(found, " ");
  }

  Path project = root / "project";
};

/// The base of the sample changes, or the files of one of them.
inline Edits edits_in(JsonView files) {
  Edits edits;
  for (const auto [name, text] : files.members()) edits.emplace_back(name, text.is_null() ? "DELETE" : text.text());
  return edits;
}

}  // namespace cowork::test
