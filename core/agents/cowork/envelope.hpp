#pragma once

#include <string>
#include <string_view>

namespace cowork::cowork_os {

/// The parts of an `app:` or `app2:` settings row, decoded.
struct Envelope {
  std::string salt;  // empty for `app:`
  std::string iv, tag, ciphertext;

  static bool wraps(std::string_view stored) { return stored.starts_with("app:") || stored.starts_with("app2:"); }
  /// Throws if `stored` is malformed.
  static Envelope parse(std::string_view stored);

  /// The plaintext. Takes about 90 ms, once per key. Throws if the key does not fit.
  [[nodiscard]] std::string open(const std::string &machine_id) const;
};

}  // namespace cowork::cowork_os
