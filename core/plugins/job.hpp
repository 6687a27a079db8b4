#pragma once

#include "base/schema.hpp"
#include "plugins/library.hpp"

namespace cowork {

/// Everything that happens around one call: load, describe, check the config, call, check the
/// reply. It is the same in the host and in a worker, so a job is JSON:
///   {path, bundled, method, request, configPointer, configLines, trackDependencies}
/// Besides the plugin's own events it emits {description}, and last {reply} or {failure, detail}.
/// A failure is public, and its detail private.
struct JobContext {
  EventSink emit;
  /// The job of the bundled plugin that provides a method, or null.
  std::function<Json(std::string_view method)> find_provider;
  std::function<bool()> cancelled;
};

void run_job(JsonView job, const JobContext &context);

/// Throws with file, line, key and cause for each fault. `lines` maps pointers to lines.
void check_config(const Schema &schema, JsonView config, const std::string &pointer, const Path &file, JsonView lines);

}  // namespace cowork
