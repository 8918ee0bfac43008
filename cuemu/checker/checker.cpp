/* The checker as the runtime sees it. Linking this file into a program switches it on. */
#include <algorithm>
#include <cstring>
#include <filesystem>
#include <map>
#include <unistd.h>
#include <utility>

#include "../profile/page.h"
#include "../profile/profile.h"
#include "../runtime/allocations.h"
#include "../runtime/format.h"
#include "../runtime/settings.h"
#include "accesses.h"
#include "barriers.h"
#include "embedding.h"
#include "findings.h"
#include "host.h"
#include "measuring.h"
#include "order.h"
#include "overlaps.h"
#include "races.h"
#include "spins.h"
#include "timing.h"

namespace cuemu {
namespace {

constexpr size_t MOST_MEMORY = size_t{1} << 30;
constexpr size_t BYTES_FOR_EACH = 10; /* on the device: itself and its shadow */

std::string explain_refusal(const Kernel &kernel, const Launch &launch, cudaError_t refusal) {
    dim3 g = launch.grid, b = launch.block;
    size_t threads = volume(b);
    if (threads > kernel.max_threads)
        return formatted("a block of %zu threads is over the limit of %u", threads,
                         kernel.max_threads);
    if (volume(g) == 0) return "a grid has 0 blocks, as when a division rounds down";
    if (is_possible_shape(launch) && refusal == cudaErrorInvalidValue)
        return formatted("%zu bytes of shared memory are over the limit", launch.dynamic_shared);
    return formatted("a grid of (%u, %u, %u) blocks of (%u, %u, %u) threads was refused", g.x, g.y,
                     g.z, b.x, b.y, b.z);
}

std::string verdict_of(const Findings &found) {
    std::string stop = *first_fault ? formatted(" The program went wrong: %s", first_fault) : "";
    if (!modes.sanitize && !found.faults) return "Add --sanitize to look for mistakes too." + stop;
    return formatted("The checker found %d fault%s and %d warning%s.", found.faults,
                     found.faults == 1 ? "" : "s", found.warnings, found.warnings == 1 ? "" : "s") +
           stop;
}

void start(bool sanitize, bool profile, const cuemu_profile_settings &estimates) {
    modes = {sanitize, profile || estimates.estimate || estimates.page};
    start_profile(profile, estimates);
}

class Checker final : public Observer {
public:
    bool is_embedded = false, launch_was_ended = false;
    std::string page_path; /* whole, since the program may change its folder */

    void *allocate(size_t bytes, Space space, const char *name) override {
        if (is_on_card(space) && bytes > total_memory() - std::min(used, total_memory()))
            give_up(formatted("the checker follows at most %zu bytes of device memory, and %s "
                              "brings the total to %zu.\n"
                              "Use a smaller size: faults show just as well there.",
                              total_memory(), users_site()->text().c_str(), used + bytes)
                        .c_str());
        Region *region = add_region(nullptr, bytes, space, name);
        if (!region)
            give_up(
                "the checker is out of address space. Use a smaller size, or raise `ulimit -v`.");
        if (!region->is_shared())
            region->name = name_allocation(region->made_at = users_site(), bytes);
        if (is_on_card(space)) used += bytes;
        return region->at(0);
    }

    bool fill(char *fresh, size_t bytes) override {
        if (is_sampling()) fill_plausibly(fresh, bytes);
        return is_sampling();
    }

    void adopt(void *memory, size_t bytes, Space space, const char *name) override {
        add_region(memory, bytes, space, name);
    }

    void release(void *memory) override {
        Region *region = region_near((uintptr_t)memory);
        if (is_on_card(region->space)) used -= region->bytes;
        region->freed_at = users_site();
        remove_region(*region);
    }

    void misused(const char *call, const char *role, const void *pointer, size_t bytes,
                 Misuse misuse) override {
        report_misuse(call, role, pointer, bytes, misuse);
    }

    bool host_has_room(const char *call, const char *role, const void *pointer,
                       size_t bytes) override {
        return host_side_fits(call, role, pointer, bytes);
    }

    void copy_requested(const char *call, const void *to, const void *from, size_t bytes) override {
        if (modes.sanitize) check_size_of_copy(call, to, from, bytes);
    }

    void copied(void *to, const void *from, size_t bytes) override {
        if (is_measuring) measure_copy(to, from, bytes);
        profile_copy(to, from, bytes);
        note_copy(to, from, bytes);
    }

    bool library_uses(const char *call, const LibraryOperand &operand) override {
        return check_operand(call, operand);
    }

    size_t memory_limit() override {
        size_t half = (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE) / 2;
        if (estimated_card() && !modes.sanitize)
            return std::min(half * 2 / 3, (size_t)(estimated_card()->memory_gib * 0x1p30));
        return std::min(MOST_MEMORY, half / BYTES_FOR_EACH);
    }

    int multiprocessors() override {
        return estimated_card() ? (int)estimated_card()->multiprocessors : MULTIPROCESSORS;
    }

    void error_was_read() override { unread_failures.clear(); }

    void work_begins(const Work &work) override {
        const Site *site = work.site ? site_at(work.site) : users_site();
        if (work.kind != Work::Kind::launch) order_copy();
        begin_work(work, site);
        note_timed_work(work, site);
        profile_work(work);
        regions_version++; /* the host must look again at what it shares with the device */
    }

    void host_waited() override {
        forget_finished_work();
        profile_host_waited();
    }

    void event_read_early() override {
        if (modes.sanitize) report_early_event();
    }

    bool launch_begins(const Kernel &kernel, const Launch &launch, cudaError_t refusal) override {
        expect_arguments(kernel);
        if (refusal && !sticky_error()) note_failed_launch(kernel, launch, refusal);
        if (refusal || launch_was_ended) return false;
        region_near((uintptr_t)dynamic_shared())->bytes = launch.dynamic_shared;
        if (is_measuring) measure_launch();
        order_launch(launch);
        profile_launch(kernel, launch);
        return true;
    }

    void launch_captured() override { forget_coming_arguments(); }

    /* A lab goes on to its next rung, so there the device stays usable. */
    cudaError_t launch_ended(cudaError_t error) override {
        reset_hooks();
        profile_launch_ended(error == cudaSuccess);
        if (error == cudaSuccess || error == cudaErrorInvalidValue || error == cudaErrorAssert)
            return error;
        a_call_failed = true;
        launch_was_ended = is_embedded && !*first_fault;
        return launch_was_ended ? cudaSuccess : error;
    }

    size_t next_block(size_t number) override { return profile_next_block(number); }

    void block_began(size_t seat, size_t number) override {
        if (modes.profile) profile_block_began(seat, number);
        order_block(seat, number);
        barriers_begin_block(seat);
    }

    void block_resumed(size_t seat) override {
        order_resume(seat);
        barriers_resume_block(seat);
        if (modes.profile) profile_resume(seat);
    }

    void block_left() override {
        settle_last_write();
        detach_shared();
    }

    void waits_at_barrier() override {
        if (is_measuring) measure_wait();
        if (is_tracing) profile_waits_at_barrier();
        arrive_at_barrier();
    }

    void barrier_opened() override {
        settle_last_write();
        if (modes.sanitize) check_barrier();
        if (is_tracing) profile_barrier();
        order_barrier();
    }

    void waits_for_warp(unsigned mask, int source_lane) override {
        if (is_measuring) measure_wait();
        arrive_at_warp_function(mask, source_lane);
    }

    void warp_met(unsigned warp, unsigned mask, unsigned members, bool orders_memory) override {
        if (modes.sanitize) check_warp_function(warp, mask, members);
        if (is_tracing && mask == ~0U) profile_warp(warp);
        if (is_measuring && !orders_memory) measure_shuffle(members);
        if (orders_memory) order_warp(warp, members);
    }

    void fenced(bool whole_device) override { order_fence(whole_device); }

    void thread_exited() override {
        thread_exits();
        note_progress();
        if (is_tracing) profile_exit();
    }

    void misaligned(const void *address, size_t needed, bool is_write) override {
        report_misaligned(address, needed, is_write ? Kind::write : Kind::read, users_site());
    }

    void deadlocked() override { report_deadlock(); }

    int conclude(bool ended_normally, FILE *json) override {
        for (const Finding &failure : unread_failures) add_finding(failure);
        /* A program that reads the error and gives up knows only CUDA's code for it. */
        if (last_failure && unread_failures.empty() && !ended_normally) add_finding(*last_failure);
        if (ended_normally && modes.sanitize && !sticky_error() && !a_call_failed) note_leaks();
        Findings found = take_findings();
        Profile profile = is_embedded ? Profile{"", "\"profile\": null", "", nullptr}
                                      : take_profile(found.list, false);
        if (json)
            fprintf(json, R"(, "findings": %s, %s)", found.json.c_str(), profile.json.c_str());
        else fprintf(stderr, "%s%s", found.text.c_str(), profile.text.c_str());
        if (!json &&
            (found.faults || found.warnings || (modes.sanitize && !is_embedded && !*first_fault)))
            fprintf(stderr, "checker: %d fault%s, %d warning%s\n", found.faults,
                    found.faults == 1 ? "" : "s", found.warnings, found.warnings == 1 ? "" : "s");
        if (!page_path.empty() && !write_page(page_path.c_str(), verdict_of(found), profile.html))
            give_up(formatted("cannot write %s: %s.", page_path.c_str(), strerror(errno)).c_str());
        return found.faults;
    }

    const char *where(const void *instruction, const void *frame) override {
        static std::string &text = *new std::string;
        const Site *site = site_at(static_cast<const char *>(instruction) + 1);
        /* In the C library the frame register may hold anything. */
        bool is_frame = is_in_kernel() && frame < place.stack_top &&
                        place.stack_top - static_cast<const char *>(frame) < 1 << 19;
        if (!site->is_users && is_frame) site = users_site(frame);
        return (text = site->is_users ? site->text() : "").c_str();
    }

private:
    void note_failed_launch(const Kernel &kernel, const Launch &launch, cudaError_t refusal) {
        a_call_failed = true;
        if (!modes.sanitize || unread_failures.size() >= 1000) return;
        last_failure = {Cause::failed_launch,
                        explain_refusal(kernel, launch, refusal),
                        "",
                        "The kernel did not run. In <<<grid, block>>> the blocks come first, and "
                        "then the threads in each.",
                        {{"launch", site_at(launch.site)}},
                        kernel.name};
        Finding &unread = unread_failures.emplace_back(*last_failure);
        unread.summary += ", and the error was never read";
        unread.fix =
            formatted("The kernel did not run. Call cudaGetLastError() after each launch; here it "
                      "gives %s.",
                      cudaGetErrorName(refusal));
    }

    static void note_leaks() {
        std::map<const Site *, std::vector<const Region *>> by_site;
        for (const Region *region : all_regions())
            if (!region->freed_at && is_on_card(region->space))
                by_site[region->made_at].push_back(region);
        Finding leak = {Cause::leak,
                        "",
                        "",
                        "Call cudaFree on each allocation. One inside a loop soon fills the card.",
                        {}};
        leak.count = 0;
        size_t bytes = 0;
        for (const auto &[site, regions] : by_site) {
            size_t here = 0;
            for (const Region *region : regions) here += region->bytes;
            leak.mentions.push_back({formatted("%zu bytes in %zu allocation%s", here,
                                               regions.size(), regions.size() == 1 ? "" : "s"),
                                     site});
            leak.count += regions.size();
            bytes += here;
        }
        std::sort(
            leak.mentions.begin(), leak.mentions.end(), [](const Mention &a, const Mention &b) {
                return std::tie(a.site->file, a.site->line) < std::tie(b.site->file, b.site->line);
            });
        leak.summary =
            formatted("%zu bytes of device memory were leaked: nothing freed them", bytes);
        if (bytes) add_finding(leak);
    }

    size_t used = 0;
    std::vector<Finding> unread_failures;
    std::optional<Finding> last_failure;
};

Checker *checker;

} // namespace
} // namespace cuemu

using namespace cuemu;

/* Each instrumented file calls this before anything else runs. */
extern "C" void __tsan_init() {
    if (checker) return;
    observer = checker = new Checker;
    cuemu_program_settings settings = program_settings();
    start(settings.sanitize, settings.profile, settings.estimates);
    if (*settings.page_path) checker->page_path = std::filesystem::absolute(settings.page_path);
}

void cuemu_embed(bool sanitize, bool profile) { cuemu_embed_estimates(sanitize, profile, nullptr); }

void cuemu_embed_estimates(bool sanitize, bool profile, const cuemu_profile_settings *estimates) {
    checker->is_embedded = true;
    start(sanitize, profile, estimates ? *estimates : cuemu_profile_settings{});
}

double cuemu_estimated_clock_ms(void) { return estimated_clock_ms(); }

cuemu_report cuemu_take_report(void) {
    Findings found = take_findings();
    Profile profile = take_profile(found.list, true);
    std::string text = found.text + profile.text, json = "\"findings\": " + found.json;
    if (modes.profile) json += ", " + profile.json;
    cuemu_report report = {
        found.faults,         found.warnings,       std::exchange(checker->launch_was_ended, false),
        strdup(text.c_str()), strdup(json.c_str()), strdup(profile.html.c_str()),
        profile.limit};
    if (!report.text || !report.json || !report.html) give_up("out of memory.");
    return report;
}
