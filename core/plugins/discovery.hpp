#pragma once

#include <string>
#include <vector>

#include "base/stamp.hpp"
#include "setup/report.hpp"

namespace cowork {

enum class PluginOrigin : uint8_t { bundled, plugin_dir, profile };
std::string_view origin_name(PluginOrigin origin);

struct PluginFile {
  std::string id;
  Path path;
  PluginOrigin origin;

  static PluginFile at(const Path &path, PluginOrigin origin);
  [[nodiscard]] bool is_bundled() const { return origin == PluginOrigin::bundled; }
};

struct PluginFolder {
  Path path;
  PluginOrigin origin;
};

struct Discovery {
  std::vector<PluginFile> plugins;
  std::vector<Report> warnings;
  bool complete = true;  // false if some third parties could not be looked for
};

/// Bundled plugins first, then by id. Of two with one id, the one in the earlier folder is kept.
/// Opens none of them.
Discovery discover_plugins(const std::vector<PluginFolder> &folders, const Watch &watch);

}  // namespace cowork
