#pragma once

#include "base/clock.hpp"
#include "base/json.hpp"
#include "base/stamp.hpp"

namespace cowork {

/// A message for stderr.
struct Report {
  enum class Level : uint8_t { note, warning };
  Level level;
  std::string message;

  static Report note(std::string message) { return {Level::note, std::move(message)}; }
  static Report warning(std::string message) { return {Level::warning, std::move(message)}; }
  auto operator<=>(const Report &) const = default;
};

struct Failure {
  std::string reason;  // public: may stand on the card
  std::string detail;  // private
};

/// What came of one job.
struct Outcome {
  Json description;
  Json reply;
  std::optional<Failure> failure;
  bool finished = false;

  std::vector<Report> reports;
  std::vector<std::string> gaps;
  Dependencies rests_on;
  Deadline expires = Deadline::max();
  double elapsed_ms = 0;

  /// Takes in one of a job's events.
  void record(Json event);
  void fail(std::string reason, std::string detail);
  void expire_in(double seconds) { expires = std::min(expires, deadline_in(seconds)); }
  [[nodiscard]] bool stale() const { return Clock::now() >= expires || rests_on.changed(); }

 private:
  size_t messages_ = 0;
};

}  // namespace cowork
