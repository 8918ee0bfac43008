#include "operations.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "text.h"

/* Instructions on floating values, on the special units, and others. */
typedef struct {
    float floating, special, other;
} recipe;

/* The counts are those of the usual path through nvcc's code. A name also stands for its float
 * form, which ends in f. */
static const struct {
    const char *names;
    recipe in_float, in_double;
} functions[] = {
    {" fma __fma_rn __fmaf_rn __fadd_rn __fsub_rn __fmul_rn __dadd_rn __dsub_rn __dmul_rn "
     "__saturate ",
     {1, 0, 0},
     {1, 0, 0}},
    {" fmin fmax min max umin umax llmin llmax abs copysign isnan isinf isfinite __funnelshift_l "
     "__funnelshift_r __byte_perm __mul24 __umul24 __mulhi __umulhi __dp4a __sad __usad ",
     {0, 0, 1},
     {1, 0, 3}},
    {" floor ceil trunc rint nearbyint lrint __popc __popcll __clz __clzll __ffs __ffsll __brev "
     "__float2int_rn __float2int_rz __float2int_rd __float2int_ru __int2float_rn ",
     {0, 1, 0},
     {0, 1, 0}},
    {" round lround ldexp frexp modf ", {2, 1, 2}, {2, 1, 4}},
    {" __sin __cos __exp __exp10 __log __log2 __log10 __fdivide exp2 ", {1, 1, 0}, {14, 0, 18}},
    {" __pow __tan __sincos ", {2, 2, 0}, {0, 0, 0}},
    {" rsqrt __frsqrt_rn ", {2, 1, 1}, {5, 1, 5}},
    {" sqrt __fsqrt_rn __dsqrt_rn ", {4, 1, 4}, {8, 1, 7}},
    {" rdiv_expr fdivide __fdiv_rn __ddiv_rn __frcp_rn __drcp_rn ", {6, 1, 4}, {8, 1, 7}},
    {" exp exp10 ", {6, 1, 1}, {15, 0, 18}},
    {" log log2 log10 log1p expm1 ", {16, 0, 9}, {29, 1, 32}},
    {" sin cos sinpi cospi ", {12, 1, 13}, {15, 2, 22}},
    {" sincos sincospi cexpi tan ", {17, 2, 16}, {26, 2, 36}},
    {" tanh sinh cosh hypot rhypot cbrt rcbrt norm3d fmod remainder ", {11, 2, 8}, {24, 2, 26}},
    {" asin acos atan atan2 asinh acosh atanh erf ", {20, 1, 10}, {32, 1, 42}},
    {" erfc normcdf erfinv lgamma tgamma ", {34, 3, 12}, {62, 2, 70}},
    {" pow ", {44, 2, 22}, {90, 2, 85}}};

bool is_among(const char *word, const char *words) {
    return strlen(word) < 64 && strstr(words, format_short(" %s ", word).text);
}

/* sqrt, from _ZSt4sqrtf or __builtin_sqrt. */
static short_text plain_name(const char *symbol) {
    if (strncmp(symbol, "__builtin_", 10) == 0) symbol += 10;
    if (strncmp(symbol, "_Z", 2) != 0) return format_short("%.60s", symbol);
    char *name;
    long length = strtol(symbol + 2 + strspn(symbol + 2, "StL"), &name, 10);
    return format_short("%.*s", (int)(length < 60 ? length : 60), name);
}

static arithmetic_cost cost_of_recipe(recipe parts, value_type type) {
    return (arithmetic_cost){.instructions = parts.floating + parts.special + parts.other,
                             .floats = type == TYPE_DOUBLE ? 0 : parts.floating,
                             .doubles = type == TYPE_DOUBLE ? parts.floating : 0,
                             .integers = parts.other / 2,
                             .specials = parts.special,
                             .flops = parts.floating};
}

static arithmetic_cost integer_cost(float count) {
    return (arithmetic_cost){.instructions = count, .integers = count};
}

static arithmetic_cost cost_of_function(const char *symbol, value_type type) {
    short_text name = plain_name(symbol), stem = name;
    size_t length = strlen(name.text);
    if (length && name.text[length - 1] == 'f') stem.text[length - 1] = 0;
    if (length > 5 && strcmp(name.text + length - 5, "_sync") == 0)
        return (arithmetic_cost){.instructions = 1, .shuffles = 1};
    for (size_t i = 0; i < sizeof functions / sizeof *functions; i++) {
        if (!is_among(name.text, functions[i].names) && !is_among(stem.text, functions[i].names))
            continue;
        arithmetic_cost cost = cost_of_recipe(
            type == TYPE_DOUBLE ? functions[i].in_double : functions[i].in_float, type);
        if (strstr(name.text, "fma")) cost.flops *= 2;
        return cost;
    }
    return (arithmetic_cost){0};
}

static bool is_power_of_two(const operand *value) {
    int exponent;
    return is_literal(value) && fabs(frexp(strtod(value->text, NULL), &exponent)) == 0.5;
}

/* A card has no instruction that divides. */
static arithmetic_cost cost_of_division(const statement *s, bool divisor_is_fixed) {
    float words = s->type == TYPE_LONG ? 2 : 1;
    if (is_literal(&s->operands[1]))
        return integer_cost(words * (is_power_of_two(&s->operands[1]) ? 2.0F : 3.0F));
    recipe parts = {0, divisor_is_fixed ? 0 : 3, words * (divisor_is_fixed ? 9.0F : 16.0F)};
    return cost_of_recipe(parts, s->type);
}

arithmetic_cost cost_of_operation(const statement *s, value_type first, bool divisor_is_fixed) {
    const char *name = s->operation;
    bool is_floating = s->type >= TYPE_FLOAT;
    if (s->is_call) return cost_of_function(name, s->result ? s->type : first);
    if (is_among(name, " trunc_div_expr trunc_mod_expr "))
        return cost_of_division(s, divisor_is_fixed);
    if (is_among(name, " rdiv_expr ") && !is_power_of_two(&s->operands[1]))
        return cost_of_function(name, s->type);
    if (is_among(name, " float_expr fix_trunc_expr ") ||
        (is_among(name, " nop_expr ") && is_floating && first != s->type))
        return cost_of_recipe((recipe){0, 1, 0}, s->type);
    /* A comparison brings a jump or a choice with it. */
    if (s->result && is_among(name, " lt_expr le_expr gt_expr ge_expr eq_expr ne_expr "))
        return (arithmetic_cost){.instructions = 1.5F,
                                 .doubles = s->type == TYPE_DOUBLE,
                                 .integers = s->type != TYPE_DOUBLE};
    if (is_floating && is_among(name, " plus_expr minus_expr mult_expr rdiv_expr "))
        return cost_of_recipe((recipe){1, 0, 0}, s->type);
    float words = s->type == TYPE_LONG ? 2 : 1;
    /* Sums and products of whole numbers can also use the units for floats. */
    if (is_among(name, " plus_expr minus_expr mult_expr pointer_plus_expr "))
        return (arithmetic_cost){.instructions = words, .integers = words / 2};
    if (is_among(name, " bit_and_expr bit_ior_expr bit_xor_expr lshift_expr rshift_expr "
                       "lrotate_expr rrotate_expr min_expr max_expr "))
        return integer_cost(words);
    return (arithmetic_cost){0};
}
