#include <fstream>
#include <random>

#include "agents/logs.hpp"

namespace cowork::test {
namespace {

namespace fs = std::filesystem;

/// The next few lines of a session that never ends.
std::string more_lines(const std::string &agent, const std::string &session, std::mt19937 &random) {
  const auto id = [&] { return concat("id-of-full-length-", random() % 400); };
  const Tokens tokens = {static_cast<uint32_t>(1 + random() % 1000), 7, 100};
  const std::string model = random() % 2 == 0 ? "gpt-5" : "o3";
  const std::string filler(random() % 8 == 0 ? random() % 300'000 : 10, 'x');
  LogWriter start{.session = session};
  start.time_ms += static_cast<int64_t>(random() % 1000) * 600'000;
  ClaudeLog claude{start, random() % 4 == 0 ? session : ""};
  CodexLog codex{start, tokens};
  GeminiLog gemini{start};
  const std::vector<std::string> choices =
      agent == "claude-code" ? std::vector{claude.prompt(id()),
                                           claude.user(id(), R"("x")"),
                                           claude.reply(id(), model, tokens, false, filler),
                                           claude.reply(id(), model, tokens),
                                           claude.duration(500),
                                           claude.attachment(filler),
                                           claude.tool_result("x", concat(R"("agentId":"s)", random() % 4, "\","))}
      : agent == "codex"
          ? std::vector{codex.meta(),
                        codex.turn("task_started", id()),
                        codex.context(model),
                        codex.count(tokens),
                        codex.event("user_message"),
                        codex.event("task_complete"),
                        codex.line("response_item", concat("\"x\":\"", filler, '"')),
                        random() % 8 == 0 ? codex.record(id(), id(), model, tokens) : codex.count(tokens)}
          : std::vector{gemini.header(),
                        gemini.prompt(id(), filler),
                        gemini.reply(id(), model, tokens),
                        gemini.reply(id(), model, tokens, R"("toolCalls":[{}])"),
                        gemini.message("gemini", id(), ""),
                        gemini.message("info", id(), "")};
  std::string lines;
  for (auto count = 1 + random() % 12; count > 0; --count) lines += choices[random() % choices.size()];
  return lines;
}

}  // namespace

TEST_CASE("a cached and resumed reading of the logs always equals a fresh one", "[threads]") {
  const LogKeeper user(GENERATE("claude-code", "codex", "gemini-cli"));
  const unsigned seed = GENERATE(1U, 2U);
  std::mt19937 random(seed);
  fs::create_directories(user.logs);
  std::map<Path, std::string> unwritten;  // the rest of a torn line
  const Args stats = {"tasks", "stats", "--json", "--by", "task", "--agent", user.agent};
  Launch fresh = user.launch(stats);
  fresh.environment["XDG_CACHE_HOME"] = "/dev/null";
  int64_t most_tokens = 0;

  for (int step = 0; step < 80; ++step) {
    const std::string session = concat('s', random() % 4);
    const Path file = user.logs / (session + ".jsonl");
    const auto action = is_present(file) ? random() % 12 : 0;
    const auto append = [&] {
      const std::string lines = unwritten[file] + more_lines(user.agent, session, random);
      const size_t size = action == 1 ? random() % lines.size() : lines.size() - (action == 2 ? 1 : 0);
      std::ofstream(file, std::ios::app) << lines.substr(0, size);
      unwritten[file] = lines.substr(size);
    };
    if (action == 7 || action == 8) fs::resize_file(file, random() % (fs::file_size(file) + 1));
    if (action <= 7) append();
    if (action == 9) fs::rename(file, user.logs / concat('s', random() % 4, ".jsonl"));
    if (action == 10) fs::remove(file);
    if (action == 11) {
      const std::string edited = replace_all(contents(file), "gpt-5", "gpt-4");
      std::ofstream(file) << edited;
    }
    CAPTURE(user.agent, seed, step, action);
    const Run cached = user.run(stats);
    const Run expected = Running(fresh).finish();
    REQUIRE(cached.out == expected.out);
    REQUIRE(cached.errors == expected.errors);
    most_tokens = std::max(most_tokens, cached.json()["totals"]["inputTokens"].integer().value());
  }
  CHECK(most_tokens > 2000);
}

TEST_CASE("a log that grew is read on from where it was left") {
  const LogKeeper user("claude-code");
  ClaudeLog log;
  const std::string filler = log.attachment(std::string(100'000, 'x'));
  const Path file = user.add_log("a.jsonl", {log.prompt("p"), filler, log.reply("1", "m", {1}), filler});
  CHECK(user.outline() == "completed m 1");
  // Only a reader that started again would see this edit, far from both ends.
  const std::string edited = replace_all(contents(file), R"("input_tokens":1,)", R"("input_tokens":8,)");
  std::ofstream(file) << edited << log.reply("2", "m", {2});
  CHECK(user.outline() == "completed m 3");

  for (const auto &entry : fs::directory_iterator(user.home / ".cache/cowork-host"))
    fs::resize_file(entry, entry.file_size() - 1);
  CHECK(user.outline() == "completed m 10");
}

TEST_CASE("no text of a prompt or a reply is shown or cached") {
  const LogKeeper user("claude-code");
  ClaudeLog log;
  user.add_log("a.jsonl",
               {log.prompt("CANARY-id"), log.reply("CANARY-reply", "m", {1}), log.tool_result("CANARY"), "CANARY\n"});
  for (const Args &args : {Args{"stats", "--by", "task"}, {"stats", "--json"}, {"plan", "--estimate", "--compare"}}) {
    const Run run = user.tasks(args);
    CHECK_THAT(run.out + run.errors, says("1 unreadable line") && !says("CANARY"));
  }
  CHECK_THAT(user.our_files(), says("/work/shop") && !says("CANARY"));
}

}  // namespace cowork::test
