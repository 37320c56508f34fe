/* SPDX-License-Identifier: GPL-3.0-or-later */
/* How RTL spells the modes and insns of the RISC-V vector extension.

   A `vsetvl` insn sets vtype, which holds the element width SEW, the grouping LMUL and two
   policies. It sets vl to the length AVL that it is asked for, up to VLMAX. That is VLEN, the bits
   of a register, divided by the *ratio* SEW/LMUL. */
#ifndef MIR_TARGETS_RISCV_VECTOR_H
#define MIR_TARGETS_RISCV_VECTOR_H

#include "core/ir/meaning.h"
#include "core/ir/vector_rules.h"

enum { RVV_INTEGER_REGISTERS = 32, RVV_VL = 66, RVV_VTYPE, RVV_VXRM, RVV_FRM, RVV_V0 = 96 };

/* The mode of frm that leaves it as the program has set it. */
enum { RVV_ROUND_TO_NEAREST = 0, RVV_ROUND_DYNAMICALLY = 7 };

/* Widths are in bits. LMUL and the ratio are powers of two, given by their exponents. */
typedef struct rvv_type {
    int sew, lmul;
    bool tail_agnostic, mask_agnostic;
} rvv_type;

static inline int rvv_ratio(rvv_type type)
{
    return __builtin_ctz((unsigned)type.sew) - type.lmul;
}

/* False if these are not the CONSTs of a SEW and of vtype's field for LMUL. */
bool rvv_read_type(const mir_expr *sew, const mir_expr *lmul, rvv_type *type);

/* The vtype that an insn's notes ask for. Its policies are not set. */
bool rvv_noted_type(const mir_insn *insn, rvv_type *type);

/* An UNSPEC_VSETVL. */
typedef struct rvv_setting {
    rvv_type type;
    const mir_expr *length; /* Its AVL. Null in the one that gives vtype. */
    bool is_longest;        /* The AVL is x0, which asks for VLMAX. */
} rvv_setting;

bool rvv_read_setting(const mir_expr *expr, rvv_setting *setting);

/* An UNSPEC_VLMAX reserves a register for a later `vsetvl` to write. This gives its ratio, or -1.
 */
int rvv_reserved_ratio(const mir_expr *expr);

/* Where an insn's AVL comes from. The numbers are GCC's. */
typedef enum rvv_length_kind { RVV_OPERAND, RVV_VLMAX, RVV_FIXED_MODE } rvv_length_kind;

/* The unspec by which an insn says what configuration it asks for. */
typedef struct rvv_predicate {
    const mir_expr *mask;   /* Null if every element is enabled. */
    const mir_expr *length; /* Its AVL. The `vsetvl` pass may overwrite a REG with 0. */
    rvv_length_kind length_kind;
    bool sets_first_only; /* It is a scalar move: the other elements are its tail. */
    bool keeps_tail, keeps_masked;
    uint32_t rounding_register; /* RVV_VXRM, RVV_FRM or 0. */
    int64_t rounding;
} rvv_predicate;

/* `result` is the mode of what the insn makes, which says what a lone policy applies to. */
bool rvv_read_predicate(const mir_expr *expr, const mir_mode *result, rvv_predicate *predicate);

/* The first unspec within `expr` that names this register as an operand, or null. */
const mir_expr *rvv_reader_of(const mir_expr *expr, uint32_t number);

/* The predicate of an insn that runs under vl, or false. */
bool rvv_predicate_of(const mir_insn *insn, rvv_predicate *predicate);

/* The ratio at which such an insn's AVL is to be granted. */
int rvv_ratio_of(const mir_insn *insn);
/* Whether `expr` holds a vector that is no mask. */
bool rvv_names_elements(const mir_expr *expr);

/* VLEN, as the capture has evaluated it. 0 if the machine has no vector registers. */
uint32_t rvv_register_bits(const mir_machine *machine);

bool rvv_is_mask_mode(const mir_mode *mode);
/* The elements of a vector or a mask, with those of all the fields of a tuple. Otherwise 0. */
uint32_t rvv_lane_count(const mir_machine *machine, const mir_mode *mode);
/* A vector of GNU C, as opposed to one that scales with VLEN. */
static inline bool rvv_has_fixed_length(const mir_mode *mode)
{
    return mode->kind == MIR_MODE_VECTOR && mode->name[0] == 'V';
}
/* The vectors in a tuple, or 1. */
uint32_t rvv_field_count(const mir_mode *mode);
/* The ratio of the vectors that a mask mode serves, or -1 if it has a fixed length. */
int rvv_mask_ratio(const mir_mode *mode);

static inline bool rvv_is_register(const mir_expr *expr, uint32_t number)
{
    return expr->code == MIR_REG && expr->span && expr->number == number;
}

static inline bool rvv_is_named(const mir_expr *expr, const char *name)
{
    return expr->code == MIR_UNSPEC && strcmp(expr->name, name) == 0;
}

/* The unspec of a strided, indexed or segment access. */
bool rvv_is_scattered_access(const mir_expr *expr);

/* The members of mir_vector_hooks. */
bool rvv_reads_configuration(mir_expr_list effects);
void rvv_check_configuration(const struct mir_inspection *inspection);
bool rvv_has_unfixed_shares(const mir_machine *machine, const mir_expr *reg);
bool rvv_evaluate(struct mir_state *state, const mir_expr *expr, struct mir_value *value);
bool rvv_assign(struct mir_state *state, const mir_expr *set);

#endif
