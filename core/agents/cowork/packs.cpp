#include <cctype>
#include <set>

#include "answers.hpp"
#include "base/environment.hpp"
#include "base/files.hpp"
#include "base/json_parse.hpp"
#include "base/system.hpp"
#include "base/unicode.hpp"

namespace cowork::cowork_os {
namespace {

Json read_foreign(const Path &file, size_t max_bytes, const Watch &watch) {
  watch(file);
  return read_json_file(file, max_bytes, {JsonSyntax::foreign}).value_or(Json());
}

/// What the user and the administrator have switched.
struct Switches {
  Json states, policies;
  bool has_broken_policies = false;

  [[nodiscard]] std::string_view why_off(std::string_view pack) const {
    const JsonView policy = policies["packs"];
    if (has_broken_policies) return "policies.json cannot be read, which turns every pack off";
    if (policy["blocked"].lists(pack)) return "policies.json blocks its pack";
    if (policy["required"].lists(pack)) return {};
    if (policy["allowed"].size() > 0 && !policy["allowed"].lists(pack)) return "policies.json does not allow its pack";
    // The oldest form has only the packs, at the top.
    const JsonView packs = states["packs"].is_object() ? states["packs"] : JsonView(states);
    return packs[pack].is_false() ? "its pack is switched off" : "";
  }
};

Json only_switches(JsonView value) {
  return value.is_object() ? with_each_part(value, only_switches) : Json(value.boolean());
}

Switches read_switches(const Path &profile, const std::optional<Settings> &settings, const Watch &watch,
                       Known<std::vector<Skill>> &known) {
  Switches switches;
  const Setting row = settings ? settings->derived("plugin-packs", "pack switches", only_switches) : Setting();
  if (!row.readable())
    row.explain_in(known, "skills that are switched off may be listed.", "name those under [plugins.skills] disabled");
  switches.states = row.value;
  try {
    if (row.readable() && row.value.is_null())
      switches.states = read_foreign(profile / "pack-states.json", limits::config_bytes, watch);
  } catch (const Error &error) {
    known.reports.push_back(Report::warning(error.problem(), Remedy("until it is mended, every pack counts as on")));
  }
  try {
    switches.policies = read_foreign(profile / "policies.json", limits::config_bytes, watch);
  } catch (const Error &error) {
    // CoWork may be able to open a file that we cannot, so it is not sure that the packs are off.
    known.lacks({"CoWork's policies cannot be read, so the skills of its plugin packs are left off."},
                Problem(error.problem(), Remedy("until it is mended, CoWork turns every pack off")));
    switches.has_broken_policies = true;
  }
  return switches;
}

bool starts_as_a_version(std::string_view text) {
  const auto parts = split(text.substr(0, text.find_first_not_of("0123456789.")), '.');
  return parts.size() >= 3 && !parts[0].empty() && !parts[1].empty() && !parts[2].empty();
}

void check_manifest(JsonView manifest) {
  for (const auto *key : {"name", "displayName"}) {
    if (trim(manifest[key].text()).empty()) throw Error("it needs \"", key, "\", as text that is not empty");
  }
  if (!starts_as_a_version(manifest["version"].text())) throw Error("it needs a \"version\" such as \"1.0.0\"");
  if (!manifest["description"].is_string()) throw Error("it needs \"description\", as text");
  if (!is_one_of(manifest["type"].text(), {"pack", "channel", "tool", "provider", "integration"}))
    throw Error("its \"type\" must be pack, channel, tool, provider or integration");
  constexpr std::array contents = {"skills", "skillDirectories", "agentRoles", "connectors", "slashCommands", "main"};
  if (std::ranges::all_of(contents, [&](const char *key) { return manifest[key].is_null(); }))
    throw Error("it needs one of ", join(contents, ", "));
}

std::string_view why_not_for(const Installation &installation, JsonView manifest) {
  const JsonView systems = manifest["platform"]["os"];
  if (systems.size() > 0 && !systems.lists(system::is_mac() ? "darwin" : "linux"))
    return "the pack is for another operating system";
  // A packaged app cannot find its own version, and takes this one.
  const std::string_view release = installation.is_packaged() ? "0.3.0" : std::string_view(installation.version);
  std::string_view needed = manifest["coworkVersion"].text();
  needed.remove_prefix(std::min(needed.find_first_of("0123456789"), needed.size()));
  return !needed.empty() && !release.empty() && is_after(needed, release) ? "the pack is for a later CoWork" : "";
}

/// CoWork reads a pack's SKILL.md line by line, and not as YAML.
std::string_view header_value(std::string_view file, std::string_view key) {
  const auto lines = split(file, '\n');
  for (size_t i = 1; trim(lines[0]) == "---" && i < lines.size() && trim(lines[i]) != "---"; ++i) {
    if (!lines[i].starts_with(concat(key, ':'))) continue;
    const std::string_view value = trim(lines[i].substr(key.size() + 1));
    const bool is_quoted = value.size() >= 2 && value.front() == value.back() && contains("\"'", value.substr(0, 1));
    return is_quoted ? value.substr(1, value.size() - 2) : value;
  }
  return {};
}

std::string title_of(std::string_view id) {
  std::string title = replace_all(replace_all(id.substr(id.rfind(':') + 1), "-", " "), "_", " ");
  for (size_t i = 0; i < title.size(); ++i) {
    if (i == 0 || title[i - 1] == ' ') title[i] = static_cast<char>(std::toupper(static_cast<unsigned char>(title[i])));
  }
  return title;
}

/// An entry of skillDirectories, in the form of an inline skill.
Json manifest_for(JsonView entry, const Path &pack_folder, const Watch &watch) {
  const Path relative = entry["path"].text();
  if (relative.empty() || relative.is_absolute() || std::ranges::count(relative, "..") > 0)
    throw Error("its \"path\" must lead to a folder inside the pack");
  watch(pack_folder / relative / "SKILL.md");
  const auto bytes = read_file_start(pack_folder / relative / "SKILL.md", limits::skill_header_bytes);
  if (!bytes) throw Error("there is no ", relative / "SKILL.md");
  const std::string file = repaired_utf8(without_bom(*bytes));
  const auto stated = [&](std::string_view key, const std::string &otherwise) {
    const std::string_view value = entry[key].text().empty() ? header_value(file, key) : entry[key].text();
    return value.empty() ? otherwise : std::string(value);
  };
  return Json::object(
      {{"id", entry["id"]},
       {"name", stated("name", title_of(entry["id"].text()))},
       {"description", stated("description", concat("Directory-backed skill from ", relative / "SKILL.md"))},
       {"category", entry["category"].text_or("Plugin")},
       {"enabled", entry["enabled"]},
       {"prompt", "in its folder"}});
}

class PackReader {
 public:
  PackReader(const Installation &installation, const Switches &switches, const Watch &watch,
             Known<std::vector<Skill>> &known)
      : installation_(installation), switches_(switches), watch_(watch), known_(known) {}

  void read_folder(const Path &folder, SkillRank rank) {
    watch_(folder);
    or_broken({.source = "pack", .path = folder}, [&](Skill & /*whole*/) {
      for (const auto &[name, kind] : list_folder(folder, watch_).value_or(std::vector<FolderEntry>())) {
        if (kind != FolderEntry::Kind::folder) continue;
        or_broken({.source = "pack", .path = folder / name / "cowork.plugin.json", .rank = rank},
                  [&](Skill &pack) { read_pack(pack); });
      }
    });
  }

 private:
  /// Whatever `read` cannot use costs only itself.
  template <typename Read>
  void or_broken(Skill skill, const Read &read) {
    try {
      read(skill);
    } catch (const Error &error) {
      skill.mark_broken(
          Problem(skill.id.empty() ? "" : concat("skill \"", clip(skill.id, 120), "\": "), error.problem()));
      known_.value->push_back(std::move(skill));
    }
  }

  /// `pack` is what its skills have in common.
  void read_pack(Skill &pack) {
    const Path folder = Path(pack.path).parent_path();
    const Json manifest = read_foreign(pack.path, limits::manifest_bytes, watch_);
    if (manifest.is_null()) return;
    check_manifest(manifest);
    const std::string_view name = manifest["name"].text();
    const bool has_switches = manifest["type"].text() == "pack";
    pack.pack = clip(name, 120);
    std::error_code gone;
    if (std::filesystem::is_symlink(folder, gone)) pack.leave_off("CoWork passes over a pack whose folder is a link");
    pack.leave_off(why_not_for(installation_, manifest));
    if (pack.left_off.empty() && !names_.emplace(name).second) pack.leave_off("an earlier pack has the same name");
    if (has_switches) pack.leave_off(switches_.why_off(name));
    pack.is_unloaded = !pack.left_off.empty();
    if (!pack.is_unloaded && !manifest["main"].is_null()) {
      known_.lacks({"This plugin pack has code of its own, which CoWork runs, and which may do anything.", pack.pack},
                   Problem(pack.path, ": CoWork runs this pack's code, and we cannot tell what it does",
                           Remedy("read it, or remove the pack")));
    }

    for (const std::string_view list : {"skills", "skillDirectories"}) {
      for (const JsonView entry : manifest[list].items()) {
        or_broken(pack, [&](Skill &skill) {
          skill.id = entry["id"].text();
          const Json made = list == "skills" ? Json() : manifest_for(entry, folder, watch_);
          skill.take_manifest(made.is_null() ? entry : JsonView(made),
                              switches_.states["skills"][name][skill.id].boolean());
          known_.value->push_back(std::move(skill));
        });
      }
    }
  }

  const Installation &installation_;
  const Switches &switches_;
  const Watch &watch_;
  Known<std::vector<Skill>> &known_;
  std::set<std::string> names_;
};

}  // namespace

Known<std::vector<Skill>> read_pack_skills(const Path &profile, const Installation &installation,
                                           const std::optional<Settings> &settings, const Watch &watch) {
  Known<std::vector<Skill>> known{std::vector<Skill>()};
  const Switches switches = read_switches(profile, settings, watch, known);
  PackReader reader(installation, switches, watch, known);
  if (!installation.resources.empty())
    reader.read_folder(installation.resources / "plugin-packs", SkillRank::bundled_pack);
  const std::string_view organisations = trim(switches.policies["general"]["orgPluginDir"].text());
  reader.read_folder(resolve_path(organisations.empty() ? "org-plugins" : organisations, profile),
                     SkillRank::added_pack);
  reader.read_folder(profile / "extensions", SkillRank::added_pack);
  return known;
}

}  // namespace cowork::cowork_os
