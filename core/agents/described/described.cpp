#include "described.hpp"

#include "base/digest.hpp"
#include "base/files.hpp"

namespace cowork::described {
namespace {

class DescribedAgent final : public Agent {
 public:
  explicit DescribedAgent(Path profile) : profile_(std::move(profile)) {}

  [[nodiscard]] Known<Identity> identity() const override {
    return {Identity{.description = "This agent does not take tasks over A2A: the card only tells what it can do, how "
                                    "its tools behave and what its model costs."}};
  }

  [[nodiscard]] Known<std::vector<SkillSource>> skill_sources() const override {
    if (profile_.empty()) return {std::vector<SkillSource>()};
    return {{{{.name = "profile", .folder = profile_ / "skills", .must_exist = false, .beats_config = true}}}};
  }

  [[nodiscard]] Known<std::vector<BuiltInTool>> tools() const override { return {}; }

  [[nodiscard]] Known<std::vector<ConnectorDefinition>> connectors(ConnectorDetail /*detail*/) const override {
    return {std::vector<ConnectorDefinition>()};
  }

  [[nodiscard]] std::vector<Diagnosis> diagnose() const override {
    return {{"profile", profile_.empty() ? "none: the config alone describes this agent" : profile_.native()}};
  }

 private:
  Path profile_;
};

}  // namespace

// NOLINTNEXTLINE(performance-unnecessary-value-param): the registry chooses the signature.
std::unique_ptr<Agent> open(Places places, Watch /*watch*/) {
  return std::make_unique<DescribedAgent>(std::move(places.profile));
}

Path own_state_folder(const Path &config_file) {
  const Path base = xdg_folder("XDG_STATE_HOME", ".local/state");
  if (base.empty()) return {};
  return base / "cowork-host" / concat(id, '-', sha256_hex(real_path(config_file).native()).substr(0, 16));
}

}  // namespace cowork::described
