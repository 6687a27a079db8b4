#include "estimate.hpp"

#include <algorithm>
#include <cmath>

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
  if (!cost.statistics)
    return concat("Not enough history on ", basis.model,
                  " to estimate the cost: ", shortfall(basis, cost, "with a recorded cost"));
  return concat("Typical cost on ", basis.model, ": ", money_text(cost.statistics->median), " (median of ",
                cost.values.size(), " tasks; mean ", money_text(cost.statistics->mean), "), and 9 times in 10 at most ",
                money_text(cost.statistics->bound90), '.');
}

std::string duration_sentence(const Basis &basis) {
  const Sample duration = durations(basis);
  if (!duration.statistics)
    return "Not enough history to estimate the duration: " +
           shortfall(basis, duration, "completed with a recorded duration");
  return concat("Typical duration: ", duration_text(duration.statistics->median), " (median of ",
                duration.values.size(), " completed tasks, approval waits included), and 9 times in 10 at most ",
                duration_text(duration.statistics->bound90), '.');
}

std::vector<std::string> summary_of(const Basis &basis) {
  std::vector<std::string> sentences;
  if (basis.is_last_used)
    sentences.push_back(
        concat("The default model is not known, so this is for ", basis.model, ", the model used last."));
  sentences.push_back(cost_sentence(basis));
  if (basis.is_subscription)
    sentences.emplace_back("The costs are list prices: a subscription is not billed by the token.");
  sentences.push_back(duration_sentence(basis));
  sentences.emplace_back("This rests only on past tasks on this model; the prompt is not analysed.");
  return sentences;
}

/// Bins of equal ratio, since costs and durations spread over orders of magnitude.
std::string histogram(std::string_view title, const Sample &sample, std::string (*label)(double)) {
  if (!sample.statistics) return {};
  const auto &values = sample.values;
  const double lowest = values.back() > 0 ? *std::ranges::upper_bound(values, 0.0) : 0;
  const size_t bins = lowest == values.back() ? 1 : std::min<size_t>(6, values.size());
  std::vector<std::vector<std::string>> rows;
  auto start = values.begin();
  for (size_t bin = 1; bin <= bins; ++bin) {
    const double top =
        bin == bins ? values.back()
                    : lowest * std::pow(values.back() / lowest, static_cast<double>(bin) / static_cast<double>(bins));
    const auto end = std::upper_bound(start, values.end(), top);
    const auto count = static_cast<size_t>(end - std::exchange(start, end));
    rows.push_back({"up to " + label(top), concat(std::string(count, '#'), count > 0 ? " " : "", count)});
  }
  return concat('\n', title, '\n', table_text(rows, "  "));
}

}  // namespace

Json estimate_json(const Basis &basis, size_t prompt_chars) {
  Json estimate =
      Json::object({{"kind", "summary"}, {"summary", join(summary_of(basis), " ")}, {"references", Json::array()}});
  Json payload = Json::object(
      {{"basis", "history"}, {"model", basis.model}, {"priceClass", basis.price_class}, {"promptChars", prompt_chars}});
  // Sums of binary fractions end in noise.
  const auto dollars = [](double amount) { return std::round(amount * 1e10) / 1e10; };
  const Sample cost = costs(basis);
  if (is_local(basis) || cost.statistics) {
    estimate.add("estimatedCost", !is_local(basis) && cost.statistics ? dollars(cost.statistics->median) : 0.0);
    estimate.add("currency", "USD");
  }
  if (!is_local(basis) && cost.statistics) {
    payload.add("costSampleSize", cost.values.size());
    payload.add("p90Cost", dollars(cost.statistics->p90));
    payload.add("costBound90", dollars(cost.statistics->bound90));
    payload.add("meanCost", dollars(cost.statistics->mean));
  }
  if (const Sample duration = durations(basis); duration.statistics) {
    estimate.add("estimatedDurationMs", duration.statistics->median);
    payload.add("durationSampleSize", duration.values.size());
    payload.add("p90DurationMs", duration.statistics->p90);
    payload.add("durationBound90Ms", std::round(duration.statistics->bound90));
  }
  estimate.add("payload", std::move(payload));
  return estimate;
}

std::string estimate_text(const Basis &basis) {
  std::string text;
  for (const std::string &sentence : summary_of(basis)) text += printable(sentence) + '\n';
  if (!is_local(basis)) text += histogram("Cost", costs(basis), money_text);
  return text + histogram("Duration", durations(basis), duration_text);
}

}  // namespace cowork
