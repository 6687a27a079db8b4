#include <sys/stat.h>

#include <thread>

#include "agents/logs.hpp"
#include "base/iso_time.hpp"
#include "support/cowork_database.hpp"

namespace cowork::test {
namespace {

constexpr uint32_t million = 1'000'000;
constexpr auto sonnet = "claude-sonnet-4-6";

/// A task of one request for each of `outputs`, in thousands of tokens.
std::string tasks_of(ClaudeLog &log, std::string_view model, const std::vector<uint32_t> &outputs) {
  std::string lines;
  for (const uint32_t output : outputs) {
    lines += log.prompt(concat(log.time_ms));
    lines += log.reply(concat(log.time_ms), model, {0, 1000 * output});
    lines += log.duration(60'000);
  }
  return lines;
}

}  // namespace

TEST_CASE("each kind of token, long requests and fast ones have their own price") {
  const auto [model, tokens, speed, cost] = GENERATE(table<std::string, Tokens, std::string, std::string>({
      {sonnet, {million}, "standard", "3"},
      {sonnet, {0, million}, "standard", "15"},
      {sonnet, {0, 0, million}, "standard", "0.3"},
      {sonnet, {0, 0, 0, million}, "standard", "3.75"},
      {sonnet, {0, 0, 0, 0, million}, "standard", "6"},
      {"claude-sonnet-4-5-20250929", {100'000, 0, 100'000}, "standard", "0.33"},
      {"claude-sonnet-4-5-20250929", {100'000, 0, 200'000}, "standard", "0.72"},
      {"claude-opus-4-6", {0, million}, "fast", "150"},
      {sonnet, {0, million}, "fast", "null"},
      {"gpt-5.5", {million}, "fast", "null"},
      {"gpt-5-pro", {1, 0, million}, "standard", "null"},
      {"claude-sonnet-4-9", {million}, "standard", "null"},
  }));
  const LogKeeper user("claude-code");
  ClaudeLog log;
  user.add_log("a.jsonl", {log.prompt("p"), log.reply("1", model, tokens, true, "x", speed)});
  CAPTURE(model, speed);
  const Json stats = user.stats("model");
  CHECK(compact_json(stats["totals"]["costUsd"]) == cost);
  CHECK(column(stats, "costUsd") == cost);
  CHECK(join(stats["unpriced"].strings(), " ") == (cost == "null" ? model : ""));
}

TEST_CASE("Codex's service tier and provider decide the price") {
  const LogKeeper user("codex");
  CodexLog log;
  const auto settings = [&](std::string_view members) {
    return log.event("thread_settings_applied", concat("\"thread_settings\":{", members, '}'));
  };
  user.add_log("a.jsonl",
               {log.meta(), settings(R"("service_tier":"priority")"), log.record("1", "a", "gpt-5.5", {0, million}),
                settings(""), log.record("2", "b", "gpt-5.5", {0, million, 0, 1000}),
                settings(R"("model_provider_id":"proxy")"), log.record("3", "c", "gpt-5.5", {1}),
                settings(R"("model_provider_id":"ollama")"), log.record("4", "d", "qwen", {1})});
  CHECK(column(user.stats(), "costUsd") == "60 30.005 null 0");
}

TEST_CASE("an unpriced model is named, and the config can price it until a date") {
  const LogKeeper user("claude-code");
  ClaudeLog log;
  user.add_log("a.jsonl", {log.prompt("p"), log.reply("1", sonnet, {million}, false),
                           log.reply("2", "new", {million, 0, million})});
  CHECK_THAT(user.tasks({"stats"}).out, says("at least $3.00") && says("left out of the costs: new.") && says("####") &&
                                            says(".config/cowork-host/claude-code/config.toml"));
  const auto cost_with = [&](std::string_view more) {
    user.configure_agent(concat("[plugins.model-pricing.prices.new]\ninput_per_1m = 2\noutput_per_1m = 4\n", more));
    return column(user.stats("day"), "costUsd");
  };
  CHECK(cost_with("") == "7");
  CHECK(cost_with("cache_read_per_1m = 0.5\nuntil = 2999-01-01") == "5.5");
  CHECK(cost_with("cache_read_per_1m = 0.5\ntiers = [{above_tokens = 9, input_per_1m = 4, output_per_1m = 4}]") == "8");
  CHECK(cost_with("until = 2020-01-01") == "3");
  user.add_log("a.jsonl", {log.reply("3", "claude-haiku-4-5-20251001", {million})});
  CHECK(cost_with("[plugins.model-pricing.prices.claude-haiku-4-5]\ninput_per_1m = 9\noutput_per_1m = 9") == "9");
}

TEST_CASE("totals go by local days, and by the project and date that are named") {
  LogKeeper user("claude-code");
  user.environment["TZ"] = "WEST+5";
  const auto at = [&](const char *time, const Path &project) {
    return ClaudeLog{{.session = time, .project = project, .time_ms = parse_iso_time(time).value()}};
  };
  ClaudeLog night = at("2026-09-22T04:59:57Z", user.root / "project");
  ClaudeLog other = at("2026-09-23T12:00:00Z", user.root / "project-b");
  user.add_log("a.jsonl", {night.prompt("p"), night.reply("1", "m", {1}, false), night.reply("2", "n", {2})});
  user.add_log("b.jsonl", {other.prompt("q"), other.reply("3", "m", {4})});
  const Json days = user.stats("day");
  CHECK(column(days, "key") == "2026-09-21 2026-09-22 2026-09-23");
  CHECK(column(days, "inputTokens") == "1 2 4");
  CHECK(days["totals"]["tasks"].integer() == 2);
  CHECK(column(user.stats("model"), "tasks") == "2 1");

  const auto input_of = [&](Args args) {
    args.insert(args.begin(), {"stats", "--json"});
    return user.tasks(args).json()["totals"]["inputTokens"].integer();
  };
  CHECK(input_of({"--since", "2026-09-22"}) == 6);
  CHECK(input_of({"--since", "2026-09-22T00:00Z"}) == 7);
  CHECK(input_of({"--project", user.root / "project/"}) == 3);
  CHECK(input_of({"--project", user.root}) == 7);
  CHECK_THAT(user.tasks({"stats", "--since", "2026-12-01"}).out, says("No task is on record since 2026-12-01."));
  CHECK_THAT(user.tasks({"stats", "--since", "22/09/2026"}).errors, says("--since") && says("write the year first"));
}

TEST_CASE("an estimate from logs says what it rests on, also on a subscription") {
  LogKeeper user("claude-code");
  user.environment["CLAUDE_CODE_OAUTH_TOKEN"] = "token";
  user.put({{"home/.claude/settings.json", R"({"model": "claude-sonnet-4-5[1m]"})"}});
  ClaudeLog log;
  user.add_log("a.jsonl", {tasks_of(log, "claude-sonnet-4-5-20250929", {10, 20, 40}),
                           tasks_of(log, "claude-opus-5-6", {50, 50, 50})});
  const Run run = user.tasks({"plan", "--estimate", "x", "--compare"});
  const Json estimate = run.json();
  CHECK(estimate["estimatedCost"].number() == 0.3);
  CHECK(estimate["estimatedDurationMs"].integer() == 60'000);
  CHECK_THAT(estimate["summary"].string(), says("list prices") && says("a floor") && says("approval waits left out") &&
                                               says("subscription") && says("The sample is from 2026-09-21"));
  CHECK(estimate["comparison"].at(0)["estimatedCost"].number() == 1);
  CHECK(estimate["comparison"].size() == 2);
  CHECK(user.tasks({"plan", "--estimate", "--model", "opus"}).json()["estimatedCost"].number() == 1);
  CHECK(user.tasks({"plan", "--estimate", "--since", "2026-10-01"}).json()["estimatedCost"].is_null());
  CHECK(user.tasks({"plan", "--estimate", "--project", user.root}).json()["estimatedCost"].is_null());
}

TEST_CASE("a limit on the cost fails above the bound, and wherever the bound is not known") {
  const LogKeeper user("claude-code");
  ClaudeLog log;
  const auto status = [&](const char *limit) {
    return user.tasks({"plan", "--estimate", "--model", sonnet, "--max-usd", limit}).status;
  };
  user.add_log("a.jsonl", {tasks_of(log, sonnet, {100, 100})});
  CHECK(status("1000") == 1);
  user.add_log("b.jsonl", {tasks_of(log, sonnet, {100})});
  CHECK(status("1.5") == 0);
  CHECK(status("1.49") == 1);
  CHECK(status("1,5") == 2);
  REQUIRE(mkfifo((user.logs / "c.jsonl").c_str(), 0600) == 0);
  CHECK(status("1000") == 1);
  user.add_log("c.jsonl", {log.prompt("p"), log.reply("1", sonnet, {1}, false), log.reply("2", "new", {1})});
  CHECK(status("1000") == 1);
  CHECK_THAT(user.tasks({"plan", "--estimate", "--model", sonnet}).out, says("as unpriced: 1 task with new."));
}

TEST_CASE("a router's estimate rests on the tasks of all models") {
  const LogKeeper user("gemini-cli");
  GeminiLog log;
  user.add_log("session-a.jsonl", {log.header(), log.prompt("a"), log.reply("1", "gemini-2.5-pro", {0, million}),
                                   log.prompt("b"), log.reply("2", "gemini-2.5-flash", {0, million}), log.prompt("c"),
                                   log.reply("3", "gemini-3.5-flash", {0, million})});
  CHECK(user.tasks({"plan", "--estimate"}).json()["estimatedCost"].number() == 9);
}

TEST_CASE("the table of agents has the cost of the last 30 days") {
  const LogKeeper user("claude-code");
  user.put({{"home/.codex/config.toml", ""}});
  ClaudeLog log{{.time_ms = now_epoch_ms() - 31 * int64_t{86'400'000}}};
  user.add_log("a.jsonl", {tasks_of(log, sonnet, {1000})});
  log.time_ms += 2 * int64_t{86'400'000};
  user.add_log("b.jsonl", {tasks_of(log, sonnet, {100})});
  const Json rows = user.json({"agents", "--json"});
  CHECK(json(rows.at(0)["last30Days"]) == json(R"({"costUsd": 1.5, "complete": true})"));
  CHECK(rows.at(1)["last30Days"].is_null());
  user.add_log("c.jsonl", {"damaged\n"});
  CHECK_THAT(user.run({"agents"}).out, says("LAST 30 DAYS") && says("at least $1.50"));
}

TEST_CASE("CoWork's totals are cached only while its database rests") {
  const TestProfile profile;
  CoworkDatabase(profile).add_task("a", "completed", 1, 2, 1);
  std::this_thread::sleep_for(600ms);
  const std::string first = profile.run({"tasks", "stats", "--by", "task"}).out;
  CHECK_THAT(first, says("completed  m") && says("$1.00"));
  CHECK(profile.run({"tasks", "stats", "--by", "task"}).out == first);
  CoworkDatabase(profile, false).add_task("b", "completed", 1, 2, 2);
  CHECK_THAT(profile.run({"tasks", "stats"}).out, says("$3.00"));
}

TEST_CASE("CoWork's totals have its stored costs, its workspaces and the recorded tasks") {
  const TestProfile profile;
  const CoworkDatabase database(profile);
  constexpr int64_t start_ms = 1'790'000'000'000;
  for (int i = 1; i <= 4; ++i) database.add_task(concat('t', i), "completed", start_ms, start_ms + i, i);
  database.add_task("free", "failed", start_ms, start_ms, 0, "llama3");
  database.add_task("unpriced", "executing", start_ms, start_ms, 0, sonnet);
  database.add_call("t1", start_ms, 100, "m", false);
  database.add_call("deleted", start_ms, 20);
  database.execute(
      concat("UPDATE llm_call_events SET input_tokens = 10, cached_tokens = 4, output_tokens = 1, workspace_id = "
             "task_id > 't1';",
             "ALTER TABLE tasks ADD workspace_id; UPDATE tasks SET workspace_id = iif(id > 't1', '1', '0');",
             "CREATE TABLE workspaces (id, path); INSERT INTO workspaces VALUES ('1', '", profile.home, "')"));
  profile.run({"tasks", "record", "--model", "other", "--cost-usd", "0.5"});

  const Json stats = profile.json({"tasks", "stats", "--json"});
  CHECK(json(stats["totals"]) == json(R"({"tasks": 7, "costUsd": 30.5, "inputTokens": 42, "outputTokens": 7,
                                          "cacheReadTokens": 28, "cacheWriteTokens": 0})"));
  CHECK(column(stats, "key") + ' ' + column(stats, "costUsd") == "m other claude-sonnet-4-6 llama3 30 0.5 null 0");
  CHECK(json(stats["unpriced"]) == R"(["claude-sonnet-4-6"])");
  CHECK(profile.json({"tasks", "stats", "--json", "--project", profile.home})["totals"]["costUsd"].number() == 9);
  CHECK(profile.json({"tasks", "plan", "--estimate", "--model", "m", "--project", profile.home})["estimatedCost"]
            .number() == 3);
}

}  // namespace cowork::test
