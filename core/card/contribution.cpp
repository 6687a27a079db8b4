#include "card/contribution.hpp"

#include <algorithm>
#include <thread>

#include "base/files.hpp"
#include "base/json_write.hpp"
#include "base/parallel.hpp"
#include "base/text.hpp"
#include "base/trust.hpp"
#include "base/uri.hpp"
#include "card/schemas.hpp"
#include "plugins/worker.hpp"

namespace cowork {
namespace {

constexpr double default_timeout_s = 5;

Job job_for(const Setup &setup, const PluginFile &plugin, std::string_view method, const CallOptions &options) {
  return {.plugin = plugin.path,
          .is_bundled = plugin.is_bundled(),
          .method = std::string(method),
          .places = setup.places,
          .config = setup.config.plugin_table(plugin.id),
          .track_dependencies = options.track_dependencies};
}

/// A job for each method that a bundled plugin provides, or only for `wanted`.
std::vector<Job> provider_jobs(const Setup &setup, const CallOptions &options, std::string_view wanted = {}) {
  auto plugins = setup.enabled_plugins(Setup::Which::bundled);
  // Each load costs time, so the plugin whose id starts like the method is asked first.
  std::ranges::stable_partition(
      plugins, [&](const PluginFile &plugin) { return plugin.id.starts_with(split(wanted, '.').front()); });
  std::vector<Job> jobs;
  for (const PluginFile &plugin : plugins) {
    for (const std::string &method : run_plugin(setup, plugin, "describe", {}, {}).description.provides()) {
      if (method == wanted) return {job_for(setup, plugin, method, options)};
      if (wanted.empty()) jobs.push_back(job_for(setup, plugin, method, options));
    }
  }
  return jobs;
}

void run_in_worker(const Setup &setup, const PluginFile &plugin, Job job, const CallOptions &options,
                   const EventSink &emit, Outcome &outcome) {
  std::ranges::for_each(std::array{plugin.path, plugin.path.parent_path()}, outcome.rests_on.watch());
  const JsonView config = setup.config_of(plugin);
  const bool is_command = static_cast<bool>(options.on_message);
  try {
    open_file(plugin.path, SIZE_MAX);
    require_trusted(plugin.path);
    // Started first, so that it loads while the providers do.
    Worker worker(is_command ? whole_environment() : minimal_environment(config["pass_env"].strings()),
                  is_command ? "" : "/");
    auto jobs = job.method == "describe" ? std::vector<Job>() : provider_jobs(setup, options);
    jobs.insert(jobs.begin(), std::move(job));
    const auto timeout_s =
        is_command ? std::nullopt : std::optional(config["timeout_s"].number().value_or(default_timeout_s));
    worker.run(jobs, timeout_s, emit, options.cancelled, outcome);
  } catch (const Error &error) {
    outcome.fail("it was not run", error.what());
  }
}

void check_section(Contribution &contribution) {
  const std::string_view section = contribution.section();
  const std::string_view uri = contribution.description.extension_uri();
  if (section == "extension" && !is_absolute_uri(uri)) {
    contribution.fail("its extension has no URI",
                      "an extension needs an extensionUri, such as https://example.com/my-extension/v1");
  } else if (ascii_lower(uri).starts_with("urn:cowork-os:") ||
             (is_one_of(uri, {permissions_uri, details_uri}) && !contribution.plugin.is_bundled())) {
    contribution.fail(
        "its extension URI is reserved",
        "the prefix urn:cowork-os: and our own extensions are reserved; choose an extensionUri of your own");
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
  // A bundled plugin has one for each connector that it could not list.
  if (plugin.is_bundled()) outcome.most_gaps = SIZE_MAX;
  const auto emit = [&](Event event) {
    const bool is_message = std::holds_alternative<Report>(event) || std::holds_alternative<Progress>(event);
    is_message &&options.on_message ? options.on_message(std::move(event)) : outcome.record(std::move(event));
  };
  Job job = job_for(setup, plugin, method, options);
  if (params.exists()) job.params = params;
  if (plugin.is_bundled()) {
    const auto find_provider = [&](std::string_view wanted) {
      auto jobs = provider_jobs(setup, options, wanted);
      return jobs.empty() || wanted.empty() ? std::nullopt : std::optional(std::move(jobs.front()));
    };
    run_job(job, {.emit = emit, .find_provider = find_provider, .cancelled = options.cancelled});
  } else {
    run_in_worker(setup, plugin, std::move(job), options, emit, outcome);
  }
  outcome.elapsed_ms = milliseconds_since(start);
  return outcome;
}

std::optional<Outcome> ask_provider(const Setup &setup, std::string_view method, JsonView params,
                                    const CallOptions &options) {
  const auto jobs = provider_jobs(setup, options, method);
  if (jobs.empty()) return std::nullopt;
  const auto plugin = std::ranges::find(setup.plugins, jobs.front().plugin, &PluginFile::path);
  return run_plugin(setup, *plugin, method, params, options);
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
  std::atomic<ptrdiff_t> left = std::ssize(plugins);
  const auto take_plugins = [&](size_t /*thread*/) {
    // From the end, so that workers start first.
    for (ptrdiff_t index = --left; index >= 0; index = --left)
      contributions[static_cast<size_t>(index)] = contribute(setup, plugins[static_cast<size_t>(index)], options);
  };
  // Most plugins take less time than a thread of their own would cost. One that waits for a worker needs no core.
  const size_t threads = std::min(plugins.size(), setup.enabled_plugins(Setup::Which::third_party).size() +
                                                      std::max(1U, std::thread::hardware_concurrency()));
  auto first_threads = std::async(std::launch::async, [&] { side_by_side(threads, threads, take_plugins); });
  // A slow one, as when it derives a key, must not keep the rest from starting.
  if (first_threads.wait_for(20ms) == std::future_status::timeout) {
    const auto waiting = static_cast<size_t>(std::max<ptrdiff_t>(left, 0));
    side_by_side(waiting, waiting, take_plugins);
  }
  first_threads.get();
  return contributions;
}

std::string inputs_of(const Setup &setup, const PluginFile &plugin) {
  // A third party may have asked a bundled plugin, whose config then counts too.
  return concat(plugin.path, compact_json(setup.places.as_request()), compact_json(setup.config["plugins"]));
}

}  // namespace cowork
