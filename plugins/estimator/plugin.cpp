#include "base/clock.hpp"
#include "base/text.hpp"
#include "base/unicode.hpp"
#include "base/wording.hpp"
#include "embedded/describe.hpp"
#include "estimate.hpp"
#include "history_file.hpp"

namespace cowork {
namespace {

Json plan(const Request &request) {
  const Basis basis = read_basis(request, window_tasks);
  const size_t prompt_chars = count_code_points(trim(join(request.params()["args"].strings(), " ")));
  return Json::object({{"json", estimate_json(basis, prompt_chars)}, {"text", estimate_text(basis)}});
}

std::string held_text(size_t held, size_t tasks) {
  return concat(held, " of ", tasks, " (",
                fixed_text(100.0 * static_cast<double>(held) / static_cast<double>(tasks), 1), "%)");
}

Json run_backtest(const Request &request) {
  const Basis basis = read_basis(request, SIZE_MAX);
  Json report = Json::object({{"model", basis.model}, {"tasks", basis.tasks.size()}});
  std::vector<std::vector<std::string>> table = {{"", "TYPICAL ERROR", "P90 HELD", "BOUND HELD"}};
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
                     held_text(result.p90_held, result.tasks), held_text(result.bound_held, result.tasks)});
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
  for (const auto &[option, key] :
       {std::pair{"ended-at", "endedAt"}, {"cost-usd", "costUsd"}, {"duration-ms", "durationMs"}}) {
    const JsonView given = request.option(option);
    if (!given.exists()) continue;
    // bc prints a half as ".5".
    const auto number = try_parse_json(given.text().starts_with('.') ? '0' + given.string() : given.string());
    task.set(key, number && number->number() ? JsonView(*number) : given);
    at_place(concat("--", option), [&] { return read_task(task); });
  }
  at_place("--model", [&] { return read_task(task); });
  const Path file = request.places().state().writable_path(recorded_tasks_file);
  append_line(file, StateFolder::versioned_text(task));
  return Json::object({{"json", std::move(task)}, {"text", concat("Recorded in ", file, '\n')}});
}

}  // namespace
}  // namespace cowork

COWORK_PLUGIN({"describe", cowork::described_by<embedded::describe>}, {"plan", cowork::json_method<cowork::plan>},
              {"backtest", cowork::json_method<cowork::run_backtest>}, {"record", cowork::json_method<cowork::record>});
