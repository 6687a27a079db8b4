#include "review/entries.hpp"

#include <algorithm>

#include "base/json_parse.hpp"
#include "base/json_write.hpp"
#include "base/text.hpp"
#include "embedded/connector_keys.hpp"

namespace cowork::review {
namespace {

const KeyTable &connector_keys() {
  static const Json table = parse_json(embedded::connector_keys);
  static const KeyTable keys(table, table["keys"]);
  return keys;
}

void add_words(JsonView value, std::vector<std::string> &words) {
  for (const JsonView item : value.items()) add_words(item, words);
  if (!value.is_null() && !value.is_array())
    words.push_back(value.is_string() ? value.string() : canonical_json(value));
}

/// "a|b" is "b|a", and no matcher is "*".
std::string plain_matcher(JsonView written) {
  std::string text = written.is_string() || written.is_null() ? written.string() : canonical_json(written);
  if (text == "*") return "";
  if (text.find_first_of("()[]\\") != std::string::npos) return text;
  auto choices = split(text, '|');
  std::ranges::sort(choices);
  return join(choices, "|");
}

}  // namespace

Entry entry_below(const Entry &outer, std::string_view key) {
  Entry entry = outer;
  entry.key = concat(outer.key, outer.key.empty() ? "" : ".", key);
  entry.origin.pointer = json_pointer(outer.origin.pointer, key);
  return entry;
}

Connector connector_from(const Entry &entry, std::string_view name, JsonView value) {
  Connector connector{entry, std::string(name)};
  if (!value.is_object()) {
    add_words(value, connector.launch);
    return connector;
  }
  Json rest = value;
  // Zed once had the command and its arguments in an object.
  if (value["command"].is_object()) {
    rest.take("command");
    rest = merged(rest, value["command"]);
  }
  for (const auto *key : {"command", "path", "args", "httpUrl", "serverUrl", "url"}) {
    const Json part = rest.take(key);
    add_words(part, connector.launch);
  }
  for (const auto *key : {"type", "transport"}) {
    const Json type = rest.take(key);
    if (!type.is_null() && !is_one_of(type.text(), {"stdio", "local"})) connector.transport = type.text_or("?");
  }

  // A switch or a list that its client ignores protects nothing, so it is no part of the entry.
  const JsonView client = entry.dialect->client();
  const JsonView special =
      client["under"][entry.key.substr(0, entry.key.size() - std::min(entry.key.size(), name.size() + 1))];
  const JsonView switches = special["switches"].exists() ? special["switches"] : client["switches"];
  for (const auto &[key, off] : {std::pair{"enabled", false}, {"disabled", true}})
    connector.is_off |= rest.take(key).boolean() == off && switches.lists(key);
  for (const std::string_view key :
       {"enabled_tools", "includeTools", "disabled_tools", "disabledTools", "excludeTools"}) {
    if (key != client["only"].text() && key != client["hidden"].text()) rest.take(key);
  }
  connector_keys().for_each_setting(entry, {}, rest, KeyTable::Unlisted::is_unknown,
                                    [&](Setting setting) { connector.settings.push_back(std::move(setting)); });
  return connector;
}

Hook hook_from(const Entry &entry, std::string_view event, JsonView matcher, JsonView handler) {
  Hook hook{entry, std::string(event), plain_matcher(matcher)};
  hook.other_keys = handler.is_object() ? Json(handler) : Json::object();
  std::vector<std::string> words;
  for (const auto *key : {"command", "args", "url", "prompt"}) {
    const Json part = hook.other_keys.take(key);
    add_words(part, words);
  }
  if (!handler.is_object()) add_words(handler, words);
  hook.command = join(words, " ");
  hook.origin.text = words.empty() ? "" : words.front();
  // A header's numbers are texts.
  const Json timeout = hook.other_keys.take("timeout");
  hook.timeout = timeout.is_string() ? try_parse_json(timeout.text()).value_or(Json()).number() : timeout.number();
  for (const auto *only_words : {"description", "statusMessage"}) hook.other_keys.take(only_words);
  if (auto names = handler["allowedEnvVars"].strings(); !names.empty()) {
    std::ranges::sort(names);
    hook.other_keys.set("allowedEnvVars", names);
  }
  // With no type a guard may not run.
  if (handler["type"].text() == "command") hook.other_keys.take("type");
  if (!handler["type"].exists() && can_block_a_tool(event)) hook.other_keys.set("type", nullptr);
  return hook;
}

std::vector<Hook> hooks_from(const Entry &entry, JsonView events) {
  std::vector<Hook> hooks;
  if (!events.is_object() && !events.is_null()) hooks.push_back(hook_from(entry, "hooks", {}, events));
  for (const auto [event, groups] : events.members()) {
    const Entry own = entry_below(entry, event);
    if (!groups.is_array() && !groups.is_null()) hooks.push_back(hook_from(own, event, {}, groups));
    for (const JsonView group : groups.items()) {
      if (!group["hooks"].is_array()) hooks.push_back(hook_from(own, event, {}, group));
      for (const JsonView handler : group["hooks"].items()) {
        Hook &hook = hooks.emplace_back(hook_from(own, event, group["matcher"], handler));
        for (const auto [key, value] : group.members()) {
          if (!is_one_of(key, {"hooks", "matcher", "description"})) hook.other_keys.set(key, value);
        }
      }
    }
  }
  return hooks;
}

std::vector<std::string> rule_texts(JsonView value) {
  std::vector<std::string> texts;
  if (!value.is_string()) {
    add_words(value, texts);
    return texts;
  }
  texts.emplace_back();
  int depth = 0;
  for (const char c : value.text()) {
    depth += c == '(' ? 1 : c == ')' ? -1 : 0;
    if (depth <= 0 && contains(", \t\n", {&c, 1})) {
      texts.emplace_back();
    } else {
      texts.back() += c;
    }
  }
  std::erase(texts, "");
  return texts;
}

}  // namespace cowork::review
