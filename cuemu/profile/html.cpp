#include "html.h"

#include "../runtime/format.h"

namespace cuemu {
namespace {

constexpr size_t LONGEST_TEXT = 1500;

std::string ending(const char *tag, const std::string &note) {
    return note.empty() ? "/>" : "><title>" + escaped(note) + "</title></" + tag + ">";
}

} // namespace

/* The colours of reads, writes and faults stay apart for the colour-blind. */
const char PAGE_STYLE[] = R"(<style>
.cuemu { --ink: #1c2430; --soft: #5b6675; --rule: #c9d0d9; --pale: #eef1f5; --read: #b9d7f2;
  --write: #f8d49a; --used: #2c6fb0; --bad: #c8321e; --bad-pale: #fbdcd6; color: var(--ink); }
.cuemu figure { margin: 1em 0 1.6em; overflow-x: auto; }
.cuemu figcaption, .cuemu .aside { color: var(--soft); font-size: .92em; }
.cuemu svg { width: 100%; min-width: 640px; max-width: 880px; height: auto; display: block;
  background: #fff; font: 12px system-ui, sans-serif; }
.cuemu svg text { fill: var(--ink); }
.cuemu .mid { text-anchor: middle; } .cuemu .end { text-anchor: end; }
.cuemu .small { font-size: 10px; } .cuemu svg .soft { fill: var(--soft); }
.cuemu svg .code { font-family: ui-monospace, monospace; font-size: 11px; white-space: pre; }
.cuemu svg .white { fill: #fff; } .cuemu svg .alarm { fill: var(--bad); font-weight: 600; }
.cuemu rect { stroke: #fff; stroke-width: .6; }
.cuemu .idle { fill: var(--pale); } .cuemu .read { fill: var(--read); }
.cuemu .write { fill: var(--write); } .cuemu .used { fill: var(--used); }
.cuemu .waste { fill: var(--bad-pale); } .cuemu .bad { fill: var(--bad); }
.cuemu rect.bar { stroke: none; } .cuemu rect.frame { fill: none; stroke: var(--soft); }
.cuemu rect.mark { fill: none; stroke: var(--bad); stroke-width: 2; }
.cuemu .thin { stroke: var(--rule); } .cuemu .wire { stroke: var(--used); opacity: .55; }
.cuemu .thick { stroke: var(--ink); stroke-width: 2; }
.cuemu .wall { stroke: var(--ink); stroke-width: 2; stroke-dasharray: 7 4; }
.cuemu table { border-collapse: collapse; width: 100%; margin: .8em 0; }
.cuemu th, .cuemu td { text-align: left; padding: .25em .6em; vertical-align: top;
  border-bottom: 1px solid var(--rule); }
.cuemu h3, .cuemu h4, .cuemu p, .cuemu th, .cuemu td:last-child { overflow-wrap: anywhere; }
.cuemu table:not(.source) { display: block; overflow-x: auto; }
.cuemu .number { text-align: right; white-space: nowrap; }
.cuemu .source td { border: 0; padding: 0 .6em; font: 13px/1.5 ui-monospace, monospace;
  white-space: pre-wrap; }
.cuemu .source .number { white-space: nowrap; color: var(--soft); width: 1%; }
.cuemu .source .share { width: 6em; min-width: 4em; padding: 0; }
.cuemu .share div { background: var(--write); height: 1.5em; }
.cuemu .worst { background: var(--bad-pale); }
.cuemu .advice { border-left: 4px solid var(--used); background: var(--pale); padding: .6em .9em; }
</style>
)";

std::string escaped(const std::string &text) {
    std::string cut = text.size() > LONGEST_TEXT ? text.substr(0, LONGEST_TEXT) + "..." : text,
                safe;
    for (char &c : cut)
        if (c == '\n' || c == '\t') c = ' ';
    for (char c : printable(cut))
        safe += c == '<'   ? "&lt;"
                : c == '>' ? "&gt;"
                : c == '&' ? "&amp;"
                : c == '"' ? "&quot;"
                           : std::string(1, c);
    return safe;
}

void Drawing::box(double x, double y, double width, double height, const char *style,
                  const std::string &note) {
    shapes += formatted(R"(<rect x="%.4g" y="%.4g" width="%.4g" height="%.4g" class="%s")", x, y,
                        width, height, style) +
              ending("rect", note);
}

void Drawing::line(double x1, double y1, double x2, double y2, const char *style) {
    shapes += formatted(R"(<line x1="%.4g" y1="%.4g" x2="%.4g" y2="%.4g" class="%s"/>)", x1, y1, x2,
                        y2, style);
}

void Drawing::dot(double x, double y, const char *style, const std::string &note) {
    shapes += formatted(R"(<circle cx="%.4g" cy="%.4g" r="8" class="%s")", x, y, style) +
              ending("circle", note);
}

void Drawing::text(double x, double y, const std::string &words, const char *style) {
    shapes += formatted(R"(<text x="%.4g" y="%.4g" class="%s">)", x, y, style) + escaped(words) +
              "</text>";
}

std::string Drawing::figure(double height, const std::string &caption) const {
    return formatted(R"(<figure><svg role="img" viewBox="0 0 %g %.0f" aria-label=")", WIDTH,
                     height) +
           escaped(caption) + "\">" + shapes + "</svg><figcaption>" + escaped(caption) +
           "</figcaption></figure>\n";
}

} // namespace cuemu
