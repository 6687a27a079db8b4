#include "agents/connector.hpp"

#include <algorithm>

#include "base/base64.hpp"
#include "base/digest.hpp"
#include "base/json_write.hpp"
#include "base/text.hpp"
#include "base/unicode.hpp"

namespace cowork {
namespace {

JsonView first_of(JsonView entry, std::initializer_list<std::string_view> keys) {
  for (const auto key : keys) {
    if (!entry[key].is_null() && (!entry[key].is_string() || !entry[key].text().empty())) return entry[key];
  }
  return {};
}

/// People write ports and flags without quotes.
std::string scalar_text(JsonView value, std::string_view where) {
  if (value.is_array() || value.is_object()) throw Error("its ", where, " may hold only text");
  return value.is_string() ? value.string() : compact_json(value);
}

Connection::Texts text_map(JsonView map, std::string_view where) {
  if (!map.is_null() && !map.is_object()) throw Error("its ", where, " must be an object of names and values");
  Connection::Texts texts;
  for (const auto [key, value] : map.members()) {
    if (!value.is_null()) texts.emplace(key, scalar_text(value, where));
  }
  return texts;
}

Connection local_connection(JsonView entry) {
  // OpenCode has one array, and older Zed an object.
  const JsonView command = entry["command"];
  const JsonView holder = command.is_object() ? command : entry;
  if (!holder["args"].is_null() && !holder["args"].is_array()) throw Error("its args must be a list");
  std::vector<std::string> words;
  if (!command.is_array()) words.push_back((command.is_object() ? command["path"] : command).string());
  for (const JsonView word : (command.is_array() ? command : holder["args"]).items())
    words.push_back(scalar_text(word, "args"));
  if (words.empty() || words.front().empty()) throw Error("its command must be text that is not empty");

  Connection connection{.transport = "stdio",
                        .command = words.front(),
                        .args = {words.begin() + 1, words.end()},
                        .env = text_map(first_of(holder, {"env", "environment"}), "env")};
  for (const JsonView name : entry["env_vars"].items())
    connection.passed_variables.push_back((name.is_object() ? name["name"] : name).string());
  if (entry["envFile"].is_string()) connection.env_file = entry["envFile"].text();
  if (entry["cwd"].is_string()) connection.cwd = entry["cwd"].text();
  return connection;
}

void add_sign_in(JsonView auth, Connection::Texts &headers) {
  const auto has = [&](std::string_view type, std::string_view member) {
    return auth["type"].text() == type && !auth[member].text().empty();
  };
  const auto set = [&](std::string_view name, std::string_view value) {
    std::erase_if(headers, [&](const auto &header) { return equals_ignoring_case(header.first, name); });
    headers.emplace(name, value);
  };
  if (has("bearer", "token")) set("Authorization", "Bearer " + auth["token"].string());
  if (has("api-key", "apiKey")) set(auth["headerName"].text_or("X-API-Key"), auth["apiKey"].text());
  if (has("basic", "username") && has("basic", "password"))
    set("Authorization", "Basic " + to_base64(concat(auth["username"].text(), ':', auth["password"].text())));
}

Connection remote_connection(JsonView entry, JsonView url, std::string transport) {
  if (!url.is_string()) throw Error("its url must be text");
  const std::string lower = ascii_lower(url.text());
  if (lower.starts_with("ws://") || lower.starts_with("wss://")) transport = "websocket";
  if (lower.starts_with("unix://") || lower.starts_with("pipe://")) transport = lower.substr(0, 4);
  if (transport == "ws") transport = "websocket";
  if (is_one_of(transport, {"", "remote", "streamable-http", "streamable_http", "streamablehttp"}) ||
      entry["httpUrl"].exists())
    transport = "http";

  Connection connection{.transport = clip(transport, 20),
                        .url = url.string(),
                        .bearer_variable = entry["bearer_token_env_var"].string(),
                        .headers = text_map(first_of(entry, {"headers", "http_headers"}), "headers"),
                        .header_variables = text_map(entry["env_http_headers"], "env_http_headers")};
  add_sign_in(entry["auth"], connection.headers);
  return connection;
}

}  // namespace

std::vector<std::string> split_command(std::string_view line) {
  std::vector<std::string> words(1);
  char quote = 0;
  for (size_t at = 0; at < line.size(); ++at) {
    const char c = line[at];
    if (c == '\\' && at + 1 < line.size() && contains("\"' \t", line.substr(at + 1, 1))) {
      words.back() += line[++at];
    } else if (quote == 0 ? c == '"' || c == '\'' : c == quote) {
      quote = quote == 0 ? c : '\0';
    } else if (quote == 0 && (c == ' ' || c == '\t')) {
      words.emplace_back();
    } else {
      words.back() += c;
    }
  }
  std::erase(words, "");
  return words;
}

std::string Connection::fingerprint() const {
  // Not env or headers: a renewed token must not discard the last good list. Stored lists hold this very digest.
  return sha256_hex(compact_json(
      Json::array({Json::text_or_null(command), command.empty() ? Json() : Json(args), cwd, Json::text_or_null(url)})));
}

void ConnectorDefinition::reach_by(Connection way) {
  connection = std::move(way);
  fingerprint = connection.fingerprint();
  has_settings = !connection.env.empty() || !connection.headers.empty();
}

bool ConnectorDefinition::answers_to(std::string_view given) const {
  return equals_ignoring_case(id, given) || equals_ignoring_case(name, given);
}

std::string name_mark(std::string_view name) { return sha256_hex(ascii_lower(clip(name))); }

Connection read_connection(JsonView entry) {
  if (!entry.is_object()) throw Error("it must be an object");
  const std::string transport = ascii_lower(first_of(entry, {"type", "transport"}).text());
  const JsonView url = first_of(entry, {"httpUrl", "serverUrl", "url"});
  const bool has_command = first_of(entry, {"command"}).exists();
  if (has_command && url.exists() && transport.empty())
    throw Error("it has both a command and a url", Remedy("keep one"));
  if (has_command && (!url.exists() || is_one_of(transport, {"stdio", "local"}))) return local_connection(entry);
  return url.exists() ? remote_connection(entry, url, transport) : Connection();
}

}  // namespace cowork
