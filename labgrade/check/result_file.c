#include "result_file.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "choices.h"
#include "fields.h"

/* A longer file holds too much to be guessed. */
enum { MOST_GUESSED_BYTES = 200, OTHER_SEEDS = 2 };

/* How far %.9g and %g may move a value, as shares of it. */
static const double NINE_DIGITS = 1e-8, SIX_DIGITS = 1e-6;

sketch sketch_file(const char *path) {
    sketch sums = {0};
    lab_array array;
    lab_error error;
    if (!array_read_shaped(NULL, path, (array_request){ARRAY_F64, WANT_LAYERS, false},
                           (array_shape){.is_quiet = true}, &array, &error))
        return sums;
    sums = array_sketch(&array);
    free(array.data);
    return sums;
}

static lab_answer verify(const lab_task *task, const char *path, const char *method) {
    process_plan plan = judge_plan(task, task->seed);
    words_split(&plan.command, method);
    words_split(&plan.command, task->result_flags);
    words_add(&plan.command, textf("--verify=%s", path));
    return judge_run(plan);
}

/* As result_fits, but a grade rests on it. */
static bool surely_fits(const lab_task *task, const char *path) {
    lab_answer answer = verify(task, path, task->lab->quick_verify);
    if (answer.status != EXIT_BAD_INPUT) require_verdict(answer);
    return answer.status == EXIT_AGREES;
}

bool result_fits(const lab_task *task, const char *path) {
    return verify(task, path, task->lab->quick_verify).status == EXIT_AGREES;
}

bool result_has_shape(const lab_task *task, const char *path) {
    return has_right_shape(verify(task, path, task->lab->quick_verify));
}

typedef struct {
    lab_task task;
    const char *path;
} claim;

static bool is_right_with(const char *flags, void *context) {
    claim other = *(const claim *)context;
    other.task.result_flags = flags;
    return surely_fits(&other.task, other.path);
}

/* A value that is right whatever the inputs were, such as the end of their range, shows no work. */
static bool fits_any_inputs(lab_task task, const char *path) {
    struct stat about;
    if (!task.lab->has_seeded_result || task.lab->reads_patterns || stat(path, &about) != 0 ||
        about.st_size > MOST_GUESSED_BYTES)
        return false;
    for (int i = 0; i < OTHER_SEEDS; i++) {
        task.seed++;
        if (!surely_fits(&task, path)) return false;
    }
    return true;
}

/* A file passes with the digits that it shows. That is too kind if it shows so few. */
static void refuse_a_guess(const lab_task *task, const char *path, lab_answer answer,
                           outcome *result) {
    const char *error_field = find_field(find_field(answer.json, "runs"), "error");
    double size = 0, error = error_field ? strtod(error_field, NULL) : 0;
    for (int i = 0; i < SKETCH_VALUES; i++) size += result->sketch.sums[i];
    if (error <= NINE_DIGITS * size || !fits_any_inputs(*task, path)) return;
    result->stages[STAGE_RESULTS] = (stage){
        FAILED, "the result could be a guess: it is not exact, and fits other inputs just as well",
        textf("It is %s away from the right value. Print it with %%.9g, or write .npy.",
              format_figure(error).text)};
    result->mistake = "a result that could be a guess";
    if (error <= SIX_DIGITS * size)
        leave_for_a_person(result,
                           "Its result is a guess, or is right and printed with six digits.");
}

outcome check_result_file(const lab_task *given, const check_setup *setup, handed_files handed) {
    const char *path = handed.files->path;
    const graded_lab *lab = given->lab;
    outcome result = {0};
    lab_task task = *given;
    task.result_flags =
        settle_choices(given, setup, handed, is_right_with, &(claim){task, path}, &result);
    lab_answer answer = verify(&task, path, lab->quick_verify);
    /* The quick method covers every element, but cannot say which is wrong. */
    if (answer.status == EXIT_WRONG && lab->exact_verify)
        answer = verify(&task, path, lab->exact_verify);

    result.has_shape = has_right_shape(answer);
    result.sketch = read_sketch(answer);
    stage *results = &result.stages[STAGE_RESULTS];
    const char *mention = strstr(answer.message, printable(path));
    if (answer.status == EXIT_BAD_INPUT && mention) {
        *results = (stage){FAILED, "the file cannot be read as a result",
                           textf("%s%s", handed.files->name, mention + strlen(printable(path)))};
        result.mistake = "a result file that cannot be read";
        return result;
    }
    require_verdict(answer);
    bool is_right = answer.status == EXIT_AGREES;
    *results = (stage){
        is_right ? PASSED : FAILED,
        textf("the result file is %s for %s", is_right ? "right" : "wrong", describe_task(&task)),
        answer.message};
    if (is_right) refuse_a_guess(&task, path, answer, &result);
    else
        result.mistake =
            result.has_shape ? "a wrong result file" : "a result file of another shape";
    return result;
}
