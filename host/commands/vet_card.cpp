#include <algorithm>
#include <future>
#include <map>

#include "base/files.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"
#include "base/unicode.hpp"
#include "base/wording.hpp"
#include "card/diff.hpp"
#include "card/schemas.hpp"
#include "card/signing.hpp"
#include "card/validate.hpp"
#include "cli/console.hpp"
#include "commands/card_source.hpp"
#include "commands/commands.hpp"

namespace cowork {
namespace {

Validation validation_of(std::string_view bytes) {
  try {
    return validate_card(parse_card(bytes, JsonSyntax::strict));
  } catch (const Error &error) {
    return {.problems = {{"", error.what()}}};
  }
}

std::string verdict_text(const Verdict &verdict, const std::vector<std::string> &forms) {
  std::string text = verdict.failure.empty() ? concat("Verified with key ", verdict.key_id,
                                                      ". Payload forms that hold: ", join(forms, ", "), ".\n")
                                             : concat("Not verified: ", printable(verdict.failure), ".\n");
  if (!verdict.uncovered.empty())
    text += "The SDK form leaves these uncovered, and it cannot show that an empty member was removed:\n";
  // Hundreds of tools have the same null hint, so positions in a list are folded into one line.
  std::map<std::string, size_t> places;
  for (const auto &[pointer, has_content] : verdict.uncovered) {
    auto steps = split(pointer, '/');
    for (std::string_view &step : steps) {
      if (!has_content && !step.empty() && step.find_first_not_of("0123456789") == std::string_view::npos) step = "*";
    }
    ++places[printable(join(steps, "/")) + (has_content ? "  (unknown to A2A 1.0, and not empty)" : "")];
  }
  for (const auto &[place, count] : places)
    text += concat("  ", place, count > 1 ? concat("  (", count, " times)") : "", '\n');
  return text;
}

}  // namespace

int validate_source(const Invocation &invocation) {
  const Validation validation = validation_of(source_bytes(invocation.args.front()));
  const bool valid = validation.problems.empty();
  Json report = Json::object({{"valid", valid}});
  std::string text;
  for (const auto &[kind, findings] : {std::pair{"problem", &validation.problems}, {"note", &validation.notes}}) {
    Json entries = Json::array();
    for (const auto &[pointer, message] : *findings) {
      entries.push(Json::object({{"pointer", pointer}, {"message", message}}));
      text += printable(concat(kind, ": ", pointer, pointer.empty() ? "" : " ", message)) + '\n';
    }
    report.add(concat(kind, 's'), std::move(entries));
  }
  text += valid ? "A valid A2A 1.0 card.\n"
                : concat("Not a valid A2A 1.0 card: ", counted(validation.problems.size(), "problem"), ".\n");
  console::print_result(invocation.wants_json(), report, text);
  return valid ? exit_done : exit_said_no;
}

int diff_sources(const Invocation &invocation) {
  const auto &args = invocation.args;
  if (std::ranges::count(args, "-") == 2) throw Error("only one of the two cards can come from standard input");
  auto reading_new =
      args.size() == 2 ? std::async(std::launch::async, [&] { return read_card(args.back()); }) : std::future<Json>();
  const Json before = read_card(args.front());
  const JsonView old_details = params_of(before, details_uri);
  const Json after = reading_new.valid() ? reading_new.get() : current_card(invocation.global, old_details.exists());
  const bool compares_details = old_details.exists() && params_of(after, details_uri).exists();
  if (!compares_details && (old_details.exists() || params_of(after, details_uri).exists()))
    console::note("only one of the cards has details, so command lines, rules and hooks are not compared");
  else if (!compares_details && params_of(after, permissions_uri)["asks"].is_object())
    console::note("command lines, rules and hooks are compared only if the card was saved with --details");
  const size_t masked = compares_details ? masked_values_in(old_details) : 0;
  const auto changes = diff_cards(before, after);
  const auto risks = static_cast<size_t>(std::ranges::count_if(changes, &Change::raises_risk));

  Json entries = Json::array();
  std::string text;
  for (const auto &[raises_risk, subject, what, finding] : changes) {
    if (invocation.wants_json())
      entries.push(Json::object({{"raisesRisk", raises_risk}, {"subject", subject}, {"change", what}}));
    text += concat(raises_risk ? "RISK  " : "      ", printable(subject), ": ", printable(what), '\n');
  }
  text += changes.empty() ? "No changes.\n"
                          : concat('\n', counted(changes.size(), "change"), ", ", risks, " raising risk.\n");
  if (masked > 0) text += concat(counted(masked, "masked value"), " could not be compared whole.\n");
  console::print_result(
      invocation.wants_json(),
      Json::object({{"changes", std::move(entries)},
                    {"findings", each_of(changes, [](const Change &change) { return change.as_finding().to_json(); })},
                    {"risks", risks},
                    {"notCompared", masked}}),
      text);
  return (invocation.options["fail-on"].text() == "risk" ? risks : changes.size()) > 0 ? exit_said_no : exit_done;
}

int generate_key(const Invocation &invocation) {
  const SharedKey key = create_signing_key(load_setup(invocation.global), invocation.options["alg"].text_or("ES256"));
  console::note("the card is signed from now on; give this public key to whoever verifies it");
  console::print_json(jwks_of(*key));
  return exit_done;
}

int verify_source(const Invocation &invocation) {
  const std::string key_file = invocation.options["key"].string();
  const auto key_text = read_file(key_file, limits::key_bytes);
  if (!key_text)
    throw Error(split(key_file, '?').front(), ": no such file",
                Remedy("--key takes a file, so that you choose once which key to trust"));
  const auto keys = at_place(key_file, [&] { return key_maker().for_verifying(*key_text); });
  const Verdict verdict = verify_card(read_card(invocation.args.front(), JsonSyntax::strict), keys);

  std::vector<std::string> forms;
  forms.reserve(verdict.forms.size());
  for (const PayloadForm form : verdict.forms) forms.emplace_back(form_name(form));
  Json uncovered = Json::array();
  for (const Uncovered &part : verdict.uncovered) uncovered.push(part.pointer);
  console::print_result(invocation.wants_json(),
                        Json::object({{"verified", verdict.failure.empty()},
                                      {"forms", forms},
                                      {"wholeCard", verdict.covers_whole_card},
                                      {"keyId", Json::text_or_null(verdict.key_id)},
                                      {"uncovered", std::move(uncovered)},
                                      {"reason", Json::text_or_null(verdict.failure)}}),
                        verdict_text(verdict, forms));
  return verdict.failure.empty() ? exit_done : exit_said_no;
}

}  // namespace cowork
