/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "plugin/unit/reproducer.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <spawn.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "plugin/log/files.h"
#include "plugin/unit/command_line.h"

enum { MAX_SOURCE_BYTES = 256 << 20 };

/* Those that write a file or a message, and change neither the source nor the code. */
static const char *const output_options[] = {
    "-o",
    "-M*",
    "-dump*",
    "-auxbase*",
    "-aux-info",
    "-fdump-*",
    "-fdeps-*",
    "-J",
    "-fopt-info*",
    "-version",
    "-v",
    "--output-pch*",
    "-fcompare-debug*",
    "-fresolution=*",
    "-fdiagnostics-*",
    "-fcallgraph-info*",
    "-fstack-usage",
    "-ftest-coverage",
    "-fprofile-note=*",
    "-fsave-optimization-record",
    "-fmodule-mapper=*",
    "-fc-prototypes*",
    NULL,
};

/* The preprocessor's, and those that the driver adds by itself. */
static const char *const spent_options[] = {
    "-I",
    "-D",
    "-U",
    "-A",
    "-i*",
    "-nostdinc*",
    "-undef",
    "-H",
    "-fpreprocessed",
    "-cpp*",
    "-fpch-*",
    "-fdirectives-only",
    "-finput-charset=*",
    "-quiet",
    "-fintrinsic-modules-path*",
    "-fpre-include=*",
    NULL,
};

static bool matches_any(const char *const *globs, const char *word)
{
    while (*globs && fnmatch(*globs, word, 0) != 0)
        globs++;
    return *globs != NULL;
}

static bool belongs(const mir_compiler_option *option, mir_command_kind kind)
{
    const char *name = option->words[0];
    if (kind == MIR_WHOLE_COMMAND)
        return true;
    if (matches_any(output_options, name))
        return false;
    if (kind == MIR_PREPROCESSING_COMMAND)
        return !mir_starts_with(name, "-fplugin");
    return !option->is_input && !mir_is_own_option(name) && !matches_any(spent_options, name);
}

typedef MIR_LIST(const char *) word_list;

static word_list list_words(const mir_invocation *invocation, mir_arena *arena,
                            mir_command_kind kind)
{
    word_list words = {0};
    for (unsigned i = kind == MIR_REPLAY_OPTIONS; i < invocation->options.count; i++) {
        const mir_compiler_option *option = &invocation->options.items[i];
        for (const char *const *word = option->words; *word && belongs(option, kind); word++)
            *MIR_PUSH(arena, &words) = *word;
    }
    return words;
}

const char **mir_command_words(const mir_invocation *invocation, mir_arena *arena,
                               mir_command_kind kind)
{
    word_list words = list_words(invocation, arena, kind);
    *MIR_PUSH(arena, &words) = NULL;
    return words.items;
}

static bool has_option(const mir_invocation *invocation, const char *glob)
{
    for (unsigned i = 0; i < invocation->options.count; i++)
        if (fnmatch(glob, invocation->options.items[i].words[0], 0) == 0)
            return true;
    return false;
}

/* Without the variables that make the preprocessor add to the build's dependency files. */
static char *const *harmless_environment(mir_arena *arena)
{
    MIR_LIST(char *) kept = {0};
    for (char **variable = environ; *variable; variable++)
        if (!mir_starts_with(*variable, "DEPENDENCIES_OUTPUT=") &&
            !mir_starts_with(*variable, "SUNPRO_DEPENDENCIES="))
            *MIR_PUSH(arena, &kept) = *variable;
    *MIR_PUSH(arena, &kept) = NULL;
    return kept.items;
}

static bool run_silently(char *const *command, char *const *environment)
{
    posix_spawn_file_actions_t actions;
    if (posix_spawn_file_actions_init(&actions) != 0)
        return false;
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
        (void)posix_spawn_file_actions_addopen(&actions, stream, "/dev/null", O_RDWR, 0);
    pid_t child = 0;
    int failure = posix_spawnp(&child, command[0], &actions, NULL, command, environment);
    (void)posix_spawn_file_actions_destroy(&actions);
    int status = -1;
    while (!failure && waitpid(child, &status, 0) < 0)
        failure = errno != EINTR;
    return status == 0;
}

/* The file is made first, to set its mode. GCC names any further output that an option asks for
   after -dumpbase, so that too goes beside it and not into the build tree. */
static const char *preprocess(const mir_invocation *invocation, mir_arena *arena, const char *path,
                              unsigned mode)
{
    word_list words = list_words(invocation, arena, MIR_PREPROCESSING_COMMAND);
    const char *const more[] = {"-E", "-dumpbase", path, "-o", path, NULL};
    for (size_t i = 0; i < sizeof more / sizeof *more; i++)
        *MIR_PUSH(arena, &words) = more[i];
    if (mir_write_file(path, mode, "", 0) &&
        run_silently((char *const *)words.items, harmless_environment(arena)))
        return NULL;
    (void)unlink(path);
    return "preprocessing the source again failed";
}

static const char *copy(const char *input, mir_arena *arena, const char *path, unsigned mode)
{
    mir_arena_mark mark = mir_arena_here(arena);
    size_t length = 0;
    const char *bytes = mir_read_file(arena, input, MAX_SOURCE_BYTES, &length);
    int cause = bytes && mir_write_file(path, mode, bytes, length) ? 0 : errno;
    mir_arena_release(arena, mark);
    return cause ? mir_format(arena, "copying the source failed: %s", strerror(cause)) : NULL;
}

/* The suffix that tells a driver that C-family source is preprocessed. Null for other languages. */
static const char *preprocessed_suffix(const char *language)
{
    static const char *const suffixes[][2] = {{"GNU C++", ".ii"},
                                              {"GNU Objective-C++", ".mii"},
                                              {"GNU Objective-C", ".mi"},
                                              {"GNU COBOL", NULL},
                                              {"GNU C", ".i"}};
    for (size_t i = 0; i < sizeof suffixes / sizeof *suffixes; i++)
        if (mir_starts_with(language, suffixes[i][0]))
            return suffixes[i][1];
    return NULL;
}

/* In lower case, which for Fortran means that it is not to be preprocessed. */
static const char *own_suffix(mir_arena *arena, const char *input)
{
    const char *dot = strrchr(input, '.');
    char *suffix = mir_format(arena, "%s", dot ? dot : "");
    for (char *letter = suffix + (dot != NULL); *letter; letter++) {
        if (!isalnum((unsigned char)*letter))
            return "";
        *letter = (char)tolower((unsigned char)*letter);
    }
    return suffix;
}

static bool can_be_read_again(const char *input)
{
    struct stat status;
    return input && strcmp(input, "-") != 0 && strcmp(input, "/dev/stdin") != 0 &&
           !mir_starts_with(input, "/dev/fd/") && !mir_starts_with(input, "/proc/") &&
           stat(input, &status) == 0 && S_ISREG(status.st_mode);
}

mir_reproducer mir_keep_source(const mir_invocation *invocation, mir_arena *arena,
                               const char *folder, bool is_private)
{
    if (strcmp(invocation->language, "GNU GIMPLE") == 0 && !has_option(invocation, "-fltrans"))
        return (mir_reproducer){NULL, "an unpartitioned link has no single input"};
    if (!can_be_read_again(invocation->input))
        return (mir_reproducer){NULL, "the source came from standard input or a pipe"};
    const char *suffix = preprocessed_suffix(invocation->language);
    bool has_directives =
        suffix ? !has_option(invocation, "-fpreprocessed") : has_option(invocation, "-cpp*");
    const char *name =
        mir_format(arena, "source%s", suffix ? suffix : own_suffix(arena, invocation->input));
    const char *path = mir_format(arena, "%s/%s", folder, name);
    unsigned mode = is_private ? MIR_PRIVATE : MIR_REPLACE;
    const char *problem = has_directives ? preprocess(invocation, arena, path, mode)
                                         : copy(invocation->input, arena, path, mode);
    return (mir_reproducer){problem ? NULL : name, problem};
}
