#include "catalog_shapes.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <map>

#include "base/iso_time.hpp"
#include "base/text.hpp"
#include "kit/rates.hpp"
#include "model_id.hpp"

namespace cowork {
namespace {

using Tier = Rates::Tier;
using Keys = std::array<std::string_view, token_kinds>;

std::optional<double> believable(std::optional<double> given, double scale) {
  // Routers are listed at 0 or -1, and some entries are off by a factor of a million.
  constexpr double dearest = 2000;
  const double price = std::round(given.value_or(-1) * scale * 1e6) / 1e6;
  return price >= 0 && price <= dearest ? std::optional(price) : std::nullopt;
}

/// Gathers the entries.
class Table {
 public:
  void add(std::string_view provider, std::string_view id, Rates rates) {
    if (id == "auto" || id.ends_with("/auto")) return;
    if (contains(id, "claude")) {
      // Some catalogs have no price for an hour, and some a wrong one.
      const auto set_hour = [](Tier &tier) {
        if (tier.per_1m[Rates::cache_write_5m])
          tier.per_1m[Rates::cache_write_1h] = believable(tier.per_1m[Rates::input], 2);
      };
      set_hour(rates.base);
      std::ranges::for_each(rates.tiers, set_hour);
    }
    Json entry = Json::object();
    if (rates.base.per_1m[Rates::input] && rates.base.per_1m[Rates::output] && !provider.empty())
      rates.add_to(entry, &RateName::in_table);
    has_prices_ = has_prices_ || entry.size() > 0;
    // LiteLLM has many models twice, with and without their provider in front. The first usable entry counts.
    if (Json &kept = sellers_[seller_of(provider)][std::string(id)]; kept.size() == 0) kept = std::move(entry);
  }

  Json finish(std::string_view date) {
    if (!has_prices_)
      throw Error("it holds no prices", Remedy("it must be a LiteLLM or models.dev catalog, with prices as numbers"));
    Json table = Json::object();
    for (auto &[seller, entries] : sellers_) {
      Json prices = Json::object();
      for (auto &[id, entry] : entries) prices.add(id, std::move(entry));
      table.add(seller, Json::object({{date, std::move(prices)}}));
    }
    return table;
  }

 private:
  std::map<std::string, std::map<std::string, Json>> sellers_;
  bool has_prices_ = false;
};

/// The rates whose keys end in `suffix`, such as "_above_200k_tokens_priority". Nothing for another kind of suffix.
std::optional<Tier> litellm_tier(JsonView entry, std::string_view suffix) {
  constexpr Keys keys = {"input_cost_per_token", "output_cost_per_token", "cache_read_input_token_cost",
                         "cache_creation_input_token_cost", "cache_creation_input_token_cost_above_1hr"};
  Tier tier;
  for (size_t kind = 0; kind < token_kinds; ++kind)
    tier.per_1m[kind] = believable(entry[concat(keys[kind], suffix)].number(), 1e6);
  if (constexpr std::string_view before = "_above_", after = "k_tokens"; suffix.starts_with(before)) {
    const char *end = suffix.data() + suffix.size();
    uint32_t thousands = 0;
    suffix = {std::from_chars(suffix.data() + before.size(), end, thousands).ptr, end};
    if (!suffix.starts_with(after)) return std::nullopt;
    suffix.remove_prefix(after.size());
    tier.above_tokens = uint64_t{thousands} * 1000;
  }
  if (!is_one_of(suffix, {"", "_priority", "_flex"})) return std::nullopt;
  tier.speed = suffix.empty() ? Speed::standard : suffix == "_flex" ? Speed::flex : Speed::fast;
  return tier;
}

Rates litellm_rates(JsonView entry) {
  constexpr std::string_view input_key = "input_cost_per_token";
  Rates rates{*litellm_tier(entry, "")};
  for (const auto [key, value] : entry.members()) {
    if (!key.starts_with(input_key) || key == input_key) continue;
    if (const auto tier = litellm_tier(entry, key.substr(input_key.size()))) rates.tiers.push_back(*tier);
  }
  if (const auto factor = entry["provider_specific_entry"]["fast"].number()) {
    std::vector<Tier> usual = rates.tiers;
    usual.insert(usual.begin(), rates.base);
    for (Tier &tier : usual) {
      if (std::exchange(tier.speed, Speed::fast) != Speed::standard) continue;
      for (auto &rate : tier.per_1m) rate = believable(rate, *factor);
      rates.tiers.push_back(tier);
    }
  }
  return rates;
}

void add_litellm_entry(Table &table, std::string_view key, JsonView entry) {
  if (!is_one_of(entry["mode"].text_or(entry["input_cost_per_token"].exists() ? "chat" : ""), {"chat", "responses"}))
    return;
  const std::string_view provider = entry["litellm_provider"].text();
  if (const auto prefix = provider_prefix(key); !prefix.empty() && seller_of(prefix) == seller_of(provider))
    key.remove_prefix(prefix.size() + 1);
  table.add(provider, key, litellm_rates(entry));
}

Tier models_dev_tier(JsonView cost, int64_t above_tokens = 0, Speed speed = Speed::standard) {
  constexpr Keys keys = {"input", "output", "cache_read", "cache_write", "cache_write_1h"};
  Tier tier{speed, static_cast<uint64_t>(std::max<int64_t>(above_tokens, 0))};
  for (size_t kind = 0; kind < token_kinds; ++kind) tier.per_1m[kind] = believable(cost[keys[kind]].number(), 1);
  return tier;
}

Rates models_dev_rates(JsonView model) {
  const JsonView cost = model["cost"];
  Rates rates{models_dev_tier(cost)};
  for (const JsonView tier : cost["tiers"].items())
    rates.tiers.push_back(models_dev_tier(tier, tier["tier"]["size"].integer().value_or(0)));
  // This older member is filled in even where the real limit is another.
  if (rates.tiers.empty() && cost["context_over_200k"].exists())
    rates.tiers.push_back(models_dev_tier(cost["context_over_200k"], 200'000));
  if (const JsonView fast = model["experimental"]["modes"]["fast"]["cost"]; fast.exists())
    rates.tiers.push_back(models_dev_tier(fast, 0, Speed::fast));
  return rates;
}

std::string date_of(JsonView catalog) {
  const JsonView given = catalog["generatedAt"].exists() ? catalog["generatedAt"] : catalog["fetchedAt"];
  const auto time = given.is_string() ? parse_iso_time(given.text()) : given.integer();
  return time ? iso_time(*time).substr(0, 10) : "";
}

}  // namespace

Json in_own_shape(const JsonView &catalog) {
  Table table;
  for (const auto [id, entry] : catalog["models"].members())
    table.add(entry["provider"].text(), id, {models_dev_tier(entry)});
  for (const auto [key, entry] : catalog.members()) {
    add_litellm_entry(table, key, entry);
    for (const auto [id, model] : entry["models"].members()) table.add(key, id, models_dev_rates(model));
  }
  return table.finish(date_of(catalog));
}

}  // namespace cowork
