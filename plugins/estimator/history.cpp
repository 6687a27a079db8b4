#include "history.hpp"

#include <algorithm>
#include <map>

#include "base/text.hpp"
#include "base/unicode.hpp"
#include "history_file.hpp"

namespace cowork {
namespace {

/// A Claude model goes by "sonnet-4-6" as well as "claude-sonnet-4-6".
bool same_model(std::string_view a, std::string_view b) {
  const auto shortened = [](std::string_view id) { return id.substr(id.starts_with("claude-") ? 7 : 0); };
  return shortened(a) == shortened(b);
}

/// What all sources hold of the latest `count` tasks on one model, and of the models used last.
class History {
 public:
  static constexpr size_t most_models = 20;
  explicit History(HistoryQuery query) : query_(std::move(query)) {}

  void add(std::string_view model, const Task &task) {
    note_use(model, task.time_ms);
    if (!same_model(model, query_.model)) return;
    tasks_.push_back(task);
    tasks_.back().arrival = arrivals_++;
    if (!task.provider.empty() && task.time_ms >= provider_.first) provider_ = {task.time_ms, task.provider};
    if (tasks_.size() / 8 >= query_.count) keep_latest();
  }

  void note_use(std::string_view model, int64_t time_ms) {
    if (const auto known = last_uses_.find(model); known != last_uses_.end()) {
      known->second = std::max(known->second, time_ms);
      return;
    }
    last_uses_.emplace(model, time_ms);
    if (last_uses_.size() < 50 * most_models) return;
    const auto latest = latest_models();
    std::erase_if(last_uses_, [&](const auto &use) { return std::ranges::count(latest, use.first) == 0; });
  }

  [[nodiscard]] std::vector<std::string> latest_models() const {
    auto models = each_of(last_uses_, [](const auto &use) { return use.first; });
    std::ranges::stable_sort(models, std::greater(), [&](const std::string &model) { return last_uses_.at(model); });
    models.resize(std::min(models.size(), most_models));
    return models;
  }

  /// That of the latest task that names one.
  [[nodiscard]] const std::string &provider() const { return provider_.second; }

  Endings take_tasks() {
    keep_latest();
    return std::move(tasks_);
  }

 private:
  void keep_latest() {
    // Not a stable sort, which needs half as much memory again.
    std::ranges::sort(tasks_, {}, [](const Ending &task) { return std::pair(task.time_ms, task.arrival); });
    tasks_.erase(tasks_.begin(), tasks_.end() - static_cast<std::ptrdiff_t>(std::min(query_.count, tasks_.size())));
  }

  HistoryQuery query_;
  Endings tasks_;
  uint32_t arrivals_ = 0;
  std::pair<int64_t, std::string> provider_ = {INT64_MIN, ""};
  std::map<std::string, int64_t, std::less<>> last_uses_;
};

/// The config's history files, and our own.
void add_history_files(const Request &request, History &history) {
  constexpr size_t most_warnings = 20;
  size_t skipped = 0;
  const auto add = [&](std::string_view model, const Task &task) { history.add(model, task); };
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
}

std::vector<std::string> with_agents_models(const Request &request, History &history, size_t count) {
  for (const auto &[model, time_ms] : request.agent().models_used(count)) history.note_use(model, time_ms);
  return history.latest_models();
}

std::string model_used_last(const Request &request) {
  History history({.count = 1});
  add_history_files(request, history);
  const auto models = with_agents_models(request, history, 1);
  if (!models.empty()) return models.front();
  throw Error("no model is known and there is no history",
              Remedy("name one with --model ID, or set model under [plugins.model-pricing]"));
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
  const bool is_default = basis.model.empty() && price["model"].exists();
  if (is_default) basis.model = price["model"].text();
  if (basis.model.empty()) basis = {.model = model_used_last(request), .is_last_used = true};

  History history({basis.model, count});
  for (const Task &task : request.take(request.agent().history({basis.model, count})).value_or(std::vector<Task>()))
    history.add(basis.model, task);
  add_history_files(request, history);
  basis.tasks = history.take_tasks();
  const std::string provider = is_default ? "" : history.provider();
  if (basis.is_last_used || (!provider.empty() && provider != price["provider"].text()))
    price = ask_price(request, basis.model, provider);
  basis.price_class = price["class"].text_or("unknown");
  basis.is_subscription = price["subscription"].is_true();
  basis.is_free =
      basis.price_class == "local" || (price["inputPer1M"].number() == 0 && price["outputPer1M"].number() == 0);

  if (const auto models =
          basis.tasks.empty() ? with_agents_models(request, history, History::most_models) : std::vector<std::string>();
      !models.empty()) {
    request.note(
        concat("no task has ended on ", clip(basis.model, 200), "; the models with history are ", join(models, ", ")));
  }
  return basis;
}

}  // namespace cowork
