#include "problem.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "pattern/pattern.h"
#include "random.h"

enum { CELL_STREAM, KIND_STREAM, BIRTH_STREAM };
enum { LEAST_MARGIN = 128, MOST_MARGIN = 512 };

const char *const stop_names[] = {"limit", "extinct", "still", "periodic"};

life_outcome outcome_of_repeat(int64_t earlier, int64_t generation) {
    int64_t period = generation - earlier;
    return (life_outcome){generation, period == 1 ? STOP_STILL : STOP_PERIODIC, period};
}

short_text format_stop(life_outcome outcome) {
    if (outcome.stop != STOP_PERIODIC) return format_short("%s", stop_names[outcome.stop]);
    return format_short("periodic, with period %" PRId64, outcome.period);
}

static uint8_t random_cell(const life_rule *rule, uint64_t seed, double density, size_t i) {
    bool live = random_unit(seed, CELL_STREAM, i) < density;
    switch (rule->family) {
    case BLOCKED: return random_unit(seed, KIND_STREAM, i) < rule->share ? 2 : live;
    case TWO_POPULATIONS:
    case PREDATORS:
    case PREDATORS_ON_GROUND:
        return live && random_unit(seed, KIND_STREAM, i) < rule->share ? 2 : live;
    case THREE_AGES: return live ? 2 : 0;
    case SIXTY_AGES:
        return live ? (uint8_t)(1 + rule->param[DEATH] * random_unit(seed, KIND_STREAM, i)) : 0;
    default: return live;
    }
}

void fill_at_random(life_field *field, const life_rule *rule, uint64_t seed, double density) {
    size_t count = count_cells(field->size);
#pragma omp parallel for if (count > 1 << 20)
    for (size_t i = 0; i < count; i++) field->cells[i] = random_cell(rule, seed, density, i);
}

long long birth_after(const life_problem *problem, life_size size, int64_t generation) {
    if (problem->rule.family != RANDOM_BIRTHS) return -1;
    return (long long)(random_bits(problem->seed, BIRTH_STREAM, (uint64_t)generation) %
                       count_cells(size));
}

life_size largest_size(const life_problem *problem) {
    life_size largest = problem->start.size;
    for (int i = 0; i < problem->resize_count; i++)
        if (count_cells(problem->resizes[i].size) > count_cells(largest))
            largest = problem->resizes[i].size;
    return largest;
}

const life_resize *next_resize(const life_problem *problem, int64_t generation) {
    for (int i = 0; i < problem->resize_count; i++)
        if (problem->resizes[i].generation >= generation) return &problem->resizes[i];
    return NULL;
}

/* A flag outranks a chosen variant, which outranks the file, which outranks the default. */
static bool choose_rule(const life_choices *choices, const life_pattern *file,
                        life_problem *problem, lab_error *error) {
    bool file_decides = choices->variant == NOT_CHOSEN;
    int variant = problem->variant = file_decides ? file->variant : choices->variant;
    life_rule *rule = &problem->rule;
    *rule = rule_of_variant(variant);
    if (file_decides && file->params && !params_set(rule, variant, file->params, error))
        return pattern_blame(file, file->variant_line, error);
    if (file_decides && file->rule && !choices->rule) {
        if (!rule_parse(file->rule, rule, error))
            return pattern_blame(file, file->rule_line, error);
        /* A variant's own states are in the header only so that other programs open the file. */
        if (rule->family != PLAIN) rule->states = 2;
    }
    if (choices->rule && !rule_parse(choices->rule, rule, error)) return false;
    if (choices->params && !params_set(rule, variant, choices->params, error)) return false;
    if (choices->activity && !has_ground(rule->family))
        return fail(error, EXIT_BAD_INPUT, "--activity is for variants 19 and 24, not %d.",
                    variant);
    return rule_is_sound(rule, variant, error);
}

/* A chosen variant has its own edges, but its size is only a default. */
static bool choose_grid(const life_choices *choices, const life_pattern *file,
                        life_problem *problem, life_grid *grid, lab_error *error) {
    if (!grid_parse(choices->rule ? choices->rule : "", grid, error)) return false;
    bool sets_edges = grid->width != 0;
    bool is_overridden =
        choices->size.width && (choices->torus != NOT_CHOSEN || choices->variant != NOT_CHOSEN);
    if (!grid->width && file->rule && !is_overridden) {
        if (!grid_parse(file->rule, grid, error))
            return pattern_blame(file, file->rule_line, error);
        sets_edges = grid->width && choices->variant == NOT_CHOSEN;
    }
    problem->torus = choices->torus != NOT_CHOSEN ? choices->torus
                     : sets_edges                 ? grid->torus
                                                  : !life_variants[problem->variant].bounded;
    return true;
}

static bool complete_size(life_size *size, bool solid, int depth, const char *flag,
                          lab_error *error) {
    if (!solid && size->depth > 1)
        return fail(
            error, EXIT_BAD_INPUT,
            "%s has a depth of %d, but the rule is for a flat field. Variants 7, 16 and 17, "
            "and rules such as 3D4..6/5, have three dimensions.",
            flag, size->depth);
    if (!size->depth) size->depth = solid ? depth : 1;
    if (!size->depth)
        return fail(error, EXIT_BAD_INPUT, "the rule is 3D, so %s must be WxHxD.", flag);
    return size->depth <= MOST_DEPTH ||
           fail(error, EXIT_BAD_INPUT, "%s: the depth is at most %d.", flag, MOST_DEPTH);
}

static int with_margin(int64_t extent, int least, int64_t generations) {
    int64_t margin = generations < LEAST_MARGIN  ? LEAST_MARGIN
                     : generations > MOST_MARGIN ? MOST_MARGIN
                                                 : generations;
    int64_t side = extent + 2 * margin;
    return side < least ? least : side > MOST_SIDE ? MOST_SIDE : (int)side;
}

static bool choose_size(const life_choices *choices, const life_pattern *file, life_grid grid,
                        life_problem *problem, lab_error *error) {
    bool solid = problem->rule.shape.solid;
    life_size *size = &problem->start.size;
    *size = choices->size;
    int depth = choices->size_is_one_number ? size->width : 0;
    if (size->width) return complete_size(size, solid, depth, "--size", error);
    *size = solid                   ? (life_size){32, 32, 32}
            : problem->variant == 1 ? (life_size){250, 150, 1}
                                    : (life_size){256, 256, 1};
    if (grid.width) {
        size->width = grid.width;
        size->height = grid.height;
    } else if (file->array.data) {
        return pattern_whole_size(file, solid, size, error);
    } else if (choices->input) {
        size->width =
            with_margin(file->cells.right - file->cells.left, size->width, choices->generations);
        size->height =
            with_margin(file->cells.bottom - file->cells.top, size->height, choices->generations);
    }
    return true;
}

/* One that changes nothing is dropped. */
static bool choose_resizes(const life_choices *choices, life_problem *problem, lab_error *error) {
    life_size size = problem->start.size;
    for (int i = 0; i < choices->resize_count; i++) {
        life_resize resize = choices->resizes[i];
        if (!complete_size(&resize.size, problem->rule.shape.solid, size.depth, "--resize", error))
            return false;
        if (resize.generation > choices->generations || same_size(resize.size, size)) continue;
        problem->resizes[problem->resize_count++] = resize;
        size = resize.size;
    }
    return true;
}

static bool lay_ground(const life_choices *choices, const life_pattern *file, life_field *start,
                       lab_error *error) {
    if (choices->activity) {
        life_pattern map;
        if (!pattern_read(choices->activity, false, start->size, &map, error)) return false;
        bool ok = pattern_place(&map, start->size, 2, start->ground, NULL, error);
        pattern_free(&map);
        return ok;
    }
    if (file->has_ground) return true;
    size_t width = (size_t)start->size.width;
    for (size_t row = 0; row < count_cells(start->size); row += width)
        memset(start->ground + row, 1, width / 2);
    return true;
}

static bool make_start(const life_choices *choices, const life_pattern *file, life_problem *problem,
                       lab_error *error) {
    life_field *start = &problem->start;
    *start = field_empty(start->size, has_ground(problem->rule.family));
    bool ok = true;
    if (!choices->input) fill_at_random(start, &problem->rule, choices->seed, choices->density);
    else
        ok = pattern_place(file, start->size, count_states(&problem->rule), start->cells,
                           choices->activity ? NULL : start->ground, error);
    ok = ok && (!start->ground || lay_ground(choices, file, start, error));
    if (!ok) field_free(start);
    return ok;
}

static bool plan(const life_choices *choices, const life_pattern *file, life_problem *problem,
                 lab_error *error) {
    *problem = (life_problem){.until_stable = choices->until_stable,
                              .seed = choices->seed,
                              .density = choices->density,
                              .generations = choices->generations};
    life_grid grid;
    return choose_rule(choices, file, problem, error) &&
           choose_grid(choices, file, problem, &grid, error) &&
           choose_size(choices, file, grid, problem, error) &&
           choose_resizes(choices, problem, error);
}

bool problem_plan(const life_choices *choices, life_problem *problem, lab_error *error) {
    return plan(choices, &(life_pattern){0}, problem, error);
}

bool problem_make(const life_choices *choices, life_room_check *has_room, const void *context,
                  life_problem *problem, lab_error *error) {
    life_pattern file = {0};
    if (choices->input && !pattern_read(choices->input, false, choices->size, &file, error))
        return false;
    bool ok = plan(choices, &file, problem, error) && has_room(problem, context, error) &&
              make_start(choices, &file, problem, error);
    pattern_free(&file);
    return ok;
}
