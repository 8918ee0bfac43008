/* The start and the end of a program that cuemu has built: crashes, the timeout and the verdict. */
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <sys/time.h>
#include <ucontext.h>
#include <unistd.h>

#include "../../checker/embedding.h"
#include "../block.h"
#include "../debugger.h"
#include "../format.h"
#include "../progress.h"
#include "../settings.h"

using namespace cuemu;

namespace {

constexpr int SECONDS_TO_CONCLUDE = 5;

FILE *json;
pid_t own_process;
void (*notify_of_crash)();

/* Returns the exit code. */
int conclude(int status, bool ended_normally) {
    fflush(stdout);
    if (ended_normally && unshown_device_output())
        fputs("emulator: what a kernel printed was never shown, because the program did not wait "
              "for it. Call cudaDeviceSynchronize() after the launch.\n",
              stderr);
    if (json)
        fprintf(json, "{\"schema\": 1, \"error\": %s",
                *first_fault ? json_string(first_fault).c_str() : "null");
    bool has_fault =
        (observer && observer->conclude(ended_normally && status == 0, json) > 0) || *first_fault;
    if (has_fault) status = EXIT_FAULT;
    if (!json) return status;
    fprintf(json, ", \"passed\": %s, \"exit_code\": %d}\n", status == 0 ? "true" : "false", status);
    if (fflush(json) == 0) return status;
    perror("emulator: cannot write to standard output");
    return EXIT_CANNOT;
}

void on_program_exit(int status, void * /*unused*/) {
    if (getpid() != own_process) return;
    int verdict = conclude(status & 0xFF, true);
    if (verdict == (status & 0xFF)) return;
    fflush(nullptr);
    _exit(verdict);
}

std::string line_of([[maybe_unused]] const ucontext_t &context) {
    const char *line = "";
#if defined(__x86_64__)
    const greg_t *registers = context.uc_mcontext.gregs;
    if (observer)
        line = observer->where(__builtin_bit_cast(const void *, registers[REG_RIP]),
                               __builtin_bit_cast(const void *, registers[REG_RBP]));
#elif defined(__aarch64__)
    if (observer)
        line = observer->where(__builtin_bit_cast(const void *, context.uc_mcontext.pc),
                               __builtin_bit_cast(const void *, context.uc_mcontext.regs[29]));
#endif
    return *line ? formatted(" at %s", line) : "";
}

void explain(int number, const siginfo_t &cause, const ucontext_t &context) {
    const Block *block = Block::running_or_null();
    std::string who =
        block ? formatted("kernel %s, in block (%u, %u, %u), thread (%u, %u, %u),", running_kernel,
                          blockIdx.x, blockIdx.y, blockIdx.z, threadIdx.x, threadIdx.y, threadIdx.z)
        : running_kernel ? formatted("kernel %s", running_kernel)
                         : "the host code";
    std::string line = line_of(context);
    if (number == SIGALRM)
        report_fault("timeout: after %g s, %s was still running%s. Is a loop endless?",
                     (double)program_settings().timeout_ms / 1000, who.c_str(), line.c_str());
    else if (block && number == SIGSEGV && Block::stack().is_guard(cause.si_addr))
        report_fault(
            "%s had a stack overflow%s. Its recursion is too deep, or a local array too large.",
            who.c_str(), line.c_str());
    else if (number == SIGFPE)
        report_fault("%s crashed%s: an integer was divided by zero.%s", who.c_str(), line.c_str(),
                     block ? " A GPU would go on with a meaningless value." : "");
    else
        report_fault("%s crashed%s: %s.%s", who.c_str(), line.c_str(), strsignal(number),
                     observer || notify_of_crash || number == SIGABRT
                         ? ""
                         : " To find the line, use --sanitize, or a lab's make check.");
}

/* Printing is not safe here, so a second signal ends the program if that hangs or crashes too. */
void on_signal(int number, siginfo_t *cause, void *context) {
    static volatile sig_atomic_t entered;
    if (entered) {
        if (number != SIGALRM) sleep(SECONDS_TO_CONCLUDE); /* another worker has crashed as well */
        _exit(EXIT_FAULT);
    }
    entered = 1;
    alarm(SECONDS_TO_CONCLUDE);
    explain(number, *cause, *static_cast<ucontext_t *>(context));
    if (notify_of_crash && number != SIGALRM) notify_of_crash();
    _exit(conclude(EXIT_FAULT, false));
}

/* Before the program's own static objects, so that it ends after them. */
__attribute__((constructor(101))) void start_program() {
    cuemu_program_settings settings = program_settings();
    own_process = getpid();
    if (settings.json &&
        (!(json = fdopen(dup(STDOUT_FILENO), "w")) || dup2(STDERR_FILENO, STDOUT_FILENO) < 0))
        give_up("cannot set standard output aside for --json.");
    report_progress();
    install_signal_stack();
    struct sigaction action = {};
    action.sa_sigaction = on_signal;
    action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER;
    for (int number : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGALRM})
        sigaction(number, &action, nullptr);
    if (is_debugged()) settings.timeout_ms = 0;
    itimerval timer = {{0, 0}, {settings.timeout_ms / 1000, settings.timeout_ms % 1000 * 1000}};
    if (setitimer(ITIMER_REAL, &timer, nullptr) != 0 || on_exit(on_program_exit, nullptr) != 0)
        give_up("cannot start the program.");
}

} // namespace

void cuemu_on_crash(void (*notify)(void)) { notify_of_crash = notify; }
