#include "net/web_address.hpp"

#include <Poco/Exception.h>
#include <Poco/URI.h>

#include "base/error.hpp"
#include "base/text.hpp"

namespace cowork {

WebAddress WebAddress::parse(std::string_view url) {
  url = trim(url.substr(0, url.find('#')));
  const size_t scheme_end = url.find("://");
  const std::string scheme = ascii_lower(url.substr(0, scheme_end));
  if (scheme_end == std::string_view::npos || !is_one_of(scheme, {"http", "https"})) {
    throw Error("the URL must start with https:// or http://");
  }
  // Poco gets only the origin: it would turn a %2F in the path into a slash.
  const size_t path_start = std::min(url.find_first_of("/?", scheme_end + 3), url.size());
  Poco::URI origin;
  try {
    origin = std::string(url.substr(0, path_start));
  } catch (const Poco::Exception &) {
    throw Error("the URL's host or port is malformed");
  }
  if (origin.getHost().empty()) throw Error("the URL has no host");
  if (!origin.getUserInfo().empty()) throw Error("a user name in the URL is not supported");

  WebAddress address{scheme == "https", origin.getHost(), origin.getPort(),
                     url.substr(path_start).starts_with('/') ? "" : "/"};
  for (const char c : url.substr(path_start)) {
    if (c > ' ' && c <= '~') {
      address.target += c;
    } else {
      Poco::URI::encode(std::string(1, c), "", address.target);
    }
  }
  return address;
}

WebAddress WebAddress::resolve(std::string_view reference) const {
  if (reference.find("://") < reference.find_first_of("?#") && !reference.starts_with('/')) return parse(reference);
  if (reference.starts_with("//")) return parse(concat(secure ? "https:" : "http:", reference));
  std::string path = target.substr(0, target.find('?'));
  if (!reference.starts_with('?')) path.resize(reference.starts_with('/') ? 0 : path.rfind('/') + 1);
  return parse(concat(origin(), path, reference));
}

std::string WebAddress::authority() const {
  const std::string name = contains(host, ":") ? '[' + host + ']' : host;
  return port == (secure ? 443 : 80) ? name : concat(name, ':', port);
}

}  // namespace cowork
