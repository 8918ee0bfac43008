#include "names.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

#include "host.h"
#include "outline.h"

/* What device code may call of the C library, beside its mathematics, and of the runtime. */
#define ALSO_ON_THE_DEVICE                                                                         \
    "abs labs llabs clock free malloc memcpy memset printf cudaGetErrorName cudaGetErrorString "   \
    "cudaGetDevice cudaGetDeviceCount cudaDeviceGetAttribute cudaDeviceGetLimit "                  \
    "cudaRuntimeGetVersion"

typedef struct {
    const char *text;
    size_t length;
    unsigned meanings;
} entry;

static int compare(const void *left, const void *right) {
    const entry *a = left, *b = right;
    return a->length == b->length ? memcmp(a->text, b->text, a->length)
                                  : (a->length < b->length ? -1 : 1);
}

void add_name(name_table *names, const char *name, size_t length, unsigned meaning) {
    entry *fresh = host_alloc(1, sizeof *fresh);
    *fresh = (entry){name, length, 0};
    entry **found = tsearch(fresh, &names->tree, compare);
    if (!found) die(EXIT_CANNOT, "out of memory.");
    if (*found != fresh) free(fresh);
    (*found)->meanings |= meaning;
}

unsigned meanings_of(const name_table *names, const char *name, size_t length) {
    entry **found = tfind(&(entry){name, length, 0}, &names->tree, compare);
    return found ? (*found)->meanings : 0;
}

void free_names(name_table *names) { tdestroy(names->tree, free); }

static bool comes_from(const token *name, const char *part) {
    return name->is_system && memmem(name->file, (size_t)name->file_length, part, strlen(part));
}

static unsigned function_meaning(const rewriter *r, const outline_item *item) {
    const token *name = &r->tokens[item->name];
    bool is_prototype = item->body == NONE;
    if (item->says & SAYS_KERNEL) return KERNEL;
    if (is_device_only(item->says)) return DEVICE_FUNCTION | (is_prototype ? DEVICE_PROTOTYPE : 0);
    if (item->says & SAYS_DEVICE) return BOTH_FUNCTION | (is_prototype ? BOTH_PROTOTYPE : 0);
    if (!name->is_system) return item->says & SAYS_CONSTEXPR ? HOST_CONSTEXPR : HOST_FUNCTION;
    bool is_cudas = comes_from(name, "/include/cuemu/") && strncmp(name->text, "cuda", 4) != 0;
    return is_cudas || comes_from(name, "/math") || is_any(r, item->name, ALSO_ON_THE_DEVICE)
               ? BOTH_FUNCTION
               : HOST_FUNCTION;
}

static unsigned variable_meaning(const rewriter *r, const outline_item *item, size_t name,
                                 const name_table *names) {
    if (item->says & SAYS_DEVICE)
        return DEVICE_VARIABLE |
               (mentions(r, item->first, name, "__cuemu_constant__") ? CONSTANT_VARIABLE : 0);
    if (item->says & SAYS_TYPE) return OTHER_NAME;
    if (is(r, name + 1, "[")) return HOST_VARIABLE;
    if (item->says & SAYS_CONSTEXPR) return HOST_CONSTANT;
    if (!(item->says & SAYS_CONST) || is(r, name - 1, "*")) return HOST_VARIABLE;
    bool is_a_result =
        is(r, name + 1, "=") && is(r, name + 3, "(") &&
        meanings_of(names, r->tokens[name + 2].text, r->tokens[name + 2].length) == HOST_FUNCTION;
    return is_a_result ? HOST_VARIABLE : HOST_CONSTANT;
}

/* Each name in `int a, b[4] = {0};` */
static void add_variables(const rewriter *r, const outline_item *item, name_table *names) {
    for (size_t i = item->name; i < item->end; i++) {
        while (i < item->end && (is_one_of(r, i, "*&") || is(r, i, "const"))) i++;
        if (!is_name(r, i)) return;
        add_name(names, r->tokens[i].text, r->tokens[i].length,
                 variable_meaning(r, item, i, names));
        if ((i = find_outside_brackets(r, i, ",;")) == NONE) return;
    }
}

static void add_scope(const rewriter *r, size_t at, bool is_class, int depth, name_table *names) {
    for (outline_item item; read_item(r, at, &item); at = item.end) {
        if (is_scope(&item) && depth < DEEPEST_SCOPE)
            add_scope(r, item.body + 1, item.kind == CLASS, depth + 1, names);
        if (item.name == NONE) continue;
        const token *name = &r->tokens[item.name];
        bool is_variable = item.kind == OTHER &&
                           (!is_class || mentions(r, item.first, item.name, "static")) &&
                           !is_any(r, item.name - 1, "struct class union enum");
        if (item.kind == FUNCTION)
            add_name(names, name->text, name->length,
                     function_meaning(r, &item) |
                         (item.says & SAYS_CONSTEXPR || comes_from(name, "/math")
                              ? MAY_BE_WORKED_OUT
                              : 0));
        else if (name->is_system) continue;
        else if (is_variable) add_variables(r, &item, names);
        else add_name(names, name->text, name->length, OTHER_NAME);
    }
}

name_table declared_names(const char *source) {
    token_list tokens = tokenize(source);
    rewriter r = {.tokens = tokens.items, .count = tokens.count};
    name_table names = {0};
    add_scope(&r, 0, false, 0, &names);
    free(tokens.items);
    return names;
}
