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
/* `(Copied{}, x)` is x too, and tells the checker that all of a struct is being read. */
struct Copied {};
void note_read(const void *address, size_t bytes);
template <class T, char (*)[__is_class(T) || __is_union(T)] = nullptr>
__attribute__((always_inline)) constexpr T &operator,(Copied, T &value) {
    if (!__builtin_is_constant_evaluated() && __is_trivially_copyable(T) && !__is_empty(T))
        note_read((const void *)__builtin_addressof(value), sizeof value);
    return value;
}
/* An operator takes a struct by reference, and copies it on behalf of the caller of `frame`. */
template <class T, bool IS_STRUCT = __is_class(T)> struct OperandOf { using Type = T; };
template <class T> struct OperandOf<T, true> { using Type = const T &; };
template <class T> using Operand = typename OperandOf<T>::Type;
void note_callers_read(const void *address, size_t bytes, const void *frame);
template <class T>
__attribute__((no_sanitize("thread"))) T passed(const T &value, const void *frame) {
    if (__is_class(T) && __is_trivially_copyable(T) && !__is_empty(T))
        note_callers_read(__builtin_addressof(value), sizeof value, frame);
    return value;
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
void note_unset(void *address, size_t bytes, const char *name);
template <class T> inline __attribute__((always_inline)) void unset(T &variable, const char *name) {
    if constexpr (__is_trivially_constructible(T) && !__is_empty(T))
        note_unset((void *)__builtin_addressof(variable), sizeof variable, name);
}
void note_returned(const char *name, bool is_array, int declared_on_line);
void atomic_is_unheeded();
void reached_end();
void note_branch(bool taken);
__attribute__((always_inline)) constexpr bool branch(bool taken) {
    if (!__builtin_is_constant_evaluated()) note_branch(taken);
    return taken;
}

} // namespace cuemu
