#pragma once

#include "agents/ledger.hpp"
#include "base/json.hpp"

namespace cowork {

/// The names of one member: in the price table, in the config, and in JSON for users and plugins.
struct RateName {
  std::string_view in_table, in_config, in_json, in_words;
};
using RateSpelling = std::string_view RateName::*;

/// In the order of Tokens::by_kind().
inline constexpr std::array<RateName, token_kinds> rate_names = {{
    {"input", "input_per_1m", "inputPer1M", "input"},
    {"output", "output_per_1m", "outputPer1M", "output"},
    {"cache_read", "cache_read_per_1m", "cacheReadPer1M", "cache reads"},
    {"cache_write_5m", "cache_write_5m_per_1m", "cacheWrite5mPer1M", "5-minute cache writes"},
    {"cache_write_1h", "cache_write_1h_per_1m", "cacheWrite1hPer1M", "1-hour cache writes"},
}};
inline constexpr std::array<std::string_view, 3> speed_names = {"standard", "fast", "flex"};

/// What a model's tokens cost, in USD per million.
struct Rates {
  enum Kind : uint8_t { input, output, cache_read, cache_write_5m, cache_write_1h };
  struct Tier {
    Speed speed = Speed::standard;
    uint64_t above_tokens = 0;  // a request that sends more than this pays these rates for all its tokens
    std::array<std::optional<double>, token_kinds> per_1m;
  };

  Tier base;
  std::vector<Tier> tiers;

  /// Nothing without both an input and an output price. A tier's missing rates are the base's, scaled as its input is.
  static std::optional<Rates> from_json(JsonView entry, RateSpelling spelling);
  void add_to(Json &entry, RateSpelling spelling) const;

  /// Negative if a rate is missing, and then `missing` gets what it is for.
  [[nodiscard]] double cost_usd(const Tokens &tokens, Speed speed, std::string_view &missing) const;
  [[nodiscard]] bool is_free() const { return base.per_1m[input] == 0 && base.per_1m[output] == 0; }
};

}  // namespace cowork
