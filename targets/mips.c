/* SPDX-License-Identifier: GPL-3.0-or-later */
/* MIPS: the order of its floating pairs. */
#include "core/ir/meaning.h"

/* The even register of a floating pair holds the low word, whatever the byte order. */
static bool high_part_first(const mir_machine *machine, uint32_t number)
{
    const char *name = machine->registers[number].name;
    return machine->registers_big_endian && !(name[0] == 'f' && name[1] >= '0' && name[1] <= '9');
}

static const mir_meaning_hooks meaning = {.high_part_first = high_part_first};

const mir_target mir_mips_target = {
    .name = "mips",
    .triples = "mips",
    .meaning = &meaning,
};
