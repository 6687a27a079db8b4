#include "fuzz/parsers.hpp"

#include "agents/front_matter.hpp"
#include "agents/tool_list.hpp"
#include "base/json_parse.hpp"
#include "base/json_write.hpp"
#include "base/masking.hpp"
#include "base/unicode.hpp"
#include "codex/codex.hpp"
#include "cowork/envelope.hpp"
#include "mcp/framing.hpp"
#include "mcp/header_marks.hpp"
#include "plugins/worker.hpp"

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
