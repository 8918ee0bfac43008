/* The walk over a file: which braces hold device code, and what changes inside them.
 * cuemu/include/cuemu/launch.h has what the generated code calls. */
#include "rewrite.h"

#include <stdlib.h>
#include <string.h>

#include "rewriter.h"
#include "text.h"
#include "unsupported.h"

/* Those of include/cuemu/nested.h. */
#define NESTED_CALLS                                                                               \
    "cudaGetLastError cudaPeekAtLastError cudaStreamCreateWithFlags cudaStreamDestroy "            \
    "cudaStreamWaitEvent cudaEventCreateWithFlags cudaEventRecord cudaEventDestroy "               \
    "cudaMemcpyAsync cudaMemsetAsync cudaMalloc cudaFree"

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

/* In `Pair() : x{1} {`, the first brace is not the body. */
static bool is_member_value(const rewriter *r, size_t brace) {
    return is_name(r, brace - 1) && is_one_of(r, brace - 2, ":,");
}

static void open_brace(rewriter *r, size_t i) {
    if (r->code_depth || r->kernel_ahead || !opens_namespace(r, i)) r->code_depth++;
    if (r->device_ahead && !r->kernel_ahead && is_member_value(r, i)) return;
    if ((r->device_ahead || r->kernel_ahead) && !r->device_depth) r->device_depth = r->code_depth;
    if (r->kernel_ahead) open_kernel(r, i);
    r->device_ahead = r->kernel_ahead = false;
}

static void close_brace(rewriter *r, size_t i) {
    if (r->code_depth == 0) return;
    if (r->code_depth == r->kernel_depth) close_kernel(r, i);
    if (r->code_depth-- == r->device_depth) r->device_depth = 0;
    r->in_constexpr &= r->device_depth != 0;
}

static void replace(rewriter *r, size_t i, const char *text) {
    size_t first = is(r, i - 1, "::") ? i - 1 - is(r, i - 2, "std") : i;
    cut(r, first, i + 1);
    fputs(text, r->out);
}

static size_t rewrite_device_word(rewriter *r, size_t i) {
    bool is_call = is(r, i + 1, "(") && !is(r, i - 1, ".") && !is(r, i - 1, "->");
    if (is_any(r, i, "asm __asm __asm__") && !r->tokens[i].is_system)
        return refuse_feature(r, "inline PTX");
    if (is(r, i, "static") && !is_any(r, i + 1, "const constexpr")) return rewrite_variable(r, i);
    if (r->kernel_depth && is_any(r, i, "__func__ __FUNCTION__"))
        replace(r, i, " ::cuemu::kernel_name()");
    if (is_call && is(r, i, "printf")) replace(r, i, " ::cuemu::device_printf");
    if (is_call && is(r, i, "__assert_fail")) replace(r, i, " ::cuemu::device_assert_fail");
    if (is_call && !r->tokens[i].is_system && is_any(r, i, NESTED_CALLS)) {
        replace(r, i, " ::cuemu::nested_");
        put(r, i);
    }
    return r->checked ? probe_word(r, i) : i;
}

static bool may_misalign(const rewriter *r, size_t i) {
    if (r->device_depth && is(r, i, "reinterpret_cast")) return true;
    return is(r, i + 1, "*") &&
           ((r->device_depth && is(r, i + 2, ")")) ||
            is_any(r, i, "float2 float4 double2 int2 int4 uint2 uint4 uchar4"));
}

/* A thread that waits on one of libcu++'s must let others run, as at a volatile access. */
static bool names_an_atomic(const rewriter *r, size_t i) {
    return is(r, i - 1, "::") && is(r, is(r, i - 2, "std") ? i - 4 : i - 2, "cuda") &&
           is_any(
               r, i,
               "atomic atomic_ref atomic_flag barrier latch binary_semaphore counting_semaphore");
}

static size_t rewrite_word(rewriter *r, size_t i) {
    const token *word = &r->tokens[i];
    const char *feature = word->is_system ? NULL : unsupported_word(word->text, word->length);
    if (feature)
        return refuse_feature(
            r, format_short("%s, such as %.*s", feature, (int)word->length, word->text).text);
    if (is(r, i, HOST_BRANCH)) r->device_depth = 0; /* it runs to the function's end */
    if (is_any(r, i, "__cuemu_host__ " DEVICE_BRANCH " " HOST_BRANCH)) {
        cut(r, i, i + 1);
        return i;
    }
    r->uses_volatile |= !word->is_system && (is(r, i, "volatile") || names_an_atomic(r, i));
    r->may_misalign |= !word->is_system && may_misalign(r, i);
    r->in_constexpr |= !r->device_depth && is(r, i, "constexpr");
    if (is(r, i, "__shared__")) return rewrite_shared(r, i);
    if (is_any(r, i, SPACE_MARKERS)) return rewrite_variable(r, i);
    if (is(r, i, "__launch_bounds__") && is(r, i + 1, "(")) {
        size_t last = partner(r, i + 1);
        if (last == NONE) return refuse(r, "__launch_bounds__ has no closing bracket");
        r->bounds = i + 1;
        cut(r, i, last + 1);
        return last;
    }
    /* As a macro, __noinline__ would break the system's __attribute__((__noinline__)). */
    if (is(r, i, "__cuemu_kernel__") ||
        (is(r, i, "__noinline__") && !is_one_of(r, i - 1, "(,") && !is(r, i - 1, "::"))) {
        r->kernel_ahead |= is(r, i, "__cuemu_kernel__");
        cut(r, i, i + 1);
    }
    return r->device_depth ? rewrite_device_word(r, i) : i;
}

/* Deals with whatever starts at token `i`. Returns its last token, or NONE on an error. */
static size_t rewrite_at(rewriter *r, size_t i) {
    if (is_name(r, i)) return rewrite_word(r, i);
    if (is_triple(r, i, "<") && !is(r, i - 1, "operator")) return rewrite_launch(r, i);
    if (is(r, i, "=") && r->checked && r->device_depth) probe_assignment(r, i);
    put_probes(r, i);
    if (is(r, i, ";")) {
        r->kernel_ahead = r->device_ahead = false;
        r->in_constexpr &= r->device_depth != 0;
        r->bounds = NONE;
    } else if (is(r, i, "(") && (r->kernel_ahead || r->device_ahead) && partner(r, i) != NONE) {
        if (!is_any(r, i - 1, "__attribute__ noexcept") && r->kernel_ahead) r->parameters = i;
        if (r->checked && !r->kernel_ahead) probe_operands(r, i);
        for (size_t j = i; j < partner(r, i) && !r->tokens[i].is_system; j++)
            if (is_name(r, j) && !is_any(r, j, SPACE_MARKERS) && rewrite_word(r, j) == NONE)
                return NONE;
        return partner(r, i); /* a default argument may hold braces */
    } else if (is(r, i, "{")) {
        open_brace(r, i);
    } else if (is(r, i, "}")) {
        close_brace(r, i);
    }
    return i;
}

bool rewrite_cuda(const char *source, bool checked, FILE *out, FILE *messages,
                  rewrite_result *result) {
    token_list list = tokenize(source);
    rewriter r = {.tokens = list.items,
                  .count = list.count,
                  .out = out,
                  .written = source,
                  .checked = checked,
                  .bounds = NONE};
    const token *at = &list.refused_at;
    if (list.refused_library) refuse_feature(&r, list.refused_library);
    for (size_t i = 0; i < r.count && !*r.failure; i++) {
        at = &r.tokens[i];
        i = rewrite_at(&r, i);
    }
    if (*r.failure) put_message(messages, at, "error", "%s", r.failure);
    fputs(r.written, out);
    free(list.items);
    *result = (rewrite_result){r.is_unsupported, r.uses_volatile, r.may_misalign};
    return !*r.failure;
}
