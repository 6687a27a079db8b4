#include "connector.hpp"

#include <fnmatch.h>

#include <algorithm>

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

Json text_map(JsonView map, std::string_view where) {
  if (!map.is_null() && !map.is_object()) throw Error("its ", where, " must be an object of names and values");
  Json texts = Json::object();
  for (const auto [key, value] : map.members()) {
    if (!value.is_null()) texts.add(key, scalar_text(value, where));
  }
  return texts;
}

Json local_definition(JsonView entry) {
  // OpenCode has one array, and older Zed an object.
  const JsonView command = entry["command"];
  const JsonView holder = command.is_object() ? command : entry;
  if (!holder["args"].is_null() && !holder["args"].is_array()) throw Error("its args must be a list");
  std::vector<std::string> words;
  if (!command.is_array()) words.push_back((command.is_object() ? command["path"] : command).string());
  for (const JsonView word : (command.is_array() ? command : holder["args"]).items())
    words.push_back(scalar_text(word, "args"));
  if (words.empty() || words.front().empty()) throw Error("its command must be text that is not empty");

  Json env = text_map(first_of(holder, {"env", "environment"}), "env");
  Json passed = Json::array();
  for (const JsonView name : entry["env_vars"].items()) passed.push(name.is_object() ? name["name"] : name);
  return Json::object({{"transport", "stdio"},
                       {"command", words.front()},
                       {"args", std::vector(words.begin() + 1, words.end())},
                       {"env", std::move(env)},
                       {"passEnv", std::move(passed)},
                       {"envFile", entry["envFile"]},
                       {"cwd", entry["cwd"]}});
}

Json remote_definition(JsonView entry, JsonView url, std::string transport) {
  if (!url.is_string()) throw Error("its url must be text");
  const std::string lower = ascii_lower(url.text());
  if (lower.starts_with("ws://") || lower.starts_with("wss://")) transport = "websocket";
  if (lower.starts_with("unix://") || lower.starts_with("pipe://")) transport = lower.substr(0, 4);
  if (transport == "ws") transport = "websocket";
  if (is_one_of(transport, {"", "remote", "streamable-http", "streamable_http", "streamablehttp"}) ||
      entry["httpUrl"].exists())
    transport = "http";

  Json headers = text_map(first_of(entry, {"headers", "http_headers"}), "headers");
  const JsonView auth = entry["auth"];
  if (auth["type"].text() == "bearer" && !auth["token"].text().empty())
    headers.set("Authorization", "Bearer " + auth["token"].string());
  if (auth["type"].text() == "api-key" && !auth["apiKey"].text().empty())
    headers.set(auth["headerName"].text_or("X-API-Key"), auth["apiKey"]);
  return Json::object({{"transport", clip(transport, 20)},
                       {"url", url},
                       {"headers", std::move(headers)},
                       {"headersFromEnv", text_map(entry["env_http_headers"], "env_http_headers")},
                       {"bearerFromEnv", entry["bearer_token_env_var"]}});
}

}  // namespace

bool ToolFilter::shows(std::string_view tool) const {
  if (only && std::ranges::find(*only, tool) == only->end()) return false;
  return std::ranges::none_of(hidden, [&](const Pattern &pattern) {
    return fnmatch(pattern.glob.c_str(), concat(pattern.prefix, tool).c_str(), 0) == 0;
  });
}

void Connector::define(Json how) {
  definition = std::move(how);
  transport = definition["transport"].text();
  // Not env or headers: a renewed token must not discard the last good list.
  fingerprint = sha256_hex(
      compact_json(Json::array({definition["command"], definition["args"], definition["cwd"], definition["url"]})));
}

Json read_definition(JsonView entry) {
  if (!entry.is_object()) throw Error("it must be an object");
  const std::string transport = ascii_lower(first_of(entry, {"type", "transport"}).text());
  const JsonView url = first_of(entry, {"httpUrl", "serverUrl", "url"});
  const bool has_command = first_of(entry, {"command"}).exists();
  if (has_command && url.exists() && transport.empty()) throw Error("it has both a command and a url; keep one");
  if (has_command && (!url.exists() || is_one_of(transport, {"stdio", "local"}))) return local_definition(entry);
  return url.exists() ? remote_definition(entry, url, transport) : Json::object({{"transport", "none"}});
}

}  // namespace cowork
