/* What the mouse and the keys do to the view. Positions are in pixels from the bottom left. */
#pragma once

#include "../driver/view.h"

typedef struct {
    fractal_view view, home;
    int variant;
    fractal_precision chosen; /* the view's own is higher while this one is too coarse */
    const lab_rung *rung;
} controls;

/* Lines of help, ending with NULL. */
extern const char *const controls_help[];

void controls_pan(controls *c, double dx, double dy);
void controls_zoom(controls *c, double factor, int x, int y);
void controls_pick_julia(controls *c, int x, int y);

/* Keeps the size of a pixel, so a larger window shows more. */
void controls_resize(controls *c, int width, int height);

/* False if the key is not one that changes the view. */
bool controls_key(controls *c, unsigned char key);

/* Raises or lowers the precision to suit the view. */
void controls_settle(controls *c);
