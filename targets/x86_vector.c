/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "targets/x86_vector.h"

/* The sign operations take their masks as vectors, and use the lowest element. */
static const mir_expr *masked(mir_pool *pool, const mir_expr *unspec, unsigned value, unsigned mask)
{
    return mir_binary(pool, MIR_AND, unspec->mode, unspec->args[value], unspec->args[mask]);
}

/* What if-conversion makes of a choice between floats. */
static const mir_expr *choice_meaning(mir_pool *pool, const mir_expr *unspec)
{
    const mir_expr *const *args = unspec->args;
    bool is_maximum = mir_is_unspec(unspec, "UNSPEC_IEEE_MAX", 2);
    if (is_maximum || mir_is_unspec(unspec, "UNSPEC_IEEE_MIN", 2))
        return mir_ternary(
            pool, MIR_IF_THEN_ELSE, unspec->mode,
            mir_binary(pool, is_maximum ? MIR_GT : MIR_LT, &mir_void_mode, args[0], args[1]),
            args[0], args[1]);
    const mir_expr *mask =
        mir_is_unspec(unspec, "UNSPEC_BLENDV", 3) && args[2]->mode->size == unspec->mode->size
            ? mir_as_integers(pool, mir_part_of(pool, unspec->mode, args[2], 0))
            : NULL;
    if (!mask)
        return NULL;
    return mir_ternary(pool, MIR_IF_THEN_ELSE, unspec->mode,
                       mir_binary(pool, MIR_LT, &mir_void_mode, mask, mir_const(pool, 0)), args[1],
                       args[0]);
}

/* movmsk gathers the sign bits of the elements. */
static const mir_expr *signs_meaning(mir_pool *pool, const mir_mode *mode, const mir_expr *vector)
{
    uint32_t size = vector->mode->element->size;
    const mir_mode *byte = mir_mode_of_size(1);
    const mir_expr *signs = mir_const(pool, 0);
    for (uint32_t i = 0; i < vector->mode->size / size; i++) {
        const mir_expr *top = mir_part_of(pool, byte, vector, i * size + size - 1);
        const mir_expr *sign =
            mir_unary(pool, MIR_ZERO_EXTEND, mode,
                      mir_binary(pool, MIR_LSHIFTRT, byte, top, mir_const(pool, 7)));
        signs = mir_binary(pool, MIR_IOR, mode,
                           mir_binary(pool, MIR_ASHIFT, mode, sign, mir_const(pool, i)), signs);
    }
    return signs;
}

/* The test that an immediate names, or MIR_CONST for one that is always true or always false. */
static mir_code test_named(const mir_expr *unspec, const mir_mode *element)
{
    static const mir_code floats[] = {
        MIR_EQ,   MIR_LT,   MIR_LE,   MIR_UNORDERED, MIR_NE,   MIR_UNGE, MIR_UNGT, MIR_ORDERED,
        MIR_UNEQ, MIR_UNLT, MIR_UNLE, MIR_CONST,     MIR_LTGT, MIR_GE,   MIR_GT,   MIR_CONST};
    static const mir_code integers[2][8] = {
        {MIR_EQ, MIR_LT, MIR_LE, MIR_CONST, MIR_NE, MIR_GE, MIR_GT, MIR_CONST},
        {MIR_EQ, MIR_LTU, MIR_LEU, MIR_CONST, MIR_NE, MIR_GEU, MIR_GTU, MIR_CONST}};
    int64_t number = unspec->args[2]->number;
    return element->kind == MIR_MODE_INT
               ? integers[strstr(unspec->name, "UNSIGNED") != NULL][number & 7]
               : floats[number & 15];
}

/* A comparison gives a vector of masks, or a bit for each element. */
static const mir_expr *comparison_meaning(mir_pool *pool, const mir_expr *unspec, mir_code code,
                                          const mir_expr *left, const mir_expr *right)
{
    const mir_mode *mode = left->mode->size ? left->mode : right->mode;
    if (unspec->mode->kind == MIR_MODE_INT && mode->kind == MIR_MODE_VECTOR)
        return mir_named_operation(pool, unspec->mode, MIR_OP_PREDICATE,
                                   mir_binary(pool, code, mode, left, right));
    return mir_binary(pool, code, unspec->mode, left, right);
}

static const mir_expr *mask_meaning(mir_pool *pool, const mir_expr *unspec)
{
    const mir_expr *const *args = unspec->args;
    if (mir_is_unspec(unspec, "UNSPEC_MOVCC_MASK", 3))
        return mir_ternary(pool, MIR_IF_THEN_ELSE, unspec->mode,
                           mir_binary(pool, MIR_AND, args[2]->mode, args[2], mir_const(pool, 1)),
                           args[0], args[1]);
    bool is_none = mir_is_unspec(unspec, "UNSPEC_TESTNM", 2);
    if (is_none || mir_is_unspec(unspec, "UNSPEC_TESTM", 2))
        return comparison_meaning(pool, unspec, is_none ? MIR_EQ : MIR_NE,
                                  mir_binary(pool, MIR_AND, args[0]->mode, args[0], args[1]),
                                  mir_const(pool, 0));
    if (mir_is_unspec(unspec, "UNSPEC_CVTINT2MASK", 1))
        return comparison_meaning(pool, unspec, MIR_LT, args[0], mir_const(pool, 0));
    if ((!mir_is_unspec(unspec, "UNSPEC_PCMP", 3) &&
         !mir_is_unspec(unspec, "UNSPEC_UNSIGNED_PCMP", 3)) ||
        args[2]->code != MIR_CONST)
        return choice_meaning(pool, unspec);
    const mir_mode *mode = args[0]->mode;
    mir_code code = test_named(unspec, mode->element ? mode->element : mode);
    return code == MIR_CONST ? NULL : comparison_meaning(pool, unspec, code, args[0], args[1]);
}

const mir_expr *mir_x86_vector_meaning(mir_pool *pool, const mir_expr *unspec)
{
    const mir_mode *mode = unspec->mode;
    if (mir_is_unspec(unspec, "UNSPEC_XORSIGN", 3))
        return mir_binary(pool, MIR_XOR, mode, unspec->args[0], masked(pool, unspec, 1, 2));
    if (mir_is_unspec(unspec, "UNSPEC_COPYSIGN", 3))
        return mir_binary(pool, MIR_IOR, mode, unspec->args[0], masked(pool, unspec, 1, 2));
    if (mir_is_unspec(unspec, "UNSPEC_COPYSIGN", 4))
        return mir_binary(pool, MIR_IOR, mode, masked(pool, unspec, 0, 2),
                          masked(pool, unspec, 1, 3));
    if (mir_is_unspec(unspec, "UNSPEC_VTERNLOG", 4) && unspec->args[3]->code == MIR_CONST)
        return mir_truth_table(pool, unspec, (unsigned)unspec->args[3]->number);
    if (mir_is_unspec(unspec, "UNSPEC_MOVMSK", 1) && unspec->args[0]->mode->kind == MIR_MODE_VECTOR)
        return signs_meaning(pool, mode, unspec->args[0]);
    return mask_meaning(pool, unspec);
}
