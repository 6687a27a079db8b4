#pragma once

#include <algorithm>
#include <atomic>
#include <future>
#include <vector>

namespace cowork {

/// Calls `work(0)` to `work(count - 1)` on up to `threads` threads, this one among them.
template <typename Work>
void side_by_side(size_t count, size_t threads, const Work &work) {
  std::atomic<size_t> next = 0;
  const auto take_work = [&] {
    for (size_t index = next++; index < count; index = next++) work(index);
  };
  std::vector<std::future<void>> others;
  for (size_t i = 1; i < std::min(count, threads); ++i) others.push_back(std::async(std::launch::async, take_work));
  take_work();
  for (auto &other : others) other.get();
}

}  // namespace cowork
