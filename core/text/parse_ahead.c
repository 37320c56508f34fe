/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Skims the whole text, once, for what a line may take from a later one. It judges nothing: what
   is malformed is refused when the parser gets there. */
#include <stdlib.h>

#include "core/text/parser.h"

enum { FIRST_INVENTED_LABEL = 1000 };

static const char *after_blanks(const char *at)
{
    return at + strspn(at, " \t\r");
}

static uint32_t skim_number(const char **at)
{
    char *end;
    uint32_t number = (uint32_t)strtoull(*at, &end, (*at)[0] == '0' && (*at)[1] == 'x' ? 16 : 10);
    *at = end;
    return number;
}

static void skim_block(mir_parser *in, const char *at)
{
    at += strlen("bb");
    uint32_t id = skim_number(&at);
    at = after_blanks(at);
    if (*at != ':')
        return;
    at = after_blanks(at + 1);
    uint64_t label = 0;
    if (*at++ == 'L' && mir_is_digit(*at))
        label = skim_number(&at);
    mir_map_at(in->arena, &in->ahead.labels, id)->number = label + 1;
}

static void skim_uid(mir_parser *in, const char *at)
{
    if (strncmp(at, "||", 2) == 0)
        at = after_blanks(at + 2);
    else if (strncmp(at, "then", 4) == 0)
        at = after_blanks(at + 4);
    uint32_t uid = mir_is_digit(*at) ? skim_number(&at) : 0;
    if (uid > in->ahead.last_uid)
        in->ahead.last_uid = uid;
}

static const char *after_string(const char *at)
{
    while (*at && *at != '\n' && *at != '"')
        at += at[0] == '\\' && at[1] ? 2 : 1;
    return at + (*at == '"');
}

/* Returns the end of the line. */
static const char *skim_modes(mir_parser *in, const char *at)
{
    for (;;) {
        at += strcspn(at, "%\";#\n");
        if (*at == '"') {
            at = after_string(at + 1);
        } else if (*at != '%') {
            return at + strcspn(at, "\n");
        } else if (mir_is_digit(*++at)) {
            uint32_t number = skim_number(&at);
            if (*at == ':' && !mir_map_get(&in->ahead.modes, number).constant)
                mir_map_at(in->arena, &in->ahead.modes, number)->constant = at + 1;
        }
    }
}

mir_lookahead *mir_look_ahead(mir_parser *in)
{
    for (const char *at = in->text; !in->ahead.done; at++) {
        at = after_blanks(at);
        if (mir_at_block_name(at))
            skim_block(in, at);
        else
            skim_uid(in, at);
        at = skim_modes(in, at);
        in->ahead.done = *at == '\0';
    }
    return &in->ahead;
}

uint32_t mir_label_of_block(mir_parser *in, uint32_t id, const char *at)
{
    mir_map *labels = &mir_look_ahead(in)->labels;
    uint64_t known = mir_map_get(labels, id).number;
    if (!known)
        MIR_FAIL(in, at, "there is no block bb%u", id);
    if (known > 1)
        return (uint32_t)(known - 1);
    if (id > UINT32_MAX - FIRST_INVENTED_LABEL)
        MIR_FAIL(in, at, "bb%u needs a label of its own", id);
    mir_map_at(in->arena, labels, id)->number = (uint64_t)id + FIRST_INVENTED_LABEL + 1;
    return id + FIRST_INVENTED_LABEL;
}
