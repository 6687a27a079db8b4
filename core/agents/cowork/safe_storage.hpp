#pragma once

#include <functional>

#include "base/error.hpp"

namespace cowork::cowork_os {

/// Opens what Electron's safeStorage sealed, and what CoWork sealed with a data key that is itself sealed so.
struct SafeStorage {
  /// Each is called only if it is needed, and throws if it has no answer.
  std::function<std::string()> password, sealed_data_key;

  static bool has_sealed(std::string_view base64);
  /// `is_plausible` tells the plaintext from what a wrong password gives. Throws if `base64` does not open.
  [[nodiscard]] std::string open(std::string_view base64,
                                 const std::function<bool(std::string_view)> &is_plausible) const;
};

}  // namespace cowork::cowork_os
