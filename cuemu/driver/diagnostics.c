#include "diagnostics.h"

#include <stdbool.h>
#include <stdio.h>
#include <string.h>

#include "../rewrite/rules.h"
#include "arena.h"
#include "removed.h"
#include "words.h"

#define KERNEL_LAMBDAS "::<lambda()> mutable::<lambda"
#define NO_MATCH "no matching function for call to '"

enum { MOST_OVERLOADS = 8 };

typedef struct {
    const char *own_place;  /* the program's line that led into a header, or null */
    const char *last_place; /* of the last message that was shown */
    bool shows_message, shows_excerpt;
    bool lists_overloads;
    const char *overloads;
    int overload_count;
} filter;

static bool begins(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

static bool is_in_a_header(const char *place) {
    return strstr(place, "/cuemu/include/") || begins(place, "/usr/");
}

/* One past the bracket that closes the one at `at`. */
static char *after_angles(char *at) {
    for (int depth = 0; *at; at++)
        if ((depth += (*at == '<') - (*at == '>')) == 0) return at + 1;
    return at;
}

static void erase(char *first, const char *end) { memmove(first, end, strlen(end) + 1); }

static void hide_insides(char *text) {
    for (char *at; (at = strstr(text, KERNEL_LAMBDAS));)
        erase(at, after_angles(at + strlen(KERNEL_LAMBDAS) - strlen("<lambda")));
    for (char *at; (at = strstr(text, "cuemu::Own<"));) {
        char *open = strchr(at, '<'), *end = after_angles(open);
        if (end > open + 1) erase(end - 1, end);
        erase(at, open + 1);
    }
    /* 'cuemu_type7' {aka 'float [4]'} */
    for (char *at = text, *aka, *end; (aka = strstr(at, "' {aka '")) && (end = strstr(aka, "'}"));
         at++) {
        char *first = aka;
        while (first > text && first[-1] != '\'') first--;
        size_t length = (size_t)(aka - first);
        bool is_repeated = end - aka == (long)length + 8 && memcmp(first, aka + 8, length) == 0;
        at = aka;
        if (!is_repeated && !memmem(first, length, "cuemu", 5)) continue;
        erase(end + 1, end + 2);
        erase(at = first, aka + 8);
    }
    for (char *at; (at = strstr(text, "cuemu::nested_"));) erase(at, at + strlen("cuemu::nested_"));
    for (char *at; (at = strstr(text, "nested_cuda"));) erase(at, at + strlen("nested_"));
    for (char *at; (at = strstr(text, "_on_device"));) erase(at, at + strlen("_on_device"));
    for (char *at; (at = strstr(text, "static assertion failed: cuemu: "));)
        erase(at, at + strlen("static assertion failed: cuemu: "));
}

/* Null unless the compiler misses a name that CUDA once had. */
static const char *about_a_removed_name(const char *text) {
    const char *name = strchr(text, '\'');
    if (!name++) return NULL;
    int length = (int)strcspn(name, "'");
    const char *instead = replacement_of(name, (size_t)length), *rest = name + length;
    /* A variable of the program's own may be called texture, but a type was CUDA's. */
    bool is_type = begins(name, "texture'") || begins(name, "surface'");
    bool is_missing =
        begins(rest, "' does not name") ||
        (!is_type && (begins(rest, "' was not declared") || begins(rest, "' that depend") ||
                      begins(rest, "' is not a member")));
    if (!instead || !is_missing) return NULL;
    return textf(is_type ? "%.*s is not a template: CUDA has removed it. Use %s"
                         : "identifier \"%.*s\" is undefined: CUDA has removed it. Use %s",
                 length, name, instead);
}

static const char *reworded(filter *f, char *text) {
    const char *removal = about_a_removed_name(text);
    if (removal) return removal;
    if (strstr(text, "is a variably modified type")) return VARYING_ARRAY;
    if (strstr(text, "cuemu::Launch"))
        return "a launch is written <<<blocks, threads>>>, or <<<blocks, threads, shared bytes, "
               "stream>>>";
    hide_insides(text);
    if (!begins(text, NO_MATCH)) return text;
    char *call = text + strlen(NO_MATCH);
    f->lists_overloads = true;
    for (char *at; (at = strstr(call, "*&"));) erase(at + 1, at + 2);
    bool is_float_extreme = (begins(call, "atomicMax(") || begins(call, "atomicMin(")) &&
                            (strstr(call, "(float*") || strstr(call, "(double*"));
    return textf(
        "there is no %.*s%s", (int)strcspn(call, "'"), call,
        is_float_extreme
            ? ". CUDA has it only for whole numbers; for others, write a loop around atomicCAS"
            : "");
}

static bool is_new(const char *line) {
    static word_list shown;
    for (size_t i = 0; i < shown.count; i++)
        if (strcmp(shown.words[i], line) == 0) return false;
    words_add(&shown, line);
    return true;
}

static void end_message(filter *f) {
    if (f->shows_message && f->overload_count && f->overload_count <= MOST_OVERLOADS)
        fprintf(stderr, "  There is%s.\n", f->overloads + 1);
    f->overloads = "", f->overload_count = 0, f->lists_overloads = false;
}

static void read_note(filter *f, const char *place, char *text) {
    f->shows_excerpt = false;
    bool is_candidate = begins(text, "candidate: '");
    if (is_candidate && f->lists_overloads && is_in_a_header(place)) {
        char *name = text + strcspn(text, "(");
        while (name[-1] != ' ' && name[-1] != '\'') name--;
        f->overloads = textf("%s, %.*s)", f->overloads, (int)strcspn(name, ")"), name);
        f->overload_count += strstr(text, "template<") ? MOST_OVERLOADS + 1 : 1;
    }
    hide_insides(text);
    if (f->shows_message && is_in_a_header(place) && begins(text, "  initializing argument") &&
        !strstr(text, "cuemu"))
        fprintf(stderr, "%s: note: %s\n", f->last_place, text + 2);
    if (!f->shows_message || is_in_a_header(place) || strstr(text, "cuemu") ||
        strstr(text, "-fpermissive") || (*text == ' ' && f->overload_count))
        return;
    fprintf(stderr, "%s: note: %s\n", place, text);
    f->shows_excerpt = true;
}

static void read_message(filter *f, const char *place, const char *severity, char *text) {
    end_message(f);
    bool is_moved = f->own_place && is_in_a_header(place);
    const char *rest = textf("%s: %s", severity, reworded(f, text));
    if (is_moved) place = f->own_place;
    bool is_a_sequel =
        strcmp(place, f->last_place) == 0 && (strstr(rest, "cuemu_") || strstr(rest, "cuemu::"));
    f->shows_message = !is_a_sequel && is_new(textf("%s %s", place, rest));
    if (f->shows_message) f->last_place = place;
    f->shows_excerpt = f->shows_message && !is_moved;
    if (f->shows_message) fprintf(stderr, "%s: %s\n", place, rest);
}

static bool is_context(const char *line) {
    const char *text = line + strspn(line, " ");
    return strstr(line, ": In ") || strstr(line, ": At ") || strstr(line, ":   ") ||
           begins(line, "In ") ||
           (text > line && (begins(text, "from ") || begins(text, "inlined from "))) ||
           begins(line, "compilation terminated");
}

/* The linker's lines name temporary files, offsets, and the functions that the rewriter adds. */
static bool read_linkers_line(const char *line) {
    const char *fault = strstr(line, "undefined reference to ");
    if (!fault) fault = strstr(line, "multiple definition of ");
    if (!fault)
        return strstr(line, ": in function `") || strstr(line, "more undefined references") ||
               begins(line, "collect2: error: ld returned");
    const char *said = textf("error: %.*s", (int)strcspn(fault, ";"), fault);
    if (is_new(said)) fprintf(stderr, "%s\n", said);
    return true;
}

static void read_line(filter *f, char *line) {
    const char *margin = line + strspn(line, " +0123456789");
    if (margin > line && *margin == '|') {
        bool is_numbered = line + strspn(line, " +") < margin; /* else it points at a column */
        if (f->shows_excerpt && is_numbered) fprintf(stderr, "%s\n", line);
        return;
    }
    if (read_linkers_line(line)) return;
    for (const char *const *severity = WORDS("error", "fatal error", "warning", "note"); *severity;
         severity++) {
        char *end = strstr(line, textf(": %s: ", *severity));
        if (!end) continue;
        char *text = end + strlen(*severity) + 4;
        *end = 0;
        if (strcmp(*severity, "note") == 0) read_note(f, line, text);
        else read_message(f, line, *severity, text);
        return;
    }
    char *required = strstr(line, ":   required from ");
    if (required && !f->own_place && !is_in_a_header(line))
        f->own_place = textf("%.*s", (int)(required - line), line);
    if (strstr(line, ": In ") || strstr(line, ": At ")) f->own_place = NULL;
    if (*line && !is_context(line) && is_new(line)) fprintf(stderr, "%s\n", line);
}

void show_diagnostics(const char *log) {
    filter f = {.overloads = "", .last_place = ""};
    for (char *rest = textf("%s", log), *line; (line = strsep(&rest, "\n"));) read_line(&f, line);
    end_message(&f);
}
