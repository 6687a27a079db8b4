// A plugin that plays a script: NAME.so.script holds its description, what it does when called,
// and its reply, a line each.
#include <cowork/plugin.h>
#include <dlfcn.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <stdexcept>
#include <string>

namespace {

cowork_text text(const std::string &string) { return {string.data(), string.size()}; }

void act(cowork_call *call, const std::string &acts, const std::string &own_file, std::string &reply) {
  const auto does = [&](const char *name) { return acts.find(name) != std::string::npos; };
  if (does("fork") && fork() == 0) {
    std::signal(SIGTERM, SIG_IGN);
    for (;;) pause();
  }
  std::ofstream(own_file + ".group") << getpgrp() << '\n';
  if (does("print")) std::puts("{\"printed\": \"noise\"}");
  if (does("crash")) {
    std::signal(SIGSEGV, SIG_DFL);
    std::raise(SIGSEGV);
  }
  if (does("exit")) std::exit(0);
  if (does("throw")) throw std::runtime_error("no GPU today");
  while (does("hang")) pause();
  while (does("spew")) std::puts(reply.c_str());
  while (does("chatter")) call->report(call, COWORK_NOTE, text(std::string(100'000, 'x')));
  if (does("bloat")) reply.resize(20'000'000, ' ');
  if (does("gap")) call->gap(call, text("One shelf was locked."));
  if (does("environment")) {
    const auto has = [](const char *name) { return std::getenv(name) != nullptr ? "true" : "false"; };
    reply = std::string("{\"passed\": ") + has("PASSED") + ", \"withheld\": " + has("WITHHELD") + '}';
  }
  cowork_text answer{};
  if (does("ask") && call->ask(call, text("model.price/1"), text(reply), &answer) == COWORK_DONE)
    reply.assign(answer.data, answer.size);
}

int32_t handle(cowork_call *call, cowork_text method, cowork_text request) {
  Dl_info self{};
  dladdr(&cowork_plugin, &self);
  const std::string script_file = std::string(self.dli_fname) + ".script";
  call->depends_on(call, text(script_file));
  std::ifstream script(script_file);
  std::string description;
  std::string acts;
  std::string reply;
  std::getline(std::getline(std::getline(script, description), acts), reply);

  const std::string name(method.data, method.size);
  if (name == "diagnose") return COWORK_NO_SUCH_METHOD;
  if (acts == "echo") reply = "{\"json\": " + std::string(request.data, request.size) + '}';
  if (name != "describe") act(call, acts, self.dli_fname, reply);
  call->reply(call, text(name == "describe" ? description : reply));
  return COWORK_DONE;
}

}  // namespace

const cowork_plugin_api cowork_plugin = {COWORK_PLUGIN_ABI, sizeof(cowork_plugin_api), handle};
