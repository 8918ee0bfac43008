/* An example lab: how often does each byte occur? */
#include <stdlib.h>

#include "../rungs/histogram.h"
#include "host.h"
#include "ladder.h"

extern const lab_rung histogram_ladder[];

static const flag_spec flags[] = {{"size", "N", "Bytes to count, as N or 2^k (default 2^20)"}, {0}};

static const lab_info info = {.name = "histogram",
                              .title = "how often does each byte occur?",
                              .flags = {flags},
                              .ladder = histogram_ladder,
                              .examples = "  histogram --size 2^26 --output bins.csv\n"};

typedef struct {
    size_t count;
    uint8_t *bytes, *d_bytes;
    unsigned bins[BINS], *d_bins;
    double expected[BINS];
} problem;

static lab_array bins_of(problem *p) { return array_vector(ARRAY_U32, p->bins, BINS); }

static lab_verdict compare(const problem *p, lab_array *bins) {
    static const double no_tolerance[BINS];
    lab_verdict shape = check_shape(bins, BINS, 1);
    bins->digits = (array_digits){0}; /* counts are exact, however they were printed */
    return shape.passed ? check_array(bins, p->expected, no_tolerance) : shape;
}

/* The five steps that the ladder runner takes for each rung. */

static void upload(void *context, const lab_rung *rung) {
    (void)rung;
    problem *p = context;
    device_upload(p->d_bytes, p->bytes, p->count);
}

static void poison(void *context, const lab_rung *rung) {
    (void)rung;
    problem *p = context;
    device_poison(p->d_bins, sizeof p->bins);
}

static int launch(void *context, const lab_rung *rung) {
    problem *p = context;
    return (*(histogram *const *)rung->code)(p->d_bytes, p->count, p->d_bins);
}

static void download(void *context, const lab_rung *rung) {
    (void)rung;
    problem *p = context;
    device_download(p->bins, p->d_bins, sizeof p->bins);
}

static lab_verdict check(void *context, const lab_rung *rung) {
    (void)rung;
    lab_array bins = bins_of(context);
    return compare(context, &bins);
}

static void run_ladder(const lab_session *lab, problem *p, lab_record *record) {
    p->d_bytes = device_alloc(p->count);
    p->d_bins = device_alloc(sizeof p->bins);
    lab_job job = {.context = p,
                   .upload = upload,
                   .poison = poison,
                   .launch = launch,
                   .download = download,
                   .check = check,
                   .work = 1e-6 * (double)p->count};
    record->rate_unit = "GB/s";
    record->rate_key = "gb_per_s";
    ladder_run(lab, &job, record);
    lab_array bins = bins_of(p);
    lab_save_result(lab, record, "The bins", &bins);
    device_free(p->d_bytes);
    device_free(p->d_bins);
}

static void make_problem(const lab_session *lab, problem *p, lab_record *record) {
    lab_require_room(lab, (double)p->count, (double)p->count, "the input");
    p->bytes = host_alloc(p->count, 1);
    for (size_t i = 0; i < p->count; i++) p->bytes[i] = (uint8_t)random_bits(lab->seed, 0, i);
    lab_array input = array_vector(ARRAY_U8, p->bytes, p->count);
    lab_save_input(lab, -1, "bytes", &input);
    fact_whole(&record->problem, "size", "bytes", (int64_t)p->count);
    snprintf(record->summary, sizeof record->summary, "%zu bytes", p->count);

    double start = host_clock_ms();
    for (size_t i = 0; i < p->count; i++) p->expected[p->bytes[i]]++;
    record->cpu_ms = host_clock_ms() - start;
    record->baseline = "one plain C thread";
}

int main(int argc, char **argv) {
    lab_session *lab = lab_open(&info, argc, argv);
    problem p = {.count = flag_whole(&lab->flags, "size", 1 << 20, 1, UINT32_MAX)};
    lab_start(lab);

    lab_record *record = lab_new_record(lab, -1);
    make_problem(lab, &p, record);
    if (lab->verifying) {
        lab_array answer = lab_read_shaped_answer(
            lab, record, (array_shape){.rows = BINS, .cols = 1, .is_whole = true});
        lab_add_verify_run(lab, record)->verdict = compare(&p, &answer);
        free(answer.data);
    } else {
        run_ladder(lab, &p, record);
    }
    free(p.bytes);
    lab_report(lab, record);
    return lab_finish(lab);
}
