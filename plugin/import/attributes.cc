/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The insn attributes that a file in targets/ asks for by name. GCC makes a function of each, and
   exports it. The names of an attribute's values come from GCC's header, when this is built. */
#include "plugin/import/state.h"

#include <dlfcn.h>

namespace
{

/* Each value is spelled "NAME_VALUE", in capitals, and they are separated by ", ". */
const struct enumeration {
    const char *name;
    const char *values;
} enumerations[] = {
#include "attribute_values.inc"
    {nullptr, nullptr}};

struct attribute {
    char name[32];
    int (*read)(rtx_insn *);
    const char *values; /* Null if it is numeric. */
};

attribute attributes[MAX_ATTRIBUTES];
unsigned attribute_count;
const mir_target *resolved_for;

/* An attribute that this compiler lacks is left out. */
void resolve(const char *name, int length)
{
    attribute &found = attributes[attribute_count];
    char symbol[80];
    (void)snprintf(found.name, sizeof found.name, "%.*s", length, name);
    (void)snprintf(symbol, sizeof symbol, "_Z%zuget_attr_%.31sP8rtx_insn",
                   strlen("get_attr_") + strlen(found.name), found.name);
    found.read = reinterpret_cast<int (*)(rtx_insn *)>(dlsym(RTLD_DEFAULT, symbol));
    found.values = nullptr;
    for (const enumeration *known = enumerations; known->name; known++)
        if (strcmp(known->name, found.name) == 0)
            found.values = known->values;
    attribute_count += found.read != nullptr;
}

void resolve_all()
{
    resolved_for = importer.target;
    attribute_count = 0;
    const char *names = importer.target->attributes;
    while (names && *names && attribute_count < MAX_ATTRIBUTES) {
        size_t length = strcspn(names, " ");
        resolve(names, static_cast<int>(length));
        names += length + strspn(names + length, " ");
    }
}

const mir_expr *spell_value(const attribute &wanted, int value)
{
    const char *text = wanted.values;
    for (int i = 0; text && i < value; i++) {
        text = strchr(text, ' ');
        text = text ? text + 1 : nullptr;
    }
    if (!text)
        return import_integer(value);
    text += strlen(wanted.name) + 1;
    char *name = mir_format(importer.scratch, "%.*s", static_cast<int>(strcspn(text, ",")), text);
    for (char *letter = name; *letter; letter++)
        *letter = static_cast<char>(TOLOWER(*letter));
    return import_symbol(name);
}

} // namespace

void read_attributes(rtx_insn *insn, int (&values)[MAX_ATTRIBUTES])
{
    if (resolved_for != importer.target)
        resolve_all();
    if (attribute_count == 0)
        return;
    /* A default value may be computed from an operand that this insn does not have. */
    for (int i = static_cast<unsigned char>(recog_data.n_operands); i < MAX_RECOG_OPERANDS; i++)
        recog_data.operand[i] = const0_rtx;
    recog_data.insn = insn;
    for (unsigned i = 0; i < attribute_count; i++)
        values[i] = attributes[i].read(insn);
    recog_data.insn = nullptr;
}

void note_attributes(const int (&values)[MAX_ATTRIBUTES], insn_draft &draft)
{
    for (unsigned i = 0; i < attribute_count; i++)
        add_note(draft, attributes[i].name, spell_value(attributes[i], values[i]));
}
