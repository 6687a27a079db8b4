#pragma once

#include "base/json.hpp"

namespace cowork {

/// A catalog of LiteLLM, models.dev or an agent, in the shape of prices.toml. An unusable entry is {}.
/// Throws if it has no price at all.
Json in_own_shape(const JsonView &catalog);

}  // namespace cowork
