#pragma once

#include <vector>

#include "base/error.hpp"

// Just enough of a few languages to tell what else a script runs. In doubt, these give too much.
namespace cowork::review {

bool is_a_shell_script(const Path &path, std::string_view text);
std::string without_comments(std::string_view script);

/// The files that a script in `folder` may import. They need not exist.
std::vector<Path> python_imports(const Path &folder, std::string_view text);
std::vector<Path> javascript_imports(const Path &folder, std::string_view text);

/// A Makefile less the rules that `goals` do not need. With none of its targets among them, all of it.
std::string needed_part(std::string_view makefile, std::vector<std::string_view> goals);

}  // namespace cowork::review
