/* What the runtime tells the checker. In a plain build there is no observer. */
#pragma once

#include <cstdio>

#include "work.h"

namespace cuemu {

struct LibraryOperand;

/* Why the runtime turned down a pointer. */
enum class Misuse {
    none,
    not_device,
    not_host,
    too_long,
    not_pinned,
    not_start,
    not_symbol,
    symbol_by_name
};

/* Calls about a thread come on that thread's stack, and only one kernel runs at a time. */
struct Observer {
    /* It places the memory itself, between margins of its own. Null if there is none. */
    virtual void *allocate(size_t bytes, Space space, const char *name) = 0;
    virtual bool fill(char *fresh, size_t bytes) = 0; /* false leaves it to be poisoned */
    virtual void adopt(void *memory, size_t bytes, Space space, const char *name) = 0;
    virtual void release(void *memory) = 0;
    virtual void misused(const char *call, const char *role, const void *pointer, size_t bytes,
                         Misuse misuse) = 0;
    /* False, after saying so, if the host's side of a copy is known to be too short. */
    virtual bool host_has_room(const char *call, const char *role, const void *pointer,
                               size_t bytes) = 0;
    /* `from` is null for a fill. A copy of several rows is requested once, and copied by rows. */
    virtual void copy_requested(const char *call, const void *to, const void *from,
                                size_t bytes) = 0;
    virtual void copied(void *to, const void *from, size_t bytes) = 0;
    /* False, after saying so, if the library would go astray. */
    virtual bool library_uses(const char *call, const LibraryOperand &operand) = 0;
    virtual size_t memory_limit() = 0;
    virtual int multiprocessors() = 0;

    virtual void error_was_read() = 0;
    /* Every launch, copy and fill, just before it runs. */
    virtual void work_begins(const Work &work) = 0;
    virtual void host_waited() = 0;
    virtual void event_read_early() = 0;
    /* False skips the launch. */
    virtual bool launch_begins(const Kernel &kernel, const Launch &launch, cudaError_t refusal) = 0;
    /* In place of launch_begins, which comes when the graph is launched. */
    virtual void launch_captured() = 0;
    /* Returns the error that the program gets to see. */
    virtual cudaError_t launch_ended(cudaError_t error) = 0;

    /* The first block from `number` on that is to run. */
    virtual size_t next_block(size_t number) = 0;
    virtual void block_began(size_t seat, size_t number) = 0;
    virtual void block_resumed(size_t seat) = 0;
    virtual void block_left() = 0;

    virtual void waits_at_barrier() = 0;
    virtual void barrier_opened() = 0;
    virtual void waits_for_warp(unsigned mask, int source_lane) = 0;
    virtual void warp_met(unsigned warp, unsigned mask, unsigned members, bool orders_memory) = 0;
    virtual void fenced(bool whole_device) = 0;
    virtual void thread_exited() = 0;
    virtual void misaligned(const void *address, size_t needed, bool is_write) = 0;
    virtual void deadlocked() = 0;

    /* For the program's end. `json` gets members of an object, each after a comma. Returns the
     * number of faults. */
    virtual int conclude(bool ended_normally, FILE *json) = 0;
    /* "file.cu:LINE" of the user's code that this stack is in, or "". */
    virtual const char *where(const void *instruction, const void *frame) = 0;

protected:
    ~Observer() = default;
};

extern Observer *observer;

} // namespace cuemu
