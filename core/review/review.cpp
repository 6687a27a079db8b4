#include "review/review.hpp"

#include <algorithm>
#include <future>

#include "base/files.hpp"
#include "base/text.hpp"
#include "base/unicode.hpp"
#include "base/wording.hpp"
#include "review/judge.hpp"
#include "review/policy.hpp"
#include "review/take_inventory.hpp"
#include "review/trees.hpp"

namespace cowork::review {
namespace {

std::span<const Dialect> dialects_of(std::string_view agent) {
  if (agent.empty()) return dialects();
  const auto found = std::ranges::find(dialects(), agent, &Dialect::id);
  if (found != dialects().end()) return {found, 1};
  const auto ids = each_of(dialects(), [](const Dialect &dialect) { return std::string(dialect.id()); });
  throw Error("a project has no files for \"", clip(agent, 60), '"',
              Remedy(suggestion(agent, ids, "review knows " + listed(ids))));
}

bool is_surely_a_folder(std::string_view base) {
  return base.starts_with('/') || is_one_of(base.substr(0, base.find('/')), {".", ".."});
}

std::unique_ptr<Tree> tree_of_folder(const Path &folder) {
  if (!is_folder(folder)) throw Error(folder, ": no such folder", Remedy("check --base"));
  return folder_tree(folder, is_present(folder / ".git") ? Git::around(folder) : nullptr);
}

std::unique_ptr<Tree> base_tree(const Path &project, const std::shared_ptr<const Git> &git, const std::string &base) {
  const Path folder = real_path(std::filesystem::absolute(base));
  if (is_surely_a_folder(base)) return tree_of_folder(folder);
  std::string fault = git_root(project) ? "git is not installed" : concat(project, " is in no git repository");
  try {
    if (git) return commit_tree(*git, base);
  } catch (const Error &error) {
    fault = error.what();
  }
  // A change could bring a folder with the name of a missing commit, and so be its own base.
  if (is_folder(folder) && (!git || !lies_in(folder, *git_root(project)))) return tree_of_folder(folder);
  throw Error(
      "the base ", clip(base, 200), " is not there: ", fault,
      Remedy(is_folder(folder) ? concat("for the folder, write ./", base)
             : git
                 ? "fetch it first; a shallow clone needs `git fetch --deepen 1`, or fetch-depth: 2 in actions/checkout"
                 : "name a folder, or a commit of a repository"));
}

/// Its files would not be recognised, and the review would find nothing.
void refuse_an_agents_folder(const Path &project, std::span<const Dialect> agents) {
  for (const std::string &name : settings_files(agents)) {
    if (!name.starts_with(concat(project.filename(), '/'))) continue;
    throw Error(project, " is an agent's own folder, not a project", Remedy("review the folder above it"));
  }
}

struct Side {
  std::unique_ptr<Tree> tree;
  Inventory inventory;
  std::optional<Tree::File> policy;
};

Side side_of(std::unique_ptr<Tree> tree, std::span<const Dialect> agents) {
  Side side{std::move(tree)};
  side.inventory = take_inventory(*side.tree, agents);
  side.policy = side.tree->read(policy_file);
  return side;
}

std::vector<Finding> findings_between(Side &before, const Side &after) {
  const Policy policy = at_place(concat("the base's ", policy_file), [&] { return Policy(before.policy); });
  auto findings = judge(before.inventory, after.inventory);
  policy.apply(findings);
  if (std::ranges::any_of(findings, [](const Finding &finding) { return finding.waived_because.has_value(); })) {
    // A new hook's finding stands for its scripts, but its waiver does not cover an edit to them.
    add_scripts_run_by(after.inventory, *before.tree, before.inventory);
    findings = judge(before.inventory, after.inventory);
  }
  if (before.tree) std::ranges::move(policy.changes_in(after.policy), std::back_inserter(findings));
  policy.apply(findings);
  for (Finding &finding : findings) finding.line = std::max(finding.line, 1);
  sort_worst_first(findings);
  return findings;
}

}  // namespace

Review review_project(const Path &project, const std::string &base, std::string_view agent) {
  const auto agents = dialects_of(agent);
  const auto git = Git::around(project);
  auto reading_base = std::async(
      std::launch::async, [&] { return base.empty() ? Side() : side_of(base_tree(project, git, base), agents); });

  // With no base, the user's own settings count too, though git ignores them.
  std::vector<std::string> own_files = settings_files(agents);
  std::erase_if(own_files, [&](const std::string &name) { return !is_present(project / name); });
  FolderOptions options{.also = base.empty() ? own_files : std::vector<std::string>()};
  if (const Path folder = base.empty() ? Path() : real_path(std::filesystem::absolute(base));
      (is_surely_a_folder(base) || !git) && folder != project && lies_in(folder, project))
    options.left_out = folder.lexically_relative(project);
  auto tree = folder_tree(project, git, options);
  // A folder that git ignores as a whole, such as an unpacked download, has no file to git.
  if (git && tree->paths().size() <= options.also.size()) tree = folder_tree(project, nullptr, options);
  const Side after = side_of(std::move(tree), agents);
  Side before = reading_base.get();
  if (after.inventory.files.empty()) refuse_an_agents_folder(project, agents);

  std::erase_if(own_files, [&](const std::string &name) { return after.tree->read(name).has_value(); });
  Review review{
      .findings = findings_between(before, after), .files = after.inventory.files.size(), .ignored_files = own_files};
  for (const auto &[file, unreadable] : after.inventory.unreadable) {
    if (std::ranges::count(review.findings, file, &Finding::file) == 0)
      review.reports.push_back(Report::warning(file, " is unchanged, and cannot be read: ", unreadable.fault));
  }
  if (const auto root = git_root(project); root && *root != project) {
    review.prefix = project.lexically_relative(*root);
    review.reports.push_back(Report::note("only ", review.prefix, " is reviewed; the repository starts at ", *root));
  }
  return review;
}

}  // namespace cowork::review
