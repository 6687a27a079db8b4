#include <cctype>

#include "base/unicode.hpp"
#include "claude_code.hpp"

namespace cowork::claude_code {
namespace {

/// As it is written; empty for the default.
std::string chosen_model(const ClaudeCode &claude) {
  std::string model = claude.variable("ANTHROPIC_MODEL");
  if (const auto agent = claude.subagents.find(claude["agent"].string());
      model.empty() && agent != claude.subagents.end() && agent->second["model"] != "inherit")
    model = agent->second["model"];
  if (model.empty()) model = claude["model"].text();
  return trim(model) == "default" ? "" : std::string(trim(model));
}

std::string without_window(std::string model) {
  if (ascii_lower(model).ends_with("[1m]")) model.resize(model.size() - 4);
  return model;
}

}  // namespace

ClaudeCode::Payment ClaudeCode::payment() const {
  if (!variable("ANTHROPIC_AUTH_TOKEN").empty() || !(*this)["apiKeyHelper"].text().empty()) return Payment::key;
  // An interactive run passes over a key that the user once refused.
  if (!variable("ANTHROPIC_API_KEY").empty()) return state.refused_a_key ? Payment::unsure : Payment::key;
  if (!variable("CLAUDE_CODE_OAUTH_TOKEN").empty()) return Payment::login_token;
  return has_stored_login ? Payment::stored_login : Payment::key;
}

std::string ClaudeCode::model_id() const {
  std::string model = without_window(chosen_model(*this));
  if (model.empty()) {
    const bool has_unknown_plan =
        payment() == Payment::login_token && !is_one_of(variable("CLAUDE_CODE_SUBSCRIPTION_TYPE"), {"pro", "max"});
    model = has_unknown_plan ? "sonnet" : "opus";
  }
  const JsonView alias = facts()["aliases"][ascii_lower(model)];
  if (!alias.exists()) return clip(model, 200);
  const std::string redefined = alias["variable"].exists() ? variable(alias["variable"].string()) : "";
  return clip(redefined.empty() ? alias["model"].string() : without_window(redefined), 200);
}

std::optional<int> ClaudeCode::model_generation() const {
  const std::string id = model_id();
  if (!contains(id, "claude-")) return std::nullopt;
  std::vector<int> digits;
  for (const std::string_view part :
       split(std::string_view(id).substr(id.find("claude-"), id.find('@') - id.find("claude-")), '-')) {
    if (part.size() == 1 && std::isdigit(static_cast<unsigned char>(part[0])) != 0) digits.push_back(part[0] - '0');
  }
  if (digits.empty()) return std::nullopt;
  return 10 * digits[0] + (digits.size() > 1 ? digits[1] : 0);
}

Known<ModelChoice> ClaudeCode::model() const {
  ModelChoice::Entry entry{"anthropic", model_id()};
  const Payment paid = payment();
  if (paid == Payment::login_token || paid == Payment::stored_login) {
    entry.is_subscription = true;
    entry.why_unpriced = "a Claude subscription is not billed by the token";
  }
  if (paid == Payment::unsure)
    entry.why_unpriced = "the API key may be one that was refused, so a subscription may pay";
  if (const std::string address = variable("ANTHROPIC_BASE_URL");
      !address.empty() && !(address + '/').starts_with("https://api.anthropic.com/"))
    entry.why_unpriced = "its requests go to another address, whose prices are not known";
  bool is_sure = !chosen_model(*this).empty() || paid == Payment::key || paid == Payment::login_token;
  for (const auto [switch_name, provider] : facts()["clouds"].members()) {
    if (!is_set(std::string(switch_name))) continue;
    entry = {provider.string(), entry.model};
    // A cloud has aliases and a default of its own.
    is_sure =
        !chosen_model(*this).empty() && !facts()["aliases"][ascii_lower(without_window(chosen_model(*this)))].exists();
    if (!is_sure) entry.why_unpriced = "the cloud provider may take another model for it";
  }
  Known<ModelChoice> known{ModelChoice{{entry}}};
  if (!is_sure)
    known.gaps.push_back({"The model depends on the user's plan or provider, so this is only the likeliest one."});
  return known;
}

}  // namespace cowork::claude_code
