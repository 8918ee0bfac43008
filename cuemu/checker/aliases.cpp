/* Every extern __shared__ array of a kernel begins at the same address. That is sound while their
 * indices keep apart, so it is a fault only when a store by one name replaces a store by another.
 */
#include <map>
#include <utility>

#include "../runtime/format.h"
#include "findings.h"
#include "races.h"
#include "source.h"

namespace cuemu {
namespace {

std::map<std::string, const Site *> &declarations() {
    static auto *only = new std::map<std::string, const Site *>;
    return *only;
}

} // namespace

void name_dynamic_shared(const char *name) {
    static Region *region = nullptr;
    static const char *recent[2];
    if (!region || region->at(0) != dynamic_shared())
        region = region_near((uintptr_t)dynamic_shared());
    if (region->name != name) region->name = name;
    if (name == recent[0] || name == recent[1]) return;
    recent[1] = std::exchange(recent[0], name);
    declarations()[name] = users_site();
}

void check_aliases(const Region &region, size_t offset, size_t bytes, Access earlier,
                   Access later) {
    static auto &innocent = *new std::set<std::pair<unsigned, unsigned>>;
    const Site *first = numbered_site(earlier.site()), *second = numbered_site(later.site());
    if (declarations().size() < 2 || innocent.count({earlier.site(), later.site()}) ||
        count_again(Cause::shared_alias, first, second))
        return;
    for (const std::string &one : assigned_arrays(*first)) {
        for (const std::string &other : assigned_arrays(*second)) {
            if (one == other || !declarations().count(one) || !declarations().count(other))
                continue;
            return add_finding(
                {Cause::shared_alias,
                 formatted("the extern __shared__ arrays '%s' and '%s' are the same memory",
                           one.c_str(), other.c_str()),
                 describe_bytes(region, (ptrdiff_t)offset, bytes),
                 formatted("A kernel has one piece of dynamic shared memory, and every extern "
                           "array begins at its start. Declare only\n"
                           "'%s', and make '%s' a pointer to the place behind its last element.",
                           one.c_str(), other.c_str()),
                 {mention_of("write", first, earlier),
                  mention_of("write", second, later),
                  {"declared", declarations()[other]}}});
        }
    }
    innocent.insert({earlier.site(), later.site()});
}

} // namespace cuemu
