// cowork-worker reads a job and those that it may ask on stdin, runs it, and writes its events to stdout, one a line.
#include <fcntl.h>
#include <sys/resource.h>

#include <atomic>
#include <csignal>
#include <cstdio>

#include "base/files.hpp"
#include "base/json_parse.hpp"
#include "base/json_write.hpp"
#include "plugins/wire.hpp"

namespace {

std::atomic<bool> stop_requested;

void run() {
  using namespace cowork;
  // The pipe moves out of the way, so that what the plugin prints lands on stderr.
  const Descriptor events(fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 100));
  dup2(STDERR_FILENO, STDOUT_FILENO);
  std::setvbuf(stdout, nullptr, _IONBF, 0);
  const rlimit no_core_file{};
  setrlimit(RLIMIT_CORE, &no_core_file);
  std::signal(SIGTERM, [](int) { stop_requested = true; });

  const Json jobs = parse_json(read_stream(STDIN_FILENO, limits::state_bytes, "the job"));
  const auto emit = [&](Event event) {
    write_all(events.get(), compact_json(to_wire(std::move(event))) + '\n', "the host's pipe");
  };
  const auto find_provider = [&](std::string_view method) -> std::optional<Job> {
    for (size_t i = 1; i < jobs.size(); ++i) {
      if (Job job = job_from_wire(jobs.at(i)); job.method == method) return job;
    }
    return std::nullopt;
  };
  run_job(job_from_wire(jobs.at(0)), {emit, find_provider, [] { return stop_requested.load(); }});
}

}  // namespace

int main() {
  try {
    run();
  } catch (const std::exception &error) {
    std::fprintf(stderr, "cowork-worker: %s\n", error.what());
    _exit(2);
  }
  // The plugin's destructors and threads get no chance to delay the end.
  _exit(0);
}
