#include "solve.h"

#include <limits.h>
#include <math.h>
#include <omp.h>
#include <stdlib.h>

#include "describe.h"
#include "host.h"
#include "job.h"
#include "ladder.h"
#include "pattern/pattern.h"
#include "rungs.h"

enum { ONE_THREAD_SECONDS = 4, ALL_THREADS_SECONDS = 15, CONE_SECONDS = 10 };

/* Lays a pattern on `field`, so that every format becomes an array of the result's shape. */
static lab_verdict fit_file(life_pattern *file, life_size size, life_field *field) {
    if (file->array.layers && file->array.layers != (size_t)size.depth)
        return verdict_failure("The shape is wrong: the file has %zu layers, and the result %d.",
                               file->array.layers, size.depth);
    if (file->array.data)
        return check_shape(&file->array, (size_t)size.height * (size_t)size.depth,
                           (size_t)size.width);
    *field = field_empty(size, false);
    lab_error error;
    if (pattern_place(file, size, MOST_STATES, field->cells, NULL, &error))
        return (lab_verdict){.passed = true};
    return verdict_failure("The shape is wrong: the pattern is larger than the field of %s.",
                           format_size(size).text);
}

static void verify_file(const lab_session *lab, const life_answer *answer, life_pattern *file,
                        lab_record *record) {
    life_field field = {0};
    lab_verdict verdict = fit_file(file, answer->field.size, &field);
    fact_flag(&record->result, "wrong_shape", NULL, !verdict.passed);
    lab_array cells = field.cells ? field_array(field.size, field.cells, false) : file->array;
    lab_add_verify_run(lab, record)->verdict =
        verdict.passed ? check_cells(answer, &cells) : verdict;
    field_free(&field);
}

/* A run that may stop early is first tried on the device, to learn how long it is. */
static life_answer make_answer(const lab_session *lab, const life_problem *problem,
                               life_check check, lab_record *record) {
    if (lab->sampling) return (life_answer){problem, .outcome.generation = problem->generations};
    int threads = omp_get_max_threads();
    double seconds = cpu_seconds(problem, problem->generations);
    if (check == CHECK_AUTO && seconds > ONE_THREAD_SECONDS && watches_for_stops(problem))
        seconds = cpu_seconds(problem, generations_on_device(problem, lab->device.multiprocessors));
    if (check == CHECK_CONES || (check == CHECK_AUTO && seconds > ALL_THREADS_SECONDS * threads))
        return answer_by_cones(problem, lab->device.multiprocessors, CONE_SECONDS);
    if (seconds < ONE_THREAD_SECONDS) threads = 1;
    if (seconds > 60.0 * threads && !watches_for_stops(problem))
        notice("the CPU will take about %s.", format_seconds(seconds / threads).text);
    double start = host_clock_ms();
    life_answer answer = answer_on_cpu(problem, threads);
    record->cpu_ms = host_clock_ms() - start;
    record->baseline = threads == 1 ? "one plain C thread" : "plain C on all cores";
    return answer;
}

static bool outputs_can_hold(const life_options *options, const life_rule *rule, lab_error *error) {
    for (const char **path = options->outputs; *path; path++)
        if (!pattern_can_hold(*path, rule, error)) return false;
    return true;
}

typedef struct {
    const lab_session *lab;
    const life_options *options;
} room_context;

/* The host holds the start, the answer, and a result or the CPU's next generation. */
static bool has_room(const life_problem *problem, const void *context, lab_error *error) {
    const room_context *room = context;
    const lab_session *lab = room->lab;
    double least = INFINITY;
    for (const lab_rung *rung = life_ladder; rung->name; rung++)
        if (ladder_includes(lab, rung)) least = fmin(least, device_bytes(problem, rung));
    int fields = 3 + 2 * watches_for_stops(problem) + (problem->resize_count > 0);
    life_size size = largest_size(problem);
    return outputs_can_hold(room->options, &problem->rule, error) &&
           lab_has_room(
               lab, fields * (1.0 + has_ground(problem->rule.family)) * (double)count_cells(size),
               least, format_short("a field of %s", format_size(size).text).text, error);
}

static void save_start(const lab_session *lab, const life_problem *problem) {
    const life_field *start = &problem->start;
    lab_array array = field_array(start->size, start->cells, problem->rule.shape.solid);
    lab_save_input(lab, problem->variant, "field", &array);
    array.data = start->ground;
    if (start->ground) lab_save_input(lab, problem->variant, "activity", &array);
}

lab_record *solve_life(lab_session *lab, const life_options *options, int variant) {
    life_choices choices = choices_for(options, variant);
    life_problem problem;
    life_pattern file = {0};
    lab_error error;
    if (!problem_make(&choices, has_room, &(room_context){lab, options}, &problem, &error))
        die_of(&error);
    char *path = lab->verifying ? lab_path_for(lab->verify_path, problem.variant) : NULL;
    life_size last_size =
        problem.resize_count ? problem.resizes[problem.resize_count - 1].size : problem.start.size;
    if (path && !pattern_read(path, true, last_size, &file, &error)) die_of(&error);
    if (!watches_for_stops(&problem))
        ladder_warn_if_slow(
            lab, count_updates(&problem, problem.generations) * count_neighbours(&problem.rule) / 8,
            INT_MAX);

    lab_record *record = lab_new_record(lab, problem.variant);
    describe_problem(&problem, &choices, record);
    save_start(lab, &problem);
    life_answer answer = make_answer(lab, &problem, options->check, record);
    if (!lab->sampling) describe_answer(&answer, record);
    if (!path) {
        run_ladder(lab, &answer, options->names_kernels, record);
    } else {
        verify_file(lab, &answer, &file, record);
        if (lab->report_path)
            describe_picture(&problem.rule, &answer.field, "The CPU's field", record);
    }
    free(path);
    free_choices(&choices);
    pattern_free(&file);
    answer_free(&answer);
    field_free(&problem.start);
    return record;
}

void check_every_variant(const lab_session *lab, const life_options *options) {
    for (int variant = lab->first_variant; variant <= lab->last_variant; variant++) {
        life_choices choices = choices_for(options, variant);
        life_problem problem;
        lab_error error;
        if (!choices.input && !(problem_plan(&choices, &problem, &error) &&
                                outputs_can_hold(options, &problem.rule, &error)))
            die_of(&error);
        free_choices(&choices);
    }
}
