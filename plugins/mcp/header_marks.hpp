#pragma once

#include "base/json.hpp"

namespace cowork {

/// Whether a tool's x-mcp-header marks are sound. The stateless revision has clients drop it if not.
bool has_sound_header_marks(JsonView definition);

}  // namespace cowork
