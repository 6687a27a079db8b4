#include "cowork/safe_storage.hpp"

#include "base/base64.hpp"
#include "cowork/ciphers/module.hpp"
#include "support/catch.hpp"

namespace cowork::test {
namespace {

Json vectors() { return parse_json(contents(data_folder() / "desktop/keychain/vectors.json")); }

std::string from_hex(std::string_view hex) {
  std::string bytes;
  for (size_t i = 0; i < hex.size(); i += 2)
    bytes += static_cast<char>(std::stoi(std::string(hex.substr(i, 2)), nullptr, 16));
  return bytes;
}

std::string opened(JsonView vector, JsonView with_key, const std::function<bool(std::string_view)> &is_plausible) {
  const cowork_os::SafeStorage storage{
      [&] { return vector["password"].exists() ? vector["password"].string() : with_key["password"].string(); },
      [&] { return with_key["sealedKey"].string(); }};
  return storage.open(vector["ciphertext"].text(), is_plausible);
}

bool is_json(std::string_view text) { return try_parse_json(text).has_value(); }

}  // namespace

TEST_CASE("each keychain vector opens") {
  if (!has_real_data()) return;
  const Json all = vectors();
  REQUIRE(all["vectors"].size() == 14);
  for (const JsonView vector : all["vectors"].items()) {
    CAPTURE(vector["name"].text());
    if (vector["scheme"].text() != "windows-v10") {
      CHECK(opened(vector, vector, is_json) == vector["plaintext"].text());
      continue;
    }
    // Only Windows can give its key, but the cipher is that of ck1.
    const std::string blob = from_base64(vector["ciphertext"].text()).value_or("");
    CHECK(cowork_os::ciphers().open_aes_gcm(from_hex(vector["keyHex"].text()), blob.substr(3, 12),
                                            blob.substr(blob.size() - 16),
                                            blob.substr(15, blob.size() - 31)) == vector["plaintext"].string());
  }
  for (const JsonView cookie : all["writtenByChromium"].items())
    CHECK(opened(cookie, cookie, [](std::string_view /*text*/) { return true; }) ==
          from_hex(cookie["plaintextHex"].text()));
}

TEST_CASE("each bad keychain vector is refused") {
  if (!has_real_data()) return;
  const Json all = vectors();
  REQUIRE(all["mustFail"].size() == 8);
  for (const JsonView vector : all["mustFail"].items()) {
    CAPTURE(vector["name"].text());
    CHECK_THROWS_AS(opened(vector, all["vectors"].find("name", "ck1-utf8"), is_json), Error);
  }
}

}  // namespace cowork::test
