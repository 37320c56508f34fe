/* SPDX-License-Identifier: GPL-3.0-or-later */
/* mirverify.so. It uses no symbol or header of GCC, so it loads in every release and target. It
   hands over to parts/VERSION-SUM.so beside it, where SUM is the `cksum` of the running compiler's
   configure string, or else to a part that was built on demand. With neither, the compile goes on
   unchecked. */
#include <dlfcn.h>
#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

#include "plugin/log/files.h"
#include "plugin/log/writer.h"
#include "plugin/on_demand.h"
#include "plugin/part.h"
#include "plugin/unit/command_line.h"

#define EXPORTED __attribute__((visibility("default")))

/* The start of the structures that plugin_init is given, the same in every GCC with plugins. */
typedef struct plugin_arguments {
    const char *base_name, *full_name;
    int count;
    const struct {
        const char *key, *value;
    } * items;
} plugin_arguments;

typedef struct compiler_version {
    const char *base, *date, *phase, *revision, *configuration;
} compiler_version;

typedef int part_entry(const plugin_arguments *arguments, const compiler_version *version);

EXPORTED int plugin_is_GPL_compatible;
EXPORTED part_entry plugin_init;

static mir_arena arena;

static uint32_t add_to_sum(uint32_t sum, uint8_t byte)
{
    sum ^= (uint32_t)byte << 24;
    for (int bit = 0; bit < 8; bit++)
        sum = sum << 1 ^ (sum >> 31 ? 0x04c11db7 : 0);
    return sum;
}

static uint32_t cksum(const char *text)
{
    uint32_t sum = 0;
    size_t length = 0;
    while (text[length])
        sum = add_to_sum(sum, (uint8_t)text[length++]);
    for (; length; length >>= 8)
        sum = add_to_sum(sum, (uint8_t)length);
    return ~sum;
}

/* Returns false, with the reason in `search`, if the compile must do without this part. */
static bool start_part(const char *path, const plugin_arguments *arguments,
                       const compiler_version *version, mir_part_search *search, int *status)
{
    void *part = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    part_entry *entry = part ? (part_entry *)dlsym(part, MIR_PART_ENTRY_NAME) : NULL;
    if (!entry) {
        search->reason = mir_format(&arena, "its part does not load: %s", dlerror());
        return false;
    }
    *status = entry(arguments, version);
    if (*status != MIR_WRONG_COMPILER && *status != MIR_CANNOT_START)
        return true;
    search->reason = *status == MIR_WRONG_COMPILER ? "its part was built for another snapshot"
                                                   : "its part failed to start";
    return false;
}

/* The folder of this library, after any links. */
static const char *own_folder(void)
{
    Dl_info self;
    char path[PATH_MAX];
    if (!dladdr(&arena, &self) || !realpath(self.dli_fname, path))
        return NULL;
    return mir_format(&arena, "%.*s", (int)(strrchr(path, '/') - path), path);
}

/* The compiler's own command line, ending with null. It is empty where the system hides it. */
static const char **command_line(void)
{
    MIR_LIST(const char *) words = {0};
    size_t length = 0;
    const char *bytes = mir_read_file(&arena, "/proc/self/cmdline", 1 << 26, &length);
    for (size_t at = 0; bytes && at < length; at += strlen(bytes + at) + 1)
        *MIR_PUSH(&arena, &words) = bytes + at;
    *MIR_PUSH(&arena, &words) = NULL;
    return words.items;
}

static const char *configured_target(const compiler_version *version)
{
    const char *option = strstr(version->configuration, "--target=");
    if (!option)
        return "native";
    const char *target = strchr(option, '=') + 1;
    return mir_format(&arena, "%.*s", (int)strcspn(target, " "), target);
}

static const char *read_settings(mir_settings *settings, const plugin_arguments *arguments)
{
    const char *problem = mir_read_environment(settings, &arena);
    for (int i = 0; !problem && i < arguments->count; i++) {
        const char *key = arguments->items[i].key;
        const char *value = arguments->items[i].value;
        problem = mir_read_argument(settings, &arena,
                                    value ? mir_format(&arena, "%s=%s", key, value) : key);
    }
    return problem;
}

/* GCC copies the plugin's options into debug information and LTO objects, and only a part knows how
   to stop it. So the compiler, which has read and written nothing yet, starts again without them.
   The driver adds -iplugindir whenever there is a plugin. */
static void restart_without_plugin(const char **command)
{
    bool loads_plugin = false;
    bool loads_another = false;
    for (const char **word = command; *word; word++) {
        if (mir_starts_with(*word, "-fplugin="))
            *(mir_is_own_option(*word) ? &loads_plugin : &loads_another) = true;
    }
    const char **kept = command;
    for (const char **word = command; *word; word++)
        if (!mir_is_own_option(*word) && (loads_another || !mir_starts_with(*word, "-iplugindir=")))
            *kept++ = *word;
    *kept = NULL;
    if (loads_plugin && command[0])
        (void)execvp(command[0], (char *const *)command);
}

/* Returns whether the compile may go on. */
static bool tell_unchecked(const mir_settings *settings, const mir_compile *compile,
                           const mir_part_search *search)
{
    if (!settings->quiet || settings->error)
        (void)fprintf(
            stderr, "mirverify: %sGCC %s for %s is not checked: %s; %s\n",
            settings->error ? "error: " : "", compile->compiler, compile->target, search->reason,
            search->advice ? search->advice : "build one with 'mirverify prepare DRIVER'");
    if (settings->log) {
        mir_log log;
        mir_open_log(&log, &arena, settings, compile);
        mir_json record = mir_begin_record(&log, &arena, "unchecked");
        mir_json_string(&record, "reason", search->reason);
        if (search->advice)
            mir_json_string(&record, "advice", search->advice);
        mir_add_command(&log, &record);
        mir_append_record(&log, &record, false);
    }
    return !settings->error;
}

static int go_on_unchecked(const plugin_arguments *arguments, const compiler_version *version,
                           const mir_part_search *search)
{
    mir_settings settings = {0};
    const char *problem = read_settings(&settings, arguments);
    if (problem) {
        (void)fprintf(stderr, "mirverify: error: %s\n", problem);
        return 1;
    }
    const char **command = command_line();
    mir_compile compile = {mir_format(&arena, "%s %s", version->base, version->date),
                           configured_target(version), NULL, command};
    if (!mir_only_preprocesses(command) && !tell_unchecked(&settings, &compile, search))
        return 1;
    restart_without_plugin(command);
    return 0;
}

static int start(const plugin_arguments *arguments, const compiler_version *version)
{
    mir_part_search search = {
        .home = own_folder(),
        .name = mir_format(&arena, "%s-%u", version->base, (unsigned)cksum(version->configuration)),
        .in_compiler = version,
        .reason = "no part is installed for this compiler"};
    if (!search.home)
        return go_on_unchecked(arguments, version, &search);
    int status = 0;
    const char *path = mir_format(&arena, "%s/parts/%s.so", search.home, search.name);
    if (access(path, F_OK) == 0 && start_part(path, arguments, version, &search, &status))
        return status;
    search.may_build = !mir_only_preprocesses(command_line());
    path = status == MIR_CANNOT_START ? NULL : mir_find_cached_part(&arena, &search);
    if (path && start_part(path, arguments, version, &search, &status))
        return status;
    return go_on_unchecked(arguments, version, &search);
}

int plugin_init(const plugin_arguments *arguments, const compiler_version *version)
{
    static jmp_buf escape;
    arena.escape = &escape;
    if (setjmp(escape)) {
        (void)fputs("mirverify: error: out of memory\n", stderr);
        return 1;
    }
    int status = start(arguments, version);
    mir_arena_free(&arena);
    return status;
}
