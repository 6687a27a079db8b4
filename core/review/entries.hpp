#pragma once

#include "review/key_table.hpp"

// Makes entries of values in any file. Each takes the entry of the value that it is given.
namespace cowork::review {

/// The entry of the member `key`.
Entry entry_below(const Entry &outer, std::string_view key);

Connector connector_from(const Entry &entry, std::string_view name, JsonView value);

/// EVENT[] = {matcher, hooks[]}. What has another shape is taken whole, so that it cannot hide.
std::vector<Hook> hooks_from(const Entry &entry, JsonView events);
Hook hook_from(const Entry &entry, std::string_view event, JsonView matcher, JsonView handler);

/// A list, or a text with commas or spaces between its rules.
std::vector<std::string> rule_texts(JsonView value);

}  // namespace cowork::review
