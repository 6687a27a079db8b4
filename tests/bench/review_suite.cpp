#include <random>

#include "base/json_parse.hpp"
#include "bench/suites.hpp"
#include "support/repository.hpp"

namespace cowork::bench {

void review_suite(Scorecard &scores, unsigned seed) {
  const Json samples = parse_json(test::contents(test::data_folder() / "review/changes.json"));
  const test::Edits change = test::edits_in(samples["changes"].find("name", "bash-star")["files"]);
  const test::Repository sample(test::edits_in(samples["base"]));
  const auto peer = [&](Args args) {
    args.insert(args.begin(), {test::build_folder() / "peers/node_modules/ecc-agentshield/dist/index.js", "scan",
                               "--path", sample.project});
    return sample.launch_other(test::tool("node"), args);
  };
  test::Running(peer({"--save-baseline", sample.root / "baseline.json"})).finish();
  if (!is_present(sample.root / "baseline.json")) throw Error("agentshield saved no baseline");
  sample.edit(change);
  const auto times = median_times({{sample.review_launch(), {}, 1},
                                   {peer({"--baseline", sample.root / "baseline.json", "--gate"}), {}, 3},
                                   node_start()},
                                  31);
  scores.at_most("`review` of the sample repository, in Node starts", times[0] / times[2], 1);
  scores.at_least("The same, times as fast as agentshield", times[1] / times[0], 15);

  std::mt19937 random(seed);
  test::Edits files = test::edits_in(samples["base"]);
  for (int i = 0; i < 100'000; ++i)
    files.emplace_back(concat("packages/p", random() % 100, "/src/module", random() % 100, "/file", i, ".ts"),
                       concat(i % 1000));
  for (int i = 0; i < 100; ++i)
    files.emplace_back(concat("packages/p", i, "/AGENTS.md"), concat("Test package ", i, '.'));
  const test::Repository monorepo(files);
  monorepo.edit(change);
  const auto large_times = median_times({{monorepo.review_launch(), {}, 1}, node_start()}, 15);
  scores.at_most("`review` of 100,000 files in 10,000 folders, in Node starts", large_times[0] / large_times[1], 10);
}

}  // namespace cowork::bench
