#pragma once

#include "card/key.hpp"
#include "card/payload.hpp"
#include "card/setup.hpp"

namespace cowork {

/// Where the key is, or would be. Empty if there is no such place.
Path signing_key_file(const Setup &setup);

/// The config's key, or else the one in our state, or none. Throws if there is one that cannot be
/// used: an unsigned card in its place would go unnoticed.
SharedKey signing_key(const Setup &setup, const Watch &watch = unwatched);

/// Makes the key in our state. Throws rather than replace one.
SharedKey create_signing_key(const Setup &setup, std::string_view algorithm);

Json jwks_of(const Key &key);

/// Adds one signature for each distinct payload, the SDKs' first. Each is bound to the whole card.
void sign_card(Json &card, const Key &key);

struct Verdict {
  std::vector<PayloadForm> forms;  // those under which a signature holds
  std::string key_id;              // the thumbprint of the key that it holds with
  bool covers_whole_card = false;
  std::vector<Uncovered> uncovered;  // if only the SDK form holds, and it is not bound to the whole card
  std::string failure;               // empty if the card can be trusted
};

/// Uses only `keys`, never one that the card carries or points to.
Verdict verify_card(const JsonView &card, const std::vector<SharedKey> &keys);

}  // namespace cowork
