#include "base/subprocess.hpp"

#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>

#include <array>
#include <csignal>
#include <cstring>

#include "base/pipe.hpp"
#include "base/system.hpp"

namespace cowork {
namespace {

std::vector<char *> pointers_to(std::vector<std::string> &texts) {
  std::vector<char *> pointers;
  pointers.reserve(texts.size() + 1);
  for (std::string &text : texts) pointers.push_back(text.data());
  pointers.push_back(nullptr);
  return pointers;
}

/// What is ready now; closes the pipe at its end.
std::string read_ready(Descriptor &pipe) {
  if (!pipe) return {};
  std::array<char, 65536> buffer;
  const ssize_t count = ::read(pipe.get(), buffer.data(), buffer.size());
  if (count == 0) pipe.close();
  return {buffer.data(), count > 0 ? static_cast<size_t>(count) : 0};
}

}  // namespace

pid_t spawn(const Launch &launch, std::initializer_list<int> streams, pid_t group) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  int next = 0;
  for (const int stream : streams) posix_spawn_file_actions_adddup2(&actions, stream, next++);
  // Poco's sockets lack close-on-exec.
  const int flags =
      system::close_the_rest(actions, next) | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETPGROUP;
  if (!launch.folder.empty()) posix_spawn_file_actions_addchdir_np(&actions, launch.folder.c_str());

  // Poco's threads block signals, and a child would inherit that.
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t signals;
  sigemptyset(&signals);
  posix_spawnattr_setsigmask(&attributes, &signals);
  sigfillset(&signals);
  posix_spawnattr_setsigdefault(&attributes, &signals);
  posix_spawnattr_setpgroup(&attributes, group);
  posix_spawnattr_setflags(&attributes, static_cast<short>(flags));

  std::vector<std::string> args = launch.args;
  args.insert(args.begin(), launch.program);
  std::vector<std::string> variables;
  variables.reserve(launch.environment.size());
  for (const auto &[name, value] : launch.environment) variables.push_back(concat(name, '=', value));
  pid_t pid = -1;
  const int error = posix_spawn(&pid, launch.program.c_str(), &actions, &attributes, pointers_to(args).data(),
                                pointers_to(variables).data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw Error("cannot start ", launch.program.filename(), ": ", errno_text(error));
  return pid;
}

Subprocess::Subprocess(const Launch &launch) : kept_error_bytes_(launch.kept_error_bytes) {
  // A child that stops reading must not end us.
  std::signal(SIGPIPE, SIG_IGN);
  Pipe lifeline;
  Pipe input;
  Pipe output;
  Pipe errors;
  // The guard leads the group, and kills it when our end of the lifeline closes: the one clean-up
  // that still runs after we were killed outright.
  if (!launch.ends_by_itself)
    guard_ = spawn({.program = "/bin/sh", .args = {"-c", "trap '' TERM; read -r line; kill -9 0"}},
                   {lifeline.read_end.get()}, 0);
  try {
    child_ = spawn(
        launch,
        {input.read_end.get(), output.write_end.get(), launch.shares_stderr ? STDERR_FILENO : errors.write_end.get()},
        std::max(guard_, 0));
  } catch (const Error &) {
    end_group();
    throw;
  }
  lifeline_ = std::move(lifeline.write_end);
  input_ = non_blocking(std::move(input.write_end));
  output_ = non_blocking(std::move(output.read_end));
  error_pipe_ = non_blocking(std::move(errors.read_end));
}

Subprocess::~Subprocess() { end_group(); }

void Subprocess::end_group() {
  if (guard_ > 0) kill(-guard_, SIGKILL);
  for (const pid_t pid : {wait_status_ ? -1 : child_, guard_}) {
    if (pid < 0) continue;
    kill(pid, SIGKILL);  // in case it has left the group
    while (waitpid(pid, nullptr, 0) < 0 && errno == EINTR) {
    }
  }
}

void Subprocess::write(std::string_view bytes) {
  unsent_ += bytes;
  flush_input();
}

void Subprocess::close_input() {
  closing_input_ = true;
  flush_input();
}

void Subprocess::flush_input() {
  if (input_ && !unsent_.empty()) {
    const ssize_t count = ::write(input_.get(), unsent_.data(), unsent_.size());
    if (count > 0) unsent_.erase(0, static_cast<size_t>(count));
    if (count < 0 && errno == EPIPE) input_.close();
  }
  if (!input_) unsent_.clear();
  if (closing_input_ && unsent_.empty()) input_.close();
}

void Subprocess::drain_errors() {
  errors_ += read_ready(error_pipe_);
  const size_t excess = errors_.size() - std::min(errors_.size(), kept_error_bytes_);
  if (excess == 0 && !in_dropped_line_) return;
  // Only whole lines stay: half of a secret could no longer be recognised and hidden.
  const size_t line_end = errors_.find('\n', excess);
  in_dropped_line_ = line_end == std::string::npos;
  errors_.erase(0, in_dropped_line_ ? line_end : line_end + 1);
}

bool Subprocess::has_ended() {
  int status = 0;
  if (!wait_status_ && waitpid(child_, &status, WNOHANG) == child_) wait_status_ = status;
  return wait_status_.has_value();
}

std::optional<std::string> Subprocess::read(std::chrono::milliseconds patience) {
  const bool ended = has_ended();
  std::array<pollfd, 3> pipes = {
      {{output_.get(), POLLIN, 0}, {error_pipe_.get(), POLLIN, 0}, {unsent_.empty() ? -1 : input_.get(), POLLOUT, 0}}};
  // A closed output usually means that the exit is a moment away, and no pipe will announce it.
  if (!output_) patience = std::min(patience, 1ms);
  poll(pipes.data(), pipes.size(), ended ? 0 : static_cast<int>(patience.count()));
  flush_input();
  if (pipes[1].revents != 0) drain_errors();
  std::string output = pipes[0].revents != 0 ? read_ready(output_) : "";
  if (ended && output.empty()) return std::nullopt;
  return output;
}

bool Subprocess::wait(Clock::duration patience) {
  const Deadline deadline = Clock::now() + patience;
  while (read(5ms) && Clock::now() < deadline) {
  }
  return has_ended();
}

void Subprocess::ask_to_stop(std::chrono::milliseconds after_closing, std::chrono::milliseconds after_signal) {
  input_.close();
  if (wait(after_closing)) return;
  kill(guard_ > 0 ? -guard_ : child_, SIGTERM);
  wait(after_signal);
}

std::optional<int> Subprocess::exit_code() const {
  if (!wait_status_) return std::nullopt;
  return WIFSIGNALED(*wait_status_) ? 128 + WTERMSIG(*wait_status_) : WEXITSTATUS(*wait_status_);
}

std::string Subprocess::ending() const {
  if (!wait_status_) return "is still running";
  if (WIFSIGNALED(*wait_status_)) return concat("crashed (", strsignal(WTERMSIG(*wait_status_)), ')');
  return concat("exited with status ", WEXITSTATUS(*wait_status_));
}

}  // namespace cowork
