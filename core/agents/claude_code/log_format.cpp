#include "../logs/format.hpp"
#include "../logs/line.hpp"
#include "base/files.hpp"
#include "base/text.hpp"

namespace cowork::claude_code {
namespace {

using logs::Event;
using logs::Key;
using logs::Notes;
using logs::Value;
using Kind = Event::Kind;

struct Memory {
  Key version_with_origins;  // the one that was last seen to say where a turn comes from
  Key subagent;
  uint16_t first_project;
};

bool is_log(std::string_view name) { return name.ends_with(".jsonl"); }

bool can_skip(std::string_view start) {
  constexpr std::string_view type_first = R"({"type":")";
  if (start.starts_with(type_first)) {
    const std::string_view rest = start.substr(type_first.size());
    return !is_one_of(rest.substr(0, rest.find('"')), {"user", "assistant", "system"});
  }
  // The first object inside a line says what kind it is.
  const size_t inner = start.find('{', 1);
  return inner != std::string_view::npos && start.substr(0, inner).ends_with(R"("attachment":)");
}

Tokens tokens_of(Value usage) {
  const uint32_t for_an_hour = usage["cache_creation"]["ephemeral_1h_input_tokens"].count();
  return {.input = usage["input_tokens"].count(),
          .output = usage["output_tokens"].count(),
          .cache_read = usage["cache_read_input_tokens"].count(),
          .cache_write_5m = std::max(usage["cache_creation"]["ephemeral_5m_input_tokens"].count(),
                                     logs::less(usage["cache_creation_input_tokens"].count(), for_an_hour)),
          .cache_write_1h = for_an_hour};
}

void read_reply(Value line, Notes &notes, Event event) {
  const Value message = line["message"];
  if (line["isApiErrorMessage"].is_true()) {
    event.status = TaskStatus::failed;
    notes.add(Kind::ending, event);
    return;
  }
  const Value usage = message["usage"];
  if (message["model"].text() == "<synthetic>" || !usage.is_set()) return;
  bool goes_on = is_one_of(message["stop_reason"].text(), {"tool_use", "pause_turn"});
  message["content"].for_each_item([&](Value block) { goes_on = goes_on || block["type"].text() == "tool_use"; });

  for (const Value id : {message["id"], line["requestId"], line["uuid"]})
    event.id = event.id != 0 ? event.id : id.key();
  if (event.id == 0) throw Error("a reply has no id");
  event.tokens = tokens_of(usage);
  event.model = notes.model(message["model"].text());
  event.status = goes_on ? TaskStatus::running : TaskStatus::completed;
  event.speed = usage["speed"].text() == "fast" ? Speed::fast : Speed::standard;
  notes.add(Kind::request, event);
}

/// Nothing for a tool's result.
std::optional<std::string_view> text_of(Value content) {
  std::string_view text = content.text();
  bool is_a_result = false;
  content.for_each_item([&](Value block) {
    is_a_result = is_a_result || block["type"].text() == "tool_result";
    if (text.empty()) text = block["text"].text();
  });
  return is_a_result ? std::nullopt : std::optional(text);
}

void follow_notification(std::string_view text, Notes &notes) {
  constexpr std::string_view tag = "<task-id>";
  const size_t start = text.find(tag);
  if (start == std::string_view::npos) return;
  text.remove_prefix(start + tag.size());
  notes.cursor.task = logs::key_of(text.substr(0, text.find('<')));
  notes.add(Kind::offshoot, {.id = notes.cursor.session});
}

void read_user_line(Value line, Notes &notes, Event event) {
  logs::Cursor &cursor = notes.cursor;
  for (const auto *member : {"agentId", "backgroundTaskId"}) {
    if (const Key job = line["toolUseResult"][member].key(); job != 0)
      notes.add(Kind::launch, {.id = job, .owner = event.owner});
  }
  if (event.is_a_subagents) return;

  const auto text = text_of(line["message"]["content"]);
  const std::string_view origin = line["turnOrigin"].text();
  const Key version = logs::key_of(line["version"].key(), 0);
  Key &version_with_origins = notes.memory<Memory>().version_with_origins;
  if (!origin.empty()) version_with_origins = version;
  const auto starts_with = [&](std::string_view start) { return origin.empty() && text && text->starts_with(start); };
  const bool is_certain = is_one_of(origin, {"human", "sdk"});
  const bool looks_typed = version != version_with_origins && text && !line["isMeta"].is_true() &&
                           !line["isCompactSummary"].is_true() && !starts_with("<local-command-");

  if (!is_certain && (line["interruptedMessageId"].is_set() || starts_with("[Request interrupted"))) {
    notes.add(Kind::ending, {.status = TaskStatus::interrupted});
  } else if (origin == "task_notification" || starts_with("<task-notification>")) {
    follow_notification(text.value_or(""), notes);
  } else if (is_certain || looks_typed) {
    cursor.task = line["uuid"].is_string() ? line["uuid"].key() : logs::key_of(cursor.session, line["timestamp"].key());
    // A command such as /model looks typed too, but is no task unless the model answers it.
    notes.add(Kind::prompt, {.id = cursor.session, .status = is_certain ? TaskStatus::running : TaskStatus::no_task});
  }
}

void read_line(Value line, Notes &notes) {
  const std::string_view type = line["type"].text();
  const bool is_a_duration = type == "system" && line["subtype"].text() == "turn_duration";
  if (type != "user" && type != "assistant" && !is_a_duration) return;
  logs::Cursor &cursor = notes.cursor;
  notes.set_time(line["timestamp"]);
  cursor.session = line["sessionId"].key();
  // The folder follows the shell's `cd`, and the project does not.
  uint16_t &first = notes.memory<Memory>().first_project;
  if (const std::string_view folder = line["cwd"].text(); !folder.empty() && folder != notes.name_at(cursor.project)) {
    cursor.project = first != 0 && lies_in(folder, notes.name_at(first)) ? first : notes.name(folder);
    if (first == 0) first = cursor.project;
  }

  Event event{.is_a_subagents = line["isSidechain"].is_true()};
  if (event.is_a_subagents) event.owner = line["agentId"].key();
  if (event.owner != 0 && std::exchange(notes.memory<Memory>().subagent, event.owner) != event.owner)
    notes.add(Kind::offshoot, {.id = cursor.session, .owner = event.owner});

  if (type == "assistant") read_reply(line, notes, event);
  if (type == "user") read_user_line(line, notes, event);
  // While a subagent is still at work, a later duration will span the whole task.
  if (is_a_duration && line["pendingBackgroundAgentCount"].count() == 0) {
    event.duration_ms = line["durationMs"].count();
    event.omits_waits = true;
    notes.add(Kind::ending, event);
  }
}

}  // namespace
}  // namespace cowork::claude_code

COWORK_LOG_FORMAT(claude_code_log) = {.depth = 6,
                                      .is_log = cowork::claude_code::is_log,
                                      .can_skip = cowork::claude_code::can_skip,
                                      .line_start = R"({"parentUuid":)",
                                      .read_line = cowork::claude_code::read_line,
                                      .omitted = "titles, compaction and interrupted replies"};
