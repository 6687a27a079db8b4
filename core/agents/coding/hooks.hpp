#pragma once

#include "agents/permissions.hpp"
#include "base/text.hpp"

namespace cowork::coding {

inline std::string command_line(const std::vector<std::string> &words) {
  const auto quoted = [](const std::string &word) { return contains(word, " ") ? shell_word(word) : word; };
  return join(each_of(words, quoted), " ");
}

/// Calls `take` for each handler under `events`, which all three agents shape alike: EVENT[] = {matcher, hooks[]}.
/// `positions` is "GROUP:HANDLER".
template <typename Take>
void for_each_hook(JsonView events, const Path &file, const Take &take) {
  for (const auto [event, groups] : events.members()) {
    for (size_t i = 0; groups.at(i).exists(); ++i) {
      const JsonView handlers = groups.at(i)["hooks"];
      for (size_t k = 0; handlers.at(k).exists(); ++k) {
        const JsonView handler = handlers.at(k);
        if (!handler.is_object()) continue;
        const std::string command(
            handler["command"].text_or(handler["url"].text_or(handler["prompt"].text_or(handler["type"].text()))));
        const auto args = handler["args"].strings();
        Json other_keys = handler;
        for (const auto *shown : {"command", "args"}) other_keys.take(shown);
        if (!handler["command"].exists()) other_keys.take(handler["url"].exists() ? "url" : "prompt");
        take(Hook{std::string(event),
                  groups.at(i)["matcher"].string(),
                  args.empty() ? command : concat(command, ' ', command_line(args)),
                  {file, json_pointer("/hooks", event), command},
                  std::move(other_keys)},
             handler, concat(i, ':', k));
      }
    }
  }
}

}  // namespace cowork::coding
