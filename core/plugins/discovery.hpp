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

/// Bundled plugins first, then by id. Of two with one id, the one in the earlier folder is kept.
/// Opens none of them.
std::vector<PluginFile> discover_plugins(const std::vector<PluginFolder> &folders, Dependencies &rests_on,
                                         std::vector<std::string> &warnings);

}  // namespace cowork
