#include "common/chart.h"

#include "common/file_write.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Pixels. The margins lie between a panel's axes and the edges of its share. */
enum {
    WIDTH = 1000,
    LINE = 18,
    LETTER = 7, /* a generous width, for laying out legends */
    KEY = 28,   /* the width of a legend's sample */
    LEFT_MARGIN = 80,
    RIGHT_MARGIN = 26,
    TOP_MARGIN = 36
};

/* `low`, `high` and `step` are logarithms unless the scale is linear. */
typedef struct fitted_axis {
    chart_scale scale;
    double low, high, step;
    double from, to; /* the pixels of `low` and `high` */
} fitted_axis;

/* Appends to the picture. */
static void put(chart *self, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const size_t length = (size_t)vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    if (!self->failed && self->size + length >= self->capacity) {
        self->capacity = 2 * (self->size + length + 1);
        char *grown = realloc(self->svg, self->capacity);
        self->failed = !grown;
        self->svg = grown ? grown : self->svg;
    }
    if (self->failed)
        return;
    va_start(arguments, format);
    self->size += (size_t)vsnprintf(self->svg + self->size, length + 1, format, arguments);
    va_end(arguments);
}

/* Anything but printable ASCII becomes a question mark, since a file's name need not be UTF-8. */
static void put_text(chart *self, double x, double y, const char *style, const char *text)
{
    put(self, "<text x='%.1f' y='%.1f' %s>", x, y, style);
    for (const char *c = text; *c; c++)
        put(self, strchr("<>&", *c) ? "&#%d;" : "%c", *c >= ' ' && *c <= '~' ? *c : '?');
    put(self, "</text>\n");
}

static double scaled(chart_scale scale, double value)
{
    return scale == CHART_LINEAR ? value : scale == CHART_POWERS_OF_2 ? log2(value) : log10(value);
}

/* Widens the axis to whole steps, which lie at least `spacing` pixels apart where they can. */
static void round_axis(fitted_axis *axis, double spacing)
{
    if (!(axis->low < axis->high)) { /* one value, or none */
        axis->low = isfinite(axis->low) ? axis->low : 0;
        axis->high = axis->low + 1;
    }
    const double least = (axis->high - axis->low) * spacing / fabs(axis->to - axis->from);
    const double decade = pow(10, floor(log10(least)));
    const double round_step = decade * (least <= 2 * decade ? 2 : least <= 5 * decade ? 5 : 10);
    axis->step = axis->scale == CHART_LINEAR ? round_step : ceil(least);
    axis->low = floor(axis->low / axis->step) * axis->step;
    axis->high = ceil(axis->high / axis->step) * axis->step;
}

static void include(fitted_axis *axis, double value)
{
    value = scaled(axis->scale, value);
    if (isfinite(value)) {
        axis->low = fmin(axis->low, value);
        axis->high = fmax(axis->high, value);
    }
}

static double pixel_of_tick(const fitted_axis *axis, double tick)
{
    return axis->from + (axis->to - axis->from) * (tick - axis->low) / (axis->high - axis->low);
}

static double pixel(const fitted_axis *axis, double value)
{
    return pixel_of_tick(axis, fmin(fmax(scaled(axis->scale, value), axis->low), axis->high));
}

static void put_tick_text(chart *self, chart_scale scale, double tick)
{
    static const char *const counts[] = {"", "Ki", "Mi"};
    static const char *const times[] = {"ns", "&#181;s", "ms", "s"};
    if (scale == CHART_POWERS_OF_2) {
        const int prefix = (int)fmin(fmax(tick / 10, 0), 2);
        put(self, "%g%s", exp2(tick - 10 * prefix), counts[prefix]);
    } else if (scale == CHART_SECONDS) {
        const int prefix = (int)fmin(fmax((tick + 9) / 3, 0), 3);
        put(self, "%g %s", pow(10, tick + 9 - 3 * prefix), times[prefix]);
    } else {
        put(self, "%g", tick);
    }
}

/* A rule and a number at each step of `along`, which runs across the picture or up it. */
static void put_ticks(chart *self, const fitted_axis *along, const fitted_axis *other, bool across)
{
    for (long i = lround(along->low / along->step); i <= lround(along->high / along->step); i++) {
        const double tick = (double)i * along->step;
        const double at = pixel_of_tick(along, tick);
        const double x = across ? at : other->from;
        const double y = across ? other->from : at;
        put(self, "<path d='M%.1f %.1f%c%.1f' stroke='#e4e4e4'/>", x, y, across ? 'V' : 'H',
            other->to);
        put(self, "<text x='%.1f' y='%.1f' text-anchor='%s' font-size='11'>", across ? x : x - 6,
            y + (across ? 16 : 4), across ? "middle" : "end");
        put_tick_text(self, along->scale, tick);
        put(self, "</text>\n");
    }
}

static void put_series(chart *self, const chart_series *series, const fitted_axis *x,
                       const fitted_axis *y)
{
    const chart_point *points = series->points;
    const chart_style style = series->style;
    if (style == CHART_BAND) {
        put(self, "<path d='M%.1f %.1fH%.1fV%.1fH%.1fz' fill='%s' opacity='0.15'/>\n",
            pixel(x, points[0].x), pixel(y, points[0].y), pixel(x, points[1].x),
            pixel(y, points[1].y), pixel(x, points[0].x), series->colour);
    } else if (style == CHART_DOTS || style == CHART_RINGS || series->count == 1) {
        for (size_t i = 0; i < series->count; i++)
            put(self, "<circle cx='%.1f' cy='%.1f' r='%d' stroke='%s' fill='%s'/>\n",
                pixel(x, points[i].x), pixel(y, points[i].y), style == CHART_RINGS ? 5 : 3,
                series->colour, style == CHART_RINGS ? "none" : series->colour);
    } else {
        static const char *const dashes[] = {[CHART_LINE] = "none",
                                             [CHART_DASHED] = "8 4",
                                             [CHART_DOTTED] = "2 4",
                                             [CHART_WIDE] = "none"};
        put(self, "<polyline points='");
        for (size_t i = 0; i < series->count; i++)
            put(self, "%.1f,%.1f ", pixel(x, points[i].x), pixel(y, points[i].y));
        put(self, "' fill='none' stroke='%s' stroke-width='%d' stroke-dasharray='%s'/>\n",
            series->colour, style == CHART_WIDE ? 6 : 2, dashes[style]);
    }
}

/* Each key is its series in miniature. They run on like words, and this returns where they end. */
static double put_legend(chart *self, const chart_series *series, size_t count,
                         const fitted_axis *room, double top)
{
    static const chart_point line[] = {{0, 0.5}, {1, 0.5}};
    static const chart_point band[] = {{0, 0}, {1, 1}};
    static const chart_point mark[] = {{0.5, 0.5}};
    double left = room->from;
    for (size_t i = 0; i < count; i++) {
        chart_series key = series[i];
        if (!key.label)
            continue;
        const double width = KEY + LINE + LETTER * (double)strlen(key.label);
        if (left > room->from && left + width > room->to) {
            left = room->from;
            top += LINE;
        }
        const bool marks = key.style == CHART_DOTS || key.style == CHART_RINGS;
        key.points = marks ? mark : key.style == CHART_BAND ? band : line;
        key.count = marks ? 1 : 2;
        put_series(self, &key, &(fitted_axis){.high = 1, .from = left, .to = left + KEY},
                   &(fitted_axis){.high = 1, .from = top + 12, .to = top});
        put_text(self, left + KEY + 6, top + 10, "", key.label);
        left += width;
    }
    return top + LINE;
}

void chart_text(chart *self, const char *text)
{
    const bool heading = self->bottom == 0;
    self->top = self->bottom += heading ? 34 : LINE;
    self->left = 0;
    put_text(self, LINE, self->top - (heading ? 4 : 0),
             heading ? "font-size='17' font-weight='bold'" : "fill='#555'", text);
}

void chart_draw(chart *self, chart_panel panel, const chart_series *series, size_t count)
{
    const double width = floor(panel.share * WIDTH);
    if (self->left + width > WIDTH) {
        self->left = 0;
        self->top = self->bottom;
    }
    const double left = self->left + LEFT_MARGIN;
    const double right = self->left + width - RIGHT_MARGIN;
    const double top = self->top + TOP_MARGIN;
    const double bottom = top + panel.height;
    fitted_axis x = {panel.x.scale, INFINITY, -INFINITY, 0, left, right};
    fitted_axis y = {panel.y.scale, INFINITY, -INFINITY, 0, bottom, top};
    for (const chart_series *one = series; one < series + count; one++) {
        for (size_t i = 0; i < one->count; i++) {
            include(&x, one->points[i].x);
            include(&y, one->points[i].y);
        }
    }
    round_axis(&x, 5 * LETTER);
    round_axis(&y, 1.5 * LINE);

    put_ticks(self, &x, &y, true);
    put_ticks(self, &y, &x, false);
    put(self, "<path d='M%.1f %.1fH%.1fV%.1fH%.1fz' fill='none' stroke='#999'/>\n", left, top,
        right, bottom, left);
    put_text(self, left, top - 9, "font-size='14' font-weight='bold'", panel.title);
    put_text(self, (left + right) / 2, bottom + 34, "text-anchor='middle'", panel.x.title);
    put_text(self, -(top + bottom) / 2, left - 56, "transform='rotate(-90)' text-anchor='middle'",
             panel.y.title);
    for (size_t i = 0; i < count; i++)
        put_series(self, &series[i], &x, &y);
    self->bottom = fmax(self->bottom, put_legend(self, series, count, &x, bottom + 44));
    self->left += width;
}

bool chart_save(chart *self, const char *path, char *error, size_t error_size)
{
    chart file = {.failed = self->failed};
    const double height = self->bottom + 8;
    put(&file,
        "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%.0f' viewBox='0 0 %d %.0f' "
        "font-family='sans-serif' font-size='12'>\n"
        "<rect width='100%%' height='100%%' fill='#fff'/>\n%s</svg>\n",
        WIDTH, height, WIDTH, height, self->svg ? self->svg : "");
    if (file.failed)
        snprintf(error, error_size, "%s: there is no memory for the chart", path);
    const bool saved = !file.failed && file_replace(path, file.svg, file.size, error, error_size);
    free(file.svg);
    free(self->svg);
    *self = (chart){0};
    return saved;
}
