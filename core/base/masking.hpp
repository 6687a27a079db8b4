#pragma once

#include <string>
#include <string_view>
#include <vector>

// Hides secrets in what is shown. A variable reference and a command substitution always stay: they say where a value
// comes from, which is what a reviewer must see.
namespace cowork {

inline constexpr std::string_view secret_mask = "***";

/// For the value of a variable or header, any of which may be secret. Of a URL the host stays.
std::string masked_value(std::string_view value);

/// Whatever looks like a secret in a command line, a URL or a sentence.
std::string masked_text(std::string_view text);
std::vector<std::string> masked_words(const std::vector<std::string> &words);

}  // namespace cowork
