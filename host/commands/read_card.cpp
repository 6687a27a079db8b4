#include <future>

#include "base/files.hpp"
#include "card/details.hpp"
#include "card/merge.hpp"
#include "card/schemas.hpp"
#include "card/signing.hpp"
#include "cli/console.hpp"
#include "cli/stop_signal.hpp"
#include "commands/card_source.hpp"
#include "commands/commands.hpp"
#include "views/views.hpp"

namespace cowork {
namespace {

void print_as_asked(const Invocation &invocation, const JsonView &card) {
  if (invocation.wants_json()) {
    console::print_json(card);
  } else if (invocation.format == "html") {
    console::print_verbatim(html_view(card));
  } else {
    console::print_verbatim(
        text_view(card, {invocation.options["all"].exists(), console::takes_colour(), console::columns()}));
  }
}

}  // namespace

Json current_card(const GlobalOptions &options, bool with_details) {
  read_agents_only_once();
  const Setup setup = load_setup(options);
  // OpenSSL takes a while to start, which need not wait for the card.
  const auto when = is_present(signing_key_file(setup)) ? std::launch::async : std::launch::deferred;
  auto reading_key = std::async(when, [&] { return signing_key(setup); });
  const Contributions contributions = contribute_all(setup, until_stopped());
  end_if_stopped();
  auto [card, reports] = merge_card(setup, contributions);
  console::report(reports);
  if (with_details) {
    const Json details = collect_details(setup, until_stopped());
    end_if_stopped();
    add_details(card, details, setup.places.project);
  }
  if (const auto key = reading_key.get()) sign_card(card, *key);
  return std::move(card);
}

int print_card(const Invocation &invocation) {
  print_as_asked(invocation, current_card(invocation.global, invocation.options["details"].exists()));
  return exit_done;
}

int show_card(const Invocation &invocation) {
  if (invocation.args.size() > 1) return show_many(invocation);
  const Json card = read_card(invocation.args.front());
  if (!card_schema().violations(card).empty()) {
    console::warn("this is not a valid A2A 1.0 card, so parts of it may not be shown; `agent-card validate` says why");
  }
  print_as_asked(invocation, card);
  return exit_done;
}

}  // namespace cowork
