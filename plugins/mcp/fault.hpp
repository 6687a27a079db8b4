#pragma once

#include "base/error.hpp"

namespace cowork {

/// Why a connector could not be listed. The message is in our own words, and may be stored.
struct Fault : Error {
  enum class Kind : uint8_t { failed, needs_authorization, ended, no_such_transport };

  explicit Fault(const std::string &message, Kind fault_kind = Kind::failed, std::string words = {})
      : Error(message), kind(fault_kind), servers_words(std::move(words)) {}

  Kind kind;
  /// May echo a secret: show it only through Secrets::hide(), and never store it.
  std::string servers_words;
};

}  // namespace cowork
