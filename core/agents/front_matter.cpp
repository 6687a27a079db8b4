#include "agents/front_matter.hpp"

#include <algorithm>
#include <vector>

#include "base/limits.hpp"
#include "base/text.hpp"
#include "base/unicode.hpp"
#include "base/wording.hpp"
#include "yaml/syntax.hpp"

namespace cowork {
namespace {

/// With the opening line still in it, so that line numbers hold.
std::string header_of(std::string_view file_start) {
  const std::string_view text = without_bom(file_start);
  if (const auto header = fenced_header(text))
    return replace_all(replace_all(require_text(*header), "\r\n", "\n"), "\r", "\n");
  const std::string_view first_line = trim(text).substr(0, trim(text).find_first_of("\r\n"));
  if (trim(require_text(first_line)) == "---")
    throw Error("its header has no closing --- line within the first ", size_text(limits::skill_header_bytes));
  throw Error("it does not start with a header", Remedy("begin it with ---, a name, a description and ---"));
}

/// Follows libyaml's events. Aliases are never expanded, so they cannot multiply.
class Collector {
 public:
  explicit Collector(FrontMatter &header) : header_(header) {}

  [[nodiscard]] bool is_at_description() const {
    return levels_.size() == 1 && !levels_[0].at_key && levels_[0].key == "description";
  }

  void take(const yaml_event_t &event) {
    if (event.type == YAML_MAPPING_START_EVENT || event.type == YAML_SEQUENCE_START_EVENT) {
      if (levels_.size() == limits::skill_header_depth) {
        throw Error("its header is nested deeper than the limit of ", limits::skill_header_depth);
      }
      levels_.push_back({.is_map = event.type == YAML_MAPPING_START_EVENT});
    } else if (event.type == YAML_MAPPING_END_EVENT || event.type == YAML_SEQUENCE_END_EVENT) {
      levels_.pop_back();
      end_node();
    } else if (event.type == YAML_SCALAR_EVENT) {
      const auto &scalar = event.data.scalar;
      const std::string_view text(reinterpret_cast<const char *>(scalar.value), scalar.length);
      const bool null = scalar.style == YAML_PLAIN_SCALAR_STYLE && is_one_of(text, {"~", "null", "Null", "NULL"});
      take_scalar(null ? "" : text);
      end_node();
    } else if (event.type == YAML_ALIAS_EVENT) {
      end_node();
    }
  }

 private:
  static constexpr size_t longest_key = 100;

  struct Level {
    bool is_map;
    bool at_key = true;
    std::string key;
  };

  void take_scalar(std::string_view text) {
    if (levels_.empty()) return;
    if (levels_.back().is_map && levels_.back().at_key) {
      levels_.back().key = text;
      return;
    }
    std::vector<std::string_view> keys;
    for (const Level &level : levels_) {
      if (level.is_map) keys.push_back(std::string_view(level.key).substr(0, longest_key));
    }
    if (keys.size() > 1) header_.nested.emplace(repaired_utf8(join(keys, ".")), text);
    if (keys.size() > 2) return;
    if (keys.size() == 1 && !levels_.back().is_map) header_.items.emplace(keys[0], text);
    const auto [entry, is_new] = header_.values.try_emplace(join(keys, "."), text);
    if (!is_new && levels_.size() == 1 && is_one_of(entry->first, {"name", "description"}) && entry->second != text) {
      throw Error("its header gives the ", entry->first, " twice", Remedy("keep one"));
    }
  }

  void end_node() {
    if (!levels_.empty()) levels_.back().at_key = !levels_.back().at_key;
  }

  FrontMatter &header_;
  std::vector<Level> levels_;
};

void read_entries(std::string_view text, FrontMatter &header) {
  for (const std::string &entry : top_level_entries(text)) {
    FrontMatter alone = read_yaml(entry);
    if (const auto loose = alone.values.empty() ? loose_entry(entry) : std::nullopt) alone.values.emplace(*loose);
    header.values.merge(alone.values);
    header.items.merge(alone.items);
    header.nested.merge(alone.nested);
  }
}

}  // namespace

FrontMatter read_yaml(const std::string &text) {
  FrontMatter header;
  Collector collector(header);
  std::string own_fault;
  const std::string fault = follow_yaml(text, [&](const yaml_event_t &event) {
    if (own_fault.empty() && collector.is_at_description() &&
        (event.type == YAML_SEQUENCE_START_EVENT || event.type == YAML_MAPPING_START_EVENT))
      own_fault = concat("line ", event.start_mark.line + 1, ": the description reads as a list or a map");
    if (own_fault.empty()) collector.take(event);
  });
  if (own_fault.empty() && fault.empty()) return header;
  return {.yaml_fault = own_fault.empty() ? fault : own_fault};
}

std::vector<std::string> FrontMatter::list(std::string_view key) const {
  std::vector<std::string> all;
  for (auto [item, end] = items.equal_range(key); item != end; ++item) all.push_back(item->second);
  for (const std::string_view part : split(all.empty() ? (*this)[key] : "", ',')) {
    if (!trim(part).empty()) all.emplace_back(trim(part));
  }
  return all;
}

FrontMatter front_matter_or_none(std::string_view file_start) {
  try {
    return read_front_matter(file_start);
  } catch (const Error &) {
    return {};
  }
}

FrontMatter read_front_matter(std::string_view file_start) {
  const std::string text = header_of(file_start);
  FrontMatter header = read_yaml(text);
  if (!header.yaml_fault.empty()) read_entries(text, header);
  const std::string description(header["description"]);
  header.cut_by_comment =
      !description.empty() && contains(text, description + " #") && !contains(text, description + " # ");
  return header;
}

}  // namespace cowork
