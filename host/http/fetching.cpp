#include "http/fetching.hpp"

#include <future>

#include "base/text.hpp"
#include "base/unicode.hpp"
#include "http/paths.hpp"
#include "net/http_client.hpp"

namespace cowork {
namespace {

constexpr int fetch_timeout_s = 10;
constexpr std::string_view old_card_path = "/.well-known/agent.json";  // tried only after a 404

FetchedCard try_each_path(HttpExchange &exchange, WebAddress address) {
  const std::string path = address.target.substr(0, address.target.find('?'));
  const std::string query = address.target.substr(path.size());
  const std::string base = path.substr(0, path.find_last_not_of('/') + 1);
  std::vector<std::string> paths;
  if (!path.ends_with(".json")) paths = {concat(base, card_path), concat(base, old_card_path)};
  if (!base.empty()) paths.push_back(path);
  // People give the address that takes tasks, and the card lies at the origin.
  if (!base.empty() && !path.ends_with(".json")) paths.emplace_back(card_path);

  std::string refusal;
  for (const std::string &candidate : paths) {
    if (!refusal.empty() && candidate.ends_with(old_card_path) && candidate != path) continue;
    address.target = candidate + query;
    exchange.start({.address = address, .headers = {{"Accept", "application/json"}, {"A2A-Version", "1.0"}}},
                   fetch_timeout_s);
    if (exchange.status() == 404) continue;
    std::string body = exchange.status() == 200 ? exchange.read_all(limits::card_bytes) : "";
    if (trim(without_bom(body)).starts_with('{')) {
      const std::string note = concat("there is no card at ", paths.front(), ", so ", candidate, " is used");
      return {std::move(body), candidate == paths.front() ? "" : note};
    }
    if (refusal.empty()) refusal = concat("it answered HTTP ", exchange.status(), " and no card at ", candidate);
  }
  if (!refusal.empty()) throw Error(refusal);
  throw Error("there is no card at ", join(paths, " or "), " (HTTP 404)", Remedy("is it published?"));
}

}  // namespace

FetchedCard fetch_card(const std::string &url) {
  HttpExchange exchange;
  auto fetched = std::async(std::launch::async, [&] { return try_each_path(exchange, WebAddress::parse(url)); });
  if (fetched.wait_for(1s * fetch_timeout_s) == std::future_status::ready) return fetched.get();
  exchange.abort();
  throw Error("it did not answer within the limit of ", fetch_timeout_s, " s");
}

}  // namespace cowork
