#pragma once

#include <functional>
#include <memory>

#include "base/json.hpp"
#include "base/subprocess.hpp"

namespace cowork::test {

using Args = std::vector<std::string>;

Path source_folder();
Path build_folder();
Path data_folder();
Path peers_folder();
Path program();
/// A program on our own PATH. Throws if there is none.
Path tool(std::string_view name);

std::string contents(const Path &file);
bool eventually(const std::function<bool()> &condition, Clock::duration patience = 20s);
bool is_running(pid_t pid);
bool group_is_running(pid_t group);

struct Run {
  int status = 0;
  std::string out, errors;
  [[nodiscard]] Json json() const;
};

/// A process that runs beside the test.
class Running {
 public:
  explicit Running(Launch launch);
  /// Returns the rest of the first stderr line that has `text`.
  std::string await_error(std::string_view text);
  std::string await_output(std::string_view text);
  /// Sends `signal`, if any, and waits for the end. Throws at a sanitizer's report.
  Run finish(int signal = 0);
  Subprocess process;

 private:
  std::string await(std::string_view text, const std::function<const std::string &()> &stream);
  std::string out_;
};

/// A temporary folder with an empty HOME and a profile with an empty config, in which the real binary runs.
class TestProfile {
 public:
  TestProfile();
  TestProfile(const TestProfile &) = delete;
  TestProfile &operator=(const TestProfile &) = delete;
  ~TestProfile();

  /// `name` is relative to the profile. The file is replaced whole.
  Path write(const Path &name, std::string_view text) const;
  void configure(std::string_view toml) const { write("cowork-host/config.toml", toml); }
  void add_skill(const std::string &id, std::string_view more_members = "") const;
  void copy_in(const Path &from, const Path &name = {}) const;
  /// Installs the scripted test plugin as `id`.
  Path add_actor(const std::string &id, std::string_view description_members, std::string_view acts,
                 std::string_view reply) const;

  [[nodiscard]] Launch launch(const Args &args) const { return launch_other(program(), args); }
  [[nodiscard]] Launch launch_other(const Path &other, const Args &args) const;
  Run run(const Args &args, std::string_view input = {}) const { return run_other(program(), args, input); }
  Run run_other(const Path &other, const Args &args, std::string_view input = {}) const;
  /// A bash script, with cowork-host on its PATH.
  Run shell(const std::string &script) const { return run_other(tool("bash"), {"-euo", "pipefail", "-c", script}); }
  /// Throws unless it exits 0.
  [[nodiscard]] Json json(const Args &args) const;
  [[nodiscard]] Json card() const { return json({"agent-card"}); }

  /// The bytes of each file below `below`, joined.
  static std::string all_bytes_in(const Path &below);

  Path root, home, folder;
  Environment environment;
};

/// `cowork-host serve` on a free port.
struct Server : Running {
  explicit Server(const TestProfile &profile, const Args &more = {});
  std::string url;
  uint16_t port;
};

/// The members that make a test plugin an extension.
std::string extension_members(std::string_view name);

}  // namespace cowork::test
