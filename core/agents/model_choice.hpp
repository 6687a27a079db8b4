#pragma once

#include <algorithm>

#include "base/text.hpp"

namespace cowork {

/// What an agent's settings say of its models, with no secret or address.
struct ModelChoice {
  struct Entry {
    std::string provider, model;
    std::string why_unpriced;  // set if no list price applies
    bool is_subscription = false;
    bool is_router = false;  // it picks a model for each prompt
  };
  /// The provider in use, and then each other one that has settings.
  std::vector<Entry> entries;

  /// An empty entry if none has that `value`.
  [[nodiscard]] Entry first_with(std::string Entry::*member, std::string_view value) const {
    const auto found = std::ranges::find(entries, value, member);
    return found == entries.end() ? Entry() : *found;
  }
};

/// Whether it is a program that runs models on the user's own hardware.
inline bool is_local_provider(std::string_view provider) {
  return is_one_of(provider, {"ollama", "mlx", "omlx", "rapid-mlx", "atomic-chat"});
}

}  // namespace cowork
