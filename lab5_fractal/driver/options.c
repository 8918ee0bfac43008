#include "options.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "precise.h"
#include "text.h"

enum { USUAL_SIDE = 512, USUAL_ITERATIONS = 256, USUAL_SPAN = 4, USUAL_JULIA = 2 };

static const flag_spec flags[] = {
    {"kind", "mandelbrot|julia|newton", "Which fractal"},
    {"power", "N", "From 2 to 64"},
    {"c", "re,im", "The constant of a Julia set"},
    {"center", "re,im", "Of the view (default 0,0). Under --precision deep every digit counts"},
    {"span", "S", "The width of the view (default 4)"},
    {"size", "WxH", "In pixels (default 512x512); one number gives a square"},
    {"iterations", "N", "The highest count (default 256)"},
    {"precision", "f32|f64|deep", "deep takes the quadratic Mandelbrot set past f64 (default f64)"},
    {"palette", "ocean|ember|moss|paper", "For --output FILE.png"},
    {"window", NULL, "Explore in a window; press h there for the keys"},
    {0}};

const lab_info fractal_info = {
    .name = "lab5_fractal",
    .title = "Mandelbrot, Julia and Newton",
    .flags = {flags},
    .ladder = fractal_ladder,
    .variants = FRACTAL_VARIANTS,
    .list_variants = list_fractals,
    .draws_result = true,
    .examples =
        "  lab5_fractal --variant 2 --output julia.png   run the ladder, and keep the picture\n"
        "  lab5_fractal --window                         explore\n"
        "  lab5_fractal --variant 6 --verify counts.txt  check your own program's counts\n"
        "  lab5_fractal --center 0,1 --span 1e-60 --precision deep --iterations 999 --output "
        "i.png\n"};

/* Plain decimal notation only, which both strtod and GMP read in the same way. */
static bool read_decimal(const char *text, size_t length, decimal *number) {
    while (length > 0 && *text == ' ') text++, length--;
    if (length > 1 && *text == '+' && (isdigit((unsigned char)text[1]) || text[1] == '.'))
        text++, length--;
    if (length == 0 || length > MOST_DIGITS || strspn(text, "0123456789+-.eE") < length)
        return false;
    snprintf(number->text, sizeof number->text, "%.*s", (int)length, text);
    char *end;
    const char *exponent = strpbrk(number->text, "eE");
    return fabs(strtod(number->text, &end)) <= MOST_SPAN && !*end &&
           (!exponent || strlen(exponent) <= 5);
}

static bool read_pair(const lab_flags *given, const char *name, decimal *re, decimal *im) {
    const char *text = flag_text(given, name), *comma = text ? strchr(text, ',') : NULL;
    if (text && !(comma && read_decimal(text, (size_t)(comma - text), re) &&
                  read_decimal(comma + 1, strlen(comma + 1), im)))
        die(EXIT_BAD_INPUT,
            "--%s must be two numbers re,im, each within %g and %d characters, such as -0.8,0.156, "
            "not '%s'.",
            name, MOST_SPAN, MOST_DIGITS, format_excerpt(text).text);
    return text != NULL;
}

static void read_size(const lab_flags *given, fractal_view *view) {
    const char *text = flag_text(given, "size");
    uint64_t width = USUAL_SIDE, height = USUAL_SIDE;
    const char *end = text ? parse_whole(text, &width) : "";
    if (end && (*end == 'x' || *end == 'X')) end = parse_whole(end + 1, &height);
    else height = width;
    if (!end || *end || width < 1 || height < 1 || width > MOST_SIDE || height > MOST_SIDE)
        die(EXIT_BAD_INPUT, "--size must be WxH or one number, each from 1 to %d, not '%s'.",
            MOST_SIDE, format_excerpt(text).text);
    view->width = (int)width;
    view->height = (int)height;
}

static void read_function(const lab_flags *given, int variant, fractal_view *view) {
    apply_variant(view, variant);
    fractal_kind kind = flag_choice(given, "kind", kind_names, (int)view->kind);
    int power = (int)flag_whole(given, "power", (uint64_t)view->power, 2, MOST_POWER);
    /* Only a Julia set's row has a C worth looking at. */
    if (kind == JULIA && view->kind != JULIA) apply_variant(view, USUAL_JULIA);
    view->kind = kind;
    view->power = power;
    decimal re, im;
    if (!read_pair(given, "c", &re, &im)) return;
    if (kind != JULIA && !flag_text(given, "variant"))
        die(EXIT_BAD_INPUT, "--c is for Julia sets. Add --kind julia.");
    view->c_re = strtod(re.text, NULL);
    view->c_im = strtod(im.text, NULL);
}

fractal_view read_view(const lab_session *lab, int variant) {
    const lab_flags *given = &lab->flags;
    fractal_view view = {.center_re = {"0"},
                         .center_im = {"0"},
                         .span = flag_positive(given, "span", USUAL_SPAN),
                         .iterations = (uint32_t)flag_whole(given, "iterations", USUAL_ITERATIONS,
                                                            1, MOST_ITERATIONS),
                         .precision = flag_choice(given, "precision", precision_names, F64),
                         .palette = flag_choice(given, "palette", palette_names, 0)};
    read_function(given, variant, &view);
    read_pair(given, "center", &view.center_re, &view.center_im);
    read_size(given, &view);
    if (view.span < LEAST_SPAN || view.span > MOST_SPAN)
        die(EXIT_BAD_INPUT, "--span must be from %g to %g, not %g.", LEAST_SPAN, MOST_SPAN,
            view.span);
    if (view.precision == DEEP && !has_gmp())
        die(EXIT_CANNOT, "--precision deep was left out of this build. Install libgmp-dev (make "
                         "setup), and run make.");
    if (view.precision == DEEP && !can_go_deep(&view))
        die(EXIT_BAD_INPUT, "--precision deep is only for the Mandelbrot set of power 2.");
    return view;
}
