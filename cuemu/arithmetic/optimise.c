#include "optimise.h"

#include <stdlib.h>
#include <string.h>

#include "host.h"
#include "operations.h"

enum { LONGEST_UNROLLED = 64, UNROLLED_ROUNDS = 4 };

/* For an instruction that waits for the one before, and for one that need not. */
static const float waiting_cycles = 4, free_cycles = 2, special_cycles = 14, shuffle_cycles = 20;

/* How a value changes from one round of its loop to the next. */
typedef enum {
    OTHER,
    KNOWN,  /* when compiling, perhaps after unrolling */
    LINEAR, /* by a fixed amount */
    CARRIED /* it needs the last round's result */
} change;

typedef struct {
    change change;
    int block; /* where it is worked out */
    int uses;
} value;

typedef struct {
    const function *f;
    value *values;
} analysis;

static bool holds(const loop *l, int block) {
    return l->first_block <= block && block <= l->last_block;
}

static const loop *innermost_loop(const function *f, int block) {
    const loop *best = NULL;
    for (const loop *l = f->loops; l < f->loops + f->loop_count; l++)
        if (holds(l, block) &&
            (!best || l->last_block - l->first_block < best->last_block - best->first_block))
            best = l;
    return best;
}

static bool is_known(const analysis *a, const operand *o) {
    return is_literal(o) || (o->source != NO_SOURCE && a->values[o->source].change == KNOWN);
}

static bool is_fixed_in(const analysis *a, const operand *o, const loop *l) {
    return o->source == NO_SOURCE || !holds(l, a->values[o->source].block);
}

static bool has_change(const analysis *a, const operand *o, change wanted) {
    return o->source != NO_SOURCE && a->values[o->source].change == wanted;
}

/* Looks through copies and casts. */
static const operand *origin(const function *f, const operand *o) {
    while (o->source != NO_SOURCE &&
           is_among(f->statements[o->source].operation, " ssa_name nop_expr integer_cst "))
        o = f->statements[o->source].operands;
    return o;
}

static bool is_small_literal(const operand *o) {
    return is_literal(o) && strtod(o->text, NULL) <= LONGEST_UNROLLED;
}

static bool has_known_bound(const function *f, int counter) {
    for (const statement *s = f->statements + counter;
         s < f->statements + f->count && s->block == f->statements[counter].block; s++)
        if (s->result && is_among(s->operation, " lt_expr le_expr gt_expr ge_expr ne_expr ") &&
            origin(f, s->operands)->source == counter)
            return is_small_literal(origin(f, s->operands + 1));
    return false;
}

/* A phi joins a value from before a loop with one from its last round. */
static change change_of_phi(const analysis *a, int index) {
    const statement *s = &a->f->statements[index];
    const loop *l = innermost_loop(a->f, s->block);
    if (!l || holds(l, s->operands[0].from_block) == holds(l, s->operands[1].from_block))
        return OTHER;
    int inner = holds(l, s->operands[1].from_block);
    const operand *start = origin(a->f, &s->operands[!inner]),
                  *next = origin(a->f, &s->operands[inner]);
    if (s->type >= TYPE_FLOAT || next->source == NO_SOURCE) return CARRIED;
    const statement *update = &a->f->statements[next->source];
    int own = origin(a->f, update->operands + 1)->source == index;
    if (origin(a->f, update->operands + own)->source != index) return CARRIED;
    const operand *amount = origin(a->f, update->operands + !own);
    if (is_literal(amount) && is_literal(start) && has_known_bound(a->f, index)) return KNOWN;
    bool is_loaded = amount->source != NO_SOURCE &&
                     is_among(a->f->statements[amount->source].operation, " mem_ref array_ref ");
    return is_among(update->operation, " plus_expr minus_expr pointer_plus_expr ") && !is_loaded
               ? LINEAR
               : CARRIED;
}

static bool is_built_in(const statement *s) {
    const char *text = s->operands[0].text;
    return text && (strstr(text, "Idx.") || strstr(text, "Dim.")) && strlen(text) < 12;
}

/* Whether it gives the same result for the same operands. */
static bool is_pure(const statement *s, const arithmetic_cost *cost) {
    if (s->is_call) return cost->instructions > 0 && cost->shuffles == 0;
    return is_built_in(s) || strstr(s->operation, "_cst") || is_among(s->operation, " ssa_name ") ||
           (strstr(s->operation, "_expr") && !is_among(s->operation, " addr_expr "));
}

static int lifted_block(const analysis *a, const statement *s) {
    int block = s->block;
    for (const loop *l; (l = innermost_loop(a->f, block)); block = l->first_block - 1)
        for (const operand *o = s->operands; o < s->operands + MOST_OPERANDS; o++)
            if (!is_fixed_in(a, o, l)) return block;
    return block;
}

static change change_of_result(const analysis *a, const statement *s, int block) {
    const loop *l = innermost_loop(a->f, block);
    int count = 0, known = 0, fixed = 0, linear = 0, carried = 0;
    for (const operand *o = s->operands; count < MOST_OPERANDS && o->text; o++, count++) {
        known += is_known(a, o);
        if (!l || is_fixed_in(a, o, l)) fixed++;
        else if (has_change(a, o, CARRIED)) carried++;
        else linear += has_change(a, o, LINEAR) || has_change(a, o, KNOWN);
    }
    if (known == count) return KNOWN;
    if (carried) return CARRIED;
    bool keeps_step = is_among(s->operation, " plus_expr minus_expr pointer_plus_expr nop_expr "
                                             "ssa_name ") ||
                      (linear == 1 && is_among(s->operation, " mult_expr lshift_expr "));
    return s->type < TYPE_FLOAT && linear && linear + fixed == count && keeps_step ? LINEAR : OTHER;
}

/* A sum takes in one product that nothing else uses. */
static void fuse(const analysis *a, const statement *sum, int block, charge *charges) {
    if (!is_among(sum->operation, " plus_expr minus_expr pointer_plus_expr ")) return;
    for (const operand *o = sum->operands; o < sum->operands + 2; o++) {
        if (o->source == NO_SOURCE || a->values[o->source].uses > 1 ||
            innermost_loop(a->f, a->values[o->source].block) != innermost_loop(a->f, block) ||
            !is_among(a->f->statements[o->source].operation, " mult_expr "))
            continue;
        charges[o->source].cost = (arithmetic_cost){.flops = charges[o->source].cost.flops};
        return;
    }
}

static int last_step_of(const function *f, int block) {
    int step = 0;
    for (int i = 0; i < f->count && f->statements[i].block <= block; i++)
        step = f->statements[i].step;
    return step;
}

/* nvcc does several rounds of a counted loop between two of its tests. */
static bool is_loop_test(const analysis *a, const statement *s) {
    int counter = origin(a->f, s->operands)->source;
    return is_among(s->operation, " lt_expr le_expr gt_expr ge_expr ne_expr ") &&
           counter != NO_SOURCE && a->values[counter].change == LINEAR &&
           a->f->statements[counter].block == s->block &&
           is_among(a->f->statements[counter].operation, " phi ");
}

static void charge_statement(const analysis *a, int index, charge *charges) {
    const statement *s = &a->f->statements[index];
    value *v = &a->values[index];
    const loop *l = innermost_loop(a->f, s->block);
    int first = s->operands[0].source;
    arithmetic_cost cost =
        cost_of_operation(s, first == NO_SOURCE ? s->type : a->f->statements[first].type,
                          l && is_fixed_in(a, s->operands + 1, l));
    if (is_pure(s, &cost)) {
        v->block = lifted_block(a, s);
        v->change = change_of_result(a, s, v->block);
    }
    if (!s->is_users || v->change == KNOWN || v->change == LINEAR) return;
    if (is_loop_test(a, s)) {
        arithmetic_cost once = cost;
        cost = (arithmetic_cost){0};
        add_cost(&cost, &once, 1.0F / UNROLLED_ROUNDS);
    }
    bool waits = v->change == CARRIED || !l;
    cost.cycles = cost.instructions * (waits ? waiting_cycles : free_cycles) +
                  (waits ? cost.specials * special_cycles : 0) + cost.shuffles * shuffle_cycles;
    charges[index] = (charge){cost, v->block == s->block ? s->step : last_step_of(a->f, v->block)};
    fuse(a, s, v->block, charges);
}

charge *charge_statements(const function *f) {
    charge *charges = host_alloc((size_t)f->count + 1, sizeof *charges);
    analysis a = {f, host_alloc((size_t)f->count + 1, sizeof *a.values)};
    for (int i = 0; i < f->count; i++) {
        const statement *s = &f->statements[i];
        a.values[i].block = s->block;
        for (const operand *o = s->operands; o < s->operands + MOST_OPERANDS; o++)
            if (o->source != NO_SOURCE) a.values[o->source].uses++;
        if (is_among(s->operation, " phi ")) a.values[i].change = change_of_phi(&a, i);
    }
    for (int i = 0; i < f->count; i++) charge_statement(&a, i, charges);
    free(a.values);
    return charges;
}
