#include "picture.h"

#include <math.h>
#include <png.h>
#include <stdlib.h>

#include "host.h"
#include "text.h"

enum { SIDE = 512, DECADES = 6 };

void picture_write(FILE *out, const unsigned char *rgb, unsigned width, unsigned height) {
    png_image image = {
        .version = PNG_IMAGE_VERSION, .width = width, .height = height, .format = PNG_FORMAT_RGB};
    if (!png_image_write_to_stdio(&image, out, 0, rgb, 0, NULL) && !ferror(out))
        die(EXIT_CANNOT, "cannot make a PNG picture: %s.", image.message);
}

/* Where several elements share a cell the largest shows, so a lone spike or NaN is not lost. */
static double *shrink(const lab_array *matrix, size_t by, size_t rows, size_t cols) {
    double *cells = host_alloc(rows * cols, sizeof *cells);
    for (size_t row = 0; row < matrix->rows; row++) {
        for (size_t col = 0; col < matrix->cols; col++) {
            double value = array_get(matrix, row * matrix->cols + col);
            double *cell = &cells[row / by * cols + col / by];
            if (isnan(value) || fabs(value) > fabs(*cell)) *cell = value;
        }
    }
    return cells;
}

static void paint(unsigned char *pixel, double value, double largest, bool logarithmic) {
    static const double red[] = {178, 24, 43}, blue[] = {33, 102, 172}, green[] = {0, 200, 0};
    double depth = value == 0 ? 0 : fabs(value) / largest;
    if (logarithmic && value != 0) depth = 0.25 + 0.75 * fmax(0, 1 + log10(depth) / DECADES);
    const double *ink = !isfinite(value) ? green : value > 0 ? red : blue;
    if (!isfinite(value)) depth = 1;
    for (int c = 0; c < 3; c++) pixel[c] = (unsigned char)lround(255 + depth * (ink[c] - 255));
}

char *picture_heat_map(FILE *out, const lab_array *matrix, const char *name) {
    size_t longer = matrix->rows > matrix->cols ? matrix->rows : matrix->cols;
    size_t by = (longer + SIDE - 1) / SIDE, zoom = by > 1 ? 1 : SIDE / longer;
    size_t rows = (matrix->rows + by - 1) / by, cols = (matrix->cols + by - 1) / by;
    double *cells = shrink(matrix, by, rows, cols), largest = 0, sum = 0;
    bool all_finite = true;
    for (size_t i = 0; i < rows * cols; i++) {
        if (isfinite(cells[i])) largest = fmax(largest, fabs(cells[i])), sum += fabs(cells[i]);
        else all_finite = false;
    }
    /* On a linear scale, a few huge elements would leave the rest white. */
    bool logarithmic = sum < 0.02 * largest * (double)(rows * cols);

    size_t width = cols * zoom, height = rows * zoom;
    unsigned char *rgb = host_alloc(width * height, 3);
    for (size_t y = 0; y < height; y++)
        for (size_t x = 0; x < width; x++)
            paint(&rgb[3 * (y * width + x)], cells[y / zoom * cols + x / zoom], largest,
                  logarithmic);
    picture_write(out, rgb, (unsigned)width, (unsigned)height);
    free(rgb);
    free(cells);
    return text_format("%s, with row 0 at the top. Red is positive, blue negative and white zero; "
                       "full colour is %.3g%s.%s",
                       name, largest, logarithmic ? ", on a logarithmic scale" : "",
                       all_finite ? "" : " Green is not finite.");
}
