/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What the commands on .mir files share: their options, reading, verifying and printing. */
#ifndef MIR_TOOLS_SESSION_H
#define MIR_TOOLS_SESSION_H

#include "core/text/parse.h"
#include "core/verify/verify.h"
#include "tools/command.h"
#include "tools/solver/process.h"

/* The options that a command takes. */
enum {
    TAKES_CHECKS = 1 << 0, /* --enable, --disable, --lost-location and --stats. */
    TAKES_PASSES = 1 << 1, /* --passes and --target. */
    TAKES_SOLVER = 1 << 2, /* --solver, --effort and --smt. */
};

typedef struct session {
    mir_options options;
    bool stats;
    const char *passes, *target; /* Or null. */
    solver_process *solver;
    bool prints_obligations;
    char **files;
    int file_count;

    mir_solver *comparing_solver; /* What verify_subject uses, or null. */
    mir_pool pool;
    mir_arena scratch;
    mir_reader reader;
    char *buffer; /* The text of the last file. */
    size_t capacity;
} session;

typedef struct input {
    const char *path;
    mir_source source;
    mir_subject subject;
} input;

typedef struct session_command {
    unsigned takes;
    int file_count; /* 0 for one or more. */
    int (*run)(session *self);
} session_command;

/* Reads the arguments and runs the command, with an error if memory runs out. */
int run_session(const session_command *command, int argc, char **argv);

/* The same for a session that the caller has set up. */
int run_in_session(session *self, int (*run)(session *self));

/* Says that there is no such check, and lists those that there are. */
void complain_of_check(const char *name, size_t length);

/* Reads a file, or standard input for "-". If it cannot, says why and returns false. */
bool load_input(session *self, const char *path, input *file);
/* Forgets every file that has been read. */
void forget_inputs(session *self);

/* `before` and `history` may be null. */
mir_outcome verify_subject(session *self, mir_subject *before, mir_subject *now,
                           mir_history *history);
void print_function(session *self, const mir_function *function);

#endif
