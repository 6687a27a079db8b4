#pragma once

#include "agents/registry.hpp"

// An agent that we know only from the config, and from the skills in its profile if it has one.
namespace cowork::described {

inline constexpr std::string_view id = "described";

std::unique_ptr<Agent> open(Places places, Watch watch);

/// For one with no profile. Each config file has its own, however its path is spelt. Empty with no home folder.
Path own_state_folder(const Path &config_file);

}  // namespace cowork::described
