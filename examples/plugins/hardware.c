/* Puts the machine's size on the card, so that a reader can judge what a local model can do there. */
#include <cowork/plugin.h>
#include <stdio.h>
#include <string.h>
#include <sys/utsname.h>
#include <unistd.h>

static cowork_text text(const char *string) { return (cowork_text){string, strlen(string)}; }

static int is(cowork_text given, const char *name) {
  return given.size == strlen(name) && memcmp(given.data, name, given.size) == 0;
}

static int32_t contribute(cowork_call *call) {
  struct utsname host;
  if (uname(&host) != 0) {
    call->report(call, COWORK_ERROR, text("uname() failed"));
    return COWORK_FAILED;
  }
  const double memory_gib = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE) / (1 << 30);
  char json[512];
  snprintf(json, sizeof json, "{\"system\": \"%s\", \"architecture\": \"%s\", \"cores\": %ld, \"memoryGiB\": %.0f}",
           host.sysname, host.machine, sysconf(_SC_NPROCESSORS_ONLN), memory_gib);
  /* A virtual machine can be resized, and no file tells of that. */
  call->expires_in(call, 3600);
  call->reply(call, text(json));
  return COWORK_DONE;
}

static int32_t handle(cowork_call *call, cowork_text method, cowork_text request) {
  (void)request;
  if (is(method, "contribute")) return contribute(call);
  if (!is(method, "describe")) return COWORK_NO_SUCH_METHOD;
  call->reply(call, text("{\"version\": \"1.0.0\", \"description\": \"The machine that the agent runs on.\","
                         " \"section\": \"extension\", \"extensionUri\": \"https://example.com/hardware/v1\"}"));
  return COWORK_DONE;
}

const cowork_plugin_api cowork_plugin = {COWORK_PLUGIN_ABI, sizeof(cowork_plugin_api), handle};
