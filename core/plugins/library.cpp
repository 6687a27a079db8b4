#include "plugins/library.hpp"

#include <array>
#include <boost/dll/shared_library.hpp>
#include <cowork/plugin.hpp>
#include <list>
#include <mutex>

#include "base/module.hpp"
#include "base/stamp.hpp"
#include "base/text.hpp"

namespace cowork {
namespace {

struct HostCall : cowork_call {
  const CallServices *services = nullptr;
  std::mutex mutex;
  std::optional<std::string> reply_text;
  std::list<std::string> answers;

  static HostCall &of(cowork_call *call) { return *static_cast<HostCall *>(call); }

  static void emit(cowork_call *call, Event event) noexcept {
    const std::scoped_lock lock(of(call).mutex);
    of(call).services->emit(std::move(event));
  }
};

void on_reply(cowork_call *call, cowork_text json) noexcept {
  const std::scoped_lock lock(HostCall::of(call).mutex);
  HostCall::of(call).reply_text = to_view(json);
}

void on_report(cowork_call *call, int32_t level, cowork_text message) noexcept {
  using enum Report::Level;
  HostCall::emit(call, Report{level == COWORK_NOTE    ? note
                              : level == COWORK_ERROR ? error
                                                      : warning,
                              Problem(to_view(message))});
}

void on_warn(cowork_call *call, cowork_text cause, cowork_text remedy) noexcept {
  HostCall::emit(call, Report::warning(to_view(cause), Remedy(to_view(remedy))));
}

void on_gap_about(cowork_call *call, cowork_text reason, cowork_text subject, uint32_t count) noexcept {
  HostCall::emit(call, Gap{std::string(to_view(reason)), std::string(to_view(subject)), count});
}

void on_gap(cowork_call *call, cowork_text reason) noexcept { on_gap_about(call, reason, {}, 0); }

void on_depends_on(cowork_call *call, cowork_text text) noexcept {
  if (!HostCall::of(call).services->track_dependencies) return;
  std::string path(to_view(text));
  const Stamp stamp = stamp_of(path.c_str());
  HostCall::emit(call, DependsOn{std::move(path), stamp});
}

void on_expires_in(cowork_call *call, uint32_t seconds) noexcept {
  HostCall::emit(call, ExpiresIn{static_cast<double>(seconds)});
}

int32_t on_ask(cowork_call *call, cowork_text method, cowork_text params, cowork_text *answer) noexcept {
  HostCall &host = HostCall::of(call);
  const std::scoped_lock lock(host.mutex);
  const Reply reply = host.services->ask(to_view(method), to_view(params));
  *answer = to_text(host.answers.emplace_back(reply.text.value_or("")));
  return reply.status;
}

void on_progress(cowork_call *call, uint32_t done, uint32_t total, cowork_text label) noexcept {
  HostCall::emit(call, Progress{done, total, std::string(to_view(label))});
}

int32_t on_cancelled(cowork_call *call) noexcept { return HostCall::of(call).services->cancelled() ? 1 : 0; }

std::string_view remedy_for(std::string_view cause) {
  constexpr auto remedies = std::to_array<std::pair<std::string_view, std::string_view>>({
      {"undefined symbol", "link it with the library that has that symbol"},
      {"not found (required by", "build it on this system"},
      {"cannot open shared object", "install that library, or build the plugin for this machine"},
      {"failed to map", "move it to a disk that allows programs to run"},
  });
  for (const auto &[sign, remedy] : remedies) {
    if (contains(cause, sign)) return remedy;
  }
  return "it must be a whole shared object for this machine, so copy it again, or build it with -shared";
}

boost::dll::shared_library open_library(const Path &file) {
  try {
    // By default a missing symbol would go unnoticed until it is called.
    return boost::dll::shared_library(file, boost::dll::load_mode::rtld_now);
  } catch (const std::system_error &error) {
    const std::string_view cause = loaders_words(error, file);
    throw Error(file, " cannot be loaded (", cause, ")", Remedy(remedy_for(cause)));
  }
}

}  // namespace

const cowork_plugin_api &load_plugin(const Path &file) {
  // Never destroyed: a plugin's threads and statics may outlive any unloading.
  static auto *const loaded = new std::list<boost::dll::shared_library>;
  static std::mutex mutex;
  const std::scoped_lock lock(mutex);
  const auto &library = loaded->emplace_back(open_library(file));
  if (!library.has("cowork_plugin"))
    throw Error("it does not export cowork_plugin", Remedy("define it as cowork/plugin.h declares it"));

  const auto &plugin = library.get<const cowork_plugin_api>("cowork_plugin");
  if (plugin.abi != COWORK_PLUGIN_ABI) {
    throw Error("it needs ABI ", plugin.abi, " and this host has ", COWORK_PLUGIN_ABI,
                plugin.abi > COWORK_PLUGIN_ABI ? "; upgrade cowork-host" : "; build it again");
  }
  if (plugin.size < sizeof plugin || plugin.handle == nullptr) {
    throw Error("its cowork_plugin is incomplete", Remedy("set size to sizeof(cowork_plugin_api), and set handle"));
  }
  return plugin;
}

Reply call_plugin(const cowork_plugin_api &plugin, std::string_view method, std::string_view request,
                  const CallServices &services) {
  HostCall call;
  static_cast<cowork_call &>(call) = {sizeof(cowork_call), on_reply,      on_report,   on_gap,
                                      on_depends_on,       on_expires_in, on_ask,      on_progress,
                                      on_cancelled,        on_warn,       on_gap_about};
  call.services = &services;
  int32_t status = COWORK_FAILED;
  try {
    status = plugin.handle(&call, to_text(method), to_text(request));
  } catch (const std::exception &error) {
    Call(&call).error(concat("it threw an exception: ", error.what()));
  } catch (...) {
    Call(&call).error("it threw an exception");
  }
  return {status, std::move(call.reply_text)};
}

}  // namespace cowork
