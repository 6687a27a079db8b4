#include "catalog.hpp"

#include "base/clock.hpp"
#include "base/files.hpp"
#include "base/iso_time.hpp"
#include "base/json_parse.hpp"
#include "base/text.hpp"
#include "catalog_shapes.hpp"
#include "embedded/prices.hpp"
#include "setup/cache.hpp"

namespace cowork {

bool has_ended(std::string_view until) { return !until.empty() && until < local_day(now_epoch_ms()); }

Catalog Catalog::bundled() { return {"cowork-host's own table", parse_json(embedded::prices)}; }

std::optional<Catalog> Catalog::read(const Path &file) {
  const auto text = read_file(file, limits::catalog_bytes);
  if (!text) return std::nullopt;
  // The prices are a tenth of a catalog, and hashing it is much faster than parsing it.
  return Catalog(file, cached(concat("catalog ", file), *text, [&] {
                   return at_place(file.native(),
                                   [&] { return in_own_shape(parse_json(*text, {JsonSyntax::with_comments})); });
                 }));
}

std::pair<std::string_view, JsonView> Catalog::date_and_entry(std::string_view seller, std::string_view id) const {
  for (const auto [date, prices] : prices_[seller].members()) {
    for (const auto [listed, entry] : prices.members()) {
      if (equals_ignoring_case(listed, id)) return {date, entry};
    }
  }
  return {};
}

std::optional<Catalog::Entry> Catalog::find(std::string_view seller, std::string_view id) const {
  const auto [date, entry] = date_and_entry(seller, id);
  auto rates = Rates::from_json(entry, &RateName::in_table);
  if (!rates || has_ended(entry["until"].text())) return std::nullopt;
  return Entry{std::move(*rates), std::string(date)};
}

std::vector<std::string> Catalog::ids_of(std::string_view seller) const {
  std::vector<std::string> ids;
  for (const auto [name, dates] : prices_.members()) {
    if (!seller.empty() && name != seller) continue;
    for (const JsonMember date : dates.members()) {
      for (const JsonMember entry : date.value.members()) ids.emplace_back(entry.key);
    }
  }
  return ids;
}

std::vector<std::string_view> Catalog::sellers_of(std::string_view id) const {
  std::vector<std::string_view> sellers;
  for (const JsonMember seller : prices_.members()) {
    if (date_and_entry(seller.key, id).second.exists()) sellers.push_back(seller.key);
  }
  return sellers;
}

}  // namespace cowork
