#pragma once

#include <array>
#include <functional>
#include <memory>
#include <optional>

#include "base/json.hpp"

namespace cowork::cowork_os {

/// A value is past the limit for a settings row.
struct TooLarge : Error {
  using Error::Error;
};

/// A query's rows, one at a time. Texts are valid until the next step.
class Rows {
 public:
  Rows() = default;
  Rows(const Rows &) = delete;
  Rows &operator=(const Rows &) = delete;
  virtual ~Rows() = default;

  /// Starts again with a text or number for ?1, ?2, ...
  template <typename... Values>
  Rows &with(const Values &...values) {
    restart();
    int index = 0;
    (bind(++index, values), ...);
    return *this;
  }
  virtual bool next() = 0;
  [[nodiscard]] virtual std::string_view text(int column) const = 0;
  [[nodiscard]] virtual int64_t integer(int column) const = 0;
  [[nodiscard]] virtual double real(int column) const = 0;

 private:
  virtual void restart() = 0;
  virtual void bind(int index, std::string_view text) = 0;
  virtual void bind(int index, int64_t number) = 0;
};

/// CoWork's database, which is only ever read.
class Database {
 public:
  Database() = default;
  Database(const Database &) = delete;
  Database &operator=(const Database &) = delete;
  virtual ~Database() = default;

  static constexpr std::string_view file_name = "cowork-os.db";
  static Path file_in(const Path &profile) { return profile / file_name; }
  static bool exists_in(const Path &profile);
  /// The files that a commit can change. The first may be a link, which can be pointed elsewhere.
  static std::array<Path, 2> files_in(const Path &profile);

  /// Runs `reader` on one consistent state. It runs again if CoWork wrote meanwhile, so it must
  /// start from nothing each time. Errors name the database.
  static void read(const Path &profile, const std::function<void(Database &)> &reader);

  virtual std::unique_ptr<Rows> query(const std::string &sql) = 0;
  bool has_table(std::string_view name);
};

/// The same for as long as the database is not written. Nothing if it was written too lately to tell.
std::optional<std::string> stamps_at_rest(const Path &profile);

/// Like cached(), for a result that comes from a profile's database, for as long as that is not written.
/// Merely opening it takes a third of a run, since SQLite must parse CoWork's 790 schema objects.
Json cached_until_written(const Path &profile, std::string_view slot, std::string_view other_inputs,
                          const std::function<Json()> &compute);

}  // namespace cowork::cowork_os
