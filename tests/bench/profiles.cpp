#include "bench/profiles.hpp"

#include "base/json_parse.hpp"
#include "base/json_write.hpp"
#include "support/cowork_database.hpp"

namespace cowork::bench {
namespace {

using Random = std::mt19937;

std::string words(Random &random, size_t bytes) {
  std::string text;
  while (text.size() < bytes) {
    for (auto letters = 2 + random() % 8; letters > 0; --letters) text += static_cast<char>('a' + random() % 26);
    text += ' ';
  }
  return text + "end";
}

void write_skills(const TestProfile &profile, int count, Random &random) {
  for (int i = 0; i < count; ++i) {
    const std::string id = concat("skill-", random() % 1000, '-', i);
    const std::string description = words(random, 60 + random() % 300);
    const std::string prompt = words(random, 500 + random() % 6000);
    if (i % 2 == 0) {
      profile.write(concat("folders/group", i % 7, '/', id, "/SKILL.md"),
                    concat("---\nname: ", id, "\ndescription: ", description, "\n---\n", prompt));
    } else {
      profile.write("skills/" + id + ".json", pretty_json(Json::object({{"id", id},
                                                                        {"name", words(random, 12)},
                                                                        {"description", description},
                                                                        {"category", concat('c', random() % 20)},
                                                                        {"prompt", prompt}})));
    }
  }
}

std::string connector_settings(const Size &size, Random &random) {
  Json servers = Json::array();
  for (int i = 0; i < size.connectors; ++i) {
    Json tools = Json::array();
    for (int k = 0; k < size.tools / size.connectors; ++k) {
      tools.push(Json::object({{"name", concat("tool_", random() % 100'000, '_', k)},
                               {"description", words(random, 200)},
                               {"inputSchema", Json::object({{"type", "object"}})},
                               {"annotations", Json::object({{random() % 2 == 0 ? "readOnlyHint" : "destructiveHint",
                                                              random() % 2 == 0}})}}));
    }
    servers.push(Json::object({{"id", concat("id-", i)},
                               {"name", words(random, 10)},
                               {"enabled", true},
                               {"command", "unused"},
                               {"tools", std::move(tools)}}));
  }
  return compact_json(Json::object({{"servers", std::move(servers)}}));
}

std::string catalog(int entries, Random &random) {
  Json prices = Json::object();
  for (int i = 0; i < entries; ++i) {
    Json entry = Json::object({{"litellm_provider", concat("seller", i % 40)},
                               {"mode", "chat"},
                               {"input_cost_per_token", 1e-8 * static_cast<double>(random() % 999)},
                               {"output_cost_per_token", 2e-6}});
    for (int k = 0; k < 10; ++k) entry.add(concat("supports_feature_", k), true);
    prices.add(concat("model-", i), std::move(entry));
  }
  return pretty_json(prices);
}

void write_history(const test::CoworkDatabase &database, int rows, unsigned seed) {
  const auto up_to = [](int count) {
    return concat("WITH RECURSIVE n(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n WHERE i + 1 < ", count, ") ");
  };
  const std::string noise = concat("((i * 2654435761 + ", seed, ") % 9973)");
  const std::string task = "printf('%08x-0000-4000-8000-%012x', (i / 20 * 2654435761) % 4294967296, i / 20)";
  const std::string model =
      "CASE WHEN i / 20 % 1000 = 7 THEN 'rare-model' WHEN i / 20 % 5 = 0 THEN 'llama3.2' ELSE 'sonnet-4-6' END";
  database.execute(concat(up_to(rows), "INSERT INTO tasks SELECT ", task, ", printf('%.400c', 'p'), iif(", noise,
                          " % 9 = 0, 'failed', 'completed'), ",
                          "1700000000000 + i * 30000, 1700000600000 + i * 30000 + ", noise,
                          " * 50 FROM n WHERE i % 20 = 0"));
  database.execute(concat(up_to(rows),
                          "INSERT INTO llm_call_events SELECT printf('%036d', i), 1700000000000 + i * 30000 + ", noise,
                          ", printf('%036d', 1), ", task, ", 'task_event', printf('%036d', i), 'anthropic', ", model,
                          ", ", model, ", 50000, 5000, 20000, ", noise, " * 1e-5, ", noise, " % 50 > 0 FROM n"));
}

void set_database_age(const TestProfile &profile, std::chrono::hours age) {
  std::filesystem::last_write_time(profile.folder / "cowork-os.db",
                                   std::filesystem::file_time_type::clock::now() - age);
}

}  // namespace

void generate_profile(const TestProfile &profile, const Size &size, unsigned seed) {
  Random random(seed);
  write_skills(profile, size.skills, random);
  profile.write("catalog.json", catalog(size.catalog_entries, random));
  profile.configure("plugins.skills.dirs = ['../folders']\nplugins.model-pricing.catalogs = ['../catalog.json']\n");
  test::CoworkDatabase database(profile);
  // CoWork has this many other schema objects, and SQLite parses them all on opening.
  std::string others = "BEGIN;";
  for (int i = 0; i < 260; ++i) {
    others += concat("CREATE TABLE other", i, " (id TEXT PRIMARY KEY");
    for (int k = 0; k < 12; ++k) others += concat(", column_number_", k, " TEXT NOT NULL");
    others += concat("); CREATE INDEX index", i, " ON other", i, " (column_number_1, column_number_2 DESC);");
  }
  database.execute(others + "COMMIT");
  database.set("mcp", connector_settings(size, random), test::Seal::app2);
  database.set("llm", R"({"modelKey": "sonnet-4-6"})", test::Seal::app2);
  database.set("skills", "{}", test::Seal::app2);
  database.set("controlplane", "{}", test::Seal::app2);
  write_history(database, size.usage_rows, seed);
  database.close();
  let_rest(profile);
}

void copy_real_profile(const TestProfile &profile) {
  profile.copy_in(test::data_folder() / "cowork/profile");
  profile.configure(concat("cowork.install_dir = '", test::data_folder(), "/cowork/install'\n"));
  let_rest(profile);
}

void copy_desktop_profile(const TestProfile &profile) {
  copy_real_profile(profile);
  profile.copy_in(test::data_folder() / "cowork/install", "app");
  profile.copy_in(test::data_folder() / "desktop/packs/install", "app");
  profile.configure("cowork.install_dir = '../app'");
  const Json settings = parse_json(test::contents(test::data_folder() / "cowork/expected/settings-decrypted.json"));
  const test::CoworkDatabase database(profile, false);
  for (const auto [category, value] : settings.members())
    database.set(category, compact_json(value), test::Seal::no_keyring);
}

void let_rest(const TestProfile &profile) { set_database_age(profile, 1h); }
void touch_database(const TestProfile &profile) { set_database_age(profile, 0h); }

}  // namespace cowork::bench
