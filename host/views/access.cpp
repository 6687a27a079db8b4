#include <algorithm>

#include "base/text.hpp"
#include "base/unicode.hpp"
#include "card/schemas.hpp"
#include "views/outline.hpp"

namespace cowork {
namespace {

using Lines = std::vector<Outline::Dated>;

void add_line(Lines &lines, const std::string &text) { lines.push_back({clip(text, 1000)}); }

/// A member by its A2A name, or in the snake_case that some cards use.
JsonView field(JsonView object, std::string_view name) {
  for (const auto [key, value] : object.members()) {
    if (camel_case(key) == name) return value;
  }
  return {};
}

Lines addresses(JsonView card) {
  std::vector<std::pair<std::string_view, std::vector<std::string>>> ways;
  const auto add = [&](JsonView url, std::string_view transport, std::string_view version) {
    if (url.text().empty()) return;
    auto address = std::ranges::find_if(ways, [&](const auto &known) { return known.first == url.text(); });
    if (address == ways.end()) address = ways.insert(ways.end(), {url.text(), {}});
    const std::string way = concat(transport, ", A2A ", version);
    if (std::ranges::count(address->second, way) == 0) address->second.push_back(way);
  };
  const JsonView interfaces = field(card, "supportedInterfaces");
  const JsonView cards_version = field(card, "protocolVersion");
  for (const JsonView entry : interfaces.items()) {
    add(entry["url"], field(entry, "protocolBinding").text_or(entry["transport"].text_or("transport not stated")),
        field(entry, "protocolVersion").text_or(cards_version.text_or("version not stated")));
  }
  const auto old_version = cards_version.text_or("0.3 or older");
  const auto is_listed = [&](const auto &known) { return known.first == card["url"].text(); };
  if (field(card, "preferredTransport").exists() || std::ranges::none_of(ways, is_listed))
    add(card["url"], field(card, "preferredTransport").text_or("JSONRPC"), old_version);
  for (const JsonView entry : field(card, "additionalInterfaces").items())
    add(entry["url"], entry["transport"].text_or("transport not stated"), old_version);

  Lines lines;
  for (const auto &[url, transports] : ways) add_line(lines, concat(url, " (", join(transports, "; "), ')'));
  if (lines.empty()) add_line(lines, interfaces.is_array() ? "not over A2A" : "not stated");
  return lines;
}

std::string flows_text(JsonView flows) {
  std::vector<std::string> texts;
  for (const auto [name, flow] : flows.members()) {
    std::vector<std::string> parts;
    for (const auto *key : {"authorizationUrl", "deviceAuthorizationUrl", "tokenUrl"}) {
      if (const auto url = field(flow, key).text(); !url.empty())
        parts.push_back(concat(key == std::string_view("tokenUrl") ? "token from " : "sign in at ", url));
    }
    std::vector<std::string_view> scopes;
    for (const JsonMember scope : flow["scopes"].members()) scopes.push_back(scope.key);
    if (!scopes.empty()) parts.push_back("scopes " + join(scopes, ", "));
    texts.push_back(concat(name, " flow", parts.empty() ? "" : ": ", join(parts, ", ")));
  }
  return join(texts, "; ");
}

std::string scheme_text(JsonView scheme) {
  // A2A 1.0 wraps a scheme in a member that names its type, where 0.3 has a `type` beside the rest.
  std::string type = ascii_lower(scheme["type"].text());
  for (const auto [key, inside] : type.empty() ? scheme.members() : JsonView().members()) {
    if (!camel_case(key).ends_with("SecurityScheme")) continue;
    type = ascii_lower(camel_case(key));
    scheme = inside;
  }
  if (type.starts_with("apikey"))
    return concat("API key in the ", scheme["location"].text_or(scheme["in"].text_or("header")), ' ',
                  scheme["name"].text());
  if (type.starts_with("http")) {
    const auto format = field(scheme, "bearerFormat").text();
    return concat("HTTP ", scheme["scheme"].text(), " in the header Authorization",
                  format.empty() ? "" : concat(" (", format, ')'));
  }
  if (type.starts_with("oauth2")) {
    const auto metadata = field(scheme, "oauth2MetadataUrl").text();
    return concat("OAuth 2, ", flows_text(scheme["flows"]),
                  metadata.empty() ? "" : concat("; described at ", metadata));
  }
  if (type.starts_with("openidconnect")) return concat("OpenID Connect at ", field(scheme, "openIdConnectUrl").text());
  if (type.starts_with("mtls") || type.starts_with("mutualtls")) return "a client certificate (mutual TLS)";
  return type.empty() ? "of a type that is not stated" : type;
}

/// All of one requirement's schemes are needed together.
std::string requirement_text(JsonView requirement) {
  std::vector<std::string> needed;
  const JsonView schemes = requirement["schemes"].is_object() ? requirement["schemes"] : requirement;
  for (const auto [name, given] : schemes.members()) {
    const auto scopes = (given.is_array() ? given : given["list"]).strings();
    needed.push_back(scopes.empty() ? std::string(name) : concat(name, " (scopes ", join(scopes, ", "), ')'));
  }
  return needed.empty() ? "no sign-in" : join(needed, " and ") + (needed.size() > 1 ? " together" : "");
}

Lines sign_in(JsonView card) {
  Lines lines;
  for (const auto [name, scheme] : field(card, "securitySchemes").members())
    add_line(lines, concat(name, ": ", scheme_text(scheme)));
  // Before A2A 0.2.
  for (const std::string &scheme : card["authentication"]["schemes"].strings()) add_line(lines, scheme);
  std::vector<std::string> choices;
  const JsonView requirements =
      field(card, "securityRequirements").size() > 0 ? field(card, "securityRequirements") : card["security"];
  for (const JsonView requirement : requirements.items()) choices.push_back(requirement_text(requirement));
  if (!choices.empty()) {
    add_line(lines, concat(choices.size() > 1 ? "Needs one of: " : "Needs ", join(choices, "; or ")));
  } else if (field(card, "securitySchemes").size() > 0) {
    add_line(lines, "The card does not say which is needed");
  }
  if (lines.empty()) add_line(lines, "none stated");
  return lines;
}

}  // namespace

std::vector<Outline::Fact> access_facts(JsonView card) {
  return {{"Takes tasks", addresses(card)}, {"Sign-in", sign_in(card)}};
}

}  // namespace cowork
