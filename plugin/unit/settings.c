/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "plugin/unit/settings.h"

#include <stdlib.h>

#include "core/findings/words.h"
#include "plugin/log/files.h"

typedef enum setting_kind { FLAG, TEXT, PATH, LIST, ENABLE, DISABLE } setting_kind;

typedef struct setting {
    const char *key;
    const char *value; /* How help shows it. */
    setting_kind kind;
    size_t offset;
    const char *meaning;
} setting;

#define AT(member) offsetof(mir_settings, member)
static const setting table[] = {
    {"help", "", FLAG, AT(help), "list the arguments and the checks"},
    {"enable", "=ID,...", ENABLE, 0, "switch on checks, groups of checks, or all"},
    {"disable", "=ID,...", DISABLE, 0, "switch them off"},
    {"error", "", FLAG, AT(error), "fail a compile that has a finding, or no part"},
    {"quiet", "", FLAG, AT(quiet), "print no findings"},
    {"stats", "", FLAG, AT(stats), "print how much was checked"},
    {"reasons", "", FLAG, AT(reasons), "print why each function is skipped or undecided"},
    {"function", "=GLOB", LIST, AT(functions), "look only at these functions"},
    {"from", "=PASS", TEXT, AT(from), "start at this pass; the default is " MIR_DEFAULT_FROM},
    {"skip", "=PASS|FIRST..LAST", LIST, AT(skips), "do not verify these passes, and count them"},
    {"lost-location", "=off|rewrites|all", TEXT, AT(lost_location), "the level of that check"},
    {"dump", "=DIR", PATH, AT(dump), "write each capture to a .mir file under DIR"},
    {"log", "=DIR", PATH, AT(log), "record findings and coverage under DIR"},
    {"log-failures", "=FILE", PATH, AT(log_failures), "note in FILE when the log fails"},
    {"package", "=NAME", TEXT, AT(package), "the package to name in the log"},
    {"suppress", "=FILE", PATH, AT(suppress), "known findings"},
};
enum { SETTING_COUNT = sizeof table / sizeof *table };

static const setting *find_setting(const char *key, size_t length)
{
    for (const setting *row = table; row < table + SETTING_COUNT; row++)
        if (strlen(row->key) == length && memcmp(row->key, key, length) == 0)
            return row;
    return NULL;
}

static const char *unknown_setting(mir_arena *arena, const char *key, size_t length)
{
    const char *message =
        mir_format(arena, "unknown argument '%.*s'; the valid ones are", (int)length, key);
    for (const setting *row = table; row < table + SETTING_COUNT; row++)
        message = mir_format(arena, "%s%s %s", message, row == table ? "" : ",", row->key);
    return message;
}

static void add_to_list(mir_arena *arena, mir_setting_list *list, const char *value)
{
    if (list->from_environment)
        *list = (mir_setting_list){0};
    *MIR_PUSH(arena, &list->values) = value;
}

const char *mir_read_argument(mir_settings *settings, mir_arena *arena, const char *argument)
{
    size_t length = strcspn(argument, "=");
    const char *value = argument[length] ? argument + length + 1 : NULL;
    const setting *row = find_setting(argument, length);
    if (!row)
        return unknown_setting(arena, argument, length);
    void *member = (char *)settings + row->offset;
    if (row->kind == FLAG) {
        bool on = !value || strcmp(value, "yes") == 0;
        if (!on && strcmp(value, "no") != 0)
            return mir_format(arena, "argument '%s' takes 'yes', 'no' or no value, not '%s'",
                              row->key, value);
        *(bool *)member = on;
    } else if (!value || !*value) {
        return mir_format(arena, "argument '%s' needs a value: %s%s", row->key, row->key,
                          row->value);
    } else if (row->kind == TEXT) {
        *(const char **)member = value;
    } else if (row->kind == PATH) {
        *(const char **)member = mir_expand_home(arena, value);
        if (!*(const char **)member)
            return mir_format(arena, "cannot expand the '~' in '%s'; give the full path", argument);
    } else if (row->kind == LIST) {
        add_to_list(arena, member, value);
    } else {
        *MIR_PUSH(arena, &settings->switches) = (mir_switch){value, row->kind == ENABLE};
    }
    return NULL;
}

/* A comma may separate settings as well as the names in a list. What follows it tells which. */
static void turn_commas_to_spaces(char *text)
{
    for (; *text; text++) {
        if (*text == '"' || *text == '\'') {
            text = strchr(text + 1, *text);
            if (!text)
                return;
        } else if (*text == ',' && text[1 + strcspn(text + 1, "=, \t\r\n")] == '=') {
            if (find_setting(text + 1, strcspn(text + 1, "=")))
                *text = ' ';
        } else if (*text == ',') {
            const setting *row = find_setting(text + 1, strcspn(text + 1, ", \t\r\n"));
            if (row && row->kind == FLAG)
                *text = ' ';
        }
    }
}

const char *mir_read_environment(mir_settings *settings, mir_arena *arena)
{
    const char *variable = getenv("MIRVERIFY");
    if (!variable)
        return NULL;
    char *cursor = mir_format(arena, "%s", variable);
    turn_commas_to_spaces(cursor);
    while (mir_more_words(&cursor)) {
        const char *word = mir_take_word(&cursor);
        const char *problem =
            word ? mir_read_argument(settings, arena, word) : "a quote is not closed";
        if (problem)
            return mir_format(arena, "in MIRVERIFY: %s", problem);
    }
    settings->functions.from_environment = true;
    settings->skips.from_environment = true;
    return NULL;
}

void mir_print_settings(FILE *stream)
{
    enum { WIDTH = 32 };
    for (const setting *row = table; row < table + SETTING_COUNT; row++)
        (void)fprintf(stream, "  %s%-*s%s\n", row->key, WIDTH - (int)strlen(row->key), row->value,
                      row->meaning);
}
