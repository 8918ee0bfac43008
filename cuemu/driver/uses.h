/* What each function calls and names, after overloads and templates are resolved. gcc writes that
 * down while it compiles, before it optimises. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#define DUMP_FLAG "-fdump-tree-omplower-asmname-uid-lineno="

/* What rewrite/rules.h marks a function as. */
typedef enum { UNMARKED, HOST, CONSTEXPR, DEVICE, BOTH, BRANCH, BUILTIN, EITHER } space;

typedef struct {
    enum { CALL, READ, ADDRESS, ASSIGNMENT } kind;
    const char *symbol; /* mangled, or a bare name */
    long id;            /* gcc's number for the declaration */
    const char *place;  /* "file:line" */
    space mark;         /* the last one before it */
} use;

typedef struct {
    const char *name, *symbol; /* such as "Cell::get" and "_ZN4Cell3getEv" */
    long id;
    const char *place; /* of its first statement, or "" */
    space space;
    use *uses; /* of what is declared outside it */
    size_t count;
    size_t shared_bytes;
    unsigned visits;
} compiled_function;

typedef struct {
    compiled_function *functions;
    size_t count;
} compiled_file;

/* The result lasts until the program ends. */
compiled_file read_uses(const char *dump_path);

/* Null if the file does not define it. */
compiled_function *function_of(const compiled_file *file, const use *mention);

/* A symbol as the source has it, without parameters: "std::max<int>". */
const char *full_name(const char *symbol);
/* Also without scopes and template arguments: "max". */
const char *bare_name(const char *symbol);
