#include "simulation.h"

#include "device.h"

enum { MOST_ROWS_AT_ONCE = 1 << 20 };

static int planes_for(const life_rung *rung, int states) {
    int planes = 0;
    while (rung->packs_bits && 1 << planes < states) planes++;
    return planes;
}

static life_gpu_field describe_gpu_field(int planes, life_size size) {
    return (life_gpu_field){size, planes, gpu_field_pitch(planes, size.width), NULL};
}

/* Bytes pass to and from a packed field through the spare buffer, so a buffer holds a row of them.
 */
static size_t buffer_bytes(life_gpu_field field) {
    return gpu_field_bytes(field) > (size_t)field.size.width ? gpu_field_bytes(field)
                                                             : (size_t)field.size.width;
}

double simulation_bytes(const life_problem *problem, const life_rung *rung, life_size size) {
    life_gpu_field cells = describe_gpu_field(planes_for(rung, count_states(&problem->rule)), size);
    life_gpu_field ground = describe_gpu_field(planes_for(rung, 2), size);
    return (watches_for_stops(problem) ? 4 : 2) * (double)buffer_bytes(cells) +
           has_ground(problem->rule.family) * (double)buffer_bytes(ground);
}

static life_gpu_field empty_gpu_field(int planes, life_size size) {
    life_gpu_field field = describe_gpu_field(planes, size);
    field.d_bytes = device_alloc(buffer_bytes(field));
    device_zero(field.d_bytes, buffer_bytes(field));
    return field;
}

void simulation_open(life_simulation *sim, const life_problem *problem, const life_rung *rung,
                     life_size size, int multiprocessors) {
    *sim = (life_simulation){.problem = problem,
                             .rung = rung,
                             .call = {.torus = problem->torus,
                                      .rule = problem->rule,
                                      .multiprocessors = multiprocessors}};
    life_call *call = &sim->call;
    call->cells = empty_gpu_field(planes_for(rung, count_states(&call->rule)), size);
    call->d_next = device_alloc(buffer_bytes(call->cells));
    if (has_ground(call->rule.family)) call->ground = empty_gpu_field(planes_for(rung, 2), size);
}

static void stop_watching(life_simulation *sim) {
    history_forget(&sim->history);
    device_free(sim->d_origin);
    device_free(sim->d_candidate);
    sim->d_origin = sim->d_candidate = NULL;
}

void simulation_close(life_simulation *sim) {
    stop_watching(sim);
    device_free(sim->call.cells.d_bytes);
    device_free(sim->call.d_next);
    device_free(sim->call.ground.d_bytes);
    device_free(sim->d_surveys);
    *sim = (life_simulation){0};
}

static void resize_gpu_field(life_gpu_field *field, life_size size) {
    if (!field->d_bytes) return;
    life_gpu_field resized = empty_gpu_field(field->planes, size);
    device_must(gpu_field_copy(resized, *field, 0, 0, 1));
    device_free(field->d_bytes);
    *field = resized;
}

/* The spare buffer goes first, so this needs no more memory than the larger of the two simulations.
 */
void simulation_resize(life_simulation *sim, life_size size) {
    life_call *call = &sim->call;
    if (same_size(size, call->cells.size)) return;
    stop_watching(sim);
    device_free(call->d_next);
    resize_gpu_field(&call->cells, size);
    resize_gpu_field(&sim->call.ground, size);
    call->d_next = device_alloc(buffer_bytes(call->cells));
}

/* In strips of rows, through the spare buffer, which holds nothing between generations. */
static void transfer(const life_simulation *sim, life_gpu_field field, uint8_t *bytes,
                     bool to_device) {
    size_t width = (size_t)field.size.width, rows = count_cells(field.size) / width;
    if (!field.planes) {
        if (to_device) device_upload(field.d_bytes, bytes, rows * width);
        else device_download(bytes, field.d_bytes, rows * width);
        return;
    }
    size_t most = buffer_bytes(field) / width < MOST_ROWS_AT_ONCE ? buffer_bytes(field) / width
                                                                  : MOST_ROWS_AT_ONCE;
    for (size_t row = 0; row < rows; row += most) {
        life_size size = {field.size.width, (int)(rows - row < most ? rows - row : most), 1};
        life_gpu_field strip = {size, field.planes, field.pitch, field.d_bytes + row * field.pitch};
        life_gpu_field staged = {size, 0, width, sim->call.d_next};
        if (to_device) device_upload(staged.d_bytes, bytes + row * width, count_cells(size));
        device_must(to_device ? gpu_field_copy(strip, staged, 0, 0, 1)
                              : gpu_field_copy(staged, strip, 0, 0, 1));
        if (!to_device) device_download(bytes + row * width, staged.d_bytes, count_cells(size));
    }
}

void simulation_load(life_simulation *sim, const life_field *field) {
    simulation_resize(sim, field->size);
    history_forget(&sim->history);
    sim->generation = 0;
    transfer(sim, sim->call.cells, field->cells, true);
    if (field->ground) transfer(sim, sim->call.ground, field->ground, true);
}

void simulation_store(life_simulation *sim, life_field *field) {
    if (!same_size(field->size, sim->call.cells.size)) {
        field_free(field);
        *field = field_empty(sim->call.cells.size, sim->call.ground.d_bytes != NULL);
    }
    transfer(sim, sim->call.cells, field->cells, false);
    if (field->ground) transfer(sim, sim->call.ground, field->ground, false);
}

void simulation_adopt(life_simulation *sim, const life_simulation *other) {
    device_must(gpu_field_copy(sim->call.cells, other->call.cells, 0, 0, 1));
    if (sim->call.ground.d_bytes && other->call.ground.d_bytes)
        device_must(gpu_field_copy(sim->call.ground, other->call.ground, 0, 0, 1));
    sim->generation = other->generation;
}

static bool clip(int *start, int *length, int size) {
    int end = *start + *length < size ? *start + *length : size;
    if (*start < 0) *start = 0;
    return (*length = end - *start) > 0;
}

void simulation_paint(life_simulation *sim, bool ground, life_box box, int state) {
    life_gpu_field field = ground ? sim->call.ground : sim->call.cells;
    if (!clip(&box.x, &box.size.width, field.size.width) ||
        !clip(&box.y, &box.size.height, field.size.height) ||
        !clip(&box.z, &box.size.depth, field.size.depth))
        return;
    history_forget(&sim->history);
    device_must(gpu_field_fill(field, box, state));
}

static life_box box_of_cell(life_size size, long long cell) {
    long long row = cell / size.width;
    return (life_box){
        (int)(cell % size.width), (int)(row % size.height), (int)(row / size.height), {1, 1, 1}};
}

void simulation_advance(life_simulation *sim, int64_t generations) {
    life_call *call = &sim->call;
    for (int64_t left = generations; left > 0; left -= call->generations) {
        call->generations = 1;
        call->most_generations =
            left < MOST_GENERATIONS_A_LAUNCH ? (int)left : MOST_GENERATIONS_A_LAUNCH;
        for (int g = 0; g < call->most_generations; g++)
            call->births[g] = birth_after(sim->problem, call->cells.size, sim->generation + g);
        device_must(sim->rung->step(call));
        uint8_t *d_old = call->cells.d_bytes;
        call->cells.d_bytes = call->d_next;
        call->d_next = d_old;
        sim->generation += call->generations;
        long long birth = call->births[call->generations - 1];
        if (birth >= 0 && !sim->rung->makes_births)
            device_must(gpu_field_fill(call->cells, box_of_cell(call->cells.size, birth), 1));
    }
}
