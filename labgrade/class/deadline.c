/* Whether work is late, and what that costs. What is not known costs nothing. */
#include <math.h>

#include "grading.h"

int64_t due_time(const rubric *rules, const override *by_hand) {
    return by_hand->due ? by_hand->due : rules->due.seconds;
}

static void cap_penalty(const rubric *rules, lateness *late, double percent) {
    late->is_late = true;
    late->penalty = fmin(percent, rules->late_limit);
}

/* Work that is due at 23:59 is on time until midnight. */
static void judge_by_the_clock(const rubric *rules, time_mark mark, lateness *late) {
    int64_t over = (late->submitted / MINUTE - late->due / MINUTE) * MINUTE;
    late->words = "on time";
    if ((double)over <= rules->grace * MINUTE) return;
    int days = (int)ceil((double)over / DAY);
    /* The day on which the clocks go back has 25 hours. */
    days -= late->submitted / MINUTE <=
            days_after((moment){late->due, rules->due.zone}, days - 1) / MINUTE;
    cap_penalty(rules, late, rules->late_penalty + rules->late_per_day * days);
    late->words = textf("late by %s", format_duration(over));
    if (mark == MARKED_ON_TIME && late->penalty > 0)
        late->doubt = "It is late by the rubric's due time, but the platform does not call it "
                      "late. If there is an extension there, enter it here too.";
}

static void judge_by_the_mark(const rubric *rules, const override *by_hand, lateness *late) {
    if (by_hand->due) {
        late->words = "after the class's due time, but there is an extension";
        late->doubt = "It is marked late, and its time is not known, so it is taken to be within "
                      "the extension.";
        return;
    }
    cap_penalty(rules, late, rules->late_penalty);
    late->words = "late";
    if (rules->late_per_day > 0)
        late->doubt = "It is marked late, but its time is not known, so no days are counted.";
    else if (rules->grace > 0 && late->penalty > 0)
        late->doubt =
            "It is marked late, but its time is not known, and could be within the grace.";
}

lateness judge_lateness(const rubric *rules, const override *by_hand, int64_t submitted,
                        time_mark mark) {
    lateness late = {.due = due_time(rules, by_hand), .submitted = submitted};
    if (late.due && submitted) judge_by_the_clock(rules, mark, &late);
    else if (mark >= MARKED_LATE) judge_by_the_mark(rules, by_hand, &late);
    else if (late.due && mark == MARKED_ON_TIME) late.words = "on time";
    else if ((late.is_unknown = late.due != 0)) late.words = "not known, so there is no penalty";
    return late;
}
