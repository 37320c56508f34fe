/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "plugin/unit/command_line.h"

#include <string.h>

bool mir_starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

const char *mir_base_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *mir_plugin_argument(const char *option)
{
    static const char prefix[] = "-fplugin-arg-mirverify-";
    return mir_starts_with(option, prefix) ? option + strlen(prefix) : NULL;
}

bool mir_is_own_option(const char *option)
{
    static const char prefix[] = "-fplugin=";
    if (!mir_starts_with(option, prefix))
        return mir_plugin_argument(option) != NULL;
    const char *name = mir_base_name(option + strlen(prefix));
    return strcmp(name, "mirverify") == 0 || strcmp(name, "mirverify.so") == 0;
}

/* The driver puts -E first. Further on, the same word may be the argument of -MT or -o. */
bool mir_only_preprocesses(const char *const *command)
{
    return command[0] && command[1] && strcmp(command[1], "-E") == 0;
}
