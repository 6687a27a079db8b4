#include <Poco/Exception.h>
#include <Poco/URI.h>

#include "answers.hpp"
#include "base/ip_address.hpp"
#include "base/json_parse.hpp"
#include "base/unicode.hpp"
#include "embedded/providers.hpp"

namespace cowork::cowork_os {
namespace {

std::string_view first_text(std::initializer_list<JsonView> values) {
  for (const JsonView value : values) {
    if (const auto text = trim(value.text()); !text.empty()) return text;
  }
  return {};
}

/// Whether a base URL stays on this machine or the user's own network. None is the provider's own, on this machine.
bool is_private_address(std::string_view url) {
  std::string host;
  try {
    host = Poco::URI(concat(contains(url, "://") ? "" : "http://", trim(url))).getHost();
  } catch (const Poco::Exception &) {
    return trim(url).empty();
  }
  // Any, loopback, the private and link-local ranges, and the range that Tailscale uses.
  constexpr std::array ranges = {"0.0.0.0",        "127.0.0.0/8",   "10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16",
                                 "169.254.0.0/16", "100.64.0.0/10", "::/127",     "fc00::/7",      "fe80::/10"};
  if (is_ip_address(host))
    return std::ranges::any_of(ranges, [&](const char *range) { return network_holds(range, host); });
  const std::string_view ending = std::string_view(host).substr(host.rfind('.') + 1);
  return ending == host || is_one_of(ending, {"local", "localhost", "lan", "internal"}) || host.ends_with(".ts.net") ||
         host.ends_with(".home.arpa");
}

JsonView own_settings(JsonView settings, std::string_view provider, JsonView rule) {
  if (const JsonView built_in = settings[rule["member"].text()]; built_in.is_object()) return built_in;
  const JsonView custom = settings["customProviders"];
  return provider == "kimi-code" && !custom[provider].exists() ? custom["kimi-coding"] : custom[provider];
}

std::string_view named_model(JsonView own) {
  std::string_view model = first_text({own["model"], own["deployment"], own["defaultPreset"]});
  for (const JsonView deployment : own["deployments"].items()) {
    if (model.empty()) model = trim(deployment.text());
  }
  const auto consider = [&](JsonView preset) {
    if (model.empty() && !preset["enabled"].is_false()) model = trim(preset["id"].text());
  };
  for (const JsonView preset : own["presets"].items()) consider(preset);
  for (const JsonMember preset : own["presets"].members()) consider(preset.value);
  return model;
}

bool is_subscription(std::string_view provider, JsonView own, const Settings &settings) {
  if (provider == "openai") {
    return own["authMethod"].text() == "oauth" ||
           (first_text({own["authMethod"], own["apiKey"]}).empty() && !own["accessToken"].text().empty() &&
            !own["refreshToken"].text().empty());
  }
  if (provider != "anthropic") return false;
  const Json credential(own["authMethod"].text() == "api_key" ? first_text({own["apiKey"], own["subscriptionToken"]})
                                                              : first_text({own["subscriptionToken"], own["apiKey"]}));
  return contains(settings.with_strings_opened(credential).string(), "sk-ant-oat");
}

std::string_view why_unpriced(std::string_view provider, JsonView own, bool subscribed) {
  if (subscribed && provider == "openai")
    return "a ChatGPT sign-in is not billed by the token, and CoWork may substitute another model";
  if (subscribed) return "a Claude subscription is not billed by the token";
  if (provider.starts_with("azure")) return "an Azure deployment's name does not say which model it runs";
  if (is_one_of(provider, {"google-antigravity", "google-gemini-cli"}))
    return "CoWork has retired this provider, and chooses another itself";
  if (is_local_provider(provider) && !is_private_address(own["baseUrl"].text()))
    return "its server is not on this machine or a private network";
  return {};
}

/// ModelChoice's entries as they are cached.
Json chosen_models(JsonView settings, bool old_release, const Settings &source) {
  const Json rules = parse_json(embedded::providers);
  std::string provider = ascii_lower(clip(settings["providerType"].text_or("anthropic"), 60));
  if (provider == "kimi-coding") provider = "kimi-code";
  if (provider == "amazon-bedrock") provider = "bedrock";

  const JsonView rule = rules[provider];
  const JsonView own = own_settings(settings, provider, rule);
  const std::string_view key = first_text({settings["modelKey"], rules["anthropic"]["default"]});
  std::string_view model = named_model(own);
  if (provider == "anthropic" || !rule.exists()) {
    model = rule["renamed"][key].text_or(key);
  } else if (model.empty() && provider == "bedrock") {
    model = rule["keys"][key].text_or(key);
  } else if (model.empty()) {
    model = first_text({old_release ? rule["old_default"] : JsonView(), rule["default"]});
  }

  const auto entry = [&](std::string_view its_model, std::string_view seller, JsonView its_settings) {
    const bool subscribed = is_subscription(seller, its_settings, source);
    return Json::array({seller, clip(its_model, 200), why_unpriced(seller, its_settings, subscribed), subscribed});
  };
  Json entries = Json::array({entry(model, provider, own)});
  for (const auto [other, other_rule] : rules.members()) {
    const JsonView others_own = own_settings(settings, other, other_rule);
    if (other != provider && others_own.is_object()) entries.push(entry(named_model(others_own), other, others_own));
  }
  return entries;
}

}  // namespace

Known<ModelChoice> read_model_choice(const Settings &settings, std::string_view release) {
  const bool old_release = !is_after(release, "0.5.51");
  const Setting setting = settings.derived("llm", old_release ? "old models" : "models",
                                           [&](JsonView row) { return chosen_models(row, old_release, settings); });
  if (!setting.readable())
    return setting.unknown<ModelChoice>("the default model is not known.",
                                        "set provider and model under [plugins.model-pricing]");
  ModelChoice choice;
  for (const JsonView row : setting.value.items())
    choice.entries.push_back({row.at(0).string(), row.at(1).string(), row.at(2).string(), row.at(3).is_true()});
  return {std::move(choice)};
}

}  // namespace cowork::cowork_os
