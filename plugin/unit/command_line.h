/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Recognises words in the command line of a compiler proper, such as cc1. Nothing here allocates.
 */
#ifndef MIR_PLUGIN_UNIT_COMMAND_LINE_H
#define MIR_PLUGIN_UNIT_COMMAND_LINE_H

#include <stdbool.h>

bool mir_starts_with(const char *text, const char *prefix);

/* What follows the last slash. */
const char *mir_base_name(const char *path);

/* What follows "-fplugin-arg-mirverify-" in an option, or null if it is another option. */
const char *mir_plugin_argument(const char *option);

/* Whether an option loads this plugin, or is an argument of it. */
bool mir_is_own_option(const char *option);

/* Whether the command, which ends with null, runs the preprocessor alone and so makes no code. */
bool mir_only_preprocesses(const char *const *command);

#endif
