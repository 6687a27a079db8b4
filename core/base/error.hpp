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

/// Among a Problem's parts: what the user can do about it.
struct Remedy {
  template <typename... Parts>
  explicit Remedy(const Parts &...parts) : text(concat(parts...)) {}
  std::string text;
};

/// Among a Problem's parts: the cause may go away with no file changing, so it is worth another try.
struct MayPass {};

/// What is wrong and where, for the user's eyes only. Its parts are those of concat(), a Remedy,
/// MayPass, or another Problem, which passes all of those on.
class Problem {
 public:
  template <typename... Parts>
  explicit Problem(const Parts &...parts) {
    (add(parts), ...);
  }
  Problem() = default;
  auto operator<=>(const Problem &) const = default;

  [[nodiscard]] bool empty() const { return cause.empty(); }
  [[nodiscard]] std::string text() const { return remedy.empty() ? cause : concat(cause, "; ", remedy); }

  std::string cause, remedy;
  bool may_pass = false;

 private:
  template <typename Part>
  void add(const Part &part) {
    append_part(cause, part);
  }
  void add(const Remedy &part) { remedy = part.text; }
  void add(MayPass /*part*/) { may_pass = true; }
  void add(const Problem &inner) {
    cause += inner.cause;
    remedy = inner.remedy;
    may_pass = may_pass || inner.may_pass;
  }
};

/// The one exception type.
class Error : public std::exception {
 public:
  template <typename... Parts>
  explicit Error(const Parts &...parts) : problem_(parts...), text_(problem_.text()) {}
  [[nodiscard]] const char *what() const noexcept override { return text_.c_str(); }
  [[nodiscard]] const Problem &problem() const { return problem_; }

 private:
  Problem problem_;
  std::string text_;
};

inline std::string errno_text(int number = errno) { return std::generic_category().message(number); }

/// Runs `step`, and puts `place` in front of the message of any Error.
template <typename Step>
auto at_place(std::string_view place, const Step &step) {
  try {
    return step();
  } catch (const Error &error) {
    throw Error(place, ": ", error.problem());
  }
}

}  // namespace cowork
