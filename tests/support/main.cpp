#if CATCH_MAJOR >= 3
#include <catch2/catch_session.hpp>
#else
#define CATCH_CONFIG_RUNNER
#endif

#include <iostream>

#include "support/catch.hpp"

namespace cowork::test {

bool available(bool present, std::string_view what) {
  if (present) return true;
  if (!environment_variable("COWORK_TESTS_SKIP_NONE").empty()) FAIL("this test needs " << what);
  std::cout << "SKIPPED: this test needs " << what << '\n';
  return false;
}

bool has_real_data() { return available(is_folder(data_folder()), "the real data in ../shared/data"); }
bool has_peers() { return available(is_folder(peers_folder() / "node_modules"), "the npm peers"); }

std::string each(JsonView list, std::string_view key) {
  std::vector<std::string> values;
  for (const JsonView item : list.items())
    values.push_back(item[key].is_string() ? item[key].string() : compact_json(item[key]));
  return join(values, " ");
}

}  // namespace cowork::test

int main(int count, char **words) { return Catch::Session().run(count, words); }
