#include "history.hpp"

#include <algorithm>
#include <map>

#include "base/text.hpp"
#include "base/unicode.hpp"
#include "history_file.hpp"

namespace cowork {
namespace {

/// The tasks on one model.
struct History {
  Endings tasks;
  std::string provider;  // of the latest task that names one
  int64_t provider_time_ms = INT64_MIN;

  void add(const Task &task) {
    tasks.push_back(task);
    note_provider(task.provider, task.time_ms);
  }
  void note_provider(const std::string &name, int64_t time_ms) {
    if (name.empty() || time_ms < provider_time_ms) return;
    provider = name;
    provider_time_ms = time_ms;
  }
  /// Empties `other` as it goes, so that a long history is never held twice.
  void take(History &other) {
    for (; !other.tasks.empty(); other.tasks.pop_front()) tasks.push_back(other.tasks.front());
    note_provider(other.provider, other.provider_time_ms);
  }
  void keep_latest(size_t count) {
    if (!std::ranges::is_sorted(tasks, {}, &Ending::time_ms)) std::ranges::stable_sort(tasks, {}, &Ending::time_ms);
    tasks.erase(tasks.begin(), tasks.end() - static_cast<std::ptrdiff_t>(std::min(count, tasks.size())));
  }
};

/// A Claude model goes by "sonnet-4-6" as well as "claude-sonnet-4-6".
bool same_model(std::string_view a, std::string_view b) {
  const auto shortened = [](std::string_view id) { return id.substr(id.starts_with("claude-") ? 7 : 0); };
  return shortened(a) == shortened(b);
}

using TasksByModel = std::map<std::string, History, std::less<>>;

/// The config's history files and our own, with at least the latest `count` tasks on each model.
TasksByModel read_history_files(const Request &request, size_t count) {
  constexpr size_t most_warnings = 20;
  TasksByModel tasks;
  size_t skipped = 0;
  const auto add = [&](std::string_view model, const Task &task) {
    auto entry = tasks.find(model);
    if (entry == tasks.end()) entry = tasks.try_emplace(std::string(model)).first;
    entry->second.add(task);
    if (entry->second.tasks.size() / 8 >= count) entry->second.keep_latest(count);
  };
  const auto skip = [&](const Problem &problem) {
    if (++skipped <= most_warnings) request.warn(problem);
  };
  std::vector<Path> read;
  const auto read_once = [&](const Path &file) {
    // Two names may be links to one file.
    std::error_code absent;
    if (std::ranges::any_of(read, [&](const Path &other) { return std::filesystem::equivalent(file, other, absent); }))
      return true;
    read.push_back(file);
    return read_history_file(file, add, skip);
  };

  const Places &places = request.places();
  for (const std::string &written : request.config()["history"].strings()) {
    if (const Path file = places.config_path(written); !read_once(file))
      throw Error(file, ": no such file", Remedy("check [plugins.estimator] history in ", places.config_file));
  }
  if (const Path own = places.state().path(recorded_tasks_file); !own.empty()) read_once(own);
  if (skipped > most_warnings) request.warn(Problem(skipped - most_warnings, " more history lines were skipped"));
  return tasks;
}

History take_latest_tasks(const Request &request, TasksByModel &from_files, const HistoryQuery &query) {
  History history;
  for (const Task &task : request.take(request.agent().history(query)).value_or(std::vector<Task>())) history.add(task);
  for (auto &[model, theirs] : from_files) {
    if (same_model(model, query.model)) history.take(theirs);
  }
  std::erase_if(from_files, [](const auto &entry) { return entry.second.tasks.empty(); });
  history.keep_latest(query.count);
  return history;
}

std::vector<std::string> latest_models(const Request &request, const TasksByModel &from_files, size_t count) {
  std::vector<ModelUse> uses = request.agent().models_used(count);
  for (const auto &[model, history] : from_files)
    uses.push_back({model, std::ranges::max(history.tasks, {}, &Ending::time_ms).time_ms});
  std::ranges::stable_sort(uses, std::greater(), &ModelUse::time_ms);
  std::vector<std::string> models;
  for (const ModelUse &use : uses) {
    if (models.size() < count && std::ranges::count(models, use.model) == 0) models.push_back(use.model);
  }
  return models;
}

/// From the plugin that fills the card's model section, so that the two cannot disagree.
Json ask_price(const Request &request, std::string_view model, std::string_view provider) {
  const auto answer =
      request.ask("model.price/1", compact_json(Json::object({{"model", model}, {"provider", provider}})));
  return answer ? parse_json(*answer) : Json();
}

}  // namespace

Basis read_basis(const Request &request, size_t count) {
  Basis basis{.model = std::string(trim(request.option("model").text()))};
  Json price = ask_price(request, basis.model, "");
  TasksByModel from_files = read_history_files(request, count);
  const bool is_default = basis.model.empty() && price["model"].exists();
  if (is_default) basis.model = price["model"].text();
  if (basis.model.empty()) {
    const auto latest = latest_models(request, from_files, 1);
    if (latest.empty())
      throw Error("no model is known and there is no history", Remedy("name one with --model ID, or set model under "
                                                                      "[plugins.model-pricing]"));
    basis = {.model = latest.front(), .is_last_used = true};
  }
  History history = take_latest_tasks(request, from_files, {basis.model, count});
  basis.tasks = std::move(history.tasks);
  const std::string provider = is_default ? "" : history.provider;
  if (basis.is_last_used || (!provider.empty() && provider != price["provider"].text()))
    price = ask_price(request, basis.model, provider);
  basis.price_class = price["class"].text_or("unknown");
  basis.is_free =
      basis.price_class == "local" || (price["inputPer1M"].number() == 0 && price["outputPer1M"].number() == 0);

  if (const auto models = basis.tasks.empty() ? latest_models(request, from_files, 20) : std::vector<std::string>();
      !models.empty()) {
    request.note(
        concat("no task has ended on ", clip(basis.model, 200), "; the models with history are ", join(models, ", ")));
  }
  return basis;
}

}  // namespace cowork
