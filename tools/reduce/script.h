/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Makes the shell script that tells cvise whether a smaller source will do. Left to itself, cvise
   turns a program into one that has no meaning. So the script also holds the source to what is true
   of the original: it may draw no further warning, and may have to keep failing when it is run. */
#ifndef MIR_TOOLS_REDUCE_SCRIPT_H
#define MIR_TOOLS_REDUCE_SCRIPT_H

#include "tools/reduce/test_case.h"

typedef struct reduction_test {
    mir_arena *arena;
    const test_case *subject;
    const char *plugin, *tool; /* Their paths. */
    const char
        *emulator; /* Shell text, which may be empty. Null unless the program is to be run. */

    /* What calibrate_test learns. */
    const char *warning_options, *allowed_warnings;
    const char *reference_runs; /* Lines of the script. */
    int wrong_status;
} reduction_test;

typedef enum calibration { CALIBRATED, NOT_REPRODUCED, CANNOT_TRY } calibration;

/* The original source is in the working directory. Unless it is CALIBRATED, says why. */
calibration calibrate_test(reduction_test *test);

/* The whole script, which tests the source in its working directory. */
const char *test_script(const reduction_test *test);

/* Runs shell commands among the script's functions, and returns what they print. The functions are
   `compile OPTION...`, `verify OPTION...`, which adds the plugin, and `outcome OPTION...`, which
   builds and runs the program, and prints its output and then "status N". */
char *run_in_script(const reduction_test *test, const char *commands, int *status);

#endif
