#include "world.h"

#include <stdlib.h>

#include "device.h"
#include "families.h"

enum { MOST_AT_ONCE = 1 << 20 };

life_method method_for(const life_rung *rung, const life_game *game) {
    return fits_one_bit(game) ? rung->one_bit : rung->other;
}

static life_plane describe_plane(life_layout layout, life_size size) {
    return (life_plane){size, layout, plane_pitch(layout, size.width), NULL};
}

/* Bytes pass to and from a packed field through the spare buffer, so a buffer holds a row of them.
 */
static size_t buffer_bytes(life_plane plane) {
    return plane_bytes(plane) > (size_t)plane.size.width ? plane_bytes(plane)
                                                         : (size_t)plane.size.width;
}

double world_bytes(const life_problem *problem, life_method method, life_size size) {
    int buffers = 2 + has_ground(&problem->game) + 2 * watches_for_stops(problem);
    return buffers * (double)buffer_bytes(describe_plane(method.layout, size));
}

static life_plane empty_plane(life_layout layout, life_size size) {
    life_plane plane = describe_plane(layout, size);
    plane.d_bytes = device_alloc(buffer_bytes(plane));
    device_zero(plane.d_bytes, buffer_bytes(plane));
    return plane;
}

static void *upload_table(void *table, size_t bytes) {
    void *d_table = device_alloc(bytes);
    device_upload(d_table, table, bytes);
    free(table);
    return d_table;
}

void world_open(life_world *world, const life_problem *problem, const life_rung *rung,
                life_size size, int multiprocessors) {
    life_tables tables = compile_game(&problem->game);
    *world = (life_world){
        .problem = problem,
        .method = method_for(rung, &problem->game),
        .makes_births = rung->makes_births,
        .call = {.torus = problem->torus, .law = tables.law, .multiprocessors = multiprocessors}};
    life_call *call = &world->call;
    call->law.d_weights =
        upload_table(tables.weights, (size_t)tables.law.states * sizeof *tables.weights);
    call->law.d_table = upload_table(tables.table, tables.table_bytes);
    call->cells = empty_plane(world->method.layout, size);
    call->d_next = device_alloc(buffer_bytes(call->cells));
    if (has_ground(&problem->game)) world->ground = empty_plane(world->method.layout, size);
    call->d_ground = world->ground.d_bytes;
}

void world_close(life_world *world) {
    world_stop_watching(world);
    const void *owned[] = {world->call.law.d_weights, world->call.law.d_table,
                           world->call.cells.d_bytes, world->call.d_next,
                           world->ground.d_bytes,     world->d_surveys};
    for (size_t i = 0; i < sizeof owned / sizeof *owned; i++) device_free((void *)owned[i]);
    *world = (life_world){0};
}

static void resize_plane(life_plane *plane, life_size size) {
    if (!plane->d_bytes) return;
    life_plane resized = empty_plane(plane->layout, size);
    device_must(plane_copy(resized, *plane, 0, 0, 1));
    device_free(plane->d_bytes);
    *plane = resized;
}

/* The spare buffer goes first, so this needs no more memory than the larger of the two worlds. */
void world_resize(life_world *world, life_size size) {
    life_call *call = &world->call;
    if (same_size(size, call->cells.size)) return;
    world_stop_watching(world);
    device_free(call->d_next);
    resize_plane(&call->cells, size);
    resize_plane(&world->ground, size);
    call->d_ground = world->ground.d_bytes;
    call->d_next = device_alloc(buffer_bytes(call->cells));
}

/* In strips of rows, through the spare buffer, which holds nothing between generations. */
static void transfer(const life_world *world, life_plane plane, uint8_t *bytes, bool to_device) {
    size_t width = (size_t)plane.size.width, rows = count_cells(plane.size) / width;
    if (plane.layout != LAYOUT_BITS && plane.pitch == width) {
        if (to_device) device_upload(plane.d_bytes, bytes, rows * width);
        else device_download(bytes, plane.d_bytes, rows * width);
        return;
    }
    size_t most =
        buffer_bytes(plane) / width < MOST_AT_ONCE ? buffer_bytes(plane) / width : MOST_AT_ONCE;
    for (size_t row = 0; row < rows; row += most) {
        life_size size = {plane.size.width, (int)(rows - row < most ? rows - row : most), 1};
        life_plane strip = {size, plane.layout, plane.pitch, plane.d_bytes + row * plane.pitch};
        life_plane staged = {size, LAYOUT_BYTES, width, world->call.d_next};
        if (to_device) device_upload(staged.d_bytes, bytes + row * width, count_cells(size));
        device_must(to_device ? plane_copy(strip, staged, 0, 0, 1)
                              : plane_copy(staged, strip, 0, 0, 1));
        if (!to_device) device_download(bytes + row * width, staged.d_bytes, count_cells(size));
    }
}

void world_load(life_world *world, const life_field *field) {
    world_resize(world, field->size);
    history_forget(&world->history);
    world->generation = 0;
    transfer(world, world->call.cells, field->cells, true);
    if (field->ground) transfer(world, world->ground, field->ground, true);
}

void world_store(life_world *world, life_field *field) {
    if (!same_size(field->size, world->call.cells.size)) {
        field_free(field);
        *field = field_empty(world->call.cells.size, world->ground.d_bytes != NULL);
    }
    transfer(world, world->call.cells, field->cells, false);
    if (field->ground) transfer(world, world->ground, field->ground, false);
}

void world_adopt(life_world *world, const life_world *other) {
    device_must(plane_copy(world->call.cells, other->call.cells, 0, 0, 1));
    if (world->ground.d_bytes && other->ground.d_bytes)
        device_must(plane_copy(world->ground, other->ground, 0, 0, 1));
    world->generation = other->generation;
}

static bool clip(int *start, int *length, int size) {
    int end = *start + *length < size ? *start + *length : size;
    if (*start < 0) *start = 0;
    return (*length = end - *start) > 0;
}

void world_paint(life_world *world, bool ground, life_box box, int state) {
    life_plane plane = ground ? world->ground : world->call.cells;
    if (!clip(&box.x, &box.size.width, plane.size.width) ||
        !clip(&box.y, &box.size.height, plane.size.height) ||
        !clip(&box.z, &box.size.depth, plane.size.depth))
        return;
    history_forget(&world->history);
    device_must(plane_fill(plane, box, state));
}

static life_box box_of_cell(life_size size, long long cell) {
    long long row = cell / size.width;
    return (life_box){
        (int)(cell % size.width), (int)(row % size.height), (int)(row / size.height), {1, 1, 1}};
}

void world_advance(life_world *world, int64_t generations) {
    life_call *call = &world->call;
    for (int64_t left = generations; left > 0; left -= call->generations) {
        call->birth = birth_after(world->problem, call->cells.size, world->generation);
        call->generations = 1;
        call->most_generations = call->birth >= 0      ? 1
                                 : left < MOST_AT_ONCE ? (int)left
                                                       : MOST_AT_ONCE;
        device_must(world->method.step(call));
        uint8_t *d_old = call->cells.d_bytes;
        call->cells.d_bytes = call->d_next;
        call->d_next = d_old;
        world->generation += call->generations;
        if (call->birth >= 0 && !world->makes_births)
            device_must(plane_fill(call->cells, box_of_cell(call->cells.size, call->birth), 1));
    }
}

static life_outcome run_between_resizes(life_world *world, int64_t until) {
    if (watches_for_stops(world->problem)) return world_watch(world, until);
    history_forget(&world->history);
    world_advance(world, until - world->generation);
    return (life_outcome){until, STOP_LIMIT, 0};
}

/* A resize belongs to the generation that it follows, which is judged only after it. */
life_outcome world_run(life_world *world, int64_t until) {
    const life_resize *resize =
        next_resize(world->problem, world->generation ? world->generation + 1 : 0);
    for (; resize && resize->generation <= until;
         resize = next_resize(world->problem, resize->generation + 1)) {
        if (resize->generation > 0) {
            life_outcome outcome = run_between_resizes(world, resize->generation - 1);
            if (outcome.stop != STOP_LIMIT) return outcome;
            world_advance(world, 1);
        }
        world_resize(world, resize->size);
    }
    return run_between_resizes(world, until);
}
