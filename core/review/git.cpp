#include "review/git.hpp"

#include "base/files.hpp"
#include "base/text.hpp"
#include "base/unicode.hpp"

namespace cowork::review {

std::shared_ptr<const Git> Git::around(const Path &project) {
  const auto root = git_root(project);
  if (!root) return nullptr;
  // Tools such as npm put a folder of the project on the PATH.
  for (const std::string search_path = environment_variable("PATH") + ":/usr/bin";
       const auto folder : split(search_path, ':')) {
    const auto program = find_program("git", folder);
    const bool is_the_projects = program && root->has_relative_path() && lies_in(real_path(folder), *root);
    if (program && !is_the_projects) return std::shared_ptr<const Git>(new Git(*program, *root, project));
  }
  return nullptr;
}

Launch Git::launch(const std::vector<std::string> &args) const {
  Launch launch{.program = program_,
                .args = {"--no-pager", "-c", "core.fsmonitor=false", "-c", "core.hooksPath=/dev/null", "-c",
                         "core.excludesFile=/dev/null", "-c", "core.untrackedCache=false"},
                .environment = {{"GIT_DIR", root_ / ".git"},
                                {"GIT_WORK_TREE", root_},
                                {"GIT_CONFIG_NOSYSTEM", "1"},
                                {"GIT_CONFIG_GLOBAL", "/dev/null"},
                                // A partial clone would fetch what it lacks, by a command from its config.
                                {"GIT_NO_LAZY_FETCH", "1"},
                                {"GIT_ALLOW_PROTOCOL", "none"},
                                {"GIT_NO_REPLACE_OBJECTS", "1"},
                                {"GIT_OPTIONAL_LOCKS", "0"},
                                {"GIT_TERMINAL_PROMPT", "0"}},
                .folder = project_,
                .ends_by_itself = true};
  launch.args.insert(launch.args.end(), args.begin(), args.end());
  return launch;
}

std::string Git::output_of(const std::vector<std::string> &args) const {
  Subprocess git(launch(args));
  git.close_input();
  std::string output;
  const Deadline deadline = deadline_in(120);
  while (const auto piece = git.read(1s)) {
    output += *piece;
    if (Clock::now() > deadline) throw Error("git ", args.front(), " did not end within 2 minutes");
  }
  if (git.exit_code() != 0) throw Error("git ", args.front(), " says: ", clip(git.errors(), 300));
  return output;
}

const Listing &Git::listing() const {
  const std::scoped_lock lock(mutex_);
  if (listing_) return *listing_;
  auto listing = std::make_unique<Listing>(
      Listing{output_of({"ls-files", "-z", "-t", "--stage", "--others", "--exclude-standard"})});
  // "H MODE ID STAGE\tPATH", or "? PATH" for one that is not tracked.
  for (const std::string_view row : split(listing->text, '\0')) {
    if (row.starts_with('?')) {
      listing->untracked.push_back(row.substr(2));
    } else if (const size_t tab = row.find('\t'); tab != std::string_view::npos) {
      listing->tracked.push_back(
          {row.substr(tab + 1), row.substr(2, 6), row.substr(9, tab - 11), row.starts_with('S')});
    }
  }
  return *(listing_ = std::move(listing));
}

}  // namespace cowork::review
