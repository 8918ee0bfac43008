/* How one CUDA thread hands the processor to the next. The runtime only chooses who that is. The
 * switch is compiled into the kernel, where it saves just the values that are in use, and where the
 * processor's record of calls and returns stays right. */
#pragma once

#include "vectors.h"

/* An unwatched function's accesses call no hook, and nor do those of what is inlined into it. */
#define CUEMU_INLINE inline __attribute__((always_inline, artificial))
/* The debugger steps over a barrier only if that is a call. */
#if defined(__CUEMU_CHECK__) || defined(__CUEMU_DEBUG__)
#define CUEMU_UNWATCHED inline __attribute__((no_sanitize("thread")))
#else
#define CUEMU_UNWATCHED CUEMU_INLINE
#endif

/* Only the emulator sets these. Where accesses are watched they are const, which exempts them. */
#ifdef __CUEMU_CHECK__
#define CUEMU_READ_ONLY const
#else
#define CUEMU_READ_ONLY
#endif
extern __thread CUEMU_READ_ONLY uint3 threadIdx, blockIdx;
extern __thread CUEMU_READ_ONLY dim3 blockDim, gridDim;
#undef CUEMU_READ_ONLY
constexpr int warpSize = 32;

namespace cuemu {

/* Where a thread goes on from. */
struct Context {
    void *stack_pointer, *frame_pointer, *instruction;
    Context *next; /* who runs when it reaches a barrier, or null if the runtime must choose */
    uint3 index;
};

/* One host thread's part of a launch. */
struct Worker {
    Context *running;
    const void *body;
    /* Below this x, a thread that ends is followed on the same stack by its right-hand neighbour,
     * and the runtime is not told. It is 0 once any thread of the block has had to wait. */
    unsigned row_end;
    int patience; /* see may_be_spinning */
};
extern __thread Worker worker;

#ifdef __x86_64__
/* With more registers than are listed here, it takes a call that the compiler cannot see into. */
#if defined(__AVX512F__) || defined(__APX_F__)
static
    __attribute__((noipa))
#else
CUEMU_INLINE
#endif
    void
    switch_stacks(Context *from, Context *to) {
    __asm__ __volatile__("lea 1f(%%rip), %%rax\n"
                         "mov %%rsp, (%0)\n"
                         "mov %%rbp, 8(%0)\n"
                         "mov %%rax, 16(%0)\n"
                         "mov (%1), %%rsp\n"
                         "mov 8(%1), %%rbp\n"
                         "jmp *16(%1)\n"
                         "1:"
                         : "+D"(from), "+S"(to)
                         :
                         : "memory", "cc", "rax", "rbx", "rcx", "rdx", "r8", "r9", "r10", "r11",
                           "r12", "r13", "r14", "r15", "xmm0", "xmm1", "xmm2", "xmm3", "xmm4",
                           "xmm5", "xmm6", "xmm7", "xmm8", "xmm9", "xmm10", "xmm11", "xmm12",
                           "xmm13", "xmm14", "xmm15", "st", "st(1)", "st(2)", "st(3)", "st(4)",
                           "st(5)", "st(6)", "st(7)");
}
#else
void switch_stacks(Context *from, Context *to) __asm__("cuemu_switch_stacks");
#endif

/* Returns when some thread has switched back. */
CUEMU_INLINE void switch_to(Context *next) {
    Context *self = worker.running;
    worker.running = next;
    const_cast<uint3 &>(threadIdx) = next->index;
    switch_stacks(self, next);
}

/* Returns who runs next, which may be the same context with a new thread. */
Context *end_thread();

/* What each of a kernel's stacks runs. A thread gets the bytes of the parameters: as on a GPU, no
 * constructor or destructor runs. */
template <class Body> [[noreturn]] __attribute__((no_sanitize("thread"))) void run_threads() {
    struct alignas(Body) Bytes {
        char bytes[sizeof(Body)];
    };
    const Bytes parameters = *static_cast<const Bytes *>(worker.body);
    for (;; switch_to(end_thread())) {
        for (unsigned x = threadIdx.x;; const_cast<uint3 &>(threadIdx).x = x) {
            Bytes own = parameters;
            (*reinterpret_cast<Body *>(&own))();
            if (__builtin_expect(++x >= worker.row_end, false)) break;
        }
    }
}

} // namespace cuemu
