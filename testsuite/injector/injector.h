/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The fault injector: a plugin that damages RTL at the end of a named pass, as that pass would if
   it had a bug. This is what its tables of faults share. */
#ifndef MIR_TESTSUITE_INJECTOR_H
#define MIR_TESTSUITE_INJECTOR_H

#define INCLUDE_ALGORITHM
#define INCLUDE_MEMORY
#define INCLUDE_STRING
#define INCLUDE_VECTOR
#include "gcc-plugin.h"
#include "backend.h"
#include "target.h"
#include "rtl.h"
#include "tree.h"
#include "tree-pass.h"
#include "df.h"
#include "memmodel.h"
#include "tm_p.h"
#include "insn-config.h"
#include "regs.h"
#include "emit-rtl.h"
#include "recog.h"
#include "insn-attr.h"
#include "function-abi.h"
#include "cfgrtl.h"
#include "explow.h"

/* An instruction that a fault may be planted at. A fault looks for a way to apply there, and must
   leave the function as it was unless take() agrees. */
struct site {
    rtx_insn *insn;
    bool seeded;         /* Choices are random. Otherwise the first that works is made. */
    uint64_t state;      /* Of the random generator. */
    unsigned to_decline; /* How many more offers take() turns down. */
    bool offered;

    bool take();
    /* A number below `limit`: 0 unless seeded. */
    unsigned choose(size_t limit);

    template <typename item> std::vector<item> shuffled(std::vector<item> items)
    {
        for (size_t i = 0; i < items.size(); i++)
            std::swap(items[i], items[i + choose(items.size() - i)]);
        return items;
    }

    /* Offers the changes queued by validate_change if the result is a valid instruction, and
       makes or cancels them. */
    bool commit();
    /* The same for one change. */
    bool change(rtx *where, rtx value);
    /* Offers a change that need not leave a valid instruction. The cached insn code stays. */
    bool force(rtx *where, rtx value);
    /* Offers to put new instructions before this one, if each pattern makes a valid one. */
    bool insert(const std::vector<rtx> &patterns);
};

struct fault {
    const char *name;
    bool (*plant)(site &at);
    const char *meaning;
};

typedef std::vector<fault> fault_table;

/* Each of these breaks the rule of the check that it is named for. */
extern const fault_table control_faults, operand_faults, liveness_faults, frame_faults,
    packet_faults;
/* These leave junk that no pass would. */
extern const fault_table mangling_faults;
/* These leave well-formed code that may compute something else. */
extern const fault_table expression_faults, flow_faults, memory_faults, float_faults,
    speculation_faults, vector_faults;
/* These need pseudos, and show for a few values in 2^32. */
extern const fault_table rare_faults;

/* A subexpression of a pattern. */
struct part {
    rtx *where;
    bool written;    /* It is the destination of a SET or CLOBBER. */
    bool in_address; /* It is inside a MEM. */
};

/* The function's real instructions in order, with the members of each SEQUENCE in its place. */
std::vector<rtx_insn *> all_insns();
std::vector<part> parts_of(rtx_insn *insn);
/* Where the instruction reads a pseudo, or a hard register other than a fixed one. */
std::vector<rtx *> register_inputs(rtx_insn *insn);
/* The other registers in the mode of `reg`: allocatable hard ones of the same kind or, for a
   pseudo, the pseudos that are mentioned near it. */
std::vector<rtx> registers_like(rtx reg);
/* Those of them that calls clobber and the function never mentions, or before allocation a new
 * pseudo. */
std::vector<rtx> unused_registers_like(rtx reg);
/* The first of those, or null. */
rtx unused_register_like(rtx reg);
/* The labels of the function that start code, without `except`. */
std::vector<rtx_insn *> other_labels(rtx except);

/* The SEQUENCE that the instruction is a member of, or null. */
rtx_sequence *sequence_of(rtx_insn *insn);
/* Neither a jump, a call, a debug insn, a marker nor a member of a SEQUENCE. */
bool is_plain(rtx_insn *insn);
/* The next instruction, if it is plain and only notes and debug insns come between. */
rtx_insn *next_plain(rtx_insn *insn);
/* The same for any instruction, including a call, a jump or a SEQUENCE. */
rtx_insn *next_in_block(rtx_insn *insn);
rtx_insn *previous_in_block(rtx_insn *insn);
/* The instruction's only SET, if it is a real instruction and sets a register. */
rtx register_set(rtx_insn *insn);
/* The constant that the instruction adds to the stack pointer, or null. */
rtx *stack_adjustment(rtx_insn *insn);
bool has_cfg();
/* Whether the instruction matches a pattern, and if so whether it meets its constraints. Neither
   changes it. After either, recog_data describes it. */
bool is_recognized(rtx_insn *insn);
bool meets_constraints(rtx_insn *insn);
/* Whether the plain instruction would be valid with another pattern. It keeps its own. */
bool is_valid_as(rtx_insn *insn, rtx pattern);
/* The register or simple MEM in another mode, from `offset` bytes on, or null. */
rtx in_mode(rtx place, machine_mode mode, poly_int64 offset = 0);

/* It is plain, and cannot throw. */
bool is_movable(rtx_insn *insn);
/* Whether `writer` changes a register that `other` reads or writes. */
bool disturbs(rtx_insn *writer, rtx_insn *other);
bool share_registers(rtx_insn *first, rtx_insn *second);
/* Whether one may write memory that the other accesses. */
bool share_memory(rtx_insn *first, rtx_insn *second);

#endif
