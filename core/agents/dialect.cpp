#include "agents/dialect.hpp"

#include "claude_code/claude_code.hpp"
#include "codex/codex.hpp"
#include "embedded/clients_review.hpp"
#include "gemini_cli/gemini_cli.hpp"

namespace cowork {

JsonView Dialect::client() const { return mcp_clients::clients().find("name", table["client"].text()); }

std::span<const Dialect> dialects() {
  static const Json clients = parse_json(embedded::clients_review);
  static const std::vector<Dialect> all = [] {
    std::vector<Dialect> rows = {claude_code::dialect(), codex::dialect(), gemini_cli::dialect()};
    for (const JsonView table : clients["client"].items()) rows.push_back({table});
    return rows;
  }();
  return all;
}

}  // namespace cowork
