#pragma once

#include <vector>

#include "base/error.hpp"

namespace cowork {

/// By its name alone.
bool is_a_script(const Path &file);
/// As .env is. No digest is taken of such a file.
bool may_hold_a_secret(const Path &file);

struct NamedFile {
  Path path;            // need not exist
  bool is_run = false;  // it follows the name of a program such as sh, so it is a script whatever its name
};

/// Each file that a word of these commands may stand for, if they start in one of `starts`. Scripts within quotes and
/// after a `cd` are found too. Whatever stands before a slash and is a variable is taken for one of the folders.
std::vector<NamedFile> files_named_in(std::string_view commands, const std::vector<Path> &starts);
/// `folders`, and those that the commands change to.
std::vector<Path> folders_entered_in(std::string_view commands, std::vector<Path> folders);

/// The words of shell commands, also of those within quotes.
std::vector<std::string_view> shell_words(std::string_view commands);

}  // namespace cowork
