#include "http/repeater.hpp"

#include <poll.h>

#include <stop_token>

#include "base/files.hpp"

namespace cowork {
namespace {

constexpr auto quiet_after = 100ms;

}  // namespace

void Repeater::stand_in(int socket, std::function<bool()> serve) {
  std::unique_lock lock(mutex_);
  arriving_.push_back({socket, std::move(serve), {}, Clock::now() + quiet_after});
  const auto has_left = arriving_.back().leaves.get_future();
  lock.unlock();
  ring();
  has_left.wait();
}

void Repeater::ring() {
  const std::scoped_lock lock(mutex_);
  if (!std::exchange(has_rung_, true)) write_all(bell_.write_end.get(), "!", "a pipe");
}

void Repeater::run(const std::stop_token &stop) {
  const std::stop_callback wake(stop, [this] { ring(); });
  std::vector<Guest> guests;
  std::vector<pollfd> waits;
  while (!stop.stop_requested()) {
    waits.clear();
    for (const Guest &guest : guests) waits.push_back({guest.socket, POLLIN, 0});
    waits.push_back({bell_.read_end.get(), POLLIN, 0});
    poll(waits.data(), static_cast<nfds_t>(waits.size()), guests.empty() ? -1 : static_cast<int>(quiet_after.count()));

    const auto now = Clock::now();
    for (size_t i = 0; i < guests.size(); ++i) {
      if (waits[i].revents != 0) guests[i].quiet_at = guests[i].serve() ? now + quiet_after : now;
      if (guests[i].quiet_at <= now) guests[i].leaves.set_value();
    }
    std::erase_if(guests, [&](const Guest &guest) { return guest.quiet_at <= now; });

    if (waits.back().revents == 0) continue;
    const std::scoped_lock lock(mutex_);
    read_up_to(bell_.read_end.get(), 1, "a pipe");
    has_rung_ = false;
    std::ranges::move(arriving_, std::back_inserter(guests));
    arriving_.clear();
  }
}

}  // namespace cowork
