// A thin C++17 wrapper for plugin.h, which states ownership and threads. SPDX-License-Identifier: MIT
#pragma once

#include <cowork/plugin.h>

#include <exception>
#include <initializer_list>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

namespace cowork {

inline cowork_text to_text(std::string_view text) { return {text.data(), text.size()}; }
inline std::string_view to_view(cowork_text text) { return {text.data, text.size}; }

/// `text` as a JSON string, for plugins that use no JSON library.
inline std::string json_string(std::string_view text) {
  constexpr std::string_view hex = "0123456789abcdef";
  std::string quoted = "\"";
  for (const char c : text) {
    const auto byte = static_cast<unsigned char>(c);
    if (byte < 0x20 || c == '"' || c == '\\') {
      quoted += {'\\', 'u', '0', '0', hex[byte / 16], hex[byte % 16]};
    } else {
      quoted += c;
    }
  }
  return quoted + '"';
}

/// Borrows the host's call: do not keep it after your method returns.
class Call {
 public:
  explicit Call(cowork_call *call) : call_(call) {}

  void reply(std::string_view json) const { call_->reply(call_, to_text(json)); }
  void note(std::string_view message) const { call_->report(call_, COWORK_NOTE, to_text(message)); }
  void warn(std::string_view message) const { call_->report(call_, COWORK_WARNING, to_text(message)); }
  void warn(std::string_view cause, std::string_view remedy) const {
    if (call_->size <= offsetof(cowork_call, warn)) {
      warn(std::string(cause).append("; ").append(remedy));
    } else {
      call_->warn(call_, to_text(cause), to_text(remedy));
    }
  }
  void error(std::string_view message) const { call_->report(call_, COWORK_ERROR, to_text(message)); }
  void gap(std::string_view public_reason) const { call_->gap(call_, to_text(public_reason)); }
  void gap(std::string_view public_reason, std::string_view subject, uint32_t count = 0) const {
    if (call_->size <= offsetof(cowork_call, gap_about)) {
      gap(public_reason);
    } else {
      call_->gap_about(call_, to_text(public_reason), to_text(subject), count);
    }
  }
  void depends_on(std::string_view path) const { call_->depends_on(call_, to_text(path)); }
  void expires_in(uint32_t seconds) const { call_->expires_in(call_, seconds); }
  void progress(uint32_t done, uint32_t total, std::string_view label) const {
    call_->progress(call_, done, total, to_text(label));
  }
  [[nodiscard]] bool cancelled() const { return call_->cancelled(call_) != 0; }

  /// The answer as JSON, or nothing if nobody provides `method`. Throws if the provider failed.
  [[nodiscard]] std::optional<std::string_view> ask(std::string_view method, std::string_view params) const {
    cowork_text answer{};
    const int32_t status = call_->ask(call_, to_text(method), to_text(params), &answer);
    if (status == COWORK_NO_SUCH_METHOD) return std::nullopt;
    if (status != COWORK_DONE) throw std::runtime_error(std::string(method) + " gave no answer");
    return to_view(answer);
  }

 private:
  cowork_call *call_;
};

/// A method takes the request as JSON text and returns its reply as JSON text, or throws.
struct Method {
  std::string_view name;
  std::string (*run)(Call call, std::string_view request);
};

inline int32_t dispatch(Call call, cowork_text name, cowork_text request,
                        std::initializer_list<Method> methods) noexcept {
  try {
    for (const Method &method : methods) {
      if (method.name != to_view(name)) continue;
      call.reply(method.run(call, to_view(request)));
      return COWORK_DONE;
    }
    return COWORK_NO_SUCH_METHOD;
  } catch (const std::exception &error) {
    call.error(error.what());
  } catch (...) {
    call.error("it threw an exception that is no std::exception");
  }
  return COWORK_FAILED;
}

}  // namespace cowork

/// Defines the export, at file scope: COWORK_PLUGIN({"describe", describe}, {"contribute", contribute});
#define COWORK_PLUGIN(...)                                                                                           \
  const cowork_plugin_api cowork_plugin = {                                                                          \
      COWORK_PLUGIN_ABI, sizeof(cowork_plugin_api), [](cowork_call *call, cowork_text method, cowork_text request) { \
        return cowork::dispatch(cowork::Call(call), method, request, {__VA_ARGS__});                                 \
      }}
