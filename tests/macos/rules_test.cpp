#include <fcntl.h>

#include <csignal>
#include <cstdlib>

#include "agents/workplace.hpp"
#include "support/cowork_database.hpp"
#include "support/sockets.hpp"

namespace cowork::test {
namespace {

namespace fs = std::filesystem;

const std::string app_support = "disk/Library/Application Support/";

/// Its disk/ stands for the top of a Mac's.
struct Mac : Workplace {
  explicit Mac(std::string agents_id, const Files &files = {}) : Workplace(std::move(agents_id), files) {
    environment.erase("COWORK_HOST_ETC");
    environment["COWORK_HOST_MAC_ROOT"] = root / "disk";
    environment["USER"] = "me";
    folder = home / "Library/Application Support/cowork-os";
  }
};

/// Its CoWork has sealed rows, and its `security` knows the password under `service`.
struct MacWithKeychain : Mac {
  MacWithKeychain(std::string_view service, int status_otherwise) : Mac("cowork") {
    const CoworkDatabase database(*this);
    database.set("llm", R"({"modelKey": "sonnet-4-6", "anthropic": {"apiKey": "CANARY"}})", Seal::mac_keychain);
    database.set("builtintools", R"({"categories": {"shell": {"enabled": false}}})", Seal::mac_keychain);
    const std::string script =
        concat("#!/bin/sh\necho \"$*\" >>", shell_word((root / "asked").native()), "\n[ \"$4\" = '", service,
               "' ] || exit ", status_otherwise, "\necho ", keyring_password, '\n');
    fs::permissions(write(root / "disk/usr/bin/security", script), fs::perms::owner_all);
    REQUIRE((grantpt(terminal.get()) == 0 && unlockpt(terminal.get()) == 0));
  }

  [[nodiscard]] Launch at_the_terminal(std::string_view arguments) const {
    const std::string device = ptsname(terminal.get());
    return launch_other("/bin/sh", {"-c", concat("exec \"$0\" ", arguments, " <", device, " 2>", device), program()});
  }
  [[nodiscard]] std::string card_at_the_terminal() const { return Running(at_the_terminal("agent-card")).finish().out; }
  [[nodiscard]] std::string asked() const { return contents(root / "asked"); }

  Descriptor terminal{posix_openpt(O_RDWR | O_NOCTTY)};
};

}  // namespace

TEST_CASE("on a Mac the profile is in Application Support and the app in Applications") {
  const std::string app = GENERATE("disk/Applications/CoWork OS.app", "home/Applications/CoWork OS.app");
  const auto pack = [](std::string_view system) {
    return concat(R"({"name": ")", system, R"(", "displayName": "P", "version": "1.0.0", "description": "",
        "type": "pack", "platform": {"os": [")",
                  system, R"("]}, "skills": [{"id": ")", system,
                  R"(", "name": "z", "description": "d", "prompt": "p"}]})");
  };
  const Mac mac("cowork", {{app + "/Contents/Resources/plugin-packs/a/cowork.plugin.json", pack("darwin")},
                           {app + "/Contents/Resources/plugin-packs/b/cowork.plugin.json", pack("linux")},
                           {"home/.config/cowork-os/cowork-os.db", ""}});
  mac.add_skill("own");
  CHECK(each(mac.card()["skills"], "id") == "own darwin");
}

TEST_CASE("on a Mac each agent's managed settings are in its own folder") {
  const auto [agent, file, text] = GENERATE(table<std::string, std::string, std::string>({
      {"claude-code", app_support + "ClaudeCode/managed-settings.json", R"({"model": "managed-model"})"},
      {"gemini-cli", app_support + "GeminiCli/settings.json", R"({"model": {"name": "managed-model"}})"},
      {"codex", "disk/etc/codex/managed_config.toml", "model = 'managed-model'"},
  }));
  CHECK_THAT(Mac(agent, {{file, text}}).ask({"agent-card"}).out, says("managed-model"));
}

TEST_CASE("on a Mac settings from device management are a gap") {
  const auto [agent, file] = GENERATE(table<std::string, std::string>(
      {{"claude-code", "com.anthropic.claudecode.plist"}, {"codex", "me/com.openai.codex.plist"}}));
  const Mac mac(agent);
  CHECK_THAT(mac.gaps(), !says("could not be read"));
  mac.put({{"disk/Library/Managed Preferences/" + file, ""}});
  CHECK_THAT(mac.gaps(), says("could not be read"));
}

TEST_CASE("on a Mac a sandbox needs no other program") {
  const auto [agent, file, text] = GENERATE(table<std::string, std::string, std::string>({
      {"claude-code", "home/.claude/settings.json", R"({"sandbox": {"enabled": true}})"},
      {"gemini-cli", "home/.gemini/settings.json", R"({"tools": {"sandbox": true}})"},
  }));
  CHECK_THAT(Workplace(agent, {{file, text}}).gaps(), says("is missing"));
  CHECK_THAT(Mac(agent, {{file, text}}).gaps(), !says("is missing"));
}

TEST_CASE("on a Mac an account in Claude Code's state stands for its stored login") {
  const Files state = {{"home/.claude.json", R"({"oauthAccount": {"emailAddress": "CANARY"}})"}};
  const Workplace with_login("claude-code", {{"home/.claude/.credentials.json", "{}"}});
  const Mac mac("claude-code", state);
  CHECK(json(hints(mac.its_card())["model"]) == json(hints(with_login.its_card())["model"]));
  CHECK(json(hints(mac.its_card())["model"]) != json(hints(Workplace("claude-code", state).its_card())["model"]));
  CHECK_THAT(mac.our_files(), !says("CANARY"));
}

TEST_CASE("on a Mac doctor finds the desktop clients' files") {
  const Mac mac("cowork", {{"home/Library/Application Support/Claude/claude_desktop_config.json",
                            R"({"mcpServers": {"a": {"command": "x"}}})"}});
  mac.configure("");
  CHECK_THAT(mac.run({"doctor"}).out, says("Application Support/Claude/claude_desktop_config.json"));
}

TEST_CASE("on a Mac a plugin that the user's own group can write is not run") {
  Mac mac("cowork");
  const Path plugin = mac.add_actor("own", extension_members("own"), "", R"({"ran": true})");
  CHECK_THAT(mac.run({"agent-card"}).out, says("\"ran\""));
  fs::permissions(plugin, fs::perms::group_write, fs::perm_options::add);
  CHECK_THAT(mac.run({"agent-card"}).errors, says("other users can write"));
  mac.environment["COWORK_HOST_MAC_ROOT"] = "";
  CHECK_THAT(mac.run({"agent-card", "--user-data-dir", mac.folder}).out, says("\"ran\""));
}

TEST_CASE("on a Mac the keychain is asked once and only from a terminal") {
  const MacWithKeychain mac("cowork-os Safe Storage", 44);
  CHECK_THAT(mac.run({"agent-card"}).errors, says("asked only from a terminal"));
  CHECK(mac.asked().empty());

  const std::string card = mac.card_at_the_terminal();
  CHECK_THAT(card, says("sonnet-4-6") && !says("keychain") && !says("run_command"));
  CHECK(mac.asked() ==
        "find-generic-password -w -s CoWork OS Safe Storage\nfind-generic-password -w -s cowork-os Safe Storage\n");
  CHECK(mac.run({"agent-card"}).out == card);
  CHECK_THAT(mac.our_files(), !says("CANARY") && !says(std::string(keyring_password)));
}

TEST_CASE("on a Mac a denied dialog is a gap and is not shown again") {
  const MacWithKeychain mac("another", 128);
  CHECK_THAT(mac.card_at_the_terminal(), says("sealed by the system keychain"));
  CHECK(mac.asked() == "find-generic-password -w -s CoWork OS Safe Storage\n");
}

TEST_CASE("on a Mac a server never asks the keychain and follows a run that did") {
  const MacWithKeychain mac("CoWork OS Safe Storage", 44);
  REQUIRE(mac.run({"agent-card", "publish", "on"}).status == 0);
  const uint16_t port = free_port();
  Running server(mac.at_the_terminal(concat("serve --live --port ", port)));
  REQUIRE(eventually([&] { return is_listening(port) && contains(request(port).body, "sealed by the system"); }));
  CHECK(mac.asked().empty());
  CHECK_THAT(mac.card_at_the_terminal(), says("sonnet-4-6"));
  CHECK(eventually([&] { return contains(request(port).body, "sonnet-4-6"); }));
  CHECK(server.finish(SIGTERM).status == 0);
}

TEST_CASE("on a Mac the scripts install what is missing with Homebrew") {
  const TestProfile profile;
  for (const auto &[name, script] :
       Files{{"uname", "echo Darwin"},
             {"brew", R"(if [ "$1" = list ]; then echo cmake; echo boost; else echo "$@"; fi)"}})
    fs::permissions(profile.write(profile.root / "bin" / name, "#!/bin/sh\n" + script), fs::perms::owner_all);
  const std::string setup = concat("source ", shell_word((source_folder() / "scripts/setup.sh").native()), "; ");
  CHECK_THAT(profile.shell(setup + "need_test_packages").errors,
             says("\ninstall ninja pkgconf rapidjson tomlplusplus poco simdjson openssl@3 libyaml zstd catch2\n"));
  const Run with_nothing_missing = profile.shell(setup + "need_packages cmake g++");
  CHECK((with_nothing_missing.status == 0 && with_nothing_missing.errors.empty()));
}

}  // namespace cowork::test
