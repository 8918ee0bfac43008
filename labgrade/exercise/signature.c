#include "signature.h"

#include <regex.h>
#include <string.h>

#include "../check/source_text.h"
#include "solution.h"

/* Each has a space before and after it. These are all that need no header but stdint.h. */
static const char type_words[] = " char short int long signed unsigned size_t float double int8_t "
                                 "int16_t int32_t int64_t uint8_t uint16_t uint32_t uint64_t ";
static const char own_flags[] = " seed variant backend json kernel output verify library record "
                                "rounding help ";

typedef struct {
    const char *place; /* "reference.c:3" */
    const char *const *parameters;
    int line;
    bool has_body;
} function_head;

static bool matches(const char *pattern, const char *text, size_t count, regmatch_t *parts) {
    regex_t form;
    if (regcomp(&form, pattern, REG_EXTENDED) != 0) die(EXIT_CANNOT, "out of memory.");
    bool fits = regexec(&form, text, count, parts, 0) == 0;
    regfree(&form);
    return fits;
}

/* Its place is NULL if the code has no such function. */
static function_head find_head(const char *path, const char *code, const char *name) {
    regmatch_t found;
    if (!matches(textf("\\<void[[:space:]]+%s[[:space:]]*\\(", name), code, 1, &found))
        return (function_head){0};
    int line = 1, depth = 0;
    for (const char *c = code; c < code + found.rm_so; c++) line += *c == '\n';
    char *list = textf("%s", code + found.rm_eo), *c = list;
    for (; *c && (*c != ')' || depth); c++) {
        depth += (*c == '(') - (*c == ')');
        if (strchr("\r\n\t", *c)) *c = ' ';
        if (*c == ',' && !depth) *c = '\n';
    }
    bool has_body = *c && c[1 + strspn(c + 1, " \t\r\n")] != ';';
    *c = '\0';
    return (function_head){textf("%s:%d", path, line), parts_of(list, "\n"), line, has_body};
}

static parameter read_parameter(const char *place, const char *text) {
    enum { TYPE = 1, NAME, AXES, PARTS };
    regmatch_t part[PARTS];
    text = trimmed(text, strlen(text));
    if (!matches("^([A-Za-z0-9_ ]+) ([A-Za-z_][A-Za-z0-9_]*) *((\\[[^]]+\\] *){0,3})$", text, PARTS,
                 part))
        die(EXIT_BAD_INPUT,
            "%s: '%s' must be a number such as 'int n', or an array with its sizes, such as 'const "
            "float x[n]' or 'float y[rows][cols]'.",
            place, format_excerpt(text).text);
    parameter read = {
        trimmed(text + part[NAME].rm_so, (size_t)(part[NAME].rm_eo - part[NAME].rm_so)),
        .type = ""};
    bool is_const = false;
    for (const char *const *word = parts_of(trimmed(text, (size_t)part[TYPE].rm_eo), " "); *word;
         word++) {
        if (strcmp(*word, "const") == 0) is_const = true;
        else if (strstr(type_words, textf(" %s ", *word)))
            read.type = textf("%s%s%s", read.type, *read.type ? " " : "", *word);
        else
            die(EXIT_BAD_INPUT, "%s: %s has the type '%s'. Use float, double or an integer type.",
                place, read.name, *word);
    }
    if (strstr(read.type, "long double") || !*read.type)
        die(EXIT_BAD_INPUT, "%s: %s must be a float, a double or an integer.", place, read.name);
    int axes = 0;
    for (const char *at = text + part[AXES].rm_so; (at = strchr(at, '[')); at = strchr(at, ']'))
        read.axes[axes++] = trimmed(at + 1, strcspn(at + 1, "]"));
    bool is_real = strstr(read.type, "float") || strstr(read.type, "double");
    read.role = axes ? (is_const ? ROLE_INPUT : ROLE_OUTPUT) : is_real ? ROLE_REAL : ROLE_WHOLE;
    return read;
}

static void add_parameter(signature *to, const char *place, parameter next) {
    static const int most[ROLES] = {SOLUTION_WHOLES, SOLUTION_REALS, SOLUTION_INPUTS,
                                    SOLUTION_OUTPUTS};
    _Static_assert(SOLUTION_WHOLES + SOLUTION_REALS + SOLUTION_INPUTS + SOLUTION_OUTPUTS <=
                       MOST_PARAMETERS,
                   "there is room for all");
    if ((next.slot = to->of_role[next.role]++) == most[next.role])
        die(EXIT_BAD_INPUT, "%s: an exercise may have up to %d %s.", place, most[next.role],
            WORDS("integers", "real numbers", "inputs", "outputs")[next.role]);
    if (!is_array(&next) && strstr(own_flags, textf(" %s ", next.name)))
        die(EXIT_BAD_INPUT, "%s: --%s is a flag of labgrade's. Give that number another name.",
            place, next.name);
    to->all[to->count++] = next;
}

const signature *read_signature(const char *path) {
    const char *text = read_source(path), *code = without_comments(text ? text : "");
    function_head head = find_head(path, code, "reference");
    if (!head.place) die(EXIT_BAD_INPUT, "%s has no function 'void reference(...)'.", path);
    signature *read = arena_keep(host_alloc(1, sizeof *read));
    read->line = head.line, read->has_body = head.has_body;
    for (const char *const *each = head.parameters; *each; each++)
        add_parameter(read, head.place, read_parameter(head.place, *each));
    if (!read->of_role[ROLE_OUTPUT])
        die(EXIT_BAD_INPUT, "%s: reference has no output, which is an array without const.",
            head.place);

    head = find_head(path, code, "inputs");
    read->has_inputs_function = head.place != NULL;
    for (int i = 0; head.place && i < MOST_PARAMETERS && head.parameters[i]; i++) {
        parameter own = read_parameter(head.place, head.parameters[i]);
        const parameter *same = read->for_inputs[i] = find_parameter(read, own.name);
        if (!same || strcmp(same->type, own.type) != 0 || is_array(same) != is_array(&own))
            die(EXIT_BAD_INPUT,
                "%s: inputs takes %s, and reference has no such parameter of that type.",
                head.place, own.name);
    }
    return read;
}

const parameter *find_parameter(const signature *of, const char *name) {
    EACH_PARAMETER(each, of) if (strcmp(each->name, name) == 0) return each;
    return NULL;
}

const char *list_parameters(const signature *of, bool as_pointers) {
    const char *list = "";
    EACH_PARAMETER(each, of) {
        list = textf("%s%s%s%s %s%s", list, *list ? ", " : "",
                     each->role == ROLE_INPUT ? "const " : "", each->type,
                     as_pointers && is_array(each) ? "*" : "", each->name);
        for (int i = 0; !as_pointers && i < MOST_AXES && each->axes[i]; i++)
            list = textf("%s[%s]", list, each->axes[i]);
    }
    return list;
}
