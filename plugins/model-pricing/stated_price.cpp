#include "stated_price.hpp"

#include "base/iso_time.hpp"
#include "base/text.hpp"
#include "model_id.hpp"

namespace cowork {
namespace {

std::optional<Price> price_in(JsonView table, const Request &request, const std::string &model,
                              const std::string &provider) {
  const Path &config_file = request.places().config_file;
  const bool has_a_rate = table["tiers"].exists() || std::ranges::any_of(rate_names, [&](const RateName &name) {
                            return table[name.in_config].exists();
                          });
  const std::string_view price_class = table["class"].text_or(has_a_rate ? "metered" : "");
  if (price_class.empty()) return std::nullopt;
  const auto rates = Rates::from_json(table, &RateName::in_config);
  if (price_class == "metered" ? !rates : has_a_rate) {
    throw Error(config_file, ": under [plugins.model-pricing], a metered model needs both input_per_1m and ",
                "output_per_1m, and any other class neither");
  }
  if (const std::string_view until = table["until"].text(); !until.empty()) {
    if (!parse_iso_time(until))
      throw Error(config_file, ": the price of ", model, " has a wrong `until`",
                  Remedy("write a date, such as 2027-03-31"));
    request.expires_in(3600);
    if (has_ended(until)) {
      request.note(concat(config_file, ": its price of ", model, " ended on ", until, ", and is not used"));
      return std::nullopt;
    }
  }

  Price price{model,
              provider,
              price_class,
              rates.value_or(Rates()),
              "",
              config_file,
              price_class == "unknown" ? "the config says so" : ""};
  // Whoever states no price for cached input means that of input.
  const auto complete = [](Rates::Tier &tier) {
    auto &per_1m = tier.per_1m;
    for (const auto kind : {Rates::cache_read, Rates::cache_write_5m}) {
      if (!per_1m[kind]) per_1m[kind] = per_1m[Rates::input];
    }
    if (!per_1m[Rates::cache_write_1h]) per_1m[Rates::cache_write_1h] = per_1m[Rates::cache_write_5m];
  };
  complete(price.rates.base);
  std::ranges::for_each(price.rates.tiers, complete);
  return price;
}

}  // namespace

std::optional<Price> stated_price(const Request &request, const std::string &model, const std::string &provider,
                                  bool is_default) {
  if (auto price = is_default ? price_in(request.config(), request, model, provider) : std::nullopt) return price;
  for (const std::string &spelling : spellings_of(seller_of(provider), model)) {
    for (const auto [id, table] : request.config()["prices"].members()) {
      if (equals_ignoring_case(id, spelling)) return price_in(table, request, model, provider);
    }
  }
  return std::nullopt;
}

}  // namespace cowork
