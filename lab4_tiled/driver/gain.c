/* What the ladder gains over lab 3's kernel, which is the rung `global`. */
#include "experiments.h"
#include "text.h"

static bool is_timed(const lab_run *run) { return run && run->verdict.passed; }

/* The ladder on the largest matrix that lab 3 can take. With a tile as large as the matrix,
 * `global` is one block, exactly as there. NULL if the expression overflows at that size. */
static lab_record *run_at_lab3_size(const lab_session *lab, mat_problem problem) {
    int tile = problem.tile;
    problem.width = (size_t)largest_tile(&lab->device);
    mat_make_inputs(lab, &problem);
    lab_record *record = NULL;
    mat_reference reference;
    lab_error error;
    if (mat_reference_compute(&problem, lab->seed, &reference, &error)) {
        record = lab_new_record(lab, problem.variant);
        mat_job job = mat_job_open(lab, &problem, &reference);
        lab_job steps = mat_job_for_ladder(&job);
        for (const lab_rung *rung = lab->info->ladder; rung->name; rung++) {
            problem.tile = rung == lab->info->ladder ? (int)problem.width : tile;
            if (ladder_includes(lab, rung)) ladder_run_rung(lab, &steps, rung, record);
        }
        mat_job_close(&job);
        mat_reference_free(&reference);
    }
    mat_free_inputs(&problem);
    return record;
}

void add_gain(lab_session *lab, mat_problem problem, lab_record *record) {
    const lab_run *base = record_find_run(record, "global");
    if (!is_timed(base) || !base->next) return;
    if (lab->emulated && !lab->estimating) {
        fact_text(&record->result, NULL, "gain", "over lab 3's kernel takes a GPU, or --estimate");
        return;
    }
    lab_record *small = run_at_lab3_size(lab, problem);
    const lab_run *small_base = small ? record_find_run(small, "global") : NULL;
    int small_width = largest_tile(&lab->device);
    fact *gains = fact_group(&record->result, lab->estimating ? "estimated_gain" : "gain",
                             lab->estimating ? "Estimated gain over lab 3's kernel"
                                             : "Gain over lab 3's kernel");
    for (const lab_run *run = base->next; run; run = run->next) {
        if (!is_timed(run)) continue;
        const lab_run *small_run = small ? record_find_run(small, run->kernel) : NULL;
        fact *gain = fact_group(gains, run->kernel, NULL);
        double here = base->kernel_ms / run->kernel_ms;
        short_text there = format_short("%s", small_run ? "wrong" : "-");
        fact_number(gain, "at_this_size", NULL, here);
        if (is_timed(small_run) && is_timed(small_base)) {
            double ratio = small_base->kernel_ms / small_run->kernel_ms;
            fact_number(gain, "at_lab3_size", NULL, ratio);
            there = format_short("%.2fx", ratio);
        }
        fact_text(gains, NULL, run->kernel, "%6s at W = %d, %6.2fx at W = %zu",
                  small ? there.text : "-", small_width, here, problem.width);
    }
    if (small && !record_passed(small))
        record_add_run(record, "gain", "the ladder at lab 3's size")->verdict = verdict_failure(
            "A kernel is wrong at W = %d. Run --size %d to see how.", small_width, small_width);
    if (small) record_free(small);
}
