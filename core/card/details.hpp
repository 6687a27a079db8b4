#pragma once

#include "card/contribution.hpp"

namespace cowork {

/// Asks the bundled plugins for what the card's owner needs and the public must not see. Secrets are still in it.
Json collect_details(const Setup &setup, const CallOptions &options);

/// Adds them to `card` as an extension, with secrets masked and paths that start at the project or at ~.
void add_details(Json &card, JsonView details, const Path &project);

}  // namespace cowork
