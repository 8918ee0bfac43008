/* Looking at tokens, and copying them out. */
#include <stdarg.h>
#include <string.h>

#include "rewriter.h"

bool is(const rewriter *r, size_t i, const char *text) {
    return i < r->count && r->tokens[i].length == strlen(text) &&
           memcmp(r->tokens[i].text, text, r->tokens[i].length) == 0;
}

bool is_one_of(const rewriter *r, size_t i, const char *punctuation) {
    return i < r->count && r->tokens[i].length == 1 && strchr(punctuation, r->tokens[i].text[0]);
}

bool is_name(const rewriter *r, size_t i) { return i < r->count && r->tokens[i].is_name; }

bool is_triple(const rewriter *r, size_t i, const char *angle) {
    return is(r, i, angle) && is(r, i + 1, angle) && is(r, i + 2, angle);
}

size_t partner(const rewriter *r, size_t i) {
    bool forward = is_one_of(r, i, "([{");
    for (long depth = 0; i < r->count; i = forward ? i + 1 : i - 1) {
        depth += is_one_of(r, i, "([{") - is_one_of(r, i, ")]}");
        if (depth == 0) return i;
    }
    return NONE;
}

size_t angle_partner(const rewriter *r, size_t i) {
    bool forward = is(r, i, "<");
    for (long depth = 0; i < r->count && !is(r, i, ";"); i = forward ? i + 1 : i - 1) {
        if (is_one_of(r, i, forward ? "([{" : ")]}")) i = partner(r, i);
        if (i == NONE) break;
        depth += is(r, i, "<") - is(r, i, ">");
        if (depth == 0) return i;
    }
    return NONE;
}

void drop(rewriter *r, size_t i) {
    fwrite(r->written, 1, (size_t)(r->tokens[i].text - r->written), r->out);
    r->written = r->tokens[i].text + r->tokens[i].length;
    r->next = i + 1;
}

void put(const rewriter *r, size_t i) { fwrite(r->tokens[i].text, 1, r->tokens[i].length, r->out); }

void keep_until(rewriter *r, size_t end) {
    while (r->next < end) {
        drop(r, r->next);
        put(r, r->next - 1);
    }
}

void drop_until(rewriter *r, size_t end) {
    while (r->next < end) drop(r, r->next);
}

void cut(rewriter *r, size_t first, size_t end) {
    keep_until(r, first);
    drop_until(r, end);
}

void repeat(const rewriter *r, size_t first, size_t end) {
    for (size_t i = first; i < end; i++) {
        if (i == first || r->tokens[i - 1].text + r->tokens[i - 1].length != r->tokens[i].text)
            fputc(' ', r->out);
        put(r, i);
    }
}

size_t refuse(rewriter *r, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(r->failure, sizeof r->failure, format, arguments);
    va_end(arguments);
    return NONE;
}

size_t refuse_feature(rewriter *r, const char *feature) {
    r->is_unsupported = true;
    return refuse(r, "cuemu does not support %s", feature);
}

bool is_any(const rewriter *r, size_t i, const char *words) {
    for (size_t length; i < r->count && (length = strcspn(words, " "));
         words += length + (words[length] != 0))
        if (length == r->tokens[i].length && memcmp(words, r->tokens[i].text, length) == 0)
            return true;
    return false;
}

size_t find_outside_brackets(const rewriter *r, size_t i, const char *punctuation) {
    for (; i < r->count && !is_one_of(r, i, punctuation); i++)
        if (is_one_of(r, i, ")]}") || (is_one_of(r, i, "([{") && (i = partner(r, i)) == NONE))
            return NONE;
    return i < r->count ? i : NONE;
}

bool mentions(const rewriter *r, size_t first, size_t end, const char *words) {
    for (size_t i = first; i < end; i++)
        if (is_any(r, i, words)) return true;
    return false;
}

bool rules_out_a_reference(const rewriter *r, size_t i) {
    for (long depth = 0; i < r->count && depth >= 0; i++) {
        depth += is(r, i, "{") - is(r, i, "}");
        if (is(r, i, "[") && !is_one_of(r, i - 1, ")]") &&
            (!is_name(r, i - 1) || is(r, i - 1, "return")))
            return true;
        if (is_any(r, i, "goto case struct class")) return true;
    }
    return false;
}
