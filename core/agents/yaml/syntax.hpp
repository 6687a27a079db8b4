#pragma once

#include <yaml.h>

#include <functional>
#include <optional>
#include <string>
#include <vector>

// What both readers of a header know of YAML.
namespace cowork {

/// From the start of `text` up to the header's closing line. Nothing if it starts with no header, or that is not
/// closed.
std::optional<std::string_view> fenced_header(std::string_view text);

/// Gives `take` each event. Returns why the text is no YAML, or else "".
std::string follow_yaml(const std::string &text, const std::function<void(const yaml_event_t &)> &take);

/// A header that is no YAML is read entry by entry, so that one bad value spoils no other.
std::vector<std::string> top_level_entries(std::string_view header);
/// For an entry that is no YAML either: its key, and the rest of its text.
std::optional<std::pair<std::string_view, std::string_view>> loose_entry(std::string_view entry);

}  // namespace cowork
