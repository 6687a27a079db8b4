#pragma once

#include "setup/report.hpp"

// Results go to stdout and all else to stderr. No text reaches either in a form that can steer a
// terminal. For any thread.
namespace cowork::console {

void print(std::string_view text);
void print_json(const JsonView &value);
inline void print_result(bool as_json, const JsonView &json, std::string_view text) {
  as_json ? print_json(json) : print(text);
}
/// For text that is already safe, and must arrive byte for byte.
void print_verbatim(std::string_view text);

/// If stdout is a terminal, and NO_COLOR is not set.
bool takes_colour();
/// How wide text on stdout may be.
size_t columns();

void say(std::string_view message);
void note(std::string_view message);
void warn(std::string_view message);
void report(const Report &report);
void report(const std::vector<Report> &reports);
bool has_warned();

/// One line that the next message replaces, if stderr is a terminal.
void progress(int64_t done, int64_t total, std::string_view label);

}  // namespace cowork::console
