/* Plugins that fail before their first call. CMake builds one for each macro. */
#include <cowork/plugin.h>
#include <signal.h>

#ifdef MISSING_SYMBOL
int32_t defined_nowhere(void);
#endif

#ifdef CRASHES_AT_LOAD
__attribute__((constructor)) static void crash(void) {
  signal(SIGSEGV, SIG_DFL);
  raise(SIGSEGV);
}
#endif

static int32_t handle(cowork_call *call, cowork_text method, cowork_text request) {
  (void)call, (void)method, (void)request;
#ifdef MISSING_SYMBOL
  return defined_nowhere();
#else
  return COWORK_FAILED;
#endif
}

#if defined(WRONG_ABI)
const cowork_plugin_api cowork_plugin = {2, sizeof(cowork_plugin_api), handle};
#elif defined(NO_EXPORT)
const cowork_plugin_api misspelt_plugin = {COWORK_PLUGIN_ABI, sizeof(cowork_plugin_api), handle};
#else
const cowork_plugin_api cowork_plugin = {COWORK_PLUGIN_ABI, sizeof(cowork_plugin_api), handle};
#endif
