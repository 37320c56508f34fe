/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What the commands on builds and logs need from the system: memory, files and processes. */
#ifndef MIR_TOOLS_SYSTEM_H
#define MIR_TOOLS_SYSTEM_H

#include <stdbool.h>

#include "plugin/log/files.h"
#include "core/findings/suppression.h"

/* Runs a command with an arena of its own, and with an error if memory runs out. */
int with_arena(int (*command)(mir_arena *arena, int argc, char **argv), int argc, char **argv);

/* Under `with_arena`, every JSON value lives here and none is deleted. That takes a third off the
   time to read a log, and cJSON would drop in silence whatever malloc had no room for. */
extern mir_arena json_arena;

/* Prints "mirverify: MESSAGE" on standard error. Returns STATUS_BAD_INPUT. */
int complain(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* A usage error for the ':' or '?' that getopt_long has returned. */
int option_error(int option, char **argv);

/* Takes `optarg` as a path, with ~ expanded. If it cannot, says why and returns false. */
bool read_path_option(mir_arena *arena, const char **path);

/* From the working directory, if the path is relative. It need not exist. */
const char *absolute_path(mir_arena *arena, const char *path);

/* A new folder that only its owner can enter, and whose path needs no quoting in a shell or in
   LD_PRELOAD. It is in TMPDIR if that is such a path, and otherwise in /tmp. Null, with errno set,
   if it cannot be made. */
const char *make_temporary_folder(mir_arena *arena);

/* Removes all that it can, and follows no link. */
void remove_tree(const char *path);

/* With control characters, and bytes that are not UTF-8, spelled \xNN. */
const char *printable(mir_arena *arena, const char *text);

/* The absolute path of a file that is built or installed beside the tool. If it is missing, says so
   and returns null. */
const char *installed_file(mir_arena *arena, const char *name);

/* `text` as one word, for the shell and for MIRVERIFY alike. */
const char *quoted(mir_arena *arena, const char *text);

/* If this process is part of a build under `run`, stops that run from following it, and returns
   the run's folder. Otherwise null. LD_PRELOAD is left as it is. */
const char *leave_outer_run(void);

typedef struct ending {
    int status;       /* As a shell would give it. */
    int interruption; /* The signal that asked this process to stop meanwhile, or 0. */
    bool timed_out;
} ending;

/* Replaces this process. If it cannot, says why and returns the status that a shell would give. */
int exec_program(char *const *command);

/* Runs a program in the foreground and waits for it, even when this process is told to stop: it
   passes the signal on. With a limit, the program is interrupted after so many seconds. */
ending run_program(char *const *command, unsigned time_limit);

/* What a shell command prints on standard output. Sets its exit status. */
char *shell_output(mir_arena *arena, const char *command, int *status);

/* If it cannot, says why and returns false. */
bool load_suppressions(mir_arena *arena, const char *path, mir_suppressions *entries);

#endif
