#include "cones.h"

#include <omp.h>

#include "progress.h"
#include "random.h"
#include "reference.h"

enum { FLAT_SIDE = 64, SOLID_SIDE = 16, PLACE_STREAM = 3 };

static life_size patch_size(const life_problem *problem, life_size field) {
    int side = problem->rule.shape.solid ? SOLID_SIDE : FLAT_SIDE;
    return (life_size){field.width < side ? field.width : side,
                       field.height < side ? field.height : side,
                       field.depth < side ? field.depth : side};
}

static void widen(int *start, int *length, int by, int size, bool torus) {
    int low = *start - by, high = *start + *length + by;
    *start = torus || low > 0 ? low : 0;
    *length = (torus || high < size ? high : size) - *start;
}

/* The cells that the patch depends on, `generations` earlier. On a torus it may wrap many times. */
static life_box cone_of(const life_problem *problem, life_size size, life_box box,
                        int64_t generations) {
    int by = (int)generations * problem->rule.shape.radius;
    widen(&box.x, &box.size.width, by, size.width, problem->torus);
    widen(&box.y, &box.size.height, by, size.height, problem->torus);
    if (problem->rule.shape.solid) widen(&box.z, &box.size.depth, by, size.depth, problem->torus);
    return box;
}

int64_t affordable_generations(const life_problem *problem, life_size size, int64_t wanted,
                               double seconds) {
    life_box middle = {size.width / 2, size.height / 2, size.depth / 2, patch_size(problem, size)};
    int64_t generations = 0;
    for (; generations < wanted && seconds > 0 && generations < MOST_SIDE; generations++)
        seconds -= CONES * reference_seconds_a_cell(&problem->rule) *
                   (double)count_cells(cone_of(problem, size, middle, generations + 1).size);
    return generations;
}

static void give_birth(life_field *cone, life_box box, life_size size, long long cell) {
    long long row = cell / size.width;
    for (int z = wrap((int)(row / size.height) - box.z, size.depth); z < box.size.depth;
         z += size.depth)
        for (int y = wrap((int)(row % size.height) - box.y, size.height); y < box.size.height;
             y += size.height)
            for (int x = wrap((int)(cell % size.width) - box.x, size.width); x < box.size.width;
                 x += size.width)
                cone->cells[index_of(box.size, x, y, z)] = 1;
}

/* A step is wrong along each side where the cone was cut out, and just those cells are then
 * dropped. */
static life_field follow(const life_problem *problem, const life_field *base, int64_t first,
                         int64_t generations, life_box patch) {
    life_box box = cone_of(problem, base->size, patch, generations);
    life_field cone = field_cut(base, box, problem->torus);
    for (int64_t done = 0; done < generations; done++) {
        reference_step(&problem->rule, false, &cone, omp_get_max_threads());
        long long birth = birth_after(problem, base->size, first + done);
        if (birth >= 0) give_birth(&cone, box, base->size, birth);
        life_box inner = cone_of(problem, base->size, patch, generations - done - 1);
        life_field narrower = field_cut(
            &cone, (life_box){inner.x - box.x, inner.y - box.y, inner.z - box.z, inner.size},
            false);
        field_free(&cone);
        cone = narrower;
        box = inner;
    }
    return cone;
}

void follow_cones(const life_problem *problem, const life_field *base, int64_t first,
                  int64_t generations, life_patch *patches) {
    static const double fixed[][3] = {{0, 0, 0},   {1, 0, 1},   {0, 1, 1},     {1, 1, 0},
                                      {0.5, 0, 0}, {0.5, 1, 1}, {0, 0.5, 0.5}, {1, 0.5, 0.5}};
    life_size field = base->size, size = patch_size(problem, field);
    for (size_t i = 0; i < CONES; i++) {
        double at[3];
        for (size_t axis = 0; axis < 3; axis++)
            at[axis] = i < sizeof fixed / sizeof *fixed
                           ? fixed[i][axis]
                           : random_unit(problem->seed, PLACE_STREAM, 3 * i + axis);
        life_box box = {(int)(at[0] * (field.width - size.width)),
                        (int)(at[1] * (field.height - size.height)),
                        (int)(at[2] * (field.depth - size.depth)), size};
        patches[i] = (life_patch){box, follow(problem, base, first, generations, box)};
        progress_set(((double)i + 1) / CONES);
    }
}
