#pragma once

#include "base/json.hpp"

// Digests by which an edit shows in a diff. No file that is named like a secret's is opened.
namespace cowork {

/// Of a file, or of a folder's files and their names. Null if it cannot be read, or is past the limits.
Json content_digest(const Path &path);

/// Each script of the project that one of a command's `words` names, with its digest.
Json script_digests(const std::vector<std::string> &words, const Path &project);

}  // namespace cowork
