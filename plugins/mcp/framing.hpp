#pragma once

#include <functional>

#include "base/json.hpp"
#include "base/limits.hpp"
#include "base/lines.hpp"

namespace cowork {

/// The JSON-RPC messages in one line, event or body: one, a batch, or none if it is a banner or a
/// log line. Throws if it is meant as a message and is no valid JSON, since its reply would never come.
std::vector<Json> read_messages(std::string_view text);

/// Reads Server-Sent Events from pieces of any size.
class EventStream {
 public:
  using OnEvent = std::function<void(std::string_view name, std::string_view data)>;

  /// Passes over events with no data. Throws at an event past the limit.
  void feed(std::string_view piece, const OnEvent &on_event);

  [[nodiscard]] const std::string &last_id() const { return last_id_; }
  [[nodiscard]] int retry_ms() const { return retry_ms_; }

 private:
  void take_line(std::string_view line, const OnEvent &on_event);

  LineSplitter lines_{limits::connector_message_bytes};
  std::string name_, data_, open_id_, last_id_;
  int retry_ms_ = 100;
};

}  // namespace cowork
