#include "card/publishing.hpp"
#include "cli/console.hpp"
#include "commands/commands.hpp"
#include "http/address.hpp"
#include "profile/settings.hpp"

namespace cowork {
namespace {

/// CoWork's Control Plane can publish a card too, by a setting that is not ours to change.
/// Nothing if that cannot be read.
std::optional<bool> cowork_publishes(const Setup &setup) {
  if (!setup.has_database()) return false;
  try {
    const Setting setting = derived_setting(setup.profile.folder, "controlplane", "control plane",
                                            [](JsonView row) { return Json(row["publishAgentCard"].is_true()); });
    return setting.readable() ? setting.value.boolean() : std::nullopt;
  } catch (const Error &) {
    return std::nullopt;
  }
}

bool is_placed(const Places &places) {
  return !(places.user_data_dir + places.profile + places.state_dir + places.config + places.cowork_dir).empty();
}

std::string exposure_text(const ListenAddress &address) {
  return concat(
      "Visible with no sign-in: the names and descriptions of your skills, the names of your connectors\n"
      "and their tools, your model, and whatever third-party plugins add.\nVisible to: ",
      address.is_loopback() ? "every user and program on this machine" : "everyone who can reach " + address.host,
      ", and any web page open in your browser.\n");
}

}  // namespace

int switch_publishing(const Invocation &invocation) {
  const std::string &action = invocation.args.front();
  if (action == "off") {
    // Before the config is even read: a broken one must not keep the card published.
    Dependencies unused;
    const Path profile = locate_profile(invocation.places.user_data_dir, invocation.places.profile, unused).folder;
    PublishSwitch({state_folder_for(invocation.places, profile), profile}).set(false);
  }
  const Setup setup = action == "off" ? at_place("publishing is off now, but", [&] { return Setup(invocation.places); })
                                      : Setup(invocation.places);
  const PublishSwitch publishing(setup.state());
  if (action == "on") publishing.set(true);
  if (const std::string fault = publishing.fault(); !fault.empty()) console::warn(fault + "; that counts as off");

  const bool on = publishing.is_on();
  const auto running = ListenAddress::running(setup.state());
  const ListenAddress address = running.value_or(ListenAddress::configured(setup));
  std::string text = on ? concat("Publishing is on, at ", address.card_url(), '\n') : "Publishing is off.\n";
  if (action == "on") text += exposure_text(address);
  if (!running && action != "off") {
    text += concat("No server is running for this profile; start one with `cowork-host serve",
                   is_placed(invocation.places) ? "`, and the same options" : "`", ".\n");
  }
  if (!running && !on && !setup.state_dir.empty())
    text += concat("The switch is in ", setup.state_dir, ". A server with another --state-dir has its own.\n");
  Json status =
      Json::object({{"publishAgentCard", on}, {"url", address.card_url()}, {"serverRunning", running.has_value()}});
  if (action != "on") {
    const auto theirs = cowork_publishes(setup);
    status.add("coworkPublishes", theirs);
    if (!theirs)
      text += "CoWork's own Control Plane may publish a card too: its setting cannot be read. Check it in CoWork.\n";
    if (theirs == true)
      text += "CoWork's own Control Plane has publishing on. Turn that off in CoWork, and restart it.\n";
  }
  console::print_result(invocation.wants_json(), status, text);
  return exit_done;
}

}  // namespace cowork
