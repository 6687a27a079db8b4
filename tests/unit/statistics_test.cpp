#include "estimator/statistics.hpp"

#include <cmath>
#include <numeric>

#include "support/catch.hpp"

namespace cowork::test {

TEST_CASE("the median averages the middle two and p90 is the nearest rank") {
  std::vector<double> values(30);
  std::iota(values.begin(), values.end(), 1);
  CHECK(statistics_of(values)->median == 15.5);
  CHECK(statistics_of(values)->p90 == 27);
  CHECK(statistics_of(std::span(values).first(11))->p90 == 10);
  CHECK_FALSE(statistics_of(std::span(values).first(2)));
}

TEST_CASE("the bound is the Student-t prediction bound on logarithms") {
  // The logarithms are 0, 1 and 2, and t(0.9, 2) is 1.885618.
  const std::vector values = {1.0, std::exp(1.0), std::exp(2.0)};
  CHECK(statistics_of(values)->bound90 == Approx(std::exp(1 + 1.885618 * std::sqrt(4.0 / 3))));
  CHECK(statistics_of(std::vector{0.1, 0.1, 0.1})->bound90 == 0.1);
}

TEST_CASE("a cost of zero counts only on a free model") {
  const Endings tasks = {{.cost_usd = 0}, {.cost_usd = 2}, {}};
  CHECK(sample_of(tasks, Measure::cost) == std::vector{2.0});
  CHECK(sample_of(tasks, Measure::cost_on_free_model) == std::vector{0.0, 2.0});
}

}  // namespace cowork::test
