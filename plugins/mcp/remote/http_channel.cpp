#include "http_channel.hpp"

#include "../fault.hpp"

namespace cowork {

Json HttpChannel::receive(std::chrono::milliseconds patience) {
  std::unique_lock lock(mutex_);
  changed_.wait_for(lock, patience, [&] { return !inbox_.empty() || failure_; });
  if (inbox_.empty() && failure_) std::rethrow_exception(failure_);
  if (inbox_.empty()) return {};
  Json message = std::move(inbox_.front());
  inbox_.pop_front();
  return message;
}

std::shared_future<void> HttpChannel::in_background(Work work) {
  running_.remove_if([](const Running &other) { return other.done.wait_for(0s) == std::future_status::ready; });
  constexpr size_t most_at_once = 32;
  if (running_.size() == most_at_once) throw Error("it leaves more than the limit of ", most_at_once, " requests open");
  Running &running = running_.emplace_back();
  running.done = std::async(std::launch::async, [this, &running, work = std::move(work)] {
    try {
      work(running.exchange);
    } catch (const std::exception &) {
      const std::scoped_lock lock(mutex_);
      if (!failure_) failure_ = std::current_exception();
      changed_.notify_all();
    }
    running.exchange.abort();
  });
  return running.done;
}

void HttpChannel::stop_all() {
  {
    const std::scoped_lock lock(mutex_);
    stopped_ = true;
  }
  changed_.notify_all();
  for (Running &running : running_) running.exchange.abort();
  for (const Running &running : running_) running.done.wait();
}

HttpRequest HttpChannel::with_own_headers(HttpRequest request) const {
  request.headers.insert(endpoint_.headers.begin(), endpoint_.headers.end());
  request.confidential = true;
  return request;
}

void HttpChannel::start(HttpExchange &exchange, HttpRequest request) const {
  exchange.start(with_own_headers(std::move(request)), endpoint_.timeout_s);
  require_access(exchange);
}

void HttpChannel::require_access(const HttpExchange &exchange) {
  if (exchange.status() == 401 || exchange.status() == 403) {
    throw Fault(concat("it answered HTTP ", exchange.status(), "; give it a valid token in its headers"),
                Fault::Kind::needs_authorization);
  }
}

void HttpChannel::read_events(HttpExchange &exchange, EventStream &stream,
                              const std::function<bool(std::string_view, std::string_view)> &on_event) {
  for (bool more = true; more;) {
    const std::string piece = exchange.read();
    if (piece.empty()) return;
    count_received(piece.size());
    stream.feed(piece, [&](std::string_view name, std::string_view data) { more = on_event(name, data) && more; });
  }
}

void HttpChannel::deliver(Json message) {
  const std::scoped_lock lock(mutex_);
  inbox_.push_back(std::move(message));
  changed_.notify_all();
}

bool HttpChannel::pause(std::chrono::milliseconds time) {
  std::unique_lock lock(mutex_);
  return !changed_.wait_for(lock, time, [&] { return stopped_; });
}

}  // namespace cowork
