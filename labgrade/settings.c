#include "settings.h"

#include <string.h>

#include "flags.h"
#include "whole_file.h"

/* Each has a space before and after it. */
static const char keys_of_a_lab[] =
    " title variants task inputs result result_holds result_flags quick_verify exact_verify "
    "key_rung timed_rungs rubric ";
static const char keys_of_a_variant[] =
    " trial large launched checked measured remeasured timed work method doubt choice review "
    "sheet ";

_Noreturn void refuse_setting(const setting_line *line, const char *reason) {
    die(EXIT_BAD_INPUT, "%s:%d: %s.", line->path, line->number, reason);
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

static uint32_t read_heading(const setting_line *place, const char *text) {
    static const char start[] = "[variants ";
    size_t length = strlen(text), skipped = strlen(start);
    uint32_t variants = strncmp(text, start, skipped) == 0 && text[length - 1] == ']'
                            ? parse_variants(trimmed(text + skipped, length - skipped - 1))
                            : 0;
    if (!variants) refuse_setting(place, "a heading must be like [variants 1-3 7]");
    return variants;
}

static void read_key_and_value(setting_line *line, const char *text) {
    const char *equals = strchr(text, '=');
    if (!equals) refuse_setting(line, "expected KEY = VALUE");
    line->key = trimmed(text, (size_t)(equals - text));
    line->value = trimmed(equals + 1, strlen(equals + 1));
    const char *word = textf(" %s ", line->key);
    bool is_the_lab_s = strstr(keys_of_a_lab, word);
    if (strchr(line->key, ' ') || (!is_the_lab_s && !strstr(keys_of_a_variant, word)))
        refuse_setting(line, textf("there is no setting '%s'", format_excerpt(line->key).text));
    if (is_the_lab_s && line->variants)
        refuse_setting(line, textf("%s is the same in every variant", line->key));
}

const setting_line *read_settings(const char *path, size_t *count) {
    size_t size;
    const char *text = arena_keep(read_whole(path, &size));
    setting_line *lines = NULL, line = {.path = path};
    for (*count = 0; *text; text += *text == '\n') {
        size_t length = strcspn(text, "\n");
        const char *words = trimmed(text, length);
        bool is_indented = words[0] != text[0];
        text += length;
        line.number++;
        if (!*words || *words == '#') continue;
        if (is_indented && *count) {
            lines[*count - 1].value = textf("%s %s", lines[*count - 1].value, words);
        } else if (*words == '[') {
            line.variants = read_heading(&line, words);
        } else {
            read_key_and_value(&line, words);
            lines = array_grow(lines, *count, sizeof *lines);
            lines[(*count)++] = line;
        }
    }
    return lines;
}

const setting_line *const *settings_for(const graded_lab *lab, int variant, const char *key) {
    const setting_line **found = arena_keep(host_alloc(lab->line_count + 1, sizeof(void *)));
    uint32_t wanted = variant == NO_VARIANT ? 0 : 1U << variant;
    size_t count = 0;
    for (size_t i = 0; i < lab->line_count; i++) {
        const setting_line *line = &lab->lines[i];
        if (strcmp(line->key, key) != 0 || (line->variants && !(line->variants & wanted))) continue;
        if (count && line->variants && !found[0]->variants) count = 0;
        found[count++] = line;
    }
    found[count] = NULL;
    return found;
}
