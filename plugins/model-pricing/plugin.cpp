#include "base/text.hpp"
#include "base/wording.hpp"
#include "embedded/describe.hpp"
#include "quote.hpp"

namespace cowork {
namespace {

Json section_of(const Price &price) {
  Json section = Json::object({{"class", price.price_class}});
  if (!price.model.empty()) section.add("model", price.model);
  if (!price.provider.empty()) section.add("provider", price.provider);
  if (price.price_class != "metered") return section;
  section.add("currency", "USD");
  section.add("inputPer1M", *price.rates.base.per_1m[Rates::input]);
  section.add("outputPer1M", *price.rates.base.per_1m[Rates::output]);
  section.add("pricesAsOf", Json::text_or_null(price.as_of));
  return section;
}

/// The card has only the base rates of input and output.
Json with_all_rates(const Price &price) {
  Json rates = Json::object();
  if (price.price_class == "metered") price.rates.add_to(rates, &RateName::in_json);
  const Json section = section_of(price);
  return merged(section, rates);
}

std::string rates_text(const Rates::Tier &tier, size_t first_kind) {
  std::vector<std::string> parts;
  for (size_t kind = first_kind; kind < token_kinds; ++kind) {
    if (const auto rate = tier.per_1m[kind])
      parts.push_back(concat('$', number_text(*rate), ' ', rate_names[kind].in_words));
  }
  return parts.empty() ? "no price is listed" : join(parts, ", ");
}

std::string tier_name(const Rates::Tier &tier) {
  const std::string_view speed = tier.speed == Speed::fast ? "Fast" : "Flex";
  if (tier.above_tokens == 0) return std::string(speed);
  return concat(tier.speed == Speed::standard ? "Above " : concat(speed, ", above "), tier.above_tokens, " tokens");
}

std::string remedy_for(const Price &price) {
  if (price.price_class != "unknown") return {};
  return price.model.empty() ? "set provider and model under [plugins.model-pricing]"
                             : "under [plugins.model-pricing], name a catalog or set input_per_1m and output_per_1m";
}

std::string price_text(const Price &price) {
  if (price.price_class == "local") return "local, with no cost per token";
  if (price.price_class == "unknown") return "unknown: " + price.why_unknown;
  return concat('$', number_text(*price.rates.base.per_1m[Rates::input]), " input and $",
                number_text(*price.rates.base.per_1m[Rates::output]), " output per million tokens");
}

Json contribute(const Request &request) {
  Price price = quote_price(request);
  if (price.price_class == "unknown" && !price.model.empty() && !price.is_subscription) {
    request.note(concat("the price of ", price.model, " is ", price_text(price), "; ", remedy_for(price)));
  }
  // An ARN holds the user's AWS account number, and local runtimes take a model's path for its id.
  if (price.model.starts_with("arn:") || price.model.find_first_of("/~.") == 0 || contains(price.model, "\\")) {
    price.model.resize(price.model.find_last_not_of("/\\") + 1);
    price.model.erase(0, price.model.find_last_of("/\\") + 1);
  }
  return section_of(price);
}

Json provide_price(const Request &request) {
  const std::string model = request.params()["model"].string();
  const std::string provider = request.params()["provider"].string();
  const Price price = request.params()["listPrice"].is_true() ? list_price(request, model, provider)
                                                              : quote_price(request, model, provider);
  Json answer = with_all_rates(price);
  if (price.is_subscription) answer.add("subscription", true);
  if (price.is_router) answer.add("router", true);
  return answer;
}

Json price_command(const Request &request) {
  const std::string id = request.agent().model_called(std::string(trim(request.params()["args"].at(0).text())));
  if (id.empty()) throw Error("the model id is empty", Remedy("give one, such as claude-sonnet-4-6"));
  const Price price = quote_price(request, id, request.option("provider").string());
  std::vector<std::vector<std::string>> rows = {
      {"Model", price.model},
      {"Provider", price.provider.empty() ? "not known; name one with --provider" : price.provider},
      {"Price", price_text(price)}};
  if (price.price_class == "metered") {
    rows.push_back({"Cache", rates_text(price.rates.base, Rates::cache_read)});
    for (const Rates::Tier &tier : price.rates.tiers) rows.push_back({tier_name(tier), rates_text(tier, Rates::input)});
    rows.push_back({"Source", price.source});
    if (!price.listed_as.empty() && price.listed_as != ascii_lower(id)) rows.push_back({"Listed as", price.listed_as});
    rows.push_back({"As of", price.as_of.empty() ? "the source gives no date" : price.as_of});
  }
  const bool may_be_a_typo = price.price_class == "unknown" && !price.is_subscription && !price.is_router;
  const std::string nearest = may_be_a_typo ? PriceBook::read(request).nearest_id(price.provider, id) : "";
  if (!nearest.empty()) rows.push_back({"Nearest", concat("did you mean \"", nearest, "\"?")});
  Json answer = with_all_rates(price);
  if (!nearest.empty()) answer.add("nearest", nearest);
  answer.add("source", Json::text_or_null(price.source));
  answer.add("reason", Json::text_or_null(price.why_unknown));
  return Json::object({{"json", std::move(answer)}, {"text", table_text(rows)}});
}

Json diagnose(const Request &request) {
  const Price price = quote_price(request);
  return Json::array(
      {Diagnosis{"model", concat(price.model, price.model.empty() ? "" : ", ", price_text(price)), remedy_for(price)}
           .to_json()});
}

}  // namespace
}  // namespace cowork

COWORK_PLUGIN({"describe", cowork::described_by<embedded::describe>},
              {"contribute", cowork::json_method<cowork::contribute>},
              {"model.price/1", cowork::json_method<cowork::provide_price>},
              {"price", cowork::json_method<cowork::price_command>},
              {"diagnose", cowork::json_method<cowork::diagnose>});
