#pragma once

#include <functional>
#include <variant>

#include "base/stamp.hpp"
#include "setup/report.hpp"

namespace cowork {

/// A plugin's reply to "describe", which describe.schema.json has checked.
struct Description {
  Json whole;

  [[nodiscard]] std::string_view version() const { return whole["version"].text(); }
  [[nodiscard]] std::string_view text() const { return whole["description"].text(); }
  [[nodiscard]] std::string_view section() const { return whole["section"].text(); }
  [[nodiscard]] std::string_view extension_uri() const { return whole["extensionUri"].text(); }
  [[nodiscard]] std::vector<std::string> provides() const { return whole["provides"].strings(); }
  [[nodiscard]] JsonView schema() const { return whole["schema"]; }
  [[nodiscard]] JsonView config_schema() const { return whole["configSchema"]; }
  [[nodiscard]] JsonView commands() const { return whole["commands"]; }
};

struct DependsOn {
  std::string path;
  Stamp stamp = 0;
};

struct ExpiresIn {
  double seconds = 0;
};

struct Progress {
  int64_t done = 0, total = 0;
  std::string label;
};

struct Answer {
  Json value;
};

struct Failure {
  std::string reason;  // public: may stand on the card
  std::string detail;  // private
};

/// What a job tells the host. The last one is an Answer or a Failure.
using Event = std::variant<Description, Report, Gap, DependsOn, ExpiresIn, Progress, Answer, Failure>;
using EventSink = std::function<void(Event)>;

/// For std::visit: one lambda for each kind of event.
template <typename... Handlers>
struct Overloaded : Handlers... {
  using Handlers::operator()...;
};
template <typename... Handlers>
Overloaded(Handlers...) -> Overloaded<Handlers...>;

}  // namespace cowork
