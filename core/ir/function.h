/* SPDX-License-Identifier: GPL-3.0-or-later */
/* One capture of a function: its blocks at one moment, and the facts needed to judge them. */
#ifndef MIR_IR_FUNCTION_H
#define MIR_IR_FUNCTION_H

#include "core/ir/insn.h"

/* Properties say which rules hold now. */
enum {
    MIR_SSA = 1 << 0,
    MIR_NO_PHIS = 1 << 1,
    MIR_TIED_OPS_REWRITTEN = 1 << 2,
    MIR_NO_VREGS = 1 << 3,
    MIR_LEGALIZED = 1 << 4,
    MIR_TRACKS_LIVENESS = 1 << 5, /* Recorded live-in sets are meant to be right. */
    MIR_FRAME_LAID_OUT = 1 << 6,  /* The prologue and epilogues are in the code. */
    MIR_PACKETIZED = 1 << 7,
    MIR_FAILED_ISEL = 1 << 8,
    MIR_FAILS_VERIFICATION = 1 << 9,
    MIR_TRACKS_KILLS = 1 << 10,     /* Kill and dead flags are about to be trusted. */
    MIR_REGISTER_STACKED = 1 << 11, /* Stack registers are numbered by position. */
    MIR_FINAL = 1 << 12,            /* This is what will be emitted. */
    MIR_CFG_LAYOUT = 1 << 13,       /* A fall-through edge may lead to any block. */
    /* These two are for a target that has mir_vector_hooks. */
    MIR_MODES_SWITCHED = 1 << 14,     /* Insns round as their registers say, not their operands. */
    MIR_VECTORS_CONFIGURED = 1 << 15, /* Likewise for the length and the element width. */
    MIR_PROPERTY_COUNT = 16,
};

/* The spelling of property 1 << index. */
const char *mir_property_name(unsigned index);

/* A block is a flat array of items. A *step* is a run of items that all read before any of them
   writes, and a *packet* is a run of steps that issue together. An ordinary instruction is one
   item, step and packet. A bundle is one step.

   A branch or call with delay slots is two items with the same insn. The ISSUE item reads the
   condition and target, and does what has no MIR_REF_TRANSFER; the TRANSFER item, after the
   slots, does the rest and applies a call's clobber set. */
typedef enum mir_phase { MIR_WHOLE, MIR_ISSUE, MIR_TRANSFER } mir_phase;

/* When a delay slot runs. */
typedef enum mir_when { MIR_ALWAYS, MIR_IF_TAKEN, MIR_IF_NOT_TAKEN } mir_when;

/* How an item is joined to the one before it. */
typedef enum mir_bond { MIR_NEW_PACKET, MIR_NEW_STEP, MIR_SAME_STEP } mir_bond;

enum {
    MIR_ITEM_INELIGIBLE = 1 << 0,  /* The machine description bars this insn from this slot. */
    MIR_ITEM_FROM_TARGET = 1 << 1, /* A slot that was filled from the branch's target. */
};

typedef struct mir_item {
    const mir_insn *insn;
    /* Bit i says that refs[i] is a last use, or a dead definition. Later refs have no flag. */
    uint32_t last;
    uint8_t phase; /* mir_phase */
    uint8_t when;  /* mir_when */
    uint8_t bond;  /* mir_bond */
    uint8_t flags;
} mir_item;

/* Whether `ref`, one of the item's insn's, happens in this item. */
static inline bool mir_item_has_ref(const mir_item *item, const mir_ref *ref)
{
    return item->phase == MIR_WHOLE ||
           (item->phase == MIR_TRANSFER) == ((ref->flags & MIR_REF_TRANSFER) != 0);
}

typedef enum mir_edge_kind {
    MIR_EDGE_FALLTHROUGH,
    MIR_EDGE_BRANCH,
    MIR_EDGE_EXCEPTION,
    MIR_EDGE_ABNORMAL, /* From a call, by non-local goto or longjmp. */
} mir_edge_kind;

/* The far end of an edge that leaves the function: by a return or a sibling call (BRANCH), or,
   before there is an epilogue, by falling out (FALLTHROUGH). */
#define MIR_EXIT (UINT32_MAX - 1)

typedef struct mir_edge {
    uint32_t block; /* The index of the far end. */
    uint32_t kind;  /* mir_edge_kind */
} mir_edge;

enum {
    MIR_BLOCK_COLD = 1 << 0,
    MIR_BLOCK_BARRIER = 1 << 1,       /* The compiler says that control never passes its end. */
    MIR_BLOCK_ADDRESS_TAKEN = 1 << 2, /* It may be entered other than by the edges shown. */
    MIR_BLOCK_HAS_LIVE_IN = 1 << 3,
};

typedef struct mir_block {
    uint32_t id;    /* Its name, unique in the capture. */
    uint32_t label; /* What LABELs call it, or 0. A label keeps its number across passes. */
    /* The UID of its NOTE_INSN_BASIC_BLOCK, or 0. Passes renumber blocks, but keep their notes. */
    uint32_t note;
    uint32_t flags;
    uint32_t item_count, successor_count, predecessor_count, case_count, live_in_count;
    const mir_item *items;
    const mir_edge *successors;
    const mir_edge *predecessors; /* Derived, one for each incoming edge. */
    const uint32_t *cases;        /* The blocks of the closing jump's table, by index, in order. */
    const uint32_t *live_in;      /* The registers that the compiler believes live. */
} mir_block;

/* Soft register `from` stands for `to` + `offset`, with `to` as the prologue leaves it. */
typedef struct mir_elimination {
    uint32_t from, to;
    int64_t offset;
} mir_elimination;

typedef struct mir_expr_list {
    const mir_expr *const *items;
    uint32_t count;
} mir_expr_list;

enum {
    MIR_FUNCTION_FRAME_POINTER = 1 << 0, /* The hard frame pointer is one, not a plain register. */
    MIR_FUNCTION_ALLOCA = 1 << 1,
    MIR_FUNCTION_REALIGNS = 1 << 2,
    MIR_FUNCTION_EH_RETURN = 1 << 3,
    MIR_FUNCTION_SETJMP = 1 << 4,
    MIR_FUNCTION_NONLOCAL = 1 << 5, /* Has a non-local label or goto. */
    MIR_FUNCTION_NAKED = 1 << 6,
    MIR_FUNCTION_INTERRUPT = 1 << 7,
    MIR_FUNCTION_SPLIT_STACK = 1 << 8,
    MIR_FUNCTION_NORETURN = 1 << 9,
};

typedef struct mir_abi {
    uint32_t flags;
    mir_expr_list arguments;          /* The REGs that really hold something on entry. */
    mir_expr_list results;            /* The REGs that hold the result at a return. */
    mir_expr_list exit_uses;          /* Other REGs that are read after a return. */
    mir_expr_list exception_data;     /* The REGs that an exception edge defines. */
    const mir_expr *return_address;   /* A REG or MEM on entry, or null. */
    const mir_convention *convention; /* What this function must preserve. Never null. */
    const mir_elimination *eliminations;
    uint32_t elimination_count;
    uint32_t argument_pointer; /* The register that addresses stack arguments, or MIR_NONE. */
    int32_t stack_bias;        /* Added to the stack pointer to give the true top of the stack. */
    uint32_t red_zone;         /* Bytes beyond the top that may hold data. */
    uint32_t entry_offset;     /* Bytes from the top on entry to the call frame address. */
    uint32_t popped;           /* Bytes of arguments that a return pops. */
    uint32_t call_alignment;   /* Of the stack at calls, in bytes, or 0 if unknown. */
} mir_abi;

/* Constant memory: a pool entry. `address` is a SYMBOL or LABEL, or that PLUS a CONST. */
typedef struct mir_datum {
    const mir_expr *address;
    const mir_expr *value;
    const mir_mode *mode;
} mir_datum;

/* A fault in the compiler's own data structures, which only the importer can see. */
typedef struct mir_recorded {
    const char *check;
    const char *message;
    uint32_t uid; /* Of the insn concerned, or 0. */
} mir_recorded;

/* The language's rules keep the memory accesses of these two insns apart. */
typedef struct mir_apart {
    uint32_t first_uid, second_uid;
} mir_apart;

enum {
    MIR_SYMBOL_READONLY = 1 << 0,
    MIR_SYMBOL_WEAK = 1 << 1,   /* Its address may be null. */
    MIR_SYMBOL_ANCHOR = 1 << 2, /* It addresses a block of several objects. */
    /* It may share its bytes with a symbol of another name, in a way that `base` does not say. */
    MIR_SYMBOL_MAY_ALIAS = 1 << 3,
};

/* What a symbol names. An alias, a section anchor, and an object that lies among those of an
   anchor, are `offset` bytes after the symbol `base`, which has no base of its own. */
typedef struct mir_symbol_facts {
    const char *name, *base; /* Interned. `base` may be null. */
    int64_t offset;
    uint64_t size; /* Bytes that can be read from its address on, or 0 if unknown. */
    uint32_t align;
    uint32_t flags;
} mir_symbol_facts;

/* What a function's flags let a pass assume or do. With none, floats are IEEE. */
enum {
    MIR_LICENCE_NO_NANS = 1 << 0,
    MIR_LICENCE_NO_SIGNED_ZEROS = 1 << 1,
    MIR_LICENCE_UNSAFE_MATH = 1 << 2, /* Reassociation, and conversions that do not round. */
    MIR_LICENCE_STORE_DATA_RACES = 1 << 3,
    MIR_LICENCE_DELETE_DEAD_EXCEPTIONS = 1 << 4,
};

/* How alias sets contain one another. Two that differ conflict only if one contains the other. */
typedef struct mir_alias_subset {
    int32_t outer;
    int32_t inner; /* 0 if `outer` has a member of set 0, in which anything may be built. */
} mir_alias_subset;

static inline uint64_t mir_alias_subset_key(mir_alias_subset subset)
{
    return (uint64_t)(uint32_t)subset.outer << 32 | (uint32_t)subset.inner;
}

typedef struct mir_target mir_target;

typedef struct mir_function {
    const char *name;
    const char *pass; /* The pass that left it like this, or null. */
    const mir_target *target;
    const mir_machine *machine;
    uint32_t properties;
    uint32_t licences;
    /* It was read from version 1 of the text form, which does not record licences, faults,
       alignments, symbols or the premises of aliasing. Those are unknown, not strict. */
    bool lacks_premises;
    mir_abi abi;
    mir_location location;
    mir_block *blocks; /* In layout order. The first is the entry. */
    uint32_t block_count;
    const mir_datum *data;
    const mir_note *notes;
    const mir_recorded *recorded;
    const mir_apart *apart;
    uint32_t datum_count, note_count, recorded_count, apart_count;
    const mir_map *symbols; /* To mir_symbol_facts, by the hash of the name. It may be null. */
    const mir_map *alias_subsets; /* Holds 1 for each mir_alias_subset_key. It may be null. */

    /* Derived by mir_link_function. */
    uint32_t register_limit; /* Above every register number in use, and the hard ones. */
    uint32_t item_count, highest_uid;
    mir_map labels, ids, block_notes;
    /* The first block that ends in a computed goto with many destinations, or MIR_NONE, and the
       number of blocks that end in one with the same. They all share one array of successors. */
    uint32_t dispatcher, dispatcher_count;
} mir_function;

/* Fills in what is derived. Every edge and case must lead to a block or to MIR_EXIT. */
void mir_link_function(mir_arena *arena, mir_function *function);

/* Whether a block is one of those that `dispatcher_count` counts. */
static inline bool mir_dispatches(const mir_function *function, const mir_block *block)
{
    return function->dispatcher_count && block->successor_count &&
           block->successors == function->blocks[function->dispatcher].successors;
}

/* The last insn of a block that runs, or null. */
const mir_insn *mir_last_running(const mir_block *block);

/* The index of a block, or MIR_NONE. */
static inline uint32_t mir_block_with_label(const mir_function *function, int64_t label)
{
    return (uint32_t)mir_map_get(&function->labels, (uint64_t)label).number - 1;
}

static inline uint32_t mir_block_with_id(const mir_function *function, int64_t id)
{
    return (uint32_t)mir_map_get(&function->ids, (uint64_t)id).number - 1;
}

static inline uint32_t mir_block_with_note(const mir_function *function, uint32_t note)
{
    return (uint32_t)mir_map_get(&function->block_notes, note).number - 1;
}

/* Null if nothing is recorded for this interned name. */
static inline const mir_symbol_facts *mir_facts_of_symbol(const mir_function *function,
                                                          const char *name)
{
    if (!function->symbols)
        return NULL;
    return (const mir_symbol_facts *)mir_map_get(function->symbols, mir_name_hash(name)).constant;
}

/* The far end of the block's first edge of this kind, or MIR_NONE. */
uint32_t mir_successor(const mir_block *block, mir_edge_kind kind);

static inline const mir_note *mir_function_note(const mir_function *function, const char *name)
{
    return mir_find_note(function->notes, function->note_count, name);
}

/* The REG of that note, or null. */
static inline const mir_expr *mir_register_note(const mir_function *function, const char *name)
{
    const mir_note *note = mir_function_note(function, name);
    return note && note->value && note->value->code == MIR_REG ? note->value : NULL;
}

/* The REG of a well-formed MIR_NOTE_ALIGNED, or null. */
const mir_expr *mir_aligned_register(const mir_note *note);

/* The register that holds the return address on entry, or MIR_NONE. */
static inline uint32_t mir_link_register(const mir_function *function)
{
    const mir_expr *place = function->abi.return_address;
    return place && place->code == MIR_REG && place->span ? (uint32_t)place->number : MIR_NONE;
}

/* Whether the function must give `reg` back as it got it. The stack pointer is not one. */
static inline bool mir_must_preserve(const mir_function *function, uint32_t reg)
{
    const mir_machine *machine = function->machine;
    unsigned flags = machine->registers[reg].flags;
    if (!function->abi.convention->preserved[reg] || reg == machine->stack_pointer ||
        (flags & (MIR_REGISTER_GLOBAL | MIR_REGISTER_SOFT)))
        return false;
    return !(flags & MIR_REGISTER_FIXED) || reg == machine->frame_pointer;
}

#endif
