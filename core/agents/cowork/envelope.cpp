#include "envelope.hpp"

#include <future>
#include <map>
#include <mutex>

#include "base/base64.hpp"
#include "base/error.hpp"
#include "base/text.hpp"
#include "ciphers/module.hpp"

namespace cowork::cowork_os {
namespace {

constexpr size_t block_bytes = 16;  // CoWork's IV too, not GCM's usual 12

/// All `app:` rows of a profile share one key, so threads wait for one derivation. Kept in memory only.
std::string shared_key(const std::string &password, const std::string &salt, int rounds) {
  static std::mutex mutex;
  static std::map<std::pair<std::string, std::string>, std::shared_future<std::string>> keys;
  std::unique_lock lock(mutex);
  if (keys.size() > 16) keys.clear();
  auto &slot = keys[{password, salt}];
  if (!slot.valid()) slot = std::async(std::launch::deferred, ciphers().derive_key, password, salt, rounds);
  const auto key = slot;
  lock.unlock();
  return key.get();
}

}  // namespace

Envelope Envelope::parse(std::string_view stored) {
  const bool salted = stored.starts_with("app2:");
  const auto fields = split(stored, ':');
  if (!wraps(stored) || fields.size() != (salted ? 5 : 4)) throw Error("the row has the wrong number of fields");
  size_t next = 1;
  const auto take = [&](bool one_block) {
    auto bytes = from_base64(fields[next++]);
    if (!bytes || (one_block && bytes->size() != block_bytes)) throw Error("the row has a malformed field");
    return std::move(*bytes);
  };
  return {.salt = salted ? take(true) : "", .iv = take(true), .tag = take(true), .ciphertext = take(false)};
}

std::string Envelope::open(const std::string &machine_id) const {
  // The machine id is the salt in the older form, and the password in the newer.
  const std::string key = salt.empty() ? shared_key("cowork-os-secure-settings-v1", machine_id, 100'000)
                                       : shared_key(machine_id, salt, 210'000);
  auto plaintext = ciphers().open_aes_gcm(key, iv, tag, ciphertext);
  if (!plaintext) throw Error("the row does not decrypt with this profile's .cowork-machine-id");
  return std::move(*plaintext);
}

}  // namespace cowork::cowork_os
