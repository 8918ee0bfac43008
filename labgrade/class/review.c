/* What needs a person, and how likely it is that they would give another grade. */
#include <math.h>
#include <string.h>

#include "grading.h"

static const double CERTAIN = 1, VERY_LIKELY = 0.9, LIKELY = 0.7, POSSIBLE = 0.5, UNLIKELY = 0.3;

static void doubt(submission *work, double how_much, const char *text) {
    add_concern(work, (concern){.text = text, .doubt = how_much});
}

static void doubt_the_outcome(submission *work, const attempt *tried) {
    const outcome *result = &tried->result;
    for (const outcome_flag *flag = result->flags; flag < result->flags + result->flag_count;
         flag++)
        add_concern(work, (concern){flag->text, flag->doubt, .is_flag = true});
    if (tried->copy_note)
        add_concern(work, (concern){tried->copy_note, VERY_LIKELY, .is_flag = true});
    if (tried->late.doubt) doubt(work, POSSIBLE, tried->late.doubt);
    if (isnan(tried->points) || outcome_passed(result)) return;
    if (tried->passed_before)
        doubt(work, LIKELY, "This file passed in an earlier run, and fails now.");
    if (result->stages[STAGE_BUILD].state == FAILED)
        doubt(work, UNLIKELY, "It does not build, so nothing in it could earn points.");
    else if (!result->is_source && !result->has_shape && tried->content)
        doubt(work, POSSIBLE, textf("%s does not have the shape of a result.", tried->name));
}

static void doubt_the_choice(const grading *run, submission *work) {
    const attempt *counted = work->counted;
    EACH_ATTEMPT(other, work) {
        if (other->outdated && !run->rules.counts_best) continue;
        if (other->fault && (other != counted || has_outcome(other)))
            doubt(work, VERY_LIKELY,
                  textf("%s could not be graded%s: %s", other->name,
                        has_outcome(other) ? " again, so its earlier outcome stands" : "",
                        other->fault));
        if (other == counted) continue;
        if (other->points > counted->points)
            doubt(work, LIKELY,
                  textf("%s%s would earn %s, but %s counts.", other->is_kept ? "An earlier " : "",
                        other->name, format_points(other->points), counted->name));
        else if (other->result.needs_person && counted->points < full_points(&run->rules))
            doubt(work, POSSIBLE,
                  textf("There is also %s, which only a person can judge.", other->name));
    }
    for (size_t i = 0; i < work->duplicates.count && work->status == STATUS_FAILED; i++)
        if (is_source(work->duplicates.words[i]))
            doubt(work, POSSIBLE,
                  textf("%s fails, and %s has a solve too, but was not run.", counted->name,
                        work->duplicates.words[i]));
    size_t unused = work->unused.count;
    if (unused)
        doubt(work, LIKELY,
              textf("%s%s came apart from the work that counts, and changed nothing. A header must "
                    "be given together with its source.",
                    work->unused.words[0], unused > 1 ? textf(" and %zu more", unused - 1) : ""));
    EACH_STRAY(file, run)
    if (could_own(work, file))
        doubt(work, LIKELY, textf("%s was not graded: %s.", file->name, file->reason));
}

/* Something set by hand is about the work that counted when labgrade first saw it. */
static void doubt_the_override(grading *run, submission *work) {
    const override *by_hand = &work->by_hand;
    const char *id = work->counted ? work->counted->id : "",
               *text = textf("%g %d %d %s", by_hand->points, by_hand->is_excused,
                             by_hand->is_accepted, by_hand->comment);
    for (size_t i = 0; work->counted && i < work->unused.count; i++)
        id = fingerprint(work->unused.words[i], hash_text(0, id));
    if (!is_set_by_hand(work) && !by_hand->is_accepted) work->hand_text = work->hand_attempt = NULL;
    else if (!work->hand_text || strcmp(work->hand_text, text) != 0 || !work->hand_attempt)
        work->hand_text = text, work->hand_attempt = id;
    else if (strcmp(work->hand_attempt, id) != 0)
        doubt(work, VERY_LIKELY,
              "Other work has come since this row of overrides.csv was written. The row stands. "
              "Change its points or its comment once you have looked.");
    work->is_settled =
        work->hand_attempt && strcmp(work->hand_attempt, id) == 0 && !work->is_pending;
    if (by_hand->points > full_points(&run->rules))
        words_add(&run->notes, textf("The grade set by hand for %s is above the full %g points.",
                                     work->who->handle, full_points(&run->rules)));
}

static void doubt_the_grade(submission *work) {
    bool has_files = work->others.count || work->was_graded_before;
    if (work->status == STATUS_UNGRADED || (work->is_pending && has_files))
        doubt(work, CERTAIN, textf("There is no grade: %s", work->summary));
    const attempt *counted = work->counted;
    if (work->on_platform && !is_set_by_hand(work) && counted && !isnan(counted->points) &&
        work->status != STATUS_EXCUSED)
        doubt(work, LIKELY,
              textf("The platform has the grade %s, which labgrade did not give, so it stands. "
                    "labgrade would give %s. --overwrite replaces it.",
                    work->on_platform, format_points(counted->points)));
}

static const char *named(const char *names, size_t count, const submission *work) {
    enum { MOST_NAMED = 8 };
    if (count > MOST_NAMED) return names;
    return textf("%s%s%s", names, count ? ", " : "",
                 count < MOST_NAMED ? work->who->handle : "...");
}

static void note_the_class(grading *run) {
    size_t unknown = 0, excused = 0;
    const char *unknown_names = "", *excused_names = "";
    EACH_SUBMISSION(work, run) {
        if (work->counted && work->counted->late.is_unknown && !is_set_by_hand(work))
            unknown_names = named(unknown_names, unknown++, work);
        if (work->by_hand.is_excused) excused_names = named(excused_names, excused++, work);
    }
    if (unknown)
        words_add(&run->notes,
                  textf("The time of %zu submission%s is not known, so no penalty is applied (%s). "
                        "--worksheet, --times and overrides.csv can give it.",
                        unknown, unknown == 1 ? "" : "s", unknown_names));
    if (excused && run->class.from == PLATFORM_MOODLE)
        words_add(&run->notes, textf("Moodle cannot import an excuse. Mark the grade as excluded "
                                     "there for %s.",
                                     excused_names));
}

void find_concerns(grading *run) {
    EACH_SUBMISSION(work, run) {
        doubt_the_grade(work);
        if (work->counted) doubt_the_outcome(work, work->counted), doubt_the_choice(run, work);
        doubt_the_override(run, work);
    }
    note_the_class(run);
}
