/* labgrade totals: a row for each student and a column for each lab. */
#include "totals.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "../command.h"
#include "collect.h"
#include "enrol.h"
#include "gradebook.h"
#include "json.h"
#include "outfile.h"

static bool is_named(const command_line *line, const graded_lab *lab) {
    bool is_among = false;
    for (const char *const *name = line->operands; *name; name++)
        is_among |= find_lab(*name) == lab;
    return is_among;
}

/* Each lab's points are worked out anew, so an edit of the rubric or of overrides.csv shows at
 * once. */
static void load_term(term *whole, const command_line *line) {
    for (const graded_lab *lab = graded_labs; lab < graded_labs + graded_lab_count; lab++) {
        rubric rules = read_rubric(whole->class.folder, lab);
        bool is_graded = exists(textf("%s/grades/%s/results.json", whole->class.folder, lab->name));
        if (line->operands[0] ? !is_named(line, lab)
                              : !is_graded && !rules.due.seconds && !(rules.weight > 0))
            continue;
        require_present(lab, whole->class.folder); /* its settings hold its points */
        grading *run = &whole->labs[whole->lab_count];
        exchange *with = &whole->exchanges[whole->lab_count++];
        *run = begin_grading(&whole->class, lab, NULL, &line->flags);
        run->only_recalls = true;
        recall_grading(run);
        *with = begin_exchange(run, NULL);
        give_grades(run, with, false);
        whole->rules = rules;
    }
    if (!whole->lab_count)
        die(EXIT_BAD_INPUT, "no lab of %s has been graded, or has a due time or a weight.",
            whole->class.folder);
    whole->totals = arena_keep(host_alloc(whole->class.count + 1, sizeof *whole->totals));
    for (size_t who = 0; who < whole->class.count; who++) whole->totals[who] = total_of(whole, who);
}

static const char *cell_of(const submission *work) {
    return state_of(work) == HAS_POINTS ? format_points(work->points)
                                        : grade_state_names[state_of(work)];
}

static void write_table(const term *whole) {
    FILE *out = outfile_open(textf("%s/totals.csv", whole->output));
    put_byte_order_mark(out);
    word_list cells = {0};
    words_add_all(&cells, WORDS("Name", "Handle"));
    for (size_t i = 0; i < whole->lab_count; i++) words_add(&cells, whole->labs[i].lab->name);
    words_add_all(&cells, WORDS("Total", "Grade", "Dropped", "Note", "Comments"));
    put_csv_row(out, cells.words);
    for (size_t who = 0; who < whole->class.count; who++) {
        const student *one = &whole->class.students[who];
        const student_total *total = &whole->totals[who];
        const char *dropped = "", *comments = "";
        cells.count = 0;
        words_add_all(&cells, WORDS(one->field[FIELD_NAME], one->handle));
        for (size_t i = 0; i < whole->lab_count; i++) {
            const submission *work = &whole->labs[i].submissions[who];
            const char *lab = whole->labs[i].lab->name;
            words_add(&cells, cell_of(work));
            if (total->dropped >> i & 1)
                dropped = textf("%s%s%s", dropped, *dropped ? " " : "", lab);
            if (*work->by_hand.comment)
                comments = textf("%s%s%s: %s", comments, *comments ? "\n" : "", lab,
                                 work->by_hand.comment);
        }
        words_add_all(&cells, WORDS(format_points(total->percent), total->letter, dropped,
                                    one->has_left     ? "has left"
                                    : total->is_final ? ""
                                                      : "so far",
                                    comments));
        if (total->is_shown) put_csv_row(out, cells.words);
    }
    free(cells.words);
    outfile_close(out);
}

static json_t *student_json(const term *whole, size_t who) {
    const student *one = &whole->class.students[who];
    const student_total *total = &whole->totals[who];
    json_t *labs = pack_json("{}");
    for (size_t i = 0; i < whole->lab_count; i++) {
        const submission *work = &whole->labs[i].submissions[who];
        set_json(labs, whole->labs[i].lab->name,
                 pack_json("{ss so sb sb ss?}", "state", grade_state_names[state_of(work)],
                           "points", points_json(work->points), "late",
                           work->counted && work->counted->late.is_late, "dropped",
                           (int)(total->dropped >> i & 1), "comment",
                           *work->by_hand.comment ? work->by_hand.comment : NULL));
    }
    return pack_json("{ss ss sb so so sb ss?}", "handle", one->handle, "name",
                     one->field[FIELD_NAME], "left", one->has_left, "labs", labs, "total",
                     points_json(total->percent), "final", total->is_final, "grade",
                     *total->letter ? total->letter : NULL);
}

static void write_record(const term *whole) {
    json_t *labs = pack_json("[]"), *students = pack_json("[]");
    for (const grading *run = whole->labs; run < whole->labs + whole->lab_count; run++)
        append_json(labs,
                    pack_json("{ss so sf}", "lab", run->lab->name, "full_points",
                              points_json(full_points(&run->rules)), "weight", weight_of(run)));
    for (size_t who = 0; who < whole->class.count; who++)
        if (whole->totals[who].is_shown) append_json(students, student_json(whole, who));
    write_json(textf("%s/totals.json", whole->output),
               pack_json("{si so so}", "schema", 1, "labs", labs, "students", students));
}

static size_t list_columns(const term *whole, platform format, import_column *columns) {
    size_t count = 0, students = whole->class.count;
    for (; count < whole->lab_count; count++)
        columns[count] = grade_column(&whole->labs[count], &whole->exchanges[count], format);
    platform_column known = {.title = whole->rules.total_column, .most = 100};
    if (format == PLATFORM_CANVAS)
        known = find_platform_column(whole->class.folder, known.title, 100);
    import_column *total = &columns[count], *letter = total + 1;
    *total = (import_column){known.title, known.most,
                             arena_keep(host_alloc(students + 1, sizeof(char *)))};
    *letter = (import_column){"Grade", NAN, arena_keep(host_alloc(students + 1, sizeof(char *)))};
    for (size_t who = 0; who < students; who++) {
        const student_total *own = &whole->totals[who];
        if (!own->is_final || isnan(own->percent) || whole->class.students[who].has_left) continue;
        total->cells[who] = format_points(own->percent * known.most / 100);
        letter->cells[who] = *own->letter ? own->letter : NULL;
    }
    return count + (format == PLATFORM_CANVAS ? 1 : 2); /* Canvas has a scale of its own */
}

static const char *import_path(const term *whole, int number) {
    return textf("%s/gradebook%s.csv", whole->output, number > 1 ? textf("-%d", number) : "");
}

/* No import may have an empty cell. So students who have grades in the same columns share a file,
 * and the one with the most columns comes first. Returns how many files there are. */
static int write_imports(const term *whole, platform format) {
    import_column columns[MOST_LABS + 2], chosen[MOST_LABS + 2];
    size_t count = list_columns(whole, format, columns), students = whole->class.count;
    uint64_t *filled = arena_keep(host_alloc(students + 1, sizeof *filled));
    bool *is_wanted = arena_keep(host_alloc(students + 1, sizeof *is_wanted));
    for (size_t who = 0; who < students; who++)
        for (size_t i = 0; i < count; i++)
            filled[who] |= (uint64_t)(columns[i].cells[who] != NULL) << i;
    for (int files = 0;; files++) {
        uint64_t widest = 0;
        for (size_t who = 0; who < students; who++)
            if (__builtin_popcountll(filled[who]) > __builtin_popcountll(widest))
                widest = filled[who];
        if (!widest) return files;
        size_t used = 0;
        for (size_t i = 0; i < count; i++)
            if (widest >> i & 1) chosen[used++] = columns[i];
        for (size_t who = 0; who < students; who++)
            if ((is_wanted[who] = filled[who] == widest)) filled[who] = 0;
        write_import(import_path(whole, files + 1), &whole->class, format, chosen, used, is_wanted);
    }
}

/* printf counts bytes, and a name may have letters of several. */
static int name_width(const char *name) { return (int)mbstowcs(NULL, name, 0); }

static void print_table(const term *whole) {
    enum { CELL = 14 };
    int width = 0;
    for (size_t who = 0; who < whole->class.count; who++)
        width = (int)fmax(width, name_width(whole->class.students[who].field[FIELD_NAME]));
    printf("%*s", width, "");
    for (size_t i = 0; i < whole->lab_count; i++) printf("  %*s", CELL, whole->labs[i].lab->name);
    puts("    total");
    for (size_t who = 0; who < whole->class.count; who++) {
        const student *one = &whole->class.students[who];
        const student_total *total = &whole->totals[who];
        if (!total->is_shown) continue;
        printf("%s%*s", one->field[FIELD_NAME], width - name_width(one->field[FIELD_NAME]), "");
        for (size_t i = 0; i < whole->lab_count; i++)
            printf("  %*s", CELL,
                   textf(total->dropped >> i & 1 ? "(%s)" : "%s",
                         cell_of(&whole->labs[i].submissions[who])));
        printf("  %7s  %s\n", format_points(total->percent),
               one->has_left     ? "has left"
               : total->is_final ? total->letter
                                 : "so far");
    }
}

static int run_totals(const command_line *line) {
    static term whole;
    for (const char *const *name = line->operands; *name; name++)
        find_lab_of(course_folder(&line->flags), *name);
    whole.class = load_course(course_folder(&line->flags));
    platform format = read_format(&whole.class, &line->flags);
    load_term(&whole, line);
    whole.output = textf("%s/totals", whole.class.folder);
    make_folders(whole.output);
    write_table(&whole);
    write_record(&whole);
    write_totals_page(&whole);
    int imports = write_imports(&whole, format);
    for (size_t i = 0; i < whole.lab_count; i++) {
        make_folders(whole.labs[i].output);
        end_exchange(&whole.labs[i], &whole.exchanges[i]);
    }
    outfile_commit();
    for (int stale = imports + 1; remove(import_path(&whole, stale)) == 0;) stale++;

    print_table(&whole);
    printf("\n%sRead %s/index.html", whole.rules.drop > 0 ? "A lab in brackets is dropped. " : "",
           whole.output);
    if (imports) printf(", then import %s", import_path(&whole, 1));
    if (imports > 1)
        printf(" %s %s.\nStudents who lack some grades are in files of their own, since an empty "
               "cell would erase one",
               imports > 2 ? "to" : "and", base_name(import_path(&whole, imports)));
    puts(".");
    return EXIT_AGREES;
}

static const flag_spec totals_flags[] = {
    {"format", "canvas|moodle|github|plain", "Of the import (default: that of the roster)"},
    {"encoding", "NAME", "Of overrides.csv, if it is not UTF-8 (default: a guess)"},
    {0}};

const command totals_command = {"totals",
                                "[LAB...]",
                                "add up the term, with weights, dropped labs and a grade scale",
                                0,
                                MOST_LABS,
                                false,
                                {course_flags, totals_flags},
                                "  labgrade totals\n"
                                "  labgrade totals lab1_reduce lab3_matmul --course autumn\n",
                                run_totals};
