#pragma once

#include "client_file.hpp"

namespace cowork::mcp_clients {

/// Files of one client, the lowest scope first.
using Files = std::vector<const ClientFile *>;

/// Sets `server.connector` from its entry alone. Throws if that is malformed.
void define_connector(Server &server, std::vector<Report> &reports);

/// Whether the entry says so, in any client's way.
bool is_meant_to_be_off(JsonView entry);

// The switches and tool filters that a client keeps outside the entries. `files` are those that it
// reads when it runs `server` in one project.

void apply_claude_code(const Files &files, Server &server);
void apply_codex(const Files &files, Server &server);
void apply_gemini_cli(const Files &files, Server &server);
void apply_opencode(const Files &files, Server &server);
void apply_zed(const Files &files, Server &server);

bool is_claude_settings(const ClientFile &file);
/// Throws wherever Claude Code would ignore the whole file.
Json parse_claude_settings(std::string_view text);
bool has_claude_switches(JsonView document);
/// Why Claude Code ignores the entry; empty if it does not.
Problem why_claude_ignores(const Server &server);

}  // namespace cowork::mcp_clients
