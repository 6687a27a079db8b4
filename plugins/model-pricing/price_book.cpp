#include "price_book.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "model_id.hpp"

namespace cowork {

PriceBook PriceBook::read(const Request &request) {
  PriceBook book(request);
  book.dated_.push_back(Catalog::bundled());
  for (const std::string &written : request.config()["catalogs"].strings()) {
    const Path file = request.places().config_path(written);
    request.watch(file);
    auto catalog = Catalog::read(file);
    if (!catalog)
      throw Error(file, ": no such file",
                  Remedy("check [plugins.model-pricing] catalogs in ", request.places().config_file));
    book.configured_.push_back(std::move(*catalog));
  }
  for (const Path &file : request.agent().price_catalogs()) {
    request.watch(file);
    try {
      if (auto catalog = Catalog::read(file)) book.dated_.push_back(std::move(*catalog));
    } catch (const Error &error) {
      request.lacks({"One of the agent's price catalogs could not be read."},
                    Problem(error.problem(), Remedy("mend or delete it; until then the other catalogs are used")));
    }
  }
  return book;
}

std::optional<Price> PriceBook::find(const std::string &provider, const std::string &model) const {
  const std::string seller = seller_of(provider);
  std::optional<Price> best;
  for (const std::string &spelling : spellings_of(seller, model)) {
    const auto consider = [&](const Catalog &catalog) {
      const auto entry = catalog.find(seller, spelling);
      if (entry && (!best || entry->as_of > best->as_of))
        best = {model, provider, "metered", entry->rates, entry->as_of, catalog.source(), "", spelling};
    };
    for (const Catalog &catalog : configured_) {
      consider(catalog);
      if (best) return best;
    }
    for (const Catalog &catalog : dated_) consider(catalog);
    if (best) return best;
  }
  return std::nullopt;
}

Price PriceBook::find_without_provider(const std::string &model) const {
  if (const std::string prefix(provider_prefix(model)); !prefix.empty()) {
    if (auto offer = find(seller_of(prefix), model)) return *offer;
  }
  std::vector<Price> offers;
  for (const auto *maker : {"alibaba", "anthropic", "cohere", "deepseek", "google", "minimax", "mistral", "moonshot",
                            "openai", "xai", "zai"}) {
    if (auto offer = find(maker, model)) offers.push_back(std::move(*offer));
  }
  if (offers.size() > 1) return {.model = model, .why_unknown = "several providers sell it, and none is named"};
  if (offers.size() == 1) return offers.front();
  // Bedrock makes few models, but no one else uses ids like its own.
  return find("bedrock", model)
      .value_or(Price{.model = model, .why_unknown = "no catalog has it from its maker, and no provider is named"});
}

void PriceBook::explain_passing_over(const Price &price) const {
  const std::string seller = seller_of(price.provider);
  const std::string id = price.listed_as.empty() ? ascii_lower(price.model) : price.listed_as;
  for (const Catalog &catalog : configured_) {
    if (catalog.source() == price.source) return;
    const auto sellers = catalog.sellers_of(id);
    const std::string passed_over = concat(catalog.source(), ": its entry for ", id, " is passed over");
    if (std::ranges::count(sellers, seller) + std::ranges::count(sellers, "") > 0) {
      request_.warn(Problem(passed_over, Remedy("it needs a provider, and believable prices as plain numbers")));
    } else if (!sellers.empty()) {
      request_.note(concat(passed_over, "; it is from \"", join(sellers, "\", \""),
                           "\", and prices are never taken across sellers"));
    }
  }
}

std::string PriceBook::nearest_id(const std::string &provider, const std::string &model) const {
  std::vector<std::string> ids;
  for (const auto *catalogs : {&dated_, &configured_}) {
    for (const Catalog &catalog : *catalogs)
      std::ranges::move(catalog.ids_of(seller_of(provider)), std::back_inserter(ids));
  }
  const std::string nearest = nearest_name(model, ids);
  return equals_ignoring_case(nearest, model) ? "" : nearest;
}

Price PriceBook::look_up(const std::string &provider, const std::string &model) const {
  Price price{.model = model, .provider = provider};
  const std::string id = ascii_lower(model);
  const std::string seller = seller_of(provider);
  if (is_local_provider(seller)) {
    const bool remote = id.ends_with(":cloud") || id.ends_with("-cloud");
    price.price_class = remote ? "unknown" : "local";
    price.why_unknown = remote ? "a cloud tag runs remotely, even through a local server" : "";
  } else if (id.ends_with(":free") && is_one_of(seller, {"", "openrouter"})) {
    price = {model, "openrouter", "metered", {{.per_1m = {0, 0}}}, "", "the :free in its id"};
  } else if (!provider.empty()) {
    price.why_unknown = concat("no catalog has it from ", provider);
    price = find(provider, model).value_or(price);
  } else {
    price = find_without_provider(model);
  }
  if (!is_local_provider(seller)) explain_passing_over(price);
  return price;
}

}  // namespace cowork
