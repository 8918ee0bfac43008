#include "locals.h"

#include <algorithm>
#include <cstring>
#include <map>
#include <tuple>
#include <unordered_map>

#include "../runtime/format.h"
#include "findings.h"
#include "modes.h"
#include "source.h"

namespace cuemu {

bool has_unset_locals;

namespace {

const char use_the_callers[] =
    "A local variable ends with its function. Declare it in the caller, and pass a pointer to it.";

struct Variable {
    const char *name;
    const Site *site;
    size_t depth, bytes; /* `depth` is how far its start lies below the stack's top */
};

/* For each depth, the variable that is unset there, or 0. */
using Marks = std::vector<uint16_t>;

struct Locals {
    std::vector<Variable> variables{1};
    std::map<std::tuple<const char *, const Site *, size_t>, uint16_t> numbers;
    std::unordered_map<const char *, Marks> by_stack;
};

Locals &locals() {
    static Locals *only = new Locals;
    return *only;
}

Marks &running_marks() {
    static const char *stack;
    static Marks *marks;
    if (!marks || stack != place.stack_top) marks = &locals().by_stack[stack = place.stack_top];
    return *marks;
}

size_t depth_of(const void *address) {
    return (size_t)(place.stack_top - static_cast<const char *>(address));
}

uint16_t number_for(const Variable &variable) {
    std::vector<Variable> &all = locals().variables;
    if (all.size() > UINT16_MAX) return 0;
    auto [entry, is_new] =
        locals().numbers.try_emplace({variable.name, variable.site, variable.depth}, all.size());
    if (is_new) all.push_back(variable);
    return entry->second;
}

} // namespace

void note_unset(void *address, size_t bytes, const char *name) {
    if (!is_in_kernel() || !modes.sanitize || depth_of(address) > 1 << 20) return;
    size_t depth = depth_of(address);
    Marks &marks = running_marks();
    if (marks.size() <= depth) marks.resize(depth + 1);
    std::fill_n(&marks[depth + 1 - bytes], bytes, number_for({name, users_site(), depth, bytes}));
    memset(address, UNSET, bytes);
    has_unset_locals = true;
}

void note_local_write(const void *address, size_t bytes) {
    Marks &marks = running_marks();
    size_t depth = depth_of(address), end = std::min(depth + 1, marks.size());
    for (size_t at = depth + 1 - std::min(bytes, depth); at < end; at++) marks[at] = 0;
}

/* All the bytes must be unset: a struct may be copied while only some of its members are set. */
void check_local_read(const void *address, size_t bytes, const void *frame) {
    const Marks &marks = running_marks();
    size_t depth = depth_of(address);
    if (depth >= marks.size() || bytes > depth) return;
    for (size_t i = 0; i < bytes; i++)
        if (!marks[depth - i] || static_cast<const unsigned char *>(address)[i] != UNSET) return;
    const Variable &variable = locals().variables[marks[depth]];
    const Site *site = users_site(frame);
    if (count_again(Cause::unset_local, site, variable.site)) return;
    /* One lane sets a value, and a shuffle hands it to the others, which had none to give. */
    if (is_only_shuffled(*site, variable.name)) return;
    Memory memory = formatted("the local variable '%s'", variable.name);
    if (bytes < variable.bytes)
        memory = formatted("%s of %s of %zu bytes",
                           name_bytes((ptrdiff_t)(variable.depth - depth), bytes).c_str(),
                           memory.text.c_str(), variable.bytes);
    Mention read = mention_here("read", site);
    std::string fix =
        "A local variable starts with garbage, though a card often happens to give 0. "
        "Give it a value where it is\n"
        "declared: a sum starts with = 0, and an array with = {0}.";
    if (read.barriers || bytes < variable.bytes)
        fix = formatted(
                  "Each thread has its own '%s'. If other threads are meant to fill it, declare "
                  "it __shared__.\n",
                  variable.name) +
              fix;
    add_finding({Cause::unset_local,
                 formatted("the local variable '%s' is read, but was never set", variable.name),
                 memory,
                 fix,
                 {read, {"declared with no value", variable.site}}});
}

void note_returned(const char *name, bool is_array, int declared_on_line) {
    const Site *site = users_site();
    if (!is_in_kernel() || !modes.sanitize) return;
    const Site *declaration = site_on_line(*site, declared_on_line);
    if (count_again(Cause::dead_local, site, declaration)) return;
    const char *sort = is_array ? "array" : "variable";
    add_finding({Cause::dead_local,
                 formatted("a device function returns %sits own local %s",
                           is_array ? "" : "the address of ", sort),
                 formatted("the local %s '%s'", sort, name),
                 use_the_callers,
                 {mention_here("returned", site), {"declared", declaration}}});
}

void report_dead_local(Kind kind, const Site *site) {
    end_launch_with(
        {Cause::dead_local,
         formatted("a %s of a local variable of a function that has returned", action_of(kind)),
         "",
         use_the_callers,
         {mention_here(kind, site)}},
        cudaErrorIllegalAddress);
}

} // namespace cuemu
