#include <fstream>
#include <random>
#include <thread>

#include "base/files.hpp"
#include "bench/suites.hpp"
#include "support/log_lines.hpp"

namespace cowork::bench {
namespace {

/// Sessions of a few prompts, each of which takes a few tools. Most bytes are in a few long lines, as in real logs.
class Sessions {
 public:
  explicit Sessions(unsigned seed) : random_(seed) {
    const std::vector<std::string_view> words = {
        "const ",     "value", " = ",        "read(file);\\n", "  ",  "\\\"name\\\"", "return ", "{\\n",    "}\\n",
        "// größer ", "\\t",   "the tests ", "src/app",        ".ts", "import ",      "error",   " passed", "→"};
    while (words_.size() < 400'000) {
      starts_.push_back(words_.size());
      words_ += words[random_() % words.size()];
    }
  }

  std::string claude_code(const std::string &session) {
    test::ClaudeLog log{start_of(session)};
    std::string lines;
    for (int i = 0; i < 10; ++i) lines += log.attachment(text(15'000));
    for_each_request([&](const std::string &task) { lines += log.prompt(task, text(200)); },
                     [&](const std::string &id, bool is_last) {
                       const Tokens used = tokens();
                       for (int block = 0; block < 2; ++block)
                         lines += log.reply(id, "claude-sonnet-4-6", used, is_last, text(400));
                       lines += is_last ? log.duration(60'000) : log.tool_result(text(2500));
                       for (int i = 0; i < 2; ++i) lines += log.attachment(text(300));
                     });
    return lines;
  }

  std::string codex(const std::string &session) {
    test::CodexLog log{start_of(session)};
    const auto holding = [&](size_t bytes) { return concat(R"("output":")", text(bytes), '"'); };
    std::string lines = log.meta(holding(15'000));
    std::string turn;
    for_each_request(
        [&](const std::string &task) {
          lines += log.turn("task_started", turn = task);
          lines += log.context("gpt-5.5");
        },
        [&](const std::string &id, bool is_last) {
          const Tokens used = tokens();
          lines += log.line("response_item", holding(1500));
          lines += log.record(id, turn, "gpt-5.5", used);
          lines += log.event("item_completed", holding(2500));
          lines += log.line("response_item", holding(2500));
          lines += log.count(used);
          if (is_last) lines += log.turn("task_complete", turn);
        });
    return lines;
  }

  std::string gemini_cli(const std::string &session) {
    test::GeminiLog log{start_of(session)};
    std::string lines = log.header();
    for_each_request(
        [&](const std::string &task) { lines += log.prompt(task, text(200)); },
        [&](const std::string &id, bool is_last) {
          const Tokens used = tokens();
          lines += log.reply(id, "gemini-2.5-pro", used) + R"({"$set":{"lastUpdated":"2026-09-21"}})" + '\n';
          if (is_last) return;
          const std::string result = concat(R"([{"functionResponse":{"output":")", text(3500), "\"}}]");
          lines += log.reply(id, "gemini-2.5-pro", used, concat(R"("toolCalls":[{"result":)", result, "}]"));
          lines += log.message("user", id + 'r', "\"content\":" + result);
        });
    return lines;
  }

 private:
  test::LogWriter start_of(const std::string &session) {
    test::LogWriter start;
    start.session = session;
    start.project = concat("/work/", random_() % 20);
    start.time_ms = now_epoch_ms() - static_cast<int64_t>(1 + random_() % 28) * 86'400'000;
    return start;
  }

  template <typename OnPrompt, typename OnRequest>
  void for_each_request(const OnPrompt &on_prompt, const OnRequest &on_request) {
    for (auto prompts = 1 + random_() % 19; prompts > 0; --prompts) {
      on_prompt(concat("prompt-000000000-", ++ids_));
      for (auto left = 1 + random_() % 14; left > 0; --left) on_request(concat("msg_", ++ids_), left == 1);
    }
  }

  std::string_view text(size_t median_bytes) {
    const double factor = std::lognormal_distribution<>(0, 1)(random_);
    const auto words =
        std::min(starts_.size() / 2, static_cast<size_t>(factor * static_cast<double>(median_bytes) / 6));
    const size_t first = random_() % (starts_.size() / 2);
    return std::string_view(words_).substr(starts_[first], starts_[first + words] - starts_[first]);
  }

  Tokens tokens() {
    const auto below = [&](uint32_t most) { return 1 + static_cast<uint32_t>(random_() % most); };
    return {below(500), below(2000), below(150'000)};
  }

  std::mt19937 random_;
  std::string words_;
  std::vector<size_t> starts_;
  size_t ids_ = 0;
};

struct Logs {
  std::string agent, name, peers_name;
  Path folder;
  std::string (Sessions::*session)(const std::string &);
};

struct LogUser : TestProfile {
  LogUser(const Logs &logs, unsigned seed) : logs_(logs), sessions_(seed) { environment.erase("COWORK_USER_DATA_DIR"); }

  void grow_to(size_t bytes) {
    while (bytes_ < bytes) {
      const std::string session = concat("session-", ++count_);
      const std::string lines = (sessions_.*logs_.session)(session);
      write_file_atomically(last_ = home / logs_.folder / (session + ".jsonl"), lines, WriteMode::replace_cache);
      bytes_ += lines.size();
    }
    sync();
    std::this_thread::sleep_for(600ms);
  }

  [[nodiscard]] Launch stats() const { return launch({"tasks", "stats", "--agent", logs_.agent, "--json"}); }
  [[nodiscard]] Case first_run() const {
    return {stats(), [&] { std::filesystem::remove_all(home / ".cache"); }};
  }
  [[nodiscard]] Case after_growth() const {
    return {stats(), [&] {
              test::ClaudeLog log;
              std::ofstream(last_, std::ios::app)
                  << log.reply(concat(now_epoch_ms()), "claude-sonnet-4-6", {1, 1}, true, std::string(4000, 'x'));
            }};
  }
  /// Each file once, on both cores, and nothing else.
  [[nodiscard]] Case bare_reading() const {
    return {launch_other(test::tool("sh"),
                         {"-c", R"(find "$0" -type f -print0 | xargs -0 -P 2 -n 100 cat)", home / logs_.folder})};
  }
  [[nodiscard]] Launch peer() const {
    // Its own program, without the Node.js script that starts it.
    const Path native =
        std::filesystem::directory_iterator(test::build_folder() / "peers/node_modules/@ccusage")->path() /
        "bin/ccusage";
    std::filesystem::permissions(native, std::filesystem::perms::owner_exec, std::filesystem::perm_options::add);
    return launch_other(native, {logs_.peers_name, "daily", "--json", "--offline"});
  }

  void require_same_totals() const {
    const Json ours = test::Running(stats()).finish().json();
    const Json theirs = test::Running(peer()).finish().json();
    for (const auto *kind : {"inputTokens", "cacheReadTokens"}) {
      if (!ours["totals"][kind].equals(theirs["totals"][kind]))
        throw Error("ccusage has other ", kind, " for ", logs_.name);
    }
  }

 private:
  const Logs &logs_;
  Sessions sessions_;
  size_t bytes_ = 0, count_ = 0;
  Path last_;
};

constexpr size_t usual_bytes = 500'000'000;

void judge_claude_code(Scorecard &scores, LogUser &user, double first_ms, double peers_ms) {
  const Launch plan = user.launch({"tasks", "plan", "--estimate", "--model", "claude-sonnet-4-6"});
  const auto times = median_times({{user.stats()}, {plan}, {user.launch({"agents"})}, node_start()}, 31);
  scores.at_least("A repeat, times as fast as ccusage", peers_ms / times[0], 25);
  scores.at_least("A repeat after one log has grown, times as fast as ccusage",
                  peers_ms / median_times({user.after_growth()}, 31)[0], 25);
  Scorecard::note("`tasks stats` on them, repeat run, in Node starts", times[0] / times[3]);
  Scorecard::note("`tasks plan` on them, repeat run, in Node starts", times[1] / times[3]);
  Scorecard::note("`agents` with them, repeat run, in Node starts", times[2] / times[3]);
  user.grow_to(10 * usual_bytes);
  scores.at_most("A first run on 5 GB, against 500 MB", median_times({user.first_run()}, 5)[0] / first_ms, 12);
  Scorecard::note("A repeat on 5 GB, in Node starts", median_times({{user.stats()}}, 9)[0] / times[3]);
}

}  // namespace

void logs_suite(Scorecard &scores, unsigned seed) {
  const std::vector<Logs> all = {
      {"codex", "Codex", "codex", ".codex/sessions/2027/01/01", &Sessions::codex},
      {"gemini-cli", "Gemini CLI", "gemini", ".gemini/tmp/work/chats", &Sessions::gemini_cli},
      {"claude-code", "Claude Code", "claude", ".claude/projects/work", &Sessions::claude_code}};
  for (const Logs &logs : all) {
    LogUser user(logs, seed);
    user.grow_to(usual_bytes);
    user.require_same_totals();
    const auto times = median_times({user.first_run(), {user.peer()}, user.bare_reading()}, 9);
    const std::string what = concat("A first `tasks stats` for ", logs.name, ", ");
    scores.at_least(what + "times as fast as ccusage", times[1] / times[0], 2);
    Scorecard::note(what + "share of the speed of only reading", times[2] / times[0]);
    user.first_run().prepare();
    scores.at_most(what + "peak memory, in MB", peak_megabytes(user.stats()), 60);
    if (&logs == &all.back()) judge_claude_code(scores, user, times[0], times[1]);
  }
}

}  // namespace cowork::bench
