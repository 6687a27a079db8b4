#include "history.hpp"

#include <algorithm>
#include <map>

#include "base/text.hpp"
#include "base/unicode.hpp"
#include "cowork_history.hpp"
#include "history_file.hpp"

namespace cowork {
namespace {

void keep_latest(std::vector<Task> &tasks, size_t count) {
  std::ranges::stable_sort(tasks, {}, &Task::time_ms);
  tasks.erase(tasks.begin(), tasks.end() - static_cast<std::ptrdiff_t>(std::min(count, tasks.size())));
}

/// CoWork calls a Claude model both "sonnet-4-6" and "claude-sonnet-4-6".
bool same_model(std::string_view a, std::string_view b) {
  const auto shortened = [](std::string_view id) { return id.substr(id.starts_with("claude-") ? 7 : 0); };
  return shortened(a) == shortened(b);
}

class Sources {
 public:
  Sources(const Request &request, size_t count)
      : request_(request), count_(count), has_database_(request.has_database()) {
    std::vector<Path> read;
    const auto read_once = [&](const Path &file) {
      if (std::ranges::count(read, file) > 0) return true;
      read.push_back(file);
      return read_history_file(
          file, [&](std::string_view model, Task task) { add(model, std::move(task)); },
          [&](const std::string &problem) { warn(problem); });
    };
    for (const std::string &written : request.config()["history"].strings()) {
      const Path file = request.config_path(written);
      if (!read_once(file))
        throw Error(file, ": no such file; check [plugins.estimator] history in ", request.config_file());
    }
    if (const Path own = request.state().path(recorded_tasks_file); !own.empty()) read_once(own);
    if (skipped_ > most_warnings) request.warn(concat(skipped_ - most_warnings, " more history lines were skipped"));
  }

  [[nodiscard]] std::vector<Task> tasks_on(const std::string &model) const {
    std::vector<Task> tasks = has_database_ ? cowork_tasks(request_.profile(), model, count_) : std::vector<Task>();
    for (const auto &[other, theirs] : from_files_) {
      if (same_model(other, model)) tasks.insert(tasks.end(), theirs.begin(), theirs.end());
    }
    keep_latest(tasks, count_);
    return tasks;
  }

  [[nodiscard]] std::vector<std::string> latest_models(size_t count) const {
    std::vector<ModelUse> uses = has_database_ ? cowork_models(request_.profile(), count) : std::vector<ModelUse>();
    for (const auto &[model, tasks] : from_files_)
      uses.push_back({model, std::ranges::max(tasks, {}, &Task::time_ms).time_ms});
    std::ranges::stable_sort(uses, std::greater(), &ModelUse::time_ms);
    std::vector<std::string> models;
    for (const ModelUse &use : uses) {
      if (models.size() < count && std::ranges::count(models, use.model) == 0) models.push_back(use.model);
    }
    return models;
  }

 private:
  static constexpr size_t most_warnings = 20;

  void add(std::string_view model, Task task) {
    auto entry = from_files_.find(model);
    if (entry == from_files_.end()) entry = from_files_.try_emplace(std::string(model)).first;
    entry->second.push_back(std::move(task));
    if (entry->second.size() / 8 >= count_) keep_latest(entry->second, count_);
  }

  void warn(const std::string &problem) {
    if (++skipped_ <= most_warnings) request_.warn(problem);
  }

  const Request &request_;
  size_t count_;
  bool has_database_;
  std::map<std::string, std::vector<Task>, std::less<>> from_files_;
  size_t skipped_ = 0;
};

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
  const Sources sources(request, count);
  const bool is_default = basis.model.empty() && price["model"].exists();
  if (is_default) basis.model = price["model"].text();
  if (basis.model.empty()) {
    const auto latest = sources.latest_models(1);
    if (latest.empty())
      throw Error(
          "no model is known and there is no history; name one with --model ID, or set model under "
          "[plugins.model-pricing]");
    basis = {.model = latest.front(), .is_last_used = true};
  }
  basis.tasks = sources.tasks_on(basis.model);

  std::string provider;
  for (const Task &task : basis.tasks) {
    if (!is_default && !task.provider.empty()) provider = task.provider;
  }
  if (basis.is_last_used || (!provider.empty() && provider != price["provider"].text()))
    price = ask_price(request, basis.model, provider);
  basis.price_class = price["class"].text_or("unknown");
  basis.is_free =
      basis.price_class == "local" || (price["inputPer1M"].number() == 0 && price["outputPer1M"].number() == 0);

  if (const auto models = basis.tasks.empty() ? sources.latest_models(20) : std::vector<std::string>();
      !models.empty()) {
    request.note(
        concat("no task has ended on ", clip(basis.model, 200), "; the models with history are ", join(models, ", ")));
  }
  return basis;
}

}  // namespace cowork
