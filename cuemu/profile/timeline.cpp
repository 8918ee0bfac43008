#include "timeline.h"

#include <algorithm>

#include "figure.h"

namespace cuemu {
namespace {

constexpr size_t MOST_ROWS = 20, ROWS_IN_A_LAB = 2;

std::string shape_of(dim3 size) {
    return size.z > 1   ? formatted("%ux%ux%u", size.x, size.y, size.z)
           : size.y > 1 ? formatted("%ux%u", size.x, size.y)
                        : formatted("%u", size.x);
}

std::string json_of(const Span &span) {
    return formatted(R"({"kernel": %s, "estimated_ms": %.4g, "limit": "%s", "why": %s, )"
                     R"("grid": [%u, %u, %u], "block": [%u, %u, %u]})",
                     json_string(span.name).c_str(), span.ms, name_of(span.estimate.limit),
                     json_string(span.estimate.why).c_str(), span.grid.x, span.grid.y, span.grid.z,
                     span.block.x, span.block.y, span.block.z);
}

} // namespace

void Timeline::begin(const Work &work) {
    current = work;
    is_placed = false;
}

/* Work starts once all that it comes after has ended, and its engine is free. */
Span &Timeline::place(Engine engine, double ms) {
    double &free_ms = engine_free_ms[engine == Engine::within ? 0 : (int)engine];
    double start = std::max(host_ms, free_ms);
    for (const auto &[stream, number] : current.after.last_by_stream) {
        auto later = ends[stream].upper_bound(number);
        if (later != ends[stream].begin()) start = std::max(start, std::prev(later)->second);
    }
    ends[current.id.stream][current.id.number] = free_ms = start + ms;
    end_ms = std::max(end_ms, free_ms);
    is_placed = true;
    follows_a_launch = engine == Engine::kernels;
    return spans.emplace_back(Span{engine, current.name, current.id.stream, start, ms});
}

void Timeline::add_launch(dim3 grid, dim3 block, Estimate estimate) {
    double overhead_us = follows_a_launch ? card.next_launch_us : card.launch_us;
    if (overhead_us / 1e3 > estimate.ms) {
        estimate.limit = Limit::launches;
        estimate.why = formatted("a launch takes %.2g us%s, and its work only %.2g us", overhead_us,
                                 follows_a_launch ? " straight after another" : " on an idle card",
                                 estimate.ms * 1e3);
    }
    Span &span = place(Engine::kernels, estimate.ms + overhead_us / 1e3);
    span.estimate = std::move(estimate);
    span.grid = grid;
    span.block = block;
}

void Timeline::add_copy(Engine engine, double bytes, bool is_pageable) {
    double speed = engine == Engine::within ? card.memory_gb_s
                   : is_pageable            ? card.pageable_gb_s
                                            : card.pinned_gb_s;
    double ms = bytes / speed / 1e6,
           call_us = engine == Engine::within ? card.next_launch_us : card.copy_us;
    if (is_placed && !spans.empty()) { /* a further row of one copy */
        ms += spans.back().ms - call_us / 1e3;
        bytes += spans.back().bytes;
        engine_free_ms[engine == Engine::within ? 0 : (int)engine] = spans.back().start_ms;
        spans.pop_back();
    }
    Span &span = place(engine, ms + call_us / 1e3);
    span.bytes = bytes;
    span.estimate.limit = Limit::copies;
    if (is_pageable) host_ms = span.start_ms + span.ms;
}

void Timeline::host_waited() {
    for (auto &[stream, pending] : ends)
        while (!pending.empty() && is_finished({stream, pending.begin()->first})) {
            host_ms = std::max(host_ms, pending.begin()->second);
            pending.erase(pending.begin());
        }
    follows_a_launch = false;
}

void Timeline::clear() {
    spans.clear();
    begin_ms = host_ms = end_ms;
}

std::vector<Summary> Timeline::summaries() const {
    std::map<std::string, Summary> by_shape;
    for (const Span &span : spans) {
        if (span.engine != Engine::kernels) continue;
        Summary &summary =
            by_shape[span.name + " " + shape_of(span.grid) + " " + shape_of(span.block)];
        if (summary.count++ == 0 || span.ms > summary.longest->ms) summary.longest = &span;
        summary.ms += span.ms;
    }
    std::vector<Summary> all;
    all.reserve(by_shape.size());
    for (const auto &[shape, summary] : by_shape) all.push_back(summary);
    std::stable_sort(all.begin(), all.end(), [](auto &a, auto &b) { return a.ms > b.ms; });
    return all;
}

double Timeline::ms_of_copies() const {
    double ms = 0;
    for (const Span &span : spans)
        if (span.engine == Engine::upload || span.engine == Engine::download) ms += span.ms;
    return ms;
}

const char *Timeline::limit() const {
    std::map<Limit, double> by_limit;
    for (const Span &span : spans)
        if (span.engine == Engine::kernels) by_limit[span.estimate.limit] += span.ms;
    auto most = std::max_element(by_limit.begin(), by_limit.end(),
                                 [](auto &a, auto &b) { return a.second < b.second; });
    return most == by_limit.end() ? nullptr : name_of(most->first);
}

std::string configuration_of(const Span &span) {
    return "<<<" + shape_of(span.grid) + ", " + shape_of(span.block) + ">>>";
}

Rendering Timeline::table(bool is_whole) const {
    std::string list, text;
    std::vector<Summary> rows = summaries();
    size_t shown = is_whole ? MOST_ROWS : ROWS_IN_A_LAB;
    double kernels_ms = 0, copies_ms = ms_of_copies();
    for (const Summary &row : rows) {
        kernels_ms += row.ms;
        if ((size_t)(&row - rows.data()) >= shown) continue;
        const Span &span = *row.longest;
        text +=
            formatted("  %s%s: estimated %s ms", printable(span.name).c_str(),
                      configuration_of(span).c_str(), figure(row.ms / (double)row.count).c_str());
        if (row.count > 1) text += formatted(" each, %zu times", row.count);
        text += formatted("\n      limited by %s: %s\n", name_of(span.estimate.limit),
                          span.estimate.why.c_str());
    }
    if (rows.size() > shown) text += formatted("  and %zu more\n", rows.size() - shown);
    if (!is_whole) return {text.empty() ? "" : "its longest launches\n" + text, ""};
    for (const Span &span : spans)
        if (span.engine == Engine::kernels) list += (list.empty() ? "" : ", ") + json_of(span);
    text += formatted("  in all: estimated %s ms, with %s ms of launches and %s ms of "
                      "copies%s\n",
                      figure(end_ms - begin_ms).c_str(), figure(kernels_ms).c_str(),
                      figure(copies_ms).c_str(),
                      copies_ms > kernels_ms ? ", so it is limited by copies" : "");
    return {formatted("estimate for %s, from a model and not from a clock\n"
                      "  the card's description: %s\n",
                      printable(card.name).c_str(), printable(card.source).c_str()) +
                text,
            formatted(R"("card": %s, "estimates": [)", json_string(card.name).c_str()) + list +
                formatted(R"(], "estimated_copies_ms": %.4g, "estimated_total_ms": %.4g)",
                          copies_ms, end_ms - begin_ms)};
}

} // namespace cuemu
