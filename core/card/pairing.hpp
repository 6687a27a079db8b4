#pragma once

#include <unordered_map>

#include "base/json.hpp"

namespace cowork {

/// Calls `visit(identity, before, after)` for each entry of either list; one side may be absent.
/// Entries that repeat an identity pair up in order, so none can hide behind another.
template <typename IdentityOf, typename Visit>
void pair_by(JsonView before, JsonView after, const IdentityOf &identity_of, const Visit &visit) {
  std::unordered_map<decltype(identity_of(before)), std::vector<size_t>> unpaired;
  for (size_t i = before.is_array() ? before.size() : 0; i-- > 0;) unpaired[identity_of(before.at(i))].push_back(i);
  std::vector<bool> paired(before.size());
  for (const JsonView entry : after.items()) {
    auto &candidates = unpaired[identity_of(entry)];
    JsonView old;
    if (!candidates.empty()) {
      old = before.at(candidates.back());
      paired[candidates.back()] = true;
      candidates.pop_back();
    }
    visit(identity_of(entry), old, entry);
  }
  for (size_t i = 0; before.at(i).exists(); ++i) {
    if (!paired[i]) visit(identity_of(before.at(i)), before.at(i), JsonView());
  }
}

/// By the text of their member `key`.
template <typename Visit>
void pair_entries(JsonView before, JsonView after, std::string_view key, const Visit &visit) {
  pair_by(before, after, [&](JsonView entry) { return entry[key].text(); }, visit);
}

}  // namespace cowork
