/* The estimates as a time line and on a roofline. */
#include <algorithm>
#include <cmath>

#include "figure.h"
#include "html.h"
#include "pictures.h"

namespace cuemu {
namespace {

constexpr double LEFT = 110, RIGHT = Drawing::WIDTH - 30;
constexpr size_t MOST_STREAMS = 8;

std::string note_of(const Span &span) {
    if (span.engine == Engine::kernels)
        return formatted("%s: estimated %s ms", span.name.c_str(), figure(span.ms).c_str());
    return formatted("%s, %s MB: estimated %s ms", span.name.c_str(),
                     figure(span.bytes / 1e6).c_str(), figure(span.ms).c_str());
}

/* 1, 2 or 5 times a power of ten. */
double round_step(double rough) {
    double power = std::pow(10, std::floor(std::log10(rough))), ratio = rough / power;
    return power * (ratio > 5 ? 10 : ratio > 2 ? 5 : 2);
}

} // namespace

std::string timeline_picture(const Timeline &timeline) {
    constexpr double ROW = 28;
    std::map<std::pair<unsigned, int>, std::vector<const Span *>> rows;
    std::map<unsigned, unsigned> streams;
    for (const Span &span : timeline.spans) {
        unsigned stream = streams.try_emplace(span.stream, streams.size()).first->second;
        bool is_copy = span.engine == Engine::upload || span.engine == Engine::download;
        rows[{std::min<unsigned>(stream, MOST_STREAMS), !is_copy}].push_back(&span);
    }
    double total = timeline.end_ms - timeline.begin_ms, scale = (RIGHT - LEFT) / total, y = 4;
    double bottom = y + ROW * (double)rows.size(), step = round_step(total / 8);
    Drawing d;
    for (int tick = 0; tick * step <= total; tick++) {
        d.line(LEFT + tick * step * scale, 0, LEFT + tick * step * scale, bottom, "thin");
        d.text(LEFT + tick * step * scale, bottom + 14, formatted("%g ms", tick * step),
               "mid soft");
    }
    for (const auto &[key, spans] : rows) {
        std::string label = key.second ? "kernels" : "copies";
        if (key.first == MOST_STREAMS) label.insert(0, "other ");
        else if (streams.size() > 1) label.insert(0, formatted("stream %u ", spans[0]->stream));
        d.text(LEFT - 8, y + 16, label, "end");
        double drawn_to = 0; /* a bar that would hide behind the last one is left out */
        for (const Span *span : spans) {
            double x = LEFT + (span->start_ms - timeline.begin_ms) * scale,
                   width = std::max(span->ms * scale, 3.0);
            if (x + span->ms * scale < drawn_to) continue;
            drawn_to = x + width;
            bool is_kernel = span->engine == Engine::kernels;
            d.box(x, y, width, ROW - 6,
                  is_kernel                          ? "used"
                  : span->engine == Engine::download ? "write"
                                                     : "read",
                  note_of(*span).substr(0, 100));
            std::string name = span->engine == Engine::upload     ? "to the card"
                               : span->engine == Engine::download ? "to the host"
                                                                  : span->name;
            if (width > 7.0 * (double)name.size() + 8)
                d.text(x + width / 2, y + 15, name, is_kernel ? "mid white" : "mid");
        }
        y += ROW;
    }
    return d.figure(bottom + 20,
                    formatted("The estimated time line: %s ms, of which copies between the host "
                              "and the card take %s. The host's own work is left out.",
                              figure(total).c_str(), figure(timeline.ms_of_copies()).c_str()));
}

std::string roofline_picture(const card_description &card, const std::vector<Summary> &kernels) {
    constexpr double TOP = 14, BOTTOM = 260, LEAST = -2, MOST = 4, DECADES = 5;
    auto peak = [&](double lanes) { return 2 * lanes * card.multiprocessors * card.clock_ghz; };
    double highest = std::ceil(std::log10(peak(card.float_lanes)) + 0.1);
    auto x_of = [&](double intensity) {
        return LEFT + (RIGHT - LEFT) * (std::clamp(std::log10(intensity), LEAST, MOST) - LEAST) /
                          (MOST - LEAST);
    };
    auto y_of = [&](double gflops) {
        return TOP +
               (BOTTOM - TOP) * std::clamp(highest - std::log10(gflops), 0.0, DECADES) / DECADES;
    };
    Drawing d;
    for (int power = LEAST; power <= MOST; power++) {
        double x = x_of(std::pow(10, power));
        d.line(x, TOP, x, BOTTOM, "thin");
        d.text(x, BOTTOM + 22, formatted("%g", std::pow(10, power)), "mid soft");
    }
    for (int down = 0; down <= DECADES; down++) {
        double gflops = std::pow(10, highest - down);
        d.line(LEFT, y_of(gflops), RIGHT, y_of(gflops), "thin");
        d.text(LEFT - 12, y_of(gflops) + 4, formatted(down ? "%.10g" : "%.10g GFLOP/s", gflops),
               "end soft");
    }
    d.text((LEFT + RIGHT) / 2, BOTTOM + 40, "floating-point operations for each byte of data",
           "mid");
    double roof = peak(card.float_lanes), low_roof = peak(card.double_lanes);
    d.line(LEFT, y_of(card.memory_gb_s / 100), x_of(roof / card.memory_gb_s), y_of(roof), "thick");
    d.line(x_of(roof / card.memory_gb_s), y_of(roof), RIGHT, y_of(roof), "thick");
    d.text(RIGHT, y_of(roof) - 5, "arithmetic in float", "end");
    d.text(x_of(0.25), y_of(card.memory_gb_s / 4) - 12,
           formatted("memory, %.0f GB/s", card.memory_gb_s), "end");

    std::string key;
    int number = 0;
    for (const Summary &kernel : kernels) {
        const Estimate &e = kernel.longest->estimate;
        if (e.is_in_double) {
            d.line(x_of(low_roof / card.memory_gb_s), y_of(low_roof), RIGHT, y_of(low_roof),
                   "wall");
            d.text(RIGHT, y_of(low_roof) + 14, "in double", "end");
        }
        /* A kernel with no arithmetic stands at the left edge, at the height of its traffic. */
        double bytes = std::max(e.bytes, 1.0), flops = std::max(e.flops, bytes / 100);
        double x = x_of(flops / bytes), y = y_of(flops / kernel.longest->ms / 1e6);
        d.dot(x, y, "used", note_of(*kernel.longest));
        d.text(x, y + 3.5, std::to_string(++number), "mid small white");
        key += formatted(" %d is %s, at %s GB/s and %s GFLOP/s.", number,
                         kernel.longest->name.substr(0, 60).c_str(),
                         figure(e.bytes / kernel.longest->ms / 1e6).c_str(),
                         figure(e.flops / kernel.longest->ms / 1e6).c_str());
    }
    return d.figure(BOTTOM + 48,
                    "The estimated roofline. The line is the most that the card's memory and "
                    "arithmetic allow, and a kernel far below it is held back by something else. "
                    "One that only moves data stands at the left edge." +
                        key);
}

} // namespace cuemu
