/* Three things notice them: a canary behind the array, gcc's check of an index, and its stack
 * protector. */
#include "arrays.h"

#include <algorithm>
#include <cctype>
#include <cstdlib>

#include "../runtime/format.h"
#include "accesses.h"
#include "findings.h"

namespace cuemu {
namespace {

struct CanaryContents {
    uintptr_t mark;
    const char *name;
    size_t bytes;
};

bool is_in_name(char c) { return isalnum((unsigned char)c) || c == '_'; }

/* Whether the file has `TYPE name[`, or a list of such, at or above the line. */
bool is_declared_as_array(const Site &site, const std::string &name) {
    for (int line = site.line; line > 0; line--) {
        std::string text = source_line(site.file, line);
        for (size_t at = 0; (at = text.find(name + "[", at + 1)) != std::string::npos;) {
            size_t before = text.find_last_not_of(" *", at - 1);
            if (is_in_name(text[at - 1]) || before == std::string::npos) continue;
            if (text[before] == ',' ? text.find_first_of("(=") > at
                                    : text[at - 1] == ' ' && text[before + 1] != '*' &&
                                          is_in_name(text[before]) && text.find('=') > at)
                return true;
        }
    }
    return false;
}

/* The compiler's check gives an array's type but not its name, so that is taken from the source. */
std::string arrays_on_line(const Site &site) {
    std::string text = source_line(site.file, site.line), names;
    for (size_t end = 0; (end = text.find('[', end + 1)) != std::string::npos;) {
        size_t start = end;
        while (start > 0 && is_in_name(text[start - 1])) start--;
        std::string name = text.substr(start, end - start);
        if (name.empty() || names.find("'" + name + "'") != std::string::npos ||
            !is_declared_as_array(site, name))
            continue;
        const char *space = "local array";
        for (const Region *region : all_regions())
            if (region->name == name && is_declared(region->space))
                space = region->is_shared() ? "shared variable" : "global variable";
        names += formatted("%sthe %s '%s'", names.empty() ? "" : " or ", space, name.c_str());
    }
    return names.empty() ? "an array" : names;
}

} // namespace

void Canary::arm(const char *array_name, size_t array_bytes) {
    CanaryContents contents = {mark_for(this), array_name, array_bytes};
    static_assert(sizeof contents == sizeof bytes);
    memcpy(bytes, &contents, sizeof contents);
}

Canary::~Canary() { explicit_bzero(bytes, sizeof(uintptr_t)); }

void report_canary(const void *address, Kind kind, const void *frame) {
    CanaryContents canary;
    memcpy(&canary, address, sizeof canary);
    end_launch_with({Cause::out_of_bounds,
                     formatted("a %s past the end of local memory", action_of(kind)),
                     formatted("byte %zu of the local array '%s' of %zu bytes", canary.bytes,
                               canary.name, canary.bytes),
                     "An array of N has the indices 0 to N - 1. Check the loop's end, and the "
                     "count that is passed with it.",
                     {mention_here(action_of(kind), users_site(frame))}},
                    cudaErrorIllegalAddress);
}

} // namespace cuemu

/* gcc's description of a type, and of an index that -fsanitize=bounds has found too large. */
struct TypeDescriptor {
    uint16_t kind, info; /* of an integer: log2 of its bits, times 2, plus 1 if it is signed */
    char name[1];
};
struct BoundsFailure {
    const char *file;
    uint32_t line, column;
    const TypeDescriptor *array, *index;
};

extern "C" void __ubsan_handle_out_of_bounds(const BoundsFailure *failure, uintptr_t value) {
    using namespace cuemu;
    if (!is_in_kernel() || !modes.sanitize) return;
    const Site *site = users_site();
    int spare_bits = 64 - (1 << std::min(failure->index->info / 2, 6));
    long long index = failure->index->info % 2 ? (long long)(value << spare_bits) >> spare_bits
                                               : (long long)value;
    end_launch_with(
        {Cause::out_of_bounds,
         formatted("the index %lld is outside an array of type %s", index, failure->array->name),
         arrays_on_line(*site),
         "An array of N has the indices 0 to N - 1, in each dimension. Compare its size with the "
         "block's, and the\n"
         "loop's end.",
         {mention_here(formatted("index %lld", index), site)}},
        cudaErrorIllegalAddress);
}

extern "C" void cuemu_stack_smashed() {
    using namespace cuemu;
    if (!is_in_kernel()) {
        report_fault("the host code wrote past a local array, in the function that ends at %s.",
                     site_at(__builtin_return_address(0))->text().c_str());
        abort();
    }
    end_launch_with(
        {Cause::out_of_bounds,
         "a write past the end of a local array, through a pointer",
         "",
         "Check the functions that are given a local array of this one, and the count that they "
         "are given.",
         {mention_here("noticed as this function returns", site_at(__builtin_return_address(0)))}},
        cudaErrorIllegalAddress);
}
