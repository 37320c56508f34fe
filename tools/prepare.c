/* SPDX-License-Identifier: GPL-3.0-or-later */
/* `mirverify prepare`. It chooses the cache, and plugin/prepare.sh does the rest. */
#include <errno.h>
#include <getopt.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "plugin/part_cache.h"
#include "tools/command.h"
#include "tools/system.h"

/* Each of the next two says why, and returns null, if the cache cannot be used. */
static const char *open_user_cache(mir_arena *arena)
{
    const char *cache = mir_user_cache(arena);
    const char *problem = mir_open_cache(arena, cache);
    if (problem)
        complain("the cache of parts cannot be used: %s; set MIRVERIFY_CACHE to a folder of your "
                 "own",
                 problem);
    return problem ? NULL : cache;
}

static const char *open_system_cache(mir_arena *arena, const char *source)
{
    const char *cache =
        mir_format(arena, "%.*s/" MIR_SYSTEM_CACHE, (int)(strrchr(source, '/') - source), source);
    (void)umask(022);
    if (mir_make_folders(cache) && access(cache, W_OK) == 0)
        return cache;
    complain("cannot write %s: %s; run this as the user who installed mirverify", cache,
             strerror(errno));
    return NULL;
}

static int prepare(mir_arena *arena, int argc, char **argv)
{
    static const struct option options[] = {
        {"system", no_argument, NULL, 's'}, {"refresh", no_argument, NULL, 'r'}, {0}};
    bool is_system = false;
    bool is_refresh = false;
    for (int option; (option = getopt_long(argc, argv, "+:", options, NULL)) != -1;) {
        if (option != 's' && option != 'r')
            return option_error(option, argv);
        *(option == 's' ? &is_system : &is_refresh) = true;
    }
    size_t count = (size_t)(argc - optind);
    if (is_refresh ? count > 0 : count == 0)
        return usage_error(is_refresh ? "--refresh takes no compiler" : "no compiler was given");
    if (is_system && count > 1)
        return usage_error("--system takes a driver with no options");
    const char *source = installed_file(arena, MIR_PART_SOURCE);
    if (!source)
        return STATUS_BAD_INPUT;
    const char *cache =
        is_system || is_refresh ? open_system_cache(arena, source) : open_user_cache(arena);
    if (!cache)
        return STATUS_BAD_INPUT;
    if (leave_outer_run())
        (void)unsetenv("LD_PRELOAD");
    const char *first_words[] = {"/bin/sh", mir_format(arena, "%s/plugin/prepare.sh", source),
                                 is_refresh ? "refresh" : (is_system ? "system" : "user"), cache};
    char **command = MIR_NEW(arena, char *, sizeof first_words / sizeof *first_words + count + 1);
    memcpy(mempcpy((void *)command, (void *)first_words, sizeof first_words),
           (void *)(argv + optind), count * sizeof *argv);
    return exec_program(command);
}

int prepare_command(int argc, char **argv)
{
    return with_arena(prepare, argc, argv);
}
