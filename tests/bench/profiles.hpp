#pragma once

#include <random>

#include "bench/measure.hpp"

namespace cowork::bench {

struct Size {
  std::string_view name;
  int skills, connectors, tools, usage_rows, catalog_entries;
};
inline constexpr Size small{"small", 10, 2, 20, 1000, 30};
inline constexpr Size usual{"usual", 1000, 20, 1000, 100'000, 300};
inline constexpr Size large{"ten-times", 10'000, 200, 10'000, 1'000'000, 3000};

/// Sealed settings, skills of both kinds, a catalog, and a history of 20 calls a task. One task in
/// a thousand is on "rare-model", and the rest on the default model or a local one.
void generate_profile(const TestProfile &profile, const Size &size, unsigned seed);

/// CoWork's real profile, with its installation.
void copy_real_profile(const TestProfile &profile);
/// The same with all packs, and with `os:` rows of the kind that needs no keyring.
void copy_desktop_profile(const TestProfile &profile);

/// Makes the database look an hour old, as that of a CoWork that is not running.
void let_rest(const TestProfile &profile);
/// Makes it look just written, so that nothing can be answered from the cache by its stamp.
void touch_database(const TestProfile &profile);

}  // namespace cowork::bench
