#include "sites.h"

#include <backtrace.h>
#include <climits>
#include <cstring>
#include <dlfcn.h>
#include <link.h>
#include <map>
#include <mutex>
#include <unistd.h>
#include <unordered_map>
#include <vector>

#include "users_file.h"

namespace cuemu {
namespace {

constexpr int MOST_FRAMES = 64;
constexpr uintptr_t LARGEST_FRAME = 1 << 20;

struct Sites {
    std::mutex lock;
    backtrace_state *debug_information = backtrace_create_state(
        "/proc/self/exe", 1, [](void *, const char *, int) {}, nullptr);
    std::unordered_map<const void *, Site> by_instruction;
    Site unknown;
    std::vector<Site *> by_number{&unknown};
};

Sites &sites() {
    static Sites *only = new Sites; /* needed until the very end */
    return *only;
}

__thread bool is_looking_up;

std::string without_folder(const char *file) {
    char folder[PATH_MAX];
    size_t length = getcwd(folder, sizeof folder) ? strlen(folder) : 0;
    if (length && strncmp(file, folder, length) == 0 && file[length] == '/') file += length + 1;
    return strncmp(file, "./", 2) == 0 ? file + 2 : file;
}

/* Called for each function inlined at the instruction, innermost first. */
int take_line(void *data, uintptr_t /*instruction*/, const char *file, int line,
              const char * /*function*/) {
    Site &site = *static_cast<Site *>(data);
    if (!file) return 0;
    if (!is_users_file(file)) {
        site.is_librarys |= strstr(file, "/thrust/") || strstr(file, "/cub/");
        return 0;
    }
    site = {without_folder(file), line, true, site.is_librarys};
    return 1;
}

} // namespace

Site *site_at(const void *instruction) {
    static __thread struct {
        const void *instruction;
        Site *site;
    } recent[512];
    auto &entry = recent[(uintptr_t)instruction / 2 % 512];
    if (entry.site && entry.instruction == instruction) return entry.site;
    std::lock_guard<std::mutex> hold(sites().lock);
    auto [found, is_new] = sites().by_instruction.try_emplace(instruction);
    is_looking_up = true;
    if (is_new && sites().debug_information)
        backtrace_pcinfo(
            sites().debug_information, (uintptr_t)instruction - 1, take_line,
            [](void *, const char *, int) {}, &found->second);
    is_looking_up = false;
    entry = {instruction, &found->second};
    return entry.site;
}

const Site *site_on_line(const Site &site, int line) {
    static auto &made = *new std::map<std::pair<const Site *, int>, Site>;
    return &made.try_emplace({&site, line}, Site{site.file, line, site.is_users}).first->second;
}

const void *users_instruction(const void *frame) {
    for (int depth = 0; depth < MOST_FRAMES; depth++) {
        const void *const *saved = static_cast<const void *const *>(frame);
        if (site_at(saved[1])->is_users) return saved[1];
        if ((uintptr_t)saved[0] - (uintptr_t)frame - 1 > LARGEST_FRAME) break;
        frame = saved[0];
    }
    return nullptr;
}

Site *users_site(const void *frame) {
    const void *instruction = users_instruction(frame);
    return instruction ? site_at(instruction) : &sites().unknown;
}

bool is_in_library(const void *frame) {
    for (int depth = 0; depth < MOST_FRAMES; depth++) {
        const void *const *saved = static_cast<const void *const *>(frame);
        if (site_at(saved[1])->is_librarys) return true;
        if ((uintptr_t)saved[0] - (uintptr_t)frame - 1 > LARGEST_FRAME) break;
        frame = saved[0];
    }
    return false;
}

unsigned number_of(Site *site) {
    if (site->number || sites().by_number.size() == 1 << SITE_BITS) return site->number;
    sites().by_number.push_back(site);
    return site->number = (unsigned)sites().by_number.size() - 1;
}

Site *numbered_site(unsigned number) { return sites().by_number[number]; }

} // namespace cuemu

/* libbacktrace reads the debug information of every library that this lists. Where the C library's
 * is installed, that takes longer than most runs do, and no user's line is in it.
 * AddressSanitizer calls this before it is ready to check anything. */
extern "C" __attribute__((no_sanitize_address)) int
// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): the library's are reserved
dl_iterate_phdr(int (*visit)(dl_phdr_info *, size_t, void *), void *data) {
    static const auto list_all =
        reinterpret_cast<decltype(&dl_iterate_phdr)>(dlsym(RTLD_NEXT, "dl_iterate_phdr"));
    if (!cuemu::is_looking_up) return list_all(visit, data);
    auto visit_program = [&](dl_phdr_info *object, size_t size) { visit(object, size, data); };
    list_all(
        [](dl_phdr_info *object, size_t size, void *first) {
            return (*static_cast<decltype(visit_program) *>(first))(object, size), 1;
        },
        &visit_program);
    return 0;
}
