#include "price_book.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "default_model.hpp"
#include "model_id.hpp"

namespace cowork {

PriceBook::PriceBook(const Request &request) : request_(request), dated_{Catalog::bundled()} {
  for (const std::string &written : request.config()["catalogs"].strings()) {
    const Path file = request.config_path(written);
    request.depends_on(file.native());
    auto catalog = Catalog::read(file);
    if (!catalog)
      throw Error(file, ": no such file; check [plugins.model-pricing] catalogs in ", request.config_file());
    configured_.push_back(std::move(*catalog));
  }
  const auto add_coworks = [&](const Path &folder, std::string_view name) {
    if (folder.empty() || !request.describes_cowork()) return;
    request.depends_on((folder / name).native());
    try {
      if (auto catalog = Catalog::read(folder / name)) dated_.push_back(std::move(*catalog));
    } catch (const Error &error) {
      request.warn(concat(error.what(), "; the other catalogs are used"));
      request.gap("One of CoWork's price catalogs could not be read.");
    }
  };
  add_coworks(request.installation(), "src/shared/model-metadata.json");
  add_coworks(request.profile(), "model-metadata-cache.json");
}

std::optional<Price> PriceBook::find(const std::string &provider, const std::string &model) const {
  const std::string seller = seller_of(provider);
  std::optional<Price> best;
  for (const std::string &spelling : spellings_of(seller, model)) {
    const auto consider = [&](const Catalog &catalog) {
      const auto entry = catalog.find(seller, spelling);
      if (entry && (!best || entry->as_of > best->rates.as_of))
        best = {model, provider, "metered", *entry, catalog.source(), "", spelling};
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

void PriceBook::explain_passing_over(const Price &price) const {
  const std::string seller = seller_of(price.provider);
  const std::string id = price.listed_as.empty() ? ascii_lower(price.model) : price.listed_as;
  for (const Catalog &catalog : configured_) {
    if (catalog.source() == price.source) return;
    const auto sellers = catalog.sellers_of(id);
    const std::string start = concat(catalog.source(), ": its entry for ", id, " is passed over; ");
    if (std::ranges::count(sellers, seller) + std::ranges::count(sellers, "") > 0) {
      request_.warn(start + "it needs a provider, and believable prices as plain numbers");
    } else if (!sellers.empty()) {
      request_.note(
          concat(start, "it is from \"", join(sellers, "\", \""), "\", and prices are never taken across sellers"));
    }
  }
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
    price = {model, "openrouter", "metered", {}, "the :free in its id"};
  } else if (!provider.empty()) {
    price.why_unknown = concat("no catalog has it from ", provider);
    price = find(provider, model).value_or(price);
  } else {
    std::vector<Price> offers;
    // Bedrock too, since no one else uses ids like its own.
    for (const auto *maker : {"alibaba", "anthropic", "bedrock", "cohere", "deepseek", "google", "minimax", "mistral",
                              "moonshot", "openai", "xai", "zai"}) {
      if (auto offer = find(maker, model)) offers.push_back(std::move(*offer));
    }
    price.why_unknown = offers.empty() ? "no catalog has it from its maker, and no provider is named"
                                       : "several providers sell it, and none is named";
    if (offers.size() == 1) price = offers.front();
  }
  if (!is_local_provider(seller)) explain_passing_over(price);
  return price;
}

}  // namespace cowork
