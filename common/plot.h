/* SVG plots, each fit to be a file of its own or part of a page. */
#pragma once

#include <stdbool.h>
#include <stdio.h>

typedef struct {
    const char *label;
    double value;
    bool is_baseline; /* drawn in grey */
} plot_bar;

/* Values are above 0. The axis is logarithmic when they span more than a factor of 30. */
void plot_bars(FILE *out, const char *axis_title, const plot_bar *bars, int count);

typedef struct {
    const char *label;
    const double *y; /* a point that is not above 0, NaN included, is left out */
} plot_line;

typedef struct {
    const char *title, *x_title, *y_title;
    const double *x; /* rising */
    int points;
    const plot_line *lines;
    int line_count;
    double mark_x; /* a dashed upright line, if mark_label is not NULL */
    const char *mark_label;
    bool x_may_be_logarithmic;
} plot_chart;

void plot_lines(FILE *out, const plot_chart *chart);
