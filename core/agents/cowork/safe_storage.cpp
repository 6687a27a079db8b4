#include "safe_storage.hpp"

#include <array>
#include <boost/algorithm/hex.hpp>

#include "base/base64.hpp"
#include "base/text.hpp"
#include "ciphers/module.hpp"

namespace cowork::cowork_os {
namespace {

struct Scheme {
  std::string_view prefix;
  std::string_view fixed_password;  // empty for the keychain's
  int rounds;
};

// A v10 does not say which system wrote it.
constexpr auto schemes = std::to_array<Scheme>({
    {"v11", "", 1},         // Linux
    {"v10", "peanuts", 1},  // Linux with no keyring
    {"v10", "", 1003},      // macOS
});

/// Empty unless `hex` is a 32-byte key.
std::string key_from(std::string_view hex) {
  const bool is_key = hex.size() == 64 && hex.find_first_not_of("0123456789abcdefABCDEF") == std::string_view::npos;
  return is_key ? boost::algorithm::unhex(std::string(hex)) : "";
}

std::string open_by_password(const SafeStorage &storage, std::string_view blob,
                             const std::function<bool(std::string_view)> &is_plausible) {
  if (!blob.starts_with("v10") && !blob.starts_with("v11"))
    throw Error("its form is not known", Remedy("upgrade cowork-host"));
  for (const auto &[prefix, fixed_password, rounds] : schemes) {
    if (!blob.starts_with(prefix)) continue;
    const auto text = ciphers().open_os_crypt(fixed_password.empty() ? storage.password() : std::string(fixed_password),
                                              rounds, blob.substr(prefix.size()));
    if (text && is_plausible(*text)) return *text;
  }
  throw Error("the keyring's password does not open it", MayPass(),
              Remedy("run this as the user and on the machine that CoWork runs on"));
}

}  // namespace

bool SafeStorage::has_sealed(std::string_view base64) {
  return !base64.empty() && is_one_of(from_base64(base64).value_or("").substr(0, 3), {"v10", "v11", "ck1"});
}

std::string SafeStorage::open(std::string_view base64,
                              const std::function<bool(std::string_view)> &is_plausible) const {
  const std::string blob = from_base64(base64).value_or("");
  if (!blob.starts_with("ck1:")) return open_by_password(*this, blob, is_plausible);
  constexpr size_t iv_at = 4, tag_at = 16, ciphertext_at = 32;
  if (blob.size() < ciphertext_at) throw Error("it is cut short", Remedy("save these settings again in CoWork"));
  const std::string key = key_from(open_by_password(*this, from_base64(sealed_data_key()).value_or(""),
                                                    [](std::string_view hex) { return !key_from(hex).empty(); }));
  const auto text =
      ciphers().open_aes_gcm(key, blob.substr(iv_at, tag_at - iv_at), blob.substr(tag_at, ciphertext_at - tag_at),
                             std::string_view(blob).substr(ciphertext_at));
  if (!text) throw Error("the profile's data key does not open it", Remedy("save these settings again in CoWork"));
  return *text;
}

}  // namespace cowork::cowork_os
