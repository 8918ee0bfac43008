#include "menu.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "ladder.h"
#include "outfile.h"
#include "prompt.h"
#include "report.h"
#include "solve.h"
#include "sweep.h"
#include "text.h"
#include "trace.h"

enum { CPU, GPU, SIDES, MOST_TYPED = 100 };

typedef struct {
    lab_session *lab;
    inverse_request request;
    inverse_problem problem;  /* its n is 0 until there is one */
    lab_array inverse[SIDES]; /* each has data only if it passed the check */
    double ms[SIDES];
    bool all_right;
} menu;

static const char *side_name(const menu *m, int side) {
    return side == CPU ? "CPU" : m->lab->emulated ? "emulator" : "GPU";
}

static bool sorry(const lab_error *error) {
    printf("Sorry: %s\n", error->message);
    return false;
}

static bool fits(const menu *m, size_t n, bool f64, bool is_held) {
    lab_error error;
    return inverse_fits(m->lab, n, f64, is_held, &error) || sorry(&error);
}

static void forget_inverse(menu *m, int side) {
    free(m->inverse[side].data);
    m->inverse[side].data = NULL;
}

static void set_problem(menu *m, inverse_problem problem) {
    forget_inverse(m, CPU);
    forget_inverse(m, GPU);
    problem_free(&m->problem);
    m->problem = problem;
    if (problem.n)
        printf("A is now %zu x %zu, in %s.\n", problem.n, problem.n, precision_name(problem.f64));
}

static void type_matrix(menu *m) {
    size_t n;
    if (!ask_size(MOST_TYPED, &n)) return;
    lab_array a = new_matrix(n, wants_f64(&m->request, false));
    if (ask_rows(&a)) set_problem(m, problem_from(a, "the typed matrix"));
    else free(a.data);
}

static void load_matrix(menu *m) {
    char *path = ask("File (Enter goes back): ");
    if (!path) return;
    bool f64 = wants_f64(&m->request, false);
    lab_array a;
    lab_error error;
    if (!array_read(path, (array_request){f64 ? ARRAY_F64 : ARRAY_F32, WANT_SQUARE, false}, &a,
                    &error)) {
        sorry(&error);
    } else if ((require_square(&a, path, &error) || sorry(&error)) && fits(m, a.rows, f64, true)) {
        set_problem(m, problem_from(a, path));
    } else {
        free(a.data);
    }
    free(path);
}

/* Each is drawn from the next seed, so the first is the one that --size gives. */
static void make_matrix(menu *m) {
    size_t n;
    if (!ask_size(INVERSE_MOST_SIZE, &n) || !fits(m, n, wants_f64(&m->request, true), false))
        return;
    if (m->problem.n && !m->problem.source) m->lab->seed++;
    set_problem(m, problem_generate(n, wants_f64(&m->request, true), m->lab->seed));
}

static void print_matrix(const char *title, const lab_array *matrix) {
    char *text = format_matrix(matrix);
    printf("%s:\n%s\n", title, text);
    free(text);
}

static void show(menu *m) {
    print_matrix("A", &m->problem.a);
    for (int side = CPU; side < SIDES; side++)
        if (m->inverse[side].data)
            print_matrix(format_short("Its inverse, from the %s", side_name(m, side)).text,
                         &m->inverse[side]);
}

/* Returns false if the matrix is singular. */
static bool invert_on(menu *m, int side, lab_record *record, bool alone) {
    forget_inverse(m, side);
    lab_array x = new_matrix(m->problem.n, m->problem.f64);
    lab_error error;
    bool invertible = true, right = false;
    if (side == GPU) {
        ladder_warn_if_slow(m->lab, pow((double)m->problem.n, 3), INT_MAX);
        invert_on_device(m->lab, &m->problem, m->request.method, &x, record);
        for (const lab_run *run = record->runs; run; run = run->next)
            if (!run->skipped && strcmp(run->kernel, "cpu") != 0)
                right = run->verdict.passed, m->ms[GPU] = run->total_ms;
    } else if ((invertible =
                    invert_on_cpu(&m->problem, true, &x, record, &error) || sorry(&error))) {
        inverse_scores scores;
        lab_run *run = record_add_run(record, "cpu", "Gauss-Jordan on one thread");
        run->verdict = judge_inverse(&m->problem, &x, m->request.method, &scores);
        if (alone) describe_scores(&scores, &record->result);
        right = run->verdict.passed, m->ms[CPU] = record->cpu_ms;
    }
    if (right) m->inverse[side] = x;
    else free(x.data);
    return invertible;
}

static void invert(menu *m, int first, int last) {
    lab_error error;
    lab_record *record = begin_record(m->lab, &m->problem, &error);
    if (!record) {
        sorry(&error);
        return;
    }
    if (last == CPU) record->backend = "cpu", record->device = "CPU";
    if (invert_on(m, first, record, first == last) &&
        (first == last || invert_on(m, last, record, false))) {
        report_table(stdout, record);
        m->all_right &= record_passed(record);
        if (m->inverse[last].data) print_matrix("The inverse", &m->inverse[last]);
    }
    record_free(record);
}

static void on_cpu(menu *m) { invert(m, CPU, CPU); }
static void on_gpu(menu *m) { invert(m, GPU, GPU); }
static void on_both(menu *m) { invert(m, CPU, GPU); }

static void compare(menu *m) {
    if (!m->inverse[CPU].data || !m->inverse[GPU].data) {
        puts("Invert on both first.");
        return;
    }
    double difference = 0, largest = 0;
    for (size_t i = 0; i < array_count(&m->problem.a); i++) {
        difference =
            fmax(difference, fabs(array_get(&m->inverse[CPU], i) - array_get(&m->inverse[GPU], i)));
        largest = fmax(largest, fabs(array_get(&m->inverse[CPU], i)));
    }
    printf("The two inverses differ by at most %.2g, which is %.2g of their largest element.\n",
           difference, difference / largest);
    printf("The CPU took %s ms, and the %s %s ms with its transfers",
           format_figure(m->ms[CPU]).text, side_name(m, GPU), format_figure(m->ms[GPU]).text);
    if (!m->lab->emulated)
        printf(": a speed-up of %s", format_figure(m->ms[CPU] / m->ms[GPU]).text);
    puts(".");
}

static void save_as(const char *name, const lab_array *matrix) {
    char *path = ask("File for %s (.npy, .mtx, .txt, .csv, .tsv or .png; Enter skips): ", name);
    if (!path) return;
    if (!array_can_write(path) && !has_extension(path, ".png")) {
        puts("Sorry: the extension must be one of those.");
    } else if (may_write(path)) {
        lab_write_array(path, name, matrix);
        outfile_commit();
        printf("Saved %s.\n", path);
    }
    free(path);
}

static void save(menu *m) {
    const lab_array *x = &m->inverse[m->inverse[GPU].data ? GPU : CPU];
    if (x->data) save_as("the inverse", x);
    save_as("A", &m->problem.a);
}

static void sweep_into(menu *m, lab_sweep sweep, const char *table, const char *plot) {
    lab_record *records = NULL, **end = &records;
    for (uint64_t n = sweep.from; n <= sweep.to; n += sweep.step) {
        lab_record *record = *end = solve_generated(m->lab, &m->request, n);
        end = &record->next;
        m->all_right &= record_passed(record);
        sweep_csv_row(stdout, record, record == records);
        flush_stdout();
        if (table) sweep_write(table, records), sweep_write(plot, records);
    }
    sweep_name_crossover(records);
    record_free_all(records);
}

static void run_sweep(menu *m) {
    char *text = ask("Sizes, as FROM:TO:STEP (Enter goes back): ");
    lab_sweep sweep;
    lab_error error;
    bool good = text && (sweep_parse(text, &sweep, &error) || sorry(&error)) &&
                fits(m, sweep.to, wants_f64(&m->request, true), false);
    free(text);
    if (!good) return;
    char *name = ask("Save as NAME.csv and NAME.svg. NAME (Enter skips): ");
    char *table = name ? text_format("%s.csv", name) : NULL,
         *plot = name ? text_format("%s.svg", name) : NULL;
    if (name ? may_write(table) && may_write(plot) : !input_has_ended()) {
        warn_if_sweep_is_slow(m->lab, sweep);
        sweep_into(m, sweep, table, plot);
    }
    free(name);
    free(table);
    free(plot);
}

static void switch_precision(menu *m) {
    static const char *const meanings[] = {"in f32", "in f64",
                                           "in f32 if it is random, and otherwise in f64"};
    m->request.precision = (m->request.precision + 1) % 3;
    printf("The next matrix will be %s.\n", meanings[m->request.precision]);
}

static const struct {
    const char *key, *title;
    void (*act)(menu *);
    bool needs_matrix;
} items[] = {{"1", "Type a matrix", type_matrix, false},
             {"2", "Load a matrix", load_matrix, false},
             {"3", "Make a random matrix", make_matrix, false},
             {"4", "Show", show, true},
             {"5", "Invert on the CPU", on_cpu, true},
             {"6", "Invert on the GPU", on_gpu, true},
             {"7", "Invert on both", on_both, true},
             {"8", "Compare", compare, true},
             {"9", "Save", save, true},
             {"s", "Sweep over sizes", run_sweep, false},
             {"p", "Change the precision", switch_precision, false},
             {"q", "Quit", NULL, false}};
enum { ITEMS = sizeof items / sizeof *items };

/* Returns false to quit. */
static bool take_turn(menu *m) {
    putchar('\n');
    for (int i = 0; i < ITEMS; i++)
        printf("  %s  %-*s%s", items[i].key, i % 3 == 2 ? 0 : 22, items[i].title,
               i % 3 == 2 ? "\n" : "");
    char *choice = ask("Choice: ");
    if (!choice) return !input_has_ended();
    int i = 0;
    while (i < ITEMS && strcasecmp(choice, items[i].key) != 0) i++;
    if (i == ITEMS) printf("'%s' is not on the menu.\n", format_excerpt(choice).text);
    else if (items[i].needs_matrix && !m->problem.n)
        puts("There is no matrix yet. Choose 1, 2 or 3.");
    else if (items[i].act) items[i].act(m);
    free(choice);
    return i == ITEMS || items[i].act;
}

bool run_menu(lab_session *lab, inverse_request request, inverse_problem first) {
    menu m = {.lab = lab, .request = request, .all_right = true};
    printf("The inverse by Gauss-Jordan, on %s\n", lab->device.name);
    set_problem(&m, first);
    while (take_turn(&m)) continue;
    set_problem(&m, (inverse_problem){0});
    return m.all_right;
}
