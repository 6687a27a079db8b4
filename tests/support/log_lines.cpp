#include "support/log_lines.hpp"

#include "base/iso_time.hpp"
#include "base/text.hpp"

namespace cowork::test {
namespace {

std::string member(std::string_view key, std::string_view text) { return concat('"', key, "\":\"", text, "\","); }
std::string number(std::string_view key, int64_t value) { return concat('"', key, "\":", value, ','); }

std::string braced(std::string_view members) {
  return concat('{', members.substr(0, members.size() - (members.ends_with(',') ? 1 : 0)), '}');
}

std::string object(std::string_view key, std::string_view members) {
  return concat('"', key, "\":", braced(members), ',');
}

std::string codex_usage(Tokens tokens) {
  return number("input_tokens", static_cast<int64_t>(tokens.sent())) +
         number("cached_input_tokens", tokens.cache_read) + number("cache_write_input_tokens", tokens.cache_write_5m) +
         number("output_tokens", tokens.output) + number("reasoning_output_tokens", tokens.output / 2) +
         number("total_tokens", static_cast<int64_t>(tokens.total()));
}

}  // namespace

std::string LogWriter::next_time() { return member("timestamp", replace_all(iso_time(time_ms += 1000), "Z", ".000Z")); }

std::string ClaudeLog::line(std::string_view type, std::string_view more, std::string_view id) {
  const std::string own_id = id.empty() ? concat(session, subagent, time_ms) : std::string(id);
  return braced(concat(R"("parentUuid":null,"isSidechain":)", subagent.empty() ? "false," : "true,",
                       subagent.empty() ? "" : member("agentId", subagent), more, member("type", type),
                       member("uuid", own_id), next_time(), member("userType", "external"), member("entrypoint", "cli"),
                       member("cwd", project), member("sessionId", session), member("version", "2.1.358"),
                       member("gitBranch", "main"))) +
         '\n';
}

std::string ClaudeLog::user(std::string_view id, std::string_view content, std::string_view more) {
  return line("user", concat(object("message", concat(member("role", "user"), "\"content\":", content)), more), id);
}

std::string ClaudeLog::prompt(std::string_view id, std::string_view text) {
  return user(id, concat('"', text, '"'), member("turnOrigin", "human"));
}

std::string ClaudeLog::tool_result(std::string_view text, std::string_view result_members) {
  return user(
      "",
      concat('[', braced(member("tool_use_id", "toolu_1") + member("type", "tool_result") + member("content", text)),
             ']'),
      object("toolUseResult", concat(result_members, member("stdout", text))));
}

std::string ClaudeLog::reply(std::string_view id, std::string_view model, Tokens tokens, bool is_last,
                             std::string_view text, std::string_view speed) {
  const std::string usage =
      number("input_tokens", tokens.input) +
      number("cache_creation_input_tokens", tokens.cache_write_5m + tokens.cache_write_1h) +
      number("cache_read_input_tokens", tokens.cache_read) + number("output_tokens", tokens.output) +
      object("server_tool_use", number("web_search_requests", 0) + number("web_fetch_requests", 0)) +
      member("service_tier", "standard") +
      object("cache_creation", number("ephemeral_1h_input_tokens", tokens.cache_write_1h) +
                                   number("ephemeral_5m_input_tokens", tokens.cache_write_5m)) +
      member("speed", speed);
  const std::string message =
      concat(member("id", id), member("type", "message"), member("role", "assistant"), member("model", model),
             "\"content\":[", braced(member("type", "text") + member("text", text)), "],",
             member("stop_reason", is_last ? "end_turn" : "tool_use"), object("usage", usage));
  return line("assistant", object("message", message) + member("requestId", concat("req_", id)));
}

std::string ClaudeLog::duration(int duration_ms, std::string_view more) {
  return line("system", concat(member("subtype", "turn_duration"), number("durationMs", duration_ms), more));
}

std::string ClaudeLog::attachment(std::string_view text) {
  return line("attachment", object("attachment", member("type", "file") + member("content", text)));
}

std::string CodexLog::line(std::string_view type, std::string_view payload_members) {
  return braced(concat(next_time(), number("ordinal", ordinal++), member("type", type),
                       object("payload", payload_members))) +
         '\n';
}

std::string CodexLog::meta(std::string_view more) {
  return line("session_meta",
              concat(member("id", session), member("cwd", project), member("model_provider", "openai"), more));
}

std::string CodexLog::event(std::string_view type, std::string_view more) {
  return line("event_msg", concat(member("type", type), more));
}

std::string CodexLog::turn(std::string_view type, std::string_view id, std::string_view more) {
  return event(type, concat(member("turn_id", id), member("root_turn_id", id), more));
}

std::string CodexLog::context(std::string_view model) { return line("turn_context", member("model", model)); }

std::string CodexLog::record(std::string_view id, std::string_view root_turn, std::string_view model, Tokens tokens) {
  return line("token_usage_record", member("root_turn_id", root_turn) + member("response_id", id) +
                                        member("model", model) + object("usage", codex_usage(tokens)));
}

std::string CodexLog::count(Tokens tokens) {
  total = {total.input + tokens.input, total.output + tokens.output, total.cache_read + tokens.cache_read,
           total.cache_write_5m + tokens.cache_write_5m};
  return event("token_count", object("info", object("total_token_usage", codex_usage(total)) +
                                                 object("last_token_usage", codex_usage(tokens))));
}

std::string GeminiLog::header(std::string_view kind) {
  return braced(member("sessionId", session) + member("projectHash", "0") + member("startTime", iso_time(time_ms)) +
                member("kind", kind)) +
         '\n';
}

std::string GeminiLog::message(std::string_view type, std::string_view id, std::string_view more) {
  return braced(concat(member("id", id), next_time(), member("type", type), more)) + '\n';
}

std::string GeminiLog::prompt(std::string_view id, std::string_view text) {
  return message("user", id, concat("\"content\":[", braced(member("text", text)), "],"));
}

std::string GeminiLog::reply(std::string_view id, std::string_view model, Tokens tokens, std::string_view more) {
  const std::string counts = number("input", static_cast<int64_t>(tokens.sent())) +
                             number("output", tokens.output - tokens.output / 2) + number("cached", tokens.cache_read) +
                             number("thoughts", tokens.output / 2) + number("tool", 0) +
                             number("total", static_cast<int64_t>(tokens.total()));
  return message("gemini", id,
                 concat(member("content", "CANARY"), object("tokens", counts), member("model", model), more));
}

}  // namespace cowork::test
