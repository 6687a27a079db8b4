// Crashes, restores, shortages and odd clocks, on the agent's side or on ours.

#include <csignal>
#include <fstream>

#include "base/stamp.hpp"
#include "mcp/connectors.hpp"
#include "setup/state.hpp"
#include "support/cowork_database.hpp"
#include "support/sockets.hpp"

namespace cowork::test {
namespace {

namespace fs = std::filesystem;

std::string model_of(const TestProfile &profile) { return hints(profile.card())["model"]["model"].string(); }

bool comes_to_say(const Server &server, std::string_view text) {
  return eventually([&] { return contains(request(server.port).body, text); });
}

/// The files of a CoWork that was killed with "in the log" committed, after "in the file".
void leave_crashed_database(const TestProfile &profile) {
  const TestProfile live;
  CoworkDatabase(live).set("llm", R"({"modelKey": "in the file"})");
  const CoworkDatabase database(live);
  database.set("llm", R"({"modelKey": "in the log"})");
  profile.copy_in(live.folder);
}

}  // namespace

TEST_CASE("a log that a crash left with no commit is passed over") {
  const TestProfile profile;
  leave_crashed_database(profile);
  const Path log = profile.folder / "cowork-os.db-wal";
  CHECK(model_of(profile) == "in the log");
  const std::string left =
      GENERATE_COPY(contents(log).substr(0, 32), contents(log).substr(0, 500), std::string(9000, 'x'));
  profile.write(log, left);
  CHECK(model_of(profile) == "in the file");
  CHECK((contents(log) == left));
}

TEST_CASE("the log of a database that is being restored is not deleted") {
  const TestProfile profile;
  leave_crashed_database(profile);
  profile.write("cowork-os.db", "");
  CHECK(profile.run({"agent-card"}).status == 2);
  CHECK(is_present(profile.folder / "cowork-os.db-wal"));
}

TEST_CASE("a log's stamp keeps changing while a slow disk may still be flushing it") {
  const TestProfile profile;
  const Path log = profile.write("a.db-wal", "");
  fs::last_write_time(log, fs::file_time_type::clock::now() - 3s);
  const Stamp first = stamp_of(log.c_str());
  CHECK(eventually([&] { return stamp_of(log.c_str()) != first; }));
}

TEST_CASE("a settings row past the limit or with half an emoji costs at most itself") {
  const TestProfile profile;
  const CoworkDatabase database(profile);
  database.set(
      "mcp",
      R"({"servers": [{"id": "a", "name": "A", "enabled": true, "command": "x", "tools": [{"name": "t", "description": "\ud83d"}]}]})");
  database.execute("REPLACE INTO secure_settings (category, encrypted_data) VALUES ('llm', hex(zeroblob(34000000)))");
  const Run run = profile.run({"agent-card"});
  CHECK(each(hints(run.json())["connectors"].at(0)["tools"], "name") == "t");
  CHECK_THAT(run.errors, says("llm settings cannot be read: the row is larger than the limit of 64 MiB"));
}

TEST_CASE("a server follows a database link and an edit that keeps size and time", "[threads]") {
  const TestProfile profile;
  for (const auto *name : {"first", "second"}) {
    CoworkDatabase(profile).set("llm", concat(R"({"modelKey": ")", name, "\"}"));
    fs::rename(profile.folder / "cowork-os.db", profile.folder / name);
  }
  fs::create_symlink("first", profile.folder / "cowork-os.db");
  profile.add_skill("a", R"("description": "version 1")");
  const Path skill = profile.folder / "skills/a.json";
  const auto long_ago = fs::file_time_type::clock::now() - 1h;
  for (const Path &file : {skill, profile.folder / "first", profile.folder / "second"})
    fs::last_write_time(file, long_ago);
  profile.run({"agent-card", "publish", "on"});
  Server server(profile);
  // Past the moment at which young stamps change by themselves.
  CHECK_FALSE(eventually([&] { return !contains(request(server.port).body, R"("model":"first")"); }, 1s));

  fs::create_symlink("second", profile.folder / "link");
  fs::rename(profile.folder / "link", profile.folder / "cowork-os.db");
  CHECK(comes_to_say(server, R"("model":"second")"));
  const std::string edited = replace_all(contents(skill), "version 1", "version 2");
  std::ofstream(skill) << edited;
  fs::last_write_time(skill, long_ago);
  CHECK(comes_to_say(server, "version 2"));
  CHECK(server.finish(SIGTERM).status == 0);
}

TEST_CASE("a server recovers by itself after a moment without descriptors", "[uninstrumented][linux]") {
  const TestProfile profile;
  profile.add_skill("kept");
  profile.run({"agent-card", "publish", "on"});
  Server server(profile);
  const auto allow_descriptors = [&](int count) {
    REQUIRE(profile.shell(concat("prlimit --pid ", server.process.pid(), " --nofile=", count, ':')).status == 0);
  };
  allow_descriptors(3);
  profile.add_skill("added");
  server.await_error("Too many open files");
  CHECK_FALSE(eventually([&] { return !is_running(server.process.pid()); }, 1s));
  allow_descriptors(1024);
  CHECK(comes_to_say(server, "Does added"));
  CHECK_THAT(request(server.port).body, says("Does kept") && !says("gaps\":"));
}

TEST_CASE("publishing goes off on a full disk") {
  const TestProfile profile;
  profile.run({"agent-card", "publish", "on"});
  CHECK(profile.shell("ulimit -f 0; exec cowork-host agent-card publish off").status == 0);
  CHECK(profile.json({"agent-card", "publish", "status", "--json"})["publishAgentCard"].is_false());
}

TEST_CASE("a write removes the drafts of killed writers and nothing else") {
  const TestProfile profile;
  const Path draft = profile.write("cowork-host/state/.signing-key.json.cowork-host-draft.a1b2c3", "half");
  const Path other = profile.write("cowork-host/state/.publish.json.backup", "the user's");
  profile.run({"agent-card", "publish", "on"});
  CHECK_FALSE(is_present(draft));
  CHECK(is_present(other));
}

TEST_CASE("nothing is stored that could not be read back") {
  const TestProfile profile;
  CHECK_THAT(profile.run({"tasks", "record", "--model", std::string(70'000, 'm')}).errors, says("limit of 64 KiB"));
  CHECK_THROWS_WITH(
      StateFolder(profile.folder, {}).write("a.json", Json::object({{"a", std::string(limits::state_bytes, 'x')}})),
      says("limit of 32 MiB"));
}

TEST_CASE("a watcher outlasts a restore and does not bring back a profile that was moved", "[threads]") {
  const TestProfile profile;
  CoworkDatabase(profile).set("llm", "{}");
  profile.configure(mock_table(profile, "a", "plain") + "cwd = '/'");
  Running watcher(profile.launch({"connectors", "watch"}));
  watcher.await_error("live, with");
  const std::string whole = contents(profile.folder / "cowork-os.db");
  profile.write("cowork-os.db", whole.substr(0, 200));
  watcher.await_error("the connectors stay as they were");
  profile.write("cowork-os.db", whole);

  fs::rename(profile.folder, profile.root / "away");
  profile.write(profile.root / "a.log.tools", R"([{"name": "new"}])");
  watcher.await_error("the profile is gone");
  CHECK_FALSE(is_present(profile.folder));
  CHECK(watcher.finish(SIGTERM).status == 0);
}

TEST_CASE("inputs that are small as text and large as values stay under 250 MB", "[uninstrumented][linux]") {
  const TestProfile profile;
  const std::string numbers = join(std::vector<std::string_view>(1'900'000, "1"), ",");
  const auto run_capped = [&](const std::string &command) {
    return profile.shell("ulimit -d 250000; exec cowork-host " + command);
  };
  profile.configure("plugins.mcp.import = ['../.claude.json']");
  const std::string many = join(std::vector(8, numbers), ",");
  profile.write(".claude.json", concat(R"({"history": [)", many, R"(], "mcpServers": {"a": {"command": "x"}}})"));
  CHECK_THAT(run_capped("connectors list").out, says("never connected"));
  profile.write(".claude.json", concat(R"({"mcpServers": {"a": {"args": [)", many, "]}}}"));
  CHECK_THAT(run_capped("connectors list").errors, says("more than the limit of 2000000 values"));
}

}  // namespace cowork::test
