#include "commands/card_source.hpp"

#include <fcntl.h>

#include <future>

#include "agents/registry.hpp"
#include "base/clock.hpp"
#include "base/files.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"
#include "base/unicode.hpp"
#include "base/uri.hpp"
#include "card/schemas.hpp"
#include "cli/console.hpp"
#include "http/paths.hpp"
#include "net/http_client.hpp"

namespace cowork {
namespace {

constexpr int fetch_timeout_s = 10;
constexpr std::string_view old_card_path = "/.well-known/agent.json";  // tried only after a 404

std::string fetch_card(HttpExchange &exchange, WebAddress address) {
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
      if (candidate != paths.front())
        console::note(concat("there is no card at ", paths.front(), ", so ", candidate, " is used"));
      return body;
    }
    if (refusal.empty()) refusal = concat("it answered HTTP ", exchange.status(), " and no card at ", candidate);
  }
  if (!refusal.empty()) throw Error(refusal);
  throw Error("there is no card at ", join(paths, " or "), " (HTTP 404)", Remedy("is it published?"));
}

std::string fetch_in_time(const std::string &url) {
  HttpExchange exchange;
  auto fetched = std::async(std::launch::async, [&] { return fetch_card(exchange, WebAddress::parse(url)); });
  if (fetched.wait_for(1s * fetch_timeout_s) == std::future_status::ready) return fetched.get();
  exchange.abort();
  throw Error("it did not answer within the limit of ", fetch_timeout_s, " s");
}

/// A query may hold a token.
std::string name_of(const std::string &source) {
  if (source == "-") return "standard input";
  if (!is_web_url(source)) return source;
  return contains(source, "@") ? "the URL" : source.substr(0, source.find('?'));
}

/// Readers disagree on such a card, so whoever vets it must hear of it.
Json parse_warning_of_repairs(std::string_view bytes, JsonSyntax syntax, std::string_view name) {
  try {
    return parse_card(bytes, JsonSyntax::strict);
  } catch (const Error &error) {
    Json card = parse_card(bytes, syntax);
    console::warn(concat(name, ": ", error.what(), "; it is read as JavaScript would read it"));
    return card;
  }
}

}  // namespace

std::string source_bytes(const std::string &source) {
  if (source == "-") return read_stream(STDIN_FILENO, limits::card_bytes, name_of(source));
  if (is_web_url(source)) return at_place(name_of(source), [&] { return fetch_in_time(source); });
  // The shell's <(command) is a pipe that is sure to have a writer.
  if (source.starts_with("/dev/fd/") || source.starts_with("/proc/self/fd/") || source == "/dev/stdin") {
    return read_stream(Descriptor(open(source.c_str(), O_RDONLY | O_CLOEXEC)).get(), limits::card_bytes, source);
  }
  auto bytes = read_file(source, limits::card_bytes);
  if (!bytes) throw Error(source, ": no such file", Remedy("a URL must start with https:// or http://"));
  return std::move(*bytes);
}

Json read_card(const std::string &source, JsonSyntax syntax) {
  const std::string bytes = source_bytes(source);
  Json card = at_place(name_of(source), [&] { return parse_warning_of_repairs(bytes, syntax, name_of(source)); });
  if (card["name"].is_string() && (card["skills"].exists() || card["capabilities"].exists())) return card;
  std::vector<std::string> missing = card_schema().root()["required"].strings();
  std::erase_if(missing, [&](const std::string &field) { return card[field].exists(); });
  throw Error(name_of(source),
              ": it is no agent card: ", missing.empty() ? "its name is no text" : "it lacks " + join(missing, ", "));
}

}  // namespace cowork
