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

void LiveSection::renew_if_stale(const std::shared_ptr<const Setup> &setup, const PluginFile &plugin) {
  // A bundled plugin runs in this process, and cannot be cut short.
  if (is_running() && plugin.is_bundled()) return;
  // Its file too, so that a mended plugin need not wait for its hanging predecessor.
  std::string inputs = concat(inputs_of(*setup, plugin), stamp_of(plugin.path.c_str()));
  const bool inputs_changed = inputs != inputs_;
  const bool result_is_stale = !inputs_changed && !is_running() && latest_is_stale();
  if (!inputs_changed && !result_is_stale) return;

  abandon();
  abandoned_ = std::make_shared<std::atomic<bool>>();
  running_ = std::async(std::launch::async, [setup, plugin, abandoned = abandoned_] {
    return contribute(*setup, plugin, {.cancelled = [&] { return abandoned->load(); }, .track_dependencies = true});
  });
  inputs_ = std::move(inputs);
  follower_.reset();
}

bool LiveSection::latest_is_stale() {
  if (!follower_) follower_.emplace(latest_->rests_on);
  return Clock::now() >= latest_->expires || follower_->changed();
}

bool LiveSection::collect(std::chrono::milliseconds patience) {
  if (!is_running() || running_.wait_for(patience) != std::future_status::ready) return false;
  // If the run threw, the next check must start another.
  std::string inputs = std::exchange(inputs_, {});
  latest_ = running_.get();
  inputs_ = std::move(inputs);
  return true;
}

LiveCard::~LiveCard() {
  thread_ = {};
  // All are told first, so that they stop side by side.
  for (const auto &entry : sections_) entry.second.abandon();
}

void LiveCard::start() {
  reload_setup();
  renew_stale_sections();
  // Long enough for a sound third party to be on the first card, and no hanging one holds it up.
  const Deadline patience = Clock::now() + 300ms;
  for (const PluginFile &plugin : setup_->enabled_plugins()) {
    sections_[plugin.id].collect(
        plugin.is_bundled() ? 24h : std::chrono::ceil<std::chrono::milliseconds>(patience - Clock::now()));
  }
  publish();
  thread_ = std::jthread([this](const std::stop_token &stop) { follow(stop); });
}

void LiveCard::follow(const std::stop_token &stop) {
  const auto is_running = [](const auto &entry) { return entry.second.is_running(); };
  for (Deadline next_check = Clock::now(); !stop.stop_requested();) {
    std::this_thread::sleep_for(std::ranges::any_of(sections_, is_running) ? 10ms : check_interval);
    try {
      bool changed = false;
      for (auto &entry : sections_) changed = entry.second.collect() || changed;
      if (Clock::now() >= next_check) {
        next_check = Clock::now() + check_interval;
        const bool setup_changed = !setup_ || setup_rests_on_.changed();
        if (setup_changed) reload_setup();
        renew_stale_sections();
        // Whatever took the card away may have passed.
        changed = changed || setup_changed || withdrawn_ || edition_rests_on_.changed();
      }
      if (changed && setup_) publish();
    } catch (const std::exception &error) {
      withdraw(error.what());
    }
  }
}

void LiveCard::reload_setup() {
  setup_ = nullptr;
  setup_rests_on_ = {};
  auto setup = std::make_shared<const Setup>(load_setup(options_, setup_rests_on_.watch()));
  // The user published one agent's card, and the other's switch may be off.
  if (!agent_.empty() && agent_ != setup->places.agent)
    throw Error(setup->config.file, " now describes another agent", Remedy("start the server again"));
  agent_ = setup->places.agent;
  const auto plugins = setup->enabled_plugins();
  std::erase_if(sections_,
                [&](const auto &entry) { return std::ranges::count(plugins, entry.first, &PluginFile::id) == 0; });
  setup_ = std::move(setup);
}

void LiveCard::renew_stale_sections() {
  for (const PluginFile &plugin : setup_->enabled_plugins()) sections_[plugin.id].renew_if_stale(setup_, plugin);
}

void LiveCard::publish() {
  Contributions contributions;
  for (const PluginFile &plugin : setup_->enabled_plugins()) {
    const LiveSection &section = sections_[plugin.id];
    // After an outage, a bundled plugin's old section may show what the mended config hides.
    const bool is_awaited = !section.latest() || (withdrawn_ && section.is_running() && !section.latest()->failure);
    if (plugin.is_bundled() && is_awaited) return;
    contributions.push_back(section.latest() ? section.latest() : not_yet(plugin));
  }
  edition_rests_on_ = {};
  auto [card, reports] = merge_card(*setup_, contributions, edition_rests_on_.watch());
  const auto key = signing_key(*setup_, edition_rests_on_.watch());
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
  listener_.on_reports({Report::warning(reason, Remedy("the answer is 503 until that is mended"))});
  if (!std::exchange(withdrawn_, true)) listener_.on_edition({});
}

}  // namespace cowork
