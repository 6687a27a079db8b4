#pragma once

#include "agents/connector.hpp"

namespace cowork {

// How other clients turn servers and tools off. Their keys do not clash, so all are honoured everywhere.

bool is_switched_off(JsonView entry);

/// The flags and tool lists in a server's own entry. Throws if a flag is neither true nor false.
void apply_own_switches(JsonView entry, ConnectorDefinition &connector);

/// Those that `document`, read from `file`, keeps outside the entries.
void apply_file_switches(const Path &file, JsonView document, ConnectorDefinition &connector);

/// For a file that cannot be read: holds back a connector that it might have switched off.
void apply_unread_switches(const Path &file, ConnectorDefinition &connector);

/// Whether a file with no servers is one of those that hold only switches.
bool holds_switches(const Path &file, JsonView document);

}  // namespace cowork
