/* What a kernel's address points to, when that is not simply where the instruction last went. */
#include <link.h>
#include <sys/mman.h>
#include <unistd.h>

#include "../runtime/allocations.h"
#include "../runtime/format.h"
#include "accesses.h"
#include "arithmetic.h"
#include "host.h"
#include "locals.h"
#include "order.h"

namespace cuemu {
namespace {

struct Argument {
    std::string name;
    uintptr_t pointer;
};

struct LaunchMemory {
    /* What the compiler and the emulator read for a kernel: constants, the host thread's own
     * storage, and the launch's parameters. */
    std::vector<Region *> harmless;
    Region parameters, thread_storage;
    std::vector<Argument> arguments, coming_arguments;
};

LaunchMemory &launch_memory() {
    static LaunchMemory *only = new LaunchMemory;
    return *only;
}

void cover(Region &region, uintptr_t start, size_t bytes) {
    region.start = start;
    region.bytes = region.usable = bytes;
}

/* Only the first object, which is the program itself. */
int list_segments(dl_phdr_info *program, size_t /*size*/, void * /*unused*/) {
    LaunchMemory &all = launch_memory();
    bool is_first_time = all.harmless.empty();
    for (const ElfW(Phdr) *segment = program->dlpi_phdr;
         segment < program->dlpi_phdr + program->dlpi_phnum; segment++) {
        if (segment->p_type == PT_TLS)
            cover(all.thread_storage, (uintptr_t)program->dlpi_tls_data, segment->p_memsz);
        if (is_first_time && (segment->p_type == PT_GNU_RELRO ||
                              (segment->p_type == PT_LOAD && !(segment->p_flags & PF_W))))
            cover(*all.harmless.emplace_back(new Region), program->dlpi_addr + segment->p_vaddr,
                  segment->p_memsz);
    }
    if (is_first_time)
        all.harmless.insert(all.harmless.end(), {&all.parameters, &all.thread_storage});
    return 1;
}

bool is_mapped(uintptr_t address) {
    return msync(as_pointer(address & -(uintptr_t)sysconf(_SC_PAGESIZE)), 1, MS_ASYNC) == 0;
}

/* The pointer argument just below the address, if it is no device pointer itself. */
std::string suspect_argument(uintptr_t address) {
    const Argument *nearest = nullptr;
    for (const Argument &argument : launch_memory().arguments)
        if (address - argument.pointer < 1U << 30 &&
            (!nearest || argument.pointer > nearest->pointer))
            nearest = &argument;
    return nearest && !region_near(nearest->pointer)
               ? "reached through the parameter '" + nearest->name + "'"
               : "";
}

[[noreturn]] void report_outside(const Region &region, uintptr_t address, size_t bytes, Kind kind,
                                 const Site *site) {
    auto offset = (ptrdiff_t)(address - region.start);
    Finding finding = {Cause::out_of_bounds,
                       formatted("a %s %s %s memory", action_of(kind),
                                 offset < 0 ? "before the start of" : "past the end of",
                                 region.is_shared() ? "shared" : "global"),
                       describe_bytes(region, offset, bytes),
                       "A grid usually has more threads than there are elements: guard with if (i "
                       "< n). Check a stencil's edges,\n"
                       "and that the allocation's size is in bytes.",
                       {mention_here(kind, site)}};
    if (std::string advice = advice_on_size(region); !advice.empty() && offset >= 0 && bytes > 1)
        finding.fix = advice + "\nIf the size is right, check the index and its guard.";
    if (region.space == Space::shared)
        finding.fix = "Compare the array's size with the block's, and with the largest index.";
    if (region.space == Space::dynamic_shared)
        finding.fix = "Give its size, in bytes, as the third value of the launch: kernel<<<blocks, "
                      "threads, bytes>>>.";
    if (region.freed_at) {
        finding.summary = formatted("a use after free: a %s of memory that is no longer allocated",
                                    action_of(kind));
        finding.fix = "Free memory only after its last use.";
        finding.mentions.push_back({"freed", region.freed_at});
    }
    end_launch_with(region.freed_at ? finding : blamed_on_overflow(finding),
                    cudaErrorIllegalAddress);
}

} // namespace

void name_pointer(const char *name, const void *pointer) {
    if (!is_in_kernel()) launch_memory().coming_arguments.push_back({name, (uintptr_t)pointer});
}

void forget_coming_arguments() { launch_memory().coming_arguments.clear(); }

void expect_arguments(const Kernel &kernel) {
    LaunchMemory &all = launch_memory();
    dl_iterate_phdr(list_segments, nullptr);
    cover(all.parameters, (uintptr_t)kernel.body, kernel.body_bytes);
    all.arguments = std::move(all.coming_arguments);
    all.coming_arguments.clear();
    for (const Argument &argument : all.arguments) {
        Region *region = region_near(argument.pointer);
        if (!region) continue;
        auto is_beside = [&](const Argument &other) {
            return other.pointer != argument.pointer && region_near(other.pointer) == region;
        };
        bool is_one_of_many = std::any_of(all.arguments.begin(), all.arguments.end(), is_beside);
        if (!is_declared(region->space)) region->parameter = is_one_of_many ? "" : argument.name;
        else if (auto found = allocation_at(region->at(0)); found && found->is_symbol_by_name())
            report_misuse("a launch", ("the argument '" + argument.name + "'").c_str(),
                          region->at(0), 0, Misuse::symbol_by_name);
    }
}

Region *find_region(uintptr_t address, size_t bytes, Kind kind, const Site *site,
                    const Region *likely) {
    for (Region *region : launch_memory().harmless)
        if (region->holds(address, bytes)) return region;
    if (Region *region = region_near(address)) {
        if (region->freed_at || !region->holds(address, bytes))
            report_outside(*region, address, bytes, kind, site);
        if (region->is_shared()) attach_shared(*region, order.block->seat, order.block->began);
        return region;
    }
    if ((uintptr_t)place.stack_top - 1 - address < 1U << 19) report_dead_local(kind, site);
    std::string argument = suspect_argument(address);
    if (argument.empty() && likely->shadow.states)
        report_outside(*likely, address, bytes, kind, site);
    if (is_mapped(address) && address > (uintptr_t)__builtin_frame_address(0) &&
        address - (uintptr_t)place.stack_top < 1U << 16)
        end_launch_with({Cause::out_of_bounds,
                         formatted("a %s past the end of a thread's local memory", action_of(kind)),
                         "",
                         "Compare the local array's size with the largest index.",
                         {mention_here(kind, site)}},
                        cudaErrorIllegalAddress);
    if (is_mapped(address))
        end_launch_with({Cause::host_pointer,
                         formatted("a %s of the host's memory", action_of(kind)),
                         argument,
                         "A kernel can use only memory from cudaMalloc or cudaMallocManaged. Copy "
                         "the data there, and pass that\n"
                         "pointer. Pointers inside a struct need the same.",
                         {mention_here(kind, site)}},
                        cudaErrorIllegalAddress);
    end_launch_with(
        blamed_on_overflow(
            {Cause::out_of_bounds,
             formatted("a %s through a %s pointer", action_of(kind),
                       address < 1U << 24 ? "null" : "wild"),
             argument,
             "Check that cudaMalloc got the pointer's address and succeeded, and that the "
             "index is not negative or huge.",
             {mention_here(kind, site)}}),
        cudaErrorIllegalAddress);
}

} // namespace cuemu
