#include "fuzz/parsers.hpp"

#include "agents/front_matter.hpp"
#include "agents/tool_list.hpp"
#include "base/iso_time.hpp"
#include "base/json_parse.hpp"
#include "base/json_write.hpp"
#include "base/masking.hpp"
#include "base/unicode.hpp"
#include "codex/codex.hpp"
#include "cowork/envelope.hpp"
#include "logs/assembly.hpp"
#include "logs/format.hpp"
#include "logs/line.hpp"
#include "mcp/framing.hpp"
#include "mcp/header_marks.hpp"
#include "plugins/worker.hpp"
#include "review/judge.hpp"
#include "review/take_inventory.hpp"

COWORK_LOG_FORMAT(claude_code_log);
COWORK_LOG_FORMAT(codex_log);
COWORK_LOG_FORMAT(gemini_cli_log);

namespace cowork::test {
namespace {

void require(bool holds, const char *invariant) {
  if (!holds) throw std::logic_error(invariant);
}

std::string events_in(std::string_view input, size_t piece_bytes) {
  std::string events;
  EventStream stream;
  for (size_t at = 0; at < input.size(); at += piece_bytes) {
    stream.feed(input.substr(at, piece_bytes), [&](auto name, auto data) { events += concat(name, '\0', data, '\0'); });
  }
  return events;
}

void read_as_log(const logs::Format &format, std::string_view input) {
  logs::Extract extract;
  const Path path = "session/log.jsonl";
  logs::Notes notes(extract, path);
  simdjson::dom::parser parser;
  for (const std::string_view line : split(input, '\n')) {
    const auto parsed = parser.parse(line.data(), line.size());
    if (!format.can_skip(line) && parsed.is_object()) format.read_line(logs::Value(parsed.value_unsafe()), notes);
  }
  const auto requests_in = [&](size_t copies) {
    return logs::assemble(std::vector(copies, logs::LogFile{&extract}), 0).requests.size();
  };
  require(requests_in(1) == requests_in(2), "a copy of a log adds no request");
}

/// Every agent's file has the same bytes.
class OneText final : public review::Tree {
 public:
  explicit OneText(std::string_view text) : text_(text) {
    paths_ = {".claude/agents/a.md",
              ".claude/settings.json",
              ".codex/config.toml",
              ".codex/rules/a.rules",
              ".gemini/policies/a.toml",
              ".mcp.json",
              "Makefile",
              "a.sh"};
  }

 private:
  Node node_at(const std::string &path) override {
    return {lists(path) ? Node::Kind::file : lists_below(path) ? Node::Kind::folder : Node::Kind::absent};
  }
  std::string content_of(const std::string & /*path*/, const Node & /*node*/) override { return std::string(text_); }
  std::string_view text_;
};

void review_as_a_project(std::string_view input) {
  OneText tree(input);
  const review::Inventory inventory = review::take_inventory(tree, dialects());
  require(review::judge(inventory, inventory).empty(), "no change gives no finding");
  for (const auto &findings : {review::judge({}, inventory), review::judge(inventory, {})}) {
    for (const review::Finding &finding : findings)
      require(is_utf8(compact_json(finding.to_json())), "a finding can be written");
  }
}

void parse(std::string_view parser, std::string_view input) {
  if (parser == "front-matter") {
    require(is_utf8(clip(read_front_matter(input)["description"], 500)), "a description is UTF-8");
  } else if (parser == "event-stream") {
    require(events_in(input, 1) == events_in(input, input.size()), "how a stream is cut does not matter");
  } else if (parser == "json-rpc") {
    for (const Json &message : read_messages(input)) {
      const auto again = try_parse_json(pretty_json(message));
      require(again && canonical_json(*again) == canonical_json(message), "JSON reads back as it was written");
      summarise_tools(message["result"]["tools"], 0);
      has_sound_header_marks(message["result"]["tools"].at(0));
    }
  } else if (parser == "masking") {
    const std::string text = repaired_utf8(input);
    require(is_utf8(masked_text(text)) && is_utf8(masked_value(text)), "masking cuts no character");
    require(masked_words({text, text}).size() == 2, "masking keeps each word");
  } else if (parser == "prefix-rules") {
    for (const PermissionRule &rule : codex::prefix_rules_in(input, "a.rules"))
      require(is_one_of(rule.decision, {"allow", "ask", "deny"}), "a rule has one of three decisions");
  } else if (parser == "logs") {
    for (const auto *format : {&claude_code_log, &codex_log, &gemini_cli_log}) read_as_log(*format, input);
  } else if (parser == "review") {
    review_as_a_project(input);
  } else if (parser == "iso-time") {
    if (const int64_t time_ms = parse_iso_time(input).value_or(0); time_ms > 0 && time_ms < 250'000'000'000'000)
      require(parse_iso_time(iso_time(time_ms)) == time_ms - time_ms % 1000, "a time reads back as it was written");
  } else if (parser == "envelope") {
    require(cowork_os::Envelope::parse(input).tag.size() == 16, "a tag has 16 bytes");
  } else {
    require(parser == "worker-output", "the parser exists");
    Outcome outcome;
    WorkerOutput().feed(input, [&](Event event) { outcome.record(std::move(event)); });
  }
}

}  // namespace

bool run_parser(std::string_view parser, std::string_view input) {
  try {
    parse(parser, input);
    return true;
  } catch (const Error &) {
    return false;
  }
}

}  // namespace cowork::test
