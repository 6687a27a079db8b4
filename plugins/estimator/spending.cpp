#include "spending.hpp"

#include <atomic>
#include <cmath>

#include "base/clock.hpp"
#include "kit/rates.hpp"

namespace cowork {
namespace {

std::optional<Rates> rates_of(const Request &request, const Ledger::Model &model) {
  const Json price =
      ask_price(request, Json::object({{"model", model.id}, {"provider", model.provider}, {"listPrice", true}}));
  if (price["class"].text() == "local") return Rates{{.per_1m = {0, 0}}};
  return Rates::from_json(price, &RateName::in_json);
}

void price_requests(const Request &request, Spending &spending) {
  std::map<uint32_t, std::optional<Rates>> known;
  for (Ledger::Request &paid : spending.requests) {
    const bool is_stored = paid.cost_usd >= 0;
    spending.is_at_list_prices = !is_stored;
    if (paid.cost_usd > 0) continue;
    paid.cost_usd = 0;
    if (paid.tokens.total() == 0) continue;
    const auto [found, is_new] = known.try_emplace(paid.model);
    if (is_new) found->second = rates_of(request, spending.models[paid.model]);
    const std::optional<Rates> &rates = found->second;
    // An agent stores 0 also for a model that it has no price for.
    std::string_view missing = is_stored ? "no cost was stored" : "";
    paid.cost_usd = !rates || (is_stored && !rates->is_free()) ? -1 : rates->cost_usd(paid.tokens, paid.speed, missing);
    if (paid.cost_usd < 0) spending.lacks.emplace(paid.model, missing);
  }
}

}  // namespace

Json ask_price(const Request &request, const Json &params) {
  const auto answer = request.ask("model.price/1", compact_json(params));
  return answer ? parse_json(*answer) : Json();
}

std::string Spending::unpriced_name(uint32_t model) const {
  const auto lack = lacks.find(model);
  return lack == lacks.end() || lack->second.empty() ? models[model].id
                                                     : concat(models[model].id, " (", lack->second, ')');
}

std::optional<Spending> read_spending(const Request &request, int64_t since_ms) {
  std::atomic<Deadline> next_word = Clock::now() + 500ms;
  const auto goes_on = [&](uint64_t bytes_read, uint64_t bytes_in_all) {
    if (Clock::now() >= next_word.load()) {
      next_word = Clock::now() + 100ms;
      const auto megabytes = [](uint64_t bytes) { return static_cast<uint32_t>(bytes / 1'000'000); };
      request.progress(megabytes(bytes_read), megabytes(bytes_in_all), "MB of logs read");
    }
    return !request.cancelled();
  };
  auto ledger = request.take(request.agent().ledger({since_ms, goes_on}));
  if (!ledger) return std::nullopt;
  Spending spending{std::move(*ledger)};
  price_requests(request, spending);
  return spending;
}

std::string costs_sentence(const Spending &spending) {
  if (!spending.is_at_list_prices) return "The costs are those that were recorded.";
  return concat("The costs are today's list prices for an API key, and a floor: the logs omit requests such as ",
                spending.omitted, '.');
}

std::string pricing_advice(const Request &request) {
  return concat("Give a price under [plugins.model-pricing.prices.\"ID\"] in ", request.places().config_to_edit(), '.');
}

double rounded_usd(double amount) { return std::round(amount * 1e10) / 1e10; }

}  // namespace cowork
