#pragma once

#include <cstdint>
#include <map>
#include <vector>

namespace cowork {

/// Numbers distinct values from 0, in the order that they are first seen.
template <typename Value>
class Numbering {
 public:
  uint32_t number_of(const Value &value) {
    const auto [known, is_new] = numbers_.try_emplace(value, static_cast<uint32_t>(values_.size()));
    if (is_new) values_.push_back(value);
    return known->second;
  }
  std::vector<Value> take() { return std::move(values_); }

 private:
  std::map<Value, uint32_t> numbers_;
  std::vector<Value> values_;
};

}  // namespace cowork
