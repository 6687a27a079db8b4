#include "scan.hpp"

#include <sys/stat.h>

#include <deque>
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

/// Finds the files, breadth first, so that a folder reachable twice gets its shortest path.
class Walk {
 public:
  Walk(const Call &call, const SkillSource &source) : call_(call), source_(source) {
    pending_.push_back({.path = source.folder, .name = source.folder.filename()});
    for (; !pending_.empty(); pending_.pop_front()) {
      try {
        visit(pending_.front());
      } catch (const Error &error) {
        add_broken(pending_.front().path, replace_all(error.what(), pending_.front().path + ": ", ""));
      }
    }
  }

  std::vector<Skill> folders, manifests;
  bool too_deep = false;

 private:
  struct Folder {
    std::string path, name, group;
    int depth = 0;
  };

  void visit(const Folder &folder) {
    call_.depends_on(folder.path);
    struct stat status{};
    if (stat(folder.path.c_str(), &status) == 0 && !seen_.emplace(status.st_dev, status.st_ino).second) return;
    if (seen_.size() > limits::folder_entries) {
      pending_.resize(1);
      throw Error("the search passed the limit of ", limits::folder_entries, " folders; name a smaller folder");
    }
    const auto entries = list_folder(folder.path);
    if (!entries && source_.must_exist) throw Error("no such folder; mend or remove the setting that names it");
    if (!entries) return;

    bool has_skill = false;
    for (const auto &[name, kind] : *entries) {
      const std::string path = concat(folder.path, '/', name);
      if (name.starts_with('.') || name == "node_modules") continue;
      if (kind == FolderEntry::Kind::folder) {
        descend(folder, name, path);
      } else if (folder.depth == 0 && is_manifest_name(name)) {
        manifests.push_back({.source = std::string(source_.name), .path = path});
      } else if (ascii_lower(name) == "skill.md" && !std::exchange(has_skill, true)) {
        folders.push_back({.id = repaired_utf8(folder.name),
                           .category = clip(folder.group),
                           .source = std::string(source_.name),
                           .path = path});
      } else if (kind == FolderEntry::Kind::broken_link && !source_.manifests_only && !contains(name, ".")) {
        call_.depends_on(path);
        add_broken(path, "it is a link that leads nowhere; mend or remove it");
      }
    }
  }

  void descend(const Folder &parent, const std::string &name, const std::string &path) {
    if (source_.manifests_only && parent.depth > 0) return;
    if (parent.depth == limits::skill_folder_depth) {
      too_deep = true;
      return;
    }
    const bool parent_groups = parent.depth > 0 && parent.name != "skills";
    pending_.push_back({path, name, parent_groups ? parent.name : parent.group, parent.depth + 1});
  }

  void add_broken(const std::string &path, std::string_view reason) {
    folders.push_back({.source = std::string(source_.name), .path = path});
    folders.back().mark_broken(reason);
  }

  const Call &call_;
  const SkillSource &source_;
  std::deque<Folder> pending_;
  std::set<std::pair<dev_t, ino_t>> seen_;
};

}  // namespace

std::vector<Skill> scan_skills(const Call &call, const SkillSource &source) {
  Walk walk(call, source);
  if (walk.too_deep) {
    call.warn(concat(source.folder, ": folders below the limit of ", limits::skill_folder_depth,
                     " levels were not searched; if they hold skills, add them to dirs"));
    call.gap("Some folders were too deep to be searched for skills.");
  }
  std::vector<Skill> skills = std::move(walk.folders);
  const size_t first_manifest = skills.size();
  std::ranges::move(walk.manifests, std::back_inserter(skills));

  constexpr size_t files_per_thread = 500;
  const size_t threads = std::min<size_t>(skills.size() / files_per_thread + 1, std::thread::hardware_concurrency());
  side_by_side(skills.size(), threads, [&](size_t index) {
    Skill &skill = skills[index];
    if (skill.broken) return;
    call.depends_on(skill.path);
    if (index >= first_manifest) {
      read_manifest(skill, !source.manifests_only);
    } else if (!source.manifests_only) {
      read_skill_md(skill);
    } else {
      skill.leave_off("CoWork uses a SKILL.md only through a manifest; import the folder in CoWork");
    }
  });
  return skills;
}

}  // namespace cowork
