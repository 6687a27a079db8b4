#pragma once

#include <functional>

#include "base/lines.hpp"
#include "base/subprocess.hpp"
#include "plugins/job.hpp"
#include "plugins/outcome.hpp"

namespace cowork {

/// Turns a worker's output into events: one JSON object a line.
class WorkerOutput {
 public:
  /// Throws at anything that is no event, and past the limit.
  void feed(std::string_view piece, const EventSink &emit);

 private:
  LineSplitter lines_{SIZE_MAX};
  size_t total_bytes_ = 0;
};

/// The process that one third-party job runs in. It contains accidents, and is no sandbox.
class Worker {
 public:
  /// Starts at once, and waits for its job.
  Worker(Environment environment, Path folder);

  /// Runs the first job, which may ask the others. Feeds its events to `emit`, which records them in `outcome`.
  /// Whatever goes wrong with the process becomes the outcome's failure.
  void run(const std::vector<Job> &jobs, std::optional<double> timeout_s, const EventSink &emit,
           const std::function<bool()> &cancelled, Outcome &outcome);

 private:
  Subprocess process_;
};

}  // namespace cowork
