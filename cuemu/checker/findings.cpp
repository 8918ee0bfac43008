#include "findings.h"

#include <algorithm>
#include <map>
#include <mutex>
#include <tuple>
#include <utility>

#include "../profile/profile.h"
#include "../runtime/block.h"
#include "../runtime/debugger.h"
#include "../runtime/format.h"
#include "order.h"
#include "source.h"

namespace cuemu {

bool a_call_failed;

namespace {

constexpr size_t LONGEST_QUOTE = 140;

struct FindingList {
    std::mutex lock;
    std::list<Finding> findings;
    std::map<std::tuple<Cause, const Site *, const Site *>, Finding *> by_sites;
};

FindingList &finding_list() {
    static FindingList *only = new FindingList;
    return *only;
}

bool is_fault(Cause cause) { return cause < Cause::same_value; }

struct Label {
    const char *name, *kind;
};

Label label_of(Cause cause) {
#define LABEL(name, kind) {#name, kind},
    static const Label labels[] = {CUEMU_CAUSES(LABEL)};
    return labels[(int)cause];
}

bool share_a_line(const Finding &a, const Finding &b) {
    return a.kernel == b.kernel &&
           std::any_of(a.lines.begin(), a.lines.end(),
                       [&](const std::string &line) { return b.lines.count(line); });
}

/* A missing barrier also makes a thread read too early, and a misplaced one makes races. */
bool explains(const Finding &root, const Finding &effect) {
    bool is_symptom = effect.cause == Cause::uninitialised || effect.cause == Cause::same_value ||
                      effect.cause == Cause::volatile_race;
    if (effect.cause == Cause::unset_copy)
        return is_fault(root.cause) || root.cause == Cause::pointer_size;
    if (effect.cause == Cause::differs) return is_fault(root.cause); /* garbage converts badly */
    if (root.cause == Cause::stream_race)
        return is_symptom && effect.memory.region == root.memory.region;
    if (root.cause == Cause::dead_local) /* the pointer that is returned may be null */
        return (effect.cause == Cause::dead_local || effect.cause == Cause::out_of_bounds) &&
               !root.memory.text.empty() && effect.memory.text.empty();
    if (root.cause == Cause::shared_alias)
        return root.kernel == effect.kernel && (is_symptom || effect.cause == Cause::race) &&
               effect.memory.region == root.memory.region;
    if (root.cause == Cause::out_of_bounds)
        return effect.cause == Cause::same_value && share_a_line(root, effect);
    if (root.cause == Cause::race) return is_symptom && share_a_line(root, effect);
    return root.cause == Cause::barrier && root.kernel == effect.kernel &&
           (is_symptom || effect.cause == Cause::race || effect.cause == Cause::early_return ||
            effect.cause == Cause::absent_lane);
}

std::string with_breaks_as(const char *separator, const std::string &text) {
    std::string joined;
    for (char c : text) {
        if (c == '\n') joined += separator;
        else joined += c;
    }
    return joined;
}

std::string text_of(const Finding &finding) {
    std::string text = heading_of(finding) + "\n";
    for (const Mention &m : finding.mentions) {
        text += "  " + printable(m.site->text()) + ": " + words_of(m);
        std::string quote =
            printable(source_line(m.site->file, m.site->line).substr(0, LONGEST_QUOTE));
        text += quote.empty() ? "\n" : "\n      " + quote + "\n";
    }
    if (!finding.memory.text.empty()) text += "  Memory: " + printable(finding.memory.text) + ".\n";
    return text + "  Fix: " + with_breaks_as("\n       ", finding.fix) + "\n\n";
}

std::string json_of(const Memory &memory) {
    if (!memory.region) return "null";
    return formatted(R"({"name": %s, "shared": %s, "size": %zu, "offset": %td, "bytes": %zu})",
                     json_string(memory.name).c_str(),
                     memory.region->is_shared() ? "true" : "false", memory.size, memory.offset,
                     memory.bytes);
}

std::string json_of(const Finding &finding) {
    auto text_or_null = [](const std::string &text) {
        return text.empty() ? "null" : json_string(text);
    };
    Label label = label_of(finding.cause);
    std::string json = formatted(
        R"({"kind": "%s", "cause": "%s", "severity": "%s", "count": %zu, "kernel": )", label.kind,
        label.name, is_fault(finding.cause) ? "fault" : "warning", finding.count);
    json += text_or_null(finding.kernel) + ", \"summary\": " + json_string(finding.summary) +
            ", \"memory\": " + text_or_null(finding.memory.text) +
            ", \"place\": " + json_of(finding.memory) +
            ", \"fix\": " + json_string(with_breaks_as(" ", finding.fix)) + ", \"accesses\": [";
    for (const Mention &m : finding.mentions) {
        json += formatted(R"(%s{"action": %s, "file": %s, "line": %d)",
                          &m == finding.mentions.data() ? "" : ", ", json_string(m.action).c_str(),
                          text_or_null(m.site->file).c_str(), m.site->line);
        json +=
            m.in_kernel
                ? formatted(R"(, "block": [%u, %u, %u], "thread": [%u, %u, %u], "barriers": %u})",
                            m.block.x, m.block.y, m.block.z, m.thread.x, m.thread.y, m.thread.z,
                            m.barriers)
                : R"(, "block": null, "thread": null, "barriers": null})";
    }
    const char *const reaches[] = {R"("warp")", R"("block")", R"("grid")"};
    return json + formatted(R"(], "reach": %s})",
                            finding.cause == Cause::race ? reaches[finding.reach] : "null");
}

void stop_if_first_fault(const Finding &finding) {
    static bool has_stopped;
    if (!is_fault(finding.cause) || !is_debugged() || std::exchange(has_stopped, true)) return;
    fprintf(stderr, "\n%s", text_of(finding).c_str());
    stop_at_fault(users_instruction());
}

} // namespace

std::string heading_of(const Finding &finding) {
    std::string text = formatted("%s%s: %s", is_fault(finding.cause) ? "" : "warning: ",
                                 label_of(finding.cause).kind, finding.summary.c_str());
    if (!finding.kernel.empty()) text += ", in kernel " + finding.kernel;
    return finding.count > 1 ? text + formatted(" (%zu times)", finding.count) : text;
}

std::string words_of(const Mention &m) {
    if (!m.in_kernel) return m.action;
    return m.action + formatted(", by block (%u, %u, %u), thread (%u, %u, %u)", m.block.x,
                                m.block.y, m.block.z, m.thread.x, m.thread.y, m.thread.z);
}

Mention mention_here(std::string action, const Site *site) {
    return {std::move(action), site,      is_in_kernel(),
            blockIdx,          threadIdx, is_in_kernel() ? barriers_before(order.clock) : 0};
}

Mention mention_here(Kind kind, const Site *site) {
    Mention mention = mention_here(action_of(kind), site);
    mention.kind = kind;
    return mention;
}

Mention mention_of(std::string action, const Site *site, size_t block, unsigned thread) {
    return {std::move(action),
            site,
            true,
            position_in(gridDim, block),
            position_in(blockDim, thread),
            barriers_before(order.clock)};
}

Mention mention_of(std::string action, const Site *site, Access access) {
    return {std::move(action),
            site,
            true,
            position_in(order.grid, block_at(access.time)),
            position_in(order.block_shape, access.thread()),
            barriers_before(access.time),
            access.kind()};
}

std::string name_bytes(ptrdiff_t offset, size_t bytes) {
    std::string which = bytes == 1
                            ? formatted("byte %td", offset)
                            : formatted("bytes %td to %td", offset, offset + (ptrdiff_t)bytes - 1);
    if (bytes > 1 && bytes <= 16 && offset % (ptrdiff_t)bytes == 0)
        which += formatted(" (element %td)", offset / (ptrdiff_t)bytes);
    return which;
}

Memory describe_bytes(const Region &region, ptrdiff_t offset, size_t bytes) {
    Memory memory = name_bytes(offset, bytes) + " of " + region.description();
    memory.region = &region;
    memory.name = region.users_name();
    memory.size = region.bytes, memory.offset = offset, memory.bytes = bytes;
    return memory;
}

bool count_again(Cause cause, const Site *first, const Site *second, int reach) {
    std::lock_guard<std::mutex> hold(finding_list().lock);
    auto found = finding_list().by_sites.find({cause, first, second});
    if (found == finding_list().by_sites.end() || found->second->reach < reach) return false;
    found->second->count++;
    return true;
}

void add_finding(Finding finding) {
    std::lock_guard<std::mutex> hold(finding_list().lock);
    const std::vector<Mention> &mentions = finding.mentions;
    Finding *&entry = finding_list().by_sites[{finding.cause, mentions[0].site,
                                               mentions.size() > 1 ? mentions[1].site : nullptr}];
    finding.scene = profile_finding(finding);
    if (is_sampling())
        finding.fix = "Only some blocks ran, so the cause may be data that the others would have "
                      "written. Try --sanitize\ninstead, at a small size. If it names this too:\n" +
                      finding.fix;
    if (finding.kernel.empty() && is_in_kernel()) finding.kernel = running_kernel;
    stop_if_first_fault(finding);
    for (const Mention &mention : mentions) finding.lines.insert(mention.site->text());
    for (Finding &known : finding_list().findings) {
        if (known.cause != finding.cause || !share_a_line(known, finding)) continue;
        if (finding.reach > known.reach) std::swap(known, finding);
        known.count += finding.count;
        known.lines.merge(finding.lines);
        entry = &known;
        return;
    }
    entry = &finding_list().findings.emplace_back(std::move(finding));
}

void end_launch_with(Finding finding, cudaError_t error) {
    add_finding(std::move(finding));
    Block::running().abandon(error, nullptr);
}

Findings take_findings() {
    std::list<Finding> all;
    all.swap(finding_list().findings);
    finding_list().by_sites.clear();
    all.sort(
        [](const Finding &a, const Finding &b) { return is_fault(a.cause) > is_fault(b.cause); });
    Findings taken;
    for (const Finding &finding : all) {
        if (std::any_of(all.begin(), all.end(),
                        [&](const Finding &other) { return explains(other, finding); }))
            continue;
        (is_fault(finding.cause) ? taken.faults : taken.warnings)++;
        taken.list.push_back(finding);
        taken.text += text_of(finding);
        taken.json += (taken.json.empty() ? "" : ", ") + json_of(finding);
    }
    taken.json = "[" + taken.json + "]";
    a_call_failed = false;
    return taken;
}

} // namespace cuemu
