#pragma once

#include "base/json.hpp"
#include "profile/tool_risk.hpp"

namespace cowork {

/// Reduces tool definitions to what may be stored: {digest, tools: [{name, readOnlyHint, destructiveHint}]},
/// an unstated hint being absent. Tools with no name are counted in `nameless`; of two with one
/// name the first stays.
Json summarise_tools(JsonView definitions);

/// Whether a tool's x-mcp-header marks are sound. The stateless revision has clients drop it if not.
bool has_sound_header_marks(JsonView definition);

}  // namespace cowork
