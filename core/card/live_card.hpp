#pragma once

#include <future>
#include <map>
#include <thread>

#include "card/contribution.hpp"
#include "card/follower.hpp"

namespace cowork {

/// One state of the card.
struct Edition {
  Json card;  // signed if there is a key; null if there is no card
  Json jwks;  // null with no key
  bool cors_preflight = false;
};

/// Keeps one plugin's contribution current.
class LiveSection {
 public:
  LiveSection() = default;
  LiveSection(const LiveSection &) = delete;
  LiveSection &operator=(const LiveSection &) = delete;
  ~LiveSection() { abandon(); }

  /// Runs the plugin again if anything that its contribution rests on has changed.
  void renew_if_stale(const std::shared_ptr<const Setup> &setup, const PluginFile &plugin);
  /// Takes the result of a run that has finished. True if there was one.
  bool collect(std::chrono::milliseconds patience = 0ms);
  void abandon() const { *abandoned_ = true; }

  [[nodiscard]] bool is_running() const { return running_.valid(); }
  /// Null until the first run has finished.
  [[nodiscard]] const std::shared_ptr<const Contribution> &latest() const { return latest_; }

 private:
  [[nodiscard]] bool latest_is_stale();

  std::string inputs_;
  std::shared_ptr<const Contribution> latest_;
  std::optional<Follower> follower_;  // of what latest_ rests on
  std::shared_ptr<std::atomic<bool>> abandoned_ = std::make_shared<std::atomic<bool>>();
  std::future<std::shared_ptr<const Contribution>> running_;
};

/// Keeps a card current. A few times a second it asks whether what the contributors declared has changed, runs only
/// the stale ones again, and puts out an edition as each finishes.
class LiveCard {
 public:
  struct Listener {
    /// Only when something differs. Both are called on one thread at a time.
    std::function<void(const Edition &)> on_edition;
    /// All that currently applies, repeats included.
    std::function<void(const std::vector<Report> &)> on_reports;
  };

  LiveCard(GlobalOptions options, Listener listener) : options_(std::move(options)), listener_(std::move(listener)) {}
  LiveCard(const LiveCard &) = delete;
  LiveCard &operator=(const LiveCard &) = delete;
  ~LiveCard();

  /// Returns after the first edition. Throws if there is no card to start with.
  void start();

 private:
  void follow(const std::stop_token &stop);
  void reload_setup();
  void renew_stale_sections();
  void publish();
  void withdraw(const std::string &reason);

  GlobalOptions options_;
  Listener listener_;
  std::string agent_;
  std::shared_ptr<const Setup> setup_;  // null while it cannot be loaded
  std::map<std::string, LiveSection> sections_;
  Dependencies setup_rests_on_;
  Dependencies edition_rests_on_;  // beyond the setup and the sections
  Edition edition_;
  std::string unsigned_text_;
  bool withdrawn_ = false;
  std::jthread thread_;
};

}  // namespace cowork
