#include "page.h"

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <set>
#include <unistd.h>

#include "../checker/source.h"
#include "advice.h"
#include "figure.h"
#include "html.h"
#include "pictures.h"

namespace cuemu {
namespace {

constexpr size_t MOST_BYTES = 1400000, MOST_FINDINGS = 20, MOST_KERNELS = 12, PICTURED_LINES = 4;
constexpr size_t MOST_SOURCE_ROWS = 150, LONGEST_LINE = 200;
constexpr int CONTEXT = 3;

/* A lab asks for sections once for each rung, and they all go into one page. */
size_t bytes_so_far;

void add(std::string &page, const std::string &part) {
    if (bytes_so_far > MOST_BYTES) return;
    bytes_so_far += part.size();
    page += bytes_so_far > MOST_BYTES ? "<p>The rest is left out, to keep this page small.</p>\n"
                                      : part;
}

std::string tagged(const char *tag, const std::string &text) {
    return formatted("<%s>%s</%s>\n", tag, escaped(text).c_str(), tag);
}

std::string section_of(const Finding &finding) {
    std::string html = tagged("h3", heading_of(finding));
    if (!finding.memory.text.empty()) html += tagged("p", "Where: " + finding.memory.text + ".");
    html += "<table>";
    for (const Mention &mention : finding.mentions)
        html +=
            "<tr>" + tagged("td", mention.site->text()) + tagged("td", words_of(mention)) + "<td>" +
            tagged("code",
                   source_line(mention.site->file, mention.site->line).substr(0, LONGEST_LINE)) +
            "</td></tr>";
    html += "</table>\n";
    if (finding.scene) html += fault_picture(*finding.scene);
    return html + "<p class=\"advice\">" + escaped(finding.fix) + "</p>\n";
}

std::string table_of(const std::vector<Summary> &kernels) {
    std::string html = R"(<table><tr><th>Kernel</th><th class="number">Launches</th>)"
                       R"(<th class="number">Estimated ms, each</th><th>Limited by</th></tr>)";
    for (const Summary &kernel : kernels) {
        const Span &span = *kernel.longest;
        html += "<tr><td>" + tagged("code", span.name + configuration_of(span)) +
                formatted(R"(</td><td class="number">%zu</td><td class="number">%s</td><td>)",
                          kernel.count, figure(kernel.ms / (double)kernel.count).c_str()) +
                "<b>" + name_of(span.estimate.limit) + "</b>: " + escaped(span.estimate.why) +
                ".</td></tr>\n";
    }
    return html + "</table>\n";
}

using Entry = std::map<LineKey, Line>::value_type;

/* `lines` has the costliest first. */
std::string listing_of(const std::vector<const Entry *> &lines, double ms) {
    std::map<std::pair<std::string, int>, const Entry *> shown;
    for (const Entry *entry : lines) {
        const auto &[kernel, file, number] = entry->first;
        if (shown.size() > MOST_SOURCE_ROWS) break;
        for (int near = std::max(1, number - CONTEXT); near < number + CONTEXT - 1; near++)
            shown.try_emplace({file, near}, nullptr);
        shown[{file, number}] = entry;
    }
    std::string html = "<table class=\"source\">";
    std::pair<std::string, int> last;
    for (const auto &[place, entry] : shown) {
        if (place.first != last.first)
            html += R"(<tr><th colspan="4">)" + escaped(place.first) + "</th></tr>";
        else if (place.second != last.second + 1) html += "<tr><td colspan=\"4\">&#8942;</td></tr>";
        last = place;
        double share = entry && ms > 0 ? 100 * entry->second.ms() / ms : 0;
        html +=
            formatted(
                R"(<tr%s><td class="number">%s</td><td class="share"><div style="width:%.0f%%">)"
                R"(</div></td><td class="number">%d</td><td>)",
                entry == lines[0] ? " class=\"worst\"" : "",
                share >= 0.5 ? formatted("%.0f%%", share).c_str() : "", share, place.second) +
            escaped(indented_source_line(place.first, place.second).substr(0, LONGEST_LINE)) +
            "</td></tr>\n";
    }
    return html + "</table>\n";
}

std::string pictures_of(const Entry &entry, bool shows_accesses) {
    const auto &[kernel, file, number] = entry.first;
    const auto &tallies = entry.second.tallies;
    std::string html;
    for (int use = LOAD; shows_accesses && use < BRANCH; use++)
        if (tallies[use].requests)
            html += use < SHARED_LOAD ? sector_picture(tallies[use]) : bank_picture(tallies[use]);
    if (tallies[BRANCH].cost) html += branch_picture(tallies[BRANCH]);
    if (html.empty()) return "";
    return formatted("<h4>Line %d: ", number) +
           tagged("code", source_line(file, number).substr(0, LONGEST_LINE)) + "</h4>" + html;
}

bool uses_memory(const Line &line) {
    return std::any_of(line.tallies.begin(), line.tallies.begin() + BRANCH,
                       [](const Tally &tally) { return tally.requests > 0; });
}

std::string section_of(const Span &span) {
    std::vector<const Entry *> lines;
    double ms = 0;
    for (const Entry &entry : all_lines()) {
        if (std::get<0>(entry.first) != span.name) continue;
        lines.push_back(&entry);
        ms += entry.second.ms();
    }
    if (lines.empty()) return "";
    std::stable_sort(lines.begin(), lines.end(),
                     [](auto *a, auto *b) { return a->second.ms() > b->second.ms(); });
    std::string html =
        tagged("h3", "Kernel " + span.name) +
        "<p class=\"aside\">Each line's share of the estimated time.</p>" + listing_of(lines, ms) +
        formatted("<p class=\"advice\"><b>Line %d costs most.</b> ", std::get<2>(lines[0]->first)) +
        escaped(advice_for(lines[0]->second, span.estimate.limit)) + "</p>\n";
    size_t with_accesses = 0, with_branches = 0;
    for (const Entry *entry : lines) {
        bool shows_accesses = uses_memory(entry->second) && with_accesses++ < PICTURED_LINES;
        if (shows_accesses ||
            (entry->second.tallies[BRANCH].cost && with_branches++ < PICTURED_LINES))
            html += pictures_of(*entry, shows_accesses);
    }
    return html;
}

void add_estimates(std::string &page, const Timeline &timeline) {
    std::vector<Summary> kernels = timeline.summaries();
    if (kernels.empty()) return;
    size_t left_out = kernels.size() - std::min(kernels.size(), MOST_KERNELS);
    kernels.resize(kernels.size() - left_out);
    add(page,
        tagged("h3", std::string("Estimates for ") + timeline.card.name) +
            "<p class=\"aside\">These times come from a model, and not from a clock. The card's "
            "description: " +
            escaped(timeline.card.source) +
            ". A warp is 32 threads, called its lanes, that run each instruction "
            "together.</p>" +
            table_of(kernels) +
            (left_out ? tagged("p", formatted("%zu quicker ones are left out.", left_out)) : ""));
    std::set<std::string> shown;
    for (const Summary &kernel : kernels) {
        if (shown.insert(kernel.longest->name).second) add(page, section_of(*kernel.longest));
        if (&kernel != &kernels.back()) continue;
        add(page, "<h3>Time line and roofline</h3>" + timeline_picture(timeline) +
                      roofline_picture(timeline.card, kernels));
    }
}

} // namespace

std::string page_sections(const std::list<Finding> &findings, const Timeline &timeline) {
    std::string sections;
    size_t count = 0;
    for (const Finding &finding : findings)
        if (count++ < MOST_FINDINGS) add(sections, section_of(finding));
    if (findings.size() > MOST_FINDINGS)
        add(sections, tagged("p", formatted("%zu more findings are left out.",
                                            findings.size() - MOST_FINDINGS)));
    add_estimates(sections, timeline);
    forget_scenes();
    if (sections.empty()) return "";
    bytes_so_far += strlen(PAGE_STYLE);
    return PAGE_STYLE + std::string("<div class=\"cuemu\">\n") + sections + "</div>\n";
}

bool write_page(const char *path, const std::string &verdict, const std::string &sections) {
    std::string title = escaped(program_invocation_short_name);
    std::string page =
        "<!doctype html>\n<html lang=\"en\"><meta charset=\"utf-8\">"
        "<meta name=\"viewport\" content=\"width=device-width\"><title>" +
        title +
        "</title><body style=\"font: 16px/1.5 system-ui, sans-serif; max-width: 880px; "
        "margin: 2em auto; padding: 0 1em\"><h1>" +
        title + "</h1>" + tagged("p", verdict) + sections + "</body></html>\n";
    std::string temporary = formatted("%s.%d.part", path, getpid());
    FILE *out = fopen(temporary.c_str(), "wx");
    if (!out) return false;
    bool is_whole = fwrite(page.data(), 1, page.size(), out) == page.size();
    if (fclose(out) == 0 && is_whole && rename(temporary.c_str(), path) == 0) return true;
    int cause = errno;
    unlink(temporary.c_str());
    errno = cause;
    return false;
}

} // namespace cuemu
