#include <map>
#include <thread>

#include "base/clock.hpp"
#include "base/presence.hpp"
#include "commands.hpp"
#include "roster.hpp"
#include "visit.hpp"

namespace cowork {
namespace {

void sleep_unless(const std::function<bool()> &cancelled, Clock::duration time) {
  for (const Deadline until = Clock::now() + time; Clock::now() < until && !cancelled();)
    std::this_thread::sleep_for(25ms);
}

void keep_connected(const Request &request, const Connector &connector, const std::function<bool()> &cancelled) {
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
      request.warn(concat("connector ", connector.name, ": ", result.message));
    last_message = result.message;
    if (result.was_listed && Clock::now() - start > 10s) pause = 500ms;
    // Trying a refused token again and again can get an account locked.
    const bool refused = result.fault && result.fault->kind == Fault::Kind::needs_authorization;
    sleep_unless(cancelled, refused ? 1h : pause);
  }
}

/// A thread for each enabled connector, keyed by its whole definition.
class Watchers {
 public:
  explicit Watchers(const Request &request) : request_(request) {}

  void follow(const Roster &roster) {
    std::map<std::string, const Connector *> wanted;
    for (const Connector &connector : roster.connectors) {
      if (connector.enabled && connector.can_connect())
        wanted[connector.id + connector.held_back + compact_json(connector.definition)] = &connector;
    }
    // All are told first, so that they stop side by side.
    for (auto &[key, thread] : threads_) {
      if (!wanted.contains(key)) thread.request_stop();
    }
    std::erase_if(threads_, [&](const auto &entry) { return !wanted.contains(entry.first); });
    for (const auto &[key, connector] : wanted) {
      threads_.try_emplace(key, [this, own = *connector](const std::stop_token &stop) {
        keep_connected(request_, own, [&] { return stop.stop_requested(); });
      });
    }
  }

 private:
  const Request &request_;
  std::map<std::string, std::jthread> threads_;
};

}  // namespace

Json watch_connectors(const Request &request) {
  const auto only_watcher = Presence::claim(request.state().writable_path("connectors/watcher.lock"));
  if (!only_watcher) throw Error("another `connectors watch` or `serve --live` is already watching this profile");
  request.note("watching the enabled connectors until stopped");
  Watchers watchers(request);
  while (!request.cancelled()) {
    Dependencies sources;
    for (const Path &file : imported_files(request)) sources.add(file);
    for (const Path &file : request.has_database() ? settings_files(request.profile()) : std::vector<Path>())
      sources.add(file);
    watchers.follow(read_roster(request, Depth::with_definitions));
    while (!request.cancelled() && !sources.changed()) sleep_unless([&] { return request.cancelled(); }, 250ms);
  }
  watchers.follow({});
  return Json::object();
}

}  // namespace cowork
