/* Variables outside the host's memory. A __shared__ one becomes a reference to the running worker's
 * storage. A __device__, __constant__ or __managed__ one stays, and is made known to the runtime.
 */
#include <ctype.h>
#include <string.h>

#include "rewriter.h"

#define ATTRIBUTES "__attribute__ alignas decltype __launch_bounds__"

enum { MOST_NAMES = 64 };

typedef struct {
    size_t first, end; /* `end` is the semicolon */
    size_t names[MOST_NAMES];
    int count;
    bool has_value;
} declaration;

static bool read_declaration(const rewriter *r, size_t keyword, declaration *d) {
    *d = (declaration){.first = keyword};
    while (d->first > r->next && !is_one_of(r, d->first - 1, ";{}:")) d->first--;
    size_t name = NONE;
    for (size_t i = keyword + 1; i < r->count; i++) {
        if (is(r, i, "=")) {
            d->has_value = true;
            if ((i = find_outside_brackets(r, i, ",;")) == NONE) break;
        }
        if (is_one_of(r, i, ",;")) {
            if (name == NONE || d->count == MOST_NAMES) break;
            d->names[d->count++] = name;
            name = NONE;
            if (is(r, d->end = i, ";")) return true;
        } else if (is(r, i, "(") && is(r, i + 1, "*") && is_name(r, i + 2) && name != i + 2) {
            name = i + 2; /* a pointer to a function or an array */
            if ((i = partner(r, i)) == NONE) break;
        } else if (is_one_of(r, i, "([{<")) {
            if ((i = is(r, i, "<") ? angle_partner(r, i) : partner(r, i)) == NONE) break;
        } else if (is_name(r, i) && !is_any(r, i, ATTRIBUTES)) {
            name = i;
        }
    }
    return false;
}

static void define_shared(const rewriter *r, size_t id, bool dynamic) {
    int length = (int)r->tokens[id].length;
    const char *name = r->tokens[id].text;
    if (!dynamic)
        fprintf(r->out,
                " static_assert(__builtin_constant_p(sizeof(cuemu_type%zu)), \"cuemu: the size of "
                "a __shared__ array must be a constant. For one that the launch chooses, write "
                "extern __shared__\");"
                " static_assert(!__builtin_constant_p(sizeof(cuemu_type%zu)) || "
                "sizeof(cuemu_type%zu) <= 49152, \"cuemu: a block has 48 KiB of static "
                "shared memory\"); static thread_local ::cuemu::SharedVariable cuemu_shared%zu("
                "\"%.*s\", sizeof(cuemu_type%zu), %s);",
                id, id, id, id, length, name, id, r->code_depth ? "false" : "true");
    /* A local reference is quicker. But under nvcc the variable is static, which shows when a
     * lambda uses it or a jump passes it. */
    bool is_static = !r->code_depth || rules_out_a_reference(r, id);
    fprintf(r->out, " [[maybe_unused]] %s auto &%.*s = *(cuemu_type%zu *)",
            is_static ? "static thread_local" : "", length, name, id);
    if (dynamic) fputs("::cuemu::dynamic_shared();", r->out);
    else fprintf(r->out, "cuemu_shared%zu.data;", id);
    if (!dynamic && r->code_depth) fprintf(r->out, " cuemu_shared%zu.use();", id);
    if (!dynamic || !r->checked) return;
    if (!r->code_depth) fprintf(r->out, " static const bool cuemu_named%zu =", id);
    fprintf(r->out, " (::cuemu::name_dynamic_shared(\"%.*s\"), true);", length, name);
}

/* An extern declaration may be repeated in one scope, and a reference may not. */
static bool repeats_an_extern(const rewriter *r, const declaration *d) {
    if (d->count != 1 || !mentions(r, d->first, d->end, "extern")) return false;
    const token *name = &r->tokens[d->names[0]];
    for (size_t i = d->first - 1; i < r->count && !is(r, i, "{"); i--) {
        if (is(r, i, "}") && (i = partner(r, i)) == NONE) break;
        declaration earlier;
        if (!is(r, i, "__shared__") || !read_declaration(r, i, &earlier)) continue;
        if (is_same_word(&r->tokens[earlier.names[0]], name)) return true;
    }
    return false;
}

/* nvcc ignores a memory space on a member of a class. */
static bool drop_from_member(rewriter *r, size_t marker) {
    if (!r->code_depth || r->device_depth || is_in_a_block(r, marker)) return false;
    cut(r, marker, marker + 1);
    return true;
}

size_t rewrite_shared(rewriter *r, size_t keyword) {
    declaration d;
    if (drop_from_member(r, keyword)) return keyword;
    if (!read_declaration(r, keyword, &d))
        return refuse(r, "cannot read this __shared__ declaration; write it as `TYPE NAME[SIZE];`");
    if (repeats_an_extern(r, &d)) {
        cut(r, d.first, d.end + 1);
        return d.end;
    }
    if (d.has_value) return refuse(r, "a __shared__ variable cannot have an initial value");
    r->uses_volatile |= mentions(r, d.first, d.end, "volatile");
    keep_until(r, d.first);
    fputs(" typedef ", r->out);
    for (int named = 0; r->next <= d.end;) {
        size_t i = r->next;
        if (is_any(r, i, "extern static __shared__ " SPACE_MARKERS)) {
            drop(r, i);
        } else if (is_any(r, i, "alignas __attribute__") && is(r, i + 1, "(") &&
                   partner(r, i + 1) < d.end) {
            drop_until(r, partner(r, i + 1) + 1); /* the storage is aligned for anything */
        } else if (named < d.count && i == d.names[named]) {
            drop(r, i);
            fprintf(r->out, "cuemu_type%zu", d.names[named++]);
        } else {
            keep_until(r, i + 1);
        }
    }
    for (int n = 0; n < d.count; n++)
        define_shared(r, d.names[n], mentions(r, d.first, d.end, "extern"));
    return d.end;
}

bool declares_function(const rewriter *r, size_t marker) {
    if (is_one_of(r, marker + 1, "({")) return true;
    for (size_t i = marker + 1; i < r->count && !is_one_of(r, i, "=;,{"); i++) {
        if (is(r, i, "operator")) return true;
        if (is(r, i, "[") && !is(r, i + 1, "[")) return false;
        if (is(r, i, "(") && !is_any(r, i - 1, ATTRIBUTES))
            return !is(r, i + 1, "*") &&
                   !(i + 1 < r->count && isdigit((unsigned char)*r->tokens[i + 1].text));
        if (is_one_of(r, i, "([<") &&
            (i = is(r, i, "<") ? angle_partner(r, i) : partner(r, i)) == NONE)
            break;
    }
    return false;
}

/* `marker` may also be a `static` in device code, which lives on the device too. */
size_t rewrite_variable(rewriter *r, size_t marker) {
    declaration d;
    bool is_marker = !is(r, marker, "static");
    if (declares_function(r, marker) || !read_declaration(r, marker, &d)) {
        if (!is_marker) return marker;
        r->device_ahead = true;
        cut(r, marker, marker + 1);
        return marker;
    }
    if (mentions(r, marker, d.end, "__shared__") || (is_marker && drop_from_member(r, marker)))
        return marker;
    r->uses_volatile |= mentions(r, d.first, d.end, "volatile");
    bool is_defined = (d.has_value || !mentions(r, d.first, d.names[0], "extern")) &&
                      !mentions(r, d.first, d.names[0], "template");
    for (size_t i = marker; i < d.names[0]; i++) {
        if (!is_any(r, i, SPACE_MARKERS)) continue;
        cut(r, i, i + 1);
        fputs("__attribute__((aligned(256)))", r->out); /* which leaves a gap to run off into */
    }
    keep_until(r, d.end + 1);
    const char *space = mentions(r, marker, d.end, "__cuemu_managed__")    ? "managed_variable"
                        : mentions(r, marker, d.end, "__cuemu_constant__") ? "constant"
                                                                           : "variable";
    for (int n = 0; is_defined && n < d.count; n++) {
        const token *name = &r->tokens[d.names[n]];
        if (strcmp(space, "constant") == 0)
            fprintf(r->out,
                    " static_assert(sizeof %.*s <= 65536, \"cuemu: a card has 64 KiB of "
                    "__constant__ memory\");",
                    (int)name->length, name->text);
        fprintf(
            r->out,
            " static const ::cuemu::Symbol cuemu_symbol%zu(%.*s, \"%.*s\", ::cuemu::Space::%s);",
            d.names[n], (int)name->length, name->text, (int)name->length, name->text, space);
    }
    return d.end;
}
