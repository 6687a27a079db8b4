#pragma once

#include "review/finding.hpp"
#include "setup/report.hpp"

namespace cowork::review {

struct Review {
  std::vector<Finding> findings;  // worst first
  std::vector<Report> reports;
  size_t files = 0;                        // of agents, in the work tree
  std::vector<std::string> ignored_files;  // of settings, which git ignores and so were not read
  Path prefix;                             // from the repository's root to the project
};

/// What the work tree lets agents do that `base` did not. That is a commit or a folder, or empty for nothing at all.
/// `agent` is empty for all of them. Nothing of either side is run.
Review review_project(const Path &project, const std::string &base, std::string_view agent);

}  // namespace cowork::review
