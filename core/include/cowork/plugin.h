/* The contract between cowork-host and a plugin, in C99. SPDX-License-Identifier: MIT
 *
 * A plugin is one shared object that exports `cowork_plugin`. It is never unloaded, and has no
 * start-up or shut-down step. Neither side ever frees the other's memory. */
#ifndef COWORK_PLUGIN_H
#define COWORK_PLUGIN_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define COWORK_PLUGIN_ABI 1
#define COWORK_PLUGIN_EXPORT __attribute__((visibility("default")))

/* Results of `handle` and of `ask`. */
enum { COWORK_DONE = 0, COWORK_FAILED = 1, COWORK_NO_SUCH_METHOD = 2 };

/* Levels of `report`. */
enum { COWORK_NOTE = 0, COWORK_WARNING = 1, COWORK_ERROR = 2 };

/* UTF-8 text, not NUL-terminated. It is borrowed: unless a member below says otherwise, it is valid
 * only until the function it was passed to returns. `data` may be NULL when `size` is 0. */
typedef struct cowork_text {
  const char *data;
  size_t size;
} cowork_text;

/* One call from the host. The host owns it, and it is valid until `handle` returns.
 * No member is NULL. Any thread may use any member, also at the same time, and the host copies
 * every text before the member returns. */
typedef struct cowork_call cowork_call;
struct cowork_call {
  /* sizeof(cowork_call) in the host. Members are only ever appended: before you use one that a
   * later header added, check that it ends within `size`. */
  uint32_t size;

  /* Gives the answer, one JSON value. If called again, the last answer counts. */
  void (*reply)(cowork_call *call, cowork_text json);

  /* Tells the user something on stderr. Private: it never reaches the card, so it may name files.
   * Report at COWORK_ERROR before you return COWORK_FAILED. */
  void (*report)(cowork_call *call, int32_t level, cowork_text message);

  /* Says that the section is incomplete. Public: the reason is printed on the card, so keep paths,
   * addresses and secrets out of it. */
  void (*gap)(cowork_call *call, cowork_text reason);

  /* Names a file or folder that the answer rests on, whether or not it exists. Call it before you
   * read. A server calls the plugin again when the path changes. */
  void (*depends_on)(cowork_call *call, cowork_text path);

  /* For inputs that are not files: a server calls the plugin again after this long.
   * The shortest time given counts. */
  void (*expires_in)(cowork_call *call, uint32_t seconds);

  /* Calls a method that a bundled plugin provides, such as "model.price/1", and waits for it.
   * `params` is a JSON object. On COWORK_DONE, `*answer` is JSON that the host owns, valid until
   * `handle` returns; otherwise it is empty. COWORK_NO_SUCH_METHOD means nobody provides it. */
  int32_t (*ask)(cowork_call *call, cowork_text method, cowork_text params, cowork_text *answer);

  /* Shows a command's progress, if stderr is a terminal. */
  void (*progress)(cowork_call *call, uint32_t done, uint32_t total, cowork_text label);

  /* Not 0 once the user has asked to stop. Return within half a second of that. */
  int32_t (*cancelled)(cowork_call *call);

  /* The members below came after release 0.1.0, so check `size` first. */

  /* A `report` at COWORK_WARNING with what the user can do about it, which `doctor` shows apart. */
  void (*warn)(cowork_call *call, cowork_text cause, cowork_text remedy);

  /* A `gap` with the public name of what it is about, or an empty `subject`, and with how many
   * things it stands for, or 0. Keep both out of `reason`, so that `diff` can tell that it grew. */
  void (*gap_about)(cowork_call *call, cowork_text reason, cowork_text subject, uint32_t count);
};

/* The plugin owns this table, and it stays unchanged for the life of the process. */
typedef struct cowork_plugin_api {
  uint32_t abi;  /* COWORK_PLUGIN_ABI */
  uint32_t size; /* sizeof(cowork_plugin_api) */

  /* Runs `method` ("describe", "contribute", "diagnose" or a command's) on `request`, a JSON
   * object. Both texts are the host's, valid until this returns. It may be called on any thread,
   * and on several at once. Stop your own threads' use of `call` before you return, and let no
   * exception out. */
  int32_t (*handle)(cowork_call *call, cowork_text method, cowork_text request);
} cowork_plugin_api;

/* The only export. */
COWORK_PLUGIN_EXPORT extern const cowork_plugin_api cowork_plugin;

#ifdef __cplusplus
}
#endif

#endif
