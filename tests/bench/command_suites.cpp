#include <thread>

#include "base/text.hpp"
#include "bench/size_table.hpp"
#include "bench/suites.hpp"
#include "support/cowork_database.hpp"

namespace cowork::bench {
namespace {

namespace fs = std::filesystem;

double in_node_starts(const Case &timed, int rounds = 41) {
  const auto times = median_times({timed, node_start()}, rounds);
  return times[0] / times[1];
}

void install_plugins(const TestProfile &profile, int count) {
  for (int i = 0; i < count; ++i)
    profile.add_actor(concat('p', i), test::extension_members(concat(i)), "", R"({"fine": true})");
}

/// Leaves a signed card, a changed one and a key beside the profile.
void prepare_for_commands(const TestProfile &profile) {
  profile.write("../key.json", profile.run({"agent-card", "keygen", "--state-dir", "signing"}).out);
  const std::string card = profile.run({"agent-card", "--state-dir", "signing"}).out;
  profile.write("../card.json", card);
  profile.write("../changed.json", replace_all(card, "_7\",", "_seven\","));
  profile.write("../hardware.so", test::contents(test::build_folder() / "tests/plugins/hardware.so"));
}

}  // namespace

void card_suite(Scorecard &scores, unsigned /*seed*/) {
  const TestProfile profile;
  copy_real_profile(profile);
  const Launch card = profile.launch({"agent-card"});
  std::this_thread::sleep_for(600ms);
  Scorecard::note("A Node start, in ms", median_times({node_start()}, 21)[0]);
  scores.at_most("`agent-card`, repeat run, in Node starts", in_node_starts({card}), 0.4);
  Scorecard::note("`agent-card`, just after CoWork wrote, in Node starts",
                  in_node_starts({card, [&] { touch_database(profile); }}));
  const auto empty_cache = [&] { fs::remove_all(profile.home / ".cache"); };
  scores.at_most("`agent-card`, first run, in Node starts", in_node_starts({card, empty_cache}, 15), 8);
  empty_cache();
  scores.at_most("`agent-card`, peak memory, in MB", peak_megabytes(card), 25);

  const TestProfile desktop;
  copy_desktop_profile(desktop);
  const Launch with_packs = desktop.launch({"agent-card"});
  std::this_thread::sleep_for(600ms);
  scores.at_most("`agent-card`, repeat run on a desktop with all packs, in Node starts", in_node_starts({with_packs}),
                 0.7);
}

void estimate_suite(Scorecard &scores, unsigned seed) {
  const Args plan = {"tasks", "plan", "--estimate", "a task"};
  const TestProfile real;
  copy_real_profile(real);
  std::this_thread::sleep_for(600ms);
  scores.at_most("`tasks plan`, repeat run, in Node starts", in_node_starts({real.launch(plan)}), 0.5);

  const TestProfile profile;
  generate_profile(profile, {"", 2, 1, 1, large.usage_rows, 1}, seed);
  const auto uncached = [&] { touch_database(profile); };
  scores.at_most("`tasks plan`, a million rows, just written, in Node starts",
                 in_node_starts({profile.launch(plan), uncached}), 1);

  const auto against_plain_sql = [&](std::string_view what, const std::string &model) {
    const Launch ours = profile.launch({"tasks", "plan", "--estimate", "x", "--model", model});
    const Launch sql = profile.launch_other(
        test::tool("sqlite3"), {"file:profile/cowork-os.db?immutable=1",
                                concat("SELECT sum(cost), status, completed_at - created_at FROM llm_call_events JOIN "
                                       "tasks ON tasks.id = task_id WHERE success = 1 AND '",
                                       model,
                                       "' IN (model_id, model_key) AND status IN ('completed', 'failed', 'cancelled', "
                                       "'interrupted') GROUP BY task_id ORDER BY max(timestamp) DESC LIMIT 30")});
    const auto times = median_times({{ours, uncached}, {sql}}, 7);
    scores.at_most(concat("The same for ", what, ", against plain SQL"), times[0] / times[1], 1);
    Scorecard::note(concat("The same for ", what, ", peak memory, in MB"), peak_megabytes(ours));
  };
  against_plain_sql("a rare model", "rare-model");
  test::CoworkDatabase(profile).execute(
      "INSERT INTO llm_call_events (task_id, timestamp, cost, model_id, success) SELECT id, 1900000000000, 1, "
      "'sonnet-4-6', 1 FROM tasks WHERE rowid = 2");
  against_plain_sql("an old task's follow-up", "sonnet-4-6");
}

void plugins_suite(Scorecard &scores, unsigned /*seed*/) {
  const std::array<TestProfile, 3> profiles;
  for (const TestProfile &profile : profiles) copy_real_profile(profile);
  install_plugins(profiles[1], 1);
  install_plugins(profiles[2], 10);
  std::this_thread::sleep_for(600ms);
  const Args card = {"agent-card"};
  const auto times = median_times(
      {{profiles[0].launch(card)}, {profiles[1].launch(card)}, {profiles[2].launch(card)}, node_start()}, 61);
  scores.at_most("One third-party plugin adds, in Node starts", (times[1] - times[0]) / times[3], 0.2);
  scores.at_most("Ten add, in Node starts", (times[2] - times[0]) / times[3], 1);
}

void skills_suite(Scorecard &scores, unsigned seed) {
  for (const auto &[count, target] : {std::pair{usual.skills, 0.6}, {large.skills, 2.5}}) {
    const TestProfile profile;
    generate_profile(profile, {"", count, small.connectors, small.tools, small.usage_rows, small.catalog_entries},
                     seed);
    std::this_thread::sleep_for(600ms);
    const Launch card = profile.launch({"agent-card"});
    scores.at_most(concat("`agent-card` with ", count, " skills, in Node starts"), in_node_starts({card}), target);
    Scorecard::note("The same just after one was edited",
                    in_node_starts({card, [&] { profile.add_skill("edited"); }}, 9));
  }
}

void commands_suite(Scorecard &scores, unsigned seed) {
  const Profiles profiles;
  for (size_t i = 0; i < sizes.size(); ++i) {
    generate_profile(profiles.at(i), sizes.at(i), seed);
    prepare_for_commands(profiles.at(i));
  }
  SizeTable table(profiles);
  for (const char *line : {"agents",
                           "agent-card",
                           "agent-card --format text",
                           "agent-card --format html",
                           "agent-card --state-dir signing",
                           "agent-card show card.json",
                           "agent-card validate card.json",
                           "agent-card diff card.json",
                           "agent-card verify card.json --key key.json",
                           "agent-card keygen --state-dir fresh",
                           "agent-card publish on",
                           "agent-card publish status",
                           "tasks plan --estimate x",
                           "tasks plan --estimate x --compare",
                           "tasks backtest",
                           "tasks stats",
                           "tasks record --model m",
                           "connectors list",
                           "skills list",
                           "models price gpt-5",
                           "plugins list",
                           "plugins check hardware.so",
                           "plugins new fresh",
                           "doctor",
                           "completion bash",
                           "--help",
                           "plugins install hardware.so"})
    table.add(line);
  const auto diff_times = table.add("agent-card diff card.json changed.json", 1);
  scores.at_most("Diff of two 10,000-tool cards, in Node starts", diff_times.back(), 3);
  scores.at_most("The slowest command on the usual profile, in Node starts", table.slowest_on_usual, 1.5);
  table.finish(scores, "profile");
}

}  // namespace cowork::bench
