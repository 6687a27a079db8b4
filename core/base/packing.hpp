#pragma once

#include <cstdint>
#include <span>
#include <string>

// Structs as they lie in memory, for a cache that is one build's, on one machine, and sealed by a hash.
namespace cowork {

inline size_t packed_size(size_t size) {
  return (size + alignof(uint64_t) - 1) / alignof(uint64_t) * alignof(uint64_t);
}

class Packer {
 public:
  template <typename Plain>
  void value(const Plain &plain) {
    append(&plain, sizeof plain);
  }
  template <typename List>
  void list(const List &items) {
    value(items.size());
    append(items.data(), items.size() * sizeof(typename List::value_type));
  }
  std::string bytes;

 private:
  void append(const void *start, size_t size) {
    bytes.append(static_cast<const char *>(start), size);
    bytes.resize(packed_size(bytes.size()));
  }
};

/// What it gives points into the bytes, which must be aligned as a mapped file is.
class Unpacker {
 public:
  explicit Unpacker(std::string_view bytes) : rest_(bytes) {}
  [[nodiscard]] bool has_more() const { return !rest_.empty(); }

  template <typename Plain>
  const Plain &value() {
    return take<Plain>(1).front();
  }
  template <typename Plain>
  std::span<const Plain> list() {
    return take<Plain>(value<size_t>());
  }
  std::string text() {
    const auto letters = list<char>();
    return {letters.begin(), letters.end()};
  }

 private:
  template <typename Plain>
  std::span<const Plain> take(size_t count) {
    const auto *start = reinterpret_cast<const Plain *>(rest_.data());
    rest_ = rest_.substr(packed_size(count * sizeof(Plain)));
    return {start, count};
  }
  std::string_view rest_;
};

}  // namespace cowork
