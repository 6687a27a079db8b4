#include "base/unicode.hpp"
#include "codex.hpp"

namespace cowork::codex {
namespace {

std::string model_id(const Codex &codex) {
  return clip(codex["model"].text_or(Codex::facts()["default_model"].text()), 200);
}

/// A slug with a suffix has that slug's tools.
JsonView traits_of(const std::string &model) {
  JsonView traits = Codex::facts()["unknown_model"];
  size_t longest = 0;
  for (const auto [slug, own] : Codex::facts()["models"].members()) {
    if (!model.starts_with(slug) || slug.size() <= longest) continue;
    traits = own;
    longest = slug.size();
  }
  return traits;
}

}  // namespace

Known<ModelChoice> Codex::model() const {
  ModelChoice::Entry entry{clip((*this)["model_provider"].text_or("openai"), 60), model_id(*this)};
  if (entry.provider == "openai" && (*this)["forced_login_method"].text() == "chatgpt") {
    entry.is_subscription = true;
    entry.why_unpriced = "a ChatGPT sign-in is not billed by the token";
  }
  const bool has_own_address = entry.provider == "openai"
                                   ? (*this)["openai_base_url"].exists()
                                   : (*this)["model_providers"][entry.provider]["base_url"].exists();
  if (has_own_address)
    entry.why_unpriced = "its requests go to an address of the user's choosing, whose prices are not known";
  return {ModelChoice{{entry}}};
}

Known<std::vector<BuiltInTool>> Codex::tools() const {
  const auto is_on = [&](std::string_view dotted) { return !(*this)[dotted].is_false(); };
  const JsonView traits = traits_of(model_id(*this));
  const bool has_no_search_mode = requirements.values["allowed_web_search_modes"].is_array() &&
                                  requirements.values["allowed_web_search_modes"].size() == 0;
  const bool searches =
      (*this)["web_search"].text() != "disabled" && !has_no_search_mode &&
      within_requirements("allowed_web_search_modes", (*this)["web_search"].text_or("cached")) != "disabled";
  const auto has_a_connector = [&] {
    return std::ranges::any_of(connectors().value.value_or(std::vector<ConnectorDefinition>()),
                               &ConnectorDefinition::enabled);
  };
  coding::Conditions conditions = coding::those_that_hold({
      {"shell", is_on("features.shell_tool")},
      {"images", is_on("features.view_image")},
      {"goals", is_on("features.goals")},
      {"sleep", is_on("features.sleep_tool")},
      {"agents", is_on("agents.enabled")},
      {"plan", (*this)["tools.update_plan.enabled"].is_true()},
      {"search", searches},
      {"resources", traits.lists("code_mode") || has_a_connector()},
  });
  for (const JsonView trait : traits.items()) conditions.insert(trait.text());
  return {coding::tools_in(facts(), conditions)};
}

}  // namespace cowork::codex
