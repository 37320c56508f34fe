/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "core/findings/suppression.h"

#include <fnmatch.h>
#include <stdio.h>

#include "core/findings/words.h"

static const char *const keys[MIR_SUPPRESSION_KEY_COUNT] = {
    "check", "pass", "function", "file", "target", "id", "package", "compiler"};

enum { ID_DIGITS = 10 };

typedef struct file_reader {
    mir_arena *arena;
    mir_suppressions *entries;
    int version;
    mir_suppression *last; /* The last entry, unless a blank line has come since. */
    size_t indentation;    /* Of its first line. */
} file_reader;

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

/* "12.2.0 (Debian 12.2.0-14)" is matched whole, or by its first word. */
static bool matches_compiler(const char *glob, const char *compiler)
{
    char release[32] = "";
    if (compiler)
        (void)snprintf(release, sizeof release, "%.*s", (int)strcspn(compiler, " "), compiler);
    return compiler && (matches(glob, compiler) || matches(glob, release));
}

static bool is_id(const char *glob)
{
    size_t digits = strspn(glob, "0123456789abcdef");
    return glob[digits] ? strchr("*?[", glob[digits]) != NULL : digits == ID_DIGITS;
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
        return mir_format(arena,
                          "unknown key '%.60s'; the keys are check, pass, function, file, target, "
                          "id, package and compiler",
                          word);
    if (!*glob)
        return mir_format(arena, "'%s' needs a value", word);
    if (entry->globs[key])
        return mir_format(arena, "'%s' is given twice in one entry", word);
    if (key == MIR_BY_ID && !is_id(glob))
        return mir_format(arena, "'%.60s' is not an ID, which has %d hexadecimal digits", glob,
                          ID_DIGITS);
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

static const char *read_version(file_reader *reader, char *cursor)
{
    const char *version = more_before_comment(&cursor) ? mir_take_word(&cursor) : NULL;
    if (!version || more_before_comment(&cursor))
        return "expected one version number";
    for (reader->version = MIR_SUPPRESSIONS_VERSION; reader->version; reader->version--)
        if (strcmp(version, mir_format(reader->arena, "%d", reader->version)) == 0)
            return NULL;
    return mir_format(reader->arena,
                      "this file is in format version %.20s, and this release reads 1 to %d",
                      version, MIR_SUPPRESSIONS_VERSION);
}

/* On a problem, `at` is left where it is. */
static const char *read_conditions(file_reader *reader, mir_suppression *entry, char **at)
{
    char *cursor = *at;
    while (more_before_comment(&cursor)) {
        *at = cursor;
        char *word = mir_take_word(&cursor);
        if (!word)
            return "a quote is not closed";
        if (!*entry->text && strcmp(word, "mirverify-suppressions") == 0)
            return read_version(reader, cursor);
        const char *problem = read_condition(entry, reader->arena, word);
        if (problem)
            return problem;
    }
    return NULL;
}

/* A key that both have, or null. */
static const char *common_key(const mir_suppression *first, const mir_suppression *second)
{
    for (int key = 0; key < MIR_SUPPRESSION_KEY_COUNT; key++)
        if (first->globs[key] && second->globs[key])
            return keys[key];
    return NULL;
}

static void continue_entry(mir_arena *arena, mir_suppression *entry, const mir_suppression *rest)
{
    for (int key = 0; key < MIR_SUPPRESSION_KEY_COUNT; key++)
        if (rest->globs[key])
            entry->globs[key] = rest->globs[key];
    entry->text = mir_format(arena, "%s %s", entry->text, rest->text);
}

/* In version 2 an entry runs to the next blank line, so no wrapping can split it. In version 1 it
   goes on in lines that are indented further. */
static const char *add_line(file_reader *reader, mir_suppression *line, size_t indentation)
{
    mir_suppression *last = reader->last;
    const char *repeated = last ? common_key(last, line) : NULL;
    if (repeated && reader->version > 1)
        return mir_format(reader->arena,
                          "'%s' is given twice in one entry; put a blank line between entries",
                          repeated);
    if (last && !repeated && (reader->version > 1 || indentation > reader->indentation)) {
        continue_entry(reader->arena, last, line);
        return NULL;
    }
    line->may_be_wrapped = last && !repeated;
    reader->last = MIR_PUSH(reader->arena, reader->entries);
    *reader->last = *line;
    reader->indentation = indentation;
    return NULL;
}

/* On a problem, `at` is left where it is. */
static const char *read_line(file_reader *reader, uint32_t number, char **at)
{
    char *start = *at;
    size_t indentation = 0;
    for (; *start == ' ' || *start == '\t'; start++)
        indentation += *start == '\t' ? 8 - indentation % 8 : 1;
    if (!mir_more_words(&start))
        reader->last = NULL;
    mir_suppression line = {.text = "", .line = number};
    const char *problem = read_conditions(reader, &line, at);
    if (problem || !*line.text)
        return problem;
    *at = start;
    return add_line(reader, &line, indentation);
}

const char *mir_parse_suppressions(mir_suppressions *entries, mir_arena *arena, const char *path,
                                   char *text, size_t length)
{
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    file_reader reader = {.arena = arena, .entries = entries, .version = 1};
    const char *end = text + length;
    for (uint32_t number = 1; text < end; number++) {
        if (strncmp(text, byte_order_mark, strlen(byte_order_mark)) == 0)
            text += strlen(byte_order_mark);
        char *stop = text + strcspn(text, "\r\n");
        size_t returns = strspn(stop, "\r");
        char *next = stop + (stop[returns] == '\n' ? returns + 1 : 1);
        char *at = stop;
        const char *problem = "a NUL byte; save the file as UTF-8 text";
        if (*stop || stop == end) {
            *stop = '\0';
            at = text;
            problem = read_line(&reader, number, &at);
        }
        if (problem)
            return mir_format(arena, "%s:%u:%td: %s", path, number, at - text + 1, problem);
        text = next;
    }
    return NULL;
}

static bool entry_matches(const char *const *globs, const mir_finding_site *finding)
{
    const char *function = globs[MIR_BY_FUNCTION];
    const char *file = globs[MIR_BY_FILE];
    const char *id = globs[MIR_BY_ID];
    const char *compiler = globs[MIR_BY_COMPILER];
    return (!id || matches(id, finding->bug) || matches(id, finding->place)) &&
           (!compiler || matches_compiler(compiler, finding->compiler)) &&
           (!globs[MIR_BY_PACKAGE] || matches(globs[MIR_BY_PACKAGE], finding->package)) &&
           (!globs[MIR_BY_CHECK] || matches(globs[MIR_BY_CHECK], finding->check)) &&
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
