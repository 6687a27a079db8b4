#pragma once

#include <mutex>

#include "agents/front_matter.hpp"
#include "kit/request.hpp"

namespace cowork {

/// What one source's folder holds.
struct Scan {
  std::vector<Skill> skills;
  /// Only for an agent's own convention, whose skills are not judged yet. Nothing for a header that must be read again.
  std::vector<std::optional<FrontMatter>> headers;
  bool too_deep = false;
  size_t hidden = 0;
};

/// Keeps a source's scan in the cache, for as long as every file and folder that it read stays as it was.
class StoredScan {
 public:
  StoredScan(const Call &call, const SkillSource &source) : call_(call), source_(source) {}

  [[nodiscard]] std::optional<Scan> load() const;
  /// Just before a new scan reads `path`, from any thread.
  void will_read(const std::string &path);
  void save(const Scan &scan) const;

 private:
  [[nodiscard]] std::string slot() const;

  const Call &call_;
  const SkillSource &source_;
  std::mutex mutex_;
  std::vector<std::pair<std::string, FileFacts>> read_;
  bool is_settled_ = true;
};

/// How many threads are worth starting to look at so many files.
size_t threads_for(size_t files);

}  // namespace cowork
