#pragma once

#include <future>
#include <map>
#include <thread>

#include "card/contribution.hpp"

namespace cowork {

/// One state of the card.
struct Edition {
  Json card;  // signed if there is a key; null if there is no card
  Json jwks;  // null with no key
  bool cors_preflight = false;
};

/// Keeps a card current. It checks what the contributors declared a few times a second, runs only
/// the stale ones again, and puts out an edition as each finishes.
class LiveCard {
 public:
  struct Listener {
    /// Only when something differs. Both are called on one thread of this object's.
    std::function<void(const Edition &)> on_edition;
    /// All that currently applies, repeats included.
    std::function<void(const std::vector<Report> &)> on_reports;
  };

  /// Returns after the first edition. Throws if there is no card to start with.
  LiveCard(Places places, Listener listener);
  LiveCard(const LiveCard &) = delete;
  LiveCard &operator=(const LiveCard &) = delete;
  ~LiveCard();

 private:
  struct Slot {
    std::string inputs;
    std::shared_ptr<const Contribution> done;
    std::future<std::shared_ptr<const Contribution>> running;
    std::shared_ptr<std::atomic<bool>> abandon;
  };

  /// Each returns whether the card may have changed.
  bool reload_setup();
  bool tend(const PluginFile &plugin, bool check_stamps);
  void start(Slot &slot, const PluginFile &plugin);
  void publish();
  void withdraw(const std::string &reason);
  void run(const std::stop_token &stop);
  void abandon_all();

  Places places_;
  Listener listener_;
  std::shared_ptr<const Setup> setup_;
  bool setup_failed_ = false;
  std::map<std::string, Slot> slots_;
  Dependencies key_rests_on_;
  Edition edition_;
  std::string unsigned_text_;
  bool withdrawn_ = false;
  std::jthread thread_;
};

}  // namespace cowork
