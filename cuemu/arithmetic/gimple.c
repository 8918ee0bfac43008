#include "gimple.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "../checker/users_file.h"
#include "cost.h"
#include "host.h"

/* A value that is set once is called NAME_N or _N, and N is unique in its function. */
typedef struct {
    value_type type;
    int source; /* one more than its statement's index, so that 0 is none */
} version;

typedef struct {
    function *into;
    const char *heading;       /* the function's parameters are in it */
    const char **declarations; /* of the variables with a floating type and a name */
    int declaration_count, block;
    version *versions;
    size_t version_count;
} reader;

static const char *after(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0 ? text + strlen(start) : NULL;
}

bool is_literal(const operand *value) {
    return value->text && isdigit((unsigned char)value->text[*value->text == '-']);
}

static version *version_of(const reader *r, const char *name) {
    const char *mark = name ? strrchr(name, '_') : NULL;
    if (!mark || !isdigit((unsigned char)mark[1]) || strpbrk(name, "*&[ >")) return NULL;
    char *end;
    size_t number = strtoul(mark + 1, &end, 10);
    return number < r->version_count && (!*end || *end == '(') ? &r->versions[number] : NULL;
}

/* `long` counts as an int, since gcc turns every index into one. */
static value_type type_called(const char *text) {
    if (after(text, "const ")) text += strlen("const ");
    if (strpbrk(text, "*&[")) return TYPE_INT;
    if (after(text, "float ")) return TYPE_FLOAT;
    if (after(text, "double ")) return TYPE_DOUBLE;
    if (after(text, "long long ")) return TYPE_LONG;
    bool is_whole = after(text, "int ") || after(text, "unsigned ") || after(text, "long ") ||
                    after(text, "bool ");
    return is_whole ? TYPE_INT : TYPE_UNKNOWN;
}

static void read_declaration(reader *r, char *line) {
    line[strcspn(line, ";")] = 0;
    const char *name = strrchr(line, ' ');
    value_type type = type_called(line);
    version *value = name ? version_of(r, name + 1) : NULL;
    if (value) value->type = type;
    else if (type >= TYPE_LONG) r->declarations[r->declaration_count++] = line;
}

/* Of sum_12, from the declaration of sum. A typedef hides it. */
static value_type declared_type(const reader *r, const char *name) {
    const version *value = version_of(r, name);
    if (!value || value->type || *name == '_') return value ? value->type : TYPE_UNKNOWN;
    size_t length = (size_t)(strrchr(name, '_') - name);
    for (int i = 0; i < r->declaration_count; i++) {
        const char *declared = strrchr(r->declarations[i], ' ') + 1;
        if (strlen(declared) == length && strncmp(declared, name, length) == 0)
            return type_called(r->declarations[i]);
    }
    for (const char *at = r->heading; (at = memmem(at, strlen(at), name, length)); at++) {
        if (at - r->heading < 8 || !strchr(",)", at[length])) continue;
        if (strncmp(at - 6, "float ", 6) == 0) return TYPE_FLOAT;
        if (strncmp(at - 7, "double ", 7) == 0) return TYPE_DOUBLE;
    }
    return TYPE_UNKNOWN;
}

/* Takes "[file:line:column] " off the front. */
static char *skip_place(char *text, statement *into) {
    char *end = *text == '[' ? strstr(text, "] ") : NULL;
    if (!end) return text;
    *end = 0;
    char *discriminator = strstr(text, " discrim "), *colon;
    if (discriminator) *discriminator = 0;
    for (int part = 0; into && part < 2 && (colon = strrchr(text, ':')); part++) {
        *colon = 0;
        into->line = (int)strtol(colon + 1, NULL, 10);
    }
    if (into) into->is_users = is_users_file(text + 1);
    return end + 2;
}

/* The next of the parts between commas, or NULL. */
static char *next_part(char **rest) {
    char *part = *rest, *at = part;
    for (int depth = 0; *at && (*at != ',' || depth > 0); at++)
        depth += (*at == '(' || *at == '[') - (*at == ')' || *at == ']');
    *rest = at + strspn(at, ", ");
    *at = 0;
    return *part && strcmp(part, "NULL") != 0 ? skip_place(part, NULL) : NULL;
}

static void read_statement(reader *r, char *text) {
    function *f = r->into;
    statement s = {.block = r->block};
    text = skip_place(text, &s);
    const char *target = after(text, "goto <bb ");
    char *rest = strchr(text, '<'), *end = strrchr(text, '>');
    int block = target ? (int)strtol(target, NULL, 10) : 0;
    if (target && block <= r->block) f->loops[f->loop_count++] = (loop){block, r->block};
    bool is_phi = after(text, "# gimple_phi "), is_condition = after(text, "gimple_cond ");
    s.is_call = after(text, "gimple_call ");
    if (!rest || !end || !(is_phi || is_condition || s.is_call || after(text, "gimple_assign ")))
        return;
    *end = 0;
    rest++;
    s.operation = is_phi ? "phi" : next_part(&rest);
    if (!s.operation) return;
    s.result = is_condition ? NULL : next_part(&rest);
    for (int i = 0; i < MOST_OPERANDS; i++) {
        char *part = next_part(&rest), *from = is_phi && part ? strrchr(part, '(') : NULL;
        s.operands[i] = (operand){part, NO_SOURCE, from ? (int)strtol(from + 1, NULL, 10) : 0};
        if (from) *from = 0;
    }
    f->steps += strcmp(s.operation, STEP_HOOK) == 0;
    s.step = f->steps - 1;
    s.type = declared_type(r, s.result);
    version *value = version_of(r, s.result);
    if (value) value->source = f->count + 1;
    f->statements[f->count++] = s;
}

/* A comparison, and a value whose type is hidden, take that of their widest operand. The second
 * round is for values that come round a loop. */
static void connect_operands(const reader *r) {
    for (int i = 0; i < 2 * r->into->count; i++) {
        statement *s = &r->into->statements[i % r->into->count];
        bool converts = s->is_call || strstr("nop_expr fix_trunc_expr", s->operation),
             compares = strstr("lt_expr le_expr gt_expr ge_expr eq_expr ne_expr", s->operation);
        value_type widest = TYPE_UNKNOWN;
        for (operand *o = s->operands; o < s->operands + MOST_OPERANDS; o++) {
            const version *value = version_of(r, o->text);
            o->source = value ? value->source - 1 : NO_SOURCE;
            value_type type = o->source == NO_SOURCE ? declared_type(r, o->text)
                                                     : r->into->statements[o->source].type;
            if (type > widest) widest = type;
        }
        if ((s->type == TYPE_UNKNOWN && !converts) || compares) s->type = widest;
    }
    for (statement *s = r->into->statements; s < r->into->statements + r->into->count; s++)
        if (s->type == TYPE_UNKNOWN) s->type = TYPE_INT;
}

bool read_function(char **listing, function *into) {
    char *start = strstr(*listing, ";; Function "), *end = start ? strstr(start, "\n}\n") : NULL,
         *number = start ? strstr(start, ", funcdef_no=") : NULL;
    if (!end || !number) return false;
    *end = *number = 0;
    *listing = end + 1;
    size_t lines = 1;
    for (const char *at = number + 1; (at = strchr(at, '\n')); at++) lines++;
    *into = (function){.symbol = strrchr(start, '(') + 1,
                       .statements = host_alloc(lines, sizeof *into->statements),
                       .loops = host_alloc(lines, sizeof *into->loops)};
    reader r = {.into = into,
                .heading = "",
                .declarations = host_alloc(lines, sizeof *r.declarations),
                .version_count = 4 * lines + 64};
    r.versions = host_alloc(r.version_count, sizeof *r.versions);
    bool is_in_body = false;
    char *rest = number + 1;
    const char *block;
    for (char *line; (line = strsep(&rest, "\n"));) {
        line += strspn(line, " ");
        if (strcmp(line, "{") == 0) is_in_body = true;
        else if (!is_in_body) r.heading = line;
        else if ((block = after(line, "<bb "))) r.block = (int)strtol(block, NULL, 10);
        else if (r.block == 0) read_declaration(&r, line);
        else read_statement(&r, line);
    }
    connect_operands(&r);
    free(r.declarations);
    free(r.versions);
    return true;
}
