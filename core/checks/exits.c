/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "core/checks/exits.h"

const mir_insn *mir_closing_insn(const mir_block *block)
{
    for (uint32_t i = block->item_count; i-- > 0;) {
        const mir_item *item = &block->items[i];
        if (!mir_insn_runs(item->insn))
            continue;
        for (const mir_item *mate = item;; mate--) {
            if (mate->insn->kind == MIR_INSN_JUMP || mate->insn->call)
                return mate->insn;
            if (mate == block->items || mate->bond == MIR_NEW_PACKET)
                return item->insn;
        }
    }
    return NULL;
}

const char *mir_exit_name(const mir_block *block)
{
    const mir_insn *insn = mir_closing_insn(block);
    return insn && insn->call ? "tail call" : "return";
}

bool mir_returns_through_register(const mir_function *function, const mir_track_state *state,
                                  const mir_insn *insn)
{
    const mir_machine *machine = function->machine;
    for (uint32_t r = 0; insn && !insn->call && r < insn->ref_count; r++)
        if (insn->refs[r].reg < machine->register_count &&
            mir_is_return_address(function, mir_register_value(machine, state, insn->refs[r].reg)))
            return true;
    return false;
}
