#include "card/signing.hpp"

#include "base/base64.hpp"
#include "support/catch.hpp"

namespace cowork::test {

TEST_CASE("our payloads equal the signing vectors byte for byte") {
  if (!has_real_data()) return;
  const Path folder = data_folder() / "a2a/signing" /
                      GENERATE("cowork", "cowork-empty", "cowork-unicode", "cowork-whole-price", "plain", "secured");
  for (const PayloadForm form : payload_forms) {
    CHECK(signing_payload(parse_json(contents(folder / "card.json")), form) ==
          contents(folder / concat("payload.", form_name(form), ".txt")));
  }
}

TEST_CASE("each payload form leaves out what it should") {
  const Json card =
      parse_json(R"({"name": "A", "extra": 1, "skills": [], "securityRequirements": [], "signatures": [{}],
      "capabilities": {"streaming": false, "extensions": [{"uri": "u", "required": false, "params": {"a": null, "b": 1}}]}})");
  const auto payload = [&](PayloadForm form) { return signing_payload(card, form); };
  CHECK(payload(PayloadForm::sdk) ==
        R"({"capabilities":{"extensions":[{"params":{"b":1},"uri":"u"}],"streaming":false},"name":"A"})");
  CHECK(
      payload(PayloadForm::spec) ==
      R"({"capabilities":{"extensions":[{"params":{"a":null,"b":1},"uri":"u"}],"streaming":false},"extra":1,"name":"A","skills":[]})");
  CHECK_THAT(payload(PayloadForm::raw),
             says(R"("required":false)") && says("securityRequirements") && !says("signatures"));
}

TEST_CASE("the forms that hold are those in the vectors' index") {
  if (!has_real_data()) return;
  const TestProfile profile;
  const Path folder = data_folder() / "a2a/signing";
  const Json index = parse_json(contents(folder / "index.json"));
  REQUIRE(index.size() > 30);
  for (const JsonView entry : index.items()) {
    CAPTURE(entry["file"].text());
    const Run run =
        profile.run({"agent-card", "verify", folder / entry["file"].text(), "--key", folder / "jwks.json", "--json"});
    CHECK(json(run.json()["forms"]) == json(entry["verifiesAs"]));
    const bool has_uncovered_content = entry["file"].text() == "edited/legacy-url-added.json";
    CHECK(run.status == (entry["verifiesAs"].size() == 0 || has_uncovered_content ? 1 : 0));
    CHECK((run.json()["uncovered"].size() > 0) == (json(entry["verifiesAs"]) == R"(["sdk"])"));
  }
}

TEST_CASE("the official SDK resolves and verifies the served card and refuses to send it work") {
  if (!has_peers()) return;
  const TestProfile profile;
  profile.add_skill("résumé");
  profile.configure("plugins.model-pricing.model = 'claude-sonnet-4-6'");
  profile.run({"agent-card", "keygen", "--alg", GENERATE("ES256", "EdDSA")});
  profile.run({"agent-card", "publish", "on"});
  const Server server(profile);
  const Json seen =
      profile.run_other(tool("node"), {peers_folder() / "a2a-client.mjs", concat("http://127.0.0.1:", server.port)})
          .json();
  CHECK(each(seen["skills"], "id") == "résumé");
  CHECK_THAT(seen["work"].string(), says("refused: No compatible transport"));
  CHECK(seen["signed"].text() == "accepted");
  CHECK_THAT(seen["flipped"].string(), says("refused"));
}

TEST_CASE("keygen never overwrites a key and a damaged one never gives an unsigned card") {
  const TestProfile profile;
  const Path jwks = profile.write("jwks.json", profile.run({"agent-card", "keygen"}).out);
  CHECK_THAT(contents(jwks), says("\"kty\"") && !says("\"d\""));
  CHECK_THAT(profile.run({"agent-card", "keygen"}).errors, says("never overwritten"));
  CHECK_THAT(profile.run({"agent-card", "verify", "-", "--key", jwks}, compact_json(profile.card())).out,
             says("sdk, spec, raw"));
  profile.write("cowork-host/state/signing-key.json", "{");
  CHECK(profile.run({"agent-card"}).status == 2);
}

TEST_CASE("a key of the user's own signs and its PEM or JWK verifies") {
  const TestProfile profile;
  const std::string kind = GENERATE("RSA", "ED25519", "EC -pkeyopt ec_paramgen_curve:P-256");
  REQUIRE(profile
              .shell("openssl genpkey -out own.pem -algorithm " + kind +
                     " && openssl pkey -in own.pem -pubout -out public.pem")
              .status == 0);
  profile.configure("signing.key = '../../own.pem'");
  profile.write(profile.root / "jwk.json",
                compact_json(key_maker().from_private_pem(contents(profile.root / "own.pem"))->public_jwk()));
  const std::string card = compact_json(profile.card());
  for (const auto *key : {"public.pem", "jwk.json"}) {
    CHECK(profile.run({"agent-card", "verify", "-", "--key", key}, card).status == 0);
    CHECK(profile
              .run({"agent-card", "verify", "-", "--key", key},
                   replace_all(card, "\"destructive\":true", "\"destructive\":false"))
              .status == 1);
  }
}

TEST_CASE("our SDK-form signature alone shows that a null was removed") {
  const SharedKey key = key_maker().generate("EdDSA");
  const auto with_first_signature = [&](const Json &signed_card, std::string_view text) {
    Json card = parse_json(text);
    card.add("signatures", Json::array({signed_card["signatures"].at(0)}));
    return verify_card(card, {key});
  };
  constexpr std::string_view whole =
      R"({"name": "A", "capabilities": {"extensions": [{"uri": "u", "params": {"tools": null}}]}})";
  const std::string edited = replace_all(whole, R"("tools": null)", "");
  Json card = parse_json(whole);
  sign_card(card, *key);
  CHECK(with_first_signature(card, whole).covers_whole_card);
  CHECK_THAT(with_first_signature(card, edited).failure, says("changed after signing"));

  // As release 0.1.0 and the SDKs sign.
  const std::string header = to_base64url(R"({"alg":"EdDSA"})");
  const std::string signature = key->sign(header + '.' + to_base64url(signing_payload(card, PayloadForm::sdk)));
  card.set("signatures", Json::array({Json::object({{"protected", header}, {"signature", to_base64url(signature)}})}));
  const Verdict unbound = with_first_signature(card, whole);
  CHECK(unbound.failure.empty());
  CHECK_FALSE(unbound.covers_whole_card);
  CHECK_FALSE(unbound.uncovered.empty());
}

TEST_CASE("a weak key in a set does not spoil the right one") {
  const Json weak = Json::object({{"kty", "RSA"}, {"n", to_base64url(std::string(128, '\xC1'))}, {"e", "AQAB"}});
  const auto keys_in = [](const Json &keys) {
    return key_maker().for_verifying(compact_json(Json::object({{"keys", keys}})));
  };
  CHECK(keys_in(Json::array({weak, key_maker().generate("ES256")->public_jwk()})).size() == 1);
  CHECK_THROWS_WITH(keys_in(Json::array({weak})), says("2048 bits"));
}

TEST_CASE("a card cannot vouch for itself") {
  const SharedKey trusted = key_maker().generate("ES256");
  const SharedKey own = key_maker().generate("ES256");
  Json card = parse_json(R"({"name": "A"})");
  const auto sign_with_header = [&](const Json &header, const SharedKey &key) {
    const std::string encoded = to_base64url(compact_json(header));
    const std::string signature = key->sign(encoded + '.' + to_base64url(signing_payload(card, PayloadForm::raw)));
    card.set("signatures",
             Json::array({Json::object({{"protected", encoded}, {"signature", to_base64url(signature)}})}));
    return verify_card(card, {trusted}).failure;
  };
  CHECK(sign_with_header(Json::object({{"alg", "ES256"}}), trusted).empty());
  CHECK_THAT(sign_with_header(Json::object({{"alg", "ES256"}, {"jwk", own->public_jwk()}}), own),
             says("no signature holds"));
  CHECK_THAT(sign_with_header(Json::object({{"alg", "none"}}), trusted), says("\"none\" is refused"));
}

}  // namespace cowork::test
