#include "review/blobs.hpp"

#include <charconv>

#include "base/limits.hpp"
#include "base/text.hpp"
#include "base/wording.hpp"

namespace cowork::review {

Tree::Node node_of(const Tracked &file) {
  using Kind = Tree::Node::Kind;
  if (file.mode == "120000") return {Kind::link, file.id};
  if (file.mode == "160000") return {Kind::submodule, file.id};
  return {file.mode == "100755" ? Kind::program : Kind::file, file.id};
}

std::string Blobs::read(std::string_view id, const std::string &path) {
  const Problem lacking("this clone lacks the stored ", path, Remedy("clone without --filter, or check it out once"));
  git_.write(concat(id, '\n'));
  const auto read_more = [&, deadline = deadline_in(120)] {
    const auto piece = git_.read(1s);
    if (!piece || Clock::now() > deadline) throw Error(lacking);
    return *piece;
  };
  std::string answer;
  while (!contains(answer, "\n")) answer += read_more();
  // "ID blob SIZE\n", the bytes, and a line end.
  const size_t head_end = answer.find('\n');
  size_t size = 0;
  if (std::from_chars(&answer[answer.rfind(' ', head_end) + 1], &answer[head_end], size).ec != std::errc())
    throw Error(lacking);
  answer.erase(0, head_end + 1);
  for (size_t received = answer.size(); received <= size;) {
    const std::string piece = read_more();
    received += piece.size();
    if (size <= limits::review_file_bytes) answer += piece;
  }
  if (size > limits::review_file_bytes)
    throw Tree::Unreadable("it is larger than the limit of ", size_text(limits::review_file_bytes));
  answer.pop_back();
  return answer;
}

}  // namespace cowork::review
