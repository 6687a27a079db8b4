#include "scan.hpp"

#include <sys/stat.h>

#include <algorithm>
#include <set>
#include <thread>

#include "base/files.hpp"
#include "base/limits.hpp"
#include "base/parallel.hpp"
#include "base/text.hpp"
#include "base/unicode.hpp"
#include "skill_files.hpp"

namespace cowork {
namespace {

bool is_manifest_name(std::string_view name) {
  const std::string lower = ascii_lower(name);
  return lower.ends_with(".json") && !lower.ends_with(".security.json") && lower != "build-mode.json";
}

size_t threads_for(size_t files) {
  static const size_t cores = std::thread::hardware_concurrency();
  return std::min(files / 50 + 1, cores);
}

struct Found {
  std::vector<Skill> folders, manifests;
  bool too_deep = false;
};

/// Finds the files, breadth first, so that a folder reachable twice gets its shortest path.
class Walk {
 public:
  Walk(const Call &call, const SkillSource &source) : call_(call), source_(source) {}

  Found run() && {
    pending_.push_back({.path = source_.folder, .name = source_.folder.filename()});
    while (!pending_.empty()) {
      std::vector<Folder> level = std::exchange(pending_, {});
      if (seen_.size() + level.size() > limits::folder_entries) {
        add_broken(source_.folder, Problem("the search passed the limit of ", limits::folder_entries, " folders",
                                           Remedy("name a smaller folder")));
        break;
      }
      side_by_side(level.size(), threads_for(level.size()), [&](size_t index) { list(level[index]); });
      for (const Folder &folder : level) visit(folder);
    }
    return std::move(found_);
  }

 private:
  struct Folder {
    std::string path, name, group;
    int depth = 0;
    std::pair<dev_t, ino_t> identity;
    std::vector<FolderEntry> entries;
    Problem fault;
  };

  void list(Folder &folder) const {
    call_.depends_on(folder.path);
    struct stat status{};
    stat(folder.path.c_str(), &status);
    folder.identity = {status.st_dev, status.st_ino};
    try {
      auto entries = list_folder(folder.path);
      if (entries) folder.entries = std::move(*entries);
      if (!entries && source_.must_exist)
        folder.fault = Problem("no such folder", Remedy("mend or remove the setting that names it"));
    } catch (const Error &error) {
      folder.fault = error.problem();
    }
  }

  void visit(const Folder &folder) {
    if (!folder.fault.empty()) add_broken(folder.path, folder.fault);
    if (!seen_.insert(folder.identity).second) return;
    bool has_skill = false;
    for (const auto &[name, kind] : folder.entries) {
      const std::string path = concat(folder.path, '/', name);
      if (name.starts_with('.') || name == "node_modules") continue;
      if (kind == FolderEntry::Kind::folder) {
        descend(folder, name, path);
      } else if (folder.depth == 0 && is_manifest_name(name)) {
        found_.manifests.push_back({.source = std::string(source_.name), .path = path});
      } else if (ascii_lower(name) == "skill.md" && !std::exchange(has_skill, true)) {
        found_.folders.push_back({.id = repaired_utf8(folder.name),
                                  .category = clip(folder.group),
                                  .source = std::string(source_.name),
                                  .path = path});
      } else if (kind == FolderEntry::Kind::broken_link && source_.why_only_manifests.empty() && !contains(name, ".")) {
        call_.depends_on(path);
        add_broken(path, Problem("it is a link that leads nowhere", Remedy("mend or remove it")));
      }
    }
  }

  void descend(const Folder &parent, const std::string &name, const std::string &path) {
    if (!source_.why_only_manifests.empty() && parent.depth > 0) return;
    if (parent.depth == limits::skill_folder_depth) {
      found_.too_deep = true;
      return;
    }
    const bool parent_groups = parent.depth > 0 && parent.name != "skills";
    pending_.push_back({path, name, parent_groups ? parent.name : parent.group, parent.depth + 1});
  }

  void add_broken(const std::string &path, const Problem &problem) {
    found_.folders.push_back({.source = std::string(source_.name), .path = path});
    found_.folders.back().mark_broken(problem);
  }

  const Call &call_;
  const SkillSource &source_;
  Found found_;
  std::vector<Folder> pending_;
  std::set<std::pair<dev_t, ino_t>> seen_;
};

}  // namespace

std::vector<Skill> scan_skills(const Request &request, const SkillSource &source) {
  Found found = Walk(request, source).run();
  if (found.too_deep) {
    request.lacks({"Some folders were too deep to be searched for skills."},
                  Problem(source.folder, ": folders below the limit of ", limits::skill_folder_depth,
                          " levels were not searched", Remedy("if they hold skills, add them to dirs")));
  }
  std::vector<Skill> skills = std::move(found.folders);
  const size_t first_manifest = skills.size();
  std::ranges::move(found.manifests, std::back_inserter(skills));

  side_by_side(skills.size(), threads_for(skills.size()), [&](size_t index) {
    Skill &skill = skills[index];
    if (skill.is_broken()) return;
    request.depends_on(skill.path);
    if (index >= first_manifest) {
      read_manifest(skill, source.why_only_manifests.empty());
    } else if (source.why_only_manifests.empty()) {
      read_skill_md(skill);
    } else {
      skill.leave_off(source.why_only_manifests);
    }
  });
  return skills;
}

}  // namespace cowork
