#include "reference.h"

#include <stdlib.h>
#include <string.h>

#include "../simulation/history.h"
#include "hash.h"
#include "host.h"
#include "progress.h"

typedef struct {
    uint16_t first, second; /* most variants count only the first kind */
} neighbours;

/* How a cell in this state counts for those around it. */
static neighbours counts_as(const life_rule *rule, int state) {
    const int *param = rule->param;
    switch (rule->family) {
    case NEWBORN: return (neighbours){state != 0, 0};
    case DELAYED_DEATH: return (neighbours){state == 1 || (state == 2 && param[DYING_COUNT]), 0};
    case TWO_POPULATIONS:
    case PREDATORS:
    case PREDATORS_ON_GROUND: return (neighbours){state == 1, state == 2};
    case THREE_AGES: return (neighbours){state >= 2 && state < param[OLD], state == param[OLD]};
    case SIXTY_AGES: {
        bool adult = state >= param[ADULT] && state < param[OLD];
        return (neighbours){adult, state != 0 && !adult};
    }
    default: return (neighbours){state == 1, 0};
    }
}

static int next_among_predators(const life_rule *rule, int state, int prey, int predators,
                                bool active) {
    const int *param = rule->param;
    if (state == 2) {
        int all = prey + predators;
        return (active ? counts_have(&rule->active, all) : all <= param[CROWD]) ? 2 : 0;
    }
    if (predators == param[HUNTERS] && prey == param[PREY] && (state == 0 || param[CONVERT]))
        return 2;
    if (state == 0) return counts_have(&rule->born, prey);
    return counts_have(active ? &rule->active : &rule->survives, prey);
}

static inline int next_state(const life_rule *rule, int state, neighbours around, bool active) {
    bool born = counts_have(&rule->born, around.first);
    bool survives =
        counts_have(active ? &rule->active : &rule->survives, around.first + around.second);
    switch (rule->family) {
    case JUST_DEAD: return state != 1 ? born : survives ? 1 : 2;
    case NEWBORN: return state != 0 ? survives : born ? 2 : 0;
    case BLOCKED: return state == 2 ? 2 : state == 1 ? survives : born;
    case UNCOUNTED_NEWBORN: return state == 2 ? 1 : state == 1 ? survives : born ? 2 : 0;
    case DELAYED_DEATH: return state == 0 ? born : survives ? 1 : state == 1 ? 2 : 0;
    case TWO_POPULATIONS:
        if (state != 0) return survives ? state : 0;
        if (counts_have(&rule->born, around.second)) return born ? rule->param[TIE] : 2;
        return born;
    case PREDATORS:
    case PREDATORS_ON_GROUND:
        return next_among_predators(rule, state, around.first, around.second, active);
    case THREE_AGES:
        if (state <= 1) return state == 1 ? 2 : born;
        return !survives ? 0 : state < rule->param[OLD] ? state + 1 : state;
    case SIXTY_AGES:
        return state == 0 ? born : survives && state < rule->param[DEATH] ? state + 1 : 0;
    default:
        if (state == 0) return born;
        if (state == 1 && survives) return 1;
        return state + 1 < rule->states ? state + 1 : 0;
    }
}

typedef struct {
    const life_rule *rule;
    bool torus;
    const life_field *field;
    neighbours by_state[MOST_STATES];
} step_context;

/* Adds the row at (y, z) to the counts of a row that sees it `reach` cells to either side. `line`
 * is room for that row with its margins. */
static void add_row(const step_context *c, int y, int z, int reach, bool is_own, neighbours *line,
                    neighbours *around) {
    life_size size = c->field->size;
    if (!c->torus && (y < 0 || y >= size.height || z < 0 || z >= size.depth)) return;
    const uint8_t *row =
        c->field->cells + index_of(size, 0, wrap(y, size.height), wrap(z, size.depth));
    for (int x = 0; x < size.width; x++) line[x] = c->by_state[row[x]];
    for (int out = 1; out <= reach; out++) {
        line[-out] = c->torus ? line[wrap(-out, size.width)] : (neighbours){0, 0};
        line[size.width - 1 + out] = c->torus ? line[(out - 1) % size.width] : (neighbours){0, 0};
    }
    for (int dx = -reach; dx <= reach; dx++) {
        if (is_own && dx == 0) continue;
#pragma omp simd
        for (int x = 0; x < size.width; x++) {
            around[x].first += line[x + dx].first;
            around[x].second += line[x + dx].second;
        }
    }
}

static void step_row(const step_context *c, int y, int z, neighbours *room, uint8_t *next) {
    const life_rule *rule = c->rule;
    int width = c->field->size.width, layers = rule->shape.solid ? 1 : 0;
    neighbours *around = memset(room, 0, (size_t)width * sizeof *room),
               *line = room + width + rule->shape.radius;
    for (int dz = -layers; dz <= layers; dz++) {
        for (int dy = -rule->shape.radius; dy <= rule->shape.radius; dy++) {
            int reach =
                rule->shape.diamond ? rule->shape.radius - abs(dy) - abs(dz) : rule->shape.radius;
            if (reach >= 0) add_row(c, y + dy, z + dz, reach, dy == 0 && dz == 0, line, around);
        }
    }
    size_t start = index_of(c->field->size, 0, y, z);
    const uint8_t *cells = c->field->cells + start, *ground = c->field->ground;
    for (int x = 0; x < width; x++)
        next[start + x] =
            (uint8_t)next_state(c->rule, cells[x], around[x], ground && ground[start + x]);
}

void reference_step(const life_rule *rule, bool torus, life_field *field, int threads) {
    step_context context = {rule, torus, field, {{0, 0}}};
    for (int state = 0; state < count_states(rule); state++)
        context.by_state[state] = counts_as(rule, state);
    life_size size = field->size;
    uint8_t *next = host_resize(NULL, count_cells(size), 1);
#pragma omp parallel num_threads(threads) if (count_cells(size) > 1 << 14)
    {
        neighbours *room = host_alloc(2 * (size_t)(size.width + rule->shape.radius), sizeof *room);
#pragma omp for collapse(2)
        for (int z = 0; z < size.depth; z++)
            for (int y = 0; y < size.height; y++) step_row(&context, y, z, room, next);
        free(room);
    }
    free(field->cells);
    field->cells = next;
}

double reference_seconds_a_cell(const life_rule *rule) {
    return 1e-9 * (4 + 0.3 * count_neighbours(rule));
}

static bool is_empty(const life_field *field) {
    for (size_t i = 0; i < count_cells(field->size); i++)
        if (field->cells[i]) return false;
    return true;
}

/* The generations since the field last changed its size. */
typedef struct {
    life_history hashes;
    life_field first;
    int64_t first_generation;
} era;

/* Equal hashes prove nothing, so the earlier generation is made again. */
static bool came_before(const life_problem *problem, const era *past, int64_t earlier,
                        const life_field *field, int threads) {
    life_field then = field_copy(&past->first);
    for (int64_t g = past->first_generation; g < earlier; g++)
        reference_step(&problem->rule, problem->torus, &then, threads);
    bool same = memcmp(then.cells, field->cells, count_cells(field->size)) == 0;
    field_free(&then);
    return same;
}

static life_outcome look_for_stop(const life_problem *problem, era *past, int64_t generation,
                                  const life_field *field, int threads) {
    if (!same_size(past->first.size, field->size)) {
        history_forget(&past->hashes);
        field_free(&past->first);
        past->first = field_copy(field);
        past->first_generation = generation;
    }
    if (is_empty(field)) return (life_outcome){generation, STOP_EXTINCT, 0};
    uint64_t hash = hash_bytes(HASH_START, field->cells, count_cells(field->size));
    int64_t earlier;
    for (int n = 0; (earlier = history_find(&past->hashes, hash, n)) >= 0; n++)
        if (came_before(problem, past, earlier, field, threads))
            return outcome_of_repeat(earlier, generation);
    history_add(&past->hashes, hash, generation);
    return (life_outcome){generation, STOP_LIMIT, 0};
}

life_outcome reference_run(const life_problem *problem, int threads, life_field *end) {
    life_field field = field_copy(&problem->start);
    life_outcome outcome = {0, STOP_LIMIT, 0};
    era past = {0};
    for (;; outcome.generation++) {
        const life_resize *resize = next_resize(problem, outcome.generation);
        if (resize && resize->generation == outcome.generation) {
            life_field resized = field_cut(&field, (life_box){0, 0, 0, resize->size}, false);
            field_free(&field);
            field = resized;
        }
        if (watches_for_stops(problem))
            outcome = look_for_stop(problem, &past, outcome.generation, &field, threads);
        if (outcome.stop != STOP_LIMIT || outcome.generation == problem->generations) break;
        reference_step(&problem->rule, problem->torus, &field, threads);
        long long birth = birth_after(problem, field.size, outcome.generation);
        if (birth >= 0) field.cells[birth] = 1;
        progress_set((double)outcome.generation / (double)problem->generations);
    }
    history_forget(&past.hashes);
    field_free(&past.first);
    *end = field;
    return outcome;
}
