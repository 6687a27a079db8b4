#pragma once

#include <cstddef>

// docs/limits.md states each of these to users.
namespace cowork::limits {

inline constexpr size_t kib = 1024;
inline constexpr size_t mib = 1024 * kib;

inline constexpr int json_depth = 64;
// Members are found by walking, so comparing two objects takes the square of this.
inline constexpr size_t json_members = 20'000;
// Each takes 16 bytes or more in memory, and may take only two in the text.
inline constexpr size_t json_values = 2'000'000;
inline constexpr size_t toml_line_bytes = 16 * kib;
inline constexpr size_t config_bytes = 1 * mib;
inline constexpr size_t settings_row_bytes = 64 * mib;
inline constexpr size_t state_bytes = 32 * mib;

inline constexpr size_t manifest_bytes = 4 * mib;
inline constexpr size_t skill_header_bytes = 64 * kib;
inline constexpr int skill_header_depth = 16;
inline constexpr int skill_folder_depth = 8;
inline constexpr size_t folder_entries = 100'000;
inline constexpr size_t card_skills = 200;

inline constexpr size_t catalog_bytes = 32 * mib;
inline constexpr size_t history_bytes = 256 * mib;
inline constexpr size_t history_line_bytes = 64 * kib;
inline constexpr size_t log_line_bytes = 128 * mib;
inline constexpr size_t log_names = 4096;
inline constexpr size_t log_name_bytes = 4 * kib;
inline constexpr size_t cache_bytes = 1024 * mib;

inline constexpr size_t third_party_plugins = 100;
inline constexpr size_t plugin_reply_bytes = 8 * mib;
// The card wraps a reply in a few levels, and must itself stay within json_depth.
inline constexpr int plugin_reply_depth = 56;
inline constexpr size_t plugin_messages = 100;

inline constexpr size_t import_bytes = 32 * mib;
inline constexpr size_t agent_state_bytes = 256 * mib;
inline constexpr size_t digest_entries = 2000;
inline constexpr size_t digest_bytes = 32 * mib;
inline constexpr size_t tool_description_bytes = 2000;
inline constexpr size_t connectors = 1000;
inline constexpr size_t connector_tools = 10'000;
inline constexpr size_t connector_pages = 1000;
inline constexpr size_t connector_message_bytes = 16 * mib;
inline constexpr size_t connector_listing_bytes = 64 * mib;

inline constexpr size_t review_file_bytes = 32 * mib;
inline constexpr size_t review_entries = 2000;
inline constexpr size_t inline_commands = 200;
inline constexpr size_t review_files = 200'000;

inline constexpr size_t card_bytes = 32 * mib;
inline constexpr size_t card_signatures = 16;
inline constexpr size_t key_bytes = 1 * mib;
inline constexpr int redirects = 5;

}  // namespace cowork::limits
