/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Takes a test case out of a log. The log may come from anywhere, so it is treated as data: it
   chooses no program, no option that names a program or a file, and no file outside itself. */
#ifndef MIR_TOOLS_REDUCE_TEST_CASE_H
#define MIR_TOOLS_REDUCE_TEST_CASE_H

#include "tools/report/bugs.h"

enum { MAX_SOURCE_BYTES = 256 << 20 };

typedef struct test_case {
    const cJSON *finding;
    const char *check, *pass; /* `pass` may be null. */
    const char *source_name;  /* "reduced", with the suffix of its language. */
    const char *source;
    size_t source_length;
    const char *driver, *options; /* Shell text. `options` is empty or begins with a space. */
    const char *solver;           /* If `prove` made the finding, and otherwise null. */
    unsigned effort;
    bool is_c, is_c_family;
    bool is_private; /* Not everyone can read the logged source. */
} test_case;

/* `driver` is what the user gave, or null to look in PATH. False, with a message, if the finding
   cannot be tried. */
bool load_test_case(mir_arena *arena, test_case *loaded, const place *where, const char *driver);

#endif
