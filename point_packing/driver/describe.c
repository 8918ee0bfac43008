#include "describe.h"

#include <inttypes.h>
#include <math.h>

#include "best_known.h"
#include "drawing.h"
#include "plot.h"
#include "reference.h"
#include "text.h"

enum { SAMPLES = 64 };

static const double REACHED = 1e-9, LEAST_SHOWN = 1e-12;

void describe_packing(const double *xy, int points, bool pictured, lab_record *record) {
    fact *result = &record->result;
    double distance = least_distance(xy, points), known = best_known(points),
           gap = known - distance;
    fact_show_as(fact_number(result, "min_distance", "least distance", distance),
                 "%.15f, recomputed on the CPU", distance);
    fact *best = fact_number(result, "best_known", "best known", known);
    if (isnan(known)) fact_show_as(best, "the table ends at 100 points");
    else if (fabs(gap) <= REACHED) fact_show_as(best, "%.15f, reached to within 1e-9", known);
    else fact_show_as(best, "%.15f, which is %.2g %s", known, fabs(gap), gap > 0 ? "more" : "less");
    fact_number(result, "gap", NULL, gap);
    packing_contacts found = count_contacts(xy, points);
    fact_show_as(fact_whole(result, "contacts", "contacts", found.contacts),
                 "%d; circles that touch no other: %d", found.contacts, found.rattlers);
    fact_whole(result, "rattlers", NULL, found.rattlers);
    fact *list = fact_list(result, "points", NULL);
    for (int i = 0; i < points; i++) fact_pair(list, NULL, xy[2 * i], xy[2 * i + 1]);
    if (!pictured) return;
    FILE *png = text_open(&record->picture, &record->picture_bytes);
    draw_packing(png, ".png", xy, points);
    text_close(png);
    record->caption =
        text_format("The points lie in the inner square. Red lines join the pairs at the least "
                    "distance, and orange circles touch no other.");
}

/* NaN before the search had a result, and after it ended. */
static double best_at(const packing_run *run, double ms, double previous_ms) {
    double best = NAN;
    for (size_t i = 0; i < run->gain_count && run->gains[i].ms <= ms; i++)
        best = run->gains[i].distance;
    return previous_ms < run->total_ms ? best : NAN;
}

static void plot_progress(const packing_run *runs, int count, lab_record *record) {
    double goal = best_known(runs[0].task.points), last_ms = 0.02, first_ms = INFINITY, found = 0;
    for (int r = 0; r < count; r++) {
        last_ms = fmax(last_ms, runs[r].total_ms);
        first_ms = fmin(first_ms, fmax(0.01, runs[r].total_ms / 1000));
        found = fmax(found, runs[r].distance);
    }
    double ms[SAMPLES], gaps[MOST_RUNS][SAMPLES];
    plot_line lines[MOST_RUNS];
    for (int i = 0; i < SAMPLES; i++)
        ms[i] = last_ms * pow(first_ms / last_ms, 1 - i / (SAMPLES - 1.0));
    for (int r = 0; r < count; r++) {
        lines[r] = (plot_line){runs[r].name, gaps[r]};
        for (int i = 0; i < SAMPLES; i++) {
            double gap = (isnan(goal) ? found : goal) - best_at(&runs[r], ms[i], i ? ms[i - 1] : 0);
            gaps[r][i] = gap < LEAST_SHOWN ? LEAST_SHOWN : gap;
        }
    }
    size_t size;
    FILE *out = text_open(&record->plot, &size);
    plot_lines(out, &(plot_chart){
                        .title = "Progress; a gap under 1e-12 is drawn there",
                        .x_title = record_on_gpu(record) ? "Time, ms" : "Emulated time, ms",
                        .y_title = isnan(goal) ? "Gap to the best found" : "Gap to the best known",
                        .x = ms,
                        .points = SAMPLES,
                        .lines = lines,
                        .line_count = count,
                        .x_may_be_logarithmic = true});
    text_close(out);
}

static void describe_search(const packing_run *run, bool is_estimate, fact *list, fact *lines) {
    fact *entry = fact_group(list, NULL, NULL);
    fact_text(entry, "kernel", NULL, "%s", run->name);
    fact_number(entry, "min_distance", NULL, run->distance);
    fact_whole(entry, "configs", NULL, run->task.configs);
    fact_whole(entry, "steps", NULL, run->steps);
    fact_text(entry, "stop", NULL, "%s", run->stop);
    fact_number(entry, is_estimate ? "estimated_copy_ms" : "copy_ms", NULL, run->copy_ms);
    fact_number(entry, is_estimate ? "estimated_found_ms" : "found_ms", NULL,
                run->gains[run->gain_count - 1].ms);
    short_text copies =
        run->task.emulated && !is_estimate
            ? format_short("%s", "")
            : format_short("; copies took %s%s ms, or %.0f%%", is_estimate ? "an estimated " : "",
                           format_figure(run->copy_ms).text, 100 * run->copy_ms / run->total_ms);
    fact_text(lines, NULL, run->name, "%.12f after %" PRId64 " steps of %d searches%s",
              run->distance, run->steps, run->task.configs, copies.text);
}

void describe_searches(const packing_run *runs, int count, bool plotted, lab_record *record) {
    const packing_run *last = &runs[count - 1];
    fact_text(&record->result, "stop", "ended by", "%s", last->stop);
    if (isfinite(last->task.target))
        fact_flag(&record->result, "target_reached", "target reached",
                  reaches(last->distance, last->task.target));
    fact *list = fact_list(&record->result, "searches", NULL),
         *lines = fact_group(&record->result, NULL, "Searches");
    for (int r = 0; r < count; r++) describe_search(&runs[r], record->card != NULL, list, lines);
    if (plotted && !record->card) plot_progress(runs, count, record);
}
