#include "rules.h"

#include <stdlib.h>
#include <string.h>

#include "outline.h"

#define BUILT_IN "threadIdx blockIdx blockDim gridDim"
#define RELAXED_ADVICE "nvcc allows that only with --expt-relaxed-constexpr"

typedef struct {
    rewriter text;
    const name_table *names;
    dialect flags;
    FILE *messages;
    bool has_error;
    size_t namespace_start; /* where the last one began or ended */
} checking;

/* A function or a lambda. Its parameters and locals are among its tokens. */
typedef struct {
    size_t first, end;
    unsigned says;
} function;

#define COMPLAIN(c, i, ...)                                                                        \
    ((c)->has_error = true, put_message((c)->messages, &(c)->text.tokens[i], "error", __VA_ARGS__))
#define WORD(c, i) (int)(c)->text.tokens[i].length, (c)->text.tokens[i].text

static unsigned meanings(const checking *c, size_t i) {
    return meanings_of(c->names, c->text.tokens[i].text, c->text.tokens[i].length);
}

static void mark(checking *c, size_t brace, const char *space) {
    rewriter *r = &c->text;
    if (brace < r->next || brace + 1 >= r->count) return;
    keep_until(r, brace + 1);
    fprintf(r->out, " __attribute__((unused)) char " MARK_PREFIX "%s%zu = 0;", space, brace);
}

static const char *space_name(unsigned says) {
    return is_device_only(says)    ? "device"
           : says & SAYS_DEVICE    ? "both"
           : says & SAYS_CONSTEXPR ? "constexpr"
                                   : "host";
}

/* Whether the function may have a parameter or a local of this name, as in `dim3 blockDim(16)`. */
static bool may_be_local(const checking *c, const function *in, size_t name) {
    const rewriter *r = &c->text;
    for (size_t i = in->first; i < in->end; i++) {
        bool follows_a_type = (is_name(r, i - 1) && !is_any(r, i - 1, "return else do")) ||
                              is_one_of(r, i - 1, ">&*,") || is(r, i + 1, "=");
        bool is_used = is_one_of(r, i + 1, ".<") || (is(r, i + 1, "(") && !is_name(r, i - 1));
        if (follows_a_type && !is_used && is_same_word(&r->tokens[i], &r->tokens[name]))
            return true;
    }
    return false;
}

static void check_call(checking *c, const function *in, size_t i) {
    const rewriter *r = &c->text;
    size_t after = i + 1;
    if (is(r, after, "<") && !is_triple(r, after, "<") && angle_partner(r, after) != NONE)
        after = angle_partner(r, after) + 1;
    bool is_launch = is_triple(r, after, "<");
    if ((!is_launch && !is(r, after, "(")) || is_any(r, i - 1, ". ->")) return;
    if (is_launch && is_device_only(in->says) && !c->flags.relocatable)
        put_message(c->messages, &r->tokens[i], "warning",
                    "nvcc needs -rdc=true for a launch from device code");
    unsigned meaning = meanings(c, i);
    bool is_relaxed = c->flags.relaxed_constexpr || !is_device_only(in->says);
    if (is_launch && meaning &&
        !(meaning & (KERNEL | HOST_VARIABLE | HOST_CONSTANT | OTHER_NAME))) {
        if (!r->tokens[i].is_system && !may_be_local(c, in, i) && !is(r, i, "operator"))
            COMPLAIN(c, i, "'%.*s' is launched, but is no kernel. Declare it __global__",
                     WORD(c, i));
    } else if (!is_launch && meaning == KERNEL && is_any(r, i - 1, "; { } ) else")) {
        if (!may_be_local(c, in, i))
            COMPLAIN(c, i, "the kernel '%.*s' is called without <<<blocks, threads>>>", WORD(c, i));
    } else if (!is_relaxed && meaning == (HOST_CONSTEXPR | MAY_BE_WORKED_OUT)) {
        /* The compiler works out such a call itself, and it would leave no trace. */
        if (!may_be_local(c, in, i))
            COMPLAIN(c, i,
                     "device code calls '%.*s', a constexpr host function. Declare it __host__ "
                     "__device__",
                     WORD(c, i));
    }
}

static bool is_changed(const rewriter *r, size_t i) {
    size_t sign = i + 3;
    return is(r, i + 1, ".") &&
           ((is_one_of(r, i - 2, "+-") && r->tokens[i - 2].text[1] == *r->tokens[i - 2].text &&
             is_one_of(r, i - 3, ";{}(")) ||
            (is(r, sign, "=") && !is(r, sign + 1, "=")) ||
            (is_one_of(r, sign, "+-*/%&|^") && is(r, sign + 1, "=")) ||
            (is_one_of(r, sign, "+-") && r->tokens[sign].text[1] == *r->tokens[sign].text));
}

static void check_device_word(checking *c, const function *in, size_t i) {
    const rewriter *r = &c->text;
    size_t angle = is(r, i, "numeric_limits") && is(r, i + 1, "<") ? angle_partner(r, i + 1) : NONE;
    if (is_any(r, i, "throw try")) COMPLAIN(c, i, "device code cannot use exceptions");
    else if (is_any(r, i, "typeid dynamic_cast thread_local"))
        COMPLAIN(c, i, "device code cannot use %.*s", WORD(c, i));
    else if (angle != NONE && is(r, angle + 3, "(") && !c->flags.relaxed_constexpr)
        COMPLAIN(c, i,
                 "device code calls 'std::numeric_limits', which is for the host. " RELAXED_ADVICE
                 "; use FLT_MAX, INT_MAX or the like");
    else if (is_any(r, i, BUILT_IN) && is_changed(r, i) && !is_any(r, i - 1, ". ->") &&
             !may_be_local(c, in, i))
        COMPLAIN(c, i, "%.*s cannot be changed. Copy it to a variable", WORD(c, i));
}

/* No code runs on the device before a kernel, so none could work out a variable's first value. */
static void require_constant_value(checking *c, size_t first) {
    const rewriter *r = &c->text;
    size_t sign = find_outside_brackets(r, first, "=;{");
    size_t end = is(r, sign, "=") ? find_outside_brackets(r, sign, ";") : NONE;
    for (size_t i = sign; end != NONE && i < end && !is_any(r, i, "[ sizeof decltype"); i++) {
        unsigned meaning = is_name(r, i) && is(r, i + 1, "(") ? meanings(c, i) : 0;
        if (meaning && !(meaning & (MAY_BE_WORKED_OUT | OTHER_NAME))) {
            COMPLAIN(c, i,
                     "a variable on the device must start as a constant, not as a call of '%.*s'",
                     WORD(c, i));
            return;
        }
    }
}

/* All `extern __shared__` arrays of one name are one declaration, in whichever function. */
static void check_dynamic_shared(checking *c, size_t marker, size_t end) {
    const rewriter *r = &c->text;
    size_t name = marker + 2;
    if (end != marker + 5 || !is_any(r, marker + 1, "char short int long float double unsigned"))
        return;
    for (size_t i = c->namespace_start; i < marker; i++)
        if (is(r, i, "__shared__") && is(r, i + 4, "]") &&
            is_same_word(&r->tokens[i + 2], &r->tokens[name]) &&
            is_any(r, i + 1, "char short int long float double") &&
            !is_same_word(&r->tokens[i + 1], &r->tokens[marker + 1])) {
            COMPLAIN(c, name,
                     "the type of '%.*s' is incompatible with the extern __shared__ array of that "
                     "name at line %ld. Rename one of them",
                     WORD(c, name), r->tokens[i].line);
            return;
        }
}

/* A __shared__, __device__, __constant__ or __managed__ variable inside a function. */
static void check_local(checking *c, const function *in, size_t marker) {
    const rewriter *r = &c->text;
    size_t first = marker, end = find_outside_brackets(r, marker, ";");
    while (first > in->first && !is_one_of(r, first - 1, ";{}")) first--;
    if (end == NONE) return;
    if (mentions(r, first, end, "extern")) check_dynamic_shared(c, marker, end);
    else if (!(in->says & (SAYS_DEVICE | SAYS_KERNEL)))
        COMPLAIN(c, marker, "a host function cannot declare a variable in the device's memory");
    else if (!mentions(r, first, end, "static __shared__"))
        COMPLAIN(c, marker, "declare a __device__ or __constant__ variable outside any function");
}

static void check_body(checking *c, const function *in, size_t brace, int depth);

/* Returns the lambda's last token. */
static size_t check_marked_lambda(checking *c, const function *in, size_t marker, int depth) {
    const rewriter *r = &c->text;
    size_t brace = lambda_body(r, marker);
    if (brace == NONE || depth > DEEPEST_SCOPE) return marker;
    function lambda = {marker, partner(r, brace) + 1, says_of(r, marker) | says_of(r, marker + 1)};
    if (!c->flags.extended_lambdas && !(in->says & (SAYS_DEVICE | SAYS_KERNEL)))
        put_message(c->messages, &r->tokens[marker], "warning",
                    "nvcc needs --extended-lambda for a lambda marked __device__");
    check_body(c, &lambda, brace, depth + 1);
    return lambda.end - 1;
}

/* The body of the lambda that begins at token `i` and has no marker of its own, or NONE. */
static size_t plain_lambda(const rewriter *r, size_t i) {
    bool follows_a_value =
        is_one_of(r, i - 1, ")]>[*&") || (is_name(r, i - 1) && !is(r, i - 1, "return"));
    size_t close = is(r, i, "[") && !follows_a_value ? partner(r, i) : NONE;
    return close != NONE && !is(r, i + 1, "[") && is_one_of(r, close + 1, "({")
               ? lambda_body(r, close + 1)
               : NONE;
}

static void check_body(checking *c, const function *in, size_t brace, int depth) {
    const rewriter *r = &c->text;
    const char *side = space_name(in->says);
    mark(c, brace, side);
    for (size_t i = brace + 1; i < in->end; i++) {
        size_t lambda = plain_lambda(r, i);
        if (lambda != NONE) mark(c, lambda, side);
        if (is_any(r, i, "sizeof decltype") && is(r, i + 1, "(") && partner(r, i + 1) < in->end)
            i = partner(r, i + 1);
        if (!is_name(r, i)) continue;
        unsigned says = says_of(r, i) & (SAYS_HOST | SAYS_DEVICE);
        if (says && is(r, i - 1, "]")) i = check_marked_lambda(c, in, i, depth);
        else if (says == SAYS_DEVICE && !declares_function(r, i)) check_local(c, in, i);
        else if (is(r, i, HOST_BRANCH)) mark(c, i + 1, side = "host");
        else if (is(r, i, DEVICE_BRANCH)) mark(c, i + 1, side = "branch");
        else check_call(c, in, i);
        if (!is_device_only(in->says)) continue;
        check_device_word(c, in, i);
        if (is(r, i, "static") && is_one_of(r, i - 1, ";{}")) require_constant_value(c, i);
    }
}

static void check_kernel(checking *c, const outline_item *item, bool is_in_class) {
    const rewriter *r = &c->text;
    size_t type = item->first, last = item->head_end - 2;
    if (is(r, type, "template") && angle_partner(r, type + 1) != NONE)
        type = angle_partner(r, type + 1);
    bool has_value = is_one_of(r, item->name - 1, "*&");
    for (size_t i = type; i < item->name; i++) {
        if (is_one_of(r, i, "(<")) i = is(r, i, "(") ? partner(r, i) : angle_partner(r, i);
        if (i == NONE) break;
        has_value |= is_any(r, i, "bool char short int long float double unsigned size_t");
    }
    if (has_value)
        COMPLAIN(c, item->name, "a kernel returns void. Pass it a pointer to store its result in");
    else if (item->says & (SAYS_HOST | SAYS_DEVICE))
        COMPLAIN(c, item->name, "a __global__ function cannot also be __host__ or __device__");
    else if (is_in_class && !mentions(r, item->first, item->name, "friend"))
        COMPLAIN(c, item->name, "a kernel cannot be a member of a class");
    else if (is(r, last, ".") && is_one_of(r, last - 3, ",("))
        COMPLAIN(c, item->name, "a kernel cannot take a varying number of arguments");
    for (size_t i = item->name; i < item->head_end; i++)
        if (is(r, i, "&") && is(r, i + 1, "&") && is_one_of(r, i + 3, ",)") &&
            !is(r, item->first, "template"))
            COMPLAIN(c, i, "a kernel's parameter cannot be an rvalue reference");
}

/* A definition need not repeat what its prototype says, nor a specialisation its template. */
static unsigned space_of(const checking *c, const outline_item *item) {
    unsigned meaning = meanings(c, item->name), both = SAYS_HOST | SAYS_DEVICE;
    bool is_special = is(&c->text, item->first, "template") && is(&c->text, item->first + 2, ">");
    if (item->says & SAYS_KERNEL || (!(item->says & both) && meaning & KERNEL && is_special))
        return SAYS_KERNEL;
    if (meaning & BOTH_PROTOTYPE) return item->says | both;
    if (item->says & SAYS_DEVICE) return item->says;
    if (meaning & DEVICE_PROTOTYPE || (is_special && meaning & (DEVICE_FUNCTION | BOTH_FUNCTION)))
        return item->says | both;
    return item->says;
}

static void check_scope(checking *c, size_t at, bool is_class, int depth) {
    const rewriter *r = &c->text;
    for (outline_item item; read_item(r, at, &item); at = item.end) {
        if (item.kind == NAMESPACE) c->namespace_start = item.first;
        if (is_scope(&item) && depth < DEEPEST_SCOPE)
            check_scope(c, item.body + 1, item.kind == CLASS, depth + 1);
        if (item.kind == NAMESPACE) c->namespace_start = item.end;
        if (item.name == NONE || (r->tokens[item.name].is_system && !(item.says & SAYS_DEVICE)))
            continue;
        if (item.kind == OTHER && item.says & SAYS_DEVICE && !is_class)
            require_constant_value(c, item.first);
        if (item.kind != FUNCTION) continue;
        if (item.says & SAYS_KERNEL) check_kernel(c, &item, is_class);
        if (item.body != NONE && partner(r, item.body) == NONE)
            COMPLAIN(c, item.body, "the body of '%.*s' never ends. A } is missing in it",
                     WORD(c, item.name));
        else if (item.body != NONE && r->tokens[item.body].is_system &&
                 r->tokens[item.end - 1].is_system)
            mark(c, item.body, is_device_only(item.says) ? "builtin" : "either");
        else if (item.body != NONE)
            check_body(c, &(function){item.first, item.end, space_of(c, &item)}, item.body, 0);
    }
}

bool apply_rules(const char *source, const name_table *names, dialect flags, FILE *out,
                 FILE *messages) {
    token_list tokens = tokenize(source);
    checking c = {{.tokens = tokens.items, .count = tokens.count, .out = out, .written = source},
                  names,
                  flags,
                  messages,
                  false,
                  0};
    check_scope(&c, 0, false, 0);
    fputs(c.text.written, out);
    free(tokens.items);
    return !c.has_error;
}
