#pragma once

#include "plugins/library.hpp"
#include "setup/config.hpp"
#include "setup/places.hpp"

namespace cowork {

/// Everything that happens around one call: load, describe, check the config, call, check the
/// reply. It is the same in the host and in a worker.
struct Job {
  Path plugin;
  bool is_bundled = false;
  std::string method;
  Places places;
  Config config;  // the plugin's own table
  Json params = Json::object();
  bool track_dependencies = false;
};

struct JobContext {
  EventSink emit;
  /// The job of the bundled plugin that provides a method, if there is one.
  std::function<std::optional<Job>(std::string_view method)> find_provider;
  std::function<bool()> cancelled;
};

void run_job(const Job &job, const JobContext &context);

}  // namespace cowork
