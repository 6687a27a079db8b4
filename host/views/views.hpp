#pragma once

#include "base/json.hpp"

namespace cowork {

// Any agent's card, for a person. Whatever the card holds stays text.

struct TextStyle {
  bool lists_all = false;  // every tool and skill, not only the worst tools
  bool in_colour = false;
  size_t columns = 0;
};

std::string text_view(JsonView card, const TextStyle &style);

/// One file that makes no request, and can be read without JavaScript. It links to `json_link`, if there is one.
std::string html_view(JsonView card, std::string_view json_link = {});

/// A page that says only this.
std::string html_notice(std::string_view title, std::string_view text);

/// A card in a few members, for a table of several.
Json summary_of(std::string_view id, JsonView card);
/// A summary that has an `error` needs no other member but its `id`.
std::string table_view(const std::vector<Json> &summaries, std::string_view heading);

}  // namespace cowork
