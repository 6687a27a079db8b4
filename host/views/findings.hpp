#pragma once

#include "review/review.hpp"

// The forms of a review. In each, text from the change stays text, also in a CI runner's log.
namespace cowork {

std::string findings_text(const review::Review &review, bool in_colour);
std::string findings_markdown(const review::Review &review);
/// GitHub's workflow commands.
std::string findings_annotations(const review::Review &review);
Json findings_sarif(const review::Review &review);
Json findings_json(std::span<const review::Finding> findings);

/// "2 risks and 1 other change."
std::string review_summary(const review::Review &review);
/// Its key and its values.
std::string change_text(const review::Finding &finding);

/// On one line, with nothing in it that a terminal or a runner would obey.
std::string defused(std::string_view text);

}  // namespace cowork
