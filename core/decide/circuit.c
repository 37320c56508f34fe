/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "core/decide/circuit.h"

/* What encoding a gate costs, in the units of the solver's budget. */
enum { ENCODING_COST = 12 };

static bool output_of(const mir_circuit *circuit, const mir_gate *gate)
{
    bool a = mir_wire_value(circuit, gate->inputs[0]);
    bool b = mir_wire_value(circuit, gate->inputs[1]);
    bool c = mir_wire_value(circuit, gate->inputs[2]);
    switch (gate->kind) {
    case MIR_GATE_AND:
        return a && b;
    case MIR_GATE_XOR:
        return a != b;
    case MIR_GATE_MAJORITY:
        return a + b + c >= 2;
    default:
        return a ? b : c;
    }
}

/* Gate 0 stands for the constants. */
static mir_wire append(mir_circuit *circuit, mir_gate gate)
{
    if (!circuit->gates.count)
        *MIR_PUSH(circuit->arena, &circuit->gates) = (mir_gate){.kind = MIR_GATE_INPUT};
    *MIR_PUSH(circuit->arena, &circuit->gates) = gate;
    return 2 * (circuit->gates.count - 1);
}

mir_wire mir_new_input(mir_circuit *circuit, unsigned position, bool preferred)
{
    return append(circuit,
                  (mir_gate){.kind = MIR_GATE_INPUT, .position = position, .value = preferred});
}

static uint32_t *slot_for(const mir_circuit *circuit, const mir_gate *gate)
{
    uint32_t hash = (gate->inputs[0] * 0x9e3779b1U + gate->inputs[1]) * 0x85ebca6bU +
                    gate->inputs[2] * 0xc2b2ae35U + gate->kind;
    for (hash ^= hash >> 15;; hash++) {
        uint32_t *slot = &circuit->table[hash & (circuit->table_size - 1)];
        const mir_gate *known = &circuit->gates.items[*slot];
        if (!*slot || (known->kind == gate->kind &&
                       !memcmp(known->inputs, gate->inputs, sizeof gate->inputs)))
            return slot;
    }
}

static void grow_table(mir_circuit *circuit)
{
    circuit->table_size = circuit->table_size ? circuit->table_size : 512;
    while (circuit->table_size < 4 * circuit->gates.count)
        circuit->table_size *= 4;
    circuit->table = MIR_NEW(circuit->arena, uint32_t, circuit->table_size);
    for (uint32_t i = 1; i < circuit->gates.count; i++)
        if (circuit->gates.items[i].kind != MIR_GATE_INPUT)
            *slot_for(circuit, &circuit->gates.items[i]) = i;
}

static mir_wire make(mir_circuit *circuit, unsigned kind, mir_wire a, mir_wire b, mir_wire c)
{
    if (circuit->table_size <= 2 * circuit->gates.count)
        grow_table(circuit);
    mir_gate gate = {.inputs = {a, b, c}, .kind = (uint8_t)kind};
    uint32_t *slot = slot_for(circuit, &gate);
    if (!*slot) {
        gate.value = output_of(circuit, &gate);
        *slot = append(circuit, gate) / 2;
    }
    return 2 * *slot;
}

static void sort_two(mir_wire *a, mir_wire *b)
{
    mir_wire least = *a < *b ? *a : *b;
    *b ^= *a ^ least;
    *a = least;
}

/* Whether `wire` comes from a gate of this kind that has `input` as one of its two. */
static bool has_input(const mir_circuit *circuit, mir_wire wire, unsigned kind, mir_wire input)
{
    const mir_gate *gate = &circuit->gates.items[wire / 2];
    return gate->kind == kind && (gate->inputs[0] == input || gate->inputs[1] == input);
}

mir_wire mir_and(mir_circuit *circuit, mir_wire a, mir_wire b)
{
    sort_two(&a, &b);
    if (a == MIR_WIRE_FALSE || a == (b ^ 1))
        return MIR_WIRE_FALSE;
    if (a == MIR_WIRE_TRUE || a == b)
        return b;
    if (has_input(circuit, b, MIR_GATE_AND, a ^ 1))
        return b & 1 ? a : MIR_WIRE_FALSE;
    if (!(b & 1) && has_input(circuit, b, MIR_GATE_AND, a))
        return b;
    return make(circuit, MIR_GATE_AND, a, b, 0);
}

mir_wire mir_xor(mir_circuit *circuit, mir_wire a, mir_wire b)
{
    mir_wire inverted = (a ^ b) & 1;
    a &= ~1U;
    b &= ~1U;
    sort_two(&a, &b);
    if (a == MIR_WIRE_FALSE || a == b)
        return a ^ b ^ inverted;
    const mir_wire *inputs = circuit->gates.items[b / 2].inputs;
    if (has_input(circuit, b, MIR_GATE_XOR, a))
        return inputs[0] ^ inputs[1] ^ a ^ inverted;
    return make(circuit, MIR_GATE_XOR, a, b, 0) ^ inverted;
}

mir_wire mir_majority(mir_circuit *circuit, mir_wire a, mir_wire b, mir_wire c)
{
    sort_two(&a, &b);
    sort_two(&b, &c);
    sort_two(&a, &b);
    if (a / 2 == b / 2)
        return a == b ? a : c;
    if (b / 2 == c / 2)
        return b == c ? b : a;
    if (a <= MIR_WIRE_TRUE)
        return a ? mir_or(circuit, b, c) : mir_and(circuit, b, c);
    mir_wire inverted = a & 1;
    return make(circuit, MIR_GATE_MAJORITY, a ^ inverted, b ^ inverted, c ^ inverted) ^ inverted;
}

mir_wire mir_mux(mir_circuit *circuit, mir_wire condition, mir_wire if_true, mir_wire if_false)
{
    if (condition & 1)
        return mir_mux(circuit, condition ^ 1, if_false, if_true);
    if (condition == MIR_WIRE_FALSE || if_true == if_false)
        return if_false;
    if (if_true / 2 == condition / 2)
        if_true = if_true == condition;
    if (if_false / 2 == condition / 2)
        if_false = if_false != condition;
    if (if_true <= MIR_WIRE_TRUE)
        return mir_and(circuit, condition ^ 1, if_false ^ if_true) ^ if_true;
    if (if_false <= MIR_WIRE_TRUE)
        return mir_and(circuit, condition, if_true ^ if_false) ^ if_false;
    if (if_true == (if_false ^ 1))
        return mir_xor(circuit, condition, if_false);
    mir_wire inverted = if_true & 1;
    return make(circuit, MIR_GATE_MUX, condition, if_true ^ inverted, if_false ^ inverted) ^
           inverted;
}

void mir_require(mir_circuit *circuit, mir_wire wire)
{
    if (wire != MIR_WIRE_TRUE)
        *MIR_PUSH(circuit->arena, &circuit->required) = wire;
}

static mir_literal literal_of(const mir_circuit *circuit, mir_wire wire)
{
    return circuit->gates.items[wire / 2].literal ^ (wire & 1);
}

/* `c` is 0 in a clause of two literals. */
static void add_clause(mir_sat *sat, mir_literal a, mir_literal b, mir_literal c)
{
    mir_add_clause(sat, (mir_literal[]){a, b, c}, c ? 3 : 2);
}

static void encode_gate(mir_circuit *circuit, mir_gate *gate)
{
    mir_sat *sat = circuit->sat;
    mir_literal out = gate->literal = mir_new_sat_variable(sat, gate->value);
    mir_literal a = literal_of(circuit, gate->inputs[0]);
    mir_literal b = literal_of(circuit, gate->inputs[1]);
    mir_literal c = literal_of(circuit, gate->inputs[2]);
    if (gate->kind == MIR_GATE_AND) {
        add_clause(sat, out ^ 1, a, 0);
        add_clause(sat, out ^ 1, b, 0);
        add_clause(sat, out, a ^ 1, b ^ 1);
    }
    for (mir_literal flip = 0; flip < 2 && gate->kind > MIR_GATE_AND; flip++) {
        if (gate->kind == MIR_GATE_XOR) {
            add_clause(sat, out ^ 1, a ^ flip, b ^ flip);
            add_clause(sat, out, a ^ flip, b ^ flip ^ 1);
            continue;
        }
        mir_literal opposite = out ^ flip ^ 1;
        add_clause(sat, opposite, gate->kind == MIR_GATE_MUX ? a ^ 1 : a ^ flip, b ^ flip);
        add_clause(sat, opposite, gate->kind == MIR_GATE_MUX ? a : a ^ flip, c ^ flip);
        add_clause(sat, opposite, b ^ flip, c ^ flip);
    }
}

/* Gives the solver the requirements that it lacks, and the gates that they depend on. */
static void encode(mir_circuit *circuit, int64_t *budget)
{
    mir_gate *gates = circuit->gates.items;
    uint32_t count = circuit->gates.count;
    if (circuit->sat_capacity < count) {
        circuit->sat_capacity = circuit->sat ? 2 * count : count;
        circuit->sat = mir_new_sat(circuit->arena, circuit->sat_capacity);
        circuit->encoded_requirements = 0;
        for (uint32_t i = 0; i < count; i++)
            gates[i].literal = 0;
    }
    bool *needed = MIR_NEW(circuit->arena, bool, count);
    for (uint32_t i = circuit->encoded_requirements; i < circuit->required.count; i++)
        needed[circuit->required.items[i] / 2] = true;
    for (uint32_t i = count; i-- > 1;)
        for (unsigned input = 0; input < 3 && needed[i] && !gates[i].literal; input++)
            needed[gates[i].inputs[input] / 2] = true;
    for (uint32_t i = 1; i < count; i++) {
        if (needed[i] && !gates[i].literal) {
            encode_gate(circuit, &gates[i]);
            *budget -= ENCODING_COST;
        }
    }
    while (circuit->encoded_requirements < circuit->required.count) {
        mir_literal literal =
            literal_of(circuit, circuit->required.items[circuit->encoded_requirements++]);
        mir_add_clause(circuit->sat, &literal, 1);
    }
    *budget -= count;
}

void mir_update_gates(mir_circuit *circuit)
{
    for (uint32_t i = 1; i < circuit->gates.count; i++)
        if (circuit->gates.items[i].kind != MIR_GATE_INPUT)
            circuit->gates.items[i].value = output_of(circuit, &circuit->gates.items[i]);
}

mir_sat_result mir_check_requirements(const mir_circuit *circuit)
{
    mir_sat_result result = MIR_SATISFIABLE;
    for (uint32_t i = 0; i < circuit->required.count; i++) {
        if (circuit->required.items[i] == MIR_WIRE_FALSE)
            return MIR_UNSATISFIABLE;
        if (!mir_wire_value(circuit, circuit->required.items[i]))
            result = MIR_OUT_OF_BUDGET;
    }
    return result;
}

mir_sat_result mir_solve_circuit(mir_circuit *circuit, int64_t *budget)
{
    encode(circuit, budget);
    mir_sat_result result = mir_solve(circuit->sat, budget);
    if (result != MIR_SATISFIABLE)
        return result;
    for (uint32_t i = 1; i < circuit->gates.count; i++)
        if (circuit->gates.items[i].literal)
            circuit->gates.items[i].value =
                mir_sat_value(circuit->sat, circuit->gates.items[i].literal);
    mir_update_gates(circuit);
    return result;
}
