#include "filter.h"

#include <errno.h>
#include <linux/audit.h>
#include <linux/seccomp.h>
#include <sched.h>
#include <stddef.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/syscall.h>

#if defined(__x86_64__)
#define ARCHITECTURE AUDIT_ARCH_X86_64
#elif defined(__aarch64__)
#define ARCHITECTURE AUDIT_ARCH_AARCH64
#else
#error labgrade knows the system calls of x86-64 and of 64-bit Arm only
#endif

enum { OTHER_ABI = 0x40000000, CLONE3 = 435, IO_URING_SETUP = 425 };

#define LOAD(member) BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, member))
#define ALLOW BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)
#define FAIL(error) BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | (error))
#define SKIP(test, value, if_true, if_false)                                                       \
    BPF_JUMP(BPF_JMP | (test) | BPF_K, value, if_true, if_false)

#define REFUSE(call, error) SKIP(BPF_JEQ, call, 0, 1), FAIL(error)
#define REFUSE_IF(call, argument, test, value)                                                     \
    SKIP(BPF_JEQ, call, 0, 4), LOAD(args[argument]), SKIP(test, value, 0, 1), FAIL(EPERM), ALLOW
#define REFUSE_UNLESS(call, argument, test, value)                                                 \
    SKIP(BPF_JEQ, call, 0, 4), LOAD(args[argument]), SKIP(test, value, 1, 0), FAIL(EPERM), ALLOW

struct sock_fprog solution_filter(bool on_gpu) {
    static struct sock_filter program[64];
    const struct sock_filter always[] = {
        LOAD(arch), SKIP(BPF_JEQ, ARCHITECTURE, 1, 0), FAIL(ENOSYS), LOAD(nr),
        SKIP(BPF_JGE, OTHER_ABI, 0, 1), FAIL(ENOSYS),
        /* Threads, but no processes. The C library falls back from clone3, whose flags a filter
         * cannot read. */
        REFUSE_UNLESS(SYS_clone, 0, BPF_JSET, CLONE_THREAD), REFUSE(CLONE3, ENOSYS),
#ifdef SYS_fork
        REFUSE(SYS_fork, EPERM), REFUSE(SYS_vfork, EPERM),
#endif
        REFUSE_UNLESS(SYS_socket, 0, BPF_JEQ, AF_UNIX), REFUSE(IO_URING_SETUP, ENOSYS),
        REFUSE(SYS_unshare, EPERM), REFUSE(SYS_ptrace, EPERM), REFUSE(SYS_process_vm_readv, EPERM),
        REFUSE(SYS_process_vm_writev, EPERM), REFUSE(SYS_shmget, EPERM), REFUSE(SYS_msgget, EPERM),
        REFUSE(SYS_memfd_create, EPERM)};
    const struct sock_filter emulated[] = {REFUSE_IF(SYS_mmap, 3, BPF_JSET, MAP_SHARED)};
    _Static_assert(sizeof always + sizeof emulated < sizeof program, "there is room for ALLOW");
    unsigned short length = 0;
    for (size_t i = 0; i < sizeof always / sizeof *always; i++) program[length++] = always[i];
    for (size_t i = 0; !on_gpu && i < sizeof emulated / sizeof *emulated; i++)
        program[length++] = emulated[i];
    program[length++] = (struct sock_filter)ALLOW;
    return (struct sock_fprog){length, program};
}
