/* A kernel may carry a host pointer, as in a struct that has one for each side, but not follow it.
 * Plain code reports no accesses. So a launch that seems to carry one is first tried in a copy of
 * the process, where each such pointer leads to a closed page. The real run is left as it was. */
#include <cerrno>
#include <csignal>
#include <cstdint>
#include <cstring>
#include <fstream>
#include <omp.h>
#include <set>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "separation.h"

extern "C" char __executable_start; /* the linker's */

namespace cuemu {
namespace {

constexpr size_t SEARCHED_BYTES = 256;
constexpr int DEEPEST = 3;
/* Nothing is mapped at these upper halves of an address. A suspect keeps its lower half, since it
 * may be an int that stale padding follows. */
constexpr uintptr_t ARGUMENT_TRAP = 0x2000, MEMORY_TRAP = 0x3000;
enum Outcome { HARMLESS, IN_AN_ARGUMENT = 11, IN_MEMORY = 12 };

struct Suspect {
    char *place;
    bool is_argument;
};

bool kernels_have_allocated;

bool is_mapped(uintptr_t address) {
    static const auto page = (uintptr_t)sysconf(_SC_PAGESIZE);
    return address >= (uintptr_t)&__executable_start && address >> 48 == 0 &&
           msync(__builtin_bit_cast(void *, address & -page), 1, MS_ASYNC) == 0;
}

/* Code, string literals and tables of virtual functions serve both sides, and are read-only. */
bool is_writable(const char *pointer) {
    std::ifstream maps("/proc/self/maps");
    uintptr_t first, end;
    char dash;
    for (std::string rights; maps >> std::hex >> first >> dash >> end >> rights;
         maps.ignore(1 << 16, '\n'))
        if ((uintptr_t)pointer - first < end - first) return rights[1] == 'w';
    return false;
}

char *pointer_at(const char *place) {
    char *pointer;
    memcpy(&pointer, place, sizeof pointer);
    return pointer;
}

/* Looks at the words from `start`, and at the beginning of whatever device memory they lead to. */
void search(char *start, size_t bytes, int depth, std::set<char *> &seen,
            std::vector<Suspect> &suspects) {
    for (char *place = start; place + sizeof place <= start + bytes; place += sizeof place) {
        char *pointer = pointer_at(place);
        if (pointer < &__executable_start || (uintptr_t)pointer >> 48) continue;
        std::optional<Allocation> found = allocation_around(pointer);
        if (found ? depth == 0 && found->is_symbol_by_name() : is_mapped((uintptr_t)pointer))
            suspects.push_back({place, depth == 0});
        else if (found && found->holds(pointer) && depth < DEEPEST && seen.insert(pointer).second)
            search(pointer, std::min(SEARCHED_BYTES, found->room_from(pointer)), depth + 1, seen,
                   suspects);
    }
}

void on_trap(int /*number*/, siginfo_t *cause, void * /*context*/) {
    auto is_near = [=](uintptr_t trap) {
        return ((uintptr_t)cause->si_addr >> 32) + 1 - trap <= 2;
    };
    _exit(is_near(ARGUMENT_TRAP) ? IN_AN_ARGUMENT : is_near(MEMORY_TRAP) ? IN_MEMORY : HARMLESS);
}

/* Any other failure is left for the real run to report. */
[[noreturn]] void try_out(const Kernel &kernel, const Launch &launch, size_t shared_limit,
                          const std::vector<Suspect> &suspects) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    bool is_set = false;
    for (const Suspect &suspect : suspects) {
        if (!is_writable(pointer_at(suspect.place)) || !is_writable(suspect.place)) continue;
        uintptr_t trap = (suspect.is_argument ? ARGUMENT_TRAP : MEMORY_TRAP) << 32 |
                         (uint32_t)(uintptr_t)pointer_at(suspect.place);
        memcpy(suspect.place, &trap, sizeof trap);
        is_set = true;
    }
    struct sigaction action = {};
    action.sa_sigaction = on_trap;
    action.sa_flags = SA_SIGINFO | SA_ONSTACK;
    for (int number : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGALRM})
        sigaction(number, &action, nullptr);
    alarm(1); /* such a mistake shows at once */
    close(STDOUT_FILENO), close(STDERR_FILENO);
    omp_set_num_threads(1); /* the workers were not copied */
    if (is_set) run_blocks(kernel, launch, shared_limit);
    _exit(HARMLESS);
}

} // namespace

bool follows_a_host_pointer(const Kernel &kernel, const Launch &launch, size_t shared_limit) {
    static auto &tried = *new std::set<const void *>;
    /* What a kernel allocates comes from the host's heap here, and cannot be told from it. */
    if (kernels_have_allocated || tried.count(launch.site)) return false;
    std::set<char *> seen;
    std::vector<Suspect> suspects;
    search(static_cast<char *>(const_cast<void *>(kernel.body)), kernel.body_bytes, 0, seen,
           suspects);
    if (suspects.empty()) return false;
    tried.insert(launch.site);

    pid_t child = fork();
    if (child == 0) try_out(kernel, launch, shared_limit, suspects);
    int status = 0;
    while (child > 0 && waitpid(child, &status, 0) < 0 && errno == EINTR) continue;
    int outcome = WIFEXITED(status) ? WEXITSTATUS(status) : HARMLESS;
    if (outcome != IN_AN_ARGUMENT && outcome != IN_MEMORY) return false;
    report_fault(
        "kernel %s used the host's memory, through %s. A kernel can use only memory from "
        "cudaMalloc or cudaMallocManaged. To find the line, use --sanitize, or a lab's make check.",
        kernel.name,
        outcome == IN_MEMORY ? "a pointer that is stored on the device" : "one of its arguments");
    return true;
}

} // namespace cuemu

/* include/cuemu/heap.h sends a plain program's allocations here. */
extern "C" void *cuemu_plain_malloc(size_t bytes) {
    if (cuemu::is_in_kernel()) cuemu::kernels_have_allocated = true;
    return malloc(bytes);
}

extern "C" void *cuemu_plain_new(size_t bytes) {
    if (cuemu::is_in_kernel()) cuemu::kernels_have_allocated = true;
    return operator new(bytes);
}
