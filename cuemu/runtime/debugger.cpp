#include "debugger.h"

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "format.h"

/* start.gdb sets its breakpoints on the functions, and reads the variable. */
extern "C" {
__attribute__((noinline)) void cuemu_thread_begins() { asm volatile("" ::: "memory"); }
__attribute__((noinline)) void cuemu_fault_found() { asm volatile("" ::: "memory"); }
const void *cuemu_faulty_instruction;
}

namespace cuemu {
namespace {

/* Other tracers, such as strace, would let a SIGTRAP end the program. */
bool has_gdb_as_tracer() {
    char line[256];
    int tracer = 0;
    if (FILE *status = fopen("/proc/self/status", "re")) {
        while (fgets(line, sizeof line, status))
            if (strncmp(line, "TracerPid:", 10) == 0) tracer = (int)strtol(line + 10, nullptr, 10);
        fclose(status);
    }
    FILE *name = tracer ? fopen(formatted("/proc/%d/comm", tracer).c_str(), "re") : nullptr;
    bool is_gdb = name && fgets(line, sizeof line, name) && strstr(line, "gdb");
    if (name) fclose(name);
    return is_gdb;
}

} // namespace

bool is_debugged() {
    static const bool is_so = has_gdb_as_tracer();
    return is_so;
}

void stop_at_fault(const void *instruction) {
    cuemu_faulty_instruction = instruction;
    cuemu_fault_found();
    if (getenv("CUEMU_GDB_SCRIPT")) return;
    fputs("checker: stopped at its first fault. Type `backtrace`, and go to your line with `up`.\n",
          stderr);
    raise(SIGTRAP);
}

} // namespace cuemu
