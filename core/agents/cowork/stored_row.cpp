#include "stored_row.hpp"

#include <algorithm>
#include <map>
#include <mutex>

#include "base/stamp.hpp"
#include "database.hpp"

namespace cowork::cowork_os {
namespace {

std::optional<StoredRow> read_row(Database &database, std::string_view category) {
  try {
    const auto found = database.query("SELECT encrypted_data, checksum FROM secure_settings WHERE category = ?1");
    if (!found->with(category).next()) return std::nullopt;
    return StoredRow{std::string(found->text(0)), std::string(found->text(1))};
  } catch (const TooLarge &error) {
    return StoredRow{.fault = error.problem()};
  }
}

}  // namespace

std::optional<StoredRow> stored_row(const Path &profile, std::string_view category) {
  static std::mutex mutex;
  static Path read_from;
  static Dependencies rests_on;
  // Opening the database costs more than all else that a plugin does, so each opening also reads
  // the rows that every card needs, and those that were asked for before.
  static std::map<std::string, std::optional<StoredRow>> rows = {
      {"builtintools", {}}, {"llm", {}}, {"mcp", {}}, {"permissions", {}}, {"plugin-packs", {}}, {"skills", {}}};

  const std::scoped_lock lock(mutex);
  const auto [asked, is_new] = rows.try_emplace(std::string(category));
  if (is_new || read_from != profile || rests_on.changed()) {
    read_from.clear();
    rests_on = {};
    std::ranges::for_each(Database::files_in(profile), rests_on.watch());
    Database::read(profile, [](Database &database) {
      for (auto &[name, row] : rows) row = read_row(database, name);
    });
    read_from = profile;
  }
  return asked->second;
}

}  // namespace cowork::cowork_os
