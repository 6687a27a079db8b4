#include <zstd.h>

#include <thread>

#include "agents/logs.hpp"
#include "base/digest.hpp"
#include "base/iso_time.hpp"

// Each request has an input of its own power of two, so a sum shows which were counted.
namespace cowork::test {
namespace {

std::string packed(std::string_view bytes) {
  std::string frame(ZSTD_compressBound(bytes.size()), '\0');
  frame.resize(ZSTD_compress(frame.data(), frame.size(), bytes.data(), bytes.size(), 1));
  return frame;
}

}  // namespace

TEST_CASE("each task of the real logs has the tokens that were served") {
  if (!has_real_data()) return;
  const LogKeeper user(GENERATE("claude-code", "codex", "gemini-cli"));
  const Path recording = data_folder() / "agents" / user.agent / "logs";
  user.copy_recording(recording);
  const Json expected = parse_json(contents(recording / "expected.json"));
  const Run run = user.tasks({"stats", "--json", "--by", "task"});
  CHECK(run.errors.empty());
  const Json stats = run.json();
  REQUIRE(stats["rows"].size() == expected["tasks"].size());
  for (size_t i = 0; i < expected["tasks"].size(); ++i) {
    const JsonView task = expected["tasks"].at(i);
    const JsonView row = stats["rows"].at(i);
    CAPTURE(user.agent, i);
    const auto served = [&](const char *kind) { return task["tokens"][kind].integer().value(); };
    CHECK(row["inputTokens"].integer() == served("input"));
    CHECK(row["outputTokens"].integer() == served("output"));
    CHECK(row["cacheReadTokens"].integer() == served("cache_read"));
    CHECK(row["cacheWriteTokens"].integer() == served("cache_write_5m") + served("cache_write_1h"));
    CHECK(row["status"].text() == task["outcome"].text());
    CHECK(row["model"].text() == task["model"].text());
    CHECK(row["project"].string() == user.root / "project");
    if (task["logged_duration_ms"].integer())
      CHECK(row["durationMs"].integer() == task["logged_duration_ms"].integer());
    if (task["cost_usd"].exists()) CHECK(row["costUsd"].number() == task["cost_usd"].number());
  }
}

TEST_CASE("Claude Code's copies of a reply count once, and the largest stands") {
  const LogKeeper user("claude-code");
  ClaudeLog log;
  user.add_log("b.jsonl", {log.prompt("p"), log.reply("1", "m", {1, 5}, false), log.reply("1", "m", {1, 9}, false),
                           log.tool_result("x"), log.reply("2", "m", {2}), log.reply("s", "<synthetic>", {64})});
  ClaudeLog fork{{.session = "fork"}};
  user.add_log("a.jsonl", {fork.user("summary", R"("x")", R"("isCompactSummary":true,)"), fork.reply("2", "m", {}),
                           fork.prompt("q"), fork.reply("3", "n", {4})});
  ClaudeLog aside{{}, "aside"};
  user.add_log("session/subagents/agent-aside.jsonl", {aside.reply("3", "n", {4})});
  CHECK(user.outline() == "completed m 3, completed n 4");
  CHECK(user.stats()["totals"]["outputTokens"].integer() == 9);
}

TEST_CASE("a subagent of Claude Code counts for the prompt that launched it, whenever it ends") {
  const LogKeeper user("claude-code");
  ClaudeLog log;
  user.add_log(
      "session.jsonl",
      {log.prompt("p"), log.reply("1", "m", {1}, false), log.tool_result("x", R"("agentId":"far",)"),
       log.reply("2", "m", {2}), log.duration(50, R"("pendingBackgroundAgentCount":1,)"), log.prompt("q"),
       log.reply("3", "n", {4}), log.duration(70),
       log.user("", R"("<task-notification>\n<task-id>far</task-id>")", R"("turnOrigin":"task_notification",)"),
       log.reply("4", "m", {8}), log.duration(900)});
  ClaudeLog far{{.time_ms = log.time_ms - 5000}, "far"};
  user.add_log("session/subagents/agent-far.jsonl", {far.user("", R"("x")"), far.reply("5", "small", {16}, false),
                                                     far.tool_result("x", R"("agentId":"nested",)")});
  ClaudeLog nested{{.time_ms = log.time_ms}, "nested"};
  user.add_log("session/subagents/agent-nested.jsonl", {nested.reply("6", "small", {32})});
  // This one was interrupted before its parent could name it.
  ClaudeLog unnamed{{.time_ms = log.time_ms - 5000}, "unnamed"};
  user.add_log("agent-unnamed.jsonl", {unnamed.reply("7", "small", {64})});
  CHECK(user.outline() == "completed m 59, completed n 68");
  CHECK(column(user.stats(), "durationMs") == "900 70");
}

TEST_CASE("Claude Code's tasks end as its log says, and older logs have prompts too") {
  const LogKeeper user("claude-code");
  ClaudeLog log;
  user.add_log(
      "old.jsonl",
      {log.user("a", R"("Do it")"), log.reply("1", "m", {1}, false), log.user("", R"("x")", R"("isMeta":true,)"),
       log.user("", R"([{"type":"text","text":"[Request interrupted by user]"}])"),
       log.user("", R"("<command-name>/model</command-name>")"), log.user("", R"("<local-command-stdout>")"),
       log.user("b", R"([{"type":"image"},{"type":"text","text":"And this"}])"), log.reply("2", "m", {2}, false),
       log.line("assistant", R"("isApiErrorMessage":true,)"), log.duration(5), log.prompt("c"),
       log.reply("3", "m", {4}, false), log.user("", R"("Feedback from a hook")"), log.reply("4", "m", {8}),
       log.prompt("killed"), log.reply("5", "m", {16}, false)});
  ClaudeLog live{{.session = "live", .time_ms = now_epoch_ms() - 60'000}};
  user.add_log("live.jsonl", {live.prompt("d"), live.reply("6", "m", {32}, false)});
  CHECK(user.outline() == "interrupted m 1, failed m 2, completed m 12, interrupted m 16, running m 32");
  CHECK(user.tasks({"backtest", "--model", "m", "--json"}).json()["tasks"].integer() == 4);
}

TEST_CASE("a session of Claude Code stays in its project when the shell moves") {
  const LogKeeper user("claude-code");
  ClaudeLog log;
  std::string lines;
  for (const auto *folder : {"/work/shop", "/work/shop/src", "/work", "/work/shop/src"}) {
    log.project = folder;
    lines += log.prompt(concat(log.time_ms));
  }
  user.add_log("a.jsonl", {lines});
  CHECK(column(user.stats(), "project") == "/work/shop /work/shop /work /work/shop");
}

TEST_CASE("a line that was appended to a torn one is reported") {
  const LogKeeper user("claude-code");
  ClaudeLog log;
  user.add_log("a.jsonl", {R"({"type":"api-request","x":"abc)", log.reply("1", "m", {1})});
  CHECK(user.stats()["unreadable"].integer() == 1);
}

TEST_CASE("a date does not make a replayed request of Codex a new one") {
  const LogKeeper user("codex");
  CodexLog log;
  user.add_log("a.jsonl", {log.meta(), log.event("user_message"), log.count({1})});
  std::this_thread::sleep_for(1100ms);
  const std::string since = iso_time(now_epoch_ms());
  CodexLog fork{{.session = "fork", .time_ms = now_epoch_ms()}};
  user.add_log("b.jsonl", {fork.meta(R"("forked_from_id":"session")"), fork.event("user_message"), fork.count({1}),
                           fork.count({2})});
  CHECK(user.tasks({"stats", "--json", "--since", since}).json()["totals"]["inputTokens"].integer() == 2);
}

TEST_CASE("a prompt of Gemini CLI is its own task, whatever comes before its first tokens") {
  const LogKeeper user("gemini-cli");
  GeminiLog log;
  user.add_log("session-a.jsonl",
               {log.header(), log.prompt("a"), log.prompt("s", "<state_snapshot>"), log.message("gemini", "thanks", ""),
                log.reply("1", "m", {1}), log.prompt("b"), log.message("gemini", "call", R"("toolCalls":[{}])"),
                log.reply("2", "m", {2}), log.message("user", "c", R"("content":[{"inlineData":{}}])"),
                log.reply("3", "m", {4})});
  CHECK(user.outline() == "completed m 1, completed m 2, completed m 4");
}

TEST_CASE("requests whose prompt is lost count as tokens and as no task") {
  const LogKeeper user("claude-code");
  ClaudeLog log{{}, "orphan"};
  user.add_log("gone/subagents/agent-orphan.jsonl", {log.reply("1", "m", {1})});
  CHECK(user.outline() == "- m 1");
  CHECK(user.stats()["totals"]["tasks"].integer() == 0);
}

TEST_CASE("Codex's usage records count for their root turn, also when packed or archived") {
  const LogKeeper user("codex");
  CodexLog log;
  const std::string parent =
      join(std::vector{log.meta(), log.turn("task_started", "a"), log.count({512}),
                       log.record("1", "a", "m", {1, 8, 100, 10}), log.count({1, 8, 100, 10}),
                       log.turn("task_complete", "a", R"("duration_ms":70)"), log.turn("task_started", "b"),
                       log.record("2", "b", "m", {2}), log.turn("turn_aborted", "b"), log.turn("task_started", "c"),
                       log.turn("task_complete", "c", R"("error":{})")},
           "");
  user.write(user.home / ".codex/archived_sessions/a.jsonl.zst",
             packed(parent.substr(0, 300)) + packed(parent.substr(300)));
  CodexLog child{{.session = "child", .time_ms = log.time_ms}};
  user.add_log("b.jsonl",
               {child.meta(R"("thread_source":"subagent","subagent_history_start_ordinal":3)"),
                child.turn("task_started", "gone"), child.turn("turn_aborted", "a"),
                child.record("3", "a", "small", {4}), child.turn("turn_aborted", "a", R"("duration_ms":5)")});
  CHECK(user.outline() == "completed m 5, interrupted m 2, failed - 0");
  const Json stats = user.stats();
  CHECK(column(stats, "cacheReadTokens") + ", " + column(stats, "cacheWriteTokens") == "100 0 0, 10 0 0");
  CHECK(stats["rows"].at(0)["durationMs"].integer() == 70);

  user.add_log("c.jsonl.zst", {packed(parent).substr(0, 40)});
  CHECK_THAT(user.tasks({"stats"}).errors, says("c.jsonl.zst: cannot unpack it: it is cut short"));
}

TEST_CASE("Codex's older logs count each request whose running total rose, and no replayed one") {
  const LogKeeper user("codex");
  const bool has_turns = GENERATE(true, false);
  const auto prompt = [&](CodexLog &log, char id) {
    return has_turns ? log.event("turn_started", concat(R"("turn_id":")", std::string(36, id), '"'))
                     : log.event("user_message");
  };
  const auto first_turn = [&](CodexLog &log) {
    const auto made_up = [&] {
      return replace_all(log.count({}), R"("last_token_usage":{"input_tokens":0)",
                         R"("last_token_usage":{"input_tokens":512)");
    };
    return join(std::vector{log.context("m"), prompt(log, 'a'), log.event("token_count", R"("info":null)"),
                            log.count({1}), log.count({1}), made_up(), log.event("turn_complete")},
                "");
  };
  CodexLog log;
  user.add_log("b.jsonl", {log.meta(), first_turn(log)});
  CodexLog fork{{.session = "fork", .time_ms = log.time_ms + 60'000}};
  user.add_log("a.jsonl", {fork.meta(R"("forked_from_id":"session")"), first_turn(fork), fork.context("n"),
                           prompt(fork, 'b'), fork.count({4}), fork.event("turn_complete")});
  CodexLog child{{.session = "child", .time_ms = log.time_ms}};
  user.add_log(
      "c.jsonl",
      {child.meta(
           R"("forked_from_id":"session","source":{"subagent":{"thread_spawn":{"parent_thread_id":"session"}}})"),
       first_turn(child), prompt(child, 'c'), child.count({8}), child.event("turn_aborted")});
  CHECK(user.outline() == "completed m 10, completed n 4");
}

TEST_CASE("Gemini CLI's replies count once, whatever is edited, imported or summarised") {
  const LogKeeper user("gemini-cli");
  user.write(user.logs / "../.project_root", "/work/shop\n");
  GeminiLog log;
  const std::string first =
      join(std::vector{log.prompt("context", "<session_context>"), log.prompt("a"), log.reply("1", "m", {1, 10, 100}),
                       log.reply("1", "m", {1, 10, 100}, R"("toolCalls":[{"agentId":"child"}])"), log.prompt("summary"),
                       log.message("gemini", "thanks", ""), log.reply("2", "m", {2})},
           "");
  user.add_log("session-a.jsonl", {log.header(), first, log.message("info", "update", ""), R"({"$rewindTo":"a"})", "\n",
                                   R"({"$patch":{"removeIds":["1"]}})", "\n", log.prompt("b"),
                                   log.message("info", "cancelled", ""), log.prompt("c"), R"({"$rewindTo":"c"})", "\n",
                                   log.prompt("d"), log.message("gemini", "3", ""), log.reply("3", "n", {4})});
  GeminiLog imported{{.session = "imported"}};
  user.add_log("session-b.jsonl", {imported.header(), first});
  GeminiLog child{{.session = "child", .time_ms = log.time_ms}};
  user.add_log("session/child.jsonl", {child.header("subagent"), child.prompt("e"), child.reply("4", "small", {8})});
  CHECK(user.outline() == "completed m 11, interrupted - 0, failed - 0, completed n 4");
  const Json stats = user.stats("project");
  CHECK(column(stats, "key") + ' ' + column(stats, "outputTokens") + ' ' + column(stats, "cacheReadTokens") ==
        "/work/shop 10 100");
}

TEST_CASE("Gemini CLI's older logs are one value, in a folder named by a hash") {
  const LogKeeper user("gemini-cli");
  GeminiLog log;
  user.write(user.home / ".gemini/projects.json", R"({"projects": {"/work/old": "old"}})");
  user.write(
      user.home / ".gemini/tmp" / sha256_hex("/work/old") / "chats/session-a.json",
      join(std::vector<std::string>{"{\n\"sessionId\": \"s\",\n\"messages\": [\n",
                                    log.message("user", "a", R"("content":"x")"), ",", log.reply("1", "m", {1}), "]}"},
           ""));
  CHECK(user.outline() == "completed m 1");
  CHECK(column(user.stats(), "project") == "/work/old");
}

TEST_CASE("unreadable lines are counted, and a torn last line is not") {
  const LogKeeper user("claude-code");
  ClaudeLog log;
  const std::string last = log.reply("4", "m", {8});
  const Path file =
      user.add_log("a.jsonl", {"\xEF\xBB\xBF", log.prompt("p"), "\r\n", "{\"type\":\"assi\n",
                               log.reply("1", "m", {1}, false, "half a pair \\ud83d"), "[1]\n",
                               replace_all(log.reply("2", "m", {2}), "\"output_tokens\":0", "\"output_tokens\":-5"),
                               replace_all(replace_all(log.reply("3", "m", {4}), "\":", "\": "), "\n", "\r\n"),
                               last.substr(0, 200)});
  for (int run = 0; run < 2; ++run) {
    const Run stats = user.tasks({"stats", "--json"});
    CHECK_THAT(stats.errors, says("a.jsonl:3: ") && says("3 unreadable lines"));
    CHECK(stats.json()["unreadable"].integer() == 3);
    CHECK(stats.json()["totals"]["inputTokens"].integer() == 5);
  }
  user.write(file, contents(file) + last.substr(200, last.size() - 201));
  CHECK(user.stats()["totals"]["inputTokens"].integer() == 13);
}

}  // namespace cowork::test
