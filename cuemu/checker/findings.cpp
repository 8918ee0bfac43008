#include "findings.h"

#include <algorithm>
#include <list>
#include <map>
#include <mutex>
#include <tuple>

#include "../runtime/block.h"
#include "../runtime/quoting.h"

namespace cuemu {

bool a_call_failed;

namespace {

constexpr size_t LONGEST_QUOTE = 140;

struct Book {
    std::mutex lock;
    std::list<Finding> findings;
    std::map<std::tuple<Topic, const Site *, const Site *>, Finding *> by_sites;
};

Book &book() {
    static Book *only = new Book;
    return *only;
}

bool is_fault(Topic topic) { return topic < Topic::same_value; }

const char *kind_of(Topic topic) {
    static const char *const kinds[] = {
        "race",         "out of bounds",  "misaligned",    "uninitialised", "barrier",
        "host pointer", "device pointer", "race",          "race",          "uninitialised",
        "barrier",      "barrier",        "failed launch", "leak"};
    return kinds[(int)topic];
}

bool share_a_line(const Finding &a, const Finding &b) {
    return a.kernel == b.kernel &&
           std::any_of(a.lines.begin(), a.lines.end(),
                       [&](const std::string &line) { return b.lines.count(line); });
}

/* A missing barrier also makes a thread read too early, and a misplaced one makes races. */
bool explains(const Finding &cause, const Finding &effect) {
    bool is_symptom = effect.topic == Topic::uninitialised || effect.topic == Topic::same_value ||
                      effect.topic == Topic::volatile_race;
    if (effect.topic == Topic::unset_copy) return is_fault(cause.topic);
    if (cause.topic == Topic::out_of_bounds)
        return effect.topic == Topic::same_value && share_a_line(cause, effect);
    if (cause.topic == Topic::race) return is_symptom && share_a_line(cause, effect);
    return cause.topic == Topic::barrier && cause.kernel == effect.kernel &&
           (is_symptom || effect.topic == Topic::race || effect.topic == Topic::early_return ||
            effect.topic == Topic::absent_lane);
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
    std::string text =
        formatted("%s%s: %s", is_fault(finding.topic) ? "" : "warning: ", kind_of(finding.topic),
                  finding.summary.c_str());
    if (!finding.kernel.empty()) text += ", in kernel " + finding.kernel;
    text += finding.count > 1 ? formatted(" (%zu times)\n", finding.count) : "\n";
    for (const Mention &m : finding.mentions) {
        text += "  " + printable(m.site->text()) + ": " + m.action;
        if (m.in_kernel)
            text += formatted(", by block (%u, %u, %u), thread (%u, %u, %u)", m.block.x, m.block.y,
                              m.block.z, m.thread.x, m.thread.y, m.thread.z);
        std::string quote =
            printable(source_line(m.site->file, m.site->line).substr(0, LONGEST_QUOTE));
        text += quote.empty() ? "\n" : "\n      " + quote + "\n";
    }
    if (!finding.memory.empty()) text += "  Memory: " + printable(finding.memory) + ".\n";
    return text + "  Fix: " + with_breaks_as("\n       ", finding.fix) + "\n\n";
}

std::string json_of(const Finding &finding) {
    auto text_or_null = [](const std::string &text) {
        return text.empty() ? "null" : json_string(text);
    };
    std::string json = formatted(R"({"kind": "%s", "severity": "%s", "count": %zu, "kernel": )",
                                 kind_of(finding.topic),
                                 is_fault(finding.topic) ? "fault" : "warning", finding.count);
    json += text_or_null(finding.kernel) + ", \"summary\": " + json_string(finding.summary) +
            ", \"memory\": " + text_or_null(finding.memory) +
            ", \"fix\": " + json_string(with_breaks_as(" ", finding.fix)) + ", \"accesses\": [";
    for (const Mention &m : finding.mentions) {
        json += formatted(R"(%s{"action": %s, "file": %s, "line": %d)",
                          &m == finding.mentions.data() ? "" : ", ", json_string(m.action).c_str(),
                          text_or_null(m.site->file).c_str(), m.site->line);
        json += m.in_kernel
                    ? formatted(R"(, "block": [%u, %u, %u], "thread": [%u, %u, %u]})", m.block.x,
                                m.block.y, m.block.z, m.thread.x, m.thread.y, m.thread.z)
                    : R"(, "block": null, "thread": null})";
    }
    return json + "]}";
}

} // namespace

Mention mention_here(std::string action, const Site *site) {
    return {std::move(action), site, is_in_kernel(), blockIdx, threadIdx};
}

Mention mention_of(std::string action, const Site *site, size_t block, unsigned thread) {
    return {std::move(action), site, true, position_in(gridDim, block),
            position_in(blockDim, thread)};
}

bool count_again(Topic topic, const Site *first, const Site *second, int reach) {
    std::lock_guard<std::mutex> hold(book().lock);
    auto found = book().by_sites.find({topic, first, second});
    if (found == book().by_sites.end() || found->second->reach < reach) return false;
    found->second->count++;
    return true;
}

void add_finding(Finding finding) {
    std::lock_guard<std::mutex> hold(book().lock);
    const std::vector<Mention> &mentions = finding.mentions;
    Finding *&entry = book().by_sites[{finding.topic, mentions[0].site,
                                       mentions.size() > 1 ? mentions[1].site : nullptr}];
    if (finding.kernel.empty() && is_in_kernel()) finding.kernel = running_kernel;
    for (const Mention &mention : mentions) finding.lines.insert(mention.site->text());
    for (Finding &known : book().findings) {
        if (known.topic != finding.topic || !share_a_line(known, finding)) continue;
        if (finding.reach > known.reach) std::swap(known, finding);
        known.count += finding.count;
        known.lines.merge(finding.lines);
        entry = &known;
        return;
    }
    entry = &book().findings.emplace_back(std::move(finding));
}

void end_launch_with(Finding finding, cudaError_t error) {
    add_finding(std::move(finding));
    Block::running().abandon(error, nullptr);
}

Findings take_findings() {
    std::list<Finding> all;
    all.swap(book().findings);
    book().by_sites.clear();
    all.sort(
        [](const Finding &a, const Finding &b) { return is_fault(a.topic) > is_fault(b.topic); });
    Findings taken;
    for (const Finding &finding : all) {
        if (std::any_of(all.begin(), all.end(),
                        [&](const Finding &other) { return explains(other, finding); }))
            continue;
        (is_fault(finding.topic) ? taken.faults : taken.warnings)++;
        taken.text += text_of(finding);
        taken.json += (taken.json.empty() ? "" : ", ") + json_of(finding);
    }
    taken.json = "[" + taken.json + "]";
    a_call_failed = false;
    return taken;
}

} // namespace cuemu
