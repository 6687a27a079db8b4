#include "stored_scan.hpp"

#include <thread>

#include "base/packing.hpp"
#include "base/parallel.hpp"
#include "base/text.hpp"
#include "setup/cache.hpp"

namespace cowork {
namespace {

constexpr size_t fewest_paths_worth_keeping = 20;

/// Every text that a scan sets.
template <typename AnySkill>
auto texts_of(AnySkill &skill) {
  return std::array{
      &skill.id,       &skill.name,        &skill.description,  &skill.category,      &skill.path,
      &skill.left_off, &skill.fault.cause, &skill.fault.remedy, &skill.warning.cause, &skill.warning.remedy};
}

FileFacts facts_or_none(const char *path) { return facts_of(path).value_or(FileFacts()); }

/// Any other header may hold a secret, as in a hook's command.
bool may_be_kept(const FrontMatter &header) {
  const auto is_harmless = [](const auto &entry) {
    return is_one_of(entry.first, {"name", "description", "category", "license", "version", "argument-hint", "model",
                                   "user-invocable", "disable-model-invocation"});
  };
  return std::ranges::all_of(header.values, is_harmless) && header.nested.empty() && header.items.empty() &&
         header.yaml_fault.empty() && !header.cut_by_comment;
}

void pack(const std::optional<FrontMatter> &header, Packer &packer) {
  const bool is_kept = header && may_be_kept(*header);
  packer.value(is_kept ? header->values.size() : 0);
  if (!is_kept) return;
  for (const auto &[key, value] : header->values) {
    packer.list(key);
    packer.list(value);
  }
}

std::optional<FrontMatter> unpack_header(Unpacker &stored) {
  FrontMatter header;
  for (size_t left = stored.value<size_t>(); left > 0; --left) {
    std::string key = stored.text();
    header.values.emplace(std::move(key), stored.text());
  }
  return header.values.empty() ? std::nullopt : std::optional(std::move(header));
}

}  // namespace

size_t threads_for(size_t files) {
  static const size_t cores = std::thread::hardware_concurrency();
  return files < 50 ? 1 : std::min(files / 50 + 1, cores);
}

std::string StoredScan::slot() const {
  const auto &convention = source_.convention;
  return concat("skills ", source_.folder, '\n', source_.must_exist ? "needed " : "", source_.why_only_manifests,
                convention ? concat(convention->is_of_commands ? "commands " : "folders ", convention->depth) : "");
}

std::optional<Scan> StoredScan::load() const {
  const auto file = cached_bytes(slot(), {});
  if (!file) return std::nullopt;
  Unpacker stored(file->bytes);
  std::vector<std::pair<const char *, const FileFacts *>> paths(stored.value<size_t>());
  for (auto &[path, facts] : paths) {
    path = stored.list<char>().data();
    facts = &stored.value<FileFacts>();
  }
  std::atomic<bool> is_current = true;
  // A look costs a tenth of a reading.
  side_by_side(paths.size(), threads_for(paths.size() / 10), [&](size_t index) {
    if (!is_current) return;
    const auto &[path, facts] = paths[index];
    call_.depends_on(path);
    if (facts_or_none(path) != *facts) is_current = false;
  });
  if (!is_current) return std::nullopt;

  Scan scan{.too_deep = stored.value<bool>(), .hidden = stored.value<size_t>()};
  scan.skills.resize(stored.value<size_t>());
  for (Skill &skill : scan.skills) {
    for (std::string *text : texts_of(skill)) *text = stored.text();
    skill.priority = stored.value<double>();
  }
  while (stored.has_more()) scan.headers.push_back(unpack_header(stored));
  return scan;
}

void StoredScan::will_read(const std::string &path) {
  call_.depends_on(path);
  const FileFacts facts = facts_or_none(path.c_str());
  const std::scoped_lock lock(mutex_);
  is_settled_ = is_settled_ && !facts.is_young();
  read_.emplace_back(path, facts);
}

void StoredScan::save(const Scan &scan) const {
  const bool may_pass = std::ranges::any_of(scan.skills, [](const Skill &skill) { return skill.fault.may_pass; });
  if (read_.size() < fewest_paths_worth_keeping || !is_settled_ || may_pass) return;
  Packer packer;
  packer.value(read_.size());
  for (const auto &[path, facts] : read_) {
    packer.list(std::string_view(path.c_str(), path.size() + 1));
    packer.value(facts);
  }
  packer.value(scan.too_deep);
  packer.value(scan.hidden);
  packer.value(scan.skills.size());
  for (const Skill &skill : scan.skills) {
    for (const std::string *text : texts_of(skill)) packer.list(*text);
    packer.value(skill.priority);
  }
  for (const auto &header : scan.headers) pack(header, packer);
  cache_bytes(slot(), {}, std::move(packer.bytes));
}

}  // namespace cowork
