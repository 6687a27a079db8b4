#include "support/cowork_database.hpp"

#include <openssl/evp.h>
#include <openssl/rand.h>
#include <sqlite3.h>

#include "base/base64.hpp"
#include "base/digest.hpp"
#include "base/json_write.hpp"
#include "base/text.hpp"

namespace cowork::test {
namespace {

constexpr std::string_view machine_id = "0e6f3c2a-7c1d-4b59-9d0e-3a5f8b7c6d41";

std::string random_block() {
  std::string block(16, '\0');
  RAND_bytes(writable_bytes_of(block), 16);
  return block;
}

struct Encrypted {
  std::string ciphertext, tag;
};

Encrypted encrypt(const EVP_CIPHER *kind, std::string_view key, std::string_view iv, std::string_view text) {
  Encrypted result{std::string(text.size() + 16, '\0'), std::string(16, '\0')};
  const bool has_tag = kind == EVP_aes_256_gcm();
  int size = 0;
  int rest = 0;
  EVP_CIPHER_CTX *cipher = EVP_CIPHER_CTX_new();
  EVP_EncryptInit(cipher, kind, nullptr, nullptr);
  if (has_tag) EVP_CIPHER_CTX_ctrl(cipher, EVP_CTRL_GCM_SET_IVLEN, static_cast<int>(iv.size()), nullptr);
  EVP_EncryptInit(cipher, nullptr, bytes_of(key), bytes_of(iv));
  EVP_EncryptUpdate(cipher, writable_bytes_of(result.ciphertext), &size, bytes_of(text), static_cast<int>(text.size()));
  EVP_EncryptFinal(cipher, writable_bytes_of(result.ciphertext) + size, &rest);
  if (has_tag) EVP_CIPHER_CTX_ctrl(cipher, EVP_CTRL_GCM_GET_TAG, 16, result.tag.data());
  EVP_CIPHER_CTX_free(cipher);
  result.ciphertext.resize(static_cast<size_t>(size) + static_cast<size_t>(rest));
  return result;
}

std::string key_from(std::string_view password, std::string_view salt, int rounds, const EVP_MD *digest) {
  std::string key(32, '\0');
  PKCS5_PBKDF2_HMAC(password.data(), static_cast<int>(password.size()), bytes_of(salt), static_cast<int>(salt.size()),
                    rounds, digest, 32, writable_bytes_of(key));
  return key;
}

std::string sealed(std::string_view text, bool newer) {
  const std::string salt = newer ? random_block() : std::string(machine_id);
  const std::string key =
      key_from(newer ? machine_id : "cowork-os-secure-settings-v1", salt, newer ? 210'000 : 100'000, EVP_sha512());
  const std::string iv = random_block();
  const auto [ciphertext, tag] = encrypt(EVP_aes_256_gcm(), key, iv, text);
  return concat(newer ? "app2:" + to_base64(salt) : "app", ':', to_base64(iv), ':', to_base64(tag), ':',
                to_base64(ciphertext));
}

}  // namespace

std::string os_crypt(std::string_view text, Seal seal) {
  const std::string key = key_from(seal == Seal::no_keyring ? "peanuts" : keyring_password, "saltysalt",
                                   seal == Seal::mac_keychain ? 1003 : 1, EVP_sha1());
  return to_base64((seal == Seal::keychain ? "v11" : "v10") +
                   encrypt(EVP_aes_128_cbc(), key, std::string(16, ' '), text).ciphertext);
}

CoworkDatabase::CoworkDatabase(const TestProfile &profile, bool is_new) : connection_(nullptr, sqlite3_close) {
  if (is_new) profile.write(".cowork-machine-id", machine_id);
  sqlite3 *opened = nullptr;
  sqlite3_open((profile.folder / "cowork-os.db").c_str(), &opened);
  connection_.reset(opened);
  sqlite3_busy_timeout(opened, 5000);
  if (!is_new) return;
  execute(R"(
    PRAGMA journal_mode = WAL;
    PRAGMA synchronous = OFF;
    CREATE TABLE IF NOT EXISTS secure_settings (
      id TEXT, category TEXT UNIQUE, encrypted_data TEXT, checksum TEXT, created_at INTEGER, updated_at INTEGER);
    CREATE TABLE IF NOT EXISTS tasks (id TEXT PRIMARY KEY, prompt TEXT, status TEXT, created_at INTEGER, completed_at INTEGER);
    CREATE TABLE IF NOT EXISTS llm_call_events (
      id TEXT, timestamp INTEGER, workspace_id TEXT, task_id TEXT, source_kind TEXT, source_id TEXT, provider_type TEXT,
      model_key TEXT, model_id TEXT, input_tokens INTEGER, output_tokens INTEGER, cached_tokens INTEGER, cost REAL, success INTEGER);
    CREATE INDEX IF NOT EXISTS calls_by_time ON llm_call_events (timestamp DESC);)");
}

void CoworkDatabase::execute(const std::string &sql) const {
  if (sqlite3_exec(connection_.get(), sql.c_str(), nullptr, nullptr, nullptr) != SQLITE_OK)
    throw Error(sqlite3_errmsg(connection_.get()));
}

void CoworkDatabase::set(std::string_view category, std::string_view json, Seal seal) const {
  std::string stored(json);
  if (seal == Seal::keychain || seal == Seal::no_keyring || seal == Seal::mac_keychain)
    stored = "os:" + os_crypt(json, seal);
  if (seal == Seal::app || seal == Seal::app2) stored = sealed(json, seal == Seal::app2);
  if (seal == Seal::data_key) {
    set_stored("__safe_storage_data_key__", "key:" + os_crypt(sha256_hex("data key")), "");
    const std::string iv = random_block().substr(0, 12);
    const auto [ciphertext, tag] = encrypt(EVP_aes_256_gcm(), sha256("data key"), iv, json);
    stored = "os:" + to_base64(concat("ck1:", iv, tag, ciphertext));
  }
  set_stored(category, stored, sha256_hex(seal == Seal::app ? json : stored));
}

void CoworkDatabase::set_stored(std::string_view category, std::string_view stored, std::string_view checksum) const {
  execute(
      concat("REPLACE INTO secure_settings (id, category, encrypted_data, checksum, created_at, updated_at) VALUES ('",
             category, "', '", category, "', '", replace_all(stored, "'", "''"), "', '", checksum, "', 0, 0)"));
}

void CoworkDatabase::add_task(const std::string &id, std::string_view status, int64_t created_ms, int64_t ended_ms,
                              double cost, std::string_view model) const {
  execute(concat("INSERT INTO tasks VALUES ('", id, "', 'CANARY', '", status, "', ", created_ms, ", ", ended_ms, ')'));
  add_call(id, ended_ms, cost, model);
}

void CoworkDatabase::add_call(const std::string &task, int64_t time_ms, double cost, std::string_view model,
                              bool success) const {
  execute(concat(
      "INSERT INTO llm_call_events (task_id, timestamp, cost, provider_type, model_key, model_id, success) VALUES ('",
      task, "', ", time_ms, ", ", number_text(cost), ", '", model.starts_with("llama") ? "ollama" : "anthropic", "', '",
      model, "', '", model, "', ", success, ')'));
}

}  // namespace cowork::test
