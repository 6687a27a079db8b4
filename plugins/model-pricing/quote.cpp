#include "quote.hpp"

#include "model_id.hpp"
#include "stated_price.hpp"

namespace cowork {
namespace {

using Entry = ModelChoice::Entry;

/// The config's choice of model, completed by the agent's.
struct Defaults {
  std::string provider, model;
  ModelChoice agents;

  [[nodiscard]] bool names(const std::string &other) const {
    return other == model ||
           (seller_of(provider) == "anthropic" && (other == "claude-" + model || "claude-" + other == model));
  }
};

Defaults read_defaults(const Request &request) {
  Defaults defaults{request.config()["provider"].string(), std::string(trim(request.config()["model"].text()))};
  auto &[provider, model, agents] = defaults;
  // A local provider's address is only in the agent's settings.
  if (!provider.empty() && !model.empty() && !is_local_provider(seller_of(provider))) return defaults;

  Known<ModelChoice> known = request.agent().model();
  // With a model in the config, unreadable settings leave no gap.
  agents = (model.empty() ? request.take(std::move(known)) : std::move(known.value)).value_or(ModelChoice());
  if (provider.empty() && !model.empty()) provider = agents.first_with(&Entry::model, model).provider;
  if (provider.empty() && !agents.entries.empty()) provider = agents.entries.front().provider;
  if (model.empty()) model = agents.first_with(&Entry::provider, provider).model;
  return defaults;
}

}  // namespace

Price quote_price(const Request &request, std::string model, std::string provider) {
  const PriceBook book = PriceBook::read(request);
  const Defaults defaults = read_defaults(request);
  if (model.empty()) model = defaults.model;
  if (model.empty()) {
    if (request.config()["class"].exists() || request.config()["input_per_1m"].exists()) {
      request.warn(Problem(request.places().config_file, ": the price under [plugins.model-pricing] is for no model",
                           Remedy("set model there too")));
    }
    return {.provider = defaults.provider, .why_unknown = "no model is set"};
  }
  const bool is_default = defaults.names(model) && (provider.empty() || defaults.provider.empty() ||
                                                    seller_of(provider) == seller_of(defaults.provider));
  if (provider.empty() && is_default) provider = defaults.provider;
  if (provider.empty()) provider = defaults.agents.first_with(&Entry::model, model).provider;

  if (auto stated = stated_price(request, model, provider, is_default)) return *stated;
  const Entry chosen = defaults.agents.first_with(&Entry::provider, provider);
  const bool is_unpriced = (chosen.model == model || is_local_provider(provider)) && !chosen.why_unpriced.empty();
  Price price = is_unpriced ? Price{.model = model, .provider = provider, .why_unknown = chosen.why_unpriced}
                            : book.look_up(provider, model);
  price.is_subscription = chosen.is_subscription;
  price.is_router = chosen.is_router && chosen.model == model;
  return price;
}

Price list_price(const Request &request, const std::string &model, const std::string &provider) {
  const JsonView config = request.config();
  // The agent's settings are read only if the config has a price that may be for this model.
  bool is_default = config["class"].exists() || config["input_per_1m"].exists();
  if (is_default) {
    const Defaults defaults = read_defaults(request);
    is_default =
        defaults.names(model) || std::ranges::any_of(spellings_of(seller_of(provider), model),
                                                     [&](const std::string &id) { return defaults.names(id); });
  }
  if (auto stated = stated_price(request, model, provider, is_default)) return *stated;
  return PriceBook::read(request).look_up(provider, model);
}

}  // namespace cowork
