#pragma once

#include <memory>

#include "support/test_profile.hpp"

struct sqlite3;

namespace cowork::test {

enum class Seal : uint8_t { none, app, app2, keychain, no_keyring, mac_keychain, data_key };

inline constexpr std::string_view keyring_password = "cGFzc3dvcmQgb2YgYSB0ZXN0";
/// As base64 of Chromium's OSCrypt.
std::string os_crypt(std::string_view text, Seal seal = Seal::keychain);

/// Writes a profile's database as CoWork does, in WAL mode. It stays open, as under a running CoWork.
class CoworkDatabase {
 public:
  explicit CoworkDatabase(const TestProfile &profile, bool is_new = true);

  void execute(const std::string &sql) const;
  void set(std::string_view category, std::string_view json, Seal seal = Seal::none) const;
  void set_stored(std::string_view category, std::string_view stored, std::string_view checksum) const;
  /// A task with one successful call at its end.
  void add_task(const std::string &id, std::string_view status, int64_t created_ms, int64_t ended_ms, double cost,
                std::string_view model = "m") const;
  void add_call(const std::string &task, int64_t time_ms, double cost, std::string_view model = "m",
                bool success = true) const;
  void close() { connection_.reset(); }

 private:
  std::unique_ptr<sqlite3, int (*)(sqlite3 *)> connection_;
};

}  // namespace cowork::test
