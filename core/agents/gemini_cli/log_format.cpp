#include "../logs/format.hpp"
#include "../logs/line.hpp"
#include "base/text.hpp"

// The edits that follow a message are not applied, since they drop messages that were paid for.
namespace cowork::gemini_cli {
namespace {

using logs::Event;
using logs::Key;
using logs::Notes;
using logs::Value;
using Kind = Event::Kind;

struct Memory {
  Key task_before;
  Key doubted_prompt, doubted_reply;  // a pair that was taken for a summary of the conversation
  bool is_unanswered;                 // the prompt has no reply yet
  bool is_waiting;                    // the task has no last reply yet
};

bool is_log(std::string_view name) { return name.ends_with(".jsonl") || name.ends_with(".json"); }

bool can_skip(std::string_view start) { return start.starts_with(R"({"$set":)") || start.starts_with(R"({"$patch":)"); }

void read_session(Value session, Notes &notes) {
  logs::Cursor &cursor = notes.cursor;
  if (cursor.session != 0) return;
  cursor.session = session["sessionId"].key();
  cursor.is_a_subagents = session["kind"].text() == "subagent";
  notes.set_time(session["startTime"]);
  if (!cursor.is_a_subagents) return;
  cursor.task = cursor.session;
  notes.add(Kind::offshoot, {.id = logs::key_of(notes.path.parent_path().filename().native())});
}

void read_user_message(Value message, Notes &notes) {
  logs::Cursor &cursor = notes.cursor;
  std::string_view text = message["content"].text();
  bool is_a_result = false;
  message["content"].for_each_item([&](Value part) {
    is_a_result = is_a_result || part["functionResponse"].is_set();
    if (text.empty()) text = part.is_string() ? part.text() : part["text"].text();
  });
  const bool is_the_agents_own = text.starts_with("<session_context>") || text.starts_with("<state_snapshot>");
  auto &memory = notes.memory<Memory>();
  if (is_the_agents_own) memory.is_unanswered = false;
  // Within a task, an image with no text is what a tool read.
  if (is_a_result || is_the_agents_own || cursor.is_a_subagents || (text.empty() && memory.is_waiting)) return;
  memory.task_before = std::exchange(cursor.task, message["id"].key());
  memory.is_waiting = true;
  memory.is_unanswered = true;
  // It is no task if it turns out to be a summary of the conversation.
  notes.add(Kind::prompt, {.id = cursor.session});
}

void read_reply(Value reply, Notes &notes) {
  logs::Cursor &cursor = notes.cursor;
  auto &memory = notes.memory<Memory>();
  const Key id = reply["id"].key();
  const Value tokens = reply["tokens"];
  if (id == 0) throw Error("a reply has no id");
  if (std::exchange(memory.is_unanswered, false) && !tokens.is_set() && !reply["toolCalls"].is_set()) {
    memory.doubted_prompt = std::exchange(cursor.task, memory.task_before);
    memory.doubted_reply = id;
    memory.is_waiting = false;
  }
  if (!tokens.is_set()) return;
  // Its tokens came only with a later copy, so it was a real reply after all.
  if (std::exchange(memory.doubted_reply, 0) == id) cursor.task = memory.doubted_prompt;

  memory.is_waiting = false;
  reply["toolCalls"].for_each_item([&](Value call) {
    memory.is_waiting = true;
    if (call["agentId"].is_string()) notes.add(Kind::launch, {.id = call["agentId"].key()});
  });
  const uint32_t cached = tokens["cached"].count();
  notes.add(Kind::request, {.id = id,
                            .tokens = {.input = logs::less(tokens["input"].count(), cached) + tokens["tool"].count(),
                                       .output = tokens["output"].count() + tokens["thoughts"].count(),
                                       .cache_read = cached},
                            .model = notes.model(reply["model"].text()),
                            .status = memory.is_waiting ? TaskStatus::running : TaskStatus::completed});
}

void end_if_waiting(TaskStatus status, Notes &notes) {
  auto &memory = notes.memory<Memory>();
  if (memory.is_waiting) notes.add(Kind::ending, {.status = status});
  // After a mere notice, the task can still fail.
  memory.is_waiting = memory.is_waiting && status != TaskStatus::failed;
}

void read_message(Value message, Notes &notes) {
  const std::string_view type = message["type"].text();
  notes.set_time(message["timestamp"]);
  if (type == "user") read_user_message(message, notes);
  if (type == "gemini") read_reply(message, notes);
  if (type == "info") end_if_waiting(TaskStatus::interrupted, notes);
  if (type == "error" || message["$rewindTo"].is_set()) end_if_waiting(TaskStatus::failed, notes);
}

void read_line(Value line, Notes &notes) {
  if (line["sessionId"].is_string()) read_session(line, notes);
  // An older log is one value, with all its messages.
  line["messages"].for_each_item([&](Value message) { read_message(message, notes); });
  read_message(line, notes);
}

}  // namespace
}  // namespace cowork::gemini_cli

COWORK_LOG_FORMAT(gemini_cli_log) = {.depth = 4,
                                     .is_log = cowork::gemini_cli::is_log,
                                     .can_skip = cowork::gemini_cli::can_skip,
                                     .line_start = R"({"id":")",
                                     .read_line = cowork::gemini_cli::read_line,
                                     .omitted = "routing, compression and interrupted replies"};
