#include <openssl/core_names.h>
#include <openssl/ec.h>
#include <openssl/param_build.h>
#include <openssl/pem.h>

#include <array>

#include "base/base64.hpp"
#include "base/digest.hpp"
#include "base/json_parse.hpp"
#include "base/json_write.hpp"
#include "base/text.hpp"
#include "base/unicode.hpp"
#include "card/key.hpp"

namespace cowork {
namespace {

constexpr int coordinate_bytes = 32;

template <typename Type, typename Result>
auto owned(Type *pointer, Result (*release)(Type *)) {
  return std::unique_ptr<Type, Result (*)(Type *)>(pointer, release);
}

template <typename Type>
Type *read_pem(std::string_view text, Type *(*read)(BIO *, Type **, pem_password_cb *, void *)) {
  const auto source = owned(BIO_new_mem_buf(text.data(), static_cast<int>(text.size())), BIO_free);
  // With no callback, OpenSSL would ask for a passphrase on the terminal.
  return read(source.get(), nullptr, [](char *, int, int, void *) { return -1; }, nullptr);
}

BIGNUM *number_from(std::string_view bytes) {
  return BN_bin2bn(bytes_of(bytes), static_cast<int>(bytes.size()), nullptr);
}

std::string bytes_from(const BIGNUM *number, int size) {
  std::string bytes(static_cast<size_t>(size > 0 ? size : BN_num_bytes(number)), '\0');
  BN_bn2binpad(number, writable_bytes_of(bytes), static_cast<int>(bytes.size()));
  return bytes;
}

std::string number_param(const EVP_PKEY *key, const char *name, int size = 0) {
  BIGNUM *number = nullptr;
  if (EVP_PKEY_get_bn_param(key, name, &number) != 1) throw Error("OpenSSL could not read the key");
  return to_base64url(bytes_from(owned(number, BN_free).get(), size));
}

// JOSE writes an ECDSA signature as r followed by s, and OpenSSL as DER.
std::string jose_from_der(std::string_view der) {
  const unsigned char *start = bytes_of(der);
  const auto pair = owned(d2i_ECDSA_SIG(nullptr, &start, static_cast<long>(der.size())), ECDSA_SIG_free);
  return bytes_from(ECDSA_SIG_get0_r(pair.get()), coordinate_bytes) +
         bytes_from(ECDSA_SIG_get0_s(pair.get()), coordinate_bytes);
}

std::string der_from_jose(std::string_view jose) {
  if (jose.size() != size_t{2} * coordinate_bytes) return {};
  const auto pair = owned(ECDSA_SIG_new(), ECDSA_SIG_free);
  ECDSA_SIG_set0(pair.get(), number_from(jose.substr(0, coordinate_bytes)), number_from(jose.substr(coordinate_bytes)));
  std::string der(static_cast<size_t>(i2d_ECDSA_SIG(pair.get(), nullptr)), '\0');
  unsigned char *start = writable_bytes_of(der);
  i2d_ECDSA_SIG(pair.get(), &start);
  return der;
}

const EVP_MD *digest_for(std::string_view algorithm) { return algorithm == "EdDSA" ? nullptr : EVP_sha256(); }

class OpenSslKey final : public Key {
 public:
  explicit OpenSslKey(EVP_PKEY *key);
  [[nodiscard]] std::string_view algorithm() const override { return algorithm_; }
  [[nodiscard]] Json public_jwk() const override;
  [[nodiscard]] std::string private_pem() const override;
  [[nodiscard]] std::string sign(std::string_view bytes) const override;
  [[nodiscard]] bool verifies(std::string_view bytes, std::string_view signature) const override;

 private:
  std::unique_ptr<EVP_PKEY, void (*)(EVP_PKEY *)> key_;
  std::string_view algorithm_;
};

SharedKey adopt(EVP_PKEY *key) { return std::make_shared<OpenSslKey>(key); }

OpenSslKey::OpenSslKey(EVP_PKEY *key) : key_(key, EVP_PKEY_free) {
  if (key == nullptr)
    throw Error("it holds no key that can be used",
                Remedy("give a PEM file with no passphrase, or, to verify, a JWK or JWKS"));
  std::array<char, 64> curve{};
  EVP_PKEY_get_group_name(key, curve.data(), curve.size(), nullptr);
  if (EVP_PKEY_is_a(key, "ED25519") == 1) algorithm_ = "EdDSA";
  if (std::string_view(curve.data()) == "prime256v1") algorithm_ = "ES256";
  if (EVP_PKEY_is_a(key, "RSA") == 1 && EVP_PKEY_get_bits(key) >= 2048) algorithm_ = "RS256";
  if (algorithm_.empty()) throw Error("the key must be P-256, Ed25519, or RSA of at least 2048 bits");
}

SharedKey generate(std::string_view algorithm) {
  return adopt(algorithm == "EdDSA" ? EVP_PKEY_Q_keygen(nullptr, nullptr, "ED25519")
                                    : EVP_PKEY_Q_keygen(nullptr, nullptr, "EC", "P-256"));
}

SharedKey from_private_pem(std::string_view pem) { return adopt(read_pem(pem, PEM_read_bio_PrivateKey)); }

SharedKey from_jwk(JsonView jwk) {
  const auto member = [&](const char *name) { return from_base64url(jwk[name].text()).value_or(""); };
  const std::string x = member("x");
  if (jwk["crv"].text() == "Ed25519")
    return adopt(EVP_PKEY_new_raw_public_key(EVP_PKEY_ED25519, nullptr, bytes_of(x), x.size()));

  const bool is_rsa = jwk["kty"].text() == "RSA";
  const std::string point = concat('\x04', x, member("y"));
  const auto modulus = owned(number_from(member("n")), BN_free);
  const auto exponent = owned(number_from(member("e")), BN_free);
  const auto builder = owned(OSSL_PARAM_BLD_new(), OSSL_PARAM_BLD_free);
  if (is_rsa) {
    OSSL_PARAM_BLD_push_BN(builder.get(), OSSL_PKEY_PARAM_RSA_N, modulus.get());
    OSSL_PARAM_BLD_push_BN(builder.get(), OSSL_PKEY_PARAM_RSA_E, exponent.get());
  } else {
    OSSL_PARAM_BLD_push_utf8_string(builder.get(), OSSL_PKEY_PARAM_GROUP_NAME, "P-256", 0);
    OSSL_PARAM_BLD_push_octet_string(builder.get(), OSSL_PKEY_PARAM_PUB_KEY, point.data(), point.size());
  }
  const auto params = owned(OSSL_PARAM_BLD_to_param(builder.get()), OSSL_PARAM_free);
  const auto context = owned(EVP_PKEY_CTX_new_from_name(nullptr, is_rsa ? "RSA" : "EC", nullptr), EVP_PKEY_CTX_free);
  EVP_PKEY *key = nullptr;
  if (EVP_PKEY_fromdata_init(context.get()) == 1)
    EVP_PKEY_fromdata(context.get(), &key, EVP_PKEY_PUBLIC_KEY, params.get());
  return adopt(key);
}

std::vector<SharedKey> for_verifying(std::string_view text) {
  text = trim(require_text(text));
  if (!text.starts_with('{')) {
    if (contains(text, "PRIVATE KEY-----")) return {from_private_pem(text)};
    const auto certificate = owned(read_pem(text, PEM_read_bio_X509), X509_free);
    return {adopt(certificate ? X509_get_pubkey(certificate.get()) : read_pem(text, PEM_read_bio_PUBKEY))};
  }
  const Json document = parse_json(text);
  if (document["signatures"].exists()) throw Error("it is a card, not a key");
  const Json listed = document["keys"].is_array() ? Json(document["keys"]) : Json::array({document});
  std::vector<SharedKey> keys;
  Problem refusal("it holds no P-256, Ed25519 or RSA signing key");
  for (const JsonView jwk : listed.items()) {
    const bool known = jwk["kty"].text() == "RSA" || is_one_of(jwk["crv"].text(), {"P-256", "Ed25519"});
    try {
      if (known && jwk["use"].text_or("sig") == "sig") keys.push_back(from_jwk(jwk));
    } catch (const Error &error) {
      // RFC 7517: a key that cannot be used does not spoil its set.
      refusal = error.problem();
    }
  }
  if (keys.empty()) throw Error(refusal);
  return keys;
}

Json OpenSslKey::public_jwk() const {
  Json jwk;
  if (algorithm_ == "EdDSA") {
    std::string x(coordinate_bytes, '\0');
    size_t size = x.size();
    EVP_PKEY_get_raw_public_key(key_.get(), writable_bytes_of(x), &size);
    jwk = Json::object({{"kty", "OKP"}, {"crv", "Ed25519"}, {"x", to_base64url(x)}});
  } else if (algorithm_ == "ES256") {
    jwk = Json::object({{"kty", "EC"},
                        {"crv", "P-256"},
                        {"x", number_param(key_.get(), OSSL_PKEY_PARAM_EC_PUB_X, coordinate_bytes)},
                        {"y", number_param(key_.get(), OSSL_PKEY_PARAM_EC_PUB_Y, coordinate_bytes)}});
  } else {
    jwk = Json::object({{"kty", "RSA"},
                        {"n", number_param(key_.get(), OSSL_PKEY_PARAM_RSA_N)},
                        {"e", number_param(key_.get(), OSSL_PKEY_PARAM_RSA_E)}});
  }
  jwk.add("kid", to_base64url(sha256(canonical_json(jwk))));
  jwk.add("alg", algorithm_);
  jwk.add("use", "sig");
  return jwk;
}

std::string OpenSslKey::private_pem() const {
  const auto sink = owned(BIO_new(BIO_s_mem()), BIO_free);
  if (PEM_write_bio_PrivateKey(sink.get(), key_.get(), nullptr, nullptr, 0, nullptr, nullptr) != 1)
    throw Error("OpenSSL could not write the key");
  std::string pem(BIO_ctrl_pending(sink.get()), '\0');
  BIO_read(sink.get(), pem.data(), static_cast<int>(pem.size()));
  return pem;
}

std::string OpenSslKey::sign(std::string_view bytes) const {
  const auto context = owned(EVP_MD_CTX_new(), EVP_MD_CTX_free);
  std::string signature(static_cast<size_t>(EVP_PKEY_get_size(key_.get())), '\0');
  size_t size = signature.size();
  if (EVP_DigestSignInit(context.get(), nullptr, digest_for(algorithm_), nullptr, key_.get()) != 1 ||
      EVP_DigestSign(context.get(), writable_bytes_of(signature), &size, bytes_of(bytes), bytes.size()) != 1) {
    throw Error("OpenSSL could not sign with the key");
  }
  signature.resize(size);
  return algorithm_ == "ES256" ? jose_from_der(signature) : signature;
}

bool OpenSslKey::verifies(std::string_view bytes, std::string_view signature) const {
  const std::string native = algorithm_ == "ES256" ? der_from_jose(signature) : std::string(signature);
  const auto context = owned(EVP_MD_CTX_new(), EVP_MD_CTX_free);
  return EVP_DigestVerifyInit(context.get(), nullptr, digest_for(algorithm_), nullptr, key_.get()) == 1 &&
         EVP_DigestVerify(context.get(), bytes_of(native), native.size(), bytes_of(bytes), bytes.size()) == 1;
}

}  // namespace

COWORK_EXPORTED const KeyMaker cowork_key_maker = {generate, from_private_pem, for_verifying};

}  // namespace cowork
