/* What the parts of the rewriter share. Tokens are named by their index. */
#pragma once

#include <stdio.h>

#include "tokens.h"

#define NONE ((size_t)-1)

/* What cuda_runtime.h makes of __device__, __constant__ and __managed__. */
#define SPACE_MARKERS "__cuemu_device__ __cuemu_constant__ __cuemu_managed__"

/* What merge.c puts before the two bodies of a __host__ __device__ function. */
#define DEVICE_BRANCH "__cuemu_device_branch__"
#define HOST_BRANCH "__cuemu_host_branch__"

/* Text to put beside a token that is still to come. */
typedef struct {
    size_t token;
    const char *text;
    bool goes_after;
} probe;

enum { MOST_PROBES = 32 };

typedef struct {
    const token *tokens;
    size_t count;
    FILE *out;
    bool checked, uses_volatile, may_misalign;
    bool in_constexpr;   /* the open device function is constexpr */
    const char *written; /* the source before this point has been dealt with */
    size_t next;         /* the first token that has not been dealt with */

    size_t code_depth;                 /* open braces, not counting namespaces */
    size_t device_depth, kernel_depth; /* code_depth in the open device function and kernel, or 0 */
    bool device_ahead, kernel_ahead;   /* the next brace opens one */
    size_t bounds, parameters;         /* the kernel's two "("; `bounds` may be NONE */
    probe probes[MOST_PROBES];         /* a stack, with the next on top */
    int probe_count;
    char failure[256];
    bool is_unsupported; /* the failure is the emulator's, and nvcc would accept the code */
} rewriter;

/* cursor.c. Any index may be asked about, NONE too. */
bool is(const rewriter *r, size_t i, const char *text);
bool is_any(const rewriter *r, size_t i, const char *words); /* separated by spaces */
bool is_one_of(const rewriter *r, size_t i, const char *punctuation);
bool mentions(const rewriter *r, size_t first, size_t end, const char *words);
bool is_name(const rewriter *r, size_t i);
bool is_triple(const rewriter *r, size_t i, const char *angle);
/* Whether the rest of this scope has a lambda, a jump or a class. To those, a local reference
 * cannot pass for the variable that it replaces. */
bool rules_out_a_reference(const rewriter *r, size_t i);

/* These return NONE if there is none. */
size_t partner(const rewriter *r, size_t i);
size_t angle_partner(const rewriter *r, size_t i);
size_t find_outside_brackets(const rewriter *r, size_t i, const char *punctuation);

/* Dropping a token still writes the white space and line markers before it. */
void drop(rewriter *r, size_t i);
void drop_until(rewriter *r, size_t end);
void keep_until(rewriter *r, size_t end);
void cut(rewriter *r, size_t first, size_t end); /* keeps until `first`, and drops until `end` */
void put(const rewriter *r, size_t i);
/* Writes tokens again, on one line. Those that touched still touch, so ">>" stays a shift. */
void repeat(const rewriter *r, size_t first, size_t end);

/* Both return NONE. */
__attribute__((format(printf, 2, 3))) size_t refuse(rewriter *r, const char *format, ...);
size_t refuse_feature(rewriter *r, const char *feature);

/* Below, each size_t returned is the last token dealt with, or NONE on an error. */

/* kernels.c */
void open_kernel(rewriter *r, size_t brace);
void close_kernel(rewriter *r, size_t brace);

/* launches.c */
size_t rewrite_launch(rewriter *r, size_t open);

/* locals.c */
size_t after_extents(const rewriter *r, size_t name);
bool is_in_a_block(const rewriter *r, size_t i);
size_t guard_local_arrays(rewriter *r, size_t first);
void probe_return(rewriter *r, size_t keyword);

/* probes.c */
void add_probe(rewriter *r, probe coming);
/* `opening` goes after the token `before`, and `closing` before the token `after`. */
void wrap(rewriter *r, size_t before, const char *opening, size_t after, const char *closing);
void put_probes(rewriter *r, size_t i);
size_t probe_word(rewriter *r, size_t i); /* for any word of device code */
void probe_assignment(rewriter *r, size_t sign);

/* structs.c */
void probe_arguments(rewriter *r, size_t name);
void probe_operands(rewriter *r, size_t open); /* at any device function's parameters */

/* unset.c */
bool is_local_declaration(const rewriter *r, size_t name);
void put_unset(const rewriter *r, size_t name);
size_t watch_unset_local(rewriter *r, size_t name);

/* variables.c */
bool declares_function(const rewriter *r, size_t marker); /* or a lambda */
size_t rewrite_shared(rewriter *r, size_t keyword);
size_t rewrite_variable(rewriter *r, size_t marker);
