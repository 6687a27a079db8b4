#include "support/test_profile.hpp"

#include <sys/stat.h>

#include <algorithm>
#include <csignal>
#include <thread>

#include "base/files.hpp"
#include "base/json_parse.hpp"
#include "base/json_write.hpp"
#include "base/text.hpp"

namespace cowork::test {
namespace {

namespace fs = std::filesystem;

/// Whether a process has `id` in this column of ps. A zombie counts as ended: in a container, nobody may be there to
/// reap an orphan.
bool lives_with(std::string_view column, pid_t id) {
  const Run listing =
      Running({.program = "/bin/ps", .args = {"-A", "-o", concat(column, '='), "-o", "stat="}}).finish();
  return std::ranges::any_of(split(listing.out, '\n'), [&](std::string_view line) {
    return trim(line).starts_with(concat(id, ' ')) && !contains(line, "Z");
  });
}

Args joined(Args first, const Args &second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

Launch keeping_errors(Launch launch) {
  launch.kept_error_bytes = 16 * limits::mib;
  return launch;
}

}  // namespace

Path source_folder() { return SOURCE_FOLDER; }
Path build_folder() { return BUILD_FOLDER; }
Path data_folder() { return DATA_FOLDER; }
Path peers_folder() { return source_folder() / "tests/peers"; }
Path program() { return build_folder() / "bin/cowork-host"; }

Path tool(std::string_view name) {
  const auto found = find_program(name, environment_variable("PATH"));
  if (!found) throw Error(name, " is not on PATH");
  return *found;
}

std::string contents(const Path &file) { return read_file(file, 1024 * limits::mib).value_or(""); }

bool eventually(const std::function<bool()> &condition, Clock::duration patience) {
  for (const Deadline deadline = Clock::now() + patience; Clock::now() < deadline; std::this_thread::sleep_for(10ms)) {
    if (condition()) return true;
  }
  return false;
}

bool is_running(pid_t pid) { return lives_with("pid", pid); }
bool group_is_running(pid_t group) { return lives_with("pgid", group); }

Json Run::json() const {
  return at_place(concat("exit ", status, ", stderr: ", errors, "stdout"), [&] { return parse_json(out); });
}

Running::Running(Launch launch) : process(keeping_errors(std::move(launch))) {}

std::string Running::await(std::string_view text, const std::function<const std::string &()> &stream) {
  for (const Deadline deadline = Clock::now() + 60s; Clock::now() < deadline;) {
    const auto piece = process.read(20ms);
    out_ += piece.value_or("");
    const size_t start = stream().find(text);
    const size_t end = stream().find('\n', start);
    if (end != std::string::npos) return stream().substr(0, end).substr(start + text.size());
    if (!piece) break;
  }
  throw Error("it never said \"", text, "\": ", out_, process.errors());
}

std::string Running::await_error(std::string_view text) {
  return await(text, [&]() -> const std::string & { return process.errors(); });
}

std::string Running::await_output(std::string_view text) {
  return await(text, [&]() -> const std::string & { return out_; });
}

Run Running::finish(int signal) {
  if (signal != 0) kill(process.pid(), signal);
  process.close_input();
  const Deadline deadline = Clock::now() + 14min;
  while (const auto piece = process.read(20ms)) {
    out_ += *piece;
    if (Clock::now() > deadline) throw Error("it did not end: ", process.errors());
  }
  for (const std::string_view line : split(process.errors(), '\n')) {
    // A plugin that is meant to crash is reported with what it printed.
    if ((contains(line, "Sanitizer") || contains(line, "runtime error:")) && !contains(line, "it printed"))
      throw Error(process.errors());
  }
  return {process.exit_code().value_or(-1), out_, process.errors()};
}

TestProfile::TestProfile() {
  umask(022);
  std::string name = fs::temp_directory_path() / "cowork test XXXXXX";
  if (mkdtemp(name.data()) == nullptr) throw Error("mkdtemp: ", errno_text());
  root = fs::canonical(name);
  home = root / "home";
  folder = root / "profile";
  fs::create_directory(home);
  configure("");
  // Not the whole PATH, on which this machine may have a CoWork.
  const auto node = find_program("node", environment_variable("PATH"));
  fs::create_directory(root / "bin");
  if (node) fs::create_symlink(*node, root / "bin/node");
  environment = {{"HOME", home},
                 {"COWORK_USER_DATA_DIR", folder},
                 {"COWORK_HOST_ETC", root / "etc"},
                 {"COWORK_HOST_MAC_ROOT", ""},
                 {"PATH", concat(program().parent_path(), ':', root, "/bin:/usr/bin:/bin")}};
}

TestProfile::~TestProfile() {
  std::error_code ignored;
  fs::remove_all(root, ignored);
}

Path TestProfile::write(const Path &name, std::string_view text) const {
  write_file_atomically(folder / name, text, WriteMode::replace_cache);
  return folder / name;
}

void TestProfile::add_skill(const std::string &id, std::string_view more_members) const {
  Json manifest = Json::object({{"id", id}, {"name", id}, {"description", "Does " + id}, {"prompt", "CANARY prompt"}});
  const Json more = parse_json(concat('{', more_members, '}'));
  for (const auto [key, value] : more.members()) manifest.set(key, value);
  write("skills/" + id + ".json", compact_json(manifest));
}

void TestProfile::copy_in(const Path &from, const Path &name) const {
  if (!is_folder(from)) {
    write(name, contents(from));
    return;
  }
  for (const auto &entry : fs::directory_iterator(from)) copy_in(entry.path(), name / entry.path().filename());
}

Path TestProfile::add_actor(const std::string &id, std::string_view description_members, std::string_view acts,
                            std::string_view reply) const {
  const std::string name = "cowork-host/plugins/" + id + ".so";
  write(name + ".script", concat(R"({"version": "1.2", "description": "An actor.", )", description_members, "}\n", acts,
                                 '\n', reply, '\n'));
  copy_in(build_folder() / "tests/plugins/actor.so", name);
  return folder / name;
}

Launch TestProfile::launch_other(const Path &other, const Args &args) const {
  return {.program = other, .args = args, .environment = environment, .folder = root};
}

Run TestProfile::run_other(const Path &other, const Args &args, std::string_view input) const {
  Running running(launch_other(other, args));
  running.process.write(input);
  return running.finish();
}

Json TestProfile::json(const Args &args) const {
  const Run result = run(args);
  if (result.status != 0) throw Error(join(args, " "), " exited ", result.status, ": ", result.errors, result.out);
  return result.json();
}

std::string TestProfile::all_bytes_in(const Path &below) {
  std::string bytes;
  for (const auto &entry : fs::recursive_directory_iterator(below)) {
    if (entry.is_regular_file()) bytes += contents(entry.path());
  }
  return bytes;
}

Server::Server(const TestProfile &profile, const Args &more)
    : Running(profile.launch(joined({"serve", "--port", "0"}, more))),
      url(await_error("listening at ")),
      port(static_cast<uint16_t>(std::stoi(url.substr(url.rfind(':') + 1)))) {}

std::string extension_members(std::string_view name) {
  return concat(R"("section": "extension", "extensionUri": "https://example.com/)", name, '"');
}

}  // namespace cowork::test
