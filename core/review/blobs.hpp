#pragma once

#include "review/git.hpp"
#include "review/tree.hpp"

namespace cowork::review {

Tree::Node node_of(const Tracked &file);

/// Reads files as git stores them, through no filter.
class Blobs {
 public:
  explicit Blobs(const Git &git) : git_(git.launch({"cat-file", "--batch"})) {}
  /// `path` is for messages.
  std::string read(std::string_view id, const std::string &path);

 private:
  Subprocess git_;
};

}  // namespace cowork::review
