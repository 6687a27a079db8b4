#include "support/catch.hpp"
#include "support/cowork_database.hpp"

namespace cowork::test {
namespace {

std::string rates(const JsonView &price) {
  return price["class"].text() == "metered"
             ? compact_json(price["inputPer1M"]) + '/' + compact_json(price["outputPer1M"])
             : price["class"].string();
}

Json price_of(const TestProfile &profile, const std::string &id, const std::string &provider = "") {
  Args args = {"models", "price", id, "--json"};
  if (!provider.empty()) args.push_back("--provider=" + provider);
  return profile.json(args);
}

}  // namespace

TEST_CASE("a price is the model's own or unknown") {
  const auto [id, provider, expected] = GENERATE(table<std::string, std::string, std::string>({
      {"gpt-5.4-mini", "", "0.75/4.5"},
      {"gpt-4o-2024-05-13", "", "5/15"},
      {"gpt-5.4-micro", "openai", "unknown"},
      {"claude-opus-4-6-20260101", "", "5/25"},
      {"claude-opus-4", "anthropic", "unknown"},
      {"sonnet-4-6[1m]", "anthropic", "3/15"},
      {"Claude-Sonnet-4.5", "", "3/15"},
      {"anthropic/claude-4.6-opus-20260205", "", "5/25"},
      {"claude-4-5-haiku", "", "1/5"},
      {"openai:gpt-5", "", "1.25/10"},
      {"gemini/gemini-3.8-flash", "", "1.5/7.5"},
      {"groq/openai/gpt-oss-120b", "", "0.15/0.6"},
      {"openrouter/gpt-5", "", "unknown"},
      {"deepseek-v4-pro", "", "1.32/3.96"},
      {"gpt-oss-120b", "", "unknown"},
      {"gpt-oss-120b", "cerebras", "0.35/0.75"},
      {"gpt-4o", "github-copilot", "unknown"},
      {"us.anthropic.claude-sonnet-4-5-20250929", "amazon-bedrock", "3.3/16.5"},
      {"eu.anthropic.claude-sonnet-4-6", "bedrock", "unknown"},
      {"cohere/north-mini-code:free", "", "0/0"},
      {"llama3.2:latest", "", "unknown"},
      {"llama3.2:latest", "ollama", "local"},
      {"gpt-oss:120b-cloud", "ollama", "unknown"},
  }));
  CAPTURE(id, provider);
  CHECK(rates(price_of(TestProfile(), id, provider)) == expected);
}

TEST_CASE("a mistyped id gets the nearest one and not its price") {
  const TestProfile profile;
  const Json answer = profile.json({"models", "price", "claude-sonet-4-6", "--json"});
  CHECK(answer["class"].string() == "unknown");
  CHECK(answer["nearest"].string() == "claude-sonnet-4-6");
  CHECK_THAT(profile.run({"models", "price", "claude-sonet-4-6"}).out, says("did you mean \"claude-sonnet-4-6\"?"));
  CHECK_THAT(profile.run({"models", "price", "nothing-like-any"}).out, !says("did you mean"));
}

TEST_CASE("the default model is found for each kind of provider") {
  const auto [settings, expected] = GENERATE(table<std::string, std::string>({
      {R"({"modelKey": " sonnet-3-5 "})", "sonnet-4-5 3/15"},
      {R"({"providerType": "openai"})", "gpt-6-astra 10/50"},
      {R"({"providerType": "openai", "openai": {"model": "gpt-5", "authMethod": "oauth"}})", "gpt-5 unknown"},
      {R"({"providerType": "gemini", "gemini": {"model": ""}})", "gemini-2.5-flash 0.3/2.5"},
      {R"({"providerType": "amazon-bedrock", "modelKey": "sonnet-4-6"})", "anthropic.claude-sonnet-4-6 unknown"},
      {R"({"providerType": "bedrock", "bedrock": {"model": "arn:aws:bedrock:r:123:application-inference-profile/x1"}})",
       "x1 unknown"},
      {R"({"providerType": "azure", "azure": {"deployments": ["", "gpt-4o"]}})", "gpt-4o unknown"},
      {R"({"providerType": "ollama", "ollama": {"baseUrl": "http://192.168.1.4:11434"}})", "gpt-oss:20b local"},
      {R"({"providerType": "ollama", "ollama": {"baseUrl": "https://ollama.com"}})", "gpt-oss:20b unknown"},
      {R"({"providerType": "ollama", "ollama": {"baseUrl": "http://[fd7a:115c::1]:11434"}})", "gpt-oss:20b local"},
      {R"({"providerType": "ollama", "ollama": {"baseUrl": "100.101.0.7:11434"}})", "gpt-oss:20b local"},
      {R"({"providerType": "ollama", "ollama": {"baseUrl": "http://[::ffff:8.8.8.8]"}})", "gpt-oss:20b unknown"},
      {R"({"providerType": "mlx", "customProviders": {"mlx": {"model": "/Users/me/models/qwen"}}})", "qwen local"},
      {R"({"providerType": "glm", "customProviders": {"glm": {"model": "glm-5"}}})", "glm-5 1/3.2"},
      {R"({"providerType": "moa", "moa": {"presets": [{"id": "a", "enabled": false}, {"id": "b"}]}})", "b unknown"},
      {R"({"providerType": "openai-compatible"})", " unknown"},
  }));
  const TestProfile profile;
  CoworkDatabase(profile).set("llm", settings);
  const Json model = hints(profile.card())["model"];
  CHECK(model["model"].string() + ' ' + rates(model) == expected);
}

TEST_CASE("CoWork's catalog wins when newer and the config's always") {
  const TestProfile profile;
  const auto cowork_catalog = [&](std::string_view date) {
    profile.write("model-metadata-cache.json",
                  concat(R"({"fetchedAt": ")", date,
                         R"(", "models": {"gpt-5": {"provider": "openai", "input": 7, "output": 8}}})"));
  };
  cowork_catalog("2026-01-01");
  CHECK(rates(price_of(profile, "gpt-5")) == "1.25/10");
  cowork_catalog("2027-01-01T10:00:00Z");
  CHECK_THAT(profile.run({"models", "price", "gpt-5"}).out,
             says("$7 input") && says("model-metadata-cache.json") && says("2027-01-01"));

  profile.write("api.json", R"({"openai": {"models": {"gpt-5": {"cost": {"input": 2, "output": 3}}}},
      "reseller": {"models": {"nvidia/nemotron-3-ultra-550b-a55b": {"cost": {"input": 0, "output": 0}}}}})");
  profile.configure("plugins.model-pricing.catalogs = ['../api.json']");
  CHECK(rates(price_of(profile, "gpt-5")) == "2/3");
  CHECK(rates(price_of(profile, "nvidia/nemotron-3-ultra-550b-a55b", "openrouter")) == "unknown");
  CHECK(rates(price_of(profile, "nvidia/nemotron-3-ultra-550b-a55b")) == "unknown");
}

TEST_CASE("a catalog in LiteLLM's shape gives chat prices by seller") {
  const TestProfile profile;
  profile.write("prices.json", R"({
      "groq/chat": {"litellm_provider": "groq", "mode": "chat", "input_cost_per_token": 3e-7, "output_cost_per_token": 4e-6},
      "chat": {"litellm_provider": "groq"},
      "claude-haiku-4-5-v1:0": {"litellm_provider": "bedrock", "input_cost_per_token": 9e-6, "output_cost_per_token": 9e-6},
      "vertex_ai/v": {},
      "vertex_ai/v": {"litellm_provider": "vertex_ai-language-models", "input_cost_per_token": 1e-6, "output_cost_per_token": 2e-6},
      "embed": {"litellm_provider": "groq", "mode": "embedding", "input_cost_per_token": 1e-7, "output_cost_per_token": 0},
      "groq/wild": {"litellm_provider": "groq", "mode": "chat", "input_cost_per_token": 0.3, "output_cost_per_token": 4}})");
  profile.configure("plugins.model-pricing.catalogs = ['../prices.json']");
  CHECK(rates(price_of(profile, "chat", "groq")) == "0.3/4");
  CHECK(rates(price_of(profile, "claude-haiku-4-5")) == "1/5");
  CHECK(rates(price_of(profile, "vertex_ai/v")) == "1/2");
  CHECK(rates(price_of(profile, "v", "vertex")) == "1/2");
  CHECK(rates(price_of(profile, "chat", "openai")) == "unknown");
  CHECK(rates(price_of(profile, "embed", "groq")) == "unknown");
  CHECK(rates(price_of(profile, "wild", "groq")) == "unknown");
}

TEST_CASE("both kinds of catalog give the prices of caches, long requests and speeds") {
  const TestProfile profile;
  profile.write(
      "prices.json",
      GENERATE(
          R"({"claude-x": {"litellm_provider": "anthropic", "input_cost_per_token": 1e-6, "output_cost_per_token": 5e-6,
          "cache_read_input_token_cost": 1e-7, "cache_creation_input_token_cost": 1.25e-6,
          "input_cost_per_token_above_272k_tokens": 2e-6, "output_cost_per_token_above_272k_tokens": 7e-6,
          "input_cost_per_token_batches": 5e-7, "output_cost_per_token_batches": 2e-6,
          "input_cost_per_token_priority": 6e-6, "output_cost_per_token_priority": 3e-5}})",
          R"({"anthropic": {"models": {"claude-x": {"experimental": {"modes": {"fast": {"cost": {"input": 6, "output": 30}}}},
          "cost": {"input": 1, "output": 5, "cache_read": 0.1, "cache_write": 1.25, "context_over_200k": {"input": 2, "output": 7},
                   "tiers": [{"tier": {"size": 272000}, "input": 2, "output": 7}]}}}}})"));
  profile.configure("plugins.model-pricing.catalogs = ['../prices.json']");
  const Json price = price_of(profile, "claude-x");
  CHECK(price["cacheWrite1hPer1M"].number() == 2);
  CHECK(json(price["tiers"]) == json(R"([
      {"aboveTokens": 272000, "inputPer1M": 2, "outputPer1M": 7, "cacheReadPer1M": 0.2, "cacheWrite5mPer1M": 2.5, "cacheWrite1hPer1M": 4},
      {"speed": "fast", "inputPer1M": 6, "outputPer1M": 30, "cacheReadPer1M": 0.6, "cacheWrite5mPer1M": 7.5, "cacheWrite1hPer1M": 12}])"));
}

TEST_CASE("our table is renewed from a catalog, except where it is newer") {
  const TestProfile profile;
  const Path table = profile.write("prices.toml", R"(# Ours.

[openai.2026-01-01]
a = {input = 1, output = 2}
gone = {input = 1, output = 2, until = "2026-06-30"}
[openai.2027-01-01]
b = {input = 1, output = 2})");
  const std::string model = R"({"cost": {"input": 3, "output": 4, "cache_read": 0.3}})";
  const Path catalog = profile.write("api.json", concat(R"({"openai": {"models": {"a": )", model, R"(, "b": )", model,
                                                        R"(, "c": )", model, R"(, "d": )", model, "}}}"));
  const Run run =
      profile.run_other(build_folder() / "plugins/renew-prices", {table, catalog, "2026-12-01", "openai/c"});
  CHECK_THAT(run.out, says("changed  openai/a") && says("kept     openai/gone") && says("Renewed 2 of 4"));
  CHECK(contents(table) == R"(# Ours.

[openai.2026-01-01]
"gone" = { until = "2026-06-30", input = 1, output = 2 }

[openai.2026-12-01]
"a" = { input = 3, output = 4, cache_read = 0.3 }
"c" = { input = 3, output = 4, cache_read = 0.3 }

[openai.2027-01-01]
"b" = { input = 1, output = 2 }
)");
}

TEST_CASE("LiteLLM's real catalog is read") {
  if (!has_real_data()) return;
  const TestProfile profile;
  profile.configure(concat("plugins.model-pricing.catalogs = ['", data_folder(), "/prices/litellm-prices.json']"));
  CHECK(rates(price_of(profile, "gpt-4o-2024-05-13")) == "5/15");
  CHECK(rates(price_of(profile, "o1-pro")) == "150/600");
  CHECK(rates(price_of(profile, "claude-sonnet-4-5@20250929", "google-vertex")) == "3/15");
  CHECK(rates(price_of(profile, "us-gov.anthropic.claude-sonnet-4-5-20250929-v1:0", "bedrock")) == "3.6/18");
  CHECK(rates(price_of(profile, "openrouter/auto", "openrouter")) == "unknown");
  CHECK(rates(price_of(profile, "openai/gpt-oss-120b", "wandb")) == "unknown");
}

TEST_CASE("a model in the config keeps CoWork's provider and its address") {
  const TestProfile profile;
  const CoworkDatabase database(profile);
  database.set("llm", R"({"providerType": "openrouter", "ollama": {"baseUrl": "https://ollama.com"}})");
  profile.configure("plugins.model-pricing.model = 'anthropic/claude-sonnet-4.6'");
  CHECK(json(hints(profile.card())["model"]) ==
        json(R"({"class": "unknown", "model": "anthropic/claude-sonnet-4.6", "provider": "openrouter"})"));
  profile.configure("[plugins.model-pricing]\nprovider = 'ollama'\nmodel = './models/me/qwen'");
  CHECK(json(hints(profile.card())["model"]) == json(R"({"class": "unknown", "model": "qwen", "provider": "ollama"})"));
}

TEST_CASE("an unusable entry for the model in a named catalog is not passed over in silence") {
  const TestProfile profile;
  profile.write(
      "api.json",
      R"({"openai": {"models": {"gpt-5": {"cost": {"input": "7", "output": 3}}, "o3": {"cost": {"input": 1, "output": 1}}}}})");
  profile.configure("plugins.model-pricing.catalogs = ['../api.json']");
  CHECK_THAT(profile.run({"models", "price", "gpt-5"}).errors, says("api.json: its entry for gpt-5 is passed over"));
}

TEST_CASE("the config can state a price that no catalog has") {
  const TestProfile profile;
  profile.configure("[plugins.model-pricing]\nmodel = 'own'\ninput_per_1m = 1.5\noutput_per_1m = 2\n");
  CHECK(rates(hints(profile.card())["model"]) == "1.5/2");
  profile.configure("[plugins.model-pricing]\nmodel = 'own'\ninput_per_1m = 1.5\n");
  CHECK_THAT(profile.run({"agent-card"}).errors, says("needs both input_per_1m and output_per_1m"));
}

}  // namespace cowork::test
