#include "base/clock.hpp"
#include "base/text.hpp"
#include "base/unicode.hpp"
#include "base/wording.hpp"
#include "embedded/describe.hpp"
#include "estimate.hpp"
#include "history_file.hpp"
#include "stats.hpp"

namespace cowork {
namespace {

std::optional<Json> number_given(JsonView option) {
  // bc prints a half as ".5".
  auto number = try_parse_json(option.text().starts_with('.') ? '0' + option.string() : option.string());
  return number && number->number() ? number : std::nullopt;
}

std::optional<double> amount_given(const Request &request, std::string_view option, std::string_view example) {
  const JsonView given = request.option(option);
  if (!given.exists()) return std::nullopt;
  const auto amount = number_given(given).value_or(Json()).number();
  if (!amount || *amount < 0) {
    throw Error("--", option, " must be a plain number, not \"", clip(given.text(), 40), '"',
                Remedy("write it as ", example, ", with no sign, unit or comma"));
  }
  return amount;
}

Json plan(const Request &request) {
  const auto max_usd = amount_given(request, "max-usd", "5 or 0.75");
  const History history(request);
  const Basis basis = history.basis_for_chosen_model(window_tasks);
  const size_t prompt_chars = count_code_points(trim(join(request.params()["args"].strings(), " ")));
  Json estimate = estimate_json(basis, prompt_chars);
  std::string text = estimate_text(basis);

  if (request.option("compare").exists()) {
    std::vector<Basis> models;
    for (const std::string &model : history.models_used(History::most_models)) {
      if (Basis other = history.basis_for(model, window_tasks); !other.tasks.empty())
        models.push_back(std::move(other));
    }
    estimate.add("comparison", each_of(models, [&](const Basis &other) { return estimate_json(other, prompt_chars); }));
    text += '\n' + comparison_text(models);
  }
  const BudgetVerdict verdict = max_usd ? judge_budget(basis, *max_usd) : BudgetVerdict{true};
  if (max_usd) {
    estimate.add("withinMaxUsd", verdict.holds);
    text += concat('\n', verdict.sentence, '\n');
    if (!verdict.holds && request.wants_json()) request.note(verdict.sentence);
  }
  return Json::object({{"json", std::move(estimate)}, {"text", text}, {"exit", verdict.holds ? 0 : 1}});
}

std::string held_text(size_t held, size_t tasks) {
  return concat(held, " of ", tasks, " (",
                fixed_text(100.0 * static_cast<double>(held) / static_cast<double>(tasks), 1), "%)");
}

Json run_backtest(const Request &request) {
  const Basis basis = History(request).basis_for_chosen_model(SIZE_MAX);
  Json report = Json::object({{"model", basis.model}, {"tasks", basis.tasks.size()}});
  std::vector<std::vector<std::string>> table = {{"", "TYPICAL ERROR", "90% BOUND HELD"}};
  for (const auto &[name, measure] : {std::pair{"cost", basis.cost_measure()}, {"duration", Measure::duration}}) {
    const Backtest result = backtest(basis.tasks, measure);
    report.add(name, Json::object({{"tasks", result.tasks},
                                   {"typicalErrorFactor", result.typical_factor},
                                   {"p90Held", result.p90_held},
                                   {"boundHeld", result.bound_held}}));
    if (result.tasks == 0) {
      table.push_back({name, "not enough history"});
      continue;
    }
    table.push_back({name, result.typical_factor ? "a factor of " + fixed_text(*result.typical_factor, 2) : "-",
                     held_text(result.bound_held, result.tasks)});
  }
  return Json::object(
      {{"json", std::move(report)},
       {"text", concat("Replayed ", counted(basis.tasks.size(), "task"), " on ", printable(basis.model),
                       basis.is_last_used ? " (the model used last)" : "", ", each estimated from up to ", window_tasks,
                       " before it.\n\n", table_text(table))}});
}

Json record(const Request &request) {
  Json task = Json::object({{"model", trim(request.option("model").text())},
                            {"status", request.option("status").text_or("completed")},
                            {"endedAt", now_epoch_ms()}});
  if (request.option("provider").exists()) task.add("provider", trim(request.option("provider").text()));
  const auto set = [&](std::string_view option, std::string_view key, Json value) {
    task.set(key, std::move(value));
    at_place(concat("--", option), [&] { return read_task(task); });
  };
  if (const JsonView time = request.option("ended-at"); time.exists())
    set("ended-at", "endedAt", number_given(time).value_or(Json(time)));
  if (const auto cost = amount_given(request, "cost-usd", "5 or 0.75")) set("cost-usd", "costUsd", *cost);
  if (const auto duration = amount_given(request, "duration-ms", "90000")) set("duration-ms", "durationMs", *duration);
  const auto ended = at_place("--model", [&] { return read_task(task); });
  // A time with no offset is taken for UTC, so a local one can be up to 14 hours ahead.
  constexpr int64_t day_ms = 86'400'000;
  if (ended && ended->time_ms > now_epoch_ms() + day_ms)
    throw Error("--ended-at is in the future", Remedy("check its year, or leave it out to mean now"));
  const Path file = request.places().state().writable_path(recorded_tasks_file);
  append_line(file, StateFolder::versioned_text(task));
  return Json::object({{"json", std::move(task)}, {"text", concat("Recorded in ", file, '\n')}});
}

}  // namespace
}  // namespace cowork

COWORK_PLUGIN({"describe", cowork::described_by<embedded::describe>}, {"plan", cowork::json_method<cowork::plan>},
              {"backtest", cowork::json_method<cowork::run_backtest>}, {"record", cowork::json_method<cowork::record>},
              {"stats", cowork::json_method<cowork::show_stats>},
              {"tasks.spent/1", cowork::json_method<cowork::provide_spent>});
