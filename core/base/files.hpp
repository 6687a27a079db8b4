#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/descriptor.hpp"
#include "base/error.hpp"
#include "base/stamp.hpp"

namespace cowork {

// In this file a missing path gives nothing, and an unreadable one throws an Error that names it.

/// Refuses anything but a regular file, so that a FIFO or a device cannot hang the reader.
std::optional<Descriptor> open_file(const Path &path, size_t max_bytes, size_t *size = nullptr);

std::optional<std::string> read_file(const Path &path, size_t max_bytes);

struct MappedFile {
  std::string_view bytes;
  std::shared_ptr<void> mapping;
};
/// Only for a file that is replaced and never changed: reading where it was cut off would end the process.
std::optional<MappedFile> map_file(const Path &path, size_t max_bytes);

/// At most `max_bytes` from the start of a file of any size.
std::optional<std::string> read_file_start(const Path &path, size_t max_bytes);

/// Reads until the end, or until it has `max_bytes`.
std::string read_up_to(int descriptor, size_t max_bytes, std::string_view name);

/// Fills `buffer` from `offset` on, as far as the file goes. Returns how much.
size_t read_at(int descriptor, uint64_t offset, std::span<char> buffer, std::string_view name);

/// Reads a file or pipe to its end, and refuses more than `max_bytes`.
std::string read_stream(int descriptor, size_t max_bytes, std::string_view name);

void write_all(int descriptor, std::string_view bytes, std::string_view name);

enum class WriteMode : uint8_t {
  replace,
  replace_cache,  // not flushed to the disk: losing it costs only time
  create,         // fails if the file exists
};

/// Readers see the old content or the new, never a part. Mode 0600; makes missing folders.
void write_file_atomically(const Path &path, std::string_view bytes, WriteMode mode = WriteMode::replace);

/// Mode 0700.
void make_private_folders(const Path &folder);

struct FolderEntry {
  enum class Kind : uint8_t { file, folder, broken_link };
  std::string name;
  Kind kind;  // of what a link leads to
};

/// Sorted by name. `watch` is told of each link, since its kind can change while the folder stays as it is.
std::optional<std::vector<FolderEntry>> list_folder(const Path &folder, const Watch &watch = unwatched);

/// False only if the path is surely not there.
bool is_present(const Path &path);
bool is_folder(const Path &path);

/// By their spelling alone. A folder lies in itself.
bool lies_in(const Path &inner, const Path &outer);

/// The nearest folder that has a .git, from `folder` up.
std::optional<Path> git_root(Path folder);

/// With its links followed, as far as it exists.
Path real_path(const Path &path);

}  // namespace cowork
