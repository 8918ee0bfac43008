#include "document.h"

#include <algorithm>
#include <cstdlib>
#include <utility>

extern "C" {
#include "host.h"
}

constexpr int DRAW_THE_START = 9;

/* A window may run for days, so it forgets now and then. Longer periods go unnoticed. */
constexpr size_t LONGEST_HISTORY = size_t{1} << 21;

Document::~Document() {
    simulation_close(&simulation);
    device_free(drawn.d_bytes);
    device_free(d_samples);
}

/* The old field stays until the new one is made, so the new one must fit beside it. */
bool Document::has_room(const life_problem &next, life_size size, double fields_on_host,
                        lab_error *error) const {
    life_problem watched = next;
    watched.until_stable = true;
    return lab_has_room(
        &lab, fields_on_host * (double)count_cells(size),
        1.25 * simulation_bytes(&watched, (const life_rung *)rung.code, size), /* with `drawn` */
        format_short("a field of %s", format_size(size).text).text, error);
}

life_simulation Document::open(const std::shared_ptr<life_problem> &next, life_size size) const {
    life_simulation opened;
    simulation_open(&opened, next.get(), (const life_rung *)rung.code, size,
                    lab.device.multiprocessors);
    return opened;
}

bool Document::start(const life_choices &choices, lab_error *error) {
    auto next = std::make_shared<life_problem>();
    auto room = [](const life_problem *planned, const void *self, lab_error *why) {
        return static_cast<const Document *>(self)->has_room(*planned, largest_size(planned), 2,
                                                             why);
    };
    if (!problem_make(&choices, room, this, next.get(), error)) return false;
    simulation_close(&simulation);
    problem = next;
    simulation = open(problem, problem->start.size);
    simulation_load(&simulation, &problem->start);
    field_free(&problem->start);
    bool is_blank = problem->variant == DRAW_THE_START && !choices.input;
    if (is_blank) clear();
    if (is_blank || choices.input) running = false;
    edited();
    return true;
}

bool Document::change_rule(const life_choices &choices, lab_error *error) {
    auto next = std::make_shared<life_problem>();
    life_size size = simulation.call.cells.size;
    if (!problem_plan(&choices, next.get(), error)) return false;
    int states = count_states(&next->rule);
    bool loses_states = states < count_states(&problem->rule);
    if (!has_room(*next, size, loses_states ? 2 : 0, error)) return false;
    if (loses_states) {
        life_field field = {};
        simulation_store(&simulation, &field);
        std::replace_if(
            field.cells, field.cells + count_cells(size),
            [=](uint8_t state) { return state >= states; }, 0);
        simulation_load(&simulation, &field);
        field_free(&field);
    }
    life_simulation changed = open(next, size);
    simulation_adopt(&changed, &simulation);
    simulation_close(&simulation);
    simulation = changed;
    problem = next;
    edited();
    return true;
}

bool Document::resize(life_size size, lab_error *error) {
    if (!has_room(*problem, size, 0, error)) return false;
    simulation_resize(&simulation, size);
    problem->resize_count = 0; /* the user has taken over from --resize */
    edited();
    return true;
}

bool Document::refill(uint64_t seed, double density, lab_error *error) {
    life_size size = simulation.call.cells.size;
    if (!host_has_room((double)count_cells(size), "a random field", error)) return false;
    life_field field = field_empty(size, false);
    fill_at_random(&field, &problem->rule, seed, density);
    simulation_load(&simulation, &field);
    field_free(&field);
    edited();
    return true;
}

void Document::clear() {
    paint(false, {0, 0, 0, simulation.call.cells.size}, 0);
    simulation.generation = 0;
    problem->resize_count = 0;
    running = false;
}

void Document::rewind() {
    running = false;
    if (!drawn.d_bytes) return;
    simulation_resize(&simulation, drawn.size);
    device_copy(simulation.call.cells.d_bytes, drawn.d_bytes, gpu_field_bytes(drawn));
    history_forget(&simulation.history);
    simulation.generation = drawn_generation;
    edited();
}

void Document::paint(bool ground, life_box box, int state) {
    if (ground ? !has_ground(problem->rule.family) : state >= count_states(&problem->rule)) return;
    simulation_paint(&simulation, ground, box, state);
    edited();
}

void Document::edited() {
    stopped = false;
    outcome = {};
    device_free(std::exchange(drawn.d_bytes, nullptr));
}

bool Document::encode(const char *path, std::vector<char> &bytes, lab_error *error) {
    if (!pattern_can_hold(path, &problem->rule, error) ||
        !host_has_room(6.0 * (double)count_cells(simulation.call.cells.size), "saving this field",
                       error))
        return false;
    life_field field = {};
    simulation_store(&simulation, &field);
    char *text;
    size_t size;
    FILE *out = text_open(&text, &size);
    pattern_write(out, path, problem->variant, &problem->rule, problem->torus, &field);
    text_close(out);
    bytes.assign(text, text + size);
    free(text);
    field_free(&field);
    return true;
}

/* Started again after a stop, it runs on: an oscillator is worth watching. */
void Document::advance(int64_t generations) {
    bool was_stable = outcome.stop != STOP_LIMIT, has_limit = simulation.generation < limit;
    int64_t until = simulation.generation + generations;
    if (!drawn.d_bytes) {
        drawn = simulation.call.cells;
        drawn.d_bytes = static_cast<uint8_t *>(device_alloc(gpu_field_bytes(drawn)));
        device_copy(drawn.d_bytes, simulation.call.cells.d_bytes, gpu_field_bytes(drawn));
        drawn_generation = simulation.generation;
    }
    problem->until_stable = stops_when_stable && !was_stable;
    if (simulation.history.count > LONGEST_HISTORY) history_forget(&simulation.history);
    life_outcome reached = simulation_run(&simulation, has_limit ? std::min(until, limit) : until);
    device_wait();
    stopped = reached.stop != STOP_LIMIT || (has_limit && simulation.generation == limit);
    if (!stopped) return;
    outcome = reached;
    running = false;
}

void Document::sample(life_gpu_field field, std::vector<uint8_t> &samples) {
    if (!field.d_bytes || view.columns <= 0 || view.rows <= 0) return;
    samples.resize((size_t)view.columns * (size_t)view.rows);
    if (samples.size() > sample_bytes) {
        device_free(d_samples);
        d_samples = static_cast<uint8_t *>(device_alloc(sample_bytes = samples.size()));
    }
    size_t layer = (size_t)std::min(view.layer, field.size.depth - 1);
    field.size.depth = 1;
    field.d_bytes += layer * gpu_field_bytes(field);
    life_gpu_field to = {{view.columns, view.rows, 1}, 0, (size_t)view.columns, d_samples};
    device_must(gpu_field_copy(to, field, view.left, view.top, view.stride));
    device_download(samples.data(), d_samples, samples.size());
}

Frame Document::look() {
    Frame frame;
    if (!problem) return frame;
    frame = {problem, simulation.call.cells.size,         view,    {},
             {},      simulation_population(&simulation), outcome, running,
             stopped};
    frame.outcome.generation = simulation.generation;
    sample(simulation.call.cells, frame.cells);
    sample(simulation.call.ground, frame.ground);
    return frame;
}
