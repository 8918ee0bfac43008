/* A stack for CUDA threads to run on. cuemu/include/cuemu/threads.h switches between them. */
#pragma once

#include <cstddef>

#include "../include/cuemu/threads.h"

namespace cuemu {

class Stack {
public:
    explicit Stack(size_t number);
    ~Stack();
    Stack(const Stack &) = delete;
    Stack &operator=(const Stack &) = delete;

    /* Makes `context` begin at `entry`, which must never return. */
    void prepare(Context &context, void (*entry)()) const;

    const char *top() const { return end; }
    /* Whether a thread that faults at `address` has run out of stack. */
    bool is_guard(const void *address) const;

private:
    char *end, *base;
};

#ifdef __x86_64__
/* The last word stands for the address that `entry` would return to. It stays null. */
inline void Stack::prepare(Context &context, void (*entry)()) const {
    context.stack_pointer = end - sizeof(void *);
    context.frame_pointer = nullptr;
    context.instruction = reinterpret_cast<void *>(entry);
}
#endif

/* A host thread calls this before it runs a kernel, so that a stack overflow can be reported. */
void install_signal_stack();

} // namespace cuemu
