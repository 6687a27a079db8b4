#include <deque>

#include "base/json_write.hpp"
#include "fault.hpp"
#include "framing.hpp"
#include "transport.hpp"

namespace cowork {
namespace {

class StdioTransport final : public Transport {
 public:
  explicit StdioTransport(const Launch &launch) : process_(launch) {}
  ~StdioTransport() override { process_.ask_to_stop(50ms, 300ms); }

  void close(const std::function<bool()> &cancelled) override {
    process_.close_input();
    // As long as the official client waits.
    for (const Deadline deadline = Clock::now() + 2s;
         Clock::now() < deadline && !cancelled() && !process_.wait(20ms);) {
    }
  }

  void send(const JsonView &message) override { process_.write(compact_json(message) + '\n'); }

  [[nodiscard]] std::string own_words() const override { return process_.errors(); }

  Json receive(std::chrono::milliseconds patience) override {
    if (inbox_.empty()) read_more(patience);
    if (inbox_.empty()) return {};
    Json message = std::move(inbox_.front());
    inbox_.pop_front();
    return message;
  }

 private:
  void read_more(std::chrono::milliseconds patience) {
    const auto piece = process_.read(patience);
    if (!piece) throw Fault("it " + process_.ending(), Fault::Kind::ended, process_.errors());
    count_received(piece->size());
    lines_.feed(*piece,
                [&](std::string_view line) { std::ranges::move(read_messages(line), std::back_inserter(inbox_)); });
  }

  Subprocess process_;
  LineSplitter lines_{limits::connector_message_bytes};
  std::deque<Json> inbox_;
};

}  // namespace

std::unique_ptr<Transport> stdio_transport(const Endpoint &endpoint) {
  return std::make_unique<StdioTransport>(endpoint.launch);
}

}  // namespace cowork
