#include "settings.hpp"

#include <algorithm>
#include <map>
#include <mutex>

#include "base/digest.hpp"
#include "base/files.hpp"
#include "base/json_parse.hpp"
#include "base/stamp.hpp"
#include "base/text.hpp"
#include "database.hpp"
#include "envelope.hpp"
#include "setup/cache.hpp"

namespace cowork::cowork_os {
namespace {

Path machine_id_file(const Path &profile) { return profile / ".cowork-machine-id"; }

struct Row {
  std::string stored, checksum;
  Problem fault;
};

std::optional<Row> read_row(Database &database, std::string_view category) {
  try {
    Rows found = database.query("SELECT encrypted_data, checksum FROM secure_settings WHERE category = ?1");
    if (!found.with(category).next()) return std::nullopt;
    return Row{std::string(found.text(0)), std::string(found.text(1))};
  } catch (const TooLarge &error) {
    return Row{.fault = error.problem()};
  }
}

std::optional<Row> stored_row(const Path &profile, std::string_view category) {
  static std::mutex mutex;
  static Path read_from;
  static Dependencies rests_on;
  // Opening the database costs more than all else that a plugin does, so each opening also reads
  // the rows that every card needs, and those that were asked for before.
  static std::map<std::string, std::optional<Row>> rows = {{"llm", {}}, {"mcp", {}}, {"skills", {}}};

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
  Json value = parse_json(text, {JsonSyntax::foreign});
  if (!value.is_object()) throw Error("the row holds no JSON object");
  return value;
}

/// Thrown past the caches, which must never keep a failure.
struct Unreadable : Error {
  Unreadable(const Problem &problem, bool sealed) : Error(problem), is_sealed(sealed) {}
  bool is_sealed;
};

Json read_value(const Path &profile, std::string_view category, const Derive &derive,
                const std::function<Json(const Row &)> &read) {
  const auto row = stored_row(profile, category);
  if (!row) return derive({});
  const std::string subject = concat(Database::file_in(profile), ": the ", category, " settings ");
  if (row->stored.starts_with("os:"))
    throw Unreadable(Problem(subject, "are sealed by the system keychain, which only CoWork can open"), true);
  try {
    if (!row->fault.empty()) throw Error(row->fault);
    return read(*row);
  } catch (const Error &error) {
    throw Unreadable(Problem(subject, "cannot be read: ", error.problem()), false);
  }
}

Setting setting_from(const std::function<Json()> &read) {
  try {
    return {.value = read()};
  } catch (const Unreadable &fault) {
    return {.problem = fault.problem(), .is_sealed = fault.is_sealed};
  }
}

Json derived_from(const Row &row, const Path &profile, const Derive &derive) {
  const Json unsealed = unseal(row, profile);
  return derive(unsealed);
}

}  // namespace

Setting unsealed_setting(const Path &profile, std::string_view category, const Derive &derive) {
  return setting_from([&] {
    return read_value(profile, category, derive, [&](const Row &row) { return derived_from(row, profile, derive); });
  });
}

Setting derived_setting(const Path &profile, std::string_view category, std::string_view purpose,
                        const Derive &derive) {
  const auto cached_by_content = [&](const Row &row) {
    return cached(concat(purpose, ' ', profile), concat(machine_id(profile), ' ', row.checksum, ' ', row.stored),
                  [&] { return derived_from(row, profile, derive); });
  };
  return setting_from([&] {
    return cached_until_written(profile, purpose, concat(stamp_of(machine_id_file(profile).c_str())),
                                [&] { return read_value(profile, category, derive, cached_by_content); });
  });
}

Diagnosis diagnose_setting(const Path &profile, std::string_view category) {
  const Setting present = derived_setting(profile, category, concat("readable ", category),
                                          [](JsonView row) { return Json(row.exists()); });
  const std::string subject = concat(category, " settings");
  if (present.readable()) return {subject, present.value.is_true() ? "read" : "absent, so CoWork's defaults apply"};
  return {subject, present.problem.cause,
          present.is_sealed ? "give the same facts in the config"
                            : "restore .cowork-machine-id, or save these settings again in CoWork"};
}

std::vector<Path> settings_files(const Path &profile) {
  const auto [file, log] = Database::files_in(profile);
  return {file, log, machine_id_file(profile)};
}

}  // namespace cowork::cowork_os
