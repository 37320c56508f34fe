/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "core/values/trial.h"

#include "core/values/build.h"
#include "core/values/operation.h"

enum {
    MAX_NODES = 6000,
    MAX_FACTS = 24,
    MAX_CUTS = 48,
    CUT_DEPTH = 7,
    FACTS_SEARCHED = 96,
    BASE_TRIALS = 16,
    MAX_TRIALS = 192,
    SOLVER_DEPTH = 24,
};

/* Who needs a node. */
enum { FOR_OLD = 1, FOR_NEW = 2, FOR_BOTH = 3, FOR_FACT = 4 };

typedef struct mir_trial_node {
    const mir_term *term;
    uint32_t args[3];
    uint8_t users;
    bool input; /* Its value is chosen, not computed. */
    mir_bits bits;
} node;

typedef struct trial {
    mir_bench *bench;
    uint64_t random;
    unsigned style;
    uint64_t favourite; /* A value that many inputs share. */
    bool overshifted;   /* A shift that only one term has went out of range. */
    uint32_t facts[MAX_FACTS];
    unsigned fact_count;
    uint32_t conditions[2]; /* The two terms, if they are conditions. */
    bool on_conditions, chooses, exact;
} trial;

/* Gathering the nodes. Terms are visited from the highest id down, so that all the users of one
   are known when it is reached. `frontier` is a heap. */

static void want(mir_bench *bench, const mir_term *term, unsigned users)
{
    (void)MIR_PUSH(bench->terms->arena, &bench->frontier);
    node *heap = bench->frontier.items;
    unsigned at = bench->frontier.count - 1;
    for (; at && heap[(at - 1) / 2].term->id < term->id; at = (at - 1) / 2)
        heap[at] = heap[(at - 1) / 2];
    heap[at] = (node){.term = term, .users = (uint8_t)users};
}

static node take_highest(mir_bench *bench)
{
    node *heap = bench->frontier.items;
    node top = heap[0];
    unsigned count = --bench->frontier.count;
    unsigned at = 0;
    for (unsigned child; (child = 2 * at + 1) < count; at = child) {
        child += child + 1 < count && heap[child + 1].term->id > heap[child].term->id;
        if (heap[child].term->id <= heap[count].term->id)
            break;
        heap[at] = heap[child];
    }
    heap[at] = heap[count];
    return top;
}

static uint32_t index_of(const mir_bench *bench, const mir_term *term)
{
    return (uint32_t)mir_map_get(&bench->indexes, term->id).number - 1;
}

/* Lists what the frontier needs, users before their arguments, with `cuts` as inputs. False if
   there is too much. */
static bool gather(mir_bench *bench, bool stop_at_shared, const mir_term *const *cuts,
                   unsigned cut_count)
{
    mir_arena *arena = bench->terms->arena;
    bench->nodes.count = 0;
    mir_map_clear(&bench->indexes);
    while (bench->frontier.count) {
        node next = take_highest(bench);
        while (bench->frontier.count && bench->frontier.items[0].term == next.term)
            next.users |= take_highest(bench).users;
        const mir_term *term = next.term;
        next.input = term->op == MIR_TERM_VARIABLE || term->op == MIR_TERM_UNDEFINED ||
                     (stop_at_shared && next.users == FOR_BOTH && term->count);
        for (unsigned i = 0; i < cut_count; i++)
            next.input |= term == cuts[i];
        *MIR_PUSH(arena, &bench->nodes) = next;
        mir_map_at(arena, &bench->indexes, term->id)->number = bench->nodes.count;
        for (unsigned i = 0; !next.input && i < term->count; i++)
            want(bench, term->args[i], next.users);
        if (bench->nodes.count > MAX_NODES)
            bench->frontier.count = 0;
    }
    bench->work += bench->nodes.count;
    return bench->nodes.count <= MAX_NODES;
}

static bool is_shift(const mir_term *term)
{
    return term->op >= MIR_TERM_SHIFT_LEFT && term->op <= MIR_TERM_SHIFT_RIGHT_SIGNED;
}

static bool is_comparison(const mir_term *term)
{
    return term->op == MIR_TERM_EQUAL || term->op == MIR_TERM_LESS || term->op == MIR_TERM_BELOW;
}

static bool counts_zeros(const mir_term *term)
{
    return term->op == MIR_TERM_LEADING_ZEROS || term->op == MIR_TERM_TRAILING_ZEROS;
}

static bool is_unshared(const node *at)
{
    return (at->users & FOR_BOTH) == FOR_OLD || (at->users & FOR_BOTH) == FOR_NEW;
}

/* Links the nodes, and lists their constants and the operations whose edge cases are to be tried.
 */
static void prepare(mir_bench *bench)
{
    mir_arena *arena = bench->terms->arena;
    bench->constants.count = bench->goals.count = 0;
    for (uint32_t n = 0; n < bench->nodes.count; n++) {
        node *at = &bench->nodes.items[n];
        for (unsigned i = 0; !at->input && i < at->term->count; i++)
            at->args[i] = index_of(bench, at->term->args[i]);
        if (mir_is_constant(at->term))
            *MIR_PUSH(arena, &bench->constants) =
                (uint64_t)mir_signed(at->term->number, at->term->width);
        if (!at->input && is_unshared(at) &&
            (is_comparison(at->term) || at->term->op == MIR_TERM_FLAGS || counts_zeros(at->term)))
            *MIR_PUSH(arena, &bench->goals) = n;
    }
}

/* Evaluating them. */

static uint64_t next_random(trial *run)
{
    return mir_mix(++run->random, 0);
}

static uint64_t pick(trial *run, unsigned width)
{
    uint64_t random = next_random(run);
    uint64_t nudge = (random >> 8) % 3 - 1;
    const mir_bench *bench = run->bench;
    if (run->style == 0)
        return random;
    switch (random % (run->style == 1 ? 12 : 6)) {
    case 0:
        return nudge;
    case 1:
        return ((uint64_t)1 << (width - 1)) + nudge;
    case 2:
        return ((uint64_t)1 << ((8U << (random >> 16) % 3) - (random >> 24) % 2)) + nudge;
    case 3:
        if (bench->constants.count)
            return bench->constants.items[(random >> 16) % bench->constants.count] + nudge;
        return run->favourite;
    case 4:
        return run->favourite;
    case 5:
        return (random >> 16) % 64;
    default:
        return next_random(run);
    }
}

/* Memory and opaque functions must give one answer to one question, so choices are kept. */
static mir_map_value *choice(trial *run, uint64_t question)
{
    return mir_map_at(run->bench->terms->arena, &run->bench->choices, question);
}

/* The byte of a load that starts at bit `low`, kept with bit 8 set. */
static mir_map_value *byte_choice(trial *run, const node *load, unsigned low)
{
    const node *nodes = run->bench->nodes.items;
    unsigned skipped = run->bench->terms->big_endian ? load->term->width - 8 - low : low;
    return choice(
        run, mir_mix(load->term->args[0]->number, (nodes[load->args[1]].bits.value + skipped / 8) &
                                                      mir_mask(load->term->args[1]->width)));
}

static uint64_t chosen_load(trial *run, const node *load)
{
    uint64_t fresh = pick(run, load->term->width);
    uint64_t value = 0;
    for (unsigned low = 0; low < load->term->width; low += 8) {
        mir_map_value *byte = byte_choice(run, load, low);
        if (!byte->number)
            byte->number = 0x100 | (fresh >> low & 0xff);
        value |= (byte->number & 0xff) << low;
    }
    return value;
}

static uint64_t opaque_question(const trial *run, const node *at)
{
    mir_bits args[3] = {{0, 0}, {0, 0}, {0, 0}};
    for (unsigned i = 0; i < at->term->count; i++)
        args[i] = run->bench->nodes.items[at->args[i]].bits;
    mir_term wide = *at->term;
    wide.width = 64;
    return mir_operate(&wide, args, 0, false).value;
}

static void evaluate(trial *run)
{
    mir_bench *bench = run->bench;
    node *nodes = bench->nodes.items;
    run->overshifted = false;
    bench->work += bench->nodes.count;
    for (uint32_t n = bench->nodes.count; n-- > 0;) {
        node *at = &nodes[n];
        const mir_term *term = at->term;
        if (at->input)
            continue;
        mir_bits args[3] = {{0, 0}, {0, 0}, {0, 0}};
        for (unsigned i = 0; i < term->count; i++)
            args[i] = nodes[at->args[i]].bits;
        at->bits = mir_operate(term, args, run->favourite, false);
        if (term->op == MIR_TERM_LOAD) {
            at->bits.value = chosen_load(run, at);
        } else if (term->op == MIR_TERM_OPAQUE || term->op == MIR_TERM_SYMMETRIC) {
            uint64_t question = opaque_question(run, at);
            mir_map_value kept = mir_map_get(&bench->choices, question);
            if (kept.number)
                at->bits.value = (kept.number ^ question) & mir_mask(term->width);
        } else if (is_shift(term) && is_unshared(at) && args[1].value >= term->width) {
            run->overshifted = true;
        }
    }
}

/* Steering. `solve` changes inputs so that the bits of a node in `mask` come to match `value`. It
   works from the values of the last evaluation and may miss, so its work is always checked. */

static bool solve(trial *run, uint32_t index, uint64_t value, uint64_t mask, unsigned depth);

/* Solves for one of two arguments, each with its own target. */
static bool solve_either(trial *run, const node *at, uint64_t first, uint64_t second,
                         unsigned depth)
{
    unsigned side = next_random(run) & 1;
    if (mir_is_constant(at->term->args[side]))
        side ^= 1;
    if (solve(run, at->args[side], side ? second : first, UINT64_MAX, depth))
        return true;
    return solve(run, at->args[side ^ 1], side ? first : second, UINT64_MAX, depth / 4);
}

/* Makes the first argument exceed the second by `gap`. */
static bool solve_gap(trial *run, const node *at, uint64_t gap, unsigned depth)
{
    const node *nodes = run->bench->nodes.items;
    return solve_either(run, at, nodes[at->args[1]].bits.value + gap,
                        nodes[at->args[0]].bits.value - gap, depth);
}

static bool solve_comparison(trial *run, const node *at, bool holds, unsigned depth)
{
    uint64_t random = next_random(run);
    uint64_t slack = (random >> 8) % (random & 1 ? 2 : 40);
    if (at->term->op == MIR_TERM_EQUAL)
        return solve_gap(run, at, holds ? 0 : 1 + slack, depth);
    return solve_gap(run, at, holds ? -1 - slack : slack, depth);
}

static bool solve_logic(trial *run, const node *at, uint64_t value, uint64_t mask, unsigned depth)
{
    const node *nodes = run->bench->nodes.items;
    unsigned side = mir_is_constant(at->term->args[1]) ? 0 : next_random(run) & 1;
    uint64_t other = nodes[at->args[side ^ 1]].bits.value;
    if (at->term->op == MIR_TERM_XOR)
        return solve(run, at->args[side], value ^ other, mask, depth);
    /* Bits where the other argument does not already settle the result. */
    uint64_t open = at->term->op == MIR_TERM_AND ? other : ~other;
    uint64_t needs_both = mask & (at->term->op == MIR_TERM_AND ? value : ~value);
    bool first = solve(run, at->args[side], value, (mask & open) | needs_both, depth);
    if (first && !(needs_both & ~open))
        return true;
    return solve(run, at->args[side ^ 1], value, first ? needs_both : mask, depth / 2);
}

static bool solve_product(trial *run, const node *at, uint64_t value, unsigned depth)
{
    uint64_t factor = run->bench->nodes.items[at->args[1]].bits.value;
    if (factor == 0)
        return false;
    unsigned zeros = (unsigned)__builtin_ctzll(factor);
    uint64_t inverse = factor >>= zeros;
    for (int step = 0; step < 5; step++)
        inverse *= 2 - factor * inverse;
    return solve(run, at->args[0], (value >> zeros) * inverse, mir_mask(at->term->width - zeros),
                 depth);
}

static bool solve_input(trial *run, node *at, uint64_t value)
{
    if (at->input) {
        at->bits.value = value;
    } else if (at->term->op == MIR_TERM_LOAD) {
        for (unsigned low = 0; low < at->term->width; low += 8)
            byte_choice(run, at, low)->number = 0x100 | (value >> low & 0xff);
    } else {
        uint64_t question = opaque_question(run, at);
        if (value != question)
            choice(run, question)->number = value ^ question;
    }
    return true;
}

static bool solve(trial *run, uint32_t index, uint64_t value, uint64_t mask, unsigned depth)
{
    node *at = &run->bench->nodes.items[index];
    const mir_term *term = at->term;
    mask &= mir_mask(term->width);
    value = (value & mask) | (at->bits.value & ~mask);
    if (value == at->bits.value)
        return true;
    if (at->input || (term->op >= MIR_TERM_LOAD && term->op <= MIR_TERM_SYMMETRIC))
        return solve_input(run, at, value);
    if (depth-- == 0 || term->count == 0)
        return false;
    run->bench->work++;
    uint64_t a = run->bench->nodes.items[at->args[0]].bits.value;
    uint64_t b = term->count > 1 ? run->bench->nodes.items[at->args[1]].bits.value : 0;
    unsigned low_width = term->args[0]->width;
    switch (term->op) {
    case MIR_TERM_EXTRACT:
        return solve(run, at->args[0], value << term->number, mask << term->number, depth);
    case MIR_TERM_CONCAT:
        return (int)solve(run, at->args[0], value, mask, depth) &
               (int)solve(run, at->args[1], value >> low_width, mask >> low_width, depth);
    case MIR_TERM_SIGN_EXTEND:
        if (!(mask & mir_mask(low_width)))
            return solve(run, at->args[0], value & mask ? UINT64_MAX : 0,
                         (uint64_t)1 << (low_width - 1), depth);
        return solve(run, at->args[0], value, mask, depth);
    case MIR_TERM_ADD:
        return solve_either(run, at, value - b, value - a, depth);
    case MIR_TERM_SUBTRACT:
        return solve_either(run, at, value + b, a - value, depth);
    case MIR_TERM_MULTIPLY:
        return solve_product(run, at, value, depth);
    case MIR_TERM_DIVIDE:
    case MIR_TERM_DIVIDE_UNSIGNED:
        return solve(run, at->args[0], value * b, UINT64_MAX, depth);
    case MIR_TERM_AND:
    case MIR_TERM_OR:
    case MIR_TERM_XOR:
        return solve_logic(run, at, value, mask, depth);
    case MIR_TERM_SHIFT_LEFT:
        b %= term->width;
        return solve(run, at->args[0], value >> b, mask >> b, depth);
    case MIR_TERM_SHIFT_RIGHT:
    case MIR_TERM_SHIFT_RIGHT_SIGNED:
        b %= term->width;
        return solve(run, at->args[0], value << b, mask << b, depth);
    case MIR_TERM_SELECT:
        return solve(run, at->args[a ? 1 : 2], value, mask, depth) ||
               solve(run, at->args[0], !a, 1, depth / 2);
    case MIR_TERM_FLAGS:
        return solve_gap(run, at, value & 1U << MIR_FLAG_EQUAL ? 0 : next_random(run), depth);
    default:
        return is_comparison(term) && solve_comparison(run, at, value != 0, depth);
    }
}

static void steer_shifts(trial *run)
{
    const node *nodes = run->bench->nodes.items;
    for (uint32_t n = run->bench->nodes.count; n-- > 0;)
        if (!nodes[n].input && is_shift(nodes[n].term) &&
            nodes[nodes[n].args[1]].bits.value >= nodes[n].term->width)
            solve(run, nodes[n].args[1], next_random(run) % nodes[n].term->width, UINT64_MAX,
                  SOLVER_DEPTH);
    evaluate(run);
}

static bool steer_onto_path(trial *run)
{
    const node *nodes = run->bench->nodes.items;
    for (unsigned round = 0;; round++) {
        bool met = true;
        for (unsigned f = run->fact_count; f-- > 0;) {
            if (nodes[run->facts[f]].bits.value)
                continue;
            if (round == 3)
                return false;
            met = false;
            solve(run, run->facts[f], 1, 1, SOLVER_DEPTH);
            evaluate(run);
        }
        if (met)
            return true;
    }
}

/* A condition of many parts nearly always goes one way. Steering it may leave the path, and the
   way back may undo that, so the two take turns. */
static bool steer_condition(trial *run, uint32_t index, bool holds)
{
    bool on_path = steer_onto_path(run);
    for (unsigned round = 0; round < 6 && run->bench->nodes.items[index].bits.value != holds;
         round++) {
        solve(run, index, holds, 1, SOLVER_DEPTH);
        evaluate(run);
        on_path = steer_onto_path(run);
    }
    return on_path;
}

/* Chooses the inputs of one trial. False if they are off the path. */
static bool set_up(trial *run, unsigned number)
{
    mir_bench *bench = run->bench;
    mir_map_clear(&bench->choices);
    run->style = number % 3;
    run->favourite = next_random(run);
    for (uint32_t n = 0; n < bench->nodes.count; n++) {
        node *at = &bench->nodes.items[n];
        if (!at->input)
            continue;
        /* No object lies at a special address, nor on top of another. */
        bool address =
            at->term->source == MIR_SOURCE_SYMBOL || at->term->source == MIR_SOURCE_FRAME;
        uint64_t value = address ? next_random(run) : pick(run, at->term->width);
        at->bits = (mir_bits){value & mir_mask(at->term->width),
                              at->term->samples[0].undefined & at->term->samples[1].undefined};
    }
    evaluate(run);
    if (run->overshifted && number % 4)
        steer_shifts(run);
    if (number >= BASE_TRIALS && bench->goals.count) {
        static const int gaps[] = {0, -1, 0, 1};
        unsigned turn = number - BASE_TRIALS;
        const node *goal = &bench->nodes.items[bench->goals.items[turn / 4 % bench->goals.count]];
        uint64_t gap = (uint64_t)(int64_t)gaps[turn % 4];
        if (counts_zeros(goal->term))
            solve(run, goal->args[0], gap, UINT64_MAX, SOLVER_DEPTH);
        else
            solve_gap(run, goal, gap, SOLVER_DEPTH);
        evaluate(run);
    }
    if (run->on_conditions && number < BASE_TRIALS && number % 2)
        return steer_condition(run, run->conditions[number / 2 % 2], number / 4 % 2);
    return steer_onto_path(run);
}

/* Whether a condition reads something that the gathered nodes read. */
static bool bears_on_nodes(const mir_bench *bench, const mir_term *term, int *allowance)
{
    if (term->op <= MIR_TERM_UNDEFINED || --*allowance < 0)
        return false;
    if (mir_map_get(&bench->indexes, term->id).number)
        return true;
    if (term->op == MIR_TERM_LOAD)
        return mir_map_get(&bench->indexes, mir_base_of(term->args[1])->id).number != 0;
    for (unsigned i = 0; i < term->count; i++)
        if (bears_on_nodes(bench, term->args[i], allowance))
            return true;
    return false;
}

/* Lists what a condition's operands come from, under the steps that the solver undoes exactly.
   Solving through the rest finds only its plainest solutions, on which too much agrees. */
static void find_cuts(const mir_term *term, const mir_term **cuts, unsigned *count, int depth)
{
    bool undone =
        term->op == MIR_TERM_EXTRACT || term->op == MIR_TERM_CONCAT ||
        term->op == MIR_TERM_SIGN_EXTEND || term->op == MIR_TERM_FLAGS ||
        term->op == MIR_TERM_SELECT || term->width == 1 ||
        ((term->op == MIR_TERM_ADD || term->op == MIR_TERM_XOR || term->op == MIR_TERM_AND) &&
         mir_is_constant(term->args[1]));
    if (term->op <= MIR_TERM_SYMMETRIC || *count == MAX_CUTS || depth == 0)
        return;
    if (!undone)
        cuts[(*count)++] = term;
    for (unsigned i = 0; undone && i < term->count; i++)
        find_cuts(term->args[i], cuts, count, depth - 1);
}

static void find_shared_cuts(const mir_bench *bench, const mir_term **cuts, unsigned *count)
{
    for (uint32_t n = 0; n < bench->nodes.count; n++) {
        const node *at = &bench->nodes.items[n];
        for (unsigned i = 0; is_unshared(at) && !at->input && i < at->term->count; i++)
            if (!is_unshared(&bench->nodes.items[index_of(bench, at->term->args[i])]))
                find_cuts(at->term->args[i], cuts, count, CUT_DEPTH);
    }
}

/* Gathers the nodes again, with those of the facts that count in this scope. */
static bool gather_facts(trial *run, const mir_term *old, const mir_term *new, const mir_fact *path,
                         mir_scope scope)
{
    mir_bench *bench = run->bench;
    const mir_term *conditions[MAX_FACTS];
    const mir_term *cuts[MAX_CUTS];
    unsigned cut_count = 0;
    unsigned recent = 0;
    for (uint32_t n = 0; n < bench->nodes.count; n++)
        run->chooses |= bench->nodes.items[n].term->op == MIR_TERM_SELECT &&
                        is_unshared(&bench->nodes.items[n]);
    if (scope == MIR_SCOPE_OPERANDS)
        find_shared_cuts(bench, cuts, &cut_count);
    for (unsigned age = 0; path && age < FACTS_SEARCHED && run->fact_count < MAX_FACTS; age++) {
        int allowance = 64;
        if ((path->binding || scope != MIR_SCOPE_BINDING) &&
            ((path->binding && recent++ < 2) ||
             bears_on_nodes(bench, path->condition, &allowance))) {
            conditions[run->fact_count++] = path->condition;
            if (!path->binding && !run->chooses)
                find_cuts(path->condition, cuts, &cut_count, CUT_DEPTH);
        }
        path = path->earlier;
    }
    run->exact = cut_count == 0;
    if (run->fact_count == 0 && cut_count == 0)
        return true;
    want(bench, old, FOR_OLD);
    want(bench, new, FOR_NEW);
    for (unsigned f = 0; f < run->fact_count; f++)
        want(bench, conditions[f], FOR_FACT);
    if (!gather(bench, false, cuts, cut_count))
        return false;
    for (unsigned f = 0; f < run->fact_count; f++)
        run->facts[f] = index_of(bench, conditions[f]);
    return true;
}

mir_trials mir_try(mir_bench *bench, const mir_term *old, const mir_term *new, const mir_fact *path,
                   mir_scope scope)
{
    mir_trials result = {0};
    trial run = {.bench = bench};
    want(bench, old, FOR_OLD);
    want(bench, new, FOR_NEW);
    if (!gather(bench, scope == MIR_SCOPE_LOCAL, NULL, 0) ||
        (scope != MIR_SCOPE_LOCAL && !gather_facts(&run, old, new, path, scope)))
        return result;
    result.exact = run.exact;
    result.chooses = run.chooses;
    prepare(bench);
    const node *first = &bench->nodes.items[index_of(bench, old)];
    const node *second = &bench->nodes.items[index_of(bench, new)];
    run.on_conditions = old->width == 1;
    run.conditions[0] = index_of(bench, old);
    run.conditions[1] = index_of(bench, new);
    unsigned count = BASE_TRIALS + 8 * bench->goals.count;
    if (scope != MIR_SCOPE_LOCAL)
        count *= 2;
    /* A term that seldom changes its value gets more trials. */
    bool varied = mir_is_constant(old);
    uint64_t previous = 0;
    for (unsigned number = 0; number < (varied ? count : 4 * count) && number < MAX_TRIALS;
         number++) {
        if (!set_up(&run, number))
            continue;
        varied |= result.agreed && first->bits.value != previous;
        previous = first->bits.value;
        *(first->bits.value ? &result.nonzero : &result.zero) = true;
        if (!((first->bits.value ^ second->bits.value) & ~first->bits.undefined)) {
            result.agreed++;
        } else {
            result.old = first->bits.value;
            result.new = second->bits.value;
            result.differed_by_overshift = run.overshifted;
            result.differed = !run.overshifted;
            if (result.differed)
                break;
        }
    }
    return result;
}

bool mir_any_unshared(mir_bench *bench, const mir_term *old, const mir_term *new,
                      bool (*test)(void *context, const mir_term *term), void *context)
{
    want(bench, old, FOR_OLD);
    want(bench, new, FOR_NEW);
    if (!gather(bench, true, NULL, 0))
        return true;
    for (uint32_t n = 0; n < bench->nodes.count; n++)
        if (is_unshared(&bench->nodes.items[n]) && test(context, bench->nodes.items[n].term))
            return true;
    return false;
}
