#pragma once

#include <functional>

#include "base/json.hpp"

namespace cowork {

/// What `compute` gave the last time `slot` was filled from `inputs` by this version, or else its
/// result now. A slot holds one value, so the cache does not grow. `inputs` are stored only as a
/// hash, and the value must hold no secret. A missing, damaged or unwritable cache costs only time.
Json cached(std::string_view slot, std::string_view inputs, const std::function<Json()> &compute);

/// The same for a result that comes from a profile's database, for as long as that is not written.
/// Merely opening it takes a third of a run, since SQLite must parse CoWork's 790 schema objects.
Json cached_until_written(const Path &profile, std::string_view slot, std::string_view other_inputs,
                          const std::function<Json()> &compute);

}  // namespace cowork
