#include "agents/front_matter.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"
#include "base/wording.hpp"
#include "syntax.hpp"

namespace cowork {
namespace {

/// Builds a value from libyaml's events.
class Builder {
 public:
  void take(const yaml_event_t &event) {
    if (event.type == YAML_MAPPING_START_EVENT || event.type == YAML_SEQUENCE_START_EVENT) {
      if (open_.size() == limits::skill_header_depth)
        throw Error("its header is nested deeper than the limit of ", limits::skill_header_depth);
      open_.push_back({event.type == YAML_MAPPING_START_EVENT ? Json::object() : Json::array()});
    } else if (event.type == YAML_MAPPING_END_EVENT || event.type == YAML_SEQUENCE_END_EVENT) {
      Json whole = std::move(open_.back().value);
      open_.pop_back();
      add(std::move(whole));
    } else if (event.type == YAML_SCALAR_EVENT) {
      const std::string_view text(reinterpret_cast<const char *>(event.data.scalar.value), event.data.scalar.length);
      const std::string word = event.data.scalar.style == YAML_PLAIN_SCALAR_STYLE ? ascii_lower(text) : "'";
      refers_elsewhere_ = refers_elsewhere_ || word == "<<";
      add(is_one_of(word, {"true", "false"})   ? Json(word == "true")
          : is_one_of(word, {"", "~", "null"}) ? Json()
                                               : Json(text));
    } else if (event.type == YAML_ALIAS_EVENT) {
      refers_elsewhere_ = true;
      add({});
    }
  }

  Json finish() {
    if (refers_elsewhere_)
      throw Error("its header has a YAML alias or merge, which we do not follow", Remedy("write the value out"));
    return std::move(root_);
  }

 private:
  struct Open {
    Json value;
    std::optional<std::string> key;
  };

  void add(Json value) {
    if (open_.empty()) {
      root_ = root_.is_null() ? std::move(value) : merged(root_, value);
    } else if (Open &outer = open_.back(); outer.value.is_array()) {
      outer.value.push(std::move(value));
    } else if (outer.key) {
      outer.value.set(*std::exchange(outer.key, std::nullopt), std::move(value));
    } else {
      outer.key = value.text();
    }
  }

  std::vector<Open> open_;
  Json root_;
  bool refers_elsewhere_ = false;
};

}  // namespace

std::optional<Json> yaml_values(const std::string &text) {
  Builder builder;
  const std::string fault = follow_yaml(text, [&](const yaml_event_t &event) { builder.take(event); });
  return fault.empty() ? std::optional(builder.finish()) : std::nullopt;
}

HeaderAndBody split_header(std::string_view text) {
  const auto header = fenced_header(text);
  if (!header) return {Json::object(), text};
  if (header->size() > limits::skill_header_bytes)
    throw Error("its header is larger than the limit of ", size_text(limits::skill_header_bytes));
  HeaderAndBody parts{yaml_values(std::string(*header)).value_or(Json()), {header->end(), text.end()}};
  if (parts.header.is_object()) return parts;
  parts.header = Json::object();
  for (const std::string &entry : top_level_entries(*header)) {
    const Json alone = yaml_values(entry).value_or(Json());
    for (const auto [key, value] : alone.members()) parts.header.set(key, value);
    if (const auto loose = alone.is_object() ? std::nullopt : loose_entry(entry))
      parts.header.set(loose->first, loose->second);
  }
  return parts;
}

}  // namespace cowork
