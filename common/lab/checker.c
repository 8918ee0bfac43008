/* A lab's use of the emulator's checker, under --sanitize, --profile and --estimate. */
#include <stdlib.h>

#include "../../cuemu/checker/embedding.h"
#include "lab.h"
#include "text.h"

bool lab_has_checker(void) { return cuemu_embed != NULL; }

void lab_start_checker(const lab_session *lab) {
    cuemu_profile_settings settings = {.estimate = lab->estimating,
                                       .sample = lab->sampling,
                                       .page = lab->report_path != NULL,
                                       .card = lab->card};
    cuemu_embed_estimates(lab->sanitize, lab->profile, &settings);
    if (lab->estimating) device_use_estimates(cuemu_estimated_clock_ms);
}

static void attach(cuemu_report report, lab_run *run) {
    run->checker_json = report.json;
    run->pictures = report.html;
    run->limit = report.limit;
    if (report.faults == 0) {
        run->notes = *report.text ? text_format("%s", report.text) : NULL;
    } else {
        /* After a launch that was cut short, the wrong values say nothing. */
        char *values = run->verdict.mismatch;
        run->verdict.passed = false;
        run->verdict.mismatch = text_format("The checker found %d fault%s.\n%s%s", report.faults,
                                            report.faults == 1 ? "" : "s", report.text,
                                            values && !report.ended_a_launch ? values : "");
        free(values);
    }
    free(report.text);
}

void lab_take_findings(lab_run *run) {
    if (lab_has_checker()) attach(cuemu_take_report(), run);
}

void lab_take_other_findings(lab_record *record) {
    if (!lab_has_checker()) return;
    cuemu_report report = cuemu_take_report();
    if (report.faults || report.warnings) {
        lab_run *run = record_add_run(record, "others", "the kernels outside the ladder");
        run->verdict.passed = true;
        attach(report, run);
    } else {
        free(report.text);
        free(report.json);
        free(report.html);
    }
}
