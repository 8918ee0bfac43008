#include "result_file.h"

#include <stdlib.h>
#include <string.h>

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

bool result_fits(const lab_task *task, const char *path) {
    return verify(task, path, task->lab->quick_verify).status == EXIT_AGREES;
}

bool result_has_shape(const lab_task *task, const char *path) {
    return has_right_shape(verify(task, path, task->lab->quick_verify));
}

outcome check_result_file(const lab_task *task, handed_files handed) {
    const char *path = handed.files->path, *name = handed.files->name;
    const graded_lab *lab = task->lab;
    lab_answer answer = verify(task, path, lab->quick_verify);
    /* The quick method covers every element, but cannot say which is wrong. */
    if (answer.status == EXIT_WRONG && lab->exact_verify)
        answer = verify(task, path, lab->exact_verify);

    outcome result = {.has_shape = has_right_shape(answer), .sketch = read_sketch(answer)};
    stage *results = &result.stages[STAGE_RESULTS];
    const char *mention = strstr(answer.message, printable(path));
    if (answer.status == EXIT_BAD_INPUT && mention) {
        *results = (stage){FAILED, "the file cannot be read as a result",
                           textf("%s%s", name, mention + strlen(printable(path)))};
        return result;
    }
    require_verdict(answer);
    bool is_right = answer.status == EXIT_AGREES;
    *results = (stage){
        is_right ? PASSED : FAILED,
        textf("the result file is %s for %s", is_right ? "right" : "wrong", describe_task(task)),
        answer.message};
    return result;
}
