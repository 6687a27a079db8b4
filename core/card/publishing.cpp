#include "card/publishing.hpp"

#include "base/files.hpp"

namespace cowork {
namespace {

constexpr std::string_view file_name = "publish.json";
constexpr std::string_view member = "publishAgentCard";

struct Reading {
  bool on = false;
  std::string fault;
};

Reading read_switch(const StateFolder &state) {
  try {
    return {.on = state.read(file_name).value_or(Json())[member].is_true()};
  } catch (const Error &error) {
    return {.fault = error.what()};
  }
}

}  // namespace

PublishSwitch::PublishSwitch(StateFolder state) : state_(std::move(state)), file_(state_.path(file_name)) {}

bool PublishSwitch::is_on() const {
  const Stamp stamp = stamp_of(file_.c_str()) & ~Stamp{1};
  if (const Stamp known = known_; (known & ~Stamp{1}) == stamp) return (known & 1) != 0;
  const Reading reading = read_switch(state_);
  // A failure may pass by itself, as when descriptors have run out.
  if (reading.fault.empty()) known_ = stamp | (reading.on ? 1 : 0);
  return reading.on;
}

std::string PublishSwitch::fault() const { return read_switch(state_).fault; }

void PublishSwitch::set(bool on) const {
  const Path file = state_.writable_path(file_name);
  try {
    state_.write(file_name, Json::object({{member, on}}));
  } catch (const Error &) {
    // No file means off too, and removing one needs no space.
    if (on || (unlink(file.c_str()) != 0 && is_present(file))) throw;
  }
}

}  // namespace cowork
