#pragma once

#include "agents/permissions.hpp"

namespace cowork::coding {

/// Calls `take` for each handler under `events`, which all three agents shape alike: EVENT[] = {matcher, hooks[]}.
/// `positions` is "GROUP:HANDLER".
template <typename Take>
void for_each_hook(JsonView events, const Path &file, const Take &take) {
  for (const auto [event, groups] : events.members()) {
    for (size_t i = 0; groups.at(i).exists(); ++i) {
      const JsonView handlers = groups.at(i)["hooks"];
      for (size_t k = 0; handlers.at(k).exists(); ++k) {
        const JsonView handler = handlers.at(k);
        const std::string command(
            handler["command"].text_or(handler["url"].text_or(handler["prompt"].text_or(handler["type"].text()))));
        std::string line = command;
        for (const std::string &arg : handler["args"].strings()) line += ' ' + arg;
        take(Hook{std::string(event),
                  groups.at(i)["matcher"].string(),
                  line,
                  {file, json_pointer("/hooks", event), command}},
             handler, concat(i, ':', k));
      }
    }
  }
}

}  // namespace cowork::coding
