#include "whole_program.h"

#include <unistd.h>

#include "findings.h"

static stage check_main(solution *source, outcome *result) {
    build_result built = solution_build(source, BUILD_CHECKER);
    if (built.stage.state != PASSED)
        return (stage){NOT_RUN, "it does not build under the checker", built.stage.detail};
    trial_result run = run_main(&(runner){source, .kind = BUILD_CHECKER});
    add_checker_findings(result, source, &run);
    if (run.faults) return (stage){FAILED, describe_fault(source, &run), run.checker_text};
    if (run.report.ending != WORKER_EXITED)
        return (stage){NOT_RUN, textf("under the checker it %s", run.what), run.printed};
    return (stage){
        PASSED, run.checker_text ? "no fault, but see its warnings" : "no race and no bad access",
        run.checker_text};
}

void run_whole_program(solution *source, build_kind kind, outcome *result) {
    int lock = kind == BUILD_GPU ? lock_gpu(&source->setup->card) : -1;
    trial_result run = run_main(&(runner){source, .kind = kind});
    if (lock >= 0) close(lock);
    stage *stages = result->stages;
    stages[STAGE_RESULTS] =
        (stage){NOT_RUN, textf("a whole program, which %s: it is left for a person", run.what),
                textf("It ran with no arguments and no input, and could write no file. %s%s",
                      *run.printed ? "Its output:\n" : "It printed nothing.", run.printed)};
    stages[STAGE_CHECKER] = check_main(source, result);
    stages[STAGE_METHOD] = stages[STAGE_SPEED] = (stage){NOT_RUN, NULL, NULL};
    result->progress = 0, result->progress_reason = NULL;
    leave_for_a_person(result, "It is a whole program, whose results labgrade cannot judge.");
}
