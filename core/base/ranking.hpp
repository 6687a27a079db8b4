#pragma once

#include <algorithm>
#include <numeric>
#include <span>
#include <vector>

namespace cowork {

/// Which items get one of `places`. The lowest ranks do, and of one rank the first.
template <typename Rank>
std::vector<bool> get_a_place(const std::vector<Rank> &ranks, size_t places) {
  std::vector<size_t> order(ranks.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](size_t index) { return ranks[index]; });
  std::vector<bool> placed(ranks.size());
  for (const size_t index : std::span(order).first(std::min(places, order.size()))) placed[index] = true;
  return placed;
}

}  // namespace cowork
