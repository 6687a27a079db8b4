#pragma once

#include "base/json.hpp"

namespace cowork {

/// From CoWork's `llm` settings, and with no secret or address in it:
///   {provider, models: {PROVIDER: {model, unpriced}}}
/// `models` has the chosen provider, and each other one that has settings.
/// `unpriced` says why no list price applies, if so.
Json chosen_models(JsonView settings, bool old_release);

bool is_local_provider(std::string_view provider);

}  // namespace cowork
