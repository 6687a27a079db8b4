#include "module.hpp"

#include <openssl/evp.h>

#include <memory>

#include "base/base64.hpp"

namespace cowork::cowork_os {
namespace {

constexpr size_t block_bytes = 16;

using Context = std::unique_ptr<EVP_CIPHER_CTX, void (*)(EVP_CIPHER_CTX *)>;

template <typename Bytes>
int size_of(const Bytes &bytes) {
  return static_cast<int>(bytes.size());
}

std::optional<std::string> decrypt(const Context &cipher, std::string_view ciphertext) {
  std::string plaintext(ciphertext.size() + block_bytes, '\0');
  int size = 0;
  int rest = 0;
  if (EVP_DecryptUpdate(cipher.get(), writable_bytes_of(plaintext), &size, bytes_of(ciphertext), size_of(ciphertext)) !=
          1 ||
      EVP_DecryptFinal_ex(cipher.get(), writable_bytes_of(plaintext) + size, &rest) != 1)
    return std::nullopt;
  plaintext.resize(static_cast<size_t>(size) + static_cast<size_t>(rest));
  return plaintext;
}

std::string derive_key(const std::string &password, const std::string &salt, int rounds) {
  std::string key(32, '\0');
  if (PKCS5_PBKDF2_HMAC(password.data(), static_cast<int>(password.size()), bytes_of(salt),
                        static_cast<int>(salt.size()), rounds, EVP_sha512(), static_cast<int>(key.size()),
                        writable_bytes_of(key)) != 1) {
    throw Error("OpenSSL could not derive its key");
  }
  return key;
}

std::optional<std::string> open_aes_gcm(std::string_view key, std::string_view iv, std::string tag,
                                        std::string_view ciphertext) {
  const Context cipher(EVP_CIPHER_CTX_new(), EVP_CIPHER_CTX_free);
  const bool is_ready = key.size() == 32 &&
                        EVP_DecryptInit_ex(cipher.get(), EVP_aes_256_gcm(), nullptr, nullptr, nullptr) == 1 &&
                        EVP_CIPHER_CTX_ctrl(cipher.get(), EVP_CTRL_GCM_SET_IVLEN, size_of(iv), nullptr) == 1 &&
                        EVP_DecryptInit_ex(cipher.get(), nullptr, nullptr, bytes_of(key), bytes_of(iv)) == 1 &&
                        EVP_CIPHER_CTX_ctrl(cipher.get(), EVP_CTRL_GCM_SET_TAG, size_of(tag), tag.data()) == 1;
  return is_ready ? decrypt(cipher, ciphertext) : std::nullopt;
}

std::optional<std::string> open_os_crypt(const std::string &password, int rounds, std::string_view ciphertext) {
  constexpr std::string_view salt = "saltysalt";
  const std::string iv(block_bytes, ' ');
  std::string key(block_bytes, '\0');
  const Context cipher(EVP_CIPHER_CTX_new(), EVP_CIPHER_CTX_free);
  const bool is_ready = PKCS5_PBKDF2_HMAC_SHA1(password.data(), size_of(password), bytes_of(salt), size_of(salt),
                                               rounds, size_of(key), writable_bytes_of(key)) == 1 &&
                        EVP_DecryptInit_ex(cipher.get(), EVP_aes_128_cbc(), nullptr, bytes_of(key), bytes_of(iv)) == 1;
  return is_ready ? decrypt(cipher, ciphertext) : std::nullopt;
}

}  // namespace

COWORK_EXPORTED const Ciphers cowork_ciphers = {derive_key, open_aes_gcm, open_os_crypt};

}  // namespace cowork::cowork_os
