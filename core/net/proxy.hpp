#pragma once

#include <optional>

#include "net/web_address.hpp"

namespace cowork {

struct Proxy {
  std::string variable;  // the one that names it
  WebAddress address;
  std::string user, password;
};

/// By HTTPS_PROXY, HTTP_PROXY and NO_PROXY, or their lower-case forms. Never one for loopback.
/// Throws if the variable holds no http:// address.
std::optional<Proxy> proxy_for(const WebAddress &target);

}  // namespace cowork
