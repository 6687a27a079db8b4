#include "stored_readings.hpp"

#include "setup/cache.hpp"

// The structs are stored as they lie in memory: the cache is one build's, on one machine, and sealed by a hash.
namespace cowork::logs {
namespace {

std::string layout() {
  constexpr int rules = 1;  // goes up when a format makes other events of the same lines
  return concat(rules, ' ', sizeof(Event), ' ', sizeof(Cursor), ' ', sizeof(Reading::Position), ' ',
                std::hash<std::string_view>()("a library's own hash"));
}

class Writer {
 public:
  template <typename Plain>
  void value(const Plain &plain) {
    bytes.append(reinterpret_cast<const char *>(&plain), sizeof plain);
  }
  template <typename List>
  void list(const List &items) {
    value(items.size());
    bytes.append(reinterpret_cast<const char *>(items.data()), items.size() * sizeof(typename List::value_type));
  }
  std::string bytes;
};

class Reader {
 public:
  explicit Reader(std::string_view bytes) : rest_(bytes) {}
  [[nodiscard]] bool has_more() const { return !rest_.empty(); }

  template <typename Plain>
  Plain value() {
    Plain plain{};
    copy_to(&plain, sizeof plain);
    return plain;
  }
  template <typename List>
  List list() {
    List items;
    items.resize(std::min(value<size_t>(), rest_.size()));
    copy_to(items.data(), items.size() * sizeof(typename List::value_type));
    return items;
  }

 private:
  void copy_to(void *place, size_t size) { rest_.remove_prefix(rest_.copy(static_cast<char *>(place), size)); }
  std::string_view rest_;
};

}  // namespace

Readings load_readings(std::string_view slot) {
  Readings readings;
  const std::string bytes = cached_bytes(slot, layout()).value_or("");
  for (Reader reader(bytes); reader.has_more();) {
    auto &[position, extract] = readings[reader.list<std::string>()];
    position = reader.value<Reading::Position>();
    extract.cursor = reader.value<Cursor>();
    extract.events = reader.list<std::vector<Event>>();
    extract.names.resize(reader.value<uint16_t>());
    for (std::string &name : extract.names) name = reader.list<std::string>();
  }
  return readings;
}

void store_readings(std::string_view slot, const Readings &readings) {
  Writer writer;
  for (const auto &[path, reading] : readings) {
    writer.list(path);
    writer.value(reading.position);
    writer.value(reading.extract.cursor);
    writer.list(reading.extract.events);
    writer.value(static_cast<uint16_t>(reading.extract.names.size()));
    for (const std::string &name : reading.extract.names) writer.list(name);
  }
  cache_bytes(slot, layout(), std::move(writer.bytes));
}

}  // namespace cowork::logs
