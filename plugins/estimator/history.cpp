#include "history.hpp"

#include <algorithm>
#include <map>

#include "base/text.hpp"
#include "base/unicode.hpp"
#include "history_file.hpp"
#include "scope.hpp"

namespace cowork {
namespace {

/// A Claude model goes by "sonnet-4-6" as well as "claude-sonnet-4-6".
std::string_view short_id(std::string_view id) { return id.substr(id.starts_with("claude-") ? 7 : 0); }

/// A log has the id that the server gave back, which may add the model's date.
bool is_logged_as(std::string_view wanted, std::string_view logged) {
  wanted = short_id(wanted.substr(0, wanted.find('[')));
  logged = short_id(logged);
  if (!logged.starts_with(wanted)) return false;
  const std::string_view rest = logged.substr(wanted.size());
  return rest.empty() || (rest.size() == 9 && rest.starts_with("-20"));
}

/// Keeps the latest `count` tasks that it is given.
class LatestTasks {
 public:
  explicit LatestTasks(size_t count) : count_(count) {}

  void add(const Task &task) {
    tasks_.push_back(task);
    tasks_.back().arrival = arrivals_++;
    if (!task.provider.empty() && task.time_ms >= provider_.first) provider_ = {task.time_ms, task.provider};
    if (tasks_.size() / 8 >= count_) keep_latest();
  }

  /// That of the latest task that names one.
  [[nodiscard]] const std::string &provider() const { return provider_.second; }

  Endings take() {
    keep_latest();
    return std::move(tasks_);
  }

 private:
  void keep_latest() {
    // Not a stable sort, which needs half as much memory again.
    std::ranges::sort(tasks_, {}, [](const Ending &task) { return std::pair(task.time_ms, task.arrival); });
    tasks_.erase(tasks_.begin(), tasks_.end() - static_cast<std::ptrdiff_t>(std::min(count_, tasks_.size())));
  }

  size_t count_;
  Endings tasks_;
  uint32_t arrivals_ = 0;
  std::pair<int64_t, std::string> provider_ = {INT64_MIN, ""};
};

/// Keeps the `count` models that were used last.
class LatestModels {
 public:
  explicit LatestModels(size_t count) : count_(count) {}

  void add(std::string_view model, int64_t time_ms) {
    if (const auto known = last_uses_.find(model); known != last_uses_.end()) {
      known->second = std::max(known->second, time_ms);
      return;
    }
    last_uses_.emplace(model, time_ms);
    if (last_uses_.size() < 1000 + count_) return;
    const auto latest = take();
    std::erase_if(last_uses_, [&](const auto &use) { return std::ranges::count(latest, use.first) == 0; });
  }

  [[nodiscard]] std::vector<std::string> take() const {
    auto models = each_of(last_uses_, [](const auto &use) { return use.first; });
    std::ranges::stable_sort(models, std::greater(), [&](const std::string &model) { return last_uses_.at(model); });
    models.resize(std::min(models.size(), count_));
    return models;
  }

 private:
  size_t count_;
  std::map<std::string, int64_t, std::less<>> last_uses_;
};

Json price_of(const Request &request, std::string_view model, std::string_view provider = "") {
  return ask_price(request, Json::object({{"model", model}, {"provider", provider}}));
}

}  // namespace

History::History(const Request &request) : request_(request), filter_(filter_of(request)) {
  if (!request.agent().keeps_history()) spending_ = read_spending(request);
  if (!spending_) return;
  costs_.resize(spending_->tasks.size());
  for (const Ledger::Request &paid : spending_->requests) {
    double &cost = costs_[paid.task];
    cost = cost < 0 || paid.cost_usd < 0 ? -1 : cost + paid.cost_usd;
  }
}

void History::for_each_logged_task(
    const std::function<void(uint32_t, const Ledger::Task &, const Ledger::Model &)> &visit) const {
  if (!spending_) return;
  const auto in_scope =
      each_of(spending_->projects, [&](const std::string &path) { return filter_.has_project(path); });
  for (uint32_t index = 0; const Ledger::Task &task : spending_->tasks) {
    const bool has_ended = task.status != TaskStatus::no_task && task.status != TaskStatus::running;
    if (has_ended && task.model != Ledger::no_model && task.ended_ms >= filter_.since_ms && in_scope[task.project])
      visit(index, task, spending_->models[task.model]);
    ++index;
  }
}

std::vector<std::string> History::models_used(size_t count) const {
  LatestModels models(count);
  for (const auto &[model, time_ms] : request_.agent().models_used(count)) models.add(model, time_ms);
  for_each_logged_task(
      [&](uint32_t, const Ledger::Task &task, const Ledger::Model &model) { models.add(model.id, task.ended_ms); });
  read_history_files(request_, filter_,
                     [&](std::string_view model, const Task &task) { models.add(model, task.time_ms); });
  // A dated id's tasks are among those of the plain one.
  const auto all = models.take();
  auto distinct = all;
  std::erase_if(distinct, [&](const std::string &id) {
    return spending_ && std::ranges::any_of(all, [&](const std::string &other) {
             return other.size() < id.size() && is_logged_as(other, id);
           });
  });
  return distinct;
}

Basis History::complete(Basis basis, Json price, bool is_default, size_t count) const {
  basis.is_router = price["router"].is_true();
  basis.scope = scope_text(filter_);
  if (spending_)
    std::tie(basis.unreadable_files, basis.unreadable_lines) =
        std::tie(spending_->unreadable_files, spending_->unreadable_lines);
  LatestTasks latest(count);
  for (const Task &task :
       request_.take(request_.agent().history({basis.model, count, filter_})).value_or(std::vector<Task>()))
    latest.add(task);
  std::map<uint32_t, int64_t> unpriced;  // when each such task ended
  for_each_logged_task([&](uint32_t index, const Ledger::Task &task, const Ledger::Model &model) {
    if (!basis.is_router && !is_logged_as(basis.model, model.id)) return;
    latest.add(
        {{task.ended_ms, task.status, task.includes_waits, 0, costs_[index], static_cast<double>(task.duration_ms)},
         model.provider});
    if (costs_[index] < 0) unpriced.emplace(index, task.ended_ms);
    if (basis.about_costs.empty()) basis.about_costs = costs_sentence(*spending_);
  });
  read_history_files(request_, filter_, [&](std::string_view model, const Task &task) {
    if (basis.is_router || short_id(model) == short_id(basis.model)) latest.add(task);
  });
  basis.tasks = latest.take();

  std::erase_if(unpriced, [&](const auto &task) { return task.second < basis.tasks.front().time_ms; });
  basis.unpriced_tasks = unpriced.size();
  for (const Ledger::Request &paid : unpriced.empty() ? std::span<const Ledger::Request>() : spending_->requests) {
    if (paid.cost_usd < 0 && unpriced.contains(paid.task))
      basis.unpriced_models.insert(spending_->unpriced_name(paid.model));
  }

  const std::string provider = is_default ? "" : latest.provider();
  if (price.is_null() || (!provider.empty() && provider != price["provider"].text()))
    price = price_of(request_, basis.model, provider);
  basis.price_class = price["class"].text_or("unknown");
  basis.is_subscription = price["subscription"].is_true();
  basis.is_free =
      basis.price_class == "local" || (price["inputPer1M"].number() == 0 && price["outputPer1M"].number() == 0);
  return basis;
}

Basis History::basis_for(const std::string &model, size_t count) const { return complete({model}, {}, false, count); }

Basis History::basis_for_chosen_model(size_t count) const {
  Basis basis{request_.agent().model_called(std::string(trim(request_.option("model").text())))};
  Json price = price_of(request_, basis.model);
  const bool is_default = basis.model.empty() && price["model"].exists();
  if (is_default) basis.model = price["model"].text();
  if (basis.model.empty()) {
    const auto models = models_used(1);
    if (models.empty()) {
      throw Error("no model is known and there is no history",
                  Remedy("name one with --model ID, or set model under [plugins.model-pricing]"));
    }
    basis = {.model = models.front(), .is_last_used = true};
    price = {};
  }
  basis = complete(std::move(basis), std::move(price), is_default, count);

  if (const auto models = basis.tasks.empty() ? models_used(most_models) : std::vector<std::string>();
      !models.empty()) {
    request_.note(concat("no task has ended on ", clip(basis.model, 200), basis.scope, "; the models with history are ",
                         join(models, ", "),
                         ", so name one with --model, or see all with `tasks plan --estimate --compare`"));
  }
  if (basis.unpriced_tasks > 0) request_.note(pricing_advice(request_));
  return basis;
}

}  // namespace cowork
