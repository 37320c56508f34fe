/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Whether the machine can run an insn. The compiler's own answers arrive as notes and as the fit of
   each operand to each alternative; ties and early clobbers are judged here. */
#include "core/checks/checks.h"
#include "core/ir/legal_table.h"
#include "core/ir/notes.h"

/* The most telling first: a bad part explains why nothing matches. */
static const struct {
    const char *note;
    mir_check_id check;
    const char *before, *after; /* The note's value stands between them. */
} answers[] = {
    {MIR_NOTE_BAD_SUBREG, MIR_CHECK_SUBREG_FORM, "makes the invalid subreg ", ""},
    {MIR_NOTE_BAD_REGISTER_MODE, MIR_CHECK_HARD_REG_MODE, "makes ",
     ", a register that cannot hold its mode"},
    {MIR_NOTE_BAD_ADDRESS, MIR_CHECK_ADDRESS_FORM, "makes ", ", whose address is not legitimate"},
    {MIR_NOTE_BAD_ASM, MIR_CHECK_ASM_OPERAND,
     "leaves an asm whose outputs, inputs and clobbers do not make one statement", ""},
    {MIR_NOTE_UNRECOGNIZED, MIR_CHECK_INSN_RECOG,
     "leaves an insn that matches no pattern of the machine description", ""},
    {MIR_NOTE_STALE_CODE, MIR_CHECK_INSN_RECOG, "leaves the cached insn code of ",
     " on an insn that matches another pattern"},
};

static void report_answers(const mir_insn_site *at)
{
    for (size_t i = 0; i < sizeof answers / sizeof answers[0]; i++) {
        const mir_note *note = mir_insn_note(at->insn, answers[i].note);
        if (note)
            mir_report(at->inspection->findings, answers[i].check, at->block, at->insn, "%s%s%s",
                       answers[i].before,
                       note->value ? mir_name_expr(at->inspection, note->value) : "",
                       answers[i].after);
    }
}

static bool same_place(const mir_expr *left, const mir_expr *right)
{
    if (left->code == MIR_SUBREG && left->number == 0)
        left = left->args[0];
    if (right->code == MIR_SUBREG && right->number == 0)
        right = right->args[0];
    if (left->code == MIR_MEM && right->code == MIR_MEM)
        return left->args[0] == right->args[0];
    return left == right ||
           (left->code == MIR_REG && right->code == MIR_REG && left->number == right->number);
}

static bool mentions(const mir_expr *expr, const mir_expr *reg)
{
    if (expr->code == MIR_REG)
        return expr->number < reg->number + (reg->span ? reg->span : 1) &&
               reg->number < expr->number + (expr->span ? expr->span : 1);
    for (unsigned i = 0; i < expr->count; i++)
        if ((expr->args[i]->has & MIR_HAS_REG) && mentions(expr->args[i], reg))
            return true;
    return false;
}

/* An insn with no alternatives has the one that its operands' flags describe. */
static mir_fit fit_of(const mir_insn *insn, unsigned alternative, unsigned operand)
{
    if (insn->alternative_count)
        return insn->fits[alternative * insn->operand_count + operand];
    unsigned flags = insn->operands[operand].flags;
    return (mir_fit){(flags & MIR_OPERAND_TIED ? MIR_FIT_TIED : MIR_FIT_ACCEPTED) |
                         (flags & MIR_OPERAND_EARLY_CLOBBER ? MIR_FIT_EARLY_CLOBBER : 0),
                     insn->operands[operand].tied_to};
}

/* Why an alternative does not fit, from the slightest reason to the gravest. */
typedef enum failure_kind { FITS, BROKEN_TIE, OVERLAP, REFUSED } failure_kind;

typedef struct failure {
    failure_kind kind;
    unsigned operand, other;
    unsigned refusals;
} failure;

static bool is_tied_to(mir_fit fit, unsigned operand)
{
    return (fit.flags & MIR_FIT_TIED) && fit.tied_to == operand;
}

/* The first input or address that early-clobbered operand `output` overlaps, or -1. */
static int overlapped_by(const mir_insn *insn, unsigned alternative, unsigned output)
{
    const mir_expr *reg = insn->operands[output].value;
    for (unsigned i = 0; reg->code == MIR_REG && i < insn->operand_count; i++) {
        const mir_operand *input = &insn->operands[i];
        bool read = (input->flags & MIR_OPERAND_USE) ||
                    ((input->flags & MIR_OPERAND_DEF) && input->value->code == MIR_MEM);
        if (i != output && read && !is_tied_to(fit_of(insn, alternative, i), output) &&
            !is_tied_to(fit_of(insn, alternative, output), i) && mentions(input->value, reg))
            return (int)i;
    }
    return -1;
}

static failure judge_alternative(const mir_insn *insn, unsigned alternative, bool ties_rewritten)
{
    failure worst = {FITS, 0, 0, 0};
    unsigned refusals = 0;
    for (unsigned i = 0; i < insn->operand_count; i++) {
        mir_fit fit = fit_of(insn, alternative, i);
        failure own = {FITS, i, fit.tied_to, 0};
        bool tied = (fit.flags & MIR_FIT_TIED) && fit.tied_to < insn->operand_count;
        if (!(fit.flags & MIR_FIT_ACCEPTED) && !tied)
            own.kind = REFUSED;
        else if (!(fit.flags & MIR_FIT_ACCEPTED) && ties_rewritten &&
                 !same_place(insn->operands[i].value, insn->operands[fit.tied_to].value))
            own.kind = BROKEN_TIE;
        int input = own.kind == FITS && (fit.flags & MIR_FIT_EARLY_CLOBBER)
                        ? overlapped_by(insn, alternative, i)
                        : -1;
        if (input >= 0)
            own = (failure){OVERLAP, i, (unsigned)input, 0};
        refusals += own.kind == REFUSED;
        if (own.kind > worst.kind)
            worst = own;
    }
    worst.refusals = refusals;
    return worst;
}

static void report_failure(const mir_insn_site *at, failure why)
{
    const mir_insn *insn = at->insn;
    const char *value = mir_name_expr(at->inspection, insn->operands[why.operand].value);
    const char *other =
        why.kind == REFUSED ? "" : mir_name_expr(at->inspection, insn->operands[why.other].value);
    mir_finding *finding;
    if (why.kind == BROKEN_TIE)
        finding = MIR_REPORT_AT(at, TIED_OPERAND,
                                "leaves %s as operand %u, which is tied to operand %u, %s", value,
                                why.operand, why.other, other);
    else if (why.kind == OVERLAP)
        finding = MIR_REPORT_AT(at, EARLY_CLOBBER,
                                "lets early-clobbered operand %u, %s, overlap operand %u, %s",
                                why.operand, value, why.other, other);
    else if (strcmp(insn->opcode, "asm") == 0)
        finding =
            MIR_REPORT_AT(at, ASM_OPERAND, "gives an asm %s as operand %u, against its constraint",
                          value, why.operand);
    else
        finding = MIR_REPORT_AT(at, OPERAND_CONSTRAINT,
                                "leaves an insn that fits no alternative of its constraints; the "
                                "nearest refuses operand %u, %s",
                                why.operand, value);
    if (finding)
        finding->operand = (int)why.operand;
}

static void check_operands(const mir_insn_site *at)
{
    const mir_insn *insn = at->insn;
    bool ties_rewritten = at->inspection->function->properties & MIR_TIED_OPS_REWRITTEN;
    failure least = judge_alternative(insn, 0, ties_rewritten);
    for (unsigned a = 1; a < insn->alternative_count && least.kind != FITS; a++) {
        failure next = judge_alternative(insn, a, ties_rewritten);
        if (next.kind < least.kind || next.refusals < least.refusals)
            least = next;
    }
    if (least.kind != FITS)
        report_failure(at, least);
}

static void check_widths(const mir_insn_site *at)
{
    const mir_expr *reg = mir_illegal_register(at->inspection->function->target, at->insn);
    if (!reg)
        return;
    if (mir_is_artifact(mir_operation_of(at->insn)))
        MIR_REPORT_AT(at, ARTIFACT, "leaves a '%s' of %s, which should have been combined away",
                      at->insn->opcode, mir_name_expr(at->inspection, reg));
    else
        MIR_REPORT_AT(at, LEGAL_OPERATION, "leaves a %u-bit '%s', which the target does not have",
                      reg->mode->size * 8, at->insn->opcode);
}

void mir_check_legality(const mir_insn_site *at)
{
    uint32_t properties = at->inspection->function->properties;
    if (!mir_insn_runs(at->insn))
        return;
    if (at->insn->note_count)
        report_answers(at);
    if (properties & (MIR_NO_VREGS | MIR_TIED_OPS_REWRITTEN))
        check_operands(at);
    if (properties & MIR_LEGALIZED)
        check_widths(at);
}

void mir_check_emission(const mir_inspection *inspection)
{
    const mir_function *function = inspection->function;
    for (uint32_t b = 0; b < function->block_count; b++)
        for (uint32_t i = 0; i < function->blocks[b].item_count; i++)
            if (mir_insn_note(function->blocks[b].items[i].insn, MIR_NOTE_MUST_SPLIT))
                mir_report(inspection->findings, MIR_CHECK_MUST_SPLIT, b,
                           function->blocks[b].items[i].insn,
                           "leaves for emission an insn that must be split");
}
