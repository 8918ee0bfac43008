#include "spaces.h"

#include <stdarg.h>
#include <string.h>

#include "arena.h"
#include "text.h"
#include "words.h"

enum { MOST_SHARED_BYTES = 48 << 10, DEEPEST_CALL = 64 };

enum { VARIABLES = HOST_VARIABLE | HOST_CONSTANT | DEVICE_VARIABLE | CONSTANT_VARIABLE };

typedef struct {
    const compiled_file *file;
    const name_table *names;
    dialect flags;
    FILE *messages;
    bool has_error;
} checking;

__attribute__((format(printf, 4, 5))) static void say(checking *c, const char *place, bool is_error,
                                                      const char *format, ...) {
    c->has_error |= is_error;
    fprintf(c->messages, "%s: %s: ", place, is_error ? "error" : "warning");
    va_list arguments;
    va_start(arguments, format);
    vfprintf(c->messages, format, arguments);
    va_end(arguments);
    fputc('\n', c->messages);
}

static bool begins(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

static bool is_among(const char *name, const char *const *words) {
    while (*words && strcmp(name, *words) != 0) words++;
    return *words != NULL;
}

static unsigned meanings(const checking *c, const use *mention) {
    const char *name = bare_name(mention->symbol);
    return meanings_of(c->names, name, strlen(name));
}

static bool is_standard(const char *name) {
    return begins(name, "std::") || begins(name, "__gnu_cxx::");
}

/* Of the C++ library, a kernel has the mathematics on float and double, and little else. */
static space space_in_the_library(const checking *c, const compiled_function *callee) {
    const char *name = bare_name(callee->symbol);
    bool is_maths = strstr(callee->place, "/cmath:") || strstr(callee->place, "/std_abs.h:");
    if ((is_maths && !strchr(callee->name, '<')) ||
        begins(callee->name, "std::initializer_list<") ||
        is_among(name, WORDS("move", "forward", "pow", "copysign", "abs")))
        return EITHER;
    if (begins(name, "operator[]")) name = "operator";
    return is_maths || meanings_of(c->names, name, strlen(name)) & MAY_BE_WORKED_OUT ? CONSTEXPR
                                                                                     : HOST;
}

static space space_of_declared(const checking *c, const use *mention) {
    const char *name = full_name(mention->symbol);
    unsigned meaning =
        meanings(c, mention) & ~(unsigned)(MAY_BE_WORKED_OUT | DEVICE_PROTOTYPE | VARIABLES);
    if (begins(name, "operator<<")) return HOST; /* a stream's */
    if (begins(name, "cuemu::") || begins(name, "operator") || begins(name, "__builtin") ||
        strstr(name, "terminate"))
        return EITHER;
    if (is_standard(name) || meaning == HOST_FUNCTION) return HOST;
    return meaning == DEVICE_FUNCTION ? DEVICE : EITHER;
}

/* UNMARKED is for what the compiler wrote itself, which belongs to whoever calls it. */
static space space_of(const checking *c, const use *mention, const compiled_function *callee) {
    if (!callee) return mention->kind == CALL ? space_of_declared(c, mention) : EITHER;
    if (callee->space) return callee->space == BUILTIN ? DEVICE : callee->space;
    if (is_standard(callee->name)) return space_in_the_library(c, callee);
    if (strstr(callee->place, "/cuemu/include/")) {
        if (strstr(callee->name, "::") || strstr(callee->place, "/halves.h:")) return EITHER;
        if (begins(callee->name, "__") || begins(callee->name, "atomic") ||
            strstr(callee->place, "/fetches.h:"))
            return DEVICE;
        return meanings(c, mention) == HOST_FUNCTION ? HOST : EITHER;
    }
    bool is_cccl = begins(callee->name, "thrust::") || begins(callee->name, "cuda::");
    return is_cccl || begins(callee->place, "/usr/") ? EITHER : UNMARKED;
}

static const char *shown_name(const use *mention, const compiled_function *callee) {
    const char *name = full_name(callee ? callee->symbol : mention->symbol);
    if (strstr(name, "{lambda")) return "a lambda";
    return textf("'%.*s'", (int)(strstr(name, "operator") ? strlen(name) : strcspn(name, "<")),
                 name);
}

static void refuse_host_call(checking *c, const char *place, const use *mention,
                             const compiled_function *callee, space theirs, bool is_error) {
    const char *name = shown_name(mention, callee);
    bool is_own = callee && callee->space;
    if (!is_error)
        say(c, place, false,
            "a kernel reaches this call of %s, a host function. nvcc only warns, but a GPU cannot "
            "make the call",
            name);
    else if (strcmp(name, "'cudaDeviceSynchronize'") == 0)
        say(c, place, true,
            "device code calls %s, a host function since CUDA 12. Move what follows it to a kernel "
            "launched with cudaStreamTailLaunch",
            name);
    else if (callee && !is_own && strstr(callee->place, "/cmath:"))
        say(c, place, true,
            "device code calls %s with a whole number or with mixed types, and that form is a host "
            "function. Cast each argument to float, or each to double, or pass "
            "--expt-relaxed-constexpr",
            name);
    else if (theirs == CONSTEXPR)
        say(c, place, true, "device code calls %s, a constexpr host function. %s", name,
            is_own ? "Declare it __host__ __device__"
                   : "nvcc allows that only with --expt-relaxed-constexpr");
    else
        say(c, place, true, "device code calls %s, a host function%s", name,
            is_own ? ". Declare it __device__, or __host__ __device__ if the host calls it too"
                   : ", which a GPU cannot run");
}

static void check_variable(checking *c, const char *place, const use *mention) {
    if (begins(mention->symbol, "_ZZ") || is_standard(full_name(mention->symbol))) return;
    unsigned meaning = meanings(c, mention) & VARIABLES;
    if (meaning & HOST_VARIABLE)
        meaning &= ~(unsigned)HOST_CONSTANT; /* whose uses leave no trace */
    if (meaning == HOST_VARIABLE || (meaning == HOST_CONSTANT && mention->kind == ADDRESS))
        say(c, place, true, "device code uses the host's variable '%s'. %s",
            bare_name(mention->symbol),
            meaning == HOST_CONSTANT
                ? "It may have a constant's value, but not its address"
                : "Pass it as an argument, or declare it __device__ or __constant__");
    else if (meaning == (DEVICE_VARIABLE | CONSTANT_VARIABLE) && mention->kind == ASSIGNMENT)
        say(c, place, true,
            "a kernel cannot change the __constant__ variable '%s'. The host sets it, with "
            "cudaMemcpyToSymbol",
            bare_name(mention->symbol));
}

/* What gcc calls for a local variable that a GPU cannot have. */
static void check_local(checking *c, const char *place, const use *mention) {
    const use *guard = mention + 1;
    if (strcmp(mention->symbol, "__builtin_alloca_with_align") == 0)
        say(c, place, true, VARYING_ARRAY);
    else if (strcmp(mention->symbol, "__cxa_guard_acquire") == 0 &&
             !strstr(guard->symbol, "cuemu_"))
        say(c, place, true, "a static variable in device code must start as a constant");
}

enum { AS_DEVICE = 1, AS_BOTH = 2, AS_HOST = 4 };

/* `visit` is AS_BOTH in a __host__ __device__ function that a kernel reaches. Faults in what the
 * compiler wrote are reported at `called_at`. */
static void check_device_side(checking *c, compiled_function *in, unsigned visit,
                              const char *called_at, int depth) {
    if (in->visits & visit || depth > DEEPEST_CALL) return;
    in->visits |= visit;
    for (const use *mention = in->uses; mention < in->uses + in->count; mention++) {
        if (mention->mark == HOST) continue;
        const char *place = called_at ? called_at : mention->place;
        compiled_function *callee = function_of(c->file, mention);
        space theirs = space_of(c, mention, callee);
        if (theirs == CONSTEXPR && c->flags.relaxed_constexpr) continue;
        if (theirs == HOST || theirs == CONSTEXPR)
            refuse_host_call(c, place, mention, callee, theirs, visit == AS_DEVICE);
        else if (theirs == BOTH) check_device_side(c, callee, AS_BOTH, NULL, depth + 1);
        else if (theirs == UNMARKED && mention->kind == CALL)
            check_device_side(c, callee, visit, place, depth + 1);
        else if (!callee && mention->kind != CALL) check_variable(c, place, mention);
        else if (mention + 1 < in->uses + in->count) check_local(c, place, mention);
    }
    if (in->shared_bytes > MOST_SHARED_BYTES)
        say(c, in->place, true,
            "the __shared__ variables here take %zu bytes, and a block has 48 KiB for them",
            in->shared_bytes);
}

static void check_host_side(checking *c, compiled_function *in, const char *caller,
                            const char *called_at, int depth) {
    if (in->visits & AS_HOST || depth > DEEPEST_CALL) return;
    in->visits |= AS_HOST;
    for (const use *mention = in->uses; mention < in->uses + in->count; mention++) {
        if (mention->kind != CALL || mention->mark == BRANCH) continue;
        const char *place = called_at ? called_at : mention->place;
        compiled_function *callee = function_of(c->file, mention);
        space theirs = space_of(c, mention, callee);
        if (theirs == UNMARKED) check_host_side(c, callee, caller, place, depth + 1);
        if (theirs != DEVICE) continue;
        say(c, place, true, "%s calls %s, a __device__ function. %s", caller,
            shown_name(mention, callee),
            in->space == BOTH ? "Put the call under #ifdef __CUDA_ARCH__, or drop __host__"
                              : "Only a kernel or another device function can");
    }
}

/* gcc gathers the code for the first values of a file's variables in one function. */
static void check_first_values(checking *c, const compiled_function *in) {
    for (const use *mention = in->uses; mention < in->uses + in->count; mention++)
        if (mention->kind == ASSIGNMENT &&
            (meanings(c, mention) & (HOST_VARIABLE | HOST_CONSTANT | DEVICE_VARIABLE)) ==
                DEVICE_VARIABLE)
            say(c, mention->place, true,
                "'%s' is on the device, so it must start as a constant. Set it with "
                "cudaMemcpyToSymbol",
                bare_name(mention->symbol));
}

bool check_spaces(const compiled_file *file, const name_table *names, dialect flags,
                  FILE *messages) {
    checking c = {file, names, flags, messages, false};
    for (compiled_function *in = file->functions; in < file->functions + file->count; in++) {
        bool is_template = strchr(in->name, '<');
        if (in->space == DEVICE) check_device_side(&c, in, AS_DEVICE, NULL, 0);
        else if (in->space == HOST)
            check_host_side(&c, in,
                            is_template ? "host code" : textf("the host function '%s'", in->name),
                            NULL, 0);
        else if (in->space == BOTH && !is_template)
            check_host_side(&c, in, textf("the __host__ __device__ function '%s'", in->name), NULL,
                            0);
        else if (begins(in->name, "__static_initialization")) check_first_values(&c, in);
    }
    return !c.has_error;
}
