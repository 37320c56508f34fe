/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What the library does as a program starts. A compiler is known by the symbols that it exports for
   plugins, so it does not matter what it is called, where it is, or what started it. */
#include <dlfcn.h>
#include <errno.h>
#include <fnmatch.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <unistd.h>

#include "plugin/unit/command_line.h"
#include "tools/run/bypasses.h"
#include "tools/run/preload/exec.h"
#include "tools/run/preload/program.h"
#include "tools/run/preload/watch.h"
#include "tools/run/preload_list.h"

/* The address of each is null unless the program exports it. */
#define IF_EXPORTED extern EXPORTED __attribute__((weak)) char
IF_EXPORTED register_callback, save_decoded_options; /* GCC. */
IF_EXPORTED _cgo_topofstack;                         /* Go, with C code in it. */
IF_EXPORTED gcc_jit_context_compile;                 /* libgccjit. */

/* The strings in a file, each of which ends with a NUL or with the file. The list ends with null.
   Nothing is freed, since the process is about to be replaced. */
static char **read_strings(const char *path, size_t *count)
{
    FILE *stream = fopen(path, "re");
    char **strings = NULL;
    for (*count = 0; stream; ++*count) {
        char *text = NULL;
        size_t capacity = 0;
        char **larger = reallocarray(strings, *count + 1, sizeof *strings);
        if (!larger) {
            free((void *)strings);
            strings = NULL;
            break;
        }
        strings = larger;
        strings[*count] = getdelim(&text, &capacity, '\0', stream) > 0 ? text : NULL;
        if (!strings[*count]) {
            free(text);
            break;
        }
    }
    if (stream)
        (void)fclose(stream);
    return strings;
}

/* Makes -fplugin=PATH for the plugin beside this library. False if the compiler could not load it,
   which would be an error. */
static bool name_plugin(const char *folder, char *option, size_t size)
{
    char link[PATH_MAX];
    char library[PATH_MAX];
    (void)snprintf(link, sizeof link, "%s/" MIR_RUN_PRELOAD, folder);
    if (!realpath(link, library))
        return false;
    *strrchr(library, '/') = '\0';
    (void)snprintf(option, size, "-fplugin=%s/mirverify.so", library);
    return dlopen(strchr(option, '=') + 1, RTLD_NOW | RTLD_LOCAL) != NULL;
}

static bool set_run_settings(const char *folder)
{
    char path[PATH_MAX];
    size_t count = 0;
    (void)snprintf(path, sizeof path, "%s/" MIR_RUN_SETTINGS, folder);
    char **settings = read_strings(path, &count);
    bool is_set = settings && count == 1 && setenv("MIRVERIFY", settings[0], 1) == 0 &&
                  setenv(MIR_RUN_VARIABLE, folder, 1) == 0;
    free((void *)settings);
    return is_set;
}

/* Returns only if it fails. A build's own -fplugin for mirverify gives way to this one, since GCC
   refuses one plugin under two paths. */
static void restart_with_plugin(const char *folder, const char *program, size_t argc, char **argv)
{
    char option[PATH_MAX + sizeof "-fplugin=/mirverify.so"];
    if (!name_plugin(folder, option, sizeof option) || !set_run_settings(folder))
        return;
    /* If the compiler was started as `ld.so OPTION... cc1`, the kernel's command has more words. */
    size_t count = 0;
    char **whole = read_strings("/proc/self/cmdline", &count);
    bool through_loader = whole && count > argc;
    char **words = through_loader ? whole : argv;
    size_t first_argument = through_loader ? count - argc + 1 : 1;
    char *command[first_argument + argc + 1];
    char **next = mempcpy((void *)command, (void *)words, first_argument * sizeof *words);
    *next++ = option;
    for (size_t i = 1; i < argc; i++)
        if (!mir_is_own_option(argv[i]) || mir_plugin_argument(argv[i]))
            *next++ = argv[i];
    *next = NULL;
    (void)exec_unwatched(through_loader ? "/proc/self/exe" : program, command);
    free((void *)whole);
}

/* `environ` is edited directly, since a shell may have its own unsetenv. */
static void hide_preload(void)
{
    for (char **variable = environ; variable && *variable; variable++) {
        if (!mir_starts_with(*variable, PRELOAD_ASSIGNMENT))
            continue;
        char *list = *variable + strlen(PRELOAD_ASSIGNMENT);
        bool was_unset = !strpbrk(list, ": ");
        copy_other_libraries(list, list);
        for (; was_unset && *variable; variable++)
            variable[0] = variable[1];
        return;
    }
}

/* The first object that dl_iterate_phdr visits is the program. Returns 1 if it has a note of Go's
   linker, and otherwise -1. */
static int find_go_note(struct dl_phdr_info *object, size_t size, void *context)
{
    (void)size, (void)context;
    const struct {
        ElfW(Word) type;
        char owner[4];
    } build_id = {4, "Go"};
    for (unsigned i = 0; i < object->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &object->dlpi_phdr[i];
        /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
        const void *notes = (const void *)(object->dlpi_addr + segment->p_vaddr);
        if (segment->p_type == PT_NOTE && segment->p_vaddr &&
            memmem(notes, segment->p_memsz, &build_id, sizeof build_id))
            return 1;
    }
    return -1;
}

/* Go starts programs without libc. */
static bool is_written_in_go(void)
{
    return &_cgo_topofstack || dl_iterate_phdr(find_go_note, NULL) > 0;
}

/* The build may have dropped the variable. A cache often runs under the compiler's name. */
static void bypass_cache(void)
{
    char program[PATH_MAX] = "";
    if (readlink("/proc/self/exe", program, sizeof program - 1) < 0)
        return;
    for (const bypass *each = bypasses; each < bypasses + BYPASS_COUNT; each++) {
        if (fnmatch(each->program, mir_base_name(program), FNM_EXTMATCH) != 0)
            continue;
        (void)setenv(each->variable, each->value, 1);
        if (each->opposite)
            (void)unsetenv(each->opposite);
    }
}

/* glibc passes a constructor the arguments of main. */
__attribute__((constructor)) static void start_watching(int argc, char **argv)
{
    const watch *run = current_watch();
    const char *program = (const char *)getauxval(AT_EXECFN);
    if (!*run->folder || argc < 1 || !program)
        return;
    int saved = errno;
    bool is_go = is_written_in_go();
    if (run->is_hidden && !is_go)
        hide_preload();
    if (is_go && !is_named_like_a_client(program) && can_start_programs("/proc/self/exe"))
        note_escape(MIR_ESCAPE_NO_LIBC, program);
    if (&gcc_jit_context_compile)
        note_escape(MIR_ESCAPE_JIT, program);
    bypass_cache();
    /* For a script named cc1, argv[0] is its interpreter: the compiler is what that starts. */
    bool takes_plugins = &register_callback && &save_decoded_options;
    if ((takes_plugins || is_named_like_a_compiler(argv[0])) &&
        !mir_only_preprocesses((const char *const *)argv)) {
        if (takes_plugins)
            restart_with_plugin(run->folder, program, (size_t)argc, argv);
        note_escape(takes_plugins ? MIR_ESCAPE_NO_LOADER : MIR_ESCAPE_NO_PLUGINS, program);
    }
    errno = saved;
}
