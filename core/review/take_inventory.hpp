#pragma once

#include "review/inventory.hpp"
#include "review/tree.hpp"

namespace cowork::review {

/// All that the files of `tree` ask of these agents, in any folder, as if it were trusted.
Inventory take_inventory(Tree &tree, std::span<const Dialect> dialects);

/// Adds the scripts of `tree` that the hooks and connectors of the `other` side would run.
void add_scripts_run_by(const Inventory &other, Tree &tree, Inventory &inventory);

/// The names of the files that hold their settings in the project's own folder.
std::vector<std::string> settings_files(std::span<const Dialect> dialects);

}  // namespace cowork::review
