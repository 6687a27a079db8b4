#include "card/contribution.hpp"

#include <algorithm>

#include "base/files.hpp"
#include "base/json_write.hpp"
#include "base/parallel.hpp"
#include "base/text.hpp"
#include "base/trust.hpp"
#include "card/schemas.hpp"
#include "plugins/job.hpp"
#include "plugins/worker.hpp"

namespace cowork {
namespace {

constexpr double default_timeout_s = 5;

Json job_for(const Setup &setup, const PluginFile &plugin, std::string_view method, JsonView params, bool track) {
  Json config = Json::object();
  for (const auto [key, value] : setup.config_of(plugin).members()) {
    if (!is_one_of(key, {"enabled", "timeout_s", "pass_env"})) config.add(key, value);
  }
  const std::string pointer = json_pointer("/plugins", plugin.id);
  Json lines = Json::object();
  for (const auto [key, line] : setup.config_lines.members()) {
    if (key.starts_with(pointer)) lines.add(key, line);
  }
  Json request = Json::object({{"profileDir", Json::text_or_null(setup.profile.folder.native())},
                               {"installDir", Json::text_or_null(setup.installation.folder.native())},
                               {"installVersion", Json::text_or_null(setup.installation.version)},
                               {"stateDir", Json::text_or_null(setup.state_dir.native())},
                               {"configFile", Json::text_or_null(setup.config_file.native())},
                               {"coworkEnabled", setup.describes_cowork()},
                               {"config", std::move(config)},
                               {"params", params.exists() ? Json(params) : Json::object()}});
  return Json::object({{"path", plugin.path},
                       {"bundled", plugin.is_bundled()},
                       {"method", method},
                       {"request", std::move(request)},
                       {"configPointer", pointer},
                       {"configLines", std::move(lines)},
                       {"trackDependencies", track}});
}

/// An object from each provided method to its provider's job. Stops loading once `wanted` is found.
Json providers(const Setup &setup, const CallOptions &options, std::string_view wanted = {}) {
  Json found = Json::object();
  auto plugins = setup.enabled_plugins();
  std::erase_if(plugins, [](const PluginFile &plugin) { return !plugin.is_bundled(); });
  // Each load costs time, so the plugin whose id starts like the method is asked first.
  std::ranges::stable_partition(
      plugins, [&](const PluginFile &plugin) { return plugin.id.starts_with(split(wanted, '.').front()); });
  for (const PluginFile &plugin : plugins) {
    if (found[wanted].exists()) break;
    for (const std::string &method : run_plugin(setup, plugin, "describe", {}, {}).description["provides"].strings()) {
      found.set(method, job_for(setup, plugin, method, {}, options.track_dependencies));
    }
  }
  return found;
}

void run_in_worker(const Setup &setup, const PluginFile &plugin, Json job, const CallOptions &options,
                   const EventSink &emit, Outcome &outcome) {
  outcome.rests_on.add(plugin.path);
  outcome.rests_on.add(plugin.path.parent_path());
  const JsonView config = setup.config_of(plugin);
  const bool is_command = static_cast<bool>(options.on_message);
  try {
    open_file(plugin.path, SIZE_MAX);
    require_trusted(plugin.path);
    // Started first, so that it loads while the providers do.
    Worker worker(is_command ? whole_environment() : minimal_environment(config["pass_env"].strings()),
                  is_command ? "" : "/");
    if (job["method"].text() != "describe") job.add("providers", providers(setup, options));
    const auto timeout_s =
        is_command ? std::nullopt : std::optional(config["timeout_s"].number().value_or(default_timeout_s));
    worker.run(job, timeout_s, emit, options.cancelled, outcome);
  } catch (const Error &error) {
    outcome.fail("it was not run", error.what());
  }
}

void check_section(Contribution &contribution) {
  const std::string_view section = contribution.section();
  const std::string_view uri = contribution.description["extensionUri"].text();
  if (section == "extension" && !is_absolute_uri(uri)) {
    contribution.fail("its extension has no URI",
                      "an extension needs an extensionUri, such as https://example.com/my-extension/v1");
  } else if (ascii_lower(uri).starts_with("urn:cowork-os:")) {
    contribution.fail("its extension URI is reserved",
                      "the prefix urn:cowork-os: is reserved; choose an extensionUri of your own");
  } else if (!contribution.reply.is_null()) {
    const auto violations = section_schema(section).violations(contribution.reply);
    if (violations.empty()) return;
    contribution.fail("its reply is not valid",
                      concat("its reply breaks the ", section, " schema:", violations_text(violations)));
  }
}

}  // namespace

Outcome run_plugin(const Setup &setup, const PluginFile &plugin, std::string_view method, JsonView params,
                   const CallOptions &options) {
  const auto start = Clock::now();
  Outcome outcome;
  const auto emit = [&](Json event) {
    const bool live = options.on_message && (event["report"].exists() || event["progress"].exists());
    live ? options.on_message(std::move(event)) : outcome.record(std::move(event));
  };
  Json job = job_for(setup, plugin, method, params, options.track_dependencies);
  if (plugin.is_bundled()) {
    const auto find_provider = [&](std::string_view wanted) { return providers(setup, options, wanted).take(wanted); };
    run_job(job, {.emit = emit, .find_provider = find_provider, .cancelled = options.cancelled});
  } else {
    run_in_worker(setup, plugin, std::move(job), options, emit, outcome);
  }
  outcome.elapsed_ms = milliseconds_since(start);
  return outcome;
}

std::shared_ptr<const Contribution> contribute(const Setup &setup, const PluginFile &plugin,
                                               const CallOptions &options) {
  auto contribution =
      std::make_shared<Contribution>(Contribution{run_plugin(setup, plugin, "contribute", {}, options), plugin});
  if (!contribution->failure) check_section(*contribution);
  // The cause may lie in nothing that it named: a full disk, a busy machine.
  if (contribution->failure) contribution->expire_in(plugin.is_bundled() ? 0.5 : 60);
  return contribution;
}

Contributions contribute_all(const Setup &setup, const CallOptions &options) {
  const auto plugins = setup.enabled_plugins();
  Contributions contributions(plugins.size());
  side_by_side(plugins.size(), plugins.size(), [&](size_t step) {
    // From the end, so that workers start first.
    const size_t index = plugins.size() - 1 - step;
    contributions[index] = contribute(setup, plugins[index], options);
  });
  return contributions;
}

std::string inputs_of(const Setup &setup, const PluginFile &plugin) {
  // A third party may have asked a bundled plugin, whose config then counts too.
  return compact_json(job_for(setup, plugin, "", {}, false)) + compact_json(setup.config["plugins"]);
}

}  // namespace cowork
