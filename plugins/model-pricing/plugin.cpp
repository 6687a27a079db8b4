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
  section.add("inputPer1M", price.rates.input_per_1m);
  section.add("outputPer1M", price.rates.output_per_1m);
  section.add("pricesAsOf", Json::text_or_null(price.rates.as_of));
  return section;
}

std::string remedy_for(const Price &price) {
  if (price.price_class != "unknown") return {};
  return price.model.empty() ? "set provider and model under [plugins.model-pricing]"
                             : "under [plugins.model-pricing], name a catalog or set input_per_1m and output_per_1m";
}

std::string price_text(const Price &price) {
  if (price.price_class == "local") return "local, with no cost per token";
  if (price.price_class == "unknown") return "unknown: " + price.why_unknown;
  return concat('$', number_text(price.rates.input_per_1m), " input and $", number_text(price.rates.output_per_1m),
                " output per million tokens");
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
  const Price price = quote_price(request, request.params()["model"].string(), request.params()["provider"].string());
  Json answer = section_of(price);
  if (price.is_subscription) answer.add("subscription", true);
  return answer;
}

Json price_command(const Request &request) {
  const std::string id(trim(request.params()["args"].at(0).text()));
  if (id.empty()) throw Error("the model id is empty", Remedy("give one, such as claude-sonnet-4-6"));
  const Price price = quote_price(request, id, request.option("provider").string());
  std::vector<std::vector<std::string>> rows = {
      {"Model", price.model},
      {"Provider", price.provider.empty() ? "not known; name one with --provider" : price.provider},
      {"Price", price_text(price)}};
  if (price.price_class == "metered") {
    rows.push_back({"Source", price.source});
    if (!price.listed_as.empty() && price.listed_as != ascii_lower(id)) rows.push_back({"Listed as", price.listed_as});
    rows.push_back({"As of", price.rates.as_of.empty() ? "the source gives no date" : price.rates.as_of});
  }
  Json answer = section_of(price);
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
