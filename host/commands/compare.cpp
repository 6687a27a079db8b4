#include <deque>

#include "base/parallel.hpp"
#include "card/merge.hpp"
#include "cli/console.hpp"
#include "cli/stop_signal.hpp"
#include "commands/card_source.hpp"
#include "commands/commands.hpp"
#include "views/views.hpp"

namespace cowork {
namespace {

/// One row for each of `ids`. One whose card cannot be had is a row too.
int print_table(const Invocation &invocation, std::string_view heading, const std::vector<std::string> &ids,
                const std::function<Json(size_t)> &row_of) {
  constexpr size_t most_at_once = 8;
  std::vector<Json> rows(ids.size());
  side_by_side(ids.size(), most_at_once, [&](size_t i) {
    try {
      rows[i] = row_of(i);
    } catch (const Error &error) {
      rows[i] = Json::object({{"id", ids[i]}, {"error", error.what()}});
    }
  });
  end_if_stopped();
  console::print_result(invocation.wants_json(), Json(rows), table_view(rows, heading));
  return std::ranges::all_of(rows, [](const Json &row) { return row["error"].is_null(); }) ? exit_done : exit_said_no;
}

/// {costUsd, complete}, or null if it is not known.
Json recent_spending(const Setup &setup, CallOptions options) {
  options.on_message = [](const Event &event) {
    if (const auto *step = std::get_if<Progress>(&event)) console::progress(step->done, step->total, step->label);
  };
  const Json params = Json::object({{"days", 30}});
  const auto outcome = ask_provider(setup, "tasks.spent/1", params, options);
  if (outcome && outcome->failure && !options.cancelled())
    console::note(concat("the costs of ", setup.places.agent, " are not known: ", outcome->failure->detail));
  return outcome ? outcome->reply : Json();
}

}  // namespace

int list_agents(const Invocation &invocation) {
  read_agents_only_once();
  const auto found = agents_here(invocation.global);
  if (found.empty()) {
    console::print_result(
        invocation.wants_json(), Json::array(),
        concat("No agent was found. We looked for:\n  ", join(places_searched(invocation.global), "\n  "), '\n'));
    return exit_done;
  }
  const CallOptions options = until_stopped();
  std::deque<bool> has_warnings(found.size());
  const int status = print_table(invocation, "AGENT", each_of(found, &FoundAgent::id), [&](size_t i) {
    const Setup setup = load_setup(found[i].options);
    auto spent = std::async(std::launch::async, [&] { return recent_spending(setup, options); });
    const MergedCard card = merge_card(setup, contribute_all(setup, options));
    has_warnings[i] =
        std::ranges::any_of(card.reports, [](const Report &report) { return report.level != Report::Level::note; });
    Json row = summary_of(found[i].id, card.document);
    row.add("last30Days", spent.get());
    return row;
  });
  for (size_t i = 0; i < found.size(); ++i) {
    if (has_warnings[i])
      console::note(concat("there are warnings about ", found[i].id, ": see cowork-host doctor --agent ", found[i].id));
  }
  if (!invocation.wants_json())
    console::print(
        "\nThese are the settings' defaults, and the costs of all projects. For one agent in full:\n"
        "  cowork-host agent-card --agent ID --format text\n  cowork-host tasks stats --agent ID\n");
  return status;
}

int show_many(const Invocation &invocation) {
  if (invocation.format == "html" || invocation.options["all"].exists())
    throw Error("--all and --format html show one card", Remedy("name one source"));
  if (std::ranges::count(invocation.args, "-") > 1) throw Error("only one card can come from standard input");
  // A URL's query may hold a token.
  const auto ids = each_of(invocation.args, [](const std::string &source) {
    return contains(source, "://") ? source.substr(0, source.find('?')) : source;
  });
  return print_table(invocation, "CARD", ids, [&](size_t i) {
    const Json card = read_card(invocation.args[i]);
    return summary_of(ids[i], card);
  });
}

}  // namespace cowork
