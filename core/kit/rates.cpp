#include "kit/rates.hpp"

#include <algorithm>
#include <cmath>

namespace cowork {
namespace {

constexpr RateName above_name = {"above_tokens", "above_tokens", "aboveTokens"};

Rates::Tier tier_from(JsonView entry, RateSpelling spelling) {
  Rates::Tier tier{.above_tokens = static_cast<uint64_t>(entry[above_name.*spelling].integer().value_or(0))};
  if (const auto *speed = std::ranges::find(speed_names, entry["speed"].text()); speed != speed_names.end())
    tier.speed = static_cast<Speed>(speed - speed_names.begin());
  for (size_t kind = 0; kind < token_kinds; ++kind) tier.per_1m[kind] = entry[rate_names[kind].*spelling].number();
  return tier;
}

void add_tier(const Rates::Tier &tier, Json &entry, RateSpelling spelling) {
  if (tier.speed != Speed::standard) entry.add("speed", speed_names.at(static_cast<size_t>(tier.speed)));
  if (tier.above_tokens > 0) entry.add(above_name.*spelling, tier.above_tokens);
  for (size_t kind = 0; kind < token_kinds; ++kind) {
    if (tier.per_1m[kind]) entry.add(rate_names[kind].*spelling, tier.per_1m[kind]);
  }
}

bool is_whole(const Rates::Tier &tier) { return tier.per_1m[Rates::input] && tier.per_1m[Rates::output]; }

}  // namespace

std::optional<Rates> Rates::from_json(JsonView entry, RateSpelling spelling) {
  Rates rates{{.per_1m = tier_from(entry, spelling).per_1m}};
  if (!is_whole(rates.base)) return std::nullopt;
  const auto &base = rates.base.per_1m;
  for (const JsonView written : entry["tiers"].items()) {
    Tier tier = tier_from(written, spelling);
    if (!is_whole(tier)) continue;
    for (size_t kind = 0; kind < token_kinds; ++kind) {
      if (!tier.per_1m[kind] && base[kind] && base[input] > 0)
        tier.per_1m[kind] = std::round(*base[kind] * *tier.per_1m[input] / *base[input] * 1e6) / 1e6;
    }
    rates.tiers.push_back(tier);
  }
  return rates;
}

void Rates::add_to(Json &entry, RateSpelling spelling) const {
  add_tier(base, entry, spelling);
  if (tiers.empty()) return;
  Json list = Json::array();
  for (const Tier &tier : tiers) {
    Json item = Json::object();
    add_tier(tier, item, spelling);
    list.push(std::move(item));
  }
  entry.add("tiers", std::move(list));
}

double Rates::cost_usd(const Tokens &tokens, Speed speed, std::string_view &missing) const {
  if (is_free()) return 0;
  const Tier *paid = speed == Speed::standard ? &base : nullptr;
  for (const Tier &tier : tiers) {
    const bool applies = tier.speed == speed && (tier.above_tokens == 0 || tokens.sent() > tier.above_tokens);
    if (applies && (paid == nullptr || tier.above_tokens > paid->above_tokens)) paid = &tier;
  }
  const bool lacks_its_surcharge = paid != nullptr && std::ranges::any_of(tiers, [&](const Tier &tier) {
                                     return tier.speed == Speed::standard && tier.above_tokens > paid->above_tokens &&
                                            tokens.sent() > tier.above_tokens;
                                   });
  if (paid == nullptr || lacks_its_surcharge) {
    missing = lacks_its_surcharge    ? "long requests at another speed"
              : speed == Speed::fast ? "fast requests"
                                     : "flex requests";
    return -1;
  }
  const auto counts = tokens.by_kind();
  double sum = 0;
  for (size_t kind = 0; kind < token_kinds; ++kind) {
    // A seller that lists no price for a plain write charges nothing more than for input.
    const auto &rate = kind == cache_write_5m && !paid->per_1m[kind] ? paid->per_1m[input] : paid->per_1m[kind];
    if (!rate && counts[kind] > 0) {
      missing = rate_names[kind].in_words;
      return -1;
    }
    sum += rate.value_or(0) * counts[kind];
  }
  return sum / 1e6;
}

}  // namespace cowork
