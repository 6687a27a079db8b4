#pragma once

#include "base/json.hpp"

namespace cowork {

// Any agent's card, for a person. Whatever the card holds stays text.

std::string text_view(JsonView card);

/// One file that makes no request, and can be read without JavaScript.
std::string html_view(JsonView card);

}  // namespace cowork
