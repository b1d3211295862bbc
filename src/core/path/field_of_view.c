/* Field of view by shadowcasting, made symmetric by seeing only the middles of cells (Albert Ford,
 * "Symmetric Shadowcasting"). Here a wall shades with its whole square or hexagon, so the view
 * agrees with gw_line_of_sight.
 *
 * The plane round the eye is cut into 8 wedges, or 12 between hexagons. A wedge is scanned in rows
 * of growing depth, and a ray in it is known by its slope: column over depth. */
#include "core/base/float_mode.h"
#include "core/path/line.h"
#include "core/path/path_options.h"
#include "core/path/query.h"
#include "core/runtime/context.h"
#include "godwit/queries.h"

/* `under` is positive. Neither passes 2^23. */
typedef struct slope {
    int64_t over, under;
} slope;

/* The rays from `low` to `high`, which may be one ray. None enters a wall before this depth. */
typedef struct beam {
    slope low, high;
    int64_t depth;
} beam;

/* A change in x, or the axial column, and in y. */
typedef struct offset {
    int32_t x, y;
} offset;

/* The cells in view have labels in the workspace, and are in its list. */
typedef struct viewer {
    gw_path_workspace *workspace;
    gw_point eye;
    int64_t radius;
    uint32_t count;
    offset deeper, aside; /* the wedge's */
} viewer;

static int64_t compare(slope a, slope b)
{
    return a.over * b.under - b.over * a.under;
}

/* Outside the grid, one coordinate or the other is too large. */
static gw_point cell_at(const viewer *view, int64_t column, int64_t depth)
{
    const uint32_t dx = (uint32_t)(depth * view->deeper.x + column * view->aside.x);
    const uint32_t y = view->eye.y + (uint32_t)(depth * view->deeper.y + column * view->aside.y);
    return (gw_point){view->workspace->grid->hex ? gw_axial(view->eye.x, view->eye.y) + dx + y / 2
                                                 : view->eye.x + dx,
                      y};
}

static bool is_within_radius(const viewer *view, gw_point at)
{
    const gw_move_profile *profile = &view->workspace->profile;
    if (profile->grid->hex)
        return gw_profile_distance(profile, at.x, at.y, view->eye.x, view->eye.y) <=
               (uint64_t)view->radius * GW_COST_STRAIGHT;
    const int64_t dx = gw_distance(at.x, view->eye.x);
    const int64_t dy = gw_distance(at.y, view->eye.y);
    return dx * dx + dy * dy <= view->radius * view->radius;
}

static void reveal(viewer *view, gw_point at)
{
    gw_path_workspace *workspace = view->workspace;
    const uint32_t node = gw_node_of(workspace->map, at);
    if (is_within_radius(view, at) && gw_workspace_improve(workspace, node, 0, GW_NO_DIRECTION))
        workspace->list[view->count++] = node;
}

/* A ray at a beam's edge grazes walls, and whether it gets past them is the line's rule. It is
 * followed only from the last middle of a cell that it went through. */
static bool edge_reaches(const viewer *view, int64_t column, int64_t depth)
{
    int64_t middles = depth; /* becomes the greatest common divisor */
    for (int64_t rest = column; rest;) {
        const int64_t next = middles % rest;
        middles = rest;
        rest = next;
    }
    const gw_path_workspace *workspace = view->workspace;
    const gw_point before = cell_at(view, column - column / middles, depth - depth / middles);
    return gw_grid_contains(workspace->grid, before.x, before.y) &&
           gw_workspace_cost(workspace, gw_node_of(workspace->map, before)) == 0 &&
           gw_line_cost(&workspace->profile, before, cell_at(view, column, depth)) !=
               GW_LINE_BLOCKED;
}

/* Reveals an open cell if its middle is lit. False if that shows a beam of one ray to be blocked.
 */
static bool light(viewer *view, const beam *rays, int64_t column, gw_point at)
{
    const slope middle = {column, rays->depth};
    const int64_t past_low = compare(middle, rays->low);
    const int64_t short_of_high = compare(rays->high, middle);
    if (past_low < 0 || short_of_high < 0)
        return true;
    if ((past_low && short_of_high) || edge_reaches(view, column, rays->depth)) {
        reveal(view, at);
        return true;
    }
    return past_low || short_of_high;
}

/* In units of 2^-39. */
static int64_t width_of(const beam *rays)
{
    const int64_t one = INT64_C(1) << 39;
    return rays->high.over * one / rays->high.under - rays->low.over * one / rays->low.under;
}

/* Of the beams that get through a row, the widest waits until the others have been followed to
 * their ends. Each of those is at most half as wide as the row's own beam, and no two slopes differ
 * by under 2^-46, so no more rows than this are ever under way. */
#define MOST_ROWS 64

/* A row that is being scanned. */
typedef struct row {
    beam rays;
    int64_t column, last_column;
    slope unshaded; /* the rays from here up have met no wall in it so far */
    beam widest;    /* of those that got through so far; its depth is 0 while there is none */
} row;

static row begin_row(beam rays)
{
    return (row){.rays = rays,
                 .column = rays.low.over * rays.depth / rays.low.under,
                 .last_column =
                     (rays.high.over * rays.depth + rays.high.under - 1) / rays.high.under,
                 .unshaded = rays.low};
}

/* Scans on to the next beam that gets through the row. False at the row's end. */
static bool scan(viewer *view, row *at, beam *through)
{
    const gw_move_profile *profile = &view->workspace->profile;
    const beam *rays = &at->rays;
    /* A shadow's edges pass the two corners that lie a half, or a third, of (1, -1) from the
     * middle. */
    const int64_t parts = profile->grid->hex ? 3 : 2;
    while (compare(at->unshaded, rays->high) <= 0) {
        *through = (beam){at->unshaded, rays->high, rays->depth + 1};
        const int64_t column = at->column++;
        if (column > at->last_column) {
            at->unshaded = (slope){2, 1}; /* past any ray */
            return true;
        }
        const gw_point cell = cell_at(view, column, rays->depth);
        if (gw_grid_contains(profile->grid, cell.x, cell.y) &&
            gw_profile_cell_cost(profile, cell.y * profile->grid->width + cell.x)) {
            if (!light(view, rays, column, cell))
                return false;
            continue;
        }
        const slope low = {parts * column - 1, parts * rays->depth + 1};
        const slope high = {parts * column + 1, parts * rays->depth - 1};
        if (compare(high, at->unshaded) <= 0 || compare(low, rays->high) >= 0)
            continue;
        at->unshaded = high;
        through->high = low;
        if (compare(through->low, low) <= 0)
            return true;
    }
    return false;
}

static void light_wedge(viewer *view, offset deeper, offset aside, slope lowest)
{
    view->deeper = deeper;
    view->aside = aside;
    row rows[MOST_ROWS];
    rows[0] = begin_row((beam){lowest, {1, 1}, 1});
    for (size_t count = 1; count;) {
        row *at = &rows[count - 1];
        beam through;
        if (at->rays.depth > view->radius || !scan(view, at, &through)) {
            if (at->widest.depth)
                *at = begin_row(at->widest);
            else
                count--;
        } else if (!at->widest.depth) {
            at->widest = through;
        } else {
            const bool wider = width_of(&through) > width_of(&at->widest);
            GW_ASSERT(count < MOST_ROWS);
            rows[count++] = begin_row(wider ? at->widest : through);
            at->widest = wider ? through : at->widest;
        }
    }
}

/* Between hexagons a row runs from one of the six directions to the next. Only its far half is a
 * wedge, so that the same two corners bound every shadow. */
static void light_open_cells(viewer *view)
{
    static const offset squares[] = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}};
    static const offset hexagons[] = {{1, 0}, {0, 1}, {-1, 1}, {-1, 0}, {0, -1}, {1, -1}};
    const bool hex = view->workspace->grid->hex;
    const offset *directions = hex ? hexagons : squares;
    const size_t count = hex ? GW_COUNT_OF(hexagons) : GW_COUNT_OF(squares);
    const size_t turn = hex ? 2 : 1;
    const slope lowest = {hex, 2};
    reveal(view, view->eye);
    for (size_t i = 0; i < count; i++) {
        light_wedge(view, directions[i], directions[(i + turn) % count], lowest);
        light_wedge(view, directions[i], directions[(i + count - turn) % count], lowest);
    }
}

static void reveal_walls(viewer *view)
{
    const gw_path_workspace *workspace = view->workspace;
    const gw_grid *grid = workspace->grid;
    for (uint32_t i = 0, open = view->count; i < open; i++) {
        const uint32_t node = workspace->list[i];
        const gw_point at = gw_point_of(workspace->map, node);
        for (uint32_t walls = ~gw_profile_around(&workspace->profile, at.x, at.y, node) &
                              (grid->hex ? gw_hex_set(at.y) : 0xFF);
             walls; walls &= walls - 1) {
            const uint32_t direction = gw_lowest_bit(walls);
            const gw_point wall = {at.x + gw_step_x(direction), at.y + gw_step_y(direction)};
            if (gw_grid_contains(grid, wall.x, wall.y))
                reveal(view, wall);
        }
    }
}

/* Leaves the cells in view in the workspace's list, and their number in `view`. */
static gw_status look_round(gw_context *context, const gw_map *map, gw_path_options *options,
                            uint32_t from, viewer *view)
{
    gw_message *why = &context->message;
    GW_TRY(gw_own_workspace(context->cpu, map, &view->workspace, why));
    gw_path_workspace *workspace = view->workspace;
    const uint32_t size = GW_MAX(options->agent_size, 1);
    options->agent_size = 1;
    gw_workspace_use(workspace, map, map, options);
    const gw_point at = gw_point_of(map, from);
    if (!gw_profile_square_cost(&workspace->profile, at.x, at.y, size))
        return GW_FAIL(why, GW_START_BLOCKED, "the start is blocked");
    view->eye = (gw_point){at.x + (size - 1) / 2, at.y + (size - 1) / 2};
    gw_workspace_forget(workspace);
    const gw_float_mode host = gw_float_mode_enter();
    light_open_cells(view);
    gw_float_mode_leave(host);
    reveal_walls(view);
    return GW_OK;
}

static gw_status find_view(gw_context *context, const gw_map *map, const gw_path_options *given,
                           uint32_t from, uint32_t radius, uint32_t *cells, size_t capacity,
                           size_t *count)
{
    gw_message *why = &context->message;
    gw_path_options options;
    GW_TRY(gw_import_unit_options(&options, given, map, why));
    if (!gw_map_has_cells(map))
        return GW_FAIL(why, GW_INVALID_ARGUMENT, "field of view is for grids only");
    GW_TRY(gw_check_node(map, from, "from", why));
    if (!count || (capacity && !cells))
        return GW_FAIL(why, GW_INVALID_ARGUMENT, "%s is NULL", count ? "cells" : "count");
    viewer view = {.radius = GW_MIN(radius, map->grid.width + map->grid.height)};
    GW_TRY(look_round(context, map, &options, from, &view));
    *count = view.count;
    if (view.count > capacity)
        return GW_FAIL(why, GW_BUFFER_TOO_SMALL, "%u cells are in view, but the capacity is %u",
                       view.count, (unsigned)capacity);
    for (uint32_t i = 0; i < view.count; i++)
        cells[i] = view.workspace->list[i];
    return GW_OK;
}

gw_status gw_field_of_view(gw_context *context, const gw_map *map, const gw_path_options *options,
                           uint32_t from, uint32_t radius, uint32_t *cells, size_t capacity,
                           size_t *count)
{
    GW_TRY(gw_call_begin(context));
    return gw_call_end(context,
                       find_view(context, map, options, from, radius, cells, capacity, count));
}
