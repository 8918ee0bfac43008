/* What the rewriter adds to a program for the checker alone. */
#pragma once

#include <stddef.h>

namespace cuemu {

void name_pointer(const char *name, const void *pointer);
template <class T> void name_argument(const char *name, T *pointer) {
    name_pointer(name, (const void *)pointer);
}
template <class T> void name_argument(const char *, const T &, ...) {}
void name_dynamic_shared(const char *name);
/* `(Through{}, x)` is x. Only for a struct does it take a call. */
struct Through {};
template <class T> struct Plain { using Type = T; };
template <class T> struct Plain<T &> : Plain<T> {};
template <class T, class Type = typename Plain<T>::Type,
          char (*)[__is_class(Type) || __is_union(Type)] = nullptr>
constexpr T &&operator,(Through, T &&value) {
    return static_cast<T &&>(value);
}
/* It stands right behind a local array, and holds a mark that the checker knows it by. */
struct Canary {
    void arm(const char *array_name, size_t array_bytes);
    ~Canary();
    char bytes[3 * sizeof(void *)]; /* chars, so that no padding comes before it */
};
template <class Array> struct Guarded {
    Array array;
    Canary canary;
};
void reached_end();
void note_branch(bool taken);
__attribute__((always_inline)) constexpr bool branch(bool taken) {
    if (!__builtin_is_constant_evaluated()) note_branch(taken);
    return taken;
}

} // namespace cuemu
