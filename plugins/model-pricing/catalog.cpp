#include "catalog.hpp"

#include <cmath>
#include <map>

#include "base/files.hpp"
#include "base/iso_time.hpp"
#include "base/json_parse.hpp"
#include "base/text.hpp"
#include "embedded/prices.hpp"
#include "model_id.hpp"
#include "setup/cache.hpp"

namespace cowork {
namespace {

/// Gathers another shape's entries into that of our own table.
class Table {
 public:
  void add(std::string_view provider, std::string_view id, JsonView input, JsonView output, double scale = 1) {
    // Routers are listed at 0 or -1, and some entries are off by a factor of a million.
    constexpr double dearest_believable = 2000;
    if (id == "auto" || id.ends_with("/auto")) return;
    Json pair = Json::array();
    for (const JsonView given : {input, output}) {
      const double price = std::round(given.number().value_or(-1) * scale * 1e6) / 1e6;
      if (price >= 0 && price <= dearest_believable) pair.push(price);
    }
    if (pair.size() != 2 || provider.empty()) pair = Json::array();
    has_prices_ = has_prices_ || pair.size() == 2;
    // LiteLLM has many models twice, with and without their provider in front. The first usable entry counts.
    if (Json &kept = sellers_[seller_of(provider)][std::string(id)]; kept.size() == 0) kept = std::move(pair);
  }

  Json finish(std::string_view date) {
    if (!has_prices_)
      throw Error("it holds no prices", Remedy("it must be a LiteLLM or models.dev catalog, with prices as numbers"));
    Json table = Json::object();
    for (auto &[seller, pairs] : sellers_) {
      Json prices = Json::object();
      for (auto &[id, pair] : pairs) prices.add(id, std::move(pair));
      table.add(seller, Json::object({{date, std::move(prices)}}));
    }
    return table;
  }

 private:
  std::map<std::string, std::map<std::string, Json>> sellers_;
  bool has_prices_ = false;
};

void add_litellm_entry(Table &table, std::string_view key, JsonView entry) {
  if (!is_one_of(entry["mode"].text_or(entry["input_cost_per_token"].exists() ? "chat" : ""), {"chat", "responses"}))
    return;
  const std::string_view provider = entry["litellm_provider"].text();
  if (const auto prefix = provider_prefix(key); !prefix.empty() && seller_of(prefix) == seller_of(provider))
    key.remove_prefix(prefix.size() + 1);
  table.add(provider, key, entry["input_cost_per_token"], entry["output_cost_per_token"], 1e6);
}

std::string date_of(JsonView catalog) {
  const JsonView given = catalog["generatedAt"].exists() ? catalog["generatedAt"] : catalog["fetchedAt"];
  const auto time = given.is_string() ? parse_iso_time(given.text()) : given.integer();
  return time ? iso_time(*time).substr(0, 10) : "";
}

Json table_of(const JsonView &catalog) {
  Table table;
  for (const auto [id, entry] : catalog["models"].members())
    table.add(entry["provider"].text(), id, entry["input"], entry["output"]);
  for (const auto [key, entry] : catalog.members()) {
    add_litellm_entry(table, key, entry);
    for (const auto [id, model] : entry["models"].members())
      table.add(key, id, model["cost"]["input"], model["cost"]["output"]);
  }
  return table.finish(date_of(catalog));
}

}  // namespace

Catalog Catalog::bundled() { return {"cowork-host's own table", parse_json(embedded::prices)}; }

std::optional<Catalog> Catalog::read(const Path &file) {
  const auto text = read_file(file, limits::catalog_bytes);
  if (!text) return std::nullopt;
  // The prices are a tenth of a catalog, and hashing it is much faster than parsing it.
  return Catalog(file, cached(concat("catalog ", file), *text, [&] {
                   return at_place(file.native(),
                                   [&] { return table_of(parse_json(*text, {JsonSyntax::with_comments})); });
                 }));
}

std::pair<std::string_view, JsonView> Catalog::date_and_pair(std::string_view seller, std::string_view id) const {
  for (const auto [date, prices] : prices_[seller].members()) {
    for (const auto [listed, pair] : prices.members()) {
      if (equals_ignoring_case(listed, id)) return {date, pair};
    }
  }
  return {};
}

std::optional<Catalog::Entry> Catalog::find(std::string_view seller, std::string_view id) const {
  const auto [date, pair] = date_and_pair(seller, id);
  if (pair.size() != 2) return std::nullopt;
  return Entry{pair.at(0).number().value_or(0), pair.at(1).number().value_or(0), std::string(date)};
}

std::vector<std::string_view> Catalog::sellers_of(std::string_view id) const {
  std::vector<std::string_view> sellers;
  for (const JsonMember seller : prices_.members()) {
    if (date_and_pair(seller.key, id).second.exists()) sellers.push_back(seller.key);
  }
  return sellers;
}

}  // namespace cowork
