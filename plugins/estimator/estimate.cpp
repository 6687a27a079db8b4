#include "estimate.hpp"

#include <algorithm>
#include <cmath>

#include "base/clock.hpp"
#include "base/iso_time.hpp"
#include "base/text.hpp"
#include "base/unicode.hpp"
#include "base/wording.hpp"

namespace cowork {
namespace {

struct Sample {
  std::vector<double> values;
  std::optional<Statistics> statistics = statistics_of(values);
};

Sample costs(const Basis &basis) { return {sample_of(basis.tasks, basis.cost_measure())}; }
Sample durations(const Basis &basis) { return {sample_of(basis.tasks, Measure::duration)}; }

bool is_local(const Basis &basis) { return basis.price_class == "local"; }

std::string shortfall(const Basis &basis, const Sample &sample, std::string_view having) {
  const std::string ended = counted(basis.tasks.size(), "ended task");
  return concat(
      sample.values.size() == basis.tasks.size() ? ended : concat(sample.values.size(), " of ", ended, ' ', having),
      ", and ", fewest_values, " are needed.");
}

std::string cost_sentence(const Basis &basis) {
  if (is_local(basis)) return basis.model + " runs locally, so it has no per-token cost.";
  const Sample cost = costs(basis);
  if (!cost.statistics && basis.unpriced_tasks > 0)
    return concat("The cost on ", basis.model, basis.scope, " is not known.");
  if (!cost.statistics)
    return concat("Not enough history on ", basis.model, basis.scope,
                  " to estimate the cost: ", shortfall(basis, cost, "with a recorded cost"));
  return concat("Typical cost on ", basis.model, basis.scope, ": ", money_text(cost.statistics->median), " (median of ",
                cost.values.size(), " tasks; mean ", money_text(cost.statistics->mean), "), and 9 times in 10 at most ",
                money_text(cost.statistics->bound90), '.');
}

std::string_view waits_text(const Basis &basis) {
  const auto any = [&](bool includes_waits) {
    return std::ranges::any_of(basis.tasks, [&](const Ending &task) {
      return task.includes_waits == includes_waits && value_of(task, Measure::duration);
    });
  };
  if (!any(false)) return "approval waits included";
  return any(true) ? "approval waits included in some" : "approval waits left out";
}

std::string age_sentence(const Basis &basis) {
  const std::string first = local_day(basis.tasks.front().time_ms);
  const std::string last = local_day(basis.tasks.back().time_ms);
  const int64_t age_ms = now_epoch_ms() - basis.tasks.back().time_ms;
  return concat(
      "The sample is from ", first, first == last ? "" : " to " + last,
      age_ms < 0 ? "" : concat(", and its latest task is ", duration_text(static_cast<double>(age_ms)), " old"), '.');
}

std::string duration_sentence(const Basis &basis) {
  const Sample duration = durations(basis);
  if (!duration.statistics)
    return "Not enough history to estimate the duration: " +
           shortfall(basis, duration, "completed with a recorded duration");
  return concat("Typical duration: ", duration_text(duration.statistics->median), " (median of ",
                duration.values.size(), " completed tasks, ", waits_text(basis), "), and 9 times in 10 at most ",
                duration_text(duration.statistics->bound90), '.');
}

std::vector<std::string> summary_of(const Basis &basis) {
  std::vector<std::string> sentences;
  if (basis.is_last_used)
    sentences.push_back(
        concat("The default model is not known, so this is for ", basis.model, ", the model used last."));
  sentences.push_back(cost_sentence(basis));
  if (basis.unpriced_tasks > 0) {
    sentences.push_back(concat("Left out of the cost, as unpriced: ", counted(basis.unpriced_tasks, "task"), " with ",
                               join(basis.unpriced_models, ", "), '.'));
  }
  if (basis.unreadable_files + basis.unreadable_lines > 0)
    sentences.emplace_back("A part of the logs cannot be read, so tasks or requests may be missing.");
  sentences.push_back(duration_sentence(basis));
  if (!basis.about_costs.empty() && costs(basis).statistics) {
    sentences.push_back(basis.about_costs);
    if (basis.is_subscription) sentences.emplace_back("A subscription is not billed by the token.");
  } else if (basis.is_subscription) {
    sentences.emplace_back("The costs are list prices: a subscription is not billed by the token.");
  }
  if (!basis.tasks.empty()) sentences.push_back(age_sentence(basis));
  sentences.push_back(concat("This rests only on past tasks on ",
                             basis.is_router ? "any model, since a router picks one" : "this model",
                             "; the prompt is not analysed."));
  return sentences;
}

/// Bins of equal ratio, since costs and durations spread over orders of magnitude.
std::string histogram(std::string_view title, const Sample &sample, std::string (*label)(double)) {
  if (!sample.statistics) return {};
  const auto &values = sample.values;
  const double lowest = values.back() > 0 ? *std::ranges::upper_bound(values, 0.0) : 0;
  const size_t bins = lowest == values.back() ? 1 : std::min<size_t>(6, values.size());
  const auto top_of = [&](size_t bin) {
    const double share = static_cast<double>(bin) / static_cast<double>(bins);
    return bin == bins ? values.back() : lowest * std::pow(values.back() / lowest, share);
  };
  std::vector<std::vector<std::string>> rows;
  auto start = values.begin();
  for (size_t bin = 1; bin <= bins; ++bin) {
    if (bin < bins && label(top_of(bin)) == label(top_of(bin + 1))) continue;
    const auto end = std::upper_bound(start, values.end(), top_of(bin));
    const auto count = static_cast<size_t>(end - std::exchange(start, end));
    rows.push_back({"up to " + label(top_of(bin)), concat(std::string(count, '#'), count > 0 ? " " : "", count)});
  }
  return concat('\n', title, '\n', table_text(rows, "  "));
}

}  // namespace

Json estimate_json(const Basis &basis, size_t prompt_chars) {
  Json estimate =
      Json::object({{"kind", "summary"}, {"summary", join(summary_of(basis), " ")}, {"references", Json::array()}});
  Json payload = Json::object(
      {{"basis", "history"}, {"model", basis.model}, {"priceClass", basis.price_class}, {"promptChars", prompt_chars}});
  const Sample cost = costs(basis);
  if (is_local(basis) || cost.statistics) {
    estimate.add("estimatedCost", !is_local(basis) && cost.statistics ? rounded_usd(cost.statistics->median) : 0.0);
    estimate.add("currency", "USD");
  }
  if (!is_local(basis) && cost.statistics) {
    payload.add("costSampleSize", cost.values.size());
    payload.add("p90Cost", rounded_usd(cost.statistics->p90));
    payload.add("costBound90", rounded_usd(cost.statistics->bound90));
    payload.add("meanCost", rounded_usd(cost.statistics->mean));
  }
  if (const Sample duration = durations(basis); duration.statistics) {
    estimate.add("estimatedDurationMs", duration.statistics->median);
    payload.add("durationSampleSize", duration.values.size());
    payload.add("p90DurationMs", duration.statistics->p90);
    payload.add("durationBound90Ms", std::round(duration.statistics->bound90));
  }
  if (!basis.tasks.empty()) {
    payload.add("sampleFrom", iso_time(basis.tasks.front().time_ms));
    payload.add("sampleTo", iso_time(basis.tasks.back().time_ms));
  }
  if (basis.unpriced_tasks > 0) payload.add("unpricedTasks", basis.unpriced_tasks);
  estimate.add("payload", std::move(payload));
  return estimate;
}

std::string estimate_text(const Basis &basis) {
  std::string text;
  for (const std::string &sentence : summary_of(basis)) text += printable(sentence) + '\n';
  if (!is_local(basis)) text += histogram("Cost", costs(basis), money_text);
  return text + histogram("Duration", durations(basis), duration_text);
}

std::string comparison_text(const std::vector<Basis> &models) {
  std::vector<std::vector<std::string>> table = {
      {"MODEL", "TASKS", "TYPICAL COST", "9 IN 10 AT MOST", "TYPICAL TIME", "LAST USED"}};
  for (const Basis &basis : models) {
    const auto cost = is_local(basis) ? Statistics() : costs(basis).statistics;
    const auto duration = durations(basis).statistics;
    table.push_back({basis.model, concat(basis.tasks.size()),
                     cost                       ? money_text(cost->median)
                     : basis.unpriced_tasks > 0 ? "unpriced"
                                                : "too few",
                     cost ? money_text(cost->bound90) : "", duration ? duration_text(duration->median) : "too few",
                     local_day(basis.tasks.back().time_ms)});
  }
  return models.empty() ? "No model has any history.\n"
                        : table_text(table) + "Each model was given other tasks, so this is no fair race.\n";
}

BudgetVerdict judge_budget(const Basis &basis, double max_usd) {
  const auto cost = is_local(basis) ? Statistics() : costs(basis).statistics;
  const std::string limit = concat("the limit of $", number_text(max_usd), '.');
  // The tasks that are left out may be the dear ones.
  if (!cost || basis.unpriced_tasks > 0 || basis.unreadable_files > 0)
    return {false, "The 90% bound is not known, so it may be above " + limit};
  const size_t lacking = basis.tasks.size() - costs(basis).values.size();
  const bool holds = rounded_usd(cost->bound90) <= max_usd;
  return {holds, concat("The 90% bound is ", holds ? "within " : "above ", limit,
                        lacking == 0 || is_local(basis)
                            ? ""
                            : concat(" It leaves out ", counted(lacking, "task"), " with no cost."))};
}

}  // namespace cowork
