#pragma once

#include <set>

#include "spending.hpp"
#include "statistics.hpp"

namespace cowork {

/// What an estimate or a backtest rests on.
struct Basis {
  std::string model;
  bool is_last_used = false;  // because no default model is known
  bool is_router = false;     // so the tasks on all models count
  std::string price_class = "unknown";
  bool is_free = false;
  bool is_subscription = false;
  Endings tasks;  // oldest first

  std::string scope;        // as scope_text() gives it
  std::string about_costs;  // a sentence, if they were worked out from tokens
  /// The tasks that have no cost because they used one of these models.
  size_t unpriced_tasks = 0;
  std::set<std::string> unpriced_models;
  size_t unreadable_files = 0, unreadable_lines = 0;  // of the logs

  [[nodiscard]] Measure cost_measure() const { return is_free ? Measure::cost_on_free_model : Measure::cost; }
};

/// An agent's ended tasks from all sources, as far as --since and --project let them count.
class History {
 public:
  /// An agent that `keeps_history` answers for one model at a time. The others' whole ledger is read once.
  explicit History(const Request &request);

  /// The latest `count` tasks on the model that the user means. Throws if there is none.
  [[nodiscard]] Basis basis_for_chosen_model(size_t count) const;
  [[nodiscard]] Basis basis_for(const std::string &model, size_t count) const;
  /// The latest first.
  [[nodiscard]] std::vector<std::string> models_used(size_t count) const;

  static constexpr size_t most_models = 20;

 private:
  [[nodiscard]] Basis complete(Basis basis, Json price, bool is_default, size_t count) const;
  void for_each_logged_task(
      const std::function<void(uint32_t index, const Ledger::Task &, const Ledger::Model &)> &visit) const;

  const Request &request_;
  TaskFilter filter_;
  std::optional<Spending> spending_;
  std::vector<double> costs_;  // of each of its tasks; negative if a part has no price
};

}  // namespace cowork
