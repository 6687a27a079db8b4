#include "store.hpp"

#include <unistd.h>

#include "base/clock.hpp"
#include "base/digest.hpp"

namespace cowork {

ConnectorStore::ConnectorStore(const Request &request, const ConnectorDefinition &connector)
    : request_(request),
      connector_(connector),
      state_(request.places().state()),
      stem_("connectors/" +
            sha256_hex(connector.id + (connector.is_stored_by_place ? connector.place_mark : "")).substr(0, 32)) {}

Json ConnectorStore::read(const std::string &name) const {
  if (const Path file = state_.path(name); !file.empty()) request_.watch(file);
  try {
    auto stored = state_.read(name);
    if (stored && (*stored)["fingerprint"].text() == connector_.fingerprint &&
        (*stored)["place"].text_or(connector_.place_mark) == connector_.place_mark)
      return std::move(*stored);
  } catch (const Error &error) {
    request_.lacks({"This connector's stored tool list could not be read.", connector_.name},
                   Problem(error.what(), Remedy("`cowork-host connectors refresh` replaces it")));
    if (error.problem().may_pass) request_.expires_in(1);
  }
  return {};
}

ConnectorStore::Listing ConnectorStore::listing() const {
  const Json stored = read(stem_ + ".json");
  const auto &given = connector_.given_list;
  if (stored.is_null()) return {given, given ? "cached" : "none"};
  ToolList ours = ToolList::from_json(stored);
  if (Presence::is_held(state_.path(stem_ + ".live"))) {
    // A watcher that is killed changes no file.
    request_.expires_in(1);
    return {std::move(ours), "live"};
  }
  if (given && given->listed_at_ms > ours.listed_at_ms) return {given, "cached"};
  return {std::move(ours), "cached"};
}

ToolList ConnectorStore::described_list() const {
  ToolList list = listing().list.value_or(ToolList());
  const Json described = read(stem_ + ".described.json");
  return !list.digest.empty() && described["digest"].text() == list.digest ? ToolList::from_json(described) : list;
}

std::optional<ConnectorStore::LastFailure> ConnectorStore::last_failure() const {
  const Json stored = read(stem_ + ".failure.json");
  if (stored.is_null()) return std::nullopt;
  return LastFailure{stored["needsAuthorization"].is_true(), stored["reason"].string(),
                     stored["at"].integer().value_or(0)};
}

void ConnectorStore::save_list(const ToolList &list) const {
  // Apart, since every card reads the list, and only --details the descriptions.
  for (const bool with_descriptions : {true, false}) {
    Json stored = list.to_json(with_descriptions);
    stored.add("id", connector_.id);
    stored.add("fingerprint", connector_.fingerprint);
    stored.add("place", connector_.place_mark);
    state_.write(stem_ + (with_descriptions ? ".described.json" : ".json"), stored);
  }
  unlink(state_.path(stem_ + ".failure.json").c_str());
}

void ConnectorStore::save_failure(const Fault &fault) const {
  state_.write(stem_ + ".failure.json",
               Json::object({{"fingerprint", connector_.fingerprint},
                             {"place", connector_.place_mark},
                             {"needsAuthorization", fault.kind == Fault::Kind::needs_authorization},
                             {"reason", fault.what()},
                             {"at", now_epoch_ms()}}));
}

Presence ConnectorStore::mark_live() const { return Presence::share(state_.writable_path(stem_ + ".live")); }

}  // namespace cowork
