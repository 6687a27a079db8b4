#include <random>
#include <thread>

#include "base/json_write.hpp"
#include "bench/suites.hpp"

namespace cowork::bench {
namespace {

/// Mostly the history of other projects, as a real one is.
std::string claude_state(const Path &project, size_t bytes, std::mt19937 &random) {
  const Json servers =
      Json::object({{"db", Json::object({{"command", "db-server"}, {"env", Json::object({{"KEY", "k"}})}})}});
  Json projects = Json::object({{project.native(), Json::object({{"hasTrustDialogAccepted", true}})}});
  for (size_t size = 0; size < bytes;) {
    Json history = Json::array();
    for (int i = 0; i < 100; ++i)
      history.push(Json::object({{"display", std::string(20 + random() % 200, 'x')}, {"at", random()}}));
    size += compact_json(history).size();
    projects.add(concat("/work/", projects.size()),
                 Json::object({{"history", std::move(history)}, {"mcpServers", servers}}));
  }
  return compact_json(Json::object({{"projects", std::move(projects)}, {"mcpServers", servers}}));
}

void add_agents(const TestProfile &user) {
  const auto put = [&](const Path &name, std::string_view text) { user.write(user.root / name, text); };
  put(".git/HEAD", "");
  put("home/.claude/settings.json", R"x({"permissions": {"allow": ["Bash(git *)"], "deny": ["WebSearch"]}})x");
  put(".claude/settings.json", R"({"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "make"}]}]}})");
  put("home/.codex/config.toml",
      concat("projects.'", user.root, "'.trust_level = 'trusted'\nmcp_servers.db.command = 'db-server'"));
  put("home/.gemini/settings.json", R"({"mcpServers": {"db": {"command": "db-server"}}})");
  put("home/.gemini/trustedFolders.json", concat("{\"", user.root, R"(": "TRUST_FOLDER"})"));
  for (int i = 0; i < 20; ++i) {
    for (const Path folder : {"home/.claude/skills", "home/.agents/skills"})
      put(folder / concat('s', i) / "SKILL.md",
          concat("---\nname: s", i, "\ndescription: Does one thing well.\n---\n", std::string(4000, 'x')));
  }
}

}  // namespace

void agents_suite(Scorecard &scores, unsigned seed) {
  std::mt19937 random(seed);
  TestProfile user;
  user.environment.erase("COWORK_USER_DATA_DIR");
  add_agents(user);
  const std::string state = claude_state(user.root, 5'000'000, random);
  const auto write_state = [&] { user.write(user.home / ".claude.json", state); };
  write_state();
  std::this_thread::sleep_for(600ms);

  const auto card_of = [&](const char *agent) { return user.launch({"agent-card", "--agent", agent}); };
  const auto times = median_times({{card_of("claude-code")},
                                   {card_of("codex")},
                                   {card_of("gemini-cli")},
                                   {user.launch({"agents"})},
                                   {user.launch({"agent-card", "--agent", "claude-code", "--details"})},
                                   node_start()},
                                  41);
  scores.at_most("Claude Code's card, repeat run, in Node starts", times[0] / times[5], 0.5);
  scores.at_most("Codex's card, repeat run, in Node starts", times[1] / times[5], 0.5);
  scores.at_most("Gemini CLI's card, repeat run, in Node starts", times[2] / times[5], 0.5);
  scores.at_most("`agents`, all three, in Node starts", times[3] / times[5], 0.8);
  Scorecard::note("Claude Code's card with `--details`, in Node starts", times[4] / times[5]);
  const auto rewritten = median_times({{card_of("claude-code"), write_state}, node_start()}, 15);
  Scorecard::note("Claude Code's card, just after it wrote its state, in Node starts", rewritten[0] / rewritten[1]);
}

}  // namespace cowork::bench
