#include "net/web_address.hpp"

#include <Poco/Exception.h>
#include <Poco/URI.h>

#include "base/error.hpp"
#include "base/text.hpp"

namespace cowork {
namespace {

/// RFC 3986, 5.2.4. Not Poco's, which also decodes the path and drops empty segments.
std::string without_dot_segments(const std::string &path) {
  std::vector<std::string_view> kept;
  const auto segments = split(path, '/');
  for (const std::string_view &segment : segments) {
    const bool is_dots = segment == "." || segment == "..";
    if (segment == ".." && kept.size() > 1) kept.pop_back();
    if (!is_dots || &segment == &segments.back()) kept.push_back(is_dots ? "" : segment);
  }
  return join(kept, "/");
}

}  // namespace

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
  const size_t query = std::min(reference.find_first_of("?#"), reference.size());
  return parse(
      concat(origin(), without_dot_segments(concat(path, reference.substr(0, query))), reference.substr(query)));
}

std::string WebAddress::authority() const {
  const std::string name = contains(host, ":") ? '[' + host + ']' : host;
  return port == (secure ? 443 : 80) ? name : concat(name, ':', port);
}

}  // namespace cowork
