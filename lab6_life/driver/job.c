#include "job.h"

#include "describe.h"
#include "ladder.h"
#include "pattern.h"
#include "rungs.h"

static const double PATIENCE_WITH_BYTES = 8e12;

typedef struct {
    const lab_session *lab;
    const life_answer *answer;
    life_world world;
    life_outcome outcome;
    life_field field;
} life_job;

double device_bytes(const life_problem *problem, const lab_rung *rung) {
    return world_bytes(problem, method_for(rung->code, &problem->game), largest_size(problem));
}

/* The rungs keep the field in different ways, so each opens a world of its own. */
static char *obstacle(void *context, const lab_rung *rung) {
    life_job *job = context;
    const lab_session *lab = job->lab;
    const life_problem *problem = job->answer->problem;
    life_method method = method_for(rung->code, &problem->game);
    if (!method.step) return text_format("a bit a cell holds only two states on 8 neighbours");
    double work = count_updates(problem, job->answer->outcome.generation) *
                  count_neighbours(&problem->game.rule);
    if (method.layout == LAYOUT_BYTES && work > PATIENCE_WITH_BYTES &&
        !flag_text(&lab->flags, "kernel"))
        return text_format("too slow at this size to run unasked; name it with --kernel");
    world_close(&job->world);
    lab_error error;
    if (!lab_has_room(lab, 0, device_bytes(problem, rung), "it", &error))
        return text_format("%s", error.message);
    world_open(&job->world, problem, rung->code, problem->start.size, lab->device.multiprocessors);
    return NULL;
}

static void upload(void *context, const lab_rung *rung) {
    (void)rung;
    life_job *job = context;
    world_load(&job->world, &job->answer->problem->start);
}

static void poison(void *context, const lab_rung *rung) {
    (void)rung;
    const life_call *call = &((const life_job *)context)->world.call;
    device_poison(call->d_next, plane_bytes(call->cells));
}

static int launch(void *context, const lab_rung *rung) {
    (void)rung;
    life_job *job = context;
    job->outcome = world_run(&job->world, job->answer->problem->generations);
    return 0;
}

static void download(void *context, const lab_rung *rung) {
    (void)rung;
    life_job *job = context;
    world_store(&job->world, &job->field);
}

static lab_verdict check(void *context, const lab_rung *rung) {
    (void)rung;
    const life_job *job = context;
    return check_result(job->answer, &job->field, job->outcome);
}

static void write_field(FILE *out, const char *path, void *context) {
    const life_job *job = context;
    pattern_write(out, path, job->answer->problem, &job->field);
}

void run_ladder(const lab_session *lab, const life_answer *answer, lab_record *record) {
    const life_problem *problem = answer->problem;
    life_job job = {.lab = lab, .answer = answer};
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
    world_close(&job.world);
    if (job.field.cells && flag_text(&lab->flags, "report"))
        describe_picture(&problem->game, &job.field, "The last kernel's field", record);
    lab_array cells = field_array(job.field.size, job.field.cells, problem->game.rule.solid);
    lab_save_outputs(lab, record, &cells, write_field, &job);
    field_free(&job.field);
}
