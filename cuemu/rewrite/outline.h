/* A file's declarations, outside its functions: where each begins and ends, what it is called, and
 * whether it is for the host or the device. No types are known, so this is a reading by shape. */
#pragma once

#include "rewriter.h"

/* What is written before a declaration. One with none of the first three is the host's. */
enum {
    SAYS_HOST = 1,
    SAYS_DEVICE = 2, /* also __constant__, __managed__ and __shared__ */
    SAYS_KERNEL = 4,
    SAYS_CONSTEXPR = 8,
    SAYS_CONST = 16,
    SAYS_TYPE = 32 /* typedef or using */
};

typedef struct {
    enum { OTHER, FUNCTION, NAMESPACE, CLASS } kind;
    size_t first, end; /* `end` is one past its last token */
    size_t head_end;   /* one past a function's parameters; else the brace of a scope, or `end` */
    size_t name;       /* may be NONE */
    size_t body;       /* the opening brace of a function or a scope, or NONE */
    unsigned says;
} outline_item;

/* Scopes that are nested deeper than this are not entered. */
enum { DEEPEST_SCOPE = 64 };

/* Reads the declaration that begins at token `at`. False at the end of its scope. */
bool read_item(const rewriter *r, size_t at, outline_item *item);

unsigned says_of(const rewriter *r, size_t i); /* what this one token says */

static inline bool is_scope(const outline_item *item) { return item->kind >= NAMESPACE; }
static inline bool is_device_only(unsigned says) {
    return says & (SAYS_DEVICE | SAYS_KERNEL) && !(says & SAYS_HOST);
}

/* The opening brace of the lambda whose captures or markers go on at token `i`, or NONE. */
size_t lambda_body(const rewriter *r, size_t i);
