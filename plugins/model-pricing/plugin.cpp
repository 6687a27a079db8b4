#include <cstring>

#include "base/text.hpp"
#include "base/wording.hpp"
#include "default_model.hpp"
#include "embedded/describe.hpp"
#include "model_id.hpp"
#include "price_book.hpp"

namespace cowork {
namespace {

/// The config's and CoWork's choice of model.
class Choice {
 public:
  explicit Choice(const Request &request) : request_(request), book_(request) {
    const JsonView config = request.config();
    provider_ = config["provider"].text();
    model_ = trim(config["model"].text());
    // A local provider's address is only in CoWork's settings.
    const bool config_suffices = !provider_.empty() && !model_.empty() && !is_local_provider(seller_of(provider_));
    if (config_suffices || !request.has_database()) return;

    const std::string release(request.installed_version());
    const bool old_release = !release.empty() && strverscmp(release.c_str(), "0.5.51") <= 0;
    setting_ = derived_setting(request.profile(), "llm", old_release ? "old models" : "models",
                               [&](JsonView row) { return chosen_models(row, old_release); });
    if (!setting_.readable() && model_.empty()) {
      request.report_unreadable(setting_, "the default model is not known.",
                                "set provider and model under [plugins.model-pricing]");
    }
    if (provider_.empty() && !model_.empty()) provider_ = provider_set_to(model_);
    if (provider_.empty()) provider_ = setting_.value["provider"].text();
    if (model_.empty()) model_ = setting_.value["models"][provider_]["model"].text();
  }

  /// The default model, if none is named.
  [[nodiscard]] Price price(std::string model = {}, std::string provider = {}) const {
    if (model.empty()) model = model_;
    if (model.empty() && (request_.config()["class"].exists() || request_.config()["input_per_1m"].exists())) {
      request_.warn(concat(request_.config_file(),
                           ": the price under [plugins.model-pricing] is for no model; set model there too"));
    }
    if (model.empty()) return {.provider = provider_, .why_unknown = "no model is set"};
    const bool is_default = is_default_model(model) &&
                            (provider.empty() || provider_.empty() || seller_of(provider) == seller_of(provider_));
    if (provider.empty()) provider = is_default && !provider_.empty() ? provider_ : provider_set_to(model);

    if (auto stated = is_default ? stated_price(model, provider) : std::nullopt) return *stated;
    const JsonView chosen = setting_.value["models"][provider];
    if ((chosen["model"].text() == model || is_local_provider(provider)) && !chosen["unpriced"].text().empty()) {
      return {.model = model, .provider = provider, .why_unknown = chosen["unpriced"].string()};
    }
    return book_.look_up(provider, model);
  }

 private:
  [[nodiscard]] bool is_default_model(const std::string &model) const {
    return model == model_ ||
           (seller_of(provider_) == "anthropic" && (model == "claude-" + model_ || "claude-" + model == model_));
  }

  [[nodiscard]] std::string provider_set_to(std::string_view model) const {
    if (setting_.value["models"][setting_.value["provider"].text()]["model"].text() == model)
      return setting_.value["provider"].string();
    for (const auto [provider, chosen] : setting_.value["models"].members()) {
      if (chosen["model"].text() == model) return std::string(provider);
    }
    return {};
  }

  [[nodiscard]] std::optional<Price> stated_price(const std::string &model, const std::string &provider) const {
    const JsonView config = request_.config();
    const auto input = config["input_per_1m"].number();
    const auto output = config["output_per_1m"].number();
    const std::string_view price_class = config["class"].text_or(input || output ? "metered" : "");
    if (price_class.empty()) return std::nullopt;
    if (input.has_value() != (price_class == "metered") || output.has_value() != input.has_value()) {
      throw Error(request_.config_file(),
                  ": under [plugins.model-pricing], a metered model needs both input_per_1m and ",
                  "output_per_1m, and any other class neither");
    }
    return Price{model,
                 provider,
                 price_class,
                 {input.value_or(0), output.value_or(0), ""},
                 request_.config_file(),
                 price_class == "unknown" ? "the config says so" : ""};
  }

  const Request &request_;
  PriceBook book_;
  Setting setting_;
  std::string provider_, model_;
};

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
  Price price = Choice(request).price();
  if (price.price_class == "unknown" && !price.model.empty()) {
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
  return section_of(Choice(request).price(request.params()["model"].string(), request.params()["provider"].string()));
}

Json price_command(const Request &request) {
  const std::string id(trim(request.params()["args"].at(0).text()));
  if (id.empty()) throw Error("the model id is empty; give one, such as claude-sonnet-4-6");
  const Price price = Choice(request).price(id, request.option("provider").string());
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
  const Price price = Choice(request).price();
  return Json::array(
      {finding("model", concat(price.model, price.model.empty() ? "" : ", ", price_text(price)), remedy_for(price))});
}

}  // namespace
}  // namespace cowork

COWORK_PLUGIN({"describe", cowork::described_by<embedded::describe>},
              {"contribute", cowork::json_method<cowork::contribute>},
              {"model.price/1", cowork::json_method<cowork::provide_price>},
              {"price", cowork::json_method<cowork::price_command>},
              {"diagnose", cowork::json_method<cowork::diagnose>});
