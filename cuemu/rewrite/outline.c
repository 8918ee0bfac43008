#include "outline.h"

#include <ctype.h>

#define TAKES_BRACKETS                                                                             \
    "__attribute__ alignas decltype __decltype __typeof__ __launch_bounds__ noexcept throw asm "   \
    "__asm__ __asm static_assert requires"

unsigned says_of(const rewriter *r, size_t i) {
    return is(r, i, "__cuemu_host__")                    ? SAYS_HOST
           : is_any(r, i, "__shared__ " SPACE_MARKERS)   ? SAYS_DEVICE
           : is(r, i, "__cuemu_kernel__")                ? SAYS_KERNEL
           : is_any(r, i, "constexpr consteval")         ? SAYS_CONSTEXPR
           : is(r, i, "const")                           ? SAYS_CONST
           : is_any(r, i, "typedef using static_assert") ? SAYS_TYPE
                                                         : 0;
}

/* An unclosed bracket runs to the end of the file. */
static size_t closing(const rewriter *r, size_t i) {
    size_t close = partner(r, i);
    return close == NONE ? r->count - 1 : close;
}

/* What is known of the declaration so far. */
typedef struct {
    outline_item *item;
    bool has_class_word, has_namespace_word, has_name, has_member_values;
} reading;

static size_t read_word(const rewriter *r, size_t i, reading *so_far) {
    outline_item *item = so_far->item;
    if (item->kind != OTHER) return i;
    item->says |= says_of(r, i);
    so_far->has_class_word |= is_any(r, i, "struct class union") && !is(r, i - 1, "enum");
    so_far->has_namespace_word |= is(r, i, "namespace");
    if (!so_far->has_name && !is_any(r, i, TAKES_BRACKETS " final")) item->name = i;
    if (is(r, i, "operator")) {
        for (i += is(r, i + 1, "(") ? 2 : 0; i + 1 < r->count && !is_one_of(r, i + 1, "(;{}");) i++;
        return i < r->count ? i : r->count - 1;
    }
    size_t angle = is(r, i + 1, "<") ? angle_partner(r, i + 1) : NONE;
    return angle == NONE ? i : angle;
}

/* Round brackets hold a function's parameters, a variable's value as in `dim3 grid(4)`, or a name
 * as in `int (*pointer)(int)`. */
static void read_round_brackets(const rewriter *r, size_t i, reading *so_far) {
    outline_item *item = so_far->item;
    if (item->kind != OTHER || so_far->has_name || is_any(r, i - 1, TAKES_BRACKETS)) return;
    so_far->has_name = true;
    if (is_one_of(r, i + 1, "*&")) {
        item->name = is_name(r, i + 2) ? i + 2 : NONE;
    } else if (i + 1 < r->count && !isdigit((unsigned char)*r->tokens[i + 1].text) &&
               *r->tokens[i + 1].text != '"' && !(item->says & SAYS_TYPE)) {
        item->kind = FUNCTION;
        item->head_end = closing(r, i) + 1;
    }
}

/* True if the declaration ends with these braces. */
static bool read_braces(const rewriter *r, size_t i, reading *so_far) {
    outline_item *item = so_far->item;
    if (item->kind == FUNCTION) {
        if (so_far->has_member_values && !is_one_of(r, i - 1, ")}.")) return false;
        item->body = i;
        return true;
    }
    bool is_namespace =
        so_far->has_namespace_word || (i == item->first + 2 && is(r, i - 2, "extern"));
    if (item->kind == OTHER && (is_namespace || so_far->has_class_word)) {
        item->kind = is_namespace ? NAMESPACE : CLASS;
        item->body = item->head_end = i;
    }
    return is_namespace || (item->kind == OTHER && is(r, i - 1, ")"));
}

bool read_item(const rewriter *r, size_t at, outline_item *item) {
    if (at >= r->count || is(r, at, "}")) return false;
    *item = (outline_item){OTHER, at, r->count, NONE, NONE, NONE, 0};
    reading so_far = {.item = item};
    for (size_t i = at; i < r->count; i++) {
        bool is_last = is(r, i, ";");
        if (is_name(r, i)) {
            i = read_word(r, i, &so_far);
        } else if (is(r, i, "=")) {
            so_far.has_name = true;
            while (i + 1 < r->count && !is_one_of(r, i + 1, ";}"))
                i = is_one_of(r, i + 1, "([{") ? closing(r, i + 1) : i + 1;
        } else if (is_one_of(r, i, ":,")) {
            is_last = i == at + 1 && is_any(r, at, "public protected private");
            so_far.has_name = true;
            so_far.has_member_values |= item->kind == FUNCTION && is(r, i, ":");
        } else if (is_one_of(r, i, "([{")) {
            if (is(r, i, "(")) read_round_brackets(r, i, &so_far);
            if (is(r, i, "{")) is_last = read_braces(r, i, &so_far);
            i = closing(r, i);
        }
        if (is_last || is(r, i + 1, "}")) {
            item->end = i + 1;
            break;
        }
    }
    if (item->head_end == NONE) item->head_end = item->end;
    return true;
}

size_t lambda_body(const rewriter *r, size_t i) {
    size_t brace = find_outside_brackets(r, i, "{;=");
    return is(r, brace, "{") && partner(r, brace) != NONE ? brace : NONE;
}
