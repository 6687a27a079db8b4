#include <algorithm>
#include <charconv>

#include "base/limits.hpp"
#include "base/text.hpp"
#include "base/wording.hpp"
#include "review/trees.hpp"

namespace cowork::review {
namespace {

class CommitTree final : public Tree {
 public:
  CommitTree(const Git &git, const std::string &revision)
      : blobs_(git.launch({"cat-file", "--batch"})),
        listing_(git.output_of({"ls-tree", "-r", "-z", "--end-of-options", revision + "^{tree}"})) {
    for (const std::string_view row : split(listing_, '\0')) {
      if (!row.empty()) paths_.push_back(row.substr(row.find('\t') + 1));
    }
    if (!std::ranges::is_sorted(paths_)) std::ranges::sort(paths_);
  }

 private:
  Node node_at(const std::string &path) override {
    const auto found = std::ranges::lower_bound(paths_, std::string_view(path));
    if (found == paths_.end() || *found != path) return {lists_below(path) ? Node::Kind::folder : Node::Kind::absent};
    // Before each path stands "MODE TYPE ID\t".
    const std::string_view before(listing_.data(), found->data() - 1);
    const auto fields = split(before.substr(before.rfind('\0') + 1), ' ');
    const std::string_view mode = fields.front();
    return {mode == "120000"   ? Node::Kind::link
            : mode == "160000" ? Node::Kind::submodule
            : mode == "100755" ? Node::Kind::program
                               : Node::Kind::file,
            fields.back()};
  }

  std::string content_of(const std::string &path, const Node &node) override {
    blobs_.write(concat(node.commit_or_blob, '\n'));
    std::string answer;
    const auto read_more = [&, deadline = deadline_in(120)] {
      const auto piece = blobs_.read(1s);
      if (!piece || Clock::now() > deadline) refuse(path);
      return *piece;
    };
    while (!contains(answer, "\n")) answer += read_more();
    // "ID blob SIZE\n", the bytes, and a line end.
    const size_t head_end = answer.find('\n');
    size_t size = 0;
    if (std::from_chars(&answer[answer.rfind(' ', head_end) + 1], &answer[head_end], size).ec != std::errc())
      refuse(path);
    answer.erase(0, head_end + 1);
    for (size_t received = answer.size(); received <= size;) {
      const std::string piece = read_more();
      received += piece.size();
      if (size <= limits::review_file_bytes) answer += piece;
    }
    if (size > limits::review_file_bytes)
      throw Unreadable("it is larger than the limit of ", size_text(limits::review_file_bytes));
    answer.pop_back();
    return answer;
  }

  [[noreturn]] static void refuse(const std::string &path) {
    throw Error("this clone lacks the base's ", path, Remedy("clone without --filter, or check the base out once"));
  }

  Subprocess blobs_;
  std::string listing_;
};

}  // namespace

std::unique_ptr<Tree> commit_tree(const Git &git, const std::string &revision) {
  return std::make_unique<CommitTree>(git, revision);
}

}  // namespace cowork::review
