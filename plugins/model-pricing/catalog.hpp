#pragma once

#include "kit/rates.hpp"

namespace cowork {

/// Whether a price that holds `until` that day is over.
bool has_ended(std::string_view until);

/// List prices from one source, whatever shape it came in.
class Catalog {
 public:
  struct Entry {
    Rates rates;
    std::string as_of;  // a date; empty if the source gives none
  };

  static Catalog bundled();
  /// LiteLLM's or models.dev's catalog, or an agent's own. Nothing if the file is absent; throws if it is none of them.
  static std::optional<Catalog> read(const Path &file);

  /// `seller` and `id` as seller_of() and spellings_of() give them. A price that has ended is not found.
  [[nodiscard]] std::optional<Entry> find(std::string_view seller, std::string_view id) const;
  /// Those under which it has an entry for `id`, usable or not. "" is for an entry that names none.
  [[nodiscard]] std::vector<std::string_view> sellers_of(std::string_view id) const;
  /// All that `seller` has. With no seller, those of all.
  [[nodiscard]] std::vector<std::string> ids_of(std::string_view seller) const;
  [[nodiscard]] const std::string &source() const { return source_; }

 private:
  Catalog(std::string source, Json prices) : source_(std::move(source)), prices_(std::move(prices)) {}
  [[nodiscard]] std::pair<std::string_view, JsonView> date_and_entry(std::string_view seller,
                                                                     std::string_view id) const;

  std::string source_;
  Json prices_;  // as in prices.toml
};

}  // namespace cowork
