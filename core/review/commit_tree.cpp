#include <algorithm>
#include <map>

#include "base/text.hpp"
#include "review/blobs.hpp"
#include "review/trees.hpp"

namespace cowork::review {
namespace {

class CommitTree final : public Tree {
 public:
  /// A commit is the index and its differences from that. Listing it whole would open an object for each folder.
  CommitTree(const Git &git, const std::string &revision)
      : blobs_(git),
        differences_(
            git.output_of({"diff-index", "--cached", "--raw", "-z", "--relative", "--no-abbrev", "--no-renames",
                           "--ignore-submodules=none", "--end-of-options", revision + "^{tree}", "--"})),
        index_(git.listing().tracked) {
    // ":MODE NEW_MODE ID NEW_ID STATUS", and then the path.
    const auto rows = split(differences_, '\0');
    for (size_t i = 0; i + 1 < rows.size(); i += 2) {
      const auto fields = split(rows[i].substr(1), ' ');
      others_[rows[i + 1]] = {rows[i + 1], fields.at(0), fields.at(2)};
    }
    paths_.reserve(index_.size() + others_.size());
    for (const Tracked &file : index_) {
      if (!others_.contains(file.path)) paths_.push_back(file.path);
    }
    const auto unchanged = static_cast<std::ptrdiff_t>(paths_.size());
    for (const auto &[path, file] : others_) {
      if (file.mode != "000000") paths_.push_back(path);
    }
    std::ranges::inplace_merge(paths_, paths_.begin() + unchanged);
  }

 private:
  Node node_at(const std::string &path) override {
    if (!lists(path)) return {lists_below(path) ? Node::Kind::folder : Node::Kind::absent};
    const auto other = others_.find(path);
    const Tracked &file = other != others_.end()
                              ? other->second
                              : *std::ranges::lower_bound(index_, std::string_view(path), {}, &Tracked::path);
    return node_of(file);
  }

  std::string content_of(const std::string &path, const Node &node) override {
    return blobs_.read(node.commit_or_blob, path);
  }

  Blobs blobs_;
  std::string differences_;
  const std::vector<Tracked> &index_;
  std::map<std::string_view, Tracked> others_;
};

}  // namespace

std::unique_ptr<Tree> commit_tree(const Git &git, const std::string &revision) {
  return std::make_unique<CommitTree>(git, revision);
}

}  // namespace cowork::review
