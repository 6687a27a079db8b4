#include "framing.hpp"

#include <charconv>

#include "base/json_parse.hpp"
#include "base/text.hpp"
#include "base/unicode.hpp"

namespace cowork {

std::vector<Json> read_messages(std::string_view text) {
  text = trim(without_bom(text));
  std::vector<Json> messages;
  if (!contains(text, "\"jsonrpc\"") ||
      !(text.starts_with('{') || (text.starts_with('[') && trim(text.substr(1)).starts_with('{'))))
    return messages;
  Json parsed = at_place("a message from it", [&] { return parse_json(text, {JsonSyntax::foreign}); });
  for (const JsonView item : parsed.items()) {
    if (item["jsonrpc"].exists()) messages.emplace_back(item);
  }
  if (parsed["jsonrpc"].exists()) messages.push_back(std::move(parsed));
  return messages;
}

void EventStream::feed(std::string_view piece, const OnEvent &on_event) {
  lines_.feed(piece, [&](std::string_view line) { take_line(without_bom(line), on_event); });
}

void EventStream::take_line(std::string_view line, const OnEvent &on_event) {
  if (line.empty()) {
    // An id counts only once its event has ended: a stream cut inside the event must send it again.
    last_id_ = open_id_;
    if (data_.size() > 1)
      on_event(name_.empty() ? "message" : name_, std::string_view(data_).substr(0, data_.size() - 1));
    name_.clear();
    data_.clear();
    return;
  }
  const std::string_view field = line.substr(0, line.find(':'));
  std::string_view value = line.substr(std::min(line.size(), field.size() + 1));
  if (value.starts_with(' ')) value.remove_prefix(1);
  if (field == "event") name_ = value;
  if (field == "id") open_id_ = value;
  if (field == "retry") std::from_chars(value.data(), value.data() + value.size(), retry_ms_);
  if (field == "data") data_.append(value) += '\n';
  if (data_.size() > limits::connector_message_bytes) {
    throw Error("an event is larger than the limit of ", size_text(limits::connector_message_bytes));
  }
}

}  // namespace cowork
