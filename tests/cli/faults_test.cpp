#include <sys/stat.h>

#include <csignal>
#include <random>
#include <thread>

#include "base/parallel.hpp"
#include "support/catch.hpp"

namespace cowork::test {
namespace {

namespace fs = std::filesystem;

struct Input {
  std::string file, config, command;
};

std::vector<Input> inputs() {
  return {{"cowork-host/config.toml", "", "agent-card"},
          {"cowork-os.db", "", "agent-card"},
          {"skills/a.json", "", "agent-card"},
          {"skills/a/SKILL.md", "", "skills list"},
          {"cowork-host/plugins/a.so", "", "agent-card"},
          {"cowork-host/state/signing-key.json", "", "agent-card"},
          {"cowork-host/state/publish.json", "", "agent-card publish status"},
          {"in", "plugins.mcp.import = ['../in']", "connectors list"},
          {"in", "plugins.mcp.servers.a.tools_file = '../in'", "agent-card"},
          {"in", "plugins.model-pricing.catalogs = ['../in']", "models price gpt-5"},
          {"in", "plugins.estimator.history = ['../in']", "tasks backtest"},
          {"in", "signing.key = '../in'", "agent-card"},
          {"in", "", "agent-card show profile/in"}};
}

std::string random_text(std::mt19937 &random) {
  static const std::vector<std::string> pieces = {"a",
                                                  "B",
                                                  " ",
                                                  "\n",
                                                  "\"",
                                                  "\\",
                                                  "/",
                                                  "~",
                                                  "é",
                                                  "📄",
                                                  "\x1b",
                                                  "\xE2\x80\xAE",
                                                  "<",
                                                  std::string(130, 'x'),
                                                  std::string(1, '\0')};
  std::string text;
  for (auto count = random() % 6; count > 0; --count) text += pieces[random() % pieces.size()];
  return text;
}

Json random_value(std::mt19937 &random) {
  const std::array<Json, 7> values = {
      nullptr, true, false, 0.5, Json::array({random_text(random)}), Json::object(), random_text(random)};
  return values.at(random() % values.size());
}

void write_random_profile(const TestProfile &profile, std::mt19937 &random) {
  const auto text = [&] { return random() % 8 == 0 ? random_value(random) : Json(random_text(random)); };
  Json servers = Json::object();
  Json tools = Json::array();
  for (int i = 0; i < 12; ++i) {
    profile.write(concat("skills/", i, ".json"), compact_json(Json::object({{"id", text()},
                                                                            {"name", text()},
                                                                            {"description", text()},
                                                                            {"category", text()},
                                                                            {"priority", random_value(random)},
                                                                            {"prompt", "CANARY"}})));
    profile.write(concat("skills/s", i, "/SKILL.md"),
                  concat("---\nname: ", random_text(random), "\ndescription: ", random_text(random), "\n---\nCANARY"));
    servers.set(random_text(random), Json::object({{i % 2 == 0 ? "command" : "url", "CANARY"},
                                                   {"args", random_value(random)},
                                                   {"env", Json::object({{"K", "CANARY"}})},
                                                   {"headers", Json::object({{"K", "CANARY"}})}}));
    tools.push(Json::object({{"name", text()},
                             {"description", "CANARY"},
                             {"annotations", Json::object({{"readOnlyHint", random_value(random)},
                                                           {"destructiveHint", random_value(random)}})}}));
  }
  profile.write("servers.json", compact_json(Json::object({{"mcpServers", servers}})));
  profile.write("tools.json", compact_json(tools));
  profile.configure("[plugins.mcp]\nimport = ['../servers.json']\nservers.saved.tools_file = '../tools.json'");
}

}  // namespace

TEST_CASE("any profile gives a valid card with no secret that equals itself and verifies") {
  const unsigned seed = GENERATE(range(1U, 21U));
  CAPTURE(seed);
  std::mt19937 random(seed);
  const TestProfile profile;
  write_random_profile(profile, random);
  const Path jwks =
      profile.write("jwks.json", profile.run({"agent-card", "keygen", "--alg", seed % 2 == 0 ? "ES256" : "EdDSA"}).out);
  const Run run = profile.run({"agent-card"});
  REQUIRE_THAT(run.out, says("signatures"));
  CHECK_THAT(run.out + run.errors, !says("CANARY") && !says("\x1b"));
  CHECK_THAT(run.out, !says(profile.root));
  for (const Args &check : {Args{"agent-card", "validate", "-"},
                            {"agent-card", "diff", "-"},
                            {"agent-card", "verify", "-", "--key", jwks}}) {
    const Run checked = profile.run(check, run.out);
    CAPTURE(checked.out);
    CHECK(checked.status == 0);
  }
}

TEST_CASE("a FIFO or a link loop or a huge file gets a quick message under a memory cap", "[uninstrumented][linux]") {
  const Input input = GENERATE(from_range(inputs()));
  const std::string kind = GENERATE("fifo", "loop", "huge");
  CAPTURE(input.file, input.config, kind);
  const TestProfile profile;
  profile.configure(input.config);
  const Path file = profile.write(input.file, "");
  if (kind == "huge") fs::resize_file(file, 4096 * limits::mib);
  if (kind != "huge") fs::remove(file);
  if (kind == "fifo") mkfifo(file.c_str(), 0600);
  if (kind == "loop") fs::create_symlink(file, file);
  const Run run = profile.shell("ulimit -d 300000 -t 5; exec timeout 60 cowork-host " + input.command);
  CHECK(run.status <= 2);
  CHECK_THAT(run.errors, says(file.filename()));
}

TEST_CASE("a full disk fails the command and loses nothing") {
  const TestProfile profile;
  profile.run({"tasks", "record", "--model", "m"});
  profile.run({"agent-card", "publish", "off"});
  const std::string before = TestProfile::all_bytes_in(profile.folder);
  for (const std::string command : {"agent-card publish on", "agent-card keygen", "tasks record --model m"}) {
    const Run run = profile.shell("ulimit -f 0; exec cowork-host " + command);
    CHECK(run.status == 2);
    CHECK_THAT(run.errors, says("cannot write it"));
  }
  CHECK(TestProfile::all_bytes_in(profile.folder) == before);
  CHECK_THAT(profile.shell("cowork-host agent-card > /dev/full").errors, says("No space left"));
}

TEST_CASE("writing into another user's folder is refused") {
  const TestProfile profile;
  // Only root can give a folder away; for anyone else, /usr is another user's.
  const Path foreign = chown(profile.folder.c_str(), 65534, 65534) == 0 ? profile.folder : "/usr";
  const Run run = profile.run({"agent-card", "publish", "on", "--user-data-dir", foreign});
  CHECK(run.status == 2);
  CHECK_THAT(run.errors, says("sudo -u") && says("--state-dir"));
  CHECK(profile.run({"agent-card", "publish", "on", "--user-data-dir", foreign, "--state-dir", "mine"}).status == 0);
}

TEST_CASE("kill -9 and rivals leave each state file whole and the switch as it was or as it was set") {
  const TestProfile profile;
  const std::array<Args, 4> commands = {Args{"agent-card", "publish", "on"},
                                        {"agent-card", "publish", "off"},
                                        {"agent-card", "keygen"},
                                        {"tasks", "record", "--model", "m"}};
  const auto kill_some = [&](size_t first_command) {
    side_by_side(60, 3, [&](size_t i) {
      Running command(profile.launch(commands.at(first_command + i % (commands.size() - first_command))));
      std::this_thread::sleep_for(300us * i);
      command.finish(SIGKILL);
    });
    return profile.json({"agent-card", "publish", "status", "--json", "--strict"})["publishAgentCard"].boolean();
  };
  CHECK(kill_some(0).has_value());
  profile.run(commands[0]);
  CHECK(kill_some(2) == true);
  profile.run(commands[1]);
  CHECK(kill_some(1) == false);
  CHECK(profile.run({"agent-card", "--strict"}).status == 0);
  CHECK(profile.run({"tasks", "backtest", "--model", "m", "--strict"}).status == 0);
}

}  // namespace cowork::test
