#pragma once

#include "agents/registry.hpp"

namespace cowork::cowork_os {

struct Installation {
  Path folder;  // empty if none was found
  std::string version;
  Path resources;  // holds skills/ and plugin-packs/; empty if there is no such folder

  /// Finds its resources. `folder` may be an npm package, a packaged app, or that app's Resources.
  static Installation at(const Path &folder, std::string version, const Watch &watch);
  [[nodiscard]] bool is_packaged() const;
};

/// The named one, which must exist, or else the one that `cowork` on PATH belongs to.
Installation find_installation(const GlobalOptions &options, const Config &config, const Watch &watch);

}  // namespace cowork::cowork_os
