#pragma once

#include <concepts>
#include <filesystem>
#include <stdexcept>
#include <string>
#include <string_view>
#include <system_error>

namespace cowork {

using Path = std::filesystem::path;

template <typename Part>
void append_part(std::string &text, const Part &part) {
  if constexpr (std::same_as<Part, Path>) {
    text += part.native();
  } else if constexpr (std::integral<Part> && !std::same_as<Part, char>) {
    text += std::to_string(part);
  } else {
    text += part;
  }
}

/// Joins texts, paths and integers.
template <typename... Parts>
std::string concat(const Parts &...parts) {
  std::string text;
  (append_part(text, parts), ...);
  return text;
}

/// The one exception type. Its message names the place, the cause and the remedy.
class Error : public std::runtime_error {
 public:
  template <typename... Parts>
  explicit Error(const Parts &...parts) : std::runtime_error(concat(parts...)) {}
};

inline std::string errno_text(int number = errno) { return std::generic_category().message(number); }

/// Runs `step`, and puts `place` in front of the message of any Error.
template <typename Step>
auto at_place(std::string_view place, const Step &step) {
  try {
    return step();
  } catch (const Error &error) {
    throw Error(place, ": ", error.what());
  }
}

}  // namespace cowork
