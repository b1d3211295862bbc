/* Charts as SVG files: lines of text, then panels in rows. Each panel has two axes, which fit its
 * series, and a legend. */
#ifndef COMMON_CHART_H
#define COMMON_CHART_H

#include <stdbool.h>
#include <stddef.h>

/* Start from zeros, and end with chart_save(). */
typedef struct chart {
    char *svg;
    size_t size, capacity;
    bool failed;      /* memory ran out */
    double left, top; /* pixels: where the next panel goes */
    double bottom;    /* of all that is drawn */
} chart;

typedef enum chart_scale {
    CHART_LINEAR,
    CHART_POWERS_OF_2, /* marked in Ki and Mi */
    CHART_SECONDS      /* powers of ten, marked from ns to s */
} chart_scale;

typedef struct chart_axis {
    const char *title;
    chart_scale scale;
} chart_axis;

typedef struct chart_panel {
    const char *title;
    chart_axis x, y;
    double share;  /* of the picture's width */
    double height; /* pixels between the ends of the y axis */
} chart_panel;

typedef enum chart_style {
    CHART_LINE,
    CHART_DASHED,
    CHART_DOTTED,
    CHART_WIDE, /* a line for another to run along */
    CHART_DOTS,
    CHART_RINGS,
    CHART_BAND /* a shaded rectangle between two points */
} chart_style;

/* A value that its axis cannot show, such as NaN, is drawn at the axis's low end. */
typedef struct chart_point {
    double x, y;
} chart_point;

typedef struct chart_series {
    const char *label; /* NULL keeps it out of the legend */
    const char *colour;
    chart_style style;
    const chart_point *points;
    size_t count;
} chart_series;

/* Okabe and Ito's colours, which colour-blind readers can tell apart. */
#define CHART_ORANGE "#e69f00"
#define CHART_BLUE "#0072b2"
#define CHART_GREEN "#009e73"
#define CHART_RED "#d55e00"
#define CHART_PINK "#cc79a7"
#define CHART_SKY "#56b4e9"

/* Adds a line of text below what is there. At the very top it is the heading. */
void chart_text(chart *self, const char *text);

/* Adds a panel beside the last one if it fits there, or else below. */
void chart_draw(chart *self, chart_panel panel, const chart_series *series, size_t count);

/* Replaces the file, as file_replace() does, and frees the chart either way. */
bool chart_save(chart *self, const char *path, char *error, size_t error_size);

#endif
