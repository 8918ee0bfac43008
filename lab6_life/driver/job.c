#include "job.h"

#include "describe.h"
#include "ladder.h"
#include "pattern/pattern.h"
#include "rungs.h"

/* Several seconds of `textbook` on an H100, in neighbours counted. */
static const double PATIENCE_WITH_BYTES = 8e12;

typedef struct {
    const lab_session *lab;
    const life_answer *answer;
    bool is_patient;
    life_simulation simulation;
    life_outcome outcome;
    life_field field;
} life_job;

double device_bytes(const life_problem *problem, const lab_rung *rung) {
    return simulation_bytes(problem, rung->code, largest_size(problem));
}

/* The rungs keep the field in different ways, so each opens a simulation of its own. */
static char *obstacle(void *context, const lab_rung *rung) {
    life_job *job = context;
    const lab_session *lab = job->lab;
    const life_problem *problem = job->answer->problem;
    const life_rung *code = rung->code;
    double work =
        count_updates(problem, job->answer->outcome.generation) * count_neighbours(&problem->rule);
    if (!code->packs_bits && work > PATIENCE_WITH_BYTES && !job->is_patient)
        return text_format("too slow at this size to run unasked; name it with --kernel");
    simulation_close(&job->simulation);
    lab_error error;
    if (!lab_has_room(lab, 0, device_bytes(problem, rung), "it", &error))
        return text_format("%s", error.message);
    simulation_open(&job->simulation, problem, rung->code, problem->start.size,
                    lab->device.multiprocessors);
    return NULL;
}

static void upload(void *context, const lab_rung *rung) {
    (void)rung;
    life_job *job = context;
    simulation_load(&job->simulation, &job->answer->problem->start);
}

static void poison(void *context, const lab_rung *rung) {
    (void)rung;
    const life_call *call = &((const life_job *)context)->simulation.call;
    device_poison(call->d_next, gpu_field_bytes(call->cells));
}

static int launch(void *context, const lab_rung *rung) {
    (void)rung;
    life_job *job = context;
    job->outcome = simulation_run(&job->simulation, job->answer->problem->generations);
    return 0;
}

static void download(void *context, const lab_rung *rung) {
    (void)rung;
    life_job *job = context;
    simulation_store(&job->simulation, &job->field);
}

static lab_verdict check(void *context, const lab_rung *rung) {
    (void)rung;
    const life_job *job = context;
    return check_result(job->answer, &job->field, job->outcome);
}

static void write_field(FILE *out, const char *path, void *context) {
    const life_job *job = context;
    const life_problem *problem = job->answer->problem;
    pattern_write(out, path, problem->variant, &problem->rule, problem->torus, &job->field);
}

void run_ladder(const lab_session *lab, const life_answer *answer, bool is_patient,
                lab_record *record) {
    const life_problem *problem = answer->problem;
    life_job job = {.lab = lab, .answer = answer, .is_patient = is_patient};
    record->rate_unit = "Gcells/s";
    record->rate_key = "gcells_per_s";
    ladder_run(lab,
               &(lab_job){.context = &job,
                          .obstacle = obstacle,
                          .upload = upload,
                          .poison = poison,
                          .launch = launch,
                          .download = download,
                          .check = check,
                          .overwrites_inputs = true,
                          .work = 1e-6 * count_updates(problem, answer->outcome.generation)},
               record);
    simulation_close(&job.simulation);
    if (job.field.cells && lab->report_path && !lab->sampling)
        describe_picture(&problem->rule, &job.field, "The last kernel's field", record);
    lab_array cells = field_array(job.field.size, job.field.cells, problem->rule.shape.solid);
    lab_save_outputs(lab, record, &cells, write_field, &job);
    field_free(&job.field);
}
