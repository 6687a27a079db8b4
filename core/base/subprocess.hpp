#pragma once

#include <sys/types.h>

#include <optional>
#include <string>
#include <vector>

#include "base/clock.hpp"
#include "base/descriptor.hpp"
#include "base/environment.hpp"

namespace cowork {

struct Launch {
  Path program;
  std::vector<std::string> args;
  Environment environment;
  Path folder;  // empty: ours
  size_t kept_error_bytes = 4096;
  bool shares_stderr = false;
  bool ends_by_itself = false;  // once its pipes close, and so needs no guard in case we are killed
};

/// `streams` become the child's first descriptors, and it gets no others. Group 0 is a new one.
pid_t spawn(const Launch &launch, std::initializer_list<int> streams, pid_t group);

/// A child with pipes for its three streams, in a process group of its own. The whole group ends
/// with this object, or with this process, even on kill -9. For one thread at a time.
class Subprocess {
 public:
  explicit Subprocess(const Launch &launch);
  Subprocess(const Subprocess &) = delete;
  Subprocess &operator=(const Subprocess &) = delete;
  ~Subprocess();

  /// Never blocks: what the pipe does not take now goes out during read().
  void write(std::string_view bytes);
  /// Takes effect once everything written has gone out.
  void close_input();

  /// Waits up to `patience` for something to happen, and returns new output, if any.
  /// Gives nothing once the child has ended and its output is read, whoever else holds the pipe.
  std::optional<std::string> read(std::chrono::milliseconds patience);

  /// The end of what it wrote to stderr, starting at a whole line.
  [[nodiscard]] const std::string &errors() const { return errors_; }

  /// Closes its input, then sends SIGTERM, and waits for it to end after each.
  void ask_to_stop(std::chrono::milliseconds after_closing, std::chrono::milliseconds after_signal);
  /// Discards output meanwhile. True if the child has ended.
  bool wait(Clock::duration patience);

  [[nodiscard]] pid_t pid() const { return child_; }
  /// Set once it has ended; 128 plus the number for a signal.
  [[nodiscard]] std::optional<int> exit_code() const;
  /// "exited with status 3" or "crashed (Segmentation fault)".
  [[nodiscard]] std::string ending() const;

 private:
  void flush_input();
  void drain_errors();
  bool has_ended();
  void end_group();

  size_t kept_error_bytes_;
  Descriptor lifeline_, input_, output_, error_pipe_;
  pid_t guard_ = -1;
  pid_t child_ = -1;
  std::optional<int> wait_status_;
  std::string unsent_;
  bool closing_input_ = false;
  std::string errors_;
  bool in_dropped_line_ = false;
};

}  // namespace cowork
