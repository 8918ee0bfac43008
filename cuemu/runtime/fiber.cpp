#include "fiber.h"

#include <csignal>
#include <cstring>
#include <sys/mman.h>

#include "runtime.h"

namespace cuemu {

constexpr size_t STACK_BYTES = size_t{640} << 10; /* a GPU thread may have 512 KiB of locals */
constexpr size_t GUARD_BYTES = size_t{64} << 10;  /* a whole page on every machine */

constexpr size_t SIGNAL_STACK_BYTES = size_t{256} << 10;

/* Stack tops are staggered: at equal offsets they would all compete for one cache set. */
Stack::Stack(size_t number) : usable(STACK_BYTES - number % 61 * 320) {
    void *memory = mmap(nullptr, STACK_BYTES, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
    if (memory == MAP_FAILED || mprotect(memory, GUARD_BYTES, PROT_NONE) != 0)
        give_up("no address space for a thread's stack. Raise `ulimit -v`, or lower "
                "OMP_NUM_THREADS.");
    base = static_cast<char *>(memory);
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

#ifdef CUEMU_UCONTEXT

void Stack::prepare(Context &context, void (*entry)()) const {
    if (getcontext(&context.state) != 0) give_up("getcontext failed.");
    context.state.uc_stack.ss_sp = base;
    context.state.uc_stack.ss_size = usable;
    context.state.uc_link = nullptr;
    makecontext(&context.state, entry, 0);
}

void switch_context(Context &from, Context &to) {
    if (swapcontext(&from.state, &to.state) != 0) give_up("swapcontext failed.");
}

#else

/* swapcontext makes a system call for the signal mask, which costs forty times as much as this. */
extern "C" void cuemu_switch(void **save, void *resume);

#ifdef __x86_64__
constexpr size_t FRAME_WORDS = 8, RETURN_WORD = 6;
asm(R"(
    .pushsection .text
    .globl cuemu_switch
    .type cuemu_switch, @function
cuemu_switch:
    .irp reg, rbp, rbx, r12, r13, r14, r15
    pushq %\reg
    .endr
    movq %rsp, (%rdi)
    movq %rsi, %rsp
    .irp reg, r15, r14, r13, r12, rbx, rbp
    popq %\reg
    .endr
    ret
    .popsection
)");
#else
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
    .globl cuemu_switch
    .type cuemu_switch, %function
cuemu_switch:
    sub sp, sp, #160
    cuemu_frame stp
    mov x2, sp
    str x2, [x0]
    mov sp, x1
    cuemu_frame ldp
    add sp, sp, #160
    ret
    .popsection
)");
#endif

void Stack::prepare(Context &context, void (*entry)()) const {
    void **frame = reinterpret_cast<void **>(base + usable) - FRAME_WORDS;
    memset(frame, 0, FRAME_WORDS * sizeof *frame);
    frame[RETURN_WORD] = reinterpret_cast<void *>(entry);
    context.stack_pointer = frame;
}

void switch_context(Context &from, Context &to) {
    cuemu_switch(&from.stack_pointer, to.stack_pointer);
}

#endif

} // namespace cuemu
