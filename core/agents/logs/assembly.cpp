#include "assembly.hpp"

#include <algorithm>
#include <bit>
#include <map>
#include <unordered_map>

#include "base/numbering.hpp"
#include "base/text.hpp"
#include "base/unicode.hpp"

namespace cowork::logs {
namespace {

using Kind = Event::Kind;
constexpr uint32_t none = UINT32_MAX;

/// Numbers keys from 0. With a node for each of a million keys, std::unordered_map takes most of a run.
class KeyTable {
 public:
  explicit KeyTable(size_t most_keys) : slots_(std::bit_ceil(2 * most_keys + 1), none) { keys_.reserve(most_keys); }

  uint32_t number_of(Key key) {
    size_t at = key & (slots_.size() - 1);
    while (slots_[at] != none && keys_[slots_[at]] != key) at = (at + 1) & (slots_.size() - 1);
    if (slots_[at] == none) {
      slots_[at] = static_cast<uint32_t>(keys_.size());
      keys_.push_back(key);
    }
    return slots_[at];
  }

 private:
  std::vector<uint32_t> slots_;
  std::vector<Key> keys_;
};

/// What is known of a task while its events are gone through.
struct Draft {
  int64_t status_at_ms = INT64_MIN, active_until_ms = INT64_MIN;
  int64_t duration_at_ms = INT64_MIN;
  std::pair<bool, int64_t> model_from = {true, INT64_MAX};  // whether from a subagent, and when
  bool has_own_records = false, may_be_replayed = false;
};

struct Start {
  std::pair<Key, int64_t> session_and_time;
  uint32_t task;
};

/// Whose a subagent or a background job is.
struct Parent {
  Key owner = 0;  // by a launch
  int64_t launched_ms = INT64_MAX;
  Key session = 0;
  int64_t seen_ms = INT64_MAX;
};

class Assembly {
 public:
  explicit Assembly(std::span<const LogFile> files) : files_(files) {}

  Ledger finish(int64_t now_ms) {
    size_t requests = 0;
    bool has_stand_ins = false;
    for_each_event([&](const Event &event) {
      requests += event.kind == Kind::request ? 1 : 0;
      has_stand_ins |= event.is_a_stand_in;
      note_start(event);
    });
    if (!parents_.empty()) std::ranges::stable_sort(starts_, {}, &Start::session_and_time);
    ledger_.requests.reserve(requests);
    KeyTable by_id(requests);
    for_each_event([&](const Event &event) {
      if (event.kind == Kind::request && !event.is_a_stand_in) add_request(event, by_id);
      if (event.kind == Kind::ending) add_ending(event);
    });
    const auto add_stand_in = [&](const Event &event) {
      if (!event.is_a_stand_in) return;
      const uint32_t task = task_of(event);
      if (!drafts_[task].has_own_records) add_request(event, by_id);
    };
    if (has_stand_ins) for_each_event(add_stand_in);
    for (size_t i = 0; i < ledger_.requests.size(); ++i) credit(ledger_.requests[i], is_a_subagents_[i]);
    for (size_t i = 0; i < ledger_.tasks.size(); ++i) settle(ledger_.tasks[i], drafts_[i], now_ms);
    ledger_.models = models_.take();
    ledger_.projects = projects_.take();
    return std::move(ledger_);
  }

 private:
  template <typename Visit>
  void for_each_event(const Visit &visit) {
    for (const LogFile &file : files_) {
      file_ = &file;
      last_task_ = none;
      files_models_.assign(file.extract->names.size(), none);
      std::ranges::for_each(file.extract->all_events(), visit);
    }
  }

  uint32_t model_of(const Event &event) {
    uint32_t &index = files_models_.at(event.model);
    if (index != none) return index;
    const auto parts = split(file_->extract->names[event.model], '\n');
    return index = models_.number_of(
               {parts[0].empty() ? "unknown" : clip(parts[0], 200), parts.size() > 1 ? clip(parts[1], 60) : ""});
  }

  uint32_t add_task(const Event &event) {
    const std::string_view project = event.project == 0 ? file_->project : file_->extract->names.at(event.project);
    ledger_.tasks.push_back({.started_ms = event.time_ms, .project = projects_.number_of(std::string(project))});
    drafts_.emplace_back();
    return static_cast<uint32_t>(drafts_.size() - 1);
  }

  void note_start(const Event &event) {
    if (event.kind == Kind::prompt) {
      const auto [known, is_new] = prompts_.try_emplace(event.owner, 0);
      if (is_new) known->second = add_task(event);
      Ledger::Task &task = ledger_.tasks[known->second];
      task.started_ms = std::min(task.started_ms, event.time_ms);
      task.status = std::max(task.status, event.status);
      drafts_[known->second].may_be_replayed = event.may_be_replayed;
      starts_.push_back({{event.id, event.time_ms}, known->second});
    } else if (event.kind == Kind::launch) {
      // Going on with a subagent later names it again.
      Parent &parent = parents_[event.id];
      if (event.time_ms < parent.launched_ms)
        std::tie(parent.owner, parent.launched_ms) = std::tuple(event.owner, event.time_ms);
    } else if (event.kind == Kind::offshoot) {
      Parent &parent = parents_[event.owner];
      if (event.time_ms < parent.seen_ms)
        std::tie(parent.session, parent.seen_ms) = std::tuple(event.id, event.time_ms);
    }
  }

  [[nodiscard]] uint32_t prompt_behind(Key owner) const {
    // A damaged log could make two subagents launch each other.
    constexpr int deepest = 32;
    for (int depth = 0; depth < deepest; ++depth) {
      if (const auto task = prompts_.find(owner); task != prompts_.end()) return task->second;
      const auto found = parents_.find(owner);
      if (found == parents_.end()) break;
      const Parent &parent = found->second;
      if (parent.owner != 0 && parent.owner != owner) {
        owner = parent.owner;
        continue;
      }
      const auto later =
          std::ranges::upper_bound(starts_, std::pair(parent.session, parent.seen_ms), {}, &Start::session_and_time);
      if (later != starts_.begin() && std::prev(later)->session_and_time.first == parent.session)
        return std::prev(later)->task;
      owner = parent.session;
    }
    return none;
  }

  uint32_t task_of(const Event &event) {
    if (last_task_ != none && event.owner == last_owner_ && event.owner != 0) return last_task_;
    last_owner_ = event.owner;
    last_task_ = prompt_behind(event.owner);
    if (last_task_ != none) return last_task_;
    const auto [stray, is_new] = strays_.try_emplace({file_, event.project}, 0);
    if (is_new) stray->second = add_task(event);
    return last_task_ = stray->second;
  }

  /// Whether it only holds requests whose prompt is lost. Those come after all real tasks.
  [[nodiscard]] bool is_stray(uint32_t task) const { return task >= prompts_.size(); }

  void note_status(const Event &event, uint32_t task) {
    Draft &draft = drafts_[task];
    draft.active_until_ms = std::max(draft.active_until_ms, event.time_ms);
    if (event.is_a_subagents || event.status == TaskStatus::no_task || event.time_ms < draft.status_at_ms) return;
    draft.status_at_ms = event.time_ms;
    if (!is_stray(task)) ledger_.tasks[task].status = event.status;
  }

  void add_ending(const Event &event) {
    const uint32_t index = task_of(event);
    note_status(event, index);
    if (event.is_a_subagents || event.duration_ms == 0 || event.time_ms < drafts_[index].duration_at_ms) return;
    drafts_[index].duration_at_ms = event.time_ms;
    ledger_.tasks[index].duration_ms = event.duration_ms;
    ledger_.tasks[index].includes_waits = !event.omits_waits;
  }

  void add_request(const Event &event, KeyTable &by_id) {
    const Ledger::Request copy{.time_ms = event.time_ms,
                               .tokens = event.tokens,
                               .task = task_of(event),
                               .model = model_of(event),
                               .speed = event.speed};
    drafts_[copy.task].has_own_records |= !event.is_a_stand_in;
    const uint32_t index = by_id.number_of(event.id);
    if (index == ledger_.requests.size()) {
      ledger_.requests.push_back(copy);
      is_a_subagents_.push_back(event.is_a_subagents);
    }
    // A copy may have lost its counts, or its prompt, and a subagent may replay what its parent asked.
    Ledger::Request &kept = ledger_.requests[index];
    if (copy.tokens.total() > kept.tokens.total())
      std::tie(kept.tokens, kept.model, kept.speed) = std::tuple(copy.tokens, copy.model, copy.speed);
    if (std::tuple(is_stray(copy.task), event.is_a_subagents, copy.time_ms) <
        std::tuple(is_stray(kept.task), bool(is_a_subagents_[index]), kept.time_ms)) {
      std::tie(kept.task, kept.time_ms) = std::tuple(copy.task, copy.time_ms);
      is_a_subagents_[index] = event.is_a_subagents;
    }
    if (copy.task == kept.task) note_status(event, copy.task);
  }

  void credit(const Ledger::Request &request, bool is_a_subagents) {
    Ledger::Task &task = ledger_.tasks[request.task];
    task.ended_ms = std::max(task.ended_ms, request.time_ms);
    const std::pair from(is_a_subagents, request.time_ms);
    if (from < drafts_[request.task].model_from)
      std::tie(drafts_[request.task].model_from, task.model) = std::tuple(from, request.model);
  }

  static void settle(Ledger::Task &task, const Draft &draft, int64_t now_ms) {
    // An agent that is killed logs no ending.
    constexpr int64_t longest_silence_ms = 3'600'000;
    task.ended_ms = std::max(task.ended_ms, task.started_ms);
    const int64_t active_until_ms = std::max(task.ended_ms, draft.active_until_ms);
    if (task.status == TaskStatus::running && now_ms - active_until_ms > longest_silence_ms)
      task.status = TaskStatus::interrupted;
    if (draft.may_be_replayed && task.model == Ledger::no_model) task.status = TaskStatus::no_task;
    if (task.duration_ms == 0) task.duration_ms = task.ended_ms - task.started_ms;
  }

  std::span<const LogFile> files_;
  const LogFile *file_ = nullptr;
  std::vector<uint32_t> files_models_;

  Ledger ledger_;
  Numbering<Ledger::Model> models_;
  Numbering<std::string> projects_;
  std::vector<Draft> drafts_;         // one for each task
  std::vector<bool> is_a_subagents_;  // one for each request

  std::unordered_map<Key, uint32_t> prompts_;
  std::vector<Start> starts_;  // in order, if there are any parents
  std::unordered_map<Key, Parent> parents_;
  std::map<std::pair<const LogFile *, uint16_t>, uint32_t> strays_;  // by file and project
  Key last_owner_ = 0;
  uint32_t last_task_ = none;
};

}  // namespace

Ledger assemble(std::span<const LogFile> files, int64_t now_ms) { return Assembly(files).finish(now_ms); }

}  // namespace cowork::logs
