#pragma once

#include <string>

#include "agents/ledger.hpp"

// Lines as the agents log them, each with its line end. `more` is members of the line, each followed by a comma.
namespace cowork::test {

/// A session's clock, which moves on a second with each line.
struct LogWriter {
  std::string session = "session", project = "/work/shop";
  int64_t time_ms = 1'790'000'000'000;

 protected:
  std::string next_time();
};

struct ClaudeLog : LogWriter {
  std::string subagent;

  std::string prompt(std::string_view id, std::string_view text = "CANARY");
  /// `content` is JSON.
  std::string user(std::string_view id, std::string_view content, std::string_view more = "");
  std::string tool_result(std::string_view text, std::string_view result_members = "");
  std::string reply(std::string_view id, std::string_view model, Tokens tokens, bool is_last = true,
                    std::string_view text = "CANARY", std::string_view speed = "standard");
  std::string duration(int duration_ms, std::string_view more = "");
  std::string attachment(std::string_view text);
  std::string line(std::string_view type, std::string_view more, std::string_view id = "");
};

struct CodexLog : LogWriter {
  std::string meta(std::string_view more = "");
  std::string event(std::string_view type, std::string_view more = "");
  std::string turn(std::string_view type, std::string_view id, std::string_view more = "");
  std::string context(std::string_view model);
  std::string record(std::string_view id, std::string_view root_turn, std::string_view model, Tokens tokens);
  /// The running total rises by `tokens`.
  std::string count(Tokens tokens);
  std::string line(std::string_view type, std::string_view payload_members);

  Tokens total;
  int ordinal = 0;
};

struct GeminiLog : LogWriter {
  std::string header(std::string_view kind = "main");
  std::string prompt(std::string_view id, std::string_view text = "CANARY");
  std::string reply(std::string_view id, std::string_view model, Tokens tokens, std::string_view more = "");
  std::string message(std::string_view type, std::string_view id, std::string_view more);
};

}  // namespace cowork::test
