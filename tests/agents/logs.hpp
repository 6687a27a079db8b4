#pragma once

#include "agents/workplace.hpp"
#include "support/log_lines.hpp"

namespace cowork::test {

/// An agent's user, with logs of any project.
struct LogKeeper : Workplace {
  explicit LogKeeper(const std::string &agents_id) : Workplace(agents_id) {
    logs = home / (agent == "codex"        ? ".codex/sessions/2026/09/21"
                   : agent == "gemini-cli" ? ".gemini/tmp/shop/chats"
                                           : ".claude/projects/-work-shop");
  }

  /// The lines are made in their order, which those of a function's arguments are not.
  Path add_log(const std::string &name, std::initializer_list<std::string> lines) const {
    return write(logs / name, join(lines, ""));
  }
  void configure_agent(std::string_view toml) const {
    write(home / ".config/cowork-host" / agent / "config.toml", toml);
  }

  Run tasks(Args args) const {
    args.insert(args.begin(), "tasks");
    args.insert(args.end(), {"--agent", agent});
    return run(args);
  }
  [[nodiscard]] Json stats(const std::string &by = "task") const {
    return tasks({"stats", "--json", "--by", by}).json();
  }

  /// "STATUS MODEL INPUT" of each task, with commas between them.
  [[nodiscard]] std::string outline() const {
    std::vector<std::string> rows;
    for (const Json all = stats(); const JsonView row : all["rows"].items())
      rows.push_back(
          concat(row["status"].text_or("-"), ' ', row["model"].text_or("-"), ' ', compact_json(row["inputTokens"])));
    return join(rows, ", ");
  }

  Path logs;
};

/// The member `key` of each row, as JSON, with spaces between them.
inline std::string column(const JsonView &stats, std::string_view key) {
  std::vector<std::string> cells;
  for (const JsonView row : stats["rows"].items())
    cells.push_back(row[key].is_string() ? row[key].string() : compact_json(row[key]));
  return join(cells, " ");
}

}  // namespace cowork::test
