#include "simulation.h"

#include <algorithm>
#include <cstdlib>
#include <utility>

extern "C" {
#include "host.h"
}

constexpr int DRAW_THE_START = 9;

/* A window may run for days, so it forgets now and then. Longer periods go unnoticed. */
constexpr size_t LONGEST_HISTORY = size_t{1} << 21;

Simulation::~Simulation() {
    world_close(&world);
    device_free(drawn.d_bytes);
    device_free(d_samples);
}

/* The old field stays until the new one is made, so the new one must fit beside it. */
bool Simulation::has_room(const life_problem &next, life_size size, double fields_on_host,
                          lab_error *error) const {
    life_method method = method_for((const life_rung *)rung.code, &next.game);
    if (!method.step)
        return fail(error, EXIT_BAD_INPUT, "the kernel '%s' holds only two states on 8 neighbours.",
                    rung.name);
    life_problem watched = next;
    watched.until_stable = true;
    return lab_has_room(&lab, fields_on_host * (double)count_cells(size),
                        1.25 * world_bytes(&watched, method, size), /* with `drawn` */
                        format_short("a field of %s", format_size(size).text).text, error);
}

life_world Simulation::open(const std::shared_ptr<life_problem> &next, life_size size) const {
    life_world opened;
    world_open(&opened, next.get(), (const life_rung *)rung.code, size, lab.device.multiprocessors);
    return opened;
}

bool Simulation::start(const life_choices &choices, lab_error *error) {
    auto next = std::make_shared<life_problem>();
    auto room = [](const life_problem *planned, const void *self, lab_error *why) {
        return static_cast<const Simulation *>(self)->has_room(*planned, largest_size(planned), 2,
                                                               why);
    };
    if (!problem_make(&choices, room, this, next.get(), error)) return false;
    world_close(&world);
    problem = next;
    world = open(problem, problem->start.size);
    world_load(&world, &problem->start);
    field_free(&problem->start);
    bool is_blank = problem->variant == DRAW_THE_START && !choices.input;
    if (is_blank) clear();
    if (is_blank || choices.input) running = false;
    edited();
    return true;
}

bool Simulation::change_rule(const life_choices &choices, lab_error *error) {
    auto next = std::make_shared<life_problem>();
    life_size size = world.call.cells.size;
    if (!problem_plan(&choices, next.get(), error)) return false;
    int states = count_states(&next->game);
    bool loses_states = states < count_states(&problem->game);
    if (!has_room(*next, size, loses_states ? 2 : 0, error)) return false;
    if (loses_states) {
        life_field field = {};
        world_store(&world, &field);
        std::replace_if(
            field.cells, field.cells + count_cells(size),
            [=](uint8_t state) { return state >= states; }, 0);
        world_load(&world, &field);
        field_free(&field);
    }
    life_world changed = open(next, size);
    world_adopt(&changed, &world);
    world_close(&world);
    world = changed;
    problem = next;
    edited();
    return true;
}

bool Simulation::resize(life_size size, lab_error *error) {
    if (!has_room(*problem, size, 0, error)) return false;
    world_resize(&world, size);
    problem->resize_count = 0; /* the user has taken over from --resize */
    edited();
    return true;
}

bool Simulation::refill(uint64_t seed, double density, lab_error *error) {
    life_size size = world.call.cells.size;
    if (!host_has_room((double)count_cells(size), "a random field", error)) return false;
    life_field field = field_empty(size, false);
    fill_at_random(&field, &problem->game, seed, density);
    world_load(&world, &field);
    field_free(&field);
    edited();
    return true;
}

void Simulation::clear() {
    paint(false, {0, 0, 0, world.call.cells.size}, 0);
    world.generation = 0;
    problem->resize_count = 0;
    running = false;
}

void Simulation::rewind() {
    running = false;
    if (!drawn.d_bytes) return;
    world_resize(&world, drawn.size);
    device_copy(world.call.cells.d_bytes, drawn.d_bytes, plane_bytes(drawn));
    history_forget(&world.history);
    world.generation = drawn_generation;
    edited();
}

void Simulation::paint(bool ground, life_box box, int state) {
    if (ground ? !has_ground(&problem->game) : state >= count_states(&problem->game)) return;
    world_paint(&world, ground, box, state);
    edited();
}

void Simulation::edited() {
    stopped = false;
    outcome = {};
    device_free(std::exchange(drawn.d_bytes, nullptr));
}

bool Simulation::encode(const char *path, std::vector<char> &bytes, lab_error *error) {
    if (!pattern_can_hold(path, &problem->game, error) ||
        !host_has_room(6.0 * (double)count_cells(world.call.cells.size), "saving this field",
                       error))
        return false;
    life_field field = {};
    world_store(&world, &field);
    char *text;
    size_t size;
    FILE *out = text_open(&text, &size);
    pattern_write(out, path, problem.get(), &field);
    text_close(out);
    bytes.assign(text, text + size);
    free(text);
    field_free(&field);
    return true;
}

/* Started again after a stop, it runs on: an oscillator is worth watching. */
void Simulation::advance(int64_t generations) {
    bool was_stable = outcome.stop != STOP_LIMIT, has_limit = world.generation < limit;
    int64_t until = world.generation + generations;
    if (!drawn.d_bytes) {
        drawn = world.call.cells;
        drawn.d_bytes = static_cast<uint8_t *>(device_alloc(plane_bytes(drawn)));
        device_copy(drawn.d_bytes, world.call.cells.d_bytes, plane_bytes(drawn));
        drawn_generation = world.generation;
    }
    problem->until_stable = stops_when_stable && !was_stable;
    if (world.history.count > LONGEST_HISTORY) history_forget(&world.history);
    life_outcome reached = world_run(&world, has_limit ? std::min(until, limit) : until);
    device_wait();
    stopped = reached.stop != STOP_LIMIT || (has_limit && world.generation == limit);
    if (!stopped) return;
    outcome = reached;
    running = false;
}

void Simulation::sample(life_plane plane, std::vector<uint8_t> &samples) {
    if (!plane.d_bytes || view.columns <= 0 || view.rows <= 0) return;
    samples.resize((size_t)view.columns * (size_t)view.rows);
    if (samples.size() > sample_bytes) {
        device_free(d_samples);
        d_samples = static_cast<uint8_t *>(device_alloc(sample_bytes = samples.size()));
    }
    size_t layer = (size_t)std::min(view.layer, plane.size.depth - 1);
    plane.size.depth = 1;
    plane.d_bytes += layer * plane_bytes(plane);
    life_plane to = {{view.columns, view.rows, 1}, LAYOUT_BYTES, (size_t)view.columns, d_samples};
    device_must(plane_copy(to, plane, view.left, view.top, view.stride));
    device_download(samples.data(), d_samples, samples.size());
}

Frame Simulation::look() {
    Frame frame;
    if (!problem) return frame;
    frame = {problem, world.call.cells.size,    view,    {},
             {},      world_population(&world), outcome, running,
             stopped};
    frame.outcome.generation = world.generation;
    sample(world.call.cells, frame.cells);
    sample(world.ground, frame.ground);
    return frame;
}
