/* sizeof gives 8 for a pointer, however much it points to. */
#include <algorithm>
#include <cstring>
#include <mutex>

#include "../runtime/format.h"
#include "accesses.h"
#include "findings.h"
#include "host.h"
#include "source.h"

namespace cuemu {
namespace {

bool is_first_look(const Site *site) {
    static auto &lock = *new std::mutex;
    static auto &seen = *new std::set<const Site *>;
    std::lock_guard<std::mutex> hold(lock);
    return seen.insert(site).second;
}

bool takes_size_of(const Site &site, const std::string &size, const std::string &name) {
    std::string text = with_definitions(site, size) + ";";
    size_t bare = text.find("sizeof" + name);
    return text.find("sizeof(" + name + ")") != std::string::npos ||
           (bare != std::string::npos &&
            strchr(";*)", text[bare + strlen("sizeof") + name.size()]));
}

void report(const char *call, const Site *site, const std::string &name, size_t bytes) {
    add_finding({Cause::pointer_size,
                 formatted("%s is given the size of the pointer '%s', and not of what it points to",
                           call, name.c_str()),
                 formatted("%zu bytes are asked for", bytes),
                 formatted("sizeof(%s) is always %zu. Pass the number of elements times the size "
                           "of one: n * sizeof(*%s).",
                           name.c_str(), sizeof(void *), name.c_str()),
                 {mention_here(call, site)}});
}

/* The same words are right for an array, so it must be sure that the name is none. */
bool is_a_pointer(const Site &site, const std::string &name, const void *value, size_t bytes) {
    /* An array that is a member or an element may begin where an allocation does. */
    if (name.empty() || name[0] == '&' ||
        (name.find_first_of(".-[") != std::string::npos && bytes != sizeof value))
        return false;
    const Region *region = locate((uintptr_t)value).region;
    if (region && region->margin) return true;
    return is_from_malloc(value) ||
           (!region && bytes == sizeof value &&
            (is_declared_as_pointer(site, name) || is_array_parameter(site, name)));
}

/* `v` of `v.data()` and `&v[0]`. */
std::string container_of(const std::string &pointer) {
    for (std::string end : {".data()", "[0]"})
        if (size_t at = pointer.rfind(end);
            at != std::string::npos && at + end.size() == pointer.size())
            return pointer[0] == '&' ? pointer.substr(1, at - 1)
                   : end[0] == '.'   ? pointer.substr(0, at)
                                     : "";
    return "";
}

void report_vector(const char *call, const Site *site, const std::string &name, size_t bytes) {
    add_finding(
        {Cause::pointer_size,
         formatted("%s is given the size of the vector '%s' itself, and not of its elements", call,
                   name.c_str()),
         formatted("%zu bytes are asked for", bytes),
         formatted("A vector keeps its elements elsewhere. Pass %s.size() * sizeof(%s[0]).",
                   name.c_str(), name.c_str()),
         {mention_here(call, site)}});
}

} // namespace

void check_size_of_copy(const char *call, const void *to, const void *from, size_t bytes) {
    const Site *site = users_site();
    if (!is_first_look(site)) return;
    std::vector<std::string> arguments = arguments_at(*site, std::string(call) + "(");
    if (arguments.size() < 3 || bytes % sizeof to != 0) return;
    for (size_t side : {0, 1}) {
        const void *value = side ? from : to;
        const std::string &name = arguments[side], vector = container_of(name);
        if (value && takes_size_of(*site, arguments[2], name) &&
            is_a_pointer(*site, name, value, bytes))
            return report(call, site, name, bytes);
        if (!vector.empty() && bytes == sizeof(std::vector<int>) && is_from_malloc(value) &&
            takes_size_of(*site, arguments[2], vector))
            return report_vector(call, site, vector, bytes);
    }
}

std::string advice_on_size(const Region &region) {
    if (!region.made_at) return "";
    std::vector<std::string> arguments = arguments_at(*region.made_at, "cudaMalloc");
    if (arguments.size() < 2) return "";
    std::string text = with_definitions(*region.made_at, arguments[1]);
    for (const char *sign : {"sizeof", "yte", "*4", "4*", "*8", "8*"})
        if (text.find(sign) != std::string::npos) return "";
    /* A size that was passed in may have been worked out anywhere. */
    bool is_passed_in = text == arguments[1] && text.find("ize") != std::string::npos;
    if (is_passed_in || isdigit((unsigned char)text[0])) return "";
    const std::string &size = arguments[1];
    return "cudaMalloc counts bytes, and its size `" + size +
           "` has no sizeof. For that many floats, pass " +
           (size.find_first_of("+-") == std::string::npos ? size : "(" + size + ")") +
           " * sizeof(float).";
}

std::string name_allocation(const Site *site, size_t bytes) {
    std::vector<std::string> arguments = arguments_at(*site, "cudaMalloc");
    if (arguments.empty()) arguments = arguments_at(*site, "cudaHostAlloc");
    if (arguments.size() < 2 || arguments[0][0] != '&') return "";
    std::string name = arguments[0].substr(1);
    if (modes.sanitize && is_first_look(site) && takes_size_of(*site, arguments[1], name))
        report("an allocation", site, name, bytes);
    return name;
}

} // namespace cuemu
