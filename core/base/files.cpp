#include "base/files.hpp"

#include <dirent.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include <algorithm>
#include <memory>
#include <mutex>
#include <set>

#include "base/limits.hpp"
#include "base/text.hpp"
#include "base/wording.hpp"

namespace cowork {
namespace {

bool means_absent(int error) { return error == ENOENT || error == ENOTDIR; }

[[noreturn]] void cannot_read(std::string_view name) {
  const int error = errno;
  throw Error(name, ": cannot read it: ", errno_text(error), MayPass(),
              Remedy(error == EACCES ? "check its owner and permissions" : ""));
}

[[noreturn]] void cannot_write(std::string_view name) {
  const int error = errno;
  throw Error(name, ": cannot write it: ", errno_text(error),
              Remedy(error == ENOSPC || error == EDQUOT ? "free some space" : ""));
}

[[noreturn]] void too_large(std::string_view name, size_t max_bytes) {
  throw Error(name, ": it is larger than the limit of ", size_text(max_bytes));
}

FolderEntry::Kind kind_of(DIR *parent, const dirent &entry) {
  using enum FolderEntry::Kind;
  if (entry.d_type != DT_LNK && entry.d_type != DT_UNKNOWN) return entry.d_type == DT_DIR ? folder : file;
  struct stat status{};
  if (fstatat(dirfd(parent), entry.d_name, &status, 0) != 0) return broken_link;
  return S_ISDIR(status.st_mode) ? folder : file;
}

constexpr std::string_view draft_mark = ".cowork-host-draft.";

/// Writers share a lock on the folder, so whoever gets it alone knows that each draft there was left
/// by a writer that was killed. Once a process is enough.
void sweep_drafts(const Path &folder, const Descriptor &opened) {
  static std::mutex mutex;
  static std::set<Path> swept;
  const std::scoped_lock lock(mutex);
  if (!swept.insert(folder).second || flock(opened.get(), LOCK_EX | LOCK_NB) != 0) return;
  std::error_code ignored;
  for (const auto &entry : std::filesystem::directory_iterator(folder, ignored)) {
    if (contains(entry.path().filename().native(), draft_mark)) unlink(entry.path().c_str());
  }
}

}  // namespace

std::optional<Descriptor> open_file(const Path &path, size_t max_bytes, size_t *size) {
  Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY));
  if (!file && means_absent(errno)) return std::nullopt;
  struct stat status{};
  if (!file || fstat(file.get(), &status) != 0) cannot_read(path.native());
  if (!S_ISREG(status.st_mode)) {
    throw Error(path, ": it is ", S_ISDIR(status.st_mode) ? "a folder" : "a pipe or a device", ", not a regular file");
  }
  if (static_cast<size_t>(status.st_size) > max_bytes) too_large(path.native(), max_bytes);
  if (size != nullptr) *size = static_cast<size_t>(status.st_size);
  return file;
}

std::string read_up_to(int descriptor, size_t max_bytes, std::string_view name) {
  std::string bytes;
  size_t filled = 0;
  while (filled < max_bytes) {
    if (filled == bytes.size()) bytes.resize(std::min(max_bytes, std::max(64 * limits::kib, 4 * filled)));
    const ssize_t count = read(descriptor, bytes.data() + filled, bytes.size() - filled);
    if (count == 0) break;
    if (count < 0 && errno != EINTR) cannot_read(name);
    if (count > 0) filled += static_cast<size_t>(count);
  }
  bytes.resize(filled);
  return bytes;
}

size_t read_at(int descriptor, uint64_t offset, std::span<char> buffer, std::string_view name) {
  size_t filled = 0;
  while (filled < buffer.size()) {
    const ssize_t count =
        pread(descriptor, buffer.data() + filled, buffer.size() - filled, static_cast<off_t>(offset + filled));
    if (count == 0) break;
    if (count < 0 && errno != EINTR) cannot_read(name);
    if (count > 0) filled += static_cast<size_t>(count);
  }
  return filled;
}

std::string read_stream(int descriptor, size_t max_bytes, std::string_view name) {
  std::string bytes = read_up_to(descriptor, max_bytes + 1, name);
  if (bytes.size() > max_bytes) too_large(name, max_bytes);
  return bytes;
}

std::optional<std::string> read_file(const Path &path, size_t max_bytes) {
  size_t size = 0;
  const auto file = open_file(path, max_bytes, &size);
  if (!file) return std::nullopt;
  std::string bytes(size, '\0');
  bytes.resize(read_at(file->get(), 0, bytes, path.native()));
  return bytes;
}

std::optional<MappedFile> map_file(const Path &path, size_t max_bytes) {
  size_t size = 0;
  const auto file = open_file(path, max_bytes, &size);
  if (!file) return std::nullopt;
  if (size == 0) return MappedFile();
  void *start = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, file->get(), 0);
  if (start == MAP_FAILED) cannot_read(path.native());
  return MappedFile{{static_cast<const char *>(start), size}, {start, [size](void *mapped) { munmap(mapped, size); }}};
}

std::optional<std::string> read_file_start(const Path &path, size_t max_bytes) {
  size_t size = 0;
  const auto file = open_file(path, SIZE_MAX, &size);
  if (!file) return std::nullopt;
  return read_up_to(file->get(), std::min(size, max_bytes), path.native());
}

void write_all(int descriptor, std::string_view bytes, std::string_view name) {
  while (!bytes.empty()) {
    const ssize_t count = write(descriptor, bytes.data(), bytes.size());
    if (count < 0 && errno != EINTR) cannot_write(name);
    if (count > 0) bytes.remove_prefix(static_cast<size_t>(count));
  }
}

void make_private_folders(const Path &folder) {
  if (folder.empty() || is_folder(folder)) return;
  make_private_folders(folder.parent_path());
  if (mkdir(folder.c_str(), 0700) != 0 && errno != EEXIST) cannot_write(folder.native());
}

void write_file_atomically(const Path &path, std::string_view bytes, WriteMode mode) {
  make_private_folders(path.parent_path());
  const Path folder_path = path.parent_path() / ".";
  const Descriptor folder(open(folder_path.c_str(), O_RDONLY | O_CLOEXEC));
  sweep_drafts(folder_path, folder);
  flock(folder.get(), LOCK_SH);
  std::string draft = path.parent_path() / concat('.', path.filename(), draft_mark, "XXXXXX");
  const Descriptor file(mkostemp(draft.data(), O_CLOEXEC));
  if (!file) cannot_write(path.native());
  const std::unique_ptr<const char, int (*)(const char *)> remove_draft(draft.c_str(), unlink);

  write_all(file.get(), bytes, path.native());
  const bool durable = mode != WriteMode::replace_cache;
  if (durable && fsync(file.get()) != 0) cannot_write(path.native());
  if ((mode == WriteMode::create ? link : rename)(draft.c_str(), path.c_str()) != 0) cannot_write(path.native());
  if (!durable) return;
  // Without this, a power cut can bring back the old name: "publishing on" after an "off".
  if (folder) fsync(folder.get());
}

std::optional<std::vector<FolderEntry>> list_folder(const Path &folder, const Watch &watch) {
  const std::unique_ptr<DIR, int (*)(DIR *)> stream(opendir(folder.c_str()), closedir);
  if (!stream && errno == ENOENT) return std::nullopt;
  if (!stream) cannot_read(folder.native());
  std::vector<FolderEntry> entries;
  while (const dirent *entry = readdir(stream.get())) {
    const std::string_view name = entry->d_name;
    if (name == "." || name == "..") continue;
    if (entries.size() == limits::folder_entries) {
      throw Error(folder, ": it holds more than the limit of ", limits::folder_entries, " entries");
    }
    if (entry->d_type == DT_LNK || entry->d_type == DT_UNKNOWN) watch(folder / name);
    entries.push_back({std::string(name), kind_of(stream.get(), *entry)});
  }
  std::ranges::sort(entries, {}, &FolderEntry::name);
  return entries;
}

bool is_present(const Path &path) { return access(path.c_str(), F_OK) == 0 || !means_absent(errno); }

bool is_folder(const Path &path) {
  std::error_code ignored;
  return std::filesystem::is_directory(path, ignored);
}

bool lies_in(const Path &inner, const Path &outer) { return std::ranges::mismatch(outer, inner).in1 == outer.end(); }

std::optional<Path> git_root(Path folder) {
  for (; !is_present(folder / ".git"); folder = folder.parent_path()) {
    if (!folder.has_relative_path()) return std::nullopt;
  }
  return folder;
}

Path real_path(const Path &path) {
  std::error_code error;
  Path real = std::filesystem::weakly_canonical(path, error);
  return error ? path : real;
}

}  // namespace cowork
