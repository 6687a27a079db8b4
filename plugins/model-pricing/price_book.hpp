#pragma once

#include "catalog.hpp"
#include "kit/request.hpp"

namespace cowork {

struct Price {
  std::string model, provider;
  std::string_view price_class = "unknown";  // or local, or metered
  Rates rates;                               // if metered
  std::string as_of;                         // a date; empty if the source gives none
  std::string source;                        // private: may be a path
  std::string why_unknown;
  std::string listed_as;  // the catalog's spelling
  bool is_subscription = false, is_router = false;
};

/// All catalogs that apply to a profile.
class PriceBook {
 public:
  static PriceBook read(const Request &request);

  /// With no provider, one that stands before the id is taken, or else the model's own maker, if exactly one lists it.
  [[nodiscard]] Price look_up(const std::string &provider, const std::string &model) const;
  /// The id that `model` is most likely a typo of. Empty if none is close, or if it is listed itself.
  [[nodiscard]] std::string nearest_id(const std::string &provider, const std::string &model) const;

 private:
  explicit PriceBook(const Request &request) : request_(request) {}
  [[nodiscard]] std::optional<Price> find(const std::string &provider, const std::string &model) const;
  [[nodiscard]] Price find_without_provider(const std::string &model) const;

  /// Whoever names a catalog expects its price, and must hear why it was not taken.
  void explain_passing_over(const Price &price) const;

  const Request &request_;
  std::vector<Catalog> configured_;  // the first that has a model wins
  std::vector<Catalog> dated_;       // the newest that has a model wins
};

}  // namespace cowork
