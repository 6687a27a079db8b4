#include "scan.hpp"

#include <sys/stat.h>

#include <algorithm>
#include <set>

#include "base/files.hpp"
#include "base/limits.hpp"
#include "base/parallel.hpp"
#include "base/text.hpp"
#include "base/unicode.hpp"
#include "base/wording.hpp"
#include "skill_files.hpp"
#include "stored_scan.hpp"

namespace cowork {
namespace {

bool is_manifest_name(std::string_view name) {
  const std::string lower = ascii_lower(name);
  return lower.ends_with(".json") && !lower.starts_with('.') && !lower.ends_with(".security.json") &&
         lower != "build-mode.json";
}

struct Found {
  std::vector<Skill> folders, manifests;
  bool too_deep = false;
  size_t hidden = 0;
};

/// Finds the files, breadth first, so that a folder reachable twice gets its shortest path.
class Walk {
 public:
  Walk(const SkillSource &source, StoredScan &store) : source_(source), store_(store) {}

  Found run() && {
    pending_.push_back({.path = source_.folder, .name = source_.folder.filename()});
    search();
    // Last, so that a skill which is also linked from a visible place counts as there.
    pending_.swap(hidden_);
    search();
    return std::move(found_);
  }

 private:
  struct Folder {
    std::string path, name, group;
    int depth = 0;
    int hidden_depth = 0;  // how many levels it is inside a hidden folder, counting that
    std::pair<dev_t, ino_t> identity;
    std::vector<FolderEntry> entries;
    Problem fault;
  };

  void search() {
    while (!pending_.empty()) {
      std::vector<Folder> level = std::exchange(pending_, {});
      if (seen_.size() + level.size() > limits::folder_entries) {
        add_broken(level.front(), source_.folder,
                   Problem("the search passed the limit of ", limits::folder_entries, " folders",
                           Remedy("name a smaller folder")));
        return;
      }
      side_by_side(level.size(), threads_for(level.size()), [&](size_t index) { list(level[index]); });
      for (const Folder &folder : level) visit(folder);
    }
  }

  void list(Folder &folder) const {
    store_.will_read(folder.path);
    struct stat status{};
    stat(folder.path.c_str(), &status);
    folder.identity = {status.st_dev, status.st_ino};
    try {
      auto entries = list_folder(folder.path, [this](const Path &link) { store_.will_read(link); });
      if (entries) folder.entries = std::move(*entries);
      if (!entries && source_.must_exist)
        folder.fault = Problem("no such folder", Remedy("mend or remove the setting that names it"));
    } catch (const Error &error) {
      folder.fault = error.problem();
    }
  }

  void visit(const Folder &folder) {
    if (!folder.fault.empty()) add_broken(folder, folder.path, folder.fault);
    if (!seen_.insert(folder.identity).second) return;
    if (source_.convention) {
      visit_by_convention(folder, *source_.convention);
      return;
    }
    const bool is_a_skill = add_skill_in(folder);
    for (const auto &[name, kind] : folder.entries) {
      if (folder.depth == 0 && kind != FolderEntry::Kind::folder && is_manifest_name(name)) {
        found_.manifests.push_back({.path = concat(folder.path, '/', name)});
      } else if (is_a_skill && (folder.depth > 0 || folder.name != "skills")) {
        // All else in a skill's folder is its own material, such as a template for other skills.
      } else if (kind == FolderEntry::Kind::folder) {
        descend(folder, name);
      } else if (kind == FolderEntry::Kind::broken_link && source_.why_only_manifests.empty() && !contains(name, ".")) {
        add_broken(folder, concat(folder.path, '/', name),
                   Problem("it is a link that leads nowhere", Remedy("mend or remove it")));
      }
    }
  }

  void visit_by_convention(const Folder &folder, const SkillConvention &convention) {
    for (const auto &[name, kind] : folder.entries) {
      const std::string path = concat(folder.path, '/', name);
      const std::string above = convention.is_of_commands && folder.depth > 0 ? folder.name + ':' : "";
      if (name.starts_with('.') || name == "node_modules") continue;
      if (kind == FolderEntry::Kind::folder) {
        if (folder.depth < convention.depth)
          pending_.push_back({.path = path, .name = above + name, .depth = folder.depth + 1});
      } else if (convention.is_of_commands ? name.ends_with(".md") : name == "SKILL.md" && folder.depth > 0) {
        const std::string id = convention.is_of_commands ? above + name.substr(0, name.size() - 3) : folder.name;
        found_.folders.push_back({.id = repaired_utf8(id), .path = path});
      }
    }
  }

  bool add_skill_in(const Folder &folder) {
    const auto file = std::ranges::find_if(folder.entries, [](const FolderEntry &entry) {
      return entry.kind != FolderEntry::Kind::folder && equals_ignoring_case(entry.name, "skill.md");
    });
    if (file == folder.entries.end()) return false;
    Skill skill{
        .id = repaired_utf8(folder.name), .category = clip(folder.group), .path = concat(folder.path, '/', file->name)};
    if (folder.hidden_depth > 0) {
      skill.leave_off("it is in a hidden folder; to use it, add its own folder to [plugins.skills] dirs");
      ++found_.hidden;
    }
    found_.folders.push_back(std::move(skill));
    return true;
  }

  void descend(const Folder &parent, const std::string &name) {
    // Deep enough for .claude/skills/NAME. They are searched only to say what is passed over.
    constexpr int deepest_hidden = 3;
    const int hidden_depth = parent.hidden_depth > 0 || name.starts_with('.') ? parent.hidden_depth + 1 : 0;
    const bool takes_only_manifests = !source_.why_only_manifests.empty();
    if (is_one_of(name, {"node_modules", ".git"}) || hidden_depth > deepest_hidden) return;
    if (takes_only_manifests && (parent.depth > 0 || hidden_depth > 0)) return;
    if (parent.depth >= limits::skill_folder_depth && hidden_depth == 0) {
      found_.too_deep = true;
      return;
    }
    const bool parent_groups = parent.depth > 0 && parent.name != "skills";
    (hidden_depth == 1 ? hidden_ : pending_)
        .push_back({concat(parent.path, '/', name), name, parent_groups ? parent.name : parent.group, parent.depth + 1,
                    hidden_depth});
  }

  void add_broken(const Folder &around, const std::string &path, const Problem &problem) {
    if (around.hidden_depth > 0) return;
    found_.folders.push_back({.path = path});
    found_.folders.back().mark_broken(problem);
  }

  const SkillSource &source_;
  StoredScan &store_;
  Found found_;
  std::vector<Folder> pending_, hidden_;
  std::set<std::pair<dev_t, ino_t>> seen_;
};

Scan scan_anew(const SkillSource &source, StoredScan &store) {
  Found found = Walk(source, store).run();
  std::vector<Skill> skills = std::move(found.folders);
  const size_t first_manifest = skills.size();
  std::ranges::move(found.manifests, std::back_inserter(skills));
  std::vector<std::optional<FrontMatter>> headers(source.convention ? skills.size() : 0);

  side_by_side(skills.size(), threads_for(skills.size()), [&](size_t index) {
    Skill &skill = skills[index];
    if (!skill.left_off.empty()) return;
    store.will_read(skill.path);
    if (source.convention) {
      headers[index] = header_in(skill);
    } else if (index >= first_manifest) {
      read_manifest(skill, source.why_only_manifests.empty());
    } else if (source.why_only_manifests.empty()) {
      read_skill_md(skill);
    } else {
      skill.leave_off(source.why_only_manifests);
    }
  });
  Scan scan{std::move(skills), std::move(headers), found.too_deep, found.hidden};
  store.save(scan);
  return scan;
}

}  // namespace

std::vector<Skill> scan_skills(const Request &request, const SkillSource &source) {
  if (source.folder.empty()) return source.given;
  StoredScan store(request, source);
  std::optional<Scan> stored = store.load();
  Scan scan = stored ? std::move(*stored) : scan_anew(source, store);
  if (scan.too_deep) {
    request.lacks({"Some folders were too deep to be searched for skills."},
                  Problem(source.folder, ": folders below the limit of ", limits::skill_folder_depth,
                          " levels were not searched", Remedy("if they hold skills, add them to dirs")));
  }
  if (scan.hidden > 0) {
    request.note(concat(source.folder, ": ", counted(scan.hidden, "skill"),
                        " in hidden folders passed over; see `cowork-host skills list`"));
  }
  for (Skill &skill : scan.skills) {
    skill.source = source.name;
    skill.rank = source.rank;
  }
  // Never cached, as it goes by the agent's settings too.
  side_by_side(scan.headers.size(), threads_for(scan.headers.size() / 4), [&](size_t index) {
    if (!scan.skills[index].left_off.empty()) return;
    judge_by_convention(scan.skills[index], std::move(scan.headers[index]), source.convention.value(),
                        [&](const Path &path) { request.watch(path); });
  });
  return std::move(scan.skills);
}

}  // namespace cowork
