#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace cowork {

/// An http or https URL. Errors never quote it, since it may hold a token.
struct WebAddress {
  bool secure = false;
  std::string host;
  uint16_t port = 0;
  std::string target;  // path and query, with their escapes as written

  static WebAddress parse(std::string_view url);
  [[nodiscard]] WebAddress resolve(std::string_view reference) const;

  [[nodiscard]] std::string authority() const;
  [[nodiscard]] std::string origin() const { return (secure ? "https://" : "http://") + authority(); }
};

}  // namespace cowork
