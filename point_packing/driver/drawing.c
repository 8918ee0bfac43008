#include "drawing.h"

#include <math.h>
#include <stdlib.h>

#include "host.h"
#include "picture.h"
#include "reference.h"
#include "text.h"

enum { SIDE = 720, MARGIN = 12 };
enum {
    PAPER = 0xFFFFFF,
    INK = 0x1C2330,
    FAINT = 0xB4BCC8,
    HELD = 0x9CC7F0,
    LOOSE = 0xFBDDB5,
    CONTACT = 0xB3261E
};

/* A gap under this share of the distance counts as a contact. */
static const double TOUCHING = 1e-7;

/* Everything is a line with round ends, and a circle is one of no length. */
typedef struct {
    double x0, y0, x1, y1, radius;
    unsigned colour;
} stroke;

typedef struct {
    FILE *svg;
    unsigned char *rgb; /* if there is no `svg` */
    double scale, offset;
} canvas;

static bool touch(const double *xy, int i, int j, double distance) {
    return i != j &&
           hypot(xy[2 * i] - xy[2 * j], xy[2 * i + 1] - xy[2 * j + 1]) <= distance * (1 + TOUCHING);
}

static int contacts_of(const double *xy, int points, int i, double distance) {
    int count = 0;
    for (int j = 0; j < points; j++) count += touch(xy, i, j, distance);
    return count;
}

packing_contacts count_contacts(const double *xy, int points) {
    double distance = least_distance(xy, points);
    packing_contacts found = {0, 0};
    for (int i = 0; i < points; i++) {
        int count = contacts_of(xy, points, i, distance);
        found.contacts += count;
        found.rattlers += count == 0;
    }
    found.contacts /= 2;
    return found;
}

/* A pixel is covered as far as its centre is inside, which smooths the edge. */
static void rasterise(unsigned char *rgb, stroke s) {
    double dx = s.x1 - s.x0, dy = s.y1 - s.y0, reach = s.radius + 1;
    for (int y = (int)fmax(0, fmin(s.y0, s.y1) - reach); y < fmin(SIDE, fmax(s.y0, s.y1) + reach);
         y++) {
        for (int x = (int)fmax(0, fmin(s.x0, s.x1) - reach);
             x < fmin(SIDE, fmax(s.x0, s.x1) + reach); x++) {
            double px = x + 0.5 - s.x0, py = y + 0.5 - s.y0;
            double along = fmin(1, fmax(0, (px * dx + py * dy) / (dx * dx + dy * dy + 1e-9)));
            double cover =
                fmin(1, fmax(0, s.radius + 0.5 - hypot(px - along * dx, py - along * dy)));
            for (int c = 0; c < 3; c++) {
                unsigned char *value = &rgb[3 * (y * SIDE + x) + c];
                *value = (unsigned char)lround(
                    *value + cover * ((int)(s.colour >> (16 - 8 * c) & 0xFF) - *value));
            }
        }
    }
}

/* The ends are in the unit square's coordinates, and the radius in pixels. */
static void put_stroke(const canvas *c, const double *from, const double *to, double radius,
                       unsigned colour) {
    stroke s = {c->offset + c->scale * from[0],
                SIDE - c->offset - c->scale * from[1],
                c->offset + c->scale * to[0],
                SIDE - c->offset - c->scale * to[1],
                radius,
                colour};
    if (c->rgb) rasterise(c->rgb, s);
    else
        fprintf(c->svg,
                "<line x1=\"%.2f\" y1=\"%.2f\" x2=\"%.2f\" y2=\"%.2f\" stroke=\"#%06X\" "
                "stroke-width=\"%.2f\"/>\n",
                s.x0, s.y0, s.x1, s.y1, colour, 2 * radius);
}

static void put_circle(const canvas *c, const double *centre, double radius, unsigned colour) {
    if (c->rgb) {
        put_stroke(c, centre, centre, radius + 0.5, INK);
        put_stroke(c, centre, centre, radius - 0.5, colour);
        return;
    }
    fprintf(c->svg,
            "<circle cx=\"%.2f\" cy=\"%.2f\" r=\"%.2f\" fill=\"#%06X\" stroke=\"#%06X\"/>\n",
            c->offset + c->scale * centre[0], SIDE - c->offset - c->scale * centre[1], radius,
            colour, INK);
}

static void put_square(const canvas *c, double low, double high, double radius, unsigned colour) {
    const double corners[][2] = {{low, low}, {high, low}, {high, high}, {low, high}};
    for (int i = 0; i < 4; i++) put_stroke(c, corners[i], corners[(i + 1) % 4], radius, colour);
}

static void put_packing(canvas *c, const double *xy, int points) {
    double distance = least_distance(xy, points);
    c->scale = (SIDE - 2 * MARGIN) / (1 + distance);
    c->offset = MARGIN + c->scale * distance / 2;
    double radius = fmax(2, c->scale * distance / 2), dot = fmin(3.5, radius / 5);
    for (int i = 0; i < points; i++)
        put_circle(c, &xy[2 * i], radius, contacts_of(xy, points, i, distance) ? HELD : LOOSE);
    put_square(c, 0, 1, 0.5, FAINT);
    put_square(c, -distance / 2, 1 + distance / 2, 1, INK);
    for (int i = 0; i < points; i++)
        for (int j = 0; j < i; j++)
            if (touch(xy, i, j, distance)) put_stroke(c, &xy[2 * i], &xy[2 * j], 1, CONTACT);
    for (int i = 0; i < points; i++) put_stroke(c, &xy[2 * i], &xy[2 * i], dot, INK);
}

void draw_packing(FILE *out, const char *path, const double *xy, int points) {
    if (has_extension(path, ".svg")) {
        fprintf(out,
                "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\" viewBox=\"0 "
                "0 %d %d\" "
                "stroke-linecap=\"round\">\n<title>%d points, least distance %.15f</title>\n"
                "<rect width=\"100%%\" height=\"100%%\" fill=\"#%06X\"/>\n",
                SIDE, SIDE, SIDE, SIDE, points, least_distance(xy, points), PAPER);
        put_packing(&(canvas){.svg = out}, xy, points);
        fputs("</svg>\n", out);
        return;
    }
    unsigned char *rgb = host_alloc((size_t)SIDE * SIDE, 3);
    for (int i = 0; i < 3 * SIDE * SIDE; i++) rgb[i] = PAPER & 0xFF;
    put_packing(&(canvas){.rgb = rgb}, xy, points);
    picture_write(out, rgb, SIDE, SIDE);
    free(rgb);
}
