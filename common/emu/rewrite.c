/* Three constructs are not C++. include/cuemu/launch.h has what each becomes:
 *
 *   k<<<config>>>(args)       (Launch(config), k(args))
 *   __global__ k(...) {...}   k(...) { run([=]() mutable {...}); }
 *   __shared__ T name[N];     a reference to the running worker's storage
 */
#include "rewrite.h"

#include <stdlib.h>
#include <string.h>

#include "tokens.h"

#define NONE ((size_t)-1)

enum { MAX_DECLARATORS = 64 };

typedef struct {
    const token *tokens;
    size_t count;
    FILE *out;
    const char *written; /* the source before this point has been dealt with */
    size_t next;         /* the first token that has not been dealt with */
    size_t code_depth;   /* open braces, not counting namespaces */
    size_t kernel_depth; /* code_depth inside the open kernel, or 0 */
    bool kernel_ahead;
    size_t bounds; /* the "(" after the coming kernel's __launch_bounds__, or NONE */
    const char *failure;
} rewriter;

static bool is(const rewriter *r, size_t i, const char *text) {
    return i < r->count && r->tokens[i].length == strlen(text) &&
           memcmp(r->tokens[i].text, text, r->tokens[i].length) == 0;
}

static bool is_one_of(const rewriter *r, size_t i, const char *punctuation) {
    return i < r->count && r->tokens[i].length == 1 && strchr(punctuation, r->tokens[i].text[0]);
}

static bool is_name(const rewriter *r, size_t i) { return i < r->count && r->tokens[i].is_name; }

/* The partner of the bracket at `i`, or NONE. Stepping back from 0 wraps and ends the loop. */
static size_t partner(const rewriter *r, size_t i) {
    bool forward = is_one_of(r, i, "([{");
    for (long depth = 0; i < r->count; i = forward ? i + 1 : i - 1) {
        depth += is_one_of(r, i, "([{") - is_one_of(r, i, ")]}");
        if (depth == 0) return i;
    }
    return NONE;
}

/* The same for a template's angle brackets, which mean something else inside other brackets. */
static size_t angle_partner(const rewriter *r, size_t i) {
    bool forward = is(r, i, "<");
    for (long depth = 0; i < r->count && !is(r, i, ";"); i = forward ? i + 1 : i - 1) {
        if (is_one_of(r, i, forward ? "([{" : ")]}")) i = partner(r, i);
        if (i == NONE) break;
        depth += is(r, i, "<") - is(r, i, ">");
        if (depth == 0) return i;
    }
    return NONE;
}

/* Writes the white space and line markers before token `i`, and marks the token as dealt with. */
static void drop(rewriter *r, size_t i) {
    fwrite(r->written, 1, (size_t)(r->tokens[i].text - r->written), r->out);
    r->written = r->tokens[i].text + r->tokens[i].length;
    r->next = i + 1;
}

static void put(const rewriter *r, size_t i) {
    fwrite(r->tokens[i].text, 1, r->tokens[i].length, r->out);
}

static void keep_until(rewriter *r, size_t end) {
    while (r->next < end) {
        drop(r, r->next);
        put(r, r->next - 1);
    }
}

static void drop_until(rewriter *r, size_t end) {
    while (r->next < end) drop(r, r->next);
}

/* Writes tokens again, on one line. Those that touched still touch, so ">>" stays a shift. */
static void repeat(const rewriter *r, size_t first, size_t end) {
    for (size_t i = first; i < end; i++) {
        if (i == first || r->tokens[i - 1].text + r->tokens[i - 1].length != r->tokens[i].text)
            fputc(' ', r->out);
        put(r, i);
    }
}

static size_t refuse(rewriter *r, const char *cause) {
    r->failure = cause;
    return NONE;
}

/* Launches. */

static bool is_triple(const rewriter *r, size_t i, const char *angle) {
    return is(r, i, angle) && is(r, i + 1, angle) && is(r, i + 2, angle);
}

/* Where the kernel's name starts, given its last token: k, ns::k<T>, table[i].k or (*pointer). */
static size_t kernel_start(const rewriter *r, size_t i) {
    while (i < r->count) {
        if (is(r, i, ")")) return partner(r, i);
        if (is_one_of(r, i, ">]")) {
            i = is(r, i, ">") ? angle_partner(r, i) : partner(r, i);
            if (i == NONE) break;
            i--;
        } else if (!is_name(r, i)) {
            break;
        } else if (is(r, i - 1, "::")) {
            bool keyword = is(r, i - 2, "else") || is(r, i - 2, "do") || is(r, i - 2, "return");
            if (keyword || !(is_name(r, i - 2) || is(r, i - 2, ">"))) return i - 1;
            i -= 2;
        } else if (is(r, i - 1, ".") || is(r, i - 1, "->")) {
            i -= 2;
        } else {
            return i;
        }
    }
    return NONE;
}

static size_t rewrite_launch(rewriter *r, size_t open) {
    size_t name = kernel_start(r, open - 1), close = open + 3;
    if (name == NONE || name < r->next) return refuse(r, "expected a kernel's name before <<<");
    while (!(is_triple(r, close, ">") && is(r, close + 3, "("))) {
        if (is_one_of(r, close, "([{")) close = partner(r, close);
        if (close >= r->count || is(r, close, ";"))
            return refuse(r, "expected >>> and the kernel's arguments after <<<");
        close++;
    }
    size_t last = partner(r, close + 3);
    if (last == NONE) return refuse(r, "the kernel's arguments have no closing bracket");

    keep_until(r, name);
    drop_until(r, open + 3);
    fputs("(::cuemu::Launch(", r->out);
    keep_until(r, close);
    drop_until(r, close + 3);
    fputs("),", r->out);
    repeat(r, name, open);
    keep_until(r, last + 1);
    fputc(')', r->out);
    return last;
}

/* Shared variables. */

/* Finds the names that the declaration at `first` declares. Returns its semicolon. */
static size_t find_declarators(rewriter *r, size_t first, size_t *names, int *count) {
    size_t name = NONE;
    for (size_t i = first; i < r->count; i++) {
        if (is(r, i, "=")) return refuse(r, "a __shared__ variable cannot have an initial value");
        if (is_one_of(r, i, ",;")) {
            if (name == NONE || *count == MAX_DECLARATORS) break;
            names[(*count)++] = name;
            name = NONE;
            if (is(r, i, ";")) return i;
        } else if (is_one_of(r, i, "([{<")) {
            i = is(r, i, "<") ? angle_partner(r, i) : partner(r, i);
            if (i == NONE) break;
        } else if (is_name(r, i) && !is(r, i + 1, "(")) {
            name = i;
        }
    }
    return refuse(r, "cannot read this __shared__ declaration; write it as `TYPE NAME[SIZE];`");
}

static void define_shared(const rewriter *r, size_t id, bool dynamic) {
    int length = (int)r->tokens[id].length;
    const char *name = r->tokens[id].text;
    if (!dynamic)
        fprintf(r->out,
                " static_assert(sizeof(cuemu_type%zu) <= 49152, \"a block has 48 KiB of static "
                "shared memory\"); static thread_local ::cuemu::SharedVariable cuemu_shared%zu("
                "\"%.*s\", sizeof(cuemu_type%zu), %s);",
                id, id, length, name, id, r->code_depth ? "false" : "true");
    /* Static, as it is under nvcc, so that a lambda which captures by value does not copy it. */
    fprintf(r->out, " [[maybe_unused]] static thread_local auto &%.*s = *(cuemu_type%zu *)", length,
            name, id);
    if (dynamic) fputs("::cuemu::dynamic_shared();", r->out);
    else fprintf(r->out, "cuemu_shared%zu.data;", id);
    if (!dynamic && r->code_depth) fprintf(r->out, " cuemu_shared%zu.use();", id);
}

static size_t rewrite_shared(rewriter *r, size_t keyword) {
    size_t first = keyword, names[MAX_DECLARATORS];
    while (first > r->next && !is_one_of(r, first - 1, ";{}:")) first--;
    int count = 0, named = 0;
    size_t end = find_declarators(r, keyword + 1, names, &count);
    if (end == NONE) return NONE;

    bool dynamic = false;
    keep_until(r, first);
    fputs(" typedef ", r->out);
    while (r->next <= end) {
        size_t i = r->next;
        if (is(r, i, "extern") || is(r, i, "static") || is(r, i, "__shared__")) {
            dynamic |= is(r, i, "extern");
            drop(r, i);
        } else if ((is(r, i, "alignas") || is(r, i, "__attribute__")) && is(r, i + 1, "(") &&
                   partner(r, i + 1) < end) {
            drop_until(r, partner(r, i + 1) + 1); /* the storage is aligned for anything */
        } else if (named < count && i == names[named]) {
            drop(r, i);
            fprintf(r->out, "cuemu_type%zu", names[named++]);
        } else {
            keep_until(r, i + 1);
        }
    }
    for (int n = 0; n < count; n++) define_shared(r, names[n], dynamic);
    return end;
}

/* Kernels, and the braces that say where one ends. */

static bool opens_namespace(const rewriter *r, size_t brace) {
    if (is(r, brace - 2, "extern")) return true;
    size_t i = brace - 1;
    while (!is(r, i, "namespace")) {
        if (is(r, i, ")") && partner(r, i) != NONE) i = partner(r, i); /* an attribute */
        else if (!is_name(r, i) && !is(r, i, "::")) return false;
        i--;
    }
    return true;
}

static void open_brace(rewriter *r, size_t i) {
    if (r->code_depth || r->kernel_ahead || !opens_namespace(r, i)) r->code_depth++;
    if (!r->kernel_ahead) return;
    keep_until(r, i + 1);
    fputs(" ::cuemu::run(__func__, ::cuemu::launch_bounds", r->out);
    if (r->bounds == NONE) fputs("()", r->out);
    else repeat(r, r->bounds, partner(r, r->bounds) + 1);
    fputs(", [=]() mutable {", r->out);
    r->kernel_depth = r->code_depth;
    r->kernel_ahead = false;
    r->bounds = NONE;
}

static void close_brace(rewriter *r, size_t i) {
    if (r->code_depth == 0) return;
    if (r->code_depth-- != r->kernel_depth) return;
    keep_until(r, i + 1);
    fputs("); }", r->out);
    r->kernel_depth = 0;
}

/* Deals with whatever starts at token `i`. Returns its last token, or NONE on an error. */
static size_t rewrite_at(rewriter *r, size_t i) {
    if (is_triple(r, i, "<") && !is(r, i - 1, "operator")) return rewrite_launch(r, i);
    if (is(r, i, "__shared__")) return rewrite_shared(r, i);
    if (is(r, i, "__launch_bounds__") && is(r, i + 1, "(")) {
        size_t last = partner(r, i + 1);
        if (last == NONE) return refuse(r, "__launch_bounds__ has no closing bracket");
        r->bounds = i + 1;
        keep_until(r, i);
        drop_until(r, last + 1);
        return last;
    }
    if (is(r, i, "__cuemu_kernel__")) {
        keep_until(r, i);
        drop(r, i);
        r->kernel_ahead = true;
    } else if (is(r, i, ";")) {
        r->kernel_ahead = false;
        r->bounds = NONE;
    } else if (is(r, i, "(") && r->kernel_ahead && partner(r, i) != NONE) {
        return partner(r, i); /* a default argument may hold braces */
    } else if (is(r, i, "{")) {
        open_brace(r, i);
    } else if (is(r, i, "}")) {
        close_brace(r, i);
    }
    return i;
}

bool rewrite_cuda(const char *source, FILE *out, char *message, size_t message_size) {
    token_list list;
    if (!tokenize(source, &list)) {
        free(list.items);
        snprintf(message, message_size, "error: out of memory");
        return false;
    }
    rewriter r = {
        .tokens = list.items, .count = list.count, .out = out, .written = source, .bounds = NONE};
    for (size_t i = 0; i < r.count && !r.failure; i++) {
        const token *at = &r.tokens[i];
        i = rewrite_at(&r, i);
        if (r.failure)
            snprintf(message, message_size, "%.*s:%ld: error: %s", at->file_length, at->file,
                     at->line, r.failure);
    }
    fputs(r.written, out);
    free(list.items);
    return !r.failure;
}
