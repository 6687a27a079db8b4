#include "default_model.hpp"

#include <arpa/inet.h>

#include "base/text.hpp"
#include "base/toml.hpp"
#include "base/unicode.hpp"
#include "embedded/providers.hpp"

namespace cowork {
namespace {

std::string_view first_text(std::initializer_list<JsonView> values) {
  for (const JsonView value : values) {
    if (const auto text = trim(value.text()); !text.empty()) return text;
  }
  return {};
}

/// Whether a base URL stays on this machine or the user's own network.
bool is_private_address(std::string_view url) {
  if (const size_t scheme = url.find("://"); scheme != std::string_view::npos) url.remove_prefix(scheme + 3);
  url = url.substr(0, url.find_first_of("/?#"));
  const std::string authority = ascii_lower(url.substr(url.rfind('@') + 1));
  if (authority.starts_with('[')) return authority.starts_with("[::") || authority.starts_with("[f");
  const std::string host = authority.substr(0, authority.find(':'));
  if (in_addr address{}; inet_pton(AF_INET, host.c_str(), &address) == 1) {
    const uint32_t ip = ntohl(address.s_addr);
    // Any, loopback, the three private ranges, and the range that Tailscale uses.
    return ip == 0 || ip >> 24 == 127 || ip >> 24 == 10 || ip >> 20 == 0xAC1 || ip >> 16 == 0xC0A8 || ip >> 22 == 0x191;
  }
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

std::string_view why_unpriced(std::string_view provider, JsonView own) {
  const bool signed_in = own["authMethod"].text() == "oauth" ||
                         (first_text({own["authMethod"], own["apiKey"]}).empty() &&
                          !own["accessToken"].text().empty() && !own["refreshToken"].text().empty());
  if (provider == "openai" && signed_in)
    return "a ChatGPT sign-in is not billed by the token, and CoWork may substitute another model";
  if (provider.starts_with("azure")) return "an Azure deployment's name does not say which model it runs";
  if (is_one_of(provider, {"google-antigravity", "google-gemini-cli"}))
    return "CoWork has retired this provider, and chooses another itself";
  if (is_local_provider(provider) && !is_private_address(own["baseUrl"].text()))
    return "its server is not on this machine or a private network";
  return {};
}

Json entry(std::string_view model, std::string_view provider, JsonView own) {
  return Json::object({{"model", clip(model, 200)}, {"unpriced", why_unpriced(provider, own)}});
}

}  // namespace

bool is_local_provider(std::string_view provider) {
  return is_one_of(provider, {"ollama", "mlx", "omlx", "rapid-mlx", "atomic-chat"});
}

Json chosen_models(JsonView settings, bool old_release) {
  const Json rules = parse_toml(embedded::providers);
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

  Json models = Json::object({{provider, entry(model, provider, own)}});
  for (const auto [other, other_rule] : rules.members()) {
    const JsonView others_own = own_settings(settings, other, other_rule);
    if (other != provider && others_own.is_object())
      models.add(other, entry(named_model(others_own), other, others_own));
  }
  return Json::object({{"provider", provider}, {"models", std::move(models)}});
}

}  // namespace cowork
