#include <random>
#include <thread>

#include "base/json_write.hpp"
#include "bench/size_table.hpp"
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

void add_agents(TestProfile &user, int skills, int connectors) {
  user.environment.erase("COWORK_USER_DATA_DIR");
  const auto put = [&](const Path &name, std::string_view text) { user.write(user.root / name, text); };
  put(".git/HEAD", "");
  put("home/.claude/settings.json", R"x({"permissions": {"allow": ["Bash(git *)"], "deny": ["WebSearch"]}})x");
  put(".claude/settings.json", R"({"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "make"}]}]}})");
  std::string codex = concat("projects.'", user.root, "'.trust_level = 'trusted'\n");
  Json servers = Json::object();
  for (int i = 0; i < connectors; ++i) {
    codex += concat("mcp_servers.db", i, ".command = 'db-server'\n");
    servers.add(concat("db", i), Json::object({{"command", "db-server"}}));
  }
  put("home/.codex/config.toml", codex);
  const std::string listed = compact_json(Json::object({{"mcpServers", servers}}));
  put("home/.gemini/settings.json", listed);
  put("home/.claude.json", listed);
  put("home/.gemini/trustedFolders.json", concat("{\"", user.root, R"(": "TRUST_FOLDER"})"));
  for (int i = 0; i < skills; ++i) {
    for (const Path folder : {"home/.claude/skills", "home/.agents/skills"})
      put(folder / concat('s', i) / "SKILL.md",
          concat("---\nname: s", i, "\ndescription: Does one thing well.\n---\n", std::string(4000, 'x')));
  }
}

}  // namespace

void agents_suite(Scorecard &scores, unsigned seed) {
  std::mt19937 random(seed);
  TestProfile user;
  add_agents(user, 20, 1);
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

void agent_commands_suite(Scorecard &scores, unsigned /*seed*/) {
  Profiles users;
  for (size_t i = 0; i < sizes.size(); ++i) {
    TestProfile &user = users.at(i);
    add_agents(user, sizes.at(i).skills, sizes.at(i).connectors);
    // For review, the home folder stands for a project, and its base lacks one skill.
    user.copy_in(user.home, user.root / "base");
    std::filesystem::remove_all(user.root / "base/.claude/skills/s0");
  }
  std::this_thread::sleep_for(600ms);
  SizeTable table(users);
  table.add("agents");
  for (const char *agent : {"claude-code", "codex", "gemini-cli"}) {
    for (const char *command : {"agent-card", "agent-card --details", "doctor"})
      table.add(concat(command, " --agent ", agent));
  }
  // It is only a sign for the agents, and no repository that git would take.
  for (const TestProfile &user : users) std::filesystem::remove_all(user.root / ".git");
  table.add("review --project home --base base", 1);
  table.finish(scores, "agents' files");
}

}  // namespace cowork::bench
