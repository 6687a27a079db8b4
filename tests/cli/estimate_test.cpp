#include "base/parallel.hpp"
#include "support/catch.hpp"
#include "support/cowork_database.hpp"

namespace cowork::test {
namespace {

constexpr int64_t start_ms = 1'800'000'000'000;

Json estimate(const TestProfile &profile, const std::string &model = "") {
  Args args = {"tasks", "plan", "--estimate", "a task"};
  if (!model.empty()) args.push_back("--model=" + model);
  return profile.json(args);
}

}  // namespace

TEST_CASE("the real profile gives the known estimates") {
  if (!has_real_data()) return;
  const TestProfile profile;
  profile.copy_in(data_folder() / "cowork/profile");
  for (const auto *model : {"", "claude-sonnet-4-6"}) {
    const Json result = estimate(profile, model);
    CHECK(result["estimatedCost"].number() == 0.4128069);
    CHECK(result["estimatedDurationMs"].integer() == 769324);
    CHECK_THAT(json(result["payload"]), says(R"("costSampleSize":29)") && says(R"("p90Cost":1.6685898,)") &&
                                            says(R"("durationSampleSize":25)") && says(R"("p90DurationMs":6627441)"));
  }
  CHECK_THAT(json(estimate(profile, "llama3.2")), says(R"("priceClass":"local")") && says(R"("estimatedCost":0,)"));
  const Json few = estimate(profile, "haiku-4-5");
  CHECK_FALSE(few["estimatedCost"].exists());
  CHECK_THAT(few["summary"].string(), says("Not enough history") && says("2 ended tasks"));
}

TEST_CASE("the bound held as often as is known for real histories") {
  if (!has_real_data()) return;
  const auto [file, held, tasks] = GENERATE(table<std::string, int, int>({{"claudecode_claude-opus-4-6", 1017, 1160},
                                                                          {"geminicli_gemini-3-flash", 1024, 1141},
                                                                          {"openhands_gpt-5.4", 1040, 1177}}));
  const TestProfile profile;
  profile.configure(concat("plugins.estimator.history = ['", data_folder(), "/history/", file, ".jsonl']"));
  const Json report = profile.json({"tasks", "backtest", "--json"});
  CHECK(report["cost"]["boundHeld"].integer() == held);
  CHECK(report["cost"]["tasks"].integer() == tasks);
}

TEST_CASE("a backtest judges each task by those before it") {
  const TestProfile profile;
  const CoworkDatabase database(profile);
  int64_t time_ms = start_ms;
  for (const double cost : {1, 1, 1, 1, 4}) {
    ++time_ms;
    database.add_task(concat(time_ms), "failed", start_ms, time_ms, cost);
  }
  CHECK(json(profile.json({"tasks", "backtest", "--model", "m", "--json"})["cost"]) ==
        json(R"({"tasks": 2, "typicalErrorFactor": 2.5, "p90Held": 1, "boundHeld": 1})"));
}

TEST_CASE("a task's own provider decides its price and whether its model is a Claude") {
  const TestProfile profile;
  profile.run({"tasks", "record", "--model", "own", "--provider", "ollama"});
  CHECK(estimate(profile, "own")["payload"]["priceClass"].string() == "local");
  CoworkDatabase(profile).add_task("t", "completed", start_ms, start_ms + 1, 0, "llama3");
  CHECK(profile.json({"tasks", "backtest", "--model", "llama3", "--json"})["tasks"].integer() == 1);
  CHECK(profile.json({"tasks", "backtest", "--model", "claude-llama3", "--json"})["tasks"].integer() == 0);
}

TEST_CASE("only successful calls of the last 30 ended tasks count") {
  const TestProfile profile;
  const CoworkDatabase database(profile);
  for (int i = 0; i < 40; ++i)
    database.add_task(concat('t', i), i % 2 == 0 ? "completed" : "failed", start_ms + i - 5000, start_ms + i, i);
  database.add_task("running", "executing", start_ms, start_ms + 99, 1000);
  database.add_call("t39", start_ms + 39, 1000, "m", false);
  database.add_call("t39", start_ms + 39, 1000, "other");
  const Json result = estimate(profile, "m");
  CHECK(result["estimatedCost"].number() == 24.5);
  CHECK(result["payload"]["meanCost"].number() == 24.5);
  CHECK(result["payload"]["durationSampleSize"].integer() == 15);
  CHECK(result["estimatedDurationMs"].integer() == 5000);
}

TEST_CASE("totals are exact for an old task with a recent follow-up and for a rare model") {
  const TestProfile profile;
  const CoworkDatabase database(profile);
  if (GENERATE(true, false)) database.execute("CREATE INDEX by_task ON llm_call_events (task_id)");
  database.add_task("old", "completed", start_ms, start_ms + 1, 300);
  for (int i = 0; i < 3; ++i) database.add_task(concat("rare", i), "completed", start_ms, start_ms + 2, 2 + i, "rare");
  database.execute(concat(
      "WITH RECURSIVE n(i) AS (SELECT 10 UNION ALL SELECT i + 1 FROM n WHERE i < 9000) INSERT INTO llm_call_events ",
      "(task_id, timestamp, cost, model_id, success) SELECT 'busy', ", start_ms, " + i, 1, 'filler', 1 FROM n"));
  for (int i = 0; i < 35; ++i)
    database.add_task(concat('t', i), "completed", start_ms + 10'000, start_ms + 10'001 + i, 1);
  database.add_call("old", start_ms + 20'000, 1);
  CHECK(estimate(profile, "m")["payload"]["meanCost"].number() == 11);
  CHECK(estimate(profile, "rare")["estimatedCost"].number() == 3);
}

TEST_CASE("the prompt is not echoed and may look like options") {
  const TestProfile profile;
  const Run run =
      profile.run({"tasks", "plan", "--estimate", "-", "-x", "--version", "--rm CANARY", "CANARY", "--model", "m"});
  CHECK(run.json()["payload"]["promptChars"].integer() == 33);
  CHECK_THAT(run.out + run.errors, says("prompt is not analysed") && !says("CANARY"));
}

TEST_CASE("an estimate says what it lacks") {
  const TestProfile profile;
  const Run nothing = profile.run({"tasks", "plan", "--estimate", "x"});
  CHECK(nothing.status == 2);
  CHECK_THAT(nothing.errors, says("--model"));

  const CoworkDatabase database(profile);
  database.set("llm", "{}", Seal::keychain);
  for (int i = 0; i < 4; ++i) database.add_task(concat('l', i), "completed", start_ms, start_ms + 10 + i, 0, "llama3");
  for (int i = 0; i < 5; ++i)
    database.add_task(concat('t', i), "completed", start_ms, start_ms + 20 + i, i == 0 ? 1 : 0, "unpriced");
  CHECK_THAT(estimate(profile)["summary"].string(),
             says("unpriced, the model used last") && says("1 of 5 ended tasks with a recorded cost"));
  profile.run({"tasks", "record", "--model", "llama3", "--ended-at", concat(start_ms + 15)});
  CHECK(estimate(profile, "claude-unpriced")["payload"]["durationSampleSize"].integer() == 5);
  CHECK(estimate(profile, "llama3")["payload"]["priceClass"].string() == "local");
  CHECK_THAT(profile.run({"tasks", "plan", "--estimate", "--model", "nope"}).errors,
             says("the models with history are unpriced, llama3"));
}

TEST_CASE("history sources merge by time and a bad line is skipped by number") {
  const TestProfile profile;
  std::string lines = "{\"model\": \"m\", \"sta\n";
  for (int i = 0; i < 29; ++i)
    lines += concat(R"({"model": "m", "status": "completed", "costUsd": 1, "endedAt": )", start_ms + i, "}\r\n");
  profile.write("past.jsonl",
                lines + R"({"model": "m", "status": "failed", "costUsd": 900, "endedAt": "2020-01-01T00:00:00Z"})" +
                    '\n' + R"({"model": "m", "status": "failed", "endedAt": 1800000000})");
  profile.configure("plugins.estimator.history = ['../past.jsonl']");
  CoworkDatabase(profile).add_task("t", "completed", start_ms, start_ms + 5, 31);
  const Run run = profile.run({"tasks", "plan", "--estimate", "--model", "m", "--format", "text"});
  CHECK_THAT(run.out, says("mean $2.00") && says("#### 29"));
  CHECK_THAT(run.errors, says("past.jsonl:1: line skipped") && says("past.jsonl:32: line skipped: endedAt must be"));
}

TEST_CASE("a history that is named twice through a link counts once") {
  const TestProfile profile;
  profile.run({"tasks", "record", "--model", "m"});
  std::filesystem::create_symlink("state/tasks.jsonl", profile.folder / "cowork-host/link.jsonl");
  profile.configure("plugins.estimator.history = ['link.jsonl']");
  CHECK(profile.json({"tasks", "backtest", "--json"})["tasks"].integer() == 1);
}

TEST_CASE("tasks are recorded whole from many processes and after a torn line") {
  const TestProfile profile;
  profile.write("cowork-host/state/tasks.jsonl", R"({"format":1,"mod)");
  std::atomic<int> recorded = 0;
  side_by_side(24, 8, [&](size_t) {
    recorded +=
        profile.run({"tasks", "record", "--model", "m", "--cost-usd", ".5", "--duration-ms=900"}).status == 0 ? 1 : 0;
  });
  CHECK(recorded == 24);
  CHECK(estimate(profile)["payload"]["costSampleSize"].integer() == 24);
  CHECK(estimate(profile)["estimatedCost"].number() == 0.5);
  CHECK_THAT(profile.run({"tasks", "record", "--model", "m", "--cost-usd", "1,5"}).errors,
             says("--cost-usd must be a plain number, not \"1,5\"; write it as 5 or 0.75"));
}

TEST_CASE("with no pricing plugin the price class is unknown") {
  const TestProfile profile;
  profile.configure("plugins.model-pricing.enabled = false");
  CHECK(estimate(profile, "gpt-5")["payload"]["priceClass"].string() == "unknown");
}

}  // namespace cowork::test
