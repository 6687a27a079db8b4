#include "stored_readings.hpp"

#include "base/packing.hpp"
#include "setup/cache.hpp"

namespace cowork::logs {
namespace {

std::string layout() {
  constexpr int rules = 2;  // goes up when a format makes other events of the same lines
  return concat(rules, ' ', sizeof(Event), ' ', sizeof(Cursor), ' ', sizeof(Reading::Position));
}

}  // namespace

StoredReadings load_readings(std::string_view slot) {
  StoredReadings stored{.file = cached_bytes(slot, layout()).value_or(MappedFile())};
  for (Unpacker reader(stored.file.bytes); reader.has_more();) {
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
  Packer writer;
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
