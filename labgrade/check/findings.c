#include "findings.h"

#include <regex.h>
#include <stdlib.h>
#include <string.h>

#include "fields.h"

static const char *matched(const char *line, regmatch_t part) {
    return textf("%.*s", (int)(part.rm_eo - part.rm_so), line + part.rm_so);
}

void add_compiler_findings(outcome *result, const solution *source, const char *said) {
    enum { FILE_NAME = 1, LINE, SEVERITY, TEXT, PARTS };
    regex_t form; /* gcc writes FILE:LINE:COLUMN:, and nvcc FILE(LINE): */
    if (regcomp(&form, "^([^:(]+)[:(]([0-9]+)[):0-9]* [a-z ]*(error|warning)[^:]*: (.*)$",
                REG_EXTENDED) != 0)
        die(EXIT_CANNOT, "out of memory.");
    regmatch_t part[PARTS];
    for (const char *const *line = parts_of(said, "\n"); *line; line++) {
        if (regexec(&form, *line, PARTS, part, 0) != 0) continue;
        line_finding found = {student_s_name(&source->placed, matched(*line, part[FILE_NAME])),
                              (int)strtol(*line + part[LINE].rm_so, NULL, 10),
                              (*line)[part[SEVERITY].rm_so] == 'e', matched(*line, part[TEXT])};
        if (found.file) add_finding(result, found);
    }
    regfree(&form);
}

/* The checker's findings, each as the JSON from its kind to the next one's. */
static const char *const *each_finding(const trial_result *checked) {
    word_list each = {0};
    for (const char *at = find_field(checked->checker_json, "kind"), *next; at; at = next) {
        next = find_field(at, "kind");
        words_add(&each, textf("%.*s", (int)(next ? (size_t)(next - at) : strlen(at)), at));
    }
    return each.count ? arena_keep(each.words) : parts_of(NULL, "");
}

static const char *text_at(const char *json, const char *key) {
    const char *text = field_text(key ? find_field(json, key) : json);
    return text ? text : "";
}

static bool has(const char *found, const char *key, const char *value) {
    return strcmp(text_at(found, key), value) == 0;
}

static const char *headline_of(const char *found) {
    return textf("%s: %s", text_at(found, NULL), text_at(found, "summary"));
}

/* `access` is at a finding's "action". The file is NULL if it is not the student's. */
static line_finding place_of(const solution *source, const char *access) {
    const char *line = find_field(access, "line");
    return (line_finding){.file = student_s_name(&source->placed, text_at(access, "file")),
                          .line = line ? (int)strtol(line, NULL, 10) : 0};
}

void add_checker_findings(outcome *result, const solution *source, const trial_result *checked) {
    for (const char *const *found = each_finding(checked); *found; found++) {
        for (const char *access = *found; (access = find_field(access, "action"));) {
            line_finding at = place_of(source, access);
            at.is_fault = has(*found, "severity", "fault");
            at.text = textf("%s. Here: %s. Fix: %s", headline_of(*found), text_at(access, NULL),
                            text_at(*found, "fix"));
            if (at.file) add_finding(result, at);
        }
    }
}

static bool is_own_fault(const char *found) {
    return has(found, "severity", "fault") && !has(found, "cause", "uninitialised");
}

bool has_fault_of_its_own(const trial_result *checked) {
    for (const char *const *found = each_finding(checked); *found; found++)
        if (is_own_fault(*found)) return true;
    return false;
}

static const char *first_with_cause(const trial_result *checked, const char *cause) {
    const char *const *found = each_finding(checked);
    while (*found && !has(*found, "cause", cause)) found++;
    return *found;
}

bool has_cause(const trial_result *checked, const char *cause) {
    return first_with_cause(checked, cause) != NULL;
}

/* An index that is too large also meets other threads' elements. Threads that leave early do not
 * fill their part of a tile, which the others then read. */
static const char *root_fault(const trial_result *checked) {
    const char *first = *each_finding(checked), *root = first_with_cause(checked, "out_of_bounds");
    if (!checked->faults || !first) return NULL;
    if (!root && !is_own_fault(first)) root = first_with_cause(checked, "early_return");
    return root ? root : first;
}

const char *describe_fault(const solution *source, const trial_result *checked) {
    const char *root = root_fault(checked);
    if (!root) return NULL;
    line_finding at = place_of(source, find_field(root, "action"));
    return at.file ? textf("%s, at %s:%d", headline_of(root), at.file, at.line) : headline_of(root);
}

const char *name_fault(const trial_result *checked) {
    const char *root = root_fault(checked);
    if (!root) return NULL;
    char *name = textf("the checker's fault: %s", text_at(root, "cause"));
    for (char *c = name; (c = strchr(c, '_'));) *c = ' ';
    return name;
}
