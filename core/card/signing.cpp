#include "card/signing.hpp"

#include <algorithm>
#include <set>

#include "base/base64.hpp"
#include "base/digest.hpp"
#include "base/files.hpp"
#include "base/json_parse.hpp"
#include "base/json_write.hpp"
#include "base/parallel.hpp"
#include "base/text.hpp"
#include "base/unicode.hpp"

namespace cowork {
namespace {

constexpr std::string_view key_file = "signing-key.json";

// In the protected header. The SDKs' form leaves out every null, and a null hint is what warns a reader.
constexpr std::string_view digest_member = "cowork-host.rawDigest";

using Payloads = std::array<std::string, payload_forms.size()>;

Payloads encoded_payloads(JsonView card) {
  Payloads payloads;
  side_by_side(payloads.size(), payloads.size(),
               [&](size_t i) { payloads.at(i) = to_base64url(signing_payload(card, payload_forms.at(i))); });
  return payloads;
}

std::string digest_of_raw_form(const Payloads &payloads) {
  static_assert(payload_forms.back() == PayloadForm::raw);
  return to_base64url(sha256(payloads.back()));
}

std::string why_unusable(JsonView header) {
  const std::string_view algorithm = header["alg"].text();
  if (!header.is_object()) return "a signature's protected header is not base64url JSON";
  if (ascii_lower(algorithm) == "none") return "alg \"none\" is refused: it signs nothing";
  if (!is_one_of(algorithm, {"ES256", "EdDSA", "RS256"}))
    return concat("alg \"", clip(algorithm, 20), "\" is not one of ES256, EdDSA and RS256");
  return header["crit"].exists() ? "a signature needs header extensions (crit) that are not supported" : "";
}

}  // namespace

Path signing_key_file(const Setup &setup) {
  const JsonView configured = setup.config["signing"]["key"];
  return configured.exists() ? setup.places.config_path(configured.text()) : setup.state().path(key_file);
}

SharedKey signing_key(const Setup &setup, const Watch &watch) {
  const Path file = signing_key_file(setup);
  if (file.empty()) return nullptr;
  watch(file);
  std::optional<std::string> pem;
  if (setup.config["signing"]["key"].exists()) {
    pem = read_file(file, limits::key_bytes);
    if (!pem) throw Error(file, ": no such file", Remedy("check [signing] key in ", setup.config.file));
  } else if (const auto stored = setup.state().read(key_file)) {
    pem = (*stored)["privateKeyPem"].string();
  }
  if (!pem) return nullptr;
  return at_place(file.native(), [&] { return key_maker().from_private_pem(without_bom(*pem)); });
}

SharedKey create_signing_key(const Setup &setup, std::string_view algorithm) {
  if (setup.config["signing"]["key"].exists())
    throw Error(setup.config.file, " names a key under [signing], so a new one would not be used",
                Remedy("remove that first"));
  const Path file = setup.state().writable_path(key_file);
  if (is_present(file))
    throw Error(file, " holds a key already, which is never overwritten", Remedy("to replace it, move that file away"));
  SharedKey key = key_maker().generate(algorithm);
  write_file_atomically(file, StateFolder::versioned_text(Json::object({{"privateKeyPem", key->private_pem()}})),
                        WriteMode::create);
  return key;
}

Json jwks_of(const Key &key) { return Json::object({{"keys", Json::array({key.public_jwk()})}}); }

void sign_card(Json &card, const Key &key) {
  const Payloads payloads = encoded_payloads(card);
  // The JavaScript SDK refuses a header without typ.
  const std::string header = to_base64url(compact_json(Json::object({{"alg", key.algorithm()},
                                                                     {"kid", key.public_jwk().take("kid")},
                                                                     {"typ", "JOSE"},
                                                                     {digest_member, digest_of_raw_form(payloads)}})));
  Json signatures = Json::array();
  for (const std::string &payload : payloads) {
    if (&*std::ranges::find(payloads, payload) != &payload) continue;
    signatures.push(
        Json::object({{"protected", header}, {"signature", to_base64url(key.sign(concat(header, '.', payload)))}}));
  }
  card.set("signatures", std::move(signatures));
}

Verdict verify_card(const JsonView &card, const std::vector<SharedKey> &keys) {
  const JsonView signatures = card["signatures"];
  if (!signatures.is_array() || signatures.size() == 0) return {.failure = "the card is not signed"};
  if (signatures.size() > limits::card_signatures)
    return {.failure = concat("the card has more than the limit of ", limits::card_signatures, " signatures")};

  const Payloads payloads = encoded_payloads(card);
  const std::string digest = digest_of_raw_form(payloads);
  Verdict verdict;
  std::set<PayloadForm> held;
  std::set<std::string> reasons;
  for (const JsonView entry : signatures.items()) {
    const Json header = try_parse_json(from_base64url(entry["protected"].text()).value_or("")).value_or(Json());
    const std::string unusable = why_unusable(header);
    reasons.insert(unusable.empty() ? "no signature holds: the card was changed after signing, or another key signed it"
                                    : unusable);
    const bool is_bound = header[digest_member].exists();
    if (!unusable.empty() || (is_bound && header[digest_member].text() != digest)) continue;
    const std::string signature = from_base64url(entry["signature"].text()).value_or("");
    for (const SharedKey &key : keys) {
      for (size_t i = 0; key->algorithm() == header["alg"].text() && i < payloads.size(); ++i) {
        const PayloadForm form = payload_forms.at(i);
        if (held.contains(form) || !key->verifies(concat(entry["protected"].text(), '.', payloads.at(i)), signature))
          continue;
        held.insert(form);
        verdict.key_id = key->public_jwk()["kid"].string();
        verdict.covers_whole_card = verdict.covers_whole_card || is_bound || form == PayloadForm::raw;
      }
    }
  }
  verdict.forms.assign(held.begin(), held.end());
  if (held.empty()) verdict.failure = join(reasons, "; ");
  if (held == std::set{PayloadForm::sdk} && !verdict.covers_whole_card)
    signing_payload(card, PayloadForm::sdk, &verdict.uncovered);
  if (const auto added = std::ranges::find_if(verdict.uncovered, &Uncovered::has_content);
      added != verdict.uncovered.end()) {
    verdict.failure =
        concat("only the SDK form holds, and it does not cover ", added->pointer, ", which anyone could have added");
  }
  return verdict;
}

}  // namespace cowork
