/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "tools/run/preload_list.h"

#include <string.h>

#include "plugin/log/run_state.h"

static const char separators[] = ": ";

bool lists_library(const char *list, const char *path)
{
    while (*(list += strspn(list, separators))) {
        size_t length = strcspn(list, separators);
        if (length == strlen(path) && memcmp(list, path, length) == 0)
            return true;
        list += length;
    }
    return false;
}

char *copy_other_libraries(char *to, const char *list)
{
    const size_t suffix = strlen(MIR_RUN_PRELOAD);
    while (*list) {
        size_t length = strspn(list, separators);
        length += strcspn(list + length, separators);
        if (length < suffix || memcmp(list + length - suffix, MIR_RUN_PRELOAD, suffix) != 0)
            to = (char *)memmove(to, list, length) + length;
        list += length;
    }
    *to = '\0';
    return to;
}
