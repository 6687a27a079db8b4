#include "card/publishing.hpp"
#include "cli/console.hpp"
#include "commands/commands.hpp"
#include "http/address.hpp"

namespace cowork {
namespace {

/// A broken config must not keep the card published, though it no longer tells whose card is meant.
Setup load_setup_or_switch_off(const GlobalOptions &options) {
  try {
    return load_setup(options);
  } catch (const Error &error) {
    const auto folders = possible_state_folders(options);
    if (folders.empty()) throw;
    const auto published =
        std::ranges::find_if(folders, [](const StateFolder &state) { return PublishSwitch(state).is_on(); });
    PublishSwitch(published != folders.end() ? *published : folders.back()).set(false);
    throw Error("publishing is off now, but: ", error.problem());
  }
}

std::string exposure_text(const ListenAddress &address) {
  return concat(
      "Visible with no sign-in: the names and descriptions of your skills, the names of your connectors\n"
      "and their tools, your model, what runs without asking, and whatever third-party plugins add.\nVisible to: ",
      address.is_loopback() ? "every user and program on this machine" : "everyone who can reach " + address.host,
      ", and any web page open in your browser.\n");
}

}  // namespace

int switch_publishing(const Invocation &invocation) {
  const std::string &action = invocation.args.front();
  const Setup setup = action == "off" ? load_setup_or_switch_off(invocation.global) : load_setup(invocation.global);
  const PublishSwitch publishing(setup.state());
  if (action != "status") publishing.set(action == "on");
  if (const std::string fault = publishing.fault(); !fault.empty()) console::warn(fault + "; that counts as off");

  const bool on = publishing.is_on();
  const auto running = ListenAddress::running(setup.state());
  const ListenAddress address = running.value_or(ListenAddress::configured(setup));
  std::string text = on ? concat("Publishing is on, at ", address.card_url(), '\n') : "Publishing is off.\n";
  if (action == "on") text += exposure_text(address);
  if (!running && action != "off") {
    text += concat("No server is running for this agent; start one with `cowork-host serve",
                   invocation.global.as_arguments().empty() ? "`" : "`, and the same options", ".\n");
  }
  if (!running && !on && !setup.places.state_dir.empty())
    text += concat("The switch is in ", setup.places.state_dir, ". A server with another --state-dir has its own.\n");
  Json status =
      Json::object({{"publishAgentCard", on}, {"url", address.card_url()}, {"serverRunning", running.has_value()}});
  if (const auto theirs = action == "on" ? std::nullopt : open_agent(setup.places)->own_publishing()) {
    status.add(theirs->json_member, theirs->is_on);
    if (!theirs->advice.empty()) text += concat(theirs->advice, '\n');
  }
  console::print_result(invocation.wants_json(), status, text);
  return exit_done;
}

}  // namespace cowork
