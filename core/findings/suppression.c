/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "core/findings/suppression.h"

#include <fnmatch.h>

#include "core/findings/words.h"

static const char *const keys[MIR_SUPPRESSION_KEY_COUNT] = {"check", "pass", "function", "file",
                                                            "target"};

static bool matches(const char *glob, const char *name)
{
    return name && fnmatch(glob, name, 0) == 0;
}

/* Builders unpack a package in different places, so any tail of a path will do. */
static bool matches_path(const char *glob, const char *path)
{
    while (path && !matches(glob, path)) {
        path = strchr(path, '/');
        path = path ? path + 1 : NULL;
    }
    return path != NULL;
}

static bool names_a_check(const char *glob)
{
    for (int check = 0; check < MIR_CHECK_COUNT; check++)
        if (matches(glob, mir_check_name((mir_check_id)check)))
            return true;
    return false;
}

static const char *read_condition(mir_suppression *entry, mir_arena *arena, char *word)
{
    char *equals = strchr(word, '=');
    if (!equals)
        return mir_format(arena, "expected KEY=GLOB, found '%.60s'", word);
    *equals = '\0';
    const char *glob = equals + 1;
    int key = 0;
    while (key < MIR_SUPPRESSION_KEY_COUNT && strcmp(word, keys[key]) != 0)
        key++;
    if (key == MIR_SUPPRESSION_KEY_COUNT)
        return mir_format(
            arena, "unknown key '%.60s'; the keys are check, pass, function, file and target",
            word);
    if (!*glob)
        return mir_format(arena, "'%s' needs a value", word);
    if (entry->globs[key])
        return mir_format(arena, "'%s' is given twice; write one entry a line", word);
    if (key == MIR_BY_CHECK && !names_a_check(glob))
        return mir_format(arena, "no check matches '%.60s'; 'mirverify explain' lists them", glob);
    entry->globs[key] = glob;
    entry->text = mir_format(arena, "%s%s%s=%s", entry->text, *entry->text ? " " : "", word, glob);
    return NULL;
}

static bool more_before_comment(char **cursor)
{
    return mir_more_words(cursor) && **cursor != '#';
}

static const char *read_version(mir_arena *arena, char *cursor)
{
    const char *version = more_before_comment(&cursor) ? mir_take_word(&cursor) : NULL;
    if (!version || more_before_comment(&cursor))
        return "expected one version number";
    if (strcmp(version, mir_format(arena, "%d", MIR_SUPPRESSIONS_VERSION)) == 0)
        return NULL;
    return mir_format(arena, "this file is in format version %.20s, and this release reads %d",
                      version, MIR_SUPPRESSIONS_VERSION);
}

/* On a problem, `at` is left where it is. */
static const char *read_line(mir_suppression *entry, mir_arena *arena, char **at)
{
    char *cursor = *at;
    while (more_before_comment(&cursor)) {
        *at = cursor;
        char *word = mir_take_word(&cursor);
        if (!word)
            return "a quote is not closed";
        if (!*entry->text && strcmp(word, "mirverify-suppressions") == 0)
            return read_version(arena, cursor);
        const char *problem = read_condition(entry, arena, word);
        if (problem)
            return problem;
    }
    return NULL;
}

const char *mir_parse_suppressions(mir_suppressions *entries, mir_arena *arena, const char *path,
                                   char *text, size_t length)
{
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    const char *end = text + length;
    for (uint32_t number = 1; text < end; number++) {
        if (strncmp(text, byte_order_mark, strlen(byte_order_mark)) == 0)
            text += strlen(byte_order_mark);
        char *stop = text + strcspn(text, "\r\n");
        char *next = stop + (stop[0] == '\r' && stop[1] == '\n' ? 2 : 1);
        mir_suppression entry = {.text = "", .line = number};
        char *at = stop;
        const char *problem = "a NUL byte; save the file as UTF-8 text";
        if (*stop || stop == end) {
            *stop = '\0';
            at = text;
            problem = read_line(&entry, arena, &at);
        }
        if (problem)
            return mir_format(arena, "%s:%u:%td: %s", path, number, at - text + 1, problem);
        if (*entry.text)
            *MIR_PUSH(arena, entries) = entry;
        text = next;
    }
    return NULL;
}

static bool entry_matches(const char *const *globs, const mir_finding_site *finding)
{
    const char *function = globs[MIR_BY_FUNCTION];
    const char *file = globs[MIR_BY_FILE];
    return (!globs[MIR_BY_CHECK] || matches(globs[MIR_BY_CHECK], finding->check)) &&
           (!globs[MIR_BY_PASS] || matches(globs[MIR_BY_PASS], finding->pass)) &&
           (!globs[MIR_BY_TARGET] || matches(globs[MIR_BY_TARGET], finding->target)) &&
           (!function || matches(function, finding->function) ||
            matches(function, finding->symbol)) &&
           (!file || matches_path(file, finding->file) || matches_path(file, finding->source));
}

bool mir_suppress(mir_suppressions *entries, const mir_finding_site *finding)
{
    bool suppressed = false;
    for (unsigned i = 0; i < entries->count; i++) {
        if (entry_matches(entries->items[i].globs, finding)) {
            entries->items[i].uses++;
            suppressed = true;
        }
    }
    return suppressed;
}
