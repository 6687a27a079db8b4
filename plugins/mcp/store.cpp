#include "store.hpp"

#include <unistd.h>

#include "base/clock.hpp"
#include "base/digest.hpp"

namespace cowork {

ConnectorStore::ConnectorStore(const Request &request, const Connector &connector)
    : request_(request),
      connector_(connector),
      state_(request.state()),
      stem_("connectors/" + sha256_hex(connector.id).substr(0, 32)) {}

Json ConnectorStore::read(const std::string &name) const {
  if (const Path file = state_.path(name); !file.empty()) request_.depends_on(file.native());
  try {
    auto stored = state_.read(name);
    if (stored && (*stored)["fingerprint"].text() == connector_.fingerprint) return std::move(*stored);
  } catch (const Error &error) {
    request_.warn(concat(error.what(), "; `cowork-host connectors refresh` replaces it"));
    request_.gap("A connector's stored tool list could not be read.");
  }
  return {};
}

ConnectorStore::Known ConnectorStore::known() const {
  Json ours = read(stem_ + ".json");
  if (!ours.is_null() && Presence::is_held(state_.path(stem_ + ".live"))) {
    // A watcher that is killed changes no file.
    request_.expires_in(1);
    return {std::move(ours), "live"};
  }
  const JsonView given = connector_.given_list;
  if (!given.is_null() && (ours.is_null() || given["listedAt"].integer() > ours["listedAt"].integer()))
    return {given, "cached"};
  const std::string_view source = ours.is_null() ? "none" : "cached";
  return {std::move(ours), source};
}

Json ConnectorStore::last_failure() const { return read(stem_ + ".failure.json"); }

void ConnectorStore::save_list(Json list) const {
  list.add("id", connector_.id);
  list.add("fingerprint", connector_.fingerprint);
  list.add("listedAt", now_epoch_ms());
  state_.write(stem_ + ".json", list);
  unlink(state_.path(stem_ + ".failure.json").c_str());
}

void ConnectorStore::save_failure(const Fault &fault) const {
  state_.write(stem_ + ".failure.json",
               Json::object({{"fingerprint", connector_.fingerprint},
                             {"needsAuthorization", fault.kind == Fault::Kind::needs_authorization},
                             {"reason", fault.what()},
                             {"at", now_epoch_ms()}}));
}

Presence ConnectorStore::mark_live() const { return Presence::share(state_.writable_path(stem_ + ".live")); }

}  // namespace cowork
