#pragma once

#include <string>
#include <string_view>

namespace cowork {

bool is_utf8(std::string_view bytes);

/// `bytes` without a byte order mark. Throws, naming the line, unless they are UTF-8 with no NUL.
std::string_view require_text(std::string_view bytes);

std::string_view without_bom(std::string_view bytes);

/// Removes and returns the first code point; U+FFFD for a byte that starts none.
char32_t take_code_point(std::string_view &text);

std::string repaired_utf8(std::string_view bytes);
size_t count_code_points(std::string_view text);

/// One line with single spaces; past `max_code_points` it ends in an ellipsis.
std::string clip(std::string_view text, size_t max_code_points = std::string::npos);

/// Spells control characters and direction overrides as \uXXXX, so that text cannot steer a
/// terminal or reorder what is around it. Characters in `keep` pass.
std::string printable(std::string_view text, std::string_view keep = {});

/// Whether it takes no room on a screen, as a zero-width space or a tag does. A tab and a line's end do.
bool is_hidden(char32_t code);
/// Spells each such character as \uXXXX.
std::string with_hidden_spelled(std::string_view text);

}  // namespace cowork
