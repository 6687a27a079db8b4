#pragma once

#include <string>
#include <vector>

namespace cowork {

/// Finds the command that `line` names, and runs it. Returns the exit status.
int dispatch(const std::vector<std::string> &line);

}  // namespace cowork
