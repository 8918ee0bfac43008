#include "fiber.h"

#include <csignal>
#include <cstring>
#include <sys/mman.h>
#include <ucontext.h>

#include "runtime.h"

namespace cuemu {

/* A GPU thread may have 512 KiB of locals. The number of pages is odd, or a block's stacks would
 * all compete for a few entries of the processor's cache of pages. */
constexpr size_t STACK_BYTES = size_t{644} << 10;
constexpr size_t GUARD_BYTES = size_t{64} << 10; /* a whole page on every machine */

constexpr size_t SIGNAL_STACK_BYTES = size_t{256} << 10;

/* Stack tops are staggered: at equal offsets they would all compete for one cache set. */
Stack::Stack(size_t number) {
    void *memory = mmap(nullptr, STACK_BYTES, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
    if (memory == MAP_FAILED || mprotect(memory, GUARD_BYTES, PROT_NONE) != 0)
        give_up("no address space for a thread's stack. Raise `ulimit -v`, or lower "
                "OMP_NUM_THREADS.");
    base = static_cast<char *>(memory);
    end = base + STACK_BYTES - number % 61 * 320;
}

bool Stack::is_guard(const void *address) const {
    return (size_t)(static_cast<const char *>(address) - base) < GUARD_BYTES;
}

/* exit runs this, and may have been called on this very stack. */
Stack::~Stack() {
    if ((size_t)(static_cast<char *>(__builtin_frame_address(0)) - base) >= STACK_BYTES)
        munmap(base, STACK_BYTES);
}

void install_signal_stack() {
    static __thread stack_t stack;
    if (stack.ss_sp) return;
    stack.ss_size = SIGNAL_STACK_BYTES;
    stack.ss_sp =
        mmap(nullptr, stack.ss_size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (stack.ss_sp != MAP_FAILED)
        sigaltstack(&stack, nullptr); /* else an overflow is a plain crash */
}

#ifdef __aarch64__

/* swapcontext makes a system call for the signal mask, which costs forty times as much as this. */
constexpr size_t FRAME_WORDS = 20, RETURN_WORD = 11;
asm(R"(
    .pushsection .text
    .macro cuemu_frame op
    \op x19, x20, [sp, #0]
    \op x21, x22, [sp, #16]
    \op x23, x24, [sp, #32]
    \op x25, x26, [sp, #48]
    \op x27, x28, [sp, #64]
    \op x29, x30, [sp, #80]
    \op d8, d9, [sp, #96]
    \op d10, d11, [sp, #112]
    \op d12, d13, [sp, #128]
    \op d14, d15, [sp, #144]
    .endm
    .balign 4
    .globl cuemu_switch_stacks
    .type cuemu_switch_stacks, %function
cuemu_switch_stacks:
    sub sp, sp, #160
    cuemu_frame stp
    mov x2, sp
    str x2, [x0]
    ldr x2, [x1]
    mov sp, x2
    cuemu_frame ldp
    add sp, sp, #160
    ret
    .popsection
)");

void Stack::prepare(Context &context, void (*entry)()) const {
    void **frame = reinterpret_cast<void **>(end) - FRAME_WORDS;
    memset(frame, 0, FRAME_WORDS * sizeof *frame);
    frame[RETURN_WORD] = reinterpret_cast<void *>(entry);
    context.stack_pointer = frame;
}

#elif !defined(__x86_64__)

/* A context's stack_pointer points to a ucontext_t on its own stack. */
void Stack::prepare(Context &context, void (*entry)()) const {
    ucontext_t *state = reinterpret_cast<ucontext_t *>(end) - 1;
    if (getcontext(state) != 0) give_up("getcontext failed.");
    state->uc_stack.ss_sp = base;
    state->uc_stack.ss_size = (size_t)(end - base) - sizeof *state;
    state->uc_link = nullptr;
    makecontext(state, entry, 0);
    context.stack_pointer = state;
}

void switch_stacks(Context *from, Context *to) {
    if (from == to) return;
    ucontext_t state;
    from->stack_pointer = &state;
    if (swapcontext(&state, static_cast<ucontext_t *>(to->stack_pointer)) != 0)
        give_up("swapcontext failed.");
}

#endif

} // namespace cuemu
