#include "stored_readings.hpp"

#include "setup/cache.hpp"

// The structs are stored as they lie in memory: the cache is one build's, on one machine, and sealed by a hash.
namespace cowork::logs {
namespace {

std::string layout() {
  constexpr int rules = 2;  // goes up when a format makes other events of the same lines
  return concat(rules, ' ', sizeof(Event), ' ', sizeof(Cursor), ' ', sizeof(Reading::Position));
}

size_t aligned(size_t size) { return (size + alignof(Event) - 1) / alignof(Event) * alignof(Event); }

class Writer {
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
    bytes.resize(aligned(bytes.size()));
  }
};

class Reader {
 public:
  explicit Reader(std::string_view bytes) : rest_(bytes) {}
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
    rest_ = rest_.substr(aligned(count * sizeof(Plain)));
    return {start, count};
  }
  std::string_view rest_;
};

}  // namespace

StoredReadings load_readings(std::string_view slot) {
  StoredReadings stored{.file = cached_bytes(slot, layout()).value_or(MappedFile())};
  for (Reader reader(stored.file.bytes); reader.has_more();) {
    auto &[position, extract] = stored.readings.try_emplace(stored.readings.end(), reader.text())->second;
    position = reader.value<Reading::Position>();
    extract.cursor = reader.value<Cursor>();
    extract.cached_events = reader.list<Event>();
    extract.names.resize(reader.value<size_t>());
    for (std::string &name : extract.names) name = reader.text();
  }
  return stored;
}

void store_readings(std::string_view slot, const Readings &readings) {
  Writer writer;
  for (const auto &[path, reading] : readings) {
    writer.list(path);
    writer.value(reading.position);
    writer.value(reading.extract.cursor);
    writer.list(reading.extract.all_events());
    writer.value(reading.extract.names.size());
    for (const std::string &name : reading.extract.names) writer.list(name);
  }
  cache_bytes(slot, layout(), std::move(writer.bytes));
}

}  // namespace cowork::logs
