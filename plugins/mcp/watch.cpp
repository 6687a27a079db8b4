#include <list>
#include <thread>

#include "base/clock.hpp"
#include "base/presence.hpp"
#include "commands.hpp"
#include "roster.hpp"
#include "visit.hpp"

namespace cowork {
namespace {

void keep_connected(const Request &request, const ConnectorDefinition &connector,
                    const std::function<bool()> &cancelled) {
  std::string last_message;
  for (std::chrono::milliseconds pause = 500ms; !cancelled();
       pause = std::min<std::chrono::milliseconds>(2 * pause, 1min)) {
    const auto start = Clock::now();
    VisitResult result;
    try {
      result = visit_connector(request, connector, Stay::connected, cancelled);
    } catch (const std::exception &error) {
      result.message = error.what();
    }
    if (cancelled()) return;
    if (result.was_listed || result.message != last_message)
      request.warn(Problem("connector ", connector.name, ": ", result.message));
    last_message = result.message;
    if (result.was_listed && Clock::now() - start > 10s) pause = 500ms;
    // Trying a refused token again and again can get an account locked.
    const bool refused = result.fault && result.fault->kind == Fault::Kind::needs_authorization;
    wait_for(cancelled, refused ? 1h : pause);
  }
}

/// A thread for each enabled connector, for as long as its definition stays the same.
class Watchers {
 public:
  explicit Watchers(const Request &request) : request_(request) {}

  void follow(std::vector<ConnectorDefinition> wanted) {
    std::erase_if(wanted, [](const auto &connector) {
      return !connector.enabled || !connector.starts_only_if_named.empty() || !connector.connection.is_supported();
    });
    // All are told first, so that they stop side by side.
    for (Watcher &watcher : watchers_) {
      const auto unchanged = std::erase_if(wanted, [&](const auto &connector) { return watcher.is_for(connector); });
      if (unchanged == 0) watcher.thread.request_stop();
    }
    watchers_.remove_if([](const Watcher &watcher) { return watcher.thread.get_stop_token().stop_requested(); });
    for (ConnectorDefinition &connector : wanted) {
      Watcher &watcher = watchers_.emplace_back(Watcher{std::move(connector)});
      watcher.thread = std::jthread([this, &watcher](const std::stop_token &stop) {
        keep_connected(request_, watcher.connector, [&] { return stop.stop_requested(); });
      });
    }
  }

 private:
  struct Watcher {
    ConnectorDefinition connector;
    std::jthread thread;

    [[nodiscard]] bool is_for(const ConnectorDefinition &other) const {
      return connector.id == other.id && connector.held_back == other.held_back &&
             connector.connection == other.connection;
    }
  };

  const Request &request_;
  std::list<Watcher> watchers_;
};

}  // namespace

Json watch_connectors(const Request &request) {
  const auto only_watcher = Presence::claim(request.places().state().writable_path("connectors/watcher.lock"));
  if (!only_watcher) throw Error("another `connectors watch` or `serve --live` is already watching this profile");
  request.note("watching the enabled connectors until stopped");
  Watchers watchers(request);
  while (!request.cancelled()) {
    Dependencies sources;
    // Even with no change: what could not be read a moment ago may be readable now.
    Deadline next_reading = Clock::now() + 30s;
    try {
      Roster roster = read_roster(request.watched_by(sources.watch()), ConnectorDetail::with_connections);
      if (roster.may_grow) next_reading = Clock::now() + 2s;
      watchers.follow(std::move(roster.connectors));
    } catch (const Error &error) {
      request.warn(Problem(error.what(), Remedy("the connectors stay as they were until it can be read")));
      next_reading = Clock::now() + 1s;
    }
    while (!wait_for([&] { return request.cancelled(); }, 250ms) && !sources.changed() && Clock::now() < next_reading) {
    }
  }
  watchers.follow({});
  return Json::object();
}

}  // namespace cowork
