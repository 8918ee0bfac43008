/* The field behind the window. Only the worker's thread touches it, and it knows nothing of Qt. */
#pragma once

#include <memory>
#include <vector>

extern "C" {
#include "../driver/pattern/pattern.h"
#include "../driver/rule/legend.h"
#include "../driver/rungs.h"
}

/* The part of one layer that the window shows. A sample stands for stride x stride cells. */
struct Viewport {
    int left = 0, top = 0, columns = 0, rows = 0, stride = 1, layer = 0;
};

/* All that the window knows of the field. Only the samples in view ever leave the device. */
struct Frame {
    std::shared_ptr<const life_problem> problem;
    life_size size = {};
    Viewport view;
    std::vector<uint8_t> cells, ground;
    int64_t population = 0;
    life_outcome outcome = {};
    bool running = false, stopped = false; /* `stopped`: by the outcome, not by the user */
};

/* Functions that take an error return false, with the field unchanged, if they fail. */
class Document {
public:
    Document(const lab_session &session, const lab_rung &kernel) : lab(session), rung(kernel) {}
    ~Document();
    Document(const Document &) = delete;
    Document &operator=(const Document &) = delete;

    /* Begins at generation 0. Variant 9 without a file begins empty. */
    bool start(const life_choices &choices, lab_error *error);
    /* Another rule for the same cells. Those in a state that it lacks become empty. */
    bool change_rule(const life_choices &choices, lab_error *error);
    bool resize(life_size size, lab_error *error);
    bool refill(uint64_t seed, double density, lab_error *error);
    void clear();
    /* Back to the field as it was last drawn, opened or filled. */
    void rewind();
    void paint(bool ground, life_box box, int state);

    /* The field as a file of the format that `path` names. */
    bool encode(const char *path, std::vector<char> &bytes, lab_error *error);

    void advance(int64_t generations);
    Frame look();

    bool running = false, stops_when_stable = true;
    int64_t limit = -1; /* it pauses at this generation */
    Viewport view;

private:
    bool has_room(const life_problem &next, life_size size, double fields_on_host,
                  lab_error *error) const;
    life_simulation open(const std::shared_ptr<life_problem> &next, life_size size) const;
    void sample(life_gpu_field field, std::vector<uint8_t> &samples);
    void edited();

    const lab_session &lab;
    const lab_rung &rung;
    std::shared_ptr<life_problem> problem;
    life_simulation simulation = {};
    life_outcome outcome = {};
    bool stopped = false;
    life_gpu_field drawn = {}; /* for rewind; without memory until the first step after an edit */
    int64_t drawn_generation = 0;
    uint8_t *d_samples = nullptr;
    size_t sample_bytes = 0;
};
