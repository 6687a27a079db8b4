#include "settings.hpp"

#include "base/digest.hpp"
#include "base/files.hpp"
#include "base/json_parse.hpp"
#include "base/stamp.hpp"
#include "base/text.hpp"
#include "base/unicode.hpp"
#include "database.hpp"
#include "envelope.hpp"
#include "keychain.hpp"
#include "safe_storage.hpp"
#include "setup/cache.hpp"

namespace cowork::cowork_os {
namespace {

Path machine_id_file(const Path &profile) { return profile / ".cowork-machine-id"; }
Path data_key_file(const Path &profile) { return profile / "safe-storage-key.json"; }

std::string machine_id(const Path &profile) {
  const std::string id(trim(read_file(machine_id_file(profile), limits::kib).value_or("")));
  // What CoWork used where it could not make the file.
  return id.empty() ? concat(profile, ':', machine_id_file(profile), ":cowork-os-secure-settings-fallback-v2") : id;
}

std::string sealed_data_key(const Path &profile) {
  if (const auto row = stored_row(profile, "__safe_storage_data_key__"); row && row->stored.starts_with("key:"))
    return row->stored.substr(4);
  const auto file = read_json_file(data_key_file(profile), limits::kib, {JsonSyntax::foreign});
  if (!file) throw Error("the profile's data key is missing", Remedy("restore ", data_key_file(profile)));
  return (*file)["sealed"].string();
}

/// The keychain did not open something.
struct Sealed : Error {
  using Error::Error;
};

/// Thrown past the caches, which must never keep a failure.
struct Unreadable : Error {
  Unreadable(const Problem &problem, bool sealed) : Error(problem), is_sealed(sealed) {}
  bool is_sealed;
};

Json read_value(const Path &profile, std::string_view category, const Derive &derive,
                const std::function<Json(const StoredRow &)> &read) {
  const auto row = stored_row(profile, category);
  if (!row) return derive({});
  const std::string subject = concat(Database::file_in(profile), ": the ", category, " settings ");
  try {
    if (!row->fault.empty()) throw Error(row->fault);
    return read(*row);
  } catch (const Sealed &error) {
    throw Unreadable(Problem(subject, "are ", error.problem()), true);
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

bool is_json_object(std::string_view text) {
  return trim(text).starts_with('{') && try_parse_json(text, {JsonSyntax::foreign});
}

}  // namespace

std::vector<Path> Settings::files_in(const Path &profile) {
  const auto [file, log] = Database::files_in(profile);
  return {file, log, machine_id_file(profile), data_key_file(profile)};
}

std::string Settings::open_by_keychain(std::string_view base64, bool (*is_plausible)(std::string_view)) const {
  try {
    if (!may_use_keychain_)
      throw Error("the config forbids asking it", Remedy("remove keychain = false under [cowork]"));
    return SafeStorage{keychain_password, [&] { return sealed_data_key(profile_); }}.open(base64, is_plausible);
  } catch (const Error &error) {
    throw Sealed("sealed by the system keychain, and ", error.problem());
  }
}

Json Settings::unseal(const StoredRow &row) const {
  std::string text = row.stored;
  if (Envelope::wraps(row.stored)) text = Envelope::parse(row.stored).open(machine_id(profile_));
  if (row.stored.starts_with("os:")) text = open_by_keychain(row.stored.substr(3), is_json_object);
  if (row.checksum != sha256_hex(row.stored) && row.checksum != sha256_hex(text))
    throw Error("the row's checksum is wrong");
  Json value = parse_json(text, {JsonSyntax::foreign});
  if (!value.is_object()) throw Error("the row holds no JSON object");
  return value;
}

Json Settings::with_strings_opened(JsonView value) const {
  constexpr std::string_view mark = "encrypted:";
  const std::string_view rest = value.text().starts_with(mark) ? value.text().substr(mark.size()) : "";
  if (SafeStorage::has_sealed(rest)) return open_by_keychain(rest, is_utf8);
  return with_each_part(value, [&](JsonView part) { return with_strings_opened(part); });
}

Setting Settings::unsealed(std::string_view category, const Derive &derive) const {
  return setting_from([&] {
    return read_value(profile_, category, derive, [&](const StoredRow &row) {
      const Json value = unseal(row);
      return derive(value);
    });
  });
}

Setting Settings::derived(std::string_view category, std::string_view purpose, const Derive &derive) const {
  // What the keychain once opened must not outlast the config's ban.
  const auto *ban = may_use_keychain_ ? "" : "no keychain ";
  const auto cached_by_content = [&](const StoredRow &row) {
    return cached(concat(purpose, ' ', profile_), concat(ban, machine_id(profile_), ' ', row.checksum, ' ', row.stored),
                  [&] {
                    const Json value = unseal(row);
                    return derive(value);
                  });
  };
  return setting_from([&] {
    return cached_until_written(profile_, purpose, concat(ban, stamp_of(machine_id_file(profile_).c_str())),
                                [&] { return read_value(profile_, category, derive, cached_by_content); });
  });
}

Diagnosis Settings::diagnose(std::string_view category) const {
  const std::string subject = concat(category, " settings");
  const auto is_there = [](JsonView values) { return Json(values.exists()); };
  const auto row = stored_row(profile_, category);
  // The cache would hide a keyring that no longer answers.
  const Setting present =
      row && row->stored.starts_with("os:") ? unsealed(category, is_there) : derived(category, subject, is_there);
  if (present.readable()) return {subject, present.value.is_true() ? "read" : "absent, so CoWork's defaults apply"};
  return {subject, present.problem.cause,
          present.is_sealed ? present.problem.remedy
                            : "restore .cowork-machine-id, or save these settings again in CoWork"};
}

}  // namespace cowork::cowork_os
