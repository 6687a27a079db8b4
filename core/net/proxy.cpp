#include "net/proxy.hpp"

#include <Poco/Exception.h>
#include <Poco/URI.h>

#include <algorithm>

#include "base/environment.hpp"
#include "base/ip_address.hpp"
#include "base/text.hpp"

namespace cowork {
namespace {

/// As in curl, the lower-case one wins.
std::string spelling_in_use(const std::string &variable) {
  return environment_variable(ascii_lower(variable)).empty() ? variable : ascii_lower(variable);
}

bool is_loopback(const std::string &host) {
  return is_loopback_address(host) || is_one_of(host, {"0.0.0.0", "::", "localhost"}) || host.ends_with(".localhost");
}

bool entry_covers(std::string_view entry, const std::string &host, uint16_t port) {
  if (entry == "*") return true;
  const std::string own_port = concat(':', port);
  if (entry.ends_with(own_port) && (entry.starts_with('[') || std::ranges::count(entry, ':') == 1))
    entry.remove_suffix(own_port.size());
  if (entry.starts_with('[') && entry.ends_with(']')) entry = entry.substr(1, entry.size() - 2);
  if (is_ip_address(host)) return network_holds(entry, host);
  entry.remove_prefix(std::min(entry.find_first_not_of("*."), entry.size()));
  return !entry.empty() && (host == entry || host.ends_with(concat('.', entry)));
}

}  // namespace

std::optional<Proxy> proxy_for(const WebAddress &target) {
  Proxy proxy{spelling_in_use(target.secure ? "HTTPS_PROXY" : "HTTP_PROXY")};
  const std::string value(trim(environment_variable(proxy.variable)));
  const std::string host = target.host.substr(0, target.host.find_last_not_of('.') + 1);
  if (value.empty() || is_loopback(host)) return std::nullopt;
  const std::string exceptions = replace_all(ascii_lower(environment_variable(spelling_in_use("NO_PROXY"))), " ", ",");
  if (std::ranges::any_of(split(exceptions, ','), [&](auto entry) { return entry_covers(entry, host, target.port); }))
    return std::nullopt;

  try {
    const Poco::URI url(contains(value, "://") ? value : "http://" + value);
    if (url.getScheme() != "http" || url.getHost().empty()) throw Poco::SyntaxException();
    proxy.address = {.host = url.getHost(), .port = url.getPort()};
    const std::string &sign_in = url.getUserInfo();
    const size_t colon = std::min(sign_in.find(':'), sign_in.size());
    Poco::URI::decode(sign_in.substr(0, colon), proxy.user);
    Poco::URI::decode(sign_in.substr(std::min(colon + 1, sign_in.size())), proxy.password);
  } catch (const Poco::Exception &) {
    throw Error(proxy.variable, " names no proxy that can be used", Remedy("write it as http://HOST:PORT"));
  }
  return proxy;
}

}  // namespace cowork
