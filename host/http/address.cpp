#include "http/address.hpp"

#include "base/ip_address.hpp"
#include "http/paths.hpp"
#include "net/web_address.hpp"

namespace cowork {
namespace {

ListenAddress read_address(const JsonView &given) {
  const ListenAddress usual;
  return {std::string(given["host"].text_or(usual.host)),
          static_cast<uint16_t>(given["port"].integer().value_or(usual.port))};
}

}  // namespace

ListenAddress ListenAddress::configured(const Setup &setup) { return read_address(setup.config["server"]); }

std::optional<ListenAddress> ListenAddress::running(const StateFolder &state) {
  if (!Presence::is_held(state.path("server.lock"))) return std::nullopt;
  try {
    return read_address(state.read("server.json").value_or(Json()));
  } catch (const Error &) {
    // Only a hint is lost, and that must not keep anyone from turning publishing off.
    return ListenAddress();
  }
}

Presence ListenAddress::announce(const StateFolder &state) const {
  state.write("server.json", Json::object({{"host", host}, {"port", port}}));
  return Presence::share(state.writable_path("server.lock"));
}

std::string ListenAddress::card_url() const {
  return concat(WebAddress{.host = host, .port = port}.origin(), card_path);
}

bool ListenAddress::is_loopback() const { return host == "localhost" || is_loopback_address(host); }

}  // namespace cowork
