/* The dump looks like this:
 *
 *     ;; Function k (_Z1kPi, funcdef_no=3, decl_uid=52, ...)
 *       intD.9 localD.53;
 *       [main.cu:9:12] _3 = _Z4pickiD.40 (localD.53); */
#include "uses.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "../rewrite/rules.h"
#include "arena.h"
#include "host.h"
#include "whole_file.h"

#define HEADING ";; Function "

/* The C++ library's. */
char *__cxa_demangle(const char *symbol, char *buffer, size_t *size, int *status); // NOLINT

typedef struct {
    compiled_function *function;
    long *locals;
    size_t local_count;
    const char *place;
    space mark;
} reading;

static bool in_name(char c) { return isalnum((unsigned char)c) || c == '_' || c < 0; }

/* Makes room for one more, by doubling whenever the count is a power of two. */
static void *grown(void *array, size_t count, size_t size) {
    return count & (count - 1) ? array : host_resize(array, count ? 2 * count : 1, size);
}

/* Steps over "[file:line:column] ", and returns null if that is not there. */
static const char *after_place(const char *at, int *length) {
    for (const char *end = at; *at == '[' && (end = strstr(end, "] ")); end++) {
        const char *colon = end;
        while (isdigit((unsigned char)colon[-1])) colon--;
        if (colon == end || colon[-1] != ':') continue;
        *length = (int)(colon - 1 - (at + 1));
        return end + 2;
    }
    return NULL;
}

static space space_named(const char *word) {
    static const char *const names[] = {"",     "host",   "constexpr", "device",
                                        "both", "branch", "builtin",   "either"};
    for (space each = HOST; each <= EITHER; each++)
        if (strncmp(word, names[each], strlen(names[each])) == 0) return each;
    return UNMARKED;
}

static bool is_local(const reading *r, long id) {
    for (size_t i = r->local_count; i-- > 0;)
        if (r->locals[i] == id) return true;
    return false;
}

/* `name` runs up to `suffix`, which is "D." and a number. */
static void read_name(reading *r, const char *name, const char *suffix, bool is_statement) {
    char *end;
    long id = strtol(suffix + 2, &end, 10);
    compiled_function *in = r->function;
    bool is_call = strncmp(end, " (", 2) == 0;
    if (!is_statement && !is_call) {
        r->locals = grown(r->locals, r->local_count, sizeof *r->locals);
        r->locals[r->local_count++] = id;
    } else if (strncmp(name, MARK_PREFIX, strlen(MARK_PREFIX)) == 0) {
        r->mark = space_named(name + strlen(MARK_PREFIX));
        if (!in->space) in->space = r->mark;
    } else if ((is_call || name < suffix) && name[-1] != '.' && name[-1] != '>' &&
               !is_local(r, id)) {
        in->uses = grown(in->uses, in->count, sizeof *in->uses);
        in->uses[in->count++] =
            (use){is_call                       ? CALL
                  : name[-1] == '&'             ? ADDRESS
                  : strncmp(end, " = ", 3) == 0 ? ASSIGNMENT
                                                : READ,
                  textf("%.*s", (int)(suffix - name), name), id, r->place, r->mark};
        /* The arguments of a SharedVariable end with its name, its size and a flag. */
        const char *size = strrchr(end, '"');
        if (is_call && size && strstr(end, "cuemu_shared"))
            in->shared_bytes += strtoul(size + 2, NULL, 10);
    }
}

static void read_line(reading *r, const char *line) {
    int length;
    const char *start = line + strspn(line, " "), *rest = after_place(start, &length);
    if (rest && (strncmp(r->place, start + 1, (size_t)length) != 0 || r->place[length]))
        r->place = textf("%.*s", length, start + 1);
    if (!*r->function->place) r->function->place = r->place;
    for (const char *at = rest ? rest : start; (at = strstr(at, "D.")); at++) {
        const char *name = at;
        while (name > line && in_name(name[-1])) name--;
        if (at - line > 10 && strncmp(at - 10, "operator<<", 10) == 0) name = at - 10;
        if (name > line && isdigit((unsigned char)at[2])) read_name(r, name, at, rest != NULL);
    }
}

static void read_heading(reading *r, compiled_file *file, char *line) {
    char *numbers = strstr(line, ", funcdef_no="), *id = strstr(line, "decl_uid=");
    if (!numbers || !id) return;
    *numbers = 0;
    char *symbol = strrchr(line, '(');
    if (!symbol) return;
    symbol[-1] = 0;
    file->functions = grown(file->functions, file->count, sizeof *file->functions);
    r->function = &file->functions[file->count++];
    *r->function = (compiled_function){.name = line + strlen(HEADING),
                                       .symbol = symbol + 1,
                                       .id = strtol(id + strlen("decl_uid="), NULL, 10),
                                       .place = ""};
    r->local_count = 0, r->place = "", r->mark = UNMARKED;
}

compiled_file read_uses(const char *dump_path) {
    size_t size;
    compiled_file file = {0};
    reading r = {0};
    char *rest = arena_keep(read_whole(dump_path, &size));
    for (char *line; (line = strsep(&rest, "\n"));) {
        if (strncmp(line, HEADING, strlen(HEADING)) == 0) read_heading(&r, &file, line);
        else if (r.function) read_line(&r, line);
    }
    free(r.locals);
    for (size_t i = 0; i < file.count; i++) arena_keep(file.functions[i].uses);
    arena_keep(file.functions);
    return file;
}

/* A constructor is called as C1 and defined as C2, and a destructor as D1 and D2. */
static bool is_alias(const char *called, const char *defined) {
    size_t same = 0;
    while (called[same] && called[same] == defined[same]) same++;
    return same > 0 && strchr("CD", called[same - 1]) && called[same] == '1' &&
           defined[same] == '2' && strcmp(called + same + 1, defined + same + 1) == 0;
}

compiled_function *function_of(const compiled_file *file, const use *mention) {
    for (size_t i = 0; i < file->count; i++)
        if (file->functions[i].id == mention->id) return &file->functions[i];
    for (size_t i = 0; i < file->count && mention->kind == CALL; i++)
        if (is_alias(mention->symbol, file->functions[i].symbol)) return &file->functions[i];
    return NULL;
}

/* The last of `wanted` before `end` that no bracket encloses, or null. */
static char *last_outside_brackets(const char *text, char *end, const char *wanted) {
    for (int depth = 0; end-- > text;) {
        depth += (strchr(")>}", *end) != NULL) - (strchr("(<{", *end) != NULL);
        if (depth == 0 && strchr(wanted, *end)) return end;
    }
    return NULL;
}

const char *full_name(const char *symbol) {
    int status;
    char *name = strncmp(symbol, "_Z", 2) == 0 ? __cxa_demangle(symbol, NULL, NULL, &status) : NULL;
    if (!name) return symbol;
    arena_keep(name);
    char *close = strrchr(name, ')');
    char *open = close && !strstr(close, "::") ? last_outside_brackets(name, close + 1, "(") : NULL;
    if (open) *open = 0;
    char *sign = strstr(name, "operator");
    char *space_before = last_outside_brackets(name, sign ? sign : name + strlen(name), " ");
    return space_before ? space_before + 1 : name;
}

const char *bare_name(const char *symbol) {
    char *name = textf("%s", full_name(symbol)), *sign = strstr(name, "::operator");
    char *colon = sign && !strchr(sign + 2, ':')
                      ? sign + 1
                      : last_outside_brackets(name, name + strlen(name), ":");
    if (colon) name = colon + 1;
    if (strncmp(name, "operator", 8) != 0) name[strcspn(name, "<[")] = 0;
    return name;
}
