/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Writes the log of one compile: JSON Lines, which docs/logs.md describes. Each record is appended
   whole and at once, so parallel compiles do not tear records and a killed one loses none. A log
   that cannot be written never stops the compile: the loss is marked where `report` sees it. */
#ifndef MIR_PLUGIN_LOG_WRITER_H
#define MIR_PLUGIN_LOG_WRITER_H

#include "plugin/log/json.h"
#include "plugin/log/run_state.h"
#include "plugin/unit/settings.h"

/* Any of these may be null. */
typedef struct mir_compile {
    const char *compiler; /* Its version. */
    const char *target;
    const char *source;
    const char *const *command; /* Ends with null. */
} mir_compile;

typedef struct mir_log {
    const mir_settings *settings;
    mir_compile compile;
    const char *file_stem; /* HOST-UID */
    const char *id;        /* Of this compile, unique among all builders. */
    const char *directory, *package;
    mir_run_state *run;  /* Null unless the compile is under `mirverify run`. */
    const char *run_log; /* Gets every record too, even if `log=` names another folder. */
    bool failed;
} mir_log;

/* $RPM_PACKAGE_NAME, or the name in the nearest debian/changelog above `directory`, or null. */
const char *mir_find_package(mir_arena *arena, const char *directory);

/* HOST-UID */
const char *mir_log_file_stem(mir_arena *arena);

/* Writes nothing yet. The log lives in `arena`. */
void mir_open_log(mir_log *log, mir_arena *arena, const mir_settings *settings,
                  const mir_compile *compile);

/* A record that so far says which compile it is about. The caller adds members. */
mir_json mir_begin_record(const mir_log *log, mir_arena *arena, const char *kind);
/* Adds how the compiler was started, without the values of macros. */
void mir_add_command(const mir_log *log, mir_json *record);
/* `settings->log` is set. A private record goes to a file that only its owner can read. */
void mir_append_record(mir_log *log, mir_json *record, bool is_private);

#endif
