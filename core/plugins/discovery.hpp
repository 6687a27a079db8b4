#pragma once

#include <string>
#include <vector>

#include "base/stamp.hpp"

namespace cowork {

enum class Origin : uint8_t { bundled, plugin_dir, profile };
std::string_view origin_name(Origin origin);

struct PluginFile {
  std::string id;
  Path path;
  Origin origin;

  static PluginFile at(const Path &path, Origin origin);
  [[nodiscard]] bool is_bundled() const { return origin == Origin::bundled; }
};

struct PluginFolder {
  Path path;
  Origin origin;
};

struct Discovery {
  std::vector<PluginFile> plugins;
  std::vector<std::string> warnings;
  bool complete = true;  // false if some third parties could not be looked for
};

/// Bundled plugins first, then by id. Of two with one id, the one in the earlier folder is kept.
/// Opens none of them.
Discovery discover_plugins(const std::vector<PluginFolder> &folders, Dependencies &rests_on);

}  // namespace cowork
