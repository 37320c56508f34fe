/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The plugin's settings, from the environment variable MIRVERIFY and from its arguments. This
   module knows their syntax alone, so that the loader can use it: names of checks and passes are
   looked up by those who know them. */
#ifndef MIR_PLUGIN_UNIT_SETTINGS_H
#define MIR_PLUGIN_UNIT_SETTINGS_H

#include <stdbool.h>
#include <stdio.h>

#include "core/support/arena.h"

/* Where verification starts unless `from=` says otherwise. */
#define MIR_DEFAULT_FROM "expand"

typedef struct mir_switch {
    const char *names; /* Separated by commas. */
    bool on;
} mir_switch;

typedef struct mir_setting_list {
    MIR_LIST(const char *) values;
    bool from_environment; /* So the first argument replaces them. */
} mir_setting_list;

/* Zeroed, these are the defaults. */
typedef struct mir_settings {
    bool help, error, quiet, stats, reasons;
    MIR_LIST(mir_switch) switches; /* In the order given. */
    mir_setting_list functions, skips;
    const char *from, *lost_location, *dump, *log, *log_failures, *package, *suppress;
} mir_settings;

/* These two return null, or a message that says what is wrong. Read the environment first. */
const char *mir_read_environment(mir_settings *settings, mir_arena *arena);
/* `argument` is KEY or KEY=VALUE, and must outlive the settings. */
const char *mir_read_argument(mir_settings *settings, mir_arena *arena, const char *argument);

void mir_print_settings(FILE *stream);

#endif
