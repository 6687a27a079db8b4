#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "base/error.hpp"

namespace cowork::review {

/// The files of one side. Paths start at the project, and no link is followed out of it.
class Tree {
 public:
  struct Node {
    enum class Kind : uint8_t { absent, file, program, link, folder, submodule };
    Kind kind = Kind::absent;
    std::string_view commit_or_blob;
  };

  struct File {
    std::string path;  // with no link in it
    std::string bytes;
    bool is_executable = false;
    Problem fault;  // if it is set, `bytes` is where a link or a submodule leads, or empty if nothing is known
  };

  /// A fault that concerns only one file.
  struct Unreadable : Error {
    using Error::Error;
  };

  Tree() = default;
  Tree(const Tree &) = delete;
  Tree &operator=(const Tree &) = delete;
  virtual ~Tree() = default;

  /// Of everything but folders, in order.
  [[nodiscard]] const std::vector<std::string_view> &paths() const { return paths_; }
  /// Nothing if it is absent or a folder.
  [[nodiscard]] std::optional<File> read(const Path &path);
  /// `path` itself if it is no folder, or else all that is below it, also through links.
  [[nodiscard]] std::vector<std::string> files_at(const std::string &path);

 protected:
  [[nodiscard]] bool lists(std::string_view path) const;
  [[nodiscard]] bool lists_below(const std::string &folder) const;

  /// No step of `path` but the last is a link.
  virtual Node node_at(const std::string &path) = 0;
  /// A file's bytes, or where a link leads.
  virtual std::string content_of(const std::string &path, const Node &node) = 0;

  std::vector<std::string_view> paths_;

 private:
  struct Resolved {
    File file;
    Node node;
  };
  Resolved resolve(const Path &path);
  void add_files_at(const std::string &path, std::vector<std::string> &trail, std::vector<std::string> &files);
};

}  // namespace cowork::review
