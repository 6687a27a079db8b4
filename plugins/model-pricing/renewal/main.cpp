// renew-prices TABLE CATALOG DATE [SELLER/ID...] rewrites prices.toml. scripts/renew-prices runs it.
#include <iostream>
#include <map>

#include "../catalog.hpp"
#include "base/files.hpp"
#include "base/iso_time.hpp"
#include "base/json_write.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"
#include "base/toml.hpp"
#include "base/wording.hpp"

namespace cowork {
namespace {

struct Row {
  std::string date, until;
  Rates rates;
};
using Rows = std::map<std::pair<std::string, std::string>, Row>;  // by seller and id

std::string inline_toml(JsonView value) {
  std::string parts;
  for (const JsonView item : value.items()) parts += concat("  ", inline_toml(item), ",\n");
  if (value.is_array()) return concat("[\n", parts, ']');
  for (const auto [key, member] : value.members())
    parts += concat(parts.empty() ? "" : ", ", key, " = ", inline_toml(member));
  if (value.is_object()) return concat("{ ", parts, " }");
  return value.number() ? number_text(*value.number()) : compact_json(value);
}

std::string toml_of(const Rows &rows) {
  std::map<std::string, std::string> sections;
  for (const auto &[key, row] : rows) {
    Json entry = Json::object();
    if (!row.until.empty()) entry.add("until", row.until);
    row.rates.add_to(entry, &RateName::in_table);
    sections[concat(key.first, '.', row.date)] +=
        concat(compact_json(Json(key.second)), " = ", inline_toml(entry), '\n');
  }
  std::string text;
  for (const auto &[name, lines] : sections) text += concat("\n[", name, "]\n", lines);
  return text;
}

void renew(const Path &file, const Path &catalog_file, const std::string &date, std::span<char *> additions) {
  const auto text = read_file(file, limits::config_bytes);
  const auto catalog = Catalog::read(catalog_file);
  if (!text || !catalog) throw Error(text ? catalog_file : file, ": no such file");
  if (date.size() != 10 || !parse_iso_time(date)) throw Error(date, " is no date", Remedy("write it as 2027-01-31"));

  Rows rows;
  for (const Json table = parse_toml(*text); const auto [seller, dates] : table.members()) {
    for (const auto [as_of, entries] : dates.members()) {
      for (const auto [id, entry] : entries.members()) {
        rows[{std::string(seller), std::string(id)}] = {std::string(as_of), entry["until"].string(),
                                                        Rates::from_json(entry, &RateName::in_table).value()};
      }
    }
  }
  for (const std::string_view name : additions) {
    const std::pair key(std::string(name.substr(0, name.find('/'))), std::string(name.substr(name.find('/') + 1)));
    if (!catalog->find(key.first, key.second))
      throw Error(catalog_file, " has no price for ", name, Remedy("write SELLER/ID"));
    rows.try_emplace(key);
  }

  size_t renewed = 0;
  for (auto &[key, row] : rows) {
    const auto found = catalog->find(key.first, key.second);
    if (!found) {
      std::cout << "kept     " << key.first << '/' << key.second << ", which the catalog lacks\n";
      continue;
    }
    const std::string as_of = found->as_of.empty() ? date : found->as_of;
    if (row.date > as_of) continue;
    const bool has_changed = row.rates.base.per_1m != found->rates.base.per_1m;
    if (has_changed) std::cout << "changed  " << key.first << '/' << key.second << '\n';
    // A catalog that still has an opening rate does not make it last longer.
    row = {as_of, has_changed ? "" : row.until, found->rates};
    ++renewed;
  }
  const auto mode = std::filesystem::status(file).permissions();
  write_file_atomically(file, text->substr(0, text->find("\n[")) + toml_of(rows));
  std::filesystem::permissions(file, mode);
  std::cout << "Renewed " << renewed << " of " << counted(rows.size(), "price") << ".\n";
}

}  // namespace
}  // namespace cowork

int main(int count, char **words) {
  try {
    if (count < 4) throw cowork::Error("it takes a table, a catalog and a date");
    cowork::renew(words[1], words[2], words[3], {words + 4, words + count});
    return 0;
  } catch (const std::exception &error) {
    std::cerr << "renew-prices: " << error.what() << '\n';
    return 2;
  }
}
