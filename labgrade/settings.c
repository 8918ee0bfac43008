#include "settings.h"

#include <stdlib.h>
#include <string.h>

#include "check/source_text.h"
#include "flags.h"

enum { OF_A_LAB = 1, OF_AN_EXERCISE = 2, OF_BOTH = 3, BY_VARIANT = 4, REPEATS = 8, IS_TRIAL = 16 };

static const struct {
    const char *keys; /* each has a space before and after it */
    int traits;
} kinds[] = {
    {" title variants task result correct checker speed partial wrong_method result_file seconds "
     "memory ",
     OF_BOTH},
    {" inputs result_holds result_flags quick_verify exact_verify key_rung timed_rungs size_flag "
     "window ",
     OF_A_LAB},
    {" tolerance reference ", OF_AN_EXERCISE},
    {" size ", OF_AN_EXERCISE | IS_TRIAL},
    {" work review ", OF_BOTH | BY_VARIANT},
    {" example pictured plotted ", OF_A_LAB | BY_VARIANT},
    {" about ", OF_AN_EXERCISE | BY_VARIANT},
    {" method doubt ", OF_BOTH | BY_VARIANT | REPEATS},
    {" choice sheet ", OF_A_LAB | BY_VARIANT | REPEATS},
    {" define ", OF_AN_EXERCISE | BY_VARIANT | REPEATS},
    {" measured remeasured timed ", OF_BOTH | BY_VARIANT | IS_TRIAL},
    {" trial large launched checked ", OF_BOTH | BY_VARIANT | REPEATS | IS_TRIAL},
    {" hidden ", OF_AN_EXERCISE | BY_VARIANT | REPEATS | IS_TRIAL}};

static int traits_of(const char *key) {
    for (size_t i = 0; i < sizeof kinds / sizeof *kinds && !strchr(key, ' '); i++)
        if (strstr(kinds[i].keys, textf(" %s ", key))) return kinds[i].traits;
    return 0;
}

bool is_trial_key(const char *key) { return traits_of(key) & IS_TRIAL; }

_Noreturn void refuse_setting(const setting_line *line, const char *reason) {
    die(EXIT_BAD_INPUT, "%s:%d: %s.", line->path, line->number, reason);
}

double setting_number(const setting_line *line, const char *text, double least, double most) {
    char *end;
    double number = strtod(text, &end);
    if (end == text || *end || !(number >= least && number <= most))
        refuse_setting(line, textf("'%s' is not a number from %g to %g", format_excerpt(text).text,
                                   least, most));
    return number;
}

uint32_t parse_variants(const char *text) {
    uint32_t variants = 0;
    for (const char *const *part = parts_of(text, " ,"); *part; part++) {
        uint64_t first = 0, last;
        const char *end = parse_whole(*part, &first);
        last = first;
        if (end && *end == '-') end = parse_whole(end + 1, &last);
        if (!end || *end || first > last || last > COURSE_VARIANTS) return 0;
        for (; first <= last; first++) variants |= 1U << first;
    }
    return variants;
}

static uint32_t read_heading(const graded_lab *lab, const setting_line *place, const char *text) {
    size_t length = strlen(text), skipped = strcspn(text, " ");
    bool is_heading = strncmp(text, "[variants ", 10) == 0 || strncmp(text, "[variant ", 9) == 0;
    uint32_t variants = is_heading && text[length - 1] == ']'
                            ? parse_variants(trimmed(text + skipped, length - skipped - 1))
                            : 0;
    if (!variants) refuse_setting(place, "a heading must be like [variants 1-3 7]");
    const setting_line *all = *settings_for(lab, NO_VARIANT, "variants");
    if (!all || (parse_variants(all->value) && variants & ~parse_variants(all->value)))
        refuse_setting(place, "this heading names a variant that the setting 'variants' does not");
    return variants;
}

static void read_key_and_value(graded_lab *lab, setting_line line, const char *text) {
    const char *equals = strchr(text, '=');
    if (!equals) refuse_setting(&line, "expected KEY = VALUE");
    const char *key = trimmed(text, (size_t)(equals - text));
    int traits = traits_of(key);
    if (!(traits & (lab->folder ? OF_AN_EXERCISE : OF_A_LAB)))
        refuse_setting(&line, textf("there is no setting '%s'", format_excerpt(key).text));
    if (line.variants && !(traits & BY_VARIANT))
        refuse_setting(
            &line,
            textf("%s is the same in every variant, and belongs above the first heading", key));
    for (size_t i = 0; i < lab->line_count && !(traits & REPEATS); i++) {
        const setting_line *earlier = &lab->lines[i];
        if (strcmp(earlier->key, key) == 0 &&
            (earlier->variants == line.variants || earlier->variants & line.variants))
            refuse_setting(&line, textf("line %d has set %s already", earlier->number, key));
    }
    add_setting(lab, line, key, trimmed(equals + 1, strlen(equals + 1)));
}

void add_setting(graded_lab *lab, setting_line place, const char *key, const char *value) {
    place.key = key, place.value = value;
    lab->lines = array_grow(lab->lines, lab->line_count, sizeof *lab->lines);
    lab->lines[lab->line_count++] = place;
}

void read_settings(graded_lab *lab, const char *path) {
    const char *text = read_source(lab->settings_path = path);
    if (!text) die(EXIT_BAD_INPUT, "%s is over 1 MiB.", path);
    for (setting_line line = {.path = path}; *text; text += *text == '\n') {
        size_t length = strcspn(text, "\r\n");
        const char *comment = memmem(text, length, " # ", 3),
                   *words = printable(trimmed(text, comment ? (size_t)(comment - text) : length));
        bool is_indented = *text == ' ' || *text == '\t';
        text += length + (text[length] == '\r');
        line.number++;
        if (!*words || *words == '#') continue;
        /* An indented line goes on with the one before, unless it is plainly a setting. */
        if (is_indented && lab->line_count &&
            !(strchr(words, '=') && traits_of(trimmed(words, strcspn(words, "="))))) {
            setting_line *last = &lab->lines[lab->line_count - 1];
            last->value = textf("%s %s", last->value, words);
        } else if (*words == '[') {
            line.variants = read_heading(lab, &line, words);
        } else {
            read_key_and_value(lab, line, words);
        }
    }
}

static const setting_line *const *find_lines(const graded_lab *lab, int variant, const char *key,
                                             bool replaces) {
    const setting_line **found = arena_keep(host_alloc(lab->line_count + 1, sizeof(void *)));
    uint32_t wanted = variant == NO_VARIANT ? 0 : 1U << variant;
    size_t count = 0;
    for (size_t i = 0; i < lab->line_count; i++)
        if (strcmp(lab->lines[i].key, key) == 0 && !lab->lines[i].variants)
            found[count++] = &lab->lines[i];
    for (size_t i = 0; i < lab->line_count; i++) {
        if (strcmp(lab->lines[i].key, key) != 0 || !(lab->lines[i].variants & wanted)) continue;
        if (replaces) count = 0, replaces = false;
        found[count++] = &lab->lines[i];
    }
    found[count] = NULL;
    return found;
}

const setting_line *const *settings_for(const graded_lab *lab, int variant, const char *key) {
    return find_lines(lab, variant, key, true);
}

const setting_line *const *settings_added(const graded_lab *lab, int variant, const char *key) {
    return find_lines(lab, variant, key, false);
}

const setting_line *required_setting(const graded_lab *lab, const char *key) {
    const setting_line *line = *settings_for(lab, NO_VARIANT, key);
    if (!line) die(EXIT_BAD_INPUT, "%s: the setting '%s' is missing.", lab->settings_path, key);
    return line;
}
