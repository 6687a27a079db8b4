#pragma once

#include "base/toml.hpp"
#include "review/finding.hpp"
#include "review/tree.hpp"

namespace cowork::review {

inline constexpr std::string_view policy_file = ".cowork-host.toml";

/// What a project's reviewers forbid and waive.
class Policy {
 public:
  /// Throws, naming the line, if it is wrong.
  explicit Policy(const std::optional<Tree::File> &file);

  /// A finding for each of its keys that is another in `file`.
  [[nodiscard]] std::vector<Finding> changes_in(const std::optional<Tree::File> &file) const;
  void apply(std::vector<Finding> &findings) const;

 private:
  Json values_;
  Lines lines_;
};

}  // namespace cowork::review
