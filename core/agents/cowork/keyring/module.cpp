#include "module.hpp"

#include <systemd/sd-bus.h>

#include <cerrno>
#include <memory>

namespace {

using Clock = std::chrono::steady_clock;
using Message = std::unique_ptr<sd_bus_message, decltype(&sd_bus_message_unref)>;

class SecretService {
 public:
  explicit SecretService(Clock::time_point deadline) : deadline_(deadline) {}

  KeyringAnswer fetch(const char *application, std::string &password) {
    sd_bus *opened = nullptr;
    if (sd_bus_open_user(&opened) < 0) return KeyringAnswer::no_bus;
    bus_.reset(opened);
    if (!await_greeting()) return KeyringAnswer::none;

    const Message items = call("SearchItems", "a{ss}", 1, "application", application);
    if (!items) return last_error_ == ETIMEDOUT ? KeyringAnswer::none : KeyringAnswer::no_service;
    const std::string item = first_path(items);
    if (item.empty()) return first_path(items).empty() ? KeyringAnswer::no_item : KeyringAnswer::locked;

    const Message session = call("OpenSession", "sv", "plain", "s", "");
    const char *session_path = nullptr;
    if (!session || sd_bus_message_skip(session.get(), "v") < 0 ||
        sd_bus_message_read(session.get(), "o", &session_path) <= 0)
      return KeyringAnswer::none;
    const Message secrets = call("GetSecrets", "aoo", 1, item.c_str(), session_path);
    if (!secrets) return KeyringAnswer::none;
    // It is left out if the keyring was locked meanwhile.
    return read_secret(secrets, password) ? KeyringAnswer::found : KeyringAnswer::locked;
  }

 private:
  /// Never 0, which sd-bus takes for its default of 25 s.
  [[nodiscard]] uint64_t microseconds_left() const {
    return static_cast<uint64_t>(std::max<int64_t>(1, (deadline_ - Clock::now()) / std::chrono::microseconds(1)));
  }

  /// A call's own timeout does not cover this, and it would wait for 90 s.
  bool await_greeting() {
    while (sd_bus_is_ready(bus_.get()) <= 0) {
      const int progress = sd_bus_process(bus_.get(), nullptr);
      if (progress < 0 || Clock::now() >= deadline_) return false;
      if (progress == 0) sd_bus_wait(bus_.get(), microseconds_left());
    }
    return true;
  }

  /// Empty if it fails.
  template <typename... Arguments>
  Message call(const char *method, const char *signature, Arguments... arguments) {
    sd_bus_message *made = nullptr;
    sd_bus_message *reply = nullptr;
    int result = sd_bus_message_new_method_call(bus_.get(), &made, "org.freedesktop.secrets",
                                                "/org/freedesktop/secrets", "org.freedesktop.Secret.Service", method);
    const Message request(made, sd_bus_message_unref);
    // A keyring that the bus starts for us may make files, or open a dialog.
    if (result >= 0) result = sd_bus_message_set_auto_start(made, 0);
    if (result >= 0) result = sd_bus_message_append(made, signature, arguments...);
    if (result >= 0) result = sd_bus_call(bus_.get(), made, microseconds_left(), nullptr, &reply);
    last_error_ = -result;
    return {reply, sd_bus_message_unref};
  }

  /// Of the next list in `message`; empty if that is.
  static std::string first_path(const Message &message) {
    std::string first;
    if (sd_bus_message_enter_container(message.get(), 'a', "o") <= 0) return first;
    for (const char *path = nullptr; sd_bus_message_read(message.get(), "o", &path) > 0;) {
      if (first.empty()) first = path;
    }
    sd_bus_message_exit_container(message.get());
    return first;
  }

  /// Each entry is the item, and then its session, parameters, value and content type.
  static bool read_secret(const Message &owned, std::string &password) {
    sd_bus_message *message = owned.get();
    sd_bus_message_sensitive(message);
    const void *bytes = nullptr;
    size_t size = 0;
    if (sd_bus_message_enter_container(message, 'a', "{o(oayays)}") <= 0 ||
        sd_bus_message_enter_container(message, 'e', "o(oayays)") <= 0 || sd_bus_message_skip(message, "o") < 0 ||
        sd_bus_message_enter_container(message, 'r', "oayays") <= 0 || sd_bus_message_skip(message, "oay") < 0 ||
        sd_bus_message_read_array(message, 'y', &bytes, &size) < 0)
      return false;
    password.assign(static_cast<const char *>(bytes), size);
    return true;
  }

  Clock::time_point deadline_;
  std::unique_ptr<sd_bus, decltype(&sd_bus_close_unref)> bus_{nullptr, sd_bus_close_unref};
  int last_error_ = 0;
};

}  // namespace

KeyringAnswer cowork_ask_keyring(const char *application, Clock::time_point deadline, std::string &password) {
  return SecretService(deadline).fetch(application, password);
}
