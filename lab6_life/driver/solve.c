#include "solve.h"

#include <limits.h>
#include <math.h>
#include <omp.h>
#include <stdlib.h>

#include "describe.h"
#include "host.h"
#include "job.h"
#include "ladder.h"
#include "options.h"
#include "pattern/pattern.h"
#include "rungs.h"

enum { CHECK_AUTO, CHECK_WHOLE, CHECK_CONES };
enum { ONE_THREAD_SECONDS = 4, ALL_THREADS_SECONDS = 15, CONE_SECONDS = 10 };

static lab_verdict check_file(const life_answer *answer, life_pattern *file) {
    life_size size = answer->field.size;
    if (file->array.data) {
        if (file->array.layers && file->array.layers != (size_t)size.depth)
            return verdict_failure(
                "The shape is wrong: the file has %zu layers, and the result %d.",
                file->array.layers, size.depth);
        lab_verdict shape =
            check_shape(&file->array, (size_t)size.height * (size_t)size.depth, (size_t)size.width);
        return shape.passed ? check_cells(answer, &file->array) : shape;
    }
    life_field field = field_empty(size, false);
    lab_array cells = field_array(size, field.cells, false);
    lab_error error;
    lab_verdict verdict =
        pattern_place(file, size, MOST_STATES, field.cells, NULL, &error)
            ? check_cells(answer, &cells)
            : verdict_failure("The shape is wrong: the pattern is larger than the field of %s.",
                              format_size(size).text);
    field_free(&field);
    return verdict;
}

static int chosen_check(const lab_session *lab) {
    static const char *const checks[] = {"auto", "whole", "cones", NULL};
    return flag_choice(&lab->flags, "check", checks, CHECK_AUTO);
}

/* A run that may stop early is first tried on the device, to learn how long it is. */
static life_answer make_answer(const lab_session *lab, const life_problem *problem,
                               lab_record *record) {
    int threads = omp_get_max_threads(), check = lab->verifying ? CHECK_WHOLE : chosen_check(lab);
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

static bool outputs_can_hold(const lab_session *lab, const life_rule *rule, lab_error *error) {
    const char *path;
    for (int n = 0; (path = flag_nth(&lab->flags, "output", n)); n++)
        if (!pattern_can_hold(path, rule, error)) return false;
    return true;
}

/* The host holds the start, the answer, and a result or the CPU's next generation. */
static bool has_room(const life_problem *problem, const void *context, lab_error *error) {
    const lab_session *lab = context;
    double least = INFINITY;
    for (const lab_rung *rung = life_ladder; rung->name; rung++)
        if (ladder_includes(lab, rung)) least = fmin(least, device_bytes(problem, rung));
    int fields = 3 + 2 * watches_for_stops(problem) + (problem->resize_count > 0);
    life_size size = largest_size(problem);
    return outputs_can_hold(lab, &problem->rule, error) &&
           lab_has_room(lab,
                        fields * (1.0 + has_ground(&problem->rule)) * (double)count_cells(size),
                        least, format_short("a field of %s", format_size(size).text).text, error);
}

static void save_start(const lab_session *lab, const life_problem *problem) {
    const life_field *start = &problem->start;
    lab_array array = field_array(start->size, start->cells, problem->rule.solid);
    lab_save_input(lab, problem->variant, "field", &array);
    array.data = start->ground;
    if (start->ground) lab_save_input(lab, problem->variant, "activity", &array);
}

lab_record *solve_life(lab_session *lab, const life_choices *choices) {
    life_problem problem;
    life_pattern file = {0};
    lab_error error;
    if (!problem_make(choices, has_room, lab, &problem, &error)) die_of(&error);
    char *path =
        lab->verifying ? lab_path_for(flag_text(&lab->flags, "verify"), problem.variant) : NULL;
    if (path && !pattern_read(path, true, &file, &error)) die_of(&error);
    if (!watches_for_stops(&problem))
        ladder_warn_if_slow(
            lab, count_updates(&problem, problem.generations) * count_neighbours(&problem.rule) / 8,
            INT_MAX);

    lab_record *record = lab_new_record(lab, problem.variant);
    describe_problem(&problem, choices, record);
    save_start(lab, &problem);
    life_answer answer = make_answer(lab, &problem, record);
    describe_answer(&answer, record);
    if (!path) {
        run_ladder(lab, &answer, record);
    } else {
        lab_add_verify_run(lab, record)->verdict = check_file(&answer, &file);
        if (flag_text(&lab->flags, "report"))
            describe_picture(&problem.rule, &answer.field, "The CPU's field", record);
    }
    free(path);
    pattern_free(&file);
    answer_free(&answer);
    field_free(&problem.start);
    return record;
}

void check_life_flags(const lab_session *lab) {
    if (chosen_check(lab) == CHECK_CONES && lab->verifying)
        die(EXIT_BAD_INPUT, "--check cones needs the device, and --verify runs no kernel.");
    for (int variant = lab->first_variant; variant <= lab->last_variant; variant++) {
        life_choices choices = read_choices(lab, variant);
        life_problem problem;
        lab_error error;
        if (!choices.input && !(problem_plan(&choices, &problem, &error) &&
                                outputs_can_hold(lab, &problem.rule, &error)))
            die_of(&error);
        free_choices(&choices);
    }
}
