#include "profile/settings.hpp"

#include <map>
#include <mutex>

#include "base/digest.hpp"
#include "base/files.hpp"
#include "base/json_parse.hpp"
#include "base/text.hpp"
#include "profile/cache.hpp"
#include "profile/database.hpp"
#include "profile/envelope.hpp"

namespace cowork {
namespace {

Path machine_id_file(const Path &profile) { return profile / ".cowork-machine-id"; }

struct Row {
  std::string stored, checksum;
};

/// Plugins ask side by side, and opening the database costs more than all else they do.
std::optional<Row> stored_row(const Path &profile, std::string_view category) {
  static std::mutex mutex;
  static Path read_from;
  static Dependencies rests_on;
  static std::map<std::string, Row, std::less<>> rows;

  const std::scoped_lock lock(mutex);
  if (read_from != profile || rests_on.changed()) {
    read_from.clear();
    rests_on = {};
    for (const Path &file : Database::files_in(profile)) rests_on.add(file);
    Database::read(profile, [](Database &database) {
      rows.clear();
      Rows found = database.query(
          "SELECT category, encrypted_data, checksum FROM secure_settings "
          "WHERE category IN ('controlplane', 'llm', 'mcp', 'skills')");
      while (found.next()) rows.emplace(found.text(0), Row{std::string(found.text(1)), std::string(found.text(2))});
    });
    read_from = profile;
  }
  const auto row = rows.find(category);
  return row == rows.end() ? std::nullopt : std::optional(row->second);
}

std::string machine_id(const Path &profile) {
  const std::string id(trim(read_file(machine_id_file(profile), limits::kib).value_or("")));
  // What CoWork used where it could not make the file.
  return id.empty() ? concat(profile, ':', machine_id_file(profile), ":cowork-os-secure-settings-fallback-v2") : id;
}

Json unseal(const Row &row, const Path &profile) {
  const std::string text =
      Envelope::wraps(row.stored) ? Envelope::parse(row.stored).open(machine_id(profile)) : row.stored;
  if (row.checksum != sha256_hex(row.stored) && row.checksum != sha256_hex(text))
    throw Error("the row's checksum is wrong");
  Json value = parse_json(text);
  if (!value.is_object()) throw Error("the row holds no JSON object");
  return value;
}

Setting read_setting(const Path &profile, std::string_view category, const std::function<Json(const Row &)> &read) {
  const auto row = stored_row(profile, category);
  if (!row) return {.value = Json::object()};
  const std::string subject = concat(Database::file_in(profile), ": the ", category, " settings ");
  if (row->stored.starts_with("os:")) {
    return {.state = Setting::State::sealed,
            .problem = subject + "are sealed by the system keychain, which only CoWork can open"};
  }
  try {
    return {.state = Setting::State::read, .value = read(*row)};
  } catch (const Error &error) {
    return {.state = Setting::State::damaged, .problem = concat(subject, "cannot be read: ", error.what())};
  }
}

}  // namespace

Setting unsealed_setting(const Path &profile, std::string_view category) {
  return read_setting(profile, category, [&](const Row &row) { return unseal(row, profile); });
}

Setting derived_setting(const Path &profile, std::string_view category, std::string_view purpose,
                        const std::function<Json(JsonView)> &derive) {
  Json known = cached_until_written(profile, purpose, concat(stamp_of(machine_id_file(profile).c_str())), [&] {
    Setting setting = read_setting(profile, category, [&](const Row &row) {
      return cached(concat(purpose, ' ', profile), concat(machine_id(profile), ' ', row.checksum, ' ', row.stored),
                    [&] { return derive(unseal(row, profile)); });
    });
    if (setting.state == Setting::State::absent) setting.value = derive(setting.value);
    return Json::object({{"state", static_cast<int>(setting.state)},
                         {"value", std::move(setting.value)},
                         {"problem", setting.problem}});
  });
  return {static_cast<Setting::State>(known["state"].integer().value_or(0)), known.take("value"),
          known["problem"].string()};
}

std::vector<Path> settings_files(const Path &profile) {
  const auto [file, log] = Database::files_in(profile);
  return {file, log, machine_id_file(profile)};
}

}  // namespace cowork
