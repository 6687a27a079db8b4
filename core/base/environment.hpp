#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/error.hpp"

namespace cowork {

using Environment = std::map<std::string, std::string>;

/// "" if unset.
std::string environment_variable(const std::string &name);

Environment whole_environment();

/// What any program needs to run, which holds no credentials, and the variables in `also`.
Environment minimal_environment(const std::vector<std::string> &also = {});

/// NAME=value lines, as in a .env file.
Environment parse_env_file(std::string_view text);

/// Empty if unknown.
Path home_folder();

/// An XDG base folder, such as XDG_CACHE_HOME with the fallback ".cache". Empty if unknown.
Path xdg_folder(const std::string &variable, std::string_view below_home);

/// Where desktop apps keep their data: Library/Application Support on a Mac. Empty if unknown.
Path app_data_folder();

/// An absolute path, with a leading ~ expanded. A relative one starts at `base`.
Path resolve_path(std::string_view written, const Path &base);

/// Passes over relative entries of `search_path`, which would mean the working directory.
std::optional<Path> find_program(std::string_view name, std::string_view search_path);

}  // namespace cowork
