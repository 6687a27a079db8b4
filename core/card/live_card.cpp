#include "card/live_card.hpp"

#include <algorithm>

#include "base/json_write.hpp"
#include "card/merge.hpp"
#include "card/signing.hpp"

namespace cowork {
namespace {

constexpr auto check_interval = 200ms;

std::shared_ptr<const Contribution> not_yet(const PluginFile &plugin) {
  auto waiting = std::make_shared<Contribution>(Contribution{{}, plugin});
  waiting->fail("it has not answered yet", "it has not answered yet");
  return waiting;
}

}  // namespace

LiveCard::LiveCard(Places places, Listener listener)
    : places_(std::move(places)), listener_(std::move(listener)), setup_(std::make_shared<Setup>(places_)) {
  const auto plugins = setup_->enabled_plugins();
  for (const PluginFile &plugin : plugins) tend(plugin, true);
  // Long enough for a sound third party to be on the first card, and no hanging one holds it up.
  const Deadline patience = Clock::now() + 300ms;
  for (const PluginFile &plugin : plugins) {
    const auto &running = slots_[plugin.id].running;
    plugin.is_bundled() ? running.wait() : static_cast<void>(running.wait_until(patience));
    tend(plugin, false);
  }
  try {
    publish();
  } catch (const Error &) {
    abandon_all();
    throw;
  }
  thread_ = std::jthread([this](const std::stop_token &stop) { run(stop); });
}

LiveCard::~LiveCard() {
  thread_.request_stop();
  thread_.join();
  abandon_all();
}

void LiveCard::abandon_all() {
  for (const auto &entry : slots_) *entry.second.abandon = true;
}

void LiveCard::run(const std::stop_token &stop) {
  for (Deadline next_check = Clock::now(); !stop.stop_requested();) {
    const bool busy = std::ranges::any_of(slots_, [](const auto &entry) { return entry.second.running.valid(); });
    std::this_thread::sleep_for(busy ? 10ms : check_interval / 2);
    const bool check_stamps = Clock::now() >= next_check;
    if (check_stamps) next_check = Clock::now() + check_interval;
    try {
      bool changed = check_stamps && (reload_setup() || key_rests_on_.changed());
      if (setup_failed_) continue;
      for (const PluginFile &plugin : setup_->enabled_plugins()) changed = tend(plugin, check_stamps) || changed;
      if (changed) publish();
    } catch (const std::exception &error) {
      withdraw(error.what());
    }
  }
}

bool LiveCard::reload_setup() {
  if (!setup_failed_ && !setup_->rests_on.changed()) return false;
  setup_failed_ = true;
  setup_ = std::make_shared<Setup>(places_);
  setup_failed_ = false;
  const auto plugins = setup_->enabled_plugins();
  std::erase_if(slots_, [&](const auto &entry) {
    const bool gone = std::ranges::count(plugins, entry.first, &PluginFile::id) == 0;
    if (gone) *entry.second.abandon = true;
    return gone;
  });
  return true;
}

bool LiveCard::tend(const PluginFile &plugin, bool check_stamps) {
  Slot &slot = slots_[plugin.id];
  const bool finished = slot.running.valid() && slot.running.wait_for(0s) == std::future_status::ready;
  if (finished) slot.done = slot.running.get();
  if (!check_stamps) return finished;

  // Its file too, so that a mended plugin need not wait for its hanging predecessor.
  std::string inputs = concat(inputs_of(*setup_, plugin), stamp_of(plugin.path.c_str()));
  const bool running = slot.running.valid();
  if (running && plugin.is_bundled()) return finished;
  if (inputs != slot.inputs || (!running && (!slot.done || slot.done->stale()))) {
    slot.inputs = std::move(inputs);
    start(slot, plugin);
  }
  return finished;
}

void LiveCard::start(Slot &slot, const PluginFile &plugin) {
  if (slot.abandon) *slot.abandon = true;
  slot.abandon = std::make_shared<std::atomic<bool>>(false);
  slot.running = std::async(std::launch::async, [setup = setup_, plugin, abandon = slot.abandon] {
    return contribute(*setup, plugin, {.cancelled = [&] { return abandon->load(); }, .track_dependencies = true});
  });
}

void LiveCard::publish() {
  Contributions contributions;
  for (const PluginFile &plugin : setup_->enabled_plugins()) {
    const Slot &slot = slots_[plugin.id];
    // After an outage, a bundled plugin's old section may show what the mended config hides.
    if (plugin.is_bundled() && (!slot.done || (withdrawn_ && slot.running.valid() && !slot.done->failure))) return;
    contributions.push_back(slot.done ? slot.done : not_yet(plugin));
  }
  auto [card, reports] = merge_card(*setup_, contributions);
  key_rests_on_ = {};
  const auto key = signing_key(*setup_, key_rests_on_);
  listener_.on_reports(reports);

  // ECDSA signatures differ each time, so signing an unchanged card again would change its ETag.
  Json jwks = key ? jwks_of(*key) : Json();
  std::string unsigned_text = compact_json(card) + compact_json(jwks);
  const bool cors_preflight = setup_->config["server"]["cors_preflight"].is_true();
  if (unsigned_text != unsigned_text_) {
    if (key) sign_card(card, *key);
    edition_ = {std::move(card), std::move(jwks)};
    unsigned_text_ = std::move(unsigned_text);
  } else if (!withdrawn_ && cors_preflight == edition_.cors_preflight) {
    return;
  }
  edition_.cors_preflight = cors_preflight;
  withdrawn_ = false;
  listener_.on_edition(edition_);
}

void LiveCard::withdraw(const std::string &reason) {
  listener_.on_reports({Report::warning(reason + "; the answer is 503 until that is mended")});
  if (!std::exchange(withdrawn_, true)) listener_.on_edition({});
}

}  // namespace cowork
