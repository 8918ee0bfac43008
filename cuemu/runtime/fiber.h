/* A place to run and come back to: a stack and the registers that a call preserves. */
#pragma once

#include <cstddef>

#if defined(CUEMU_PORTABLE_FIBERS) || !(defined(__x86_64__) || defined(__aarch64__))
#define CUEMU_UCONTEXT 1
#include <ucontext.h>
#endif

namespace cuemu {

struct Context {
#ifdef CUEMU_UCONTEXT
    ucontext_t state;
#else
    void *stack_pointer;
#endif
};

/* Saves the caller in `from` and resumes `to`. */
void switch_context(Context &from, Context &to);

class Stack {
public:
    explicit Stack(size_t number);
    ~Stack();
    Stack(const Stack &) = delete;
    Stack &operator=(const Stack &) = delete;

    /* Makes `context` begin at `entry`, which must never return. */
    void prepare(Context &context, void (*entry)()) const;

    const char *top() const { return base + usable; }
    /* Whether a thread that faults at `address` has run out of stack. */
    bool is_guard(const void *address) const;

private:
    char *base;
    size_t usable;
};

/* A host thread calls this before it runs a kernel, so that a stack overflow can be reported. */
void install_signal_stack();

} // namespace cuemu
