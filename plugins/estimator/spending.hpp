#pragma once

#include <map>

#include "kit/request.hpp"

namespace cowork {

/// From the plugin that fills the card's model section, so that the two cannot disagree. Null if there is none.
Json ask_price(const Request &request, const Json &params);

/// An agent's ledger, in which each request has its cost, or a negative one if it has no price.
struct Spending : Ledger {
  /// For each model that lacks a price: what for, or "" if it has none at all.
  std::map<uint32_t, std::string_view> lacks;
  bool is_at_list_prices = false;  // and not as the agent stored it

  /// "gpt-x", or "gpt-x (fast requests)".
  [[nodiscard]] std::string unpriced_name(uint32_t model) const;
};

/// Nothing if the agent keeps no ledger. What is older than `since_ms` may be left out.
std::optional<Spending> read_spending(const Request &request, int64_t since_ms = INT64_MIN);

/// What the costs are, as one sentence.
std::string costs_sentence(const Spending &spending);

/// How to price a model, as one sentence.
std::string pricing_advice(const Request &request);

/// Sums of binary fractions end in noise.
double rounded_usd(double amount);

}  // namespace cowork
