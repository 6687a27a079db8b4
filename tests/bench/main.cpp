#include <algorithm>
#include <iostream>

#include "base/files.hpp"
#include "bench/suites.hpp"

namespace cowork::bench {
namespace {

struct Suite {
  std::string name;
  void (*run)(Scorecard &, unsigned seed);
  bool needs_real_data;
};

int run(Args args) {
  const std::vector<Suite> suites = {{"card", card_suite, true},
                                     {"skills", skills_suite},
                                     {"agents", agents_suite},
                                     {"logs", logs_suite},
                                     {"review", review_suite, true},
                                     {"estimate", estimate_suite, true},
                                     {"plugins", plugins_suite, true},
                                     {"refresh", refresh_suite, false},
                                     {"server", server_suite, true},
                                     {"commands", commands_suite, false},
                                     {"agent-commands", agent_commands_suite}};
  // A new seed each time, so that nothing can be tuned to one.
  unsigned seed = std::random_device()() % 1'000'000;
  if (args.size() >= 2 && args[0] == "--seed") {
    seed = static_cast<unsigned>(std::stoul(args[1]));
    args.erase(args.begin(), args.begin() + 2);
  }
  for (const std::string &name : args) {
    if (std::ranges::count(suites, name, &Suite::name) == 0) throw Error("there is no suite ", name);
  }
  std::cout << "Seed " << seed << "\n\n| Measure | Result | Target |\n|---|--:|---|\n";
  Scorecard scores;
  for (const Suite &suite : suites) {
    if (!args.empty() && std::ranges::count(args, suite.name) == 0) continue;
    if (suite.needs_real_data && !is_folder(test::data_folder())) {
      std::cout << "| Suite " << suite.name << " | skipped | needs the real data |\n";
    } else {
      suite.run(scores, seed);
    }
  }
  std::cout << '\n' << scores.misses() << " targets missed\n";
  return scores.misses() == 0 ? 0 : 1;
}

}  // namespace
}  // namespace cowork::bench

int main(int count, char **words) {
  try {
    return cowork::bench::run({words + 1, words + count});
  } catch (const std::exception &error) {
    std::cerr << "cowork-bench: " << error.what() << '\n';
    return 2;
  }
}
