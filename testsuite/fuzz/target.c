/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The entry that libFuzzer calls. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#include "testsuite/mirverify.unit/support/exercise.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    const char *broken = exercise((const char *)bytes, size);
    if (broken) {
        fprintf(stderr, "broken promise: %s\n", broken);
        abort();
    }
    return 0;
}
