#include "verdict.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "reference.h"

enum { HINT_SECONDS = 1, LEAST_HINTED = 64, POISON = 0xFF };

static bool holds_field(const lab_array *cells, const life_field *field) {
    if (array_count(cells) != count_cells(field->size)) return false;
    if (cells->type == ARRAY_U8) return memcmp(cells->data, field->cells, array_count(cells)) == 0;
    for (size_t i = 0; i < array_count(cells); i++)
        if (array_get(cells, i) != field->cells[i]) return false;
    return true;
}

static bool other_problem_gives(const life_problem *problem, bool torus, int64_t generations,
                                const lab_array *cells) {
    life_problem other = *problem;
    other.torus = torus;
    other.generations = generations;
    other.until_stable = false;
    life_field field;
    reference_run(&other, 1, &field);
    bool same = holds_field(cells, &field);
    field_free(&field);
    return same;
}

static bool is_transposed(const lab_array *cells, const life_field *field) {
    size_t side = cells->cols;
    if (cells->rows != side || field->size.depth > 1) return false;
    for (size_t i = 0; i < side * side; i++)
        if (array_get(cells, i % side * side + i / side) != field->cells[i]) return false;
    return true;
}

/* The usual other readings of the task, tried while they are cheap. */
static const char *explain(const life_answer *answer, const lab_array *cells, size_t unwritten) {
    const life_problem *problem = answer->problem;
    int64_t generations = answer->outcome.generation;
    if (unwritten > 0 && count_states(&problem->rule) <= POISON)
        return "Pattern: cells that hold 255 were never written.";
    /* A small or almost empty field would match another reading by chance. */
    size_t live = 0;
    for (size_t i = 0; i < array_count(cells) && live < LEAST_HINTED / 8; i++)
        live += array_get(cells, i) != 0;
    bool is_telling = array_count(cells) >= LEAST_HINTED && live == LEAST_HINTED / 8;
    if (holds_field(cells, &problem->start))
        return "Pattern: this is still the start; the field was never written.";
    if (!is_telling) return NULL;
    if (is_transposed(cells, &answer->field))
        return "Pattern: the result is transposed. Are x and y swapped?";
    if (cpu_seconds(problem, generations + 1) > HINT_SECONDS) return NULL;
    if (other_problem_gives(problem, !problem->torus, generations, cells))
        return problem->torus ? "Pattern: this is the result with --boundary dead."
                              : "Pattern: this is the result with --boundary torus.";
    if (generations > 0 && other_problem_gives(problem, problem->torus, generations - 1, cells))
        return "Pattern: this is one generation too early. Was the right buffer copied back?";
    if (other_problem_gives(problem, problem->torus, generations + 1, cells))
        return "Pattern: this is one generation too late. The start is generation 0.";
    return generations > 1 ? "A wrong cell spreads. Find the fewest --generations that fail, to "
                             "see where it begins."
                           : NULL;
}

typedef struct {
    size_t wrong, unwritten, off_the_edge;
    char *examples;
} differences;

static bool is_near_edge(int at, int size, int64_t reach) {
    return at < reach || size - 1 - at < reach;
}

/* Compares the box of `cells` with `expected`, which has the box's size. */
static differences compare_box(const life_answer *answer, const lab_array *cells, life_box box,
                               const uint8_t *expected) {
    const life_rule *rule = &answer->problem->rule;
    life_size size = answer->field.size;
    int64_t reach = answer->outcome.generation * rule->shape.radius;
    differences found = {0};
    size_t bytes;
    FILE *out = text_open(&found.examples, &bytes);
    for (int z = box.z; z < box.z + box.size.depth; z++) {
        for (int y = box.y; y < box.y + box.size.height; y++) {
            for (int x = box.x; x < box.x + box.size.width; x++, expected++) {
                double actual = array_get(cells, index_of(size, x, y, z));
                if (actual == *expected) continue;
                found.unwritten += actual == POISON;
                found.off_the_edge += !is_near_edge(x, size.width, reach) &&
                                      !is_near_edge(y, size.height, reach) &&
                                      !(rule->shape.solid && is_near_edge(z, size.depth, reach));
                if (found.wrong++ >= CHECK_EXAMPLES) continue;
                fprintf(out, "  %s[%d][%d] expected %d, got %g\n",
                        rule->shape.solid ? format_short("[%d]", z).text : "", y, x, *expected,
                        actual);
            }
        }
    }
    text_close(out);
    return found;
}

static lab_verdict check_box(const life_answer *answer, const lab_array *cells, life_box box,
                             const uint8_t *expected, const char *against) {
    differences found = compare_box(answer, cells, box, expected);
    lab_verdict verdict = {found.wrong == 0, (double)found.wrong, 0, NULL};
    if (found.wrong) {
        const char *pattern = explain(answer, cells, found.unwritten);
        int64_t reach = answer->outcome.generation * answer->problem->rule.shape.radius;
        bool at_edges = !found.off_the_edge && !found.unwritten && 4 * reach < box.size.width &&
                        4 * reach < box.size.height;
        verdict.mismatch = text_format(
            "%zu of %zu cells %s wrong%s.\n%s%s%s%s", found.wrong, count_cells(box.size),
            found.wrong == 1 ? "is" : "are", against, found.examples,
            at_edges ? "Pattern: only cells near an edge. How do you treat the outside?\n" : "",
            pattern ? pattern : "", pattern ? "\n" : "");
    }
    free(found.examples);
    return verdict;
}

lab_verdict check_cells(const life_answer *answer, const lab_array *cells) {
    for (int i = 0; answer->witness && i < CONES; i++) {
        const life_patch *patch = &answer->patches[i];
        lab_verdict verdict = check_box(answer, cells, patch->box, patch->cells.cells,
                                        " in a patch that the CPU made");
        if (!verdict.passed) return verdict;
    }
    if (holds_field(cells, &answer->field)) return (lab_verdict){.passed = true};
    return check_box(answer, cells, (life_box){0, 0, 0, answer->field.size}, answer->field.cells,
                     answer->witness ? format_short(", against '%s'", answer->witness).text : "");
}

lab_verdict check_result(const life_answer *answer, const life_field *field, life_outcome outcome) {
    life_outcome expected = answer->outcome;
    if (outcome.generation != expected.generation || outcome.stop != expected.stop ||
        outcome.period != expected.period)
        return verdict_failure("It ends at generation %" PRId64 " (%s), and should at %" PRId64
                               " (%s).\n"
                               "Leave out --until-stable to see which cells differ.",
                               outcome.generation, format_stop(outcome).text, expected.generation,
                               format_stop(expected).text);
    lab_array cells = field_array(field->size, field->cells, false);
    return check_cells(answer, &cells);
}
