#include <csignal>

#include "mcp/connectors.hpp"
#include "support/cowork_database.hpp"
#include "support/sockets.hpp"

namespace cowork::test {
namespace {

/// A real gnome-keyring on a bus of its own, which the profile's runs then use.
class Keyring {
 public:
  static bool is_there() {
    return available(std::ranges::all_of(
                         std::array{"dbus-daemon", "dbus-send", "gnome-keyring-daemon", "secret-tool"},
                         [](const char *name) { return find_program(name, environment_variable("PATH")).has_value(); }),
                     "gnome-keyring");
  }

  explicit Keyring(TestProfile &profile, std::string_view password = keyring_password)
      // With no service folders, the bus can start neither another keyring nor a dialog.
      : bus_(own_.launch_other(tool("dbus-daemon"),
                               {"--nofork", "--print-address", "--config-file",
                                own_.write("bus.conf", concat("<busconfig><type>session</type><listen>unix:dir=",
                                                              replace_all(own_.root.native(), " ", "%20"),
                                                              R"(</listen><policy context="default">
            <allow own="*"/><allow send_destination="*"/><allow receive_sender="*"/></policy></busconfig>)"))})) {
    const std::string address = "unix:" + bus_.await_output("unix:");
    own_.environment["DBUS_SESSION_BUS_ADDRESS"] = profile.environment["DBUS_SESSION_BUS_ADDRESS"] = address;
    own_.environment["XDG_RUNTIME_DIR"] = own_.root;
    log_in();
    if (!password.empty()) store(password);
  }

  void store(std::string_view password) const {
    REQUIRE(own_.run_other(tool("secret-tool"), {"store", "--label=Safe Storage", "application", "CoWork OS"}, password)
                .status == 0);
  }
  void lock() const { REQUIRE(call("Lock", concat("array:objpath:", login)).status == 0); }
  void log_out() { daemon_.reset(); }
  void log_in() {
    log_out();
    REQUIRE(eventually([&] { return call("ReadAlias", "string:default").status != 0; }));
    daemon_ = std::make_unique<Running>(
        own_.launch_other(tool("gnome-keyring-daemon"), {"--foreground", "--unlock", "--components=secrets"}));
    daemon_->process.write("login password");
    daemon_->process.close_input();
    REQUIRE(eventually(
        [&] { return daemon_->process.read(1ms) && contains(call("ReadAlias", "string:default").out, login); }));
  }
  void freeze_bus() const { kill(bus_.process.pid(), SIGSTOP); }
  void freeze_daemon() const { kill(daemon_->process.pid(), SIGSTOP); }

 private:
  static constexpr std::string_view login = "/org/freedesktop/secrets/collection/login";

  [[nodiscard]] Run call(const std::string &method, const std::string &argument) const {
    return own_.run_other(tool("dbus-send"),
                          {"--session", "--print-reply", "--dest=org.freedesktop.secrets", "/org/freedesktop/secrets",
                           "org.freedesktop.Secret.Service." + method, argument});
  }

  TestProfile own_;
  Running bus_;
  std::unique_ptr<Running> daemon_;
};

void seal_settings(const TestProfile &profile, Seal seal = Seal::keychain) {
  const CoworkDatabase database(profile);
  database.set("llm", R"({"modelKey": "sonnet-4-6", "anthropic": {"apiKey": "CANARY"}})", seal);
  database.set("mcp", R"({"servers": [{"id": "a", "name": "A", "enabled": true, "command": "x", "tools": []}]})", seal);
  database.set("builtintools", R"({"categories": {"shell": {"enabled": false}}})", seal);
}

bool is_unsealed(const Run &run) {
  return contains(run.out, "sonnet-4-6") && !contains(run.out, "keychain") && !contains(run.out, "run_command");
}

}  // namespace

TEST_CASE("keychain rows open with the keyring and a repeat run needs none") {
  if (!Keyring::is_there()) return;
  TestProfile profile;
  seal_settings(profile, GENERATE(Seal::keychain, Seal::data_key));
  Keyring keyring(profile);
  const Run first = profile.run({"agent-card"});
  CHECK(is_unsealed(first));
  keyring.log_out();
  CHECK(profile.run({"agent-card"}).out == first.out);
  CHECK_THAT(first.out + first.errors + TestProfile::all_bytes_in(profile.home),
             !says("CANARY") && !says(std::string(keyring_password)));
  CHECK_THAT(profile.run({"doctor"}).out, says("no keyring is running"));

  keyring.log_in();
  profile.configure("cowork.keychain = false");
  const Run forbidden = profile.run({"agent-card"});
  CHECK_THAT(forbidden.out, says("sealed by the system keychain") && says("run_command") && !says("sonnet"));
  CHECK_THAT(forbidden.errors, says("remove keychain = false"));
}

TEST_CASE("a row that was sealed with no keyring needs none") {
  const TestProfile profile;
  seal_settings(profile, Seal::no_keyring);
  CHECK(is_unsealed(profile.run({"agent-card"})));
}

TEST_CASE("a keyring that gives no right password is a gap with its remedy") {
  if (!Keyring::is_there()) return;
  const auto [state, message] = GENERATE(table<std::string, std::string>({
      {"empty", "the keyring has no password for CoWork OS; run this as the user"},
      {"wrong", "the keyring's password does not open it; run this as the user"},
      {"locked", "the keyring is locked; unlock it"},
      {"silent bus", "the keyring does not answer"},
      {"silent daemon", "the keyring does not answer"},
  }));
  TestProfile profile;
  seal_settings(profile);
  const Keyring keyring(profile, state == "empty" ? "" : state == "wrong" ? "another" : keyring_password);
  if (state == "locked") keyring.lock();
  if (state == "silent bus") keyring.freeze_bus();
  if (state == "silent daemon") keyring.freeze_daemon();
  const Run run = profile.run({"agent-card"});
  CHECK_THAT(run.errors, says(message));
  CHECK(json(hints(run.json())["connectors"]) == "null");
  CHECK_THAT(each(hints(run.json())["gaps"], "section"), says("builtInTools connectors model"));
}

TEST_CASE("a server recovers when the keyring opens", "[threads]") {
  if (!Keyring::is_there()) return;
  TestProfile profile;
  seal_settings(profile);
  Keyring keyring(profile);
  keyring.lock();
  profile.run({"agent-card", "publish", "on"});
  const Server server(profile);
  CHECK_THAT(request(server.port).body, says("sealed by the system keychain"));
  keyring.log_in();
  CHECK(eventually([&] { return is_unsealed({.out = request(server.port).body}); }));
}

TEST_CASE("a connector gets its sealed secret and nothing of the keyring") {
  if (!Keyring::is_there()) return;
  TestProfile profile;
  CoworkDatabase(profile).set(
      "mcp",
      concat(R"({"servers": [{"id": "a", "name": "a", "enabled": true, "env": {"SHOW": "encrypted:)", os_crypt("inner"),
             "\"}, ", mock_members(profile, "environment"), "}]}"),
      Seal::app);
  const Run without = profile.run({"connectors", "refresh"});
  CHECK_THAT(without.out, says("one of its secrets is sealed") && says("no session bus"));
  CHECK(mock_pid(profile, "a") == 0);
  const Keyring keyring(profile);
  CHECK(profile.run({"connectors", "refresh"}).status == 0);
  CHECK(each(first_connector(profile)["tools"], "name") == "HOME PATH SHOW=inner");
}

TEST_CASE("a real desktop profile gives the card of the unsealed one") {
  if (!has_real_data() || !Keyring::is_there()) return;
  const auto [rows_file, password, has_key_row] = GENERATE(table<std::string, std::string, bool>({
      {"rows-v11.json", "CANARYkeyringPasswordA==", false},
      {"rows-macos-v10.json", "CANARYkeychainPasswordA=", false},
      {"rows-ck1.json", "CANARYkeyringPasswordA==", true},
      {"rows-ck1.json", "CANARYkeyringPasswordA==", false},
  }));
  CAPTURE(rows_file, has_key_row);
  const Path data = data_folder() / "desktop";
  TestProfile profile;
  profile.copy_in(data_folder() / "cowork/profile");
  profile.copy_in(data_folder() / "cowork/install", "app");
  profile.copy_in(data / "packs/install", "app");
  const std::string app = profile.folder / "app";
  const std::string unsealed = profile.run({"agent-card", "--cowork-dir", app}).out;

  const CoworkDatabase database(profile, false);
  if (!has_key_row) profile.copy_in(data / "keychain/safe-storage-key.json", "safe-storage-key.json");
  for (const Json rows = parse_json(contents(data / "keychain" / rows_file));
       const auto [category, row] : rows.members()) {
    if (has_key_row || !category.starts_with("__"))
      database.set_stored(category, row["encrypted_data"].text(), row["checksum"].text());
  }
  CHECK_THAT(profile.run({"agent-card", "--cowork-dir", app}).out, says("sealed by the system keychain"));
  const Keyring keyring(profile, password);
  CHECK((profile.run({"agent-card", "--cowork-dir", app}).out == unsealed));
  CHECK_THAT(profile.run({"skills", "list", "--cowork-dir", app}).out,
             says("488 skills in use; 200 skills on the card"));
}

}  // namespace cowork::test
