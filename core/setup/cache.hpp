#pragma once

#include <functional>

#include "base/files.hpp"
#include "base/json.hpp"

namespace cowork {

/// What `compute` gave the last time `slot` was filled from `inputs` by this version, or else its
/// result now. A slot holds one value, so the cache does not grow. `inputs` are stored only as a
/// hash, and the value must hold no secret. A missing, damaged or unwritable cache costs only time.
/// `compute` must throw if it fails, so that a failure is never kept.
Json cached(std::string_view slot, std::string_view inputs, const std::function<Json()> &compute);

/// The two halves of that, for a value that is no JSON, or that is built on the last one.
std::optional<MappedFile> cached_bytes(std::string_view slot, std::string_view inputs);
void cache_bytes(std::string_view slot, std::string_view inputs, std::string bytes);

}  // namespace cowork
