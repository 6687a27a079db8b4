#include <algorithm>
#include <cmath>

#include "base/environment.hpp"
#include "base/files.hpp"
#include "base/json_write.hpp"
#include "base/own_files.hpp"
#include "base/text.hpp"
#include "base/wording.hpp"
#include "card/merge.hpp"
#include "cli/console.hpp"
#include "cli/plugin_commands.hpp"
#include "cli/stop_signal.hpp"
#include "commands/commands.hpp"
#include "embedded/project_cmake.hpp"
#include "embedded/project_source.hpp"

namespace cowork {
namespace {

/// Of the bundled plugins, only what they claim matters here.
std::shared_ptr<const Contribution> contribute_beside_bundled(const Setup &setup, const PluginFile &plugin) {
  Contributions parts;
  for (const PluginFile &other : setup.enabled_plugins(Setup::Which::bundled)) {
    parts.push_back(std::make_shared<Contribution>(Contribution{run_plugin(setup, other, "describe", {}, {}), other}));
  }
  auto own = std::make_shared<Contribution>(*contribute(setup, plugin, until_stopped()));
  const auto twin = std::ranges::find(setup.plugins, plugin.id, &PluginFile::id);
  if (twin != setup.plugins.end() && twin->is_bundled())
    own->fail("its id is taken", "a bundled plugin has its id; rename the file");
  parts.push_back(std::move(own));
  return settle_claims(std::move(parts)).back();
}

PluginFile named_plugin(const Invocation &invocation) {
  PluginFile plugin = PluginFile::at(resolve_path(invocation.args.front(), {}), PluginOrigin::plugin_dir);
  if (!is_present(plugin.path)) throw Error(plugin.path, ": no such file", Remedy("give the plugin's .so file"));
  return plugin;
}

}  // namespace

int list_plugins(const Invocation &invocation) {
  const Setup setup = load_setup(invocation.global);
  console::report(setup.warnings);
  const Contributions contributions = settle_claims(contribute_all(setup, until_stopped()));
  end_if_stopped();

  Json entries = Json::array();
  std::vector<std::vector<std::string>> table = {{"ID", "VERSION", "ORIGIN", "SECTION", "TIME", "STATE"}};
  const Contribution not_run{};
  for (const PluginFile &plugin : setup.plugins) {
    const auto found = std::ranges::find(contributions, plugin.id, [](const auto &part) { return part->plugin.id; });
    const bool ran = found != contributions.end();
    const Contribution &part = ran ? **found : not_run;
    const std::string state = !ran ? "disabled" : part.failure ? "failed" : "ok";
    if (part.failure) console::warn(concat("plugin ", plugin.id, ": ", part.failure->detail));
    entries.push(Json::object({{"id", plugin.id},
                               {"version", Json::text_or_null(part.description.version())},
                               {"origin", origin_name(plugin.origin)},
                               {"path", plugin.path},
                               {"section", Json::text_or_null(part.section())},
                               {"state", state},
                               {"reason", part.failure ? Json(part.failure->reason) : Json()},
                               {"timeMs", ran ? Json(std::round(part.elapsed_ms * 10) / 10) : Json()}}));
    table.push_back({plugin.id, std::string(part.description.whole["version"].text_or("-")),
                     std::string(origin_name(plugin.origin)),
                     std::string(part.description.whole["section"].text_or("-")),
                     ran ? fixed_text(part.elapsed_ms, 1) + " ms" : "-",
                     part.failure ? replace_all("failed: " + part.failure->reason, ": it failed", "") : state});
  }
  console::print_result(invocation.wants_json(), entries, table_text(table));
  return exit_done;
}

int check_plugin(const Invocation &invocation) {
  const PluginFile plugin = named_plugin(invocation);
  const auto setup = std::make_shared<const Setup>(load_setup(invocation.global, unwatched, plugin.id));
  const auto part = contribute_beside_bundled(*setup, plugin);
  end_if_stopped();
  console::report(part->reports);
  for (const Gap &gap : part->gaps) console::note("it leaves a gap: " + gap.reason);
  std::vector<Command> table = host_commands();
  add_bundled_commands(setup, table);
  const size_t with_all_commands = table.size() + part->description.commands().size();
  add_plugin_commands(setup, plugin, part->description, table);

  const std::string section = part->section().empty() ? "no section" : concat("section ", part->section());
  console::print_result(invocation.wants_json(),
                        Json::object({{"id", plugin.id},
                                      {"ok", !part->failure},
                                      {"description", part->description.whole},
                                      {"section", part->reply},
                                      {"reason", part->failure ? Json(part->failure->detail) : Json()}}),
                        part->failure ? concat("The host would skip ", plugin.id, ": ", part->failure->detail, '\n')
                                      : concat(plugin.id, ' ', part->description.version(), " is sound, with ", section,
                                               '\n', part->section().empty() ? "" : pretty_json(part->reply)));
  return part->failure || table.size() < with_all_commands ? exit_said_no : exit_done;
}

int install_plugin(const Invocation &invocation) {
  const PluginFile plugin = named_plugin(invocation);
  if (plugin.path.extension() != ".so" || plugin.id.starts_with('.'))
    throw Error(plugin.path, ": a plugin is a shared object named NAME.so",
                Remedy("compile it with -shared, or rename it"));
  const Setup setup = load_setup(invocation.global, unwatched, plugin.id);
  const Path &folder = setup.places.plugins_dir;
  if (folder.empty()) {
    throw Error(
        "there is no profile to install it in",
        Remedy("name one with --user-data-dir or --agent, or give its folder to each command with --plugin-dir"));
  }
  if (belongs_to_another_user(folder)) throw Error(folder, " is another user's", Remedy("run this as that user"));
  const auto part = contribute_beside_bundled(setup, plugin);
  end_if_stopped();
  if (part->failure) {
    console::say(concat(plugin.id, " was not installed: ", part->failure->detail));
    return exit_said_no;
  }
  const Path installed = folder / plugin.path.filename();
  write_file_atomically(installed, read_file(plugin.path, SIZE_MAX).value_or(""), WriteMode::replace);
  console::print(concat("Installed ", installed, '\n'));
  return exit_done;
}

int new_plugin(const Invocation &invocation) {
  const std::string &name = invocation.args.front();
  if (name.empty() || name.starts_with('-') || name.starts_with("lib") ||
      name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-_") != std::string::npos) {
    throw Error(
        "a plugin's name may have only a-z, 0-9, - and _, and may not start with \"lib\", which its id would lose");
  }
  if (std::ranges::count(bare_setup().plugins, name, &PluginFile::id) > 0)
    throw Error("a bundled plugin has the id ", name, Remedy("choose another name"));
  if (!std::filesystem::create_directory(name))
    throw Error(name, " exists already", Remedy("choose another name, or move it away"));

  for (const auto &[file, text] :
       {std::pair{std::string("CMakeLists.txt"), embedded::project_cmake}, {name + ".cpp", embedded::project_source}}) {
    write_file_atomically(Path(name) / file, replace_all(text, "{{name}}", name), WriteMode::create);
    std::filesystem::permissions(
        Path(name) / file, std::filesystem::status(name).permissions() & static_cast<std::filesystem::perms>(0666));
  }
  console::print(concat("Wrote ", name, "/. To build it and try it:\n\n  cmake -S ", name, " -B ", name,
                        "/build -DCMAKE_PREFIX_PATH=", shell_word(install_prefix().native()), "\n  cmake --build ",
                        name, "/build\n  cowork-host plugins check ", name, "/build/", name,
                        ".so\n\nThen give that file to `cowork-host plugins install`.\n"));
  return exit_done;
}

}  // namespace cowork
