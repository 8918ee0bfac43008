/* The comparison, and the ladder runner's use of it. */
#include <math.h>
#include <stdlib.h>

#include "../../unit.h"
#include "ladder.h"

static bool passes(double actual, double expected, double tolerance, array_digits digits) {
    lab_check check = check_begin(1, 1, digits);
    check_value(&check, 0, actual, expected, tolerance);
    lab_verdict verdict = check_end(&check, NULL);
    assert_true(verdict.passed == !verdict.mismatch);
    free(verdict.mismatch);
    return verdict.passed;
}

TEST(the_tolerance_is_a_sharp_edge) {
    array_digits exact = {0};
    assert_true(passes(1.5, 1, 0.5, exact));
    assert_false(passes(nextafter(1.5, 2), 1, 0.5, exact));
    assert_true(passes(0, 0, 0, exact));
    assert_false(passes(NAN, 1, INFINITY, exact));
    assert_false(passes(INFINITY, 1, INFINITY, exact));
}

TEST(printed_digits_are_allowed_for) {
    assert_true(passes(3.142, 3.14159, 0, (array_digits){4, -3}));
    assert_false(passes(3.143, 3.14159, 0, (array_digits){4, -3}));
    assert_false(passes(3.1, 3.14159, 0, (array_digits){2, -1})); /* too few to trust */
    assert_true(passes(3, 3, 0, (array_digits){1, 0}));           /* but exact needs no more */
}

/* A rung that is right for its first `good_runs` runs. */
typedef struct {
    int runs, poisoned, good_runs;
} fake;

static void idle(void *context, const lab_rung *rung) { (void)context, (void)rung; }

static void poison(void *context, const lab_rung *rung) {
    (void)rung;
    ((fake *)context)->poisoned++;
}

static int launch(void *context, const lab_rung *rung) {
    (void)rung;
    ((fake *)context)->runs++;
    return 0;
}

static lab_verdict check(void *context, const lab_rung *rung) {
    (void)rung;
    const fake *f = context;
    return f->runs <= f->good_runs ? (lab_verdict){.passed = true} : verdict_failure("wrong");
}

static char *always_skip(void *context, const lab_rung *rung) {
    (void)context;
    return strdup(rung->name);
}

static bool ladder_passes(fake *f, char *(*obstacle)(void *, const lab_rung *)) {
    static const lab_rung ladder[] = {{.name = "only"}, {0}};
    static const lab_info info = {.name = "test", .ladder = ladder};
    assert_int_equal(device_open(0).status, 0);
    lab_session lab = {.info = &info, .rungs = 1, .repeat = 3};
    lab_record *record = lab_new_record(&lab, -1);
    ladder_run(&lab,
               &(lab_job){.context = f,
                          .obstacle = obstacle,
                          .upload = idle,
                          .poison = poison,
                          .launch = launch,
                          .download = idle,
                          .check = check,
                          .work = 1},
               record);
    bool passed = record_passed(record);
    record_free(record);
    return passed;
}

TEST(every_run_is_poisoned_and_the_last_is_checked) {
    fake sound = {.good_runs = 4}, flaky = {.good_runs = 3}, wrong = {0};
    assert_true(ladder_passes(&sound, NULL));
    assert_true(sound.runs == 4 && sound.poisoned == 4);
    assert_false(ladder_passes(&flaky, NULL));
    assert_false(ladder_passes(&wrong, NULL));
    assert_int_equal(wrong.runs, 1);
}

TEST(a_skip_is_not_a_pass) { assert_false(ladder_passes(&(fake){.good_runs = 9}, always_skip)); }

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_tolerance_is_a_sharp_edge),
        cmocka_unit_test(printed_digits_are_allowed_for),
        cmocka_unit_test(every_run_is_poisoned_and_the_last_is_checked),
        cmocka_unit_test(a_skip_is_not_a_pass)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
