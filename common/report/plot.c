#include "plot.h"

#include <math.h>

#include "text.h"

/* Okabe and Ito's colours, which stay apart for colour-blind readers, with a grey and a brown. */
static const char *const colours[] = {"#555555", "#e69f00", "#56b4e9", "#009e73", "#cc79a7",
                                      "#0072b2", "#d55e00", "#000000", "#8c6d31"};
enum { COLOURS = sizeof colours / sizeof *colours, WIDTH = 720 };

/* Ticks run from `low` to `high` in steps. On a logarithmic axis all three are exponents. */
typedef struct {
    bool logarithmic;
    double low, high, step;
    double from, to; /* pixels */
} axis;

static axis make_axis(double least, double most, bool may_be_logarithmic, double from, double to) {
    if (!(most > 0)) least = most = 1;
    if (may_be_logarithmic && most > 30 * least) {
        double low = ceil(log10(least / 1.5)) - 1, high = ceil(log10(most));
        double step = ceil((high - low) / 8);
        return (axis){true, low, low + step * ceil((high - low) / step), step, from, to};
    }
    double step = pow(10, floor(log10(most / 6)));
    step *= most / step <= 12 ? 2 : most / step <= 30 ? 5 : 10;
    return (axis){false, 0, step * ceil(most / step), step, from, to};
}

static double place(const axis *a, double value) {
    double scaled = a->logarithmic ? log10(value) : value;
    return a->from + (a->to - a->from) * (scaled - a->low) / (a->high - a->low);
}

static void put_label(FILE *out, double x, double y, const char *anchor, const char *text) {
    fprintf(out, "<text x=\"%.1f\" y=\"%.1f\" text-anchor=\"%s\">", x, y, anchor);
    put_html(out, text);
    fputs("</text>\n", out);
}

/* Grid lines reach from `near`, where the numbers stand, to `far`. */
static void put_ticks(FILE *out, const axis *a, bool horizontal, double near, double far) {
    for (long i = 0; i <= lround((a->high - a->low) / a->step); i++) {
        double scaled = a->low + (double)i * a->step;
        double value = a->logarithmic ? pow(10, scaled) : scaled, at = place(a, value);
        fprintf(out, "<path stroke=\"#dde1e8\" d=\"M%.1f %.1f%c%.1f\"/>", horizontal ? at : near,
                horizontal ? near : at, horizontal ? 'V' : 'H', far);
        if (horizontal) put_label(out, at, near + 17, "middle", format_short("%g", value).text);
        else put_label(out, near - 7, at + 4, "end", format_short("%g", value).text);
    }
}

static short_text axis_label(const axis *a, const char *title) {
    return format_short("%s%s", title, a->logarithmic ? " (log scale)" : "");
}

static void begin_svg(FILE *out, int height, const char *title) {
    fprintf(
        out,
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\" viewBox=\"0 0 %d "
        "%d\" role=\"img\" font-family=\"sans-serif\" font-size=\"13\" fill=\"#1c2330\"><title>",
        WIDTH, height, WIDTH, height);
    put_html(out, title);
    fputs("</title><rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>\n", out);
}

void plot_bars(FILE *out, const char *axis_title, const plot_bar *bars, int count) {
    enum { LEFT = 110, RIGHT = WIDTH - 70, ROW = 28 };
    double least = INFINITY, most = 0;
    for (int i = 0; i < count; i++) {
        least = fmin(least, bars[i].value);
        most = fmax(most, bars[i].value);
    }
    axis x = make_axis(least, most, true, LEFT, RIGHT);
    int bottom = ROW * count + 6;
    begin_svg(out, bottom + 46, axis_title);
    put_ticks(out, &x, true, bottom, 0);
    put_label(out, (LEFT + RIGHT) / 2.0, bottom + 38, "middle", axis_label(&x, axis_title).text);
    for (int i = 0; i < count; i++) {
        double end = place(&x, bars[i].value);
        fprintf(out, "<rect x=\"%d\" y=\"%d\" width=\"%.1f\" height=\"20\" fill=\"%s\"/>", LEFT,
                ROW * i + 6, end - LEFT, bars[i].is_baseline ? "#9aa3b2" : "#0072b2");
        put_label(out, LEFT - 8, ROW * i + 21, "end", bars[i].label);
        put_label(out, end + 6, ROW * i + 21, "start", format_figure(bars[i].value).text);
    }
    fputs("</svg>\n", out);
}

static void put_line(FILE *out, const plot_chart *chart, int line, const axis *x, const axis *y) {
    const double *values = chart->lines[line].y;
    const char *colour = colours[line % COLOURS];
    fprintf(out, "<polyline fill=\"none\" stroke=\"%s\" stroke-width=\"2\" points=\"", colour);
    for (int i = 0; i < chart->points; i++)
        if (values[i] > 0) fprintf(out, "%.1f,%.1f ", place(x, chart->x[i]), place(y, values[i]));
    fputs("\"/>\n", out);
    for (int i = 0; i < chart->points && chart->points <= 64; i++)
        if (values[i] > 0)
            fprintf(out, "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"3\" fill=\"%s\"/>",
                    place(x, chart->x[i]), place(y, values[i]), colour);
    fprintf(out, "<path stroke=\"%s\" stroke-width=\"3\" d=\"M%.0f %.0fh18\"/>", colour, x->to + 20,
            y->to + 8 + 22 * line);
    put_label(out, x->to + 44, y->to + 12 + 22 * line, "start", chart->lines[line].label);
}

void plot_lines(FILE *out, const plot_chart *chart) {
    enum { LEFT = 80, RIGHT = WIDTH - 180, TOP = 40, BOTTOM = 390 };
    double least = INFINITY, most = 0;
    for (int line = 0; line < chart->line_count; line++) {
        for (int i = 0; i < chart->points; i++) {
            double value = chart->lines[line].y[i];
            if (value > 0) least = fmin(least, value), most = fmax(most, value);
        }
    }
    axis x = make_axis(chart->x[0], chart->x[chart->points - 1], chart->x_may_be_logarithmic, LEFT,
                       RIGHT);
    axis y = make_axis(least, most, true, BOTTOM, TOP);
    begin_svg(out, BOTTOM + 50, chart->title);
    put_label(out, LEFT, 20, "start", chart->title);
    put_ticks(out, &x, true, BOTTOM, TOP);
    put_ticks(out, &y, false, LEFT, RIGHT);
    put_label(out, (LEFT + RIGHT) / 2.0, BOTTOM + 40, "middle",
              axis_label(&x, chart->x_title).text);
    fputs("<g transform=\"rotate(-90)\">", out);
    put_label(out, -(TOP + BOTTOM) / 2.0, 16, "middle", axis_label(&y, chart->y_title).text);
    fputs("</g>\n", out);
    for (int line = 0; line < chart->line_count; line++) put_line(out, chart, line, &x, &y);
    if (chart->mark_label) {
        double at = place(&x, chart->mark_x);
        bool on_left = at < (LEFT + RIGHT) / 2.0;
        fprintf(out, "<path stroke=\"#1c2330\" stroke-dasharray=\"5 4\" d=\"M%.1f %dV%d\"/>", at,
                TOP, BOTTOM);
        put_label(out, at + (on_left ? 6 : -6), TOP + 16, on_left ? "start" : "end",
                  chart->mark_label);
    }
    fputs("</svg>\n", out);
}
