/* The calls that follow straight lines: sight, rays, and whether a path is still valid. */
#include "core/base/float_mode.h"
#include "core/path/line.h"
#include "core/path/methods.h"
#include "core/path/path_options.h"
#include "core/runtime/context.h"
#include "godwit/queries.h"

/* The lowest of the walls that stopped a line, or GW_NO_NODE if the grid's edge did. */
static uint32_t wall_at(const gw_move_profile *profile, const gw_line_stop *stop)
{
    const gw_grid *grid = profile->grid;
    for (uint32_t row = 0; row < stop->side; row++) {
        for (uint32_t column = 0; column < stop->side; column++) {
            const gw_point at = {stop->corner.x + column, stop->corner.y + row};
            const uint32_t node = at.y * grid->width + at.x;
            if (gw_grid_contains(grid, at.x, at.y) && !gw_profile_cell_cost(profile, node))
                return node;
        }
    }
    return GW_NO_NODE;
}

static gw_status cast(const gw_map *map, const gw_path_options *given, uint32_t from, uint32_t to,
                      gw_ray_hit *hit, gw_message *why)
{
    gw_path_options options;
    GW_TRY(gw_import_unit_options(&options, given, map, why));
    if (!gw_map_has_cells(map))
        return GW_FAIL(why, GW_INVALID_ARGUMENT, "line of sight is for grids only");
    GW_TRY(gw_check_node(map, from, "from", why));
    GW_TRY(gw_check_node(map, to, "to", why));
    gw_move_profile profile;
    gw_profile_init(&profile, &map->grid, &options);
    const gw_point start = gw_point_of(map, from);
    const bool fits = gw_unit_fits(map, &profile, from);
    gw_line_stop stop = {.corner = start, .side = profile.size};
    const gw_float_mode host = gw_float_mode_enter();
    if (fits && gw_line_follow(&profile, start, gw_point_of(map, to), &stop) != GW_LINE_BLOCKED)
        *hit = (gw_ray_hit){.wall = GW_NO_NODE, .last = to, .fraction = 1};
    else
        *hit = (gw_ray_hit){.blocked = 1,
                            .wall = wall_at(&profile, &stop),
                            .last = fits ? gw_node_of(map, stop.last) : GW_NO_NODE,
                            .fraction = stop.share};
    gw_float_mode_leave(host);
    return GW_OK;
}

static gw_status look(const gw_map *map, const gw_path_options *options, uint32_t from, uint32_t to,
                      uint32_t *visible, gw_message *why)
{
    gw_ray_hit hit;
    GW_TRY(cast(map, options, from, to, &hit, why));
    if (!visible)
        return GW_FAIL(why, GW_INVALID_ARGUMENT, "visible is NULL");
    *visible = !hit.blocked;
    return GW_OK;
}

gw_status gw_line_of_sight(gw_context *context, const gw_map *map, const gw_path_options *options,
                           uint32_t from, uint32_t to, uint32_t *visible)
{
    GW_TRY(gw_call_begin(context));
    return gw_call_end(context, look(map, options, from, to, visible, &context->message));
}

static gw_status tell_hit(const gw_map *map, const gw_path_options *options, uint32_t from,
                          uint32_t to, gw_ray_hit *hit, gw_message *why)
{
    gw_ray_hit ours;
    GW_TRY(cast(map, options, from, to, &ours, why));
    if (gw_export_sized(hit, GW_SIZE_THROUGH(gw_ray_hit, fraction), &ours, sizeof ours) != GW_OK)
        return GW_FAIL(why, GW_INVALID_ARGUMENT,
                       "hit is NULL, or hit.size is not sizeof(gw_ray_hit)");
    return GW_OK;
}

gw_status gw_ray_cast(gw_context *context, const gw_map *map, const gw_path_options *options,
                      uint32_t from, uint32_t to, gw_ray_hit *hit)
{
    GW_TRY(gw_call_begin(context));
    return gw_call_end(context, tell_hit(map, options, from, to, hit, &context->message));
}

/* The steps in the straight run between two cells, or UINT32_MAX if the rules have no such run. */
static uint32_t steps_in_run(const gw_move_profile *profile, gw_point from, gw_point to)
{
    const bool hex = profile->grid->hex;
    const uint32_t dx = hex ? gw_axial(to.x, to.y) - gw_axial(from.x, from.y) : to.x - from.x;
    const uint32_t dy = to.y - from.y;
    const bool slants = profile->moves != GW_MOVES_4 && (dx + dy == 0 || (dx == dy && !hex));
    return !dx || !dy || slants ? GW_MAX(gw_distance(dx, 0), gw_distance(dy, 0)) : UINT32_MAX;
}

/* A line along a run of steps is clear just where those steps are allowed. */
static bool has_leg(const gw_move_profile *profile, uint32_t output, gw_point from, gw_point to)
{
    const uint32_t steps = steps_in_run(profile, from, to);
    return (output == GW_OUTPUT_SMOOTH ||
            (output == GW_OUTPUT_TURNS ? steps != UINT32_MAX : steps <= 1)) &&
           gw_line_cost(profile, from, to) != GW_LINE_BLOCKED;
}

static bool has_link(const gw_map *map, const gw_move_profile *profile, uint32_t from, uint32_t to)
{
    const gw_edge *link = gw_links_find(&map->links, from, to);
    return link && !link->off && gw_unit_fits(map, profile, to);
}

static size_t count_valid_cells(const gw_map *map, const gw_path_options *options,
                                const uint32_t *nodes, size_t count)
{
    gw_move_profile profile;
    gw_profile_init(&profile, &map->grid, options);
    const gw_float_mode host = gw_float_mode_enter();
    size_t valid = gw_unit_fits(map, &profile, nodes[0]);
    while (valid && valid < count &&
           (has_link(map, &profile, nodes[valid - 1], nodes[valid]) ||
            has_leg(&profile, options->output, gw_point_of(map, nodes[valid - 1]),
                    gw_point_of(map, nodes[valid]))))
        valid++;
    gw_float_mode_leave(host);
    return valid;
}

static size_t count_valid_waypoints(const gw_graph *graph, const uint32_t *nodes, size_t count)
{
    size_t valid = 1;
    while (valid < count &&
           (nodes[valid - 1] == nodes[valid] ||
            gw_graph_step_cost(graph, nodes[valid - 1], nodes[valid]) != GW_UNREACHABLE))
        valid++;
    return valid;
}

static gw_status validate(const gw_map *map, const gw_path_options *given, const uint32_t *nodes,
                          size_t count, size_t *valid, gw_message *why)
{
    gw_path_options options;
    GW_TRY(gw_import_path_options(&options, given, map, why));
    if (!valid || (count && !nodes))
        return GW_FAIL(why, GW_INVALID_ARGUMENT, "%s is NULL", valid ? "nodes" : "valid");
    for (size_t i = 0; i < count; i++)
        GW_TRY(gw_check_node(map, nodes[i], "one of nodes", why));
    *valid = !count                  ? 0
             : gw_map_has_cells(map) ? count_valid_cells(map, &options, nodes, count)
                                     : count_valid_waypoints(&map->graph, nodes, count);
    return GW_OK;
}

gw_status gw_path_validate(gw_context *context, const gw_map *map, const gw_path_options *options,
                           const uint32_t *nodes, size_t count, size_t *valid)
{
    GW_TRY(gw_call_begin(context));
    return gw_call_end(context, validate(map, options, nodes, count, valid, &context->message));
}
