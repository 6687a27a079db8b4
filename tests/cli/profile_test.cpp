#include <thread>

#include "support/catch.hpp"
#include "support/cowork_database.hpp"

namespace cowork::test {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view one_connector =
    R"({"servers": [{"id": "a", "name": "A", "enabled": true, "command": "x", "env": {"K": "CANARY"}, "tools": [{"name": "t", "description": "CANARY"}]}]})";

std::string model_of(const TestProfile &profile) { return hints(profile.card())["model"]["model"].string(); }

void age(const Path &file, std::chrono::minutes by) {
  fs::last_write_time(file, fs::file_time_type::clock::now() - by);
}

/// Until then, what is read from the database is not cached by its stamp.
void let_rest(const TestProfile &profile) {
  age(profile.folder / "cowork-os.db", 10min);
  age(profile.folder / ".cowork-machine-id", 10min);
}

}  // namespace

TEST_CASE("settings are read in each envelope and no secret is cached") {
  const TestProfile profile;
  const Seal seal = GENERATE(Seal::none, Seal::app, Seal::app2);
  const CoworkDatabase database(profile);
  database.set("mcp", one_connector, seal);
  database.set("llm", R"({"providerType": "ollama", "ollama": {"model": "llama3.2", "apiKey": "CANARY"}})", seal);
  const Run run = profile.run({"agent-card"});
  CHECK(each(hints(run.json())["connectors"].at(0)["tools"], "name") == "t");
  CHECK(hints(run.json())["model"]["class"].string() == "local");
  const std::string cache = TestProfile::all_bytes_in(profile.home);
  CHECK_THAT(cache, says("llama3.2"));
  CHECK_THAT(run.out + run.errors + cache, !says("CANARY"));
}

TEST_CASE("unreadable settings give gaps and never CoWork's defaults") {
  const TestProfile profile;
  const bool keychain = GENERATE(true, false);
  const CoworkDatabase database(profile);
  for (const auto *category : {"llm", "mcp", "skills"})
    database.set(category, "{}", keychain ? Seal::keychain : Seal::app);
  if (!keychain) profile.write(".cowork-machine-id", "another machine");
  const Run run = profile.run({"agent-card"});
  const Json params = hints(run.json());
  CHECK(json(params["connectors"]) == "null");
  CHECK(json(params["model"]) == R"({"class":"unknown"})");
  CHECK(each(params["gaps"], "section") == "connectors model skills skills");
  CHECK_THAT(run.errors,
             says(keychain ? "sealed by the system keychain" : "does not decrypt") && says("[plugins.model-pricing]"));
  CHECK_THAT(run.out, !says(profile.root));

  profile.configure(
      "[plugins.model-pricing]\nprovider = 'openai'\nmodel = 'gpt-5'\n[plugins.mcp.servers.own]\ncommand = 'x'\n");
  const Json with_config = hints(profile.card());
  CHECK(with_config["model"]["inputPer1M"].number() == 1.25);
  CHECK(each(with_config["connectors"], "id") == "own");
  CHECK(each(with_config["gaps"], "section") == "connectors connectors skills skills");
}

TEST_CASE("a row with a wrong checksum is damaged") {
  const TestProfile profile;
  const CoworkDatabase database(profile);
  database.set("llm", "{}");
  CHECK(model_of(profile) == "opus-4-5");
  database.execute("UPDATE secure_settings SET checksum = '00'");
  CHECK_THAT(profile.run({"agent-card"}).errors, says("checksum is wrong"));
}

TEST_CASE("a broken database is an error that names it") {
  const TestProfile profile;
  profile.write("cowork-os.db", std::string(5000, 'x'));
  const Run run = profile.run({"agent-card"});
  CHECK(run.status == 2);
  CHECK_THAT(run.errors, says("cowork-os.db: file is not a database"));
}

TEST_CASE("rows that are only in the WAL are seen and no file is changed or made") {
  const TestProfile profile;
  const CoworkDatabase database(profile);
  database.set("llm", R"({"modelKey": "haiku-4-5"})");
  CHECK(model_of(profile) == "haiku-4-5");

  // As after a crash, or in a backup: nobody has it open, and the -shm may be missing.
  const TestProfile copy;
  copy.copy_in(profile.folder);
  if (GENERATE(true, false)) fs::remove(copy.folder / "cowork-os.db-shm");
  const std::string before = TestProfile::all_bytes_in(copy.folder);
  CHECK(model_of(copy) == "haiku-4-5");
  CHECK((TestProfile::all_bytes_in(copy.folder) == before));
}

TEST_CASE("each read is of one state while CoWork opens and writes and closes") {
  const TestProfile profile;
  CoworkDatabase(profile).set("llm", R"({"modelKey": "m0"})");
  const std::jthread writer([&](const std::stop_token &stop) {
    for (int i = 1; !stop.stop_requested(); ++i, std::this_thread::sleep_for(15ms))
      CoworkDatabase(profile).set("llm", concat(R"({"modelKey": "m)", i, "\"}"));
  });
  int last = 0;
  for (int i = 0; i < 20; ++i) {
    const int seen = std::stoi(model_of(profile).substr(1));
    CHECK(seen >= std::exchange(last, seen));
  }
  CHECK(last > 0);
}

TEST_CASE("the cache follows the database and its loss costs only time") {
  const TestProfile profile;
  CoworkDatabase(profile).set("llm", R"({"modelKey": "first"})", Seal::app);
  age(profile.folder / "cowork-os.db", 10min);
  CHECK(model_of(profile) == "first");
  CoworkDatabase(profile).set("llm", R"({"modelKey": "other"})", Seal::app);
  age(profile.folder / "cowork-os.db", 5min);
  CHECK(model_of(profile) == "other");

  for (const auto &file : fs::directory_iterator(profile.home / ".cache/cowork-host")) {
    CHECK(file.status().permissions() == (fs::perms::owner_read | fs::perms::owner_write));
    profile.write(file.path(), replace_all(contents(file.path()), "other", "wrong"));
  }
  CHECK(model_of(profile) == "other");
  fs::remove_all(profile.home / ".cache");
  profile.write(profile.home / ".cache", "a file, so nothing can be cached");
  CHECK(model_of(profile) == "other");
}

TEST_CASE("options beat the environment which beats CoWork's folders") {
  TestProfile profile;
  const auto name_in = [&](const Path &folder, std::string_view name) {
    profile.write(folder / "cowork-host/config.toml", concat("card.name = '", name, "'"));
  };
  name_in(profile.folder, "by variable");
  name_in(profile.folder / "profiles/my-work", "by id");
  name_in(profile.home / ".config/cowork-os", "desktop");
  name_in(profile.home / ".cowork", "daemon");
  CHECK(profile.card()["name"].string() == "by variable");
  CHECK(profile.json({"agent-card", "--profile", "My Work"})["name"].string() == "by id");
  CHECK(profile.json({"--user-data-dir=~/.cowork", "agent-card"})["name"].string() == "daemon");
  profile.environment.erase("COWORK_USER_DATA_DIR");
  CHECK(profile.card()["name"].string() == "desktop");
  CoworkDatabase(profile).close();
  fs::rename(profile.folder / "cowork-os.db", profile.home / ".cowork/cowork-os.db");
  CHECK(profile.card()["name"].string() == "daemon");
}

TEST_CASE("with no profile there is no card and stderr says where we looked") {
  TestProfile profile;
  profile.environment.erase("COWORK_USER_DATA_DIR");
  for (const Args &args : {Args{"agent-card"}, {"serve", "--port", "0"}, {"skills", "list"}, {"connectors", "list"}}) {
    const Run run = profile.run(args);
    CHECK(run.status == 2);
    CHECK(run.out.empty());
    CHECK_THAT(run.errors, says(profile.home / ".cowork") && says(profile.home / ".config/cowork-os"));
  }
  CHECK(profile.run({"agent-card", "publish", "on"}).status == 2);
  CHECK(profile.run({"doctor"}).status == 1);
  CHECK(profile.run({"models", "price", "gpt-5", "--strict"}).status == 0);
}

TEST_CASE("a named folder with no database and no config gets a gap") {
  const TestProfile profile;
  CHECK(hints(profile.card())["gaps"].is_null());
  fs::remove(profile.folder / "cowork-host/config.toml");
  const Run run = profile.run({"agent-card"});
  CHECK_THAT(each(hints(run.json())["gaps"], "reason"), says("neither CoWork's database nor a config"));
  CHECK_THAT(run.errors, says(profile.folder));
}

TEST_CASE("a sealed or damaged row is never cached") {
  const TestProfile profile;
  const bool keychain = GENERATE(true, false);
  CoworkDatabase(profile).set("llm", R"({"modelKey": "m"})", keychain ? Seal::keychain : Seal::app);
  profile.write(".cowork-machine-id", "another machine");
  let_rest(profile);
  CHECK(profile.run({"models", "price", "m", "--strict"}).status == 1);
  CHECK_FALSE(is_present(profile.home / ".cache/cowork-host"));
}

TEST_CASE("doctor reads the permission mode") {
  const TestProfile profile;
  const CoworkDatabase database(profile);
  CHECK_THAT(profile.run({"doctor"}).out, says("mode dangerous_only"));
  database.set("permissions", R"({"defaultMode": "dont_ask"})");
  CHECK_THAT(profile.run({"doctor"}).out, says("mode dont_ask"));
}

TEST_CASE("the installation is found from cowork on PATH") {
  const TestProfile profile;
  profile.write("app/package.json", R"({"name": "cowork-os", "version": "0.7.1"})");
  profile.write("app/resources/skills/a.json", R"({"id": "a", "name": "A", "description": "d", "prompt": "p"})");
  fs::permissions(profile.write("app/bin/cowork.js", ""), fs::perms::owner_all);
  fs::create_symlink(profile.folder / "app/bin/cowork.js", profile.root / "bin/cowork");
  const Json card = profile.card();
  CHECK(card["version"].string() == "0.7.1");
  CHECK(each(card["skills"], "id") == "a");
}

}  // namespace cowork::test
