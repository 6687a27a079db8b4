#include <fcntl.h>

#include <charconv>
#include <list>
#include <set>

#include "base/own_files.hpp"
#include "base/subprocess.hpp"
#include "card/publishing.hpp"
#include "cli/console.hpp"
#include "cli/plugin_commands.hpp"
#include "cli/stop_signal.hpp"
#include "commands/commands.hpp"
#include "http/module.hpp"

namespace cowork {
namespace {

ListenAddress address_from(const Invocation &invocation, const Setup &setup) {
  ListenAddress address = ListenAddress::configured(setup);
  address.host = std::string(invocation.options["host"].text_or(address.host));
  if (const auto port = invocation.options["port"].text(); !port.empty()) {
    const auto [end, error] = std::from_chars(port.data(), port.data() + port.size(), address.port);
    if (error != std::errc() || end != port.data() + port.size())
      throw Error("--port must be a number from 0 to 65535");
  }
  return address;
}

Launch launch_of(const Command &command, const GlobalOptions &options) {
  Launch launch{
      .program = own_executable(), .args = command.words, .environment = whole_environment(), .shares_stderr = true};
  std::ranges::move(options.as_arguments(), std::back_inserter(launch.args));
  return launch;
}

/// Keeps a background command running. Its work shows through the files that it writes.
void supervise(const std::stop_token &stop, const std::string &name, const Launch &launch) {
  for (std::chrono::seconds pause = 1s; !stop.stop_requested(); pause = std::min(2 * pause, 60s)) {
    const auto start = Clock::now();
    try {
      Subprocess child(launch);
      while (!stop.stop_requested() && child.read(50ms)) {
      }
      child.ask_to_stop(0ms, 600ms);
      if (Clock::now() - start > 1min) pause = 1s;
      if (!stop.stop_requested())
        console::warn(concat('`', name, "` ", child.ending(), "; it starts again in ", pause.count(), " s"));
    } catch (const Error &error) {
      console::warn(error.what());
    }
    wait_for([&] { return stop.stop_requested(); }, pause, 50ms);
  }
}

std::list<std::jthread> start_background_commands(const std::shared_ptr<const Setup> &setup,
                                                  const GlobalOptions &options) {
  std::vector<Command> commands;
  add_bundled_commands(setup, commands);
  std::list<std::jthread> supervisors;
  for (const Command &command : commands) {
    if (command.background) supervisors.emplace_back(supervise, command.name(), launch_of(command, options));
  }
  return supervisors;
}

/// Says each thing once, and again only if it went away and came back.
auto logging_once() {
  return [said = std::set<Report>()](const std::vector<Report> &reports) mutable {
    for (const Report &report : reports) {
      if (!said.contains(report)) console::report(report);
    }
    said = {reports.begin(), reports.end()};
  };
}

}  // namespace

int serve(const Invocation &invocation) {
  catch_stop_signals();
  system::tune_heap(system::Lifetime::server);
  // Whatever may open a dialog does so only from a terminal, and nobody watches a server's.
  if (isatty(STDIN_FILENO) != 0) dup2(Descriptor(open("/dev/null", O_RDONLY | O_CLOEXEC)).get(), STDIN_FILENO);
  const auto setup = std::make_shared<const Setup>(load_setup(invocation.global));
  // The switch is this profile's, so the card must never become that of one which appears later.
  const GlobalOptions options = pinned_to(setup->places, invocation.global);

  ListenAddress address = address_from(invocation, *setup);
  const auto server = web().open_server(address, setup->state());
  address.port = server->port();
  LiveCard card(options,
                {.on_edition = [&](const Edition &edition) { server->put(edition); }, .on_reports = logging_once()});
  card.start();
  std::optional<Presence> announcement;
  try {
    announcement = address.announce(setup->state());
  } catch (const Error &error) {
    console::note(concat("`agent-card publish status` will not see this server: ", error.what()));
  }
  auto supervisors =
      invocation.options["live"].exists() ? start_background_commands(setup, options) : std::list<std::jthread>();

  if (!address.is_loopback())
    console::warn(concat("everyone who can reach ", address.host,
                         " can read the card while publishing is on, with no sign-in or TLS"));
  if (!PublishSwitch(setup->state()).is_on())
    console::note("publishing is off, so every request gets 404 until `cowork-host agent-card publish on`");
  server->start();
  console::say("listening at " + address.card_url());
  wait_for_stop_signal();
  for (std::jthread &supervisor : supervisors) supervisor.request_stop();
  return exit_done;
}

}  // namespace cowork
