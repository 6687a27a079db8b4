#include "visit.hpp"

#include "agents/tool_list.hpp"
#include "base/text.hpp"
#include "base/unicode.hpp"
#include "session.hpp"
#include "store.hpp"

namespace cowork {
namespace {

// A server that announces a change after each listing must not keep us busy.
constexpr auto shortest_gap = 500ms;
// For servers that announce nothing, and connections that died without a word.
constexpr auto longest_gap = 30s;

ToolList storable(Session::Listing &listing, const Secrets &secrets) {
  ToolList list = std::move(listing.tools).finish(now_epoch_ms());
  for (ToolList::Tool &tool : list.tools) {
    tool.description = secrets.hide(tool.description);
    const std::string listed = std::exchange(tool.name, secrets.hide_credentials(tool.name));
    if (tool.name != listed)
      listing.warnings.emplace_back("a tool's name holds one of its credentials, which is hidden");
  }
  return list;
}

/// Runtimes end a crash report with a stack trace, so the first line that names an error says the most.
std::string line_with_the_error(std::string_view words) {
  const auto lines = split(trim(words), '\n');
  for (const std::string_view line : lines) {
    if (contains(ascii_lower(line), "error:")) return clip(line, 300);
  }
  return clip(lines.back(), 300);
}

void stay_with(const Request &request, const ConnectorDefinition &connector, Stay stay,
               const std::function<bool()> &cancelled, Secrets &secrets, VisitResult &result) {
  const ConnectorStore store(request, connector);
  const auto warn = [&](const Problem &problem) { request.warn(Problem("connector ", connector.name, ": ", problem)); };
  Session session(resolve_endpoint(connector, secrets, warn), cancelled);
  session.connect();
  std::optional<Presence> live;
  Clock::time_point stored_at;
  for (std::string stored_digest;;) {
    Session::Listing listing = session.list_tools();
    const ToolList list = storable(listing, secrets);
    result.was_listed = true;
    if (stay == Stay::connected && !live) {
      live = store.mark_live();
      session.subscribe();
    }
    const bool changed = list.digest != stored_digest;
    stored_digest = list.digest;
    result.tools = list.tools.size();
    // An unchanged list too, now and then, so that its age is true once the watcher is gone.
    if (changed || Clock::now() - stored_at >= longest_gap) {
      store.save_list(list);
      stored_at = Clock::now();
    }
    if (changed) {
      for (const std::string &warning : listing.warnings) warn(Problem(secrets.hide(warning)));
      if (live) request.note(concat("connector ", connector.name, ": live, with ", counted(result.tools, "tool")));
    }
    if (!live) break;
    session.wait_for_change(Clock::now() + shortest_gap, Clock::now() + longest_gap);
  }
  session.close();
}

}  // namespace

VisitResult visit_connector(const Request &request, const ConnectorDefinition &connector, Stay stay,
                            const std::function<bool()> &cancelled) {
  VisitResult result;
  Secrets secrets;
  try {
    stay_with(request, connector, stay, cancelled, secrets, result);
    return result;
  } catch (const Fault &fault) {
    result.fault = fault;
  } catch (const std::exception &error) {
    result.fault = Fault(secrets.hide_credentials(error.what()));
  }
  const std::string words = line_with_the_error(secrets.hide(result.fault->servers_words.substr(0, 64 * limits::kib)));
  result.message = concat(result.fault->what(), words.empty() ? "" : " (it said: " + words + ')');
  const auto has_tilde = [](const std::string &arg) { return arg.starts_with("~/"); };
  if (result.fault->kind == Fault::Kind::ended && !connector.connection.variables.has("~") &&
      std::ranges::any_of(connector.connection.args, has_tilde))
    result.message += "; an argument starts with ~, which only a shell expands, so write the full path";
  if (!cancelled()) ConnectorStore(request, connector).save_failure(*result.fault);
  return result;
}

}  // namespace cowork
