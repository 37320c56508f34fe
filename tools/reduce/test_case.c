/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "tools/reduce/test_case.h"

#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tools/solver/process.h"
#include "tools/system.h"

#define NAME_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.-"

typedef struct language {
    const char *suffixes; /* A pattern. */
    const char *driver;
} language;

/* None of these is preprocessed again, or assembled. */
static const language languages[] = {
    {".@(i|mi)", "gcc"},
    {".@(ii|mii)", "g++"},
    {".@(f|for|ftn|fpp|f90|f95|f03|f08)", "gfortran"},
    {".@(d|go|ads|adb|mod|rs|cob|cbl)", "gcc"},
    {NULL, NULL},
};

static bool matches(const char *pattern, const char *text)
{
    return fnmatch(pattern, text, FNM_EXTMATCH) == 0;
}

static bool is_made_of(const char *text, const char *characters)
{
    return *text && !text[strspn(text, characters)];
}

/* Only the kinds of option that shape code are taken, and no value that could be a path. */
static bool is_safe_option(const char *word)
{
    static const char shaping[] = "@(-[Ofgm]*|-G+([0-9])|-std=*|--param=*|-ansi|-p|-pg|-pthread)";
    static const char with_effects[] =
        "-f@(plugin|dump|opt-info|compare-debug|module-mapper|offload|use-ld|deps|resolution|"
        "ltrans|"
        "wpa|linker-output|auto-profile=|profile-@(use|dir|note|generate)=|pre-include|syntax-only|"
        "self-test|no-preprocessed|directives-only|callgraph-info|stack-usage|test-coverage|"
        "save-optimization-record)*";
    return is_made_of(word, NAME_CHARACTERS "=,+:") && !strstr(word, "..") &&
           matches(shaping, word) && !matches(with_effects, word);
}

/* These change no code, and could hide the finding, reword it or fail the compile. Some would
   quote any file that a line marker names. */
static bool concerns_messages(const char *word)
{
    return matches(
        "@(-w|-W*|-pedantic*|-f?(no-)@(diagnostics-|message-length|show-column|"
        "max-errors|verbose-asm|time-report|mem-report|@(debug|file|macro|profile)-prefix-map)*)",
        word);
}

static const char *safe_options(mir_arena *arena, const cJSON *finding)
{
    const char *options = "";
    const char *left_out = "";
    const cJSON *list = member(finding, "options");
    for (const cJSON *item = list ? list->child : NULL; item; item = item->next) {
        const char *word = cJSON_GetStringValue(item);
        const char *next = cJSON_GetStringValue(item->next);
        if (!word || concerns_messages(word))
            continue;
        if (next && matches("@(-G|--param)", word)) {
            word = mir_format(arena, "%s%s%s", word, word[1] == '-' ? "=" : "", next);
            item = item->next;
        }
        if (is_safe_option(word))
            options = mir_format(arena, "%s %s", options, quoted(arena, word));
        else
            left_out = mir_format(arena, "%s %s", left_out, quoted(arena, word));
    }
    if (*left_out)
        complain("these options of the log are left out:%s; add any that you trust to --gcc",
                 printable(arena, left_out));
    return options;
}

/* Opens a regular file below `folder`, through no link. Returns -1 and sets errno if it cannot. */
static int open_below(mir_arena *arena, const char *folder, const char *name)
{
    int file = open(folder, O_PATH | O_DIRECTORY | O_CLOEXEC);
    char *rest = mir_format(arena, "%s", name);
    for (const char *part; file >= 0 && (part = strsep(&rest, "/"));) {
        int next = openat(file, part, O_PATH | O_NOFOLLOW | O_CLOEXEC);
        int cause = errno;
        struct stat status;
        if (next >= 0 && (fstat(next, &status) != 0 ||
                          !(rest ? S_ISDIR(status.st_mode) : S_ISREG(status.st_mode)))) {
            (void)close(next);
            next = -1;
            cause = ELOOP;
        }
        (void)close(file);
        file = next;
        errno = cause;
    }
    return file;
}

static bool read_source(mir_arena *arena, test_case *loaded, const char *folder, const char *name)
{
    int file = open_below(arena, folder, name);
    if (file >= 0) {
        loaded->source = mir_read_file(arena, mir_format(arena, "/proc/self/fd/%d", file),
                                       MAX_SOURCE_BYTES, &loaded->source_length);
    }
    if (!loaded->source)
        complain("%s: %s", printable(arena, mir_format(arena, "%s/%s", folder, name)),
                 errno == ELOOP ? "this is behind a link, or is no regular file" : strerror(errno));
    if (file >= 0)
        (void)close(file);
    return loaded->source != NULL;
}

/* Null, with a message, if there is no source that can be shrunk. */
static const language *load_source(mir_arena *arena, test_case *loaded, const place *where)
{
    const char *name = evidence_name(loaded->finding, "reproducer");
    if (!name) {
        complain("the log has no source for this finding: %s",
                 printable(arena,
                           text_of(loaded->finding, "no-reproducer", "it names none of its own")));
        return NULL;
    }
    const char *folder = folder_of(arena, where->example.path);
    const char *shown = printable(arena, mir_format(arena, "%s/%s", folder, name));
    const char *suffix = strrchr(name, '.') ? strrchr(name, '.') : "";
    const language *kind = languages;
    while (kind->suffixes && !matches(kind->suffixes, suffix))
        kind++;
    if (strcmp(suffix, ".o") == 0)
        complain("this finding is from a link-time compile, which has no source to shrink; "
                 "'lto1 -fltrans' replays %s. Try the package without -flto",
                 shown);
    else if (!kind->suffixes)
        complain("%s: this is not a kind of source that can be reduced", shown);
    if (!kind->suffixes || !read_source(arena, loaded, folder, name))
        return NULL;
    /* gfortran would preprocess a file with that suffix again. */
    loaded->source_name = mir_format(arena, "reduced%s", strcmp(suffix, ".fpp") ? suffix : ".f");
    loaded->is_private = mir_is_private(mir_format(arena, "%s/%s", folder, name));
    loaded->is_c = strcmp(suffix, ".i") == 0;
    loaded->is_c_family = loaded->is_c || strcmp(suffix, ".ii") == 0;
    return kind;
}

static bool answers(mir_arena *arena, const char *driver, const char *question, const char *wanted)
{
    int status = 0;
    const char *command = mir_format(arena, "%s %s 2>/dev/null </dev/null", driver, question);
    char *answer = shell_output(arena, command, &status);
    return status == 0 && strcmp(strsep(&answer, "\n"), wanted) == 0;
}

/* A GCC in PATH for the logged target: of the logged release if there is one. */
static const char *find_driver(mir_arena *arena, const cJSON *finding, const char *program)
{
    const char *target = text_of(finding, "target", "");
    const char *compiler = text_of(finding, "compiler", "");
    const char *release = mir_format(arena, "%.*s", (int)strcspn(compiler, " "), compiler);
    const char *major = mir_format(arena, "-%.*s", (int)strspn(compiler, "0123456789"), compiler);
    const char *prefix = mir_format(arena, "%s-", target);
    const char *const forms[][2] = {{"", ""}, {"", major}, {prefix, ""}, {prefix, major}};
    const char *other_release = NULL;
    for (size_t i = 0; is_made_of(target, NAME_CHARACTERS) && i < sizeof forms / sizeof *forms;
         i++) {
        const char *driver = mir_format(arena, "%s%s%s", forms[i][0], program, forms[i][1]);
        if (!answers(arena, driver, "-dumpmachine", target))
            continue;
        if (answers(arena, driver, "-dumpfullversion", release))
            return driver;
        other_release = other_release ? other_release : driver;
    }
    if (!other_release)
        complain("PATH has no %s for %s; name one with --gcc=DRIVER. The log was written by %s",
                 program, printable(arena, target),
                 printable(arena, text_of(finding, "driver", "?")));
    return other_release;
}

/* The command is run from other folders. */
static const char *given_driver(mir_arena *arena, const char *command)
{
    bool is_relative = !strchr("/~'\"", *command) && command[strcspn(command, "/ ")] == '/';
    return is_relative
               ? mir_format(arena, "%s/%s", quoted(arena, absolute_path(arena, ".")), command)
               : command;
}

/* The logged command is never run. It only picks one of these. */
static void choose_known_solver(test_case *loaded)
{
    uint64_t effort = count_of(loaded->finding, "effort");
    loaded->solver = strstr(text_of(loaded->finding, "solver", ""), "cvc5") ? "cvc5" : "z3";
    loaded->effort = effort >= 1 && effort <= MOST_EFFORT ? (unsigned)effort : 1;
}

bool load_test_case(mir_arena *arena, test_case *loaded, const place *where, const char *driver)
{
    const cJSON *finding = read_record_again(where->example);
    *loaded = (test_case){.finding = finding,
                          .check = text_of(finding, "check", ""),
                          .pass = text_of(finding, "pass", NULL)};
    const language *kind = load_source(arena, loaded, where);
    if (!kind)
        return false;
    if (mir_check_named(loaded->check, strlen(loaded->check)) == MIR_CHECK_COUNT) {
        complain("this release has no check '%s'", printable(arena, loaded->check));
        return false;
    }
    if (member(finding, "open-run"))
        choose_known_solver(loaded);
    loaded->options = safe_options(arena, finding);
    loaded->driver =
        driver ? given_driver(arena, driver) : find_driver(arena, finding, kind->driver);
    return loaded->driver != NULL;
}
