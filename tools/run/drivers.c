/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "tools/run/drivers.h"

#include <fnmatch.h>
#include <glob.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tools/system.h"
#include "tools/report/tally.h"

typedef struct wrapping {
    mir_arena *arena;
    const char *launchers, *folder;
} wrapping;

static const char *base_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

static bool is_named_like_a_driver(const char *path)
{
    return fnmatch("?(*-|x)@(gcc|g++|gfortran|cc|c++)?(-+([0-9.]))", base_name(path),
                   FNM_EXTMATCH) == 0;
}

static bool ignores_compiler_path(const wrapping *self, const char *driver)
{
    char real[PATH_MAX];
    if (!is_named_like_a_driver(driver) || access(driver, X_OK) != 0 || !realpath(driver, real))
        return false;
    /* The system's own compilers are where they were configured, and there may be dozens. */
    if (strncmp(real, "/usr/bin/", strlen("/usr/bin/")) == 0)
        return false;
    if (strncmp(base_name(driver), "xg", 2) == 0)
        return true;
    int status = 0;
    const char *question = mir_format(self->arena, "%s -print-prog-name=cc1 2>/dev/null </dev/null",
                                      quoted(self->arena, driver));
    const char *answer = shell_output(self->arena, question, &status);
    return status == 0 && strchr(answer, '/') &&
           strncmp(answer, self->launchers, strlen(self->launchers)) != 0;
}

/* The wrapper's path, or null. */
static const char *write_wrapper(const wrapping *self, const char *subfolder, const char *driver)
{
    mir_arena *arena = self->arena;
    char directory[PATH_MAX];
    if (*driver != '/' && getcwd(directory, sizeof directory))
        driver = mir_format(arena, "%s/%s", directory, driver);
    const char *folder = mir_format(arena, "%s/%s", self->folder, subfolder);
    const char *path = mir_format(arena, "%s/%s", folder, base_name(driver));
    const char *script = mir_format(arena, "#!/bin/sh\nexec %s -B%s/ \"$@\"\n",
                                    quoted(arena, driver), quoted(arena, self->launchers));
    bool written = mir_make_folders(folder) &&
                   mir_write_file(path, MIR_REPLACE, script, strlen(script)) &&
                   chmod(path, 0755) == 0;
    return written ? path : NULL;
}

/* Each folder of wrappers goes just before the folder that it stands for. */
static void wrap_path(const wrapping *self)
{
    const char *path = getenv("PATH");
    if (!path || strchr(self->folder, ':'))
        return;
    const char *changed = "";
    char *rest = mir_format(self->arena, "%s", path);
    for (const char *folder; (folder = strsep(&rest, ":"));) {
        const char *subfolder = mir_format(self->arena, "%08x", (unsigned)mix_text(0, folder));
        bool wrapped = false;
        glob_t names = {0};
        if (*folder == '/')
            (void)glob(mir_format(self->arena, "%s/*{cc,++,fortran}*", folder), GLOB_BRACE, NULL,
                       &names);
        for (size_t i = 0; i < names.gl_pathc; i++)
            if (ignores_compiler_path(self, names.gl_pathv[i]))
                wrapped |= write_wrapper(self, subfolder, names.gl_pathv[i]) != NULL;
        globfree(&names);
        if (wrapped)
            changed = mir_format(self->arena, "%s%s/%s:", changed, self->folder, subfolder);
        changed = mir_format(self->arena, "%s%s%s", changed, folder, rest ? ":" : "");
    }
    (void)setenv("PATH", changed, 1);
}

/* The path to use for `driver`. */
static const char *wrap_named(const wrapping *self, const char *driver)
{
    if (!strchr(driver, '/') || !ignores_compiler_path(self, driver))
        return driver;
    const char *subfolder = mir_format(self->arena, "%08x", (unsigned)mix_text(0, driver));
    const char *wrapper = write_wrapper(self, subfolder, driver);
    return wrapper ? wrapper : driver;
}

/* NAME=DRIVER, perhaps with options after it, or any other word. */
static char *wrap_assignment(const wrapping *self, char *word)
{
    if (fnmatch("@(CC|CXX|FC|F77|GCC|*([!=])_@(CC|CXX|COMPILER)|HOSTCC|HOSTCXX)=*", word,
                FNM_EXTMATCH) != 0)
        return word;
    const char *value = strchr(word, '=') + 1;
    int length = (int)strcspn(value, " ");
    const char *driver = mir_format(self->arena, "%.*s", length, value);
    const char *wrapper = wrap_named(self, driver);
    if (wrapper == driver || strchr(wrapper, ' '))
        return word;
    return mir_format(self->arena, "%.*s%s%s", (int)(value - word), word, wrapper, value + length);
}

void wrap_moved_drivers(mir_arena *arena, const char *launchers, const char *folder, char **command)
{
    const wrapping self = {arena, launchers, folder};
    wrap_path(&self);
    command[0] = (char *)wrap_named(&self, command[0]);
    for (char **word = command + 1; *word; word++)
        *word = wrap_assignment(&self, *word);
    for (char **variable = environ; *variable; variable++)
        *variable = wrap_assignment(&self, *variable);
}
