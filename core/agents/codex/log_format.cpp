#include "../logs/format.hpp"
#include "../logs/line.hpp"
#include "base/text.hpp"

namespace cowork::codex {
namespace {

using logs::Event;
using logs::Key;
using logs::key_of;
using logs::Notes;
using logs::Value;
using Kind = Event::Kind;

struct Memory {
  Key ancestor;  // the session that this one descends from, or else itself
  Key turn;      // 0 in the oldest logs
  Key running_total;
  uint32_t first_own_line;
  uint16_t model, provider;
  Speed speed;
  bool has_turn_events, has_usage_records;
};

bool is_log(std::string_view name) { return name.ends_with(".jsonl") || name.ends_with(".jsonl.zst"); }

bool can_skip(std::string_view start) {
  // The line's own type and its payload's both come before any text.
  const size_t payload = start.find(R"("payload":{)");
  if (payload == std::string_view::npos) return false;
  const std::string_view own = start.substr(0, payload);
  return own.ends_with(R"("type":"response_item",)") || own.ends_with(R"("type":"compacted",)") ||
         (own.ends_with(R"("type":"event_msg",)") &&
          start.substr(payload).starts_with(R"("payload":{"type":"item_completed",)"));
}

Tokens tokens_of(Value usage) {
  const uint32_t read = usage["cached_input_tokens"].count();
  const uint32_t written = usage["cache_write_input_tokens"].count();
  return {.input = logs::less(usage["input_tokens"].count(), read + written),
          .output = usage["output_tokens"].count(),
          .cache_read = read,
          .cache_write_5m = written};
}

void read_session(Value session, Notes &notes) {
  logs::Cursor &cursor = notes.cursor;
  auto &memory = notes.memory<Memory>();
  // A second one is the parent's, replayed.
  memory.ancestor = session["forked_from_id"].is_string() ? session["forked_from_id"].key() : session["id"].key();
  if (cursor.session != 0) return;
  cursor.session = session["id"].key();
  cursor.project = notes.name(session["cwd"].text());
  cursor.is_a_subagents = session["thread_source"].text() == "subagent" || session["source"]["subagent"].is_set();
  memory.provider = notes.name(session["model_provider"].text());
  memory.first_own_line = session["subagent_history_start_ordinal"].count();
  if (!cursor.is_a_subagents) return;
  cursor.task = cursor.session;
  const Value spawn = session["parent_thread_id"].is_set() ? session : session["source"]["subagent"]["thread_spawn"];
  notes.add(Kind::offshoot, {.id = spawn["parent_thread_id"].key()});
}

void read_model(Value settings, Notes &notes) {
  auto &memory = notes.memory<Memory>();
  if (settings["model_provider_id"].is_string()) memory.provider = notes.name(settings["model_provider_id"].text());
  if (settings["model"].is_string()) memory.model = notes.model(settings["model"].text(), memory.provider);
}

Speed speed_of(std::string_view tier) {
  if (is_one_of(tier, {"priority", "fast"})) return Speed::fast;
  return tier == "flex" ? Speed::flex : Speed::standard;
}

/// 0 if the payload names no turn.
Key own_turn_of(Value payload, Notes &notes) {
  // Older versions number each session's turns.
  constexpr size_t shortest_unique = 16;
  const Value id = payload["turn_id"];
  const bool is_unique = id.text().empty() || id.text().size() >= shortest_unique;
  return is_unique ? id.key() : key_of(notes.memory<Memory>().ancestor, id.key());
}

/// 0 if the payload does not tell.
Key task_of(Value payload, Notes &notes) {
  if (payload["root_turn_id"].is_string()) return payload["root_turn_id"].key();
  return notes.cursor.is_a_subagents ? 0 : own_turn_of(payload, notes);
}

void start_task(Key task, Notes &notes) {
  if (task != 0 && std::exchange(notes.cursor.task, task) != task)
    notes.add(Kind::prompt, {.id = notes.cursor.session, .status = TaskStatus::running});
}

/// A fork replays it with another time.
void start_unnamed_task(Notes &notes) {
  logs::Cursor &cursor = notes.cursor;
  if (cursor.is_a_subagents) return;
  cursor.task = key_of(key_of(cursor.session, cursor.task), static_cast<Key>(cursor.time_ms));
  notes.add(Kind::prompt, {.id = cursor.session, .may_be_replayed = true});
}

void add_request(Event event, Notes &notes) {
  const auto &memory = notes.memory<Memory>();
  event.speed = memory.speed;
  // The oldest logs do not say when a turn ends.
  event.status = memory.has_turn_events ? TaskStatus::running : TaskStatus::completed;
  notes.add(Kind::request, event);
}

void read_usage_record(Value record, Notes &notes) {
  auto &memory = notes.memory<Memory>();
  if (!record["response_id"].is_string()) throw Error("a usage record has no id");
  memory.has_usage_records = true;
  start_task(task_of(record, notes), notes);
  const Value model = record["model"];
  add_request({.id = record["response_id"].key(),
               .tokens = tokens_of(record["usage"]),
               .model = model.is_string() ? notes.model(model.text(), memory.provider) : memory.model},
              notes);
}

void read_token_count(Value info, Notes &notes) {
  auto &memory = notes.memory<Memory>();
  if (memory.has_usage_records || !info["last_token_usage"].is_set()) return;
  // A count is repeated, and after a compaction made up, with no change in the running total.
  const Value total = info["total_token_usage"];
  const Key so_far = total.is_set() ? key_of(total["input_tokens"].whole(), total["output_tokens"].whole())
                                    : key_of(memory.running_total, 0);
  if (std::exchange(memory.running_total, so_far) == so_far) return;
  // This id is the same where a fork or a subagent replays it.
  add_request({.id = key_of(memory.turn != 0 ? memory.turn : memory.ancestor, so_far),
               .tokens = tokens_of(info["last_token_usage"]),
               .model = memory.model,
               .is_a_stand_in = true},
              notes);
}

void read_event(Value event, Notes &notes) {
  auto &memory = notes.memory<Memory>();
  const std::string_view type = event["type"].text();
  const auto end_with = [&](TaskStatus status) {
    notes.add(Kind::ending,
              {.owner = task_of(event, notes), .duration_ms = event["duration_ms"].count(), .status = status});
  };
  if (type == "token_count") {
    read_token_count(event["info"], notes);
  } else if (type == "thread_settings_applied") {
    read_model(event["thread_settings"], notes);
    memory.speed = speed_of(event["thread_settings"]["service_tier"].text());
  } else if (is_one_of(type, {"task_started", "turn_started"})) {
    memory.has_turn_events = true;
    memory.turn = own_turn_of(event, notes);
    const Key task = task_of(event, notes);
    task == 0 ? start_unnamed_task(notes) : start_task(task, notes);
  } else if (type == "user_message" && !memory.has_turn_events) {
    start_unnamed_task(notes);
  } else if (is_one_of(type, {"task_complete", "turn_complete"})) {
    end_with(event["error"].is_set() ? TaskStatus::failed : TaskStatus::completed);
  } else if (type == "turn_aborted") {
    end_with(TaskStatus::interrupted);
  }
}

void read_line(Value line, Notes &notes) {
  if (line["ordinal"].is_set() && line["ordinal"].whole() < notes.memory<Memory>().first_own_line) return;
  notes.set_time(line["timestamp"]);
  const std::string_view type = line["type"].text();
  const Value payload = line["payload"];
  if (type == "session_meta") read_session(payload, notes);
  if (type == "turn_context") read_model(payload, notes);
  if (type == "token_usage_record") read_usage_record(payload, notes);
  if (type == "event_msg") read_event(payload, notes);
}

}  // namespace
}  // namespace cowork::codex

COWORK_LOG_FORMAT(codex_log) = {.depth = 4,
                                .is_log = cowork::codex::is_log,
                                .can_skip = cowork::codex::can_skip,
                                .read_line = cowork::codex::read_line,
                                .omitted = "interrupted replies"};
