#pragma once

#include <cowork/plugin.hpp>
#include <memory>

#include "agents/agent.hpp"
#include "base/json_parse.hpp"
#include "base/json_write.hpp"
#include "base/stamp.hpp"
#include "setup/places.hpp"

namespace cowork {

/// A call from the host, as the bundled plugins see it.
class Request : public Call {
 public:
  /// `also` hears of each path that the plugin or its agent is about to read.
  Request(Call call, Json request, Watch also = unwatched);
  /// The same request, for a command that itself wants to know when its inputs change.
  [[nodiscard]] Request watched_by(Watch also) const { return {*this, json_, std::move(also)}; }

  [[nodiscard]] const Agent &agent() const { return *agent_; }
  [[nodiscard]] const Places &places() const { return places_; }
  [[nodiscard]] JsonView config() const { return json_["config"]; }
  [[nodiscard]] JsonView params() const { return json_["params"]; }
  [[nodiscard]] JsonView option(std::string_view name) const { return params()["options"][name]; }
  [[nodiscard]] bool wants_json() const { return params()["format"].text() == "json"; }

  /// Before reading `path`.
  void watch(const Path &path) const { watch_(path); }

  /// If the problem may pass, a server soon asks again.
  void warn(const Problem &problem) const;
  void gap(const Gap &gap) const;
  void lacks(const Gap &missing, const Problem &problem) const {
    gap(missing);
    warn(problem);
  }

  /// Passes the answer's gaps and reports on to the host.
  template <typename Value>
  std::optional<Value> take(Known<Value> known) const {
    for (const Gap &missing : known.gaps) gap(missing);
    for (const Report &report : known.reports)
      report.level == Report::Level::note ? note(report.message.text()) : warn(report.message);
    return std::move(known.value);
  }

 private:
  Json json_;
  Places places_;
  Watch watch_;
  std::unique_ptr<Agent> agent_;
};

/// Fits a function to the SDK's Method.
template <Json (*Run)(const Request &)>
std::string json_method(Call call, std::string_view request) {
  return compact_json(Run(Request(call, parse_json(request))));
}

/// The "describe" method, from the plugin's describe.json.
template <const std::string_view &Description>
std::string described_by(Call /*call*/, std::string_view /*request*/) {
  return std::string(Description);
}

}  // namespace cowork
