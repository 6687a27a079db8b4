#pragma once

#include <cowork/plugin.h>

#include <functional>
#include <optional>

#include "plugins/event.hpp"

namespace cowork {

struct Reply {
  int32_t status = COWORK_FAILED;
  std::optional<std::string> text;
};

/// The host's side of a call.
struct CallServices {
  EventSink emit;
  std::function<Reply(std::string_view method, std::string_view params)> ask;
  std::function<bool()> cancelled;
  bool track_dependencies = false;
};

/// Loads a shared object for good. Throws if it is no plugin that this host can use.
const cowork_plugin_api &load_plugin(const Path &file);

Reply call_plugin(const cowork_plugin_api &plugin, std::string_view method, std::string_view request,
                  const CallServices &services);

}  // namespace cowork
