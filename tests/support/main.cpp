#if CATCH_MAJOR >= 3
#include <catch2/catch_session.hpp>
#else
#define CATCH_CONFIG_RUNNER
#endif

#include <iostream>

#include "support/catch.hpp"

namespace cowork::test {
namespace {

bool skipped = false;

bool present_or_skipped(bool present, std::string_view what) {
  if (!present) std::cout << "SKIPPED: this test needs " << what << '\n';
  skipped = skipped || !present;
  return present;
}

}  // namespace

bool available(bool present, std::string_view what) {
  if (!present && !environment_variable("COWORK_TESTS_HAVE_ALL_TOOLS").empty()) FAIL("this test needs " << what);
  return present_or_skipped(present, what);
}

bool has_real_data() { return present_or_skipped(is_folder(data_folder()), "the real data in ../shared/data"); }
bool has_peers() { return available(is_folder(peers_folder() / "node_modules"), "the npm peers"); }

std::string each(const JsonView &list, std::string_view key) {
  std::vector<std::string> values;
  for (const JsonView item : list.items())
    values.push_back(item[key].is_string() ? item[key].string() : compact_json(item[key]));
  return join(values, " ");
}

}  // namespace cowork::test

int main(int count, char **words) {
  constexpr int skip_return_code = 4;  // as CTest is told
  if (Catch::Session().run(count, words) != 0) return 1;
  return cowork::test::skipped ? skip_return_code : 0;
}
