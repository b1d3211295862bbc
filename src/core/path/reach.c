/* What a unit can get to: the nearest open or reachable node, a random one, and whether two are
 * connected. On a grid the unit's regions answer, and on a graph a search or a flood. */
#include "core/base/float_mode.h"
#include "core/path/dead_end.h"
#include "core/path/flood.h"
#include "core/path/nearest.h"
#include "core/path/path_options.h"
#include "core/path/precheck.h"
#include "core/path/query.h"
#include "core/runtime/context.h"
#include "godwit/queries.h"

/* Random nodes that are tried before the reachable ones are listed. So a region of R in N cells is
 * flooded with a chance of exp(-256 R / N), which comes to at most N / 700 cells on average. */
#define DRAWS 256

/* A unit on a map. */
typedef struct traveller {
    gw_context *context;
    const gw_map *map;
    const gw_map *unit_map;
    gw_path_options options;
    const gw_link_net *net; /* what it reaches from its start, where a grid has links; or NULL */
} traveller;

static gw_status set_out(traveller *unit, gw_context *context, const gw_map *map,
                         const gw_path_options *given)
{
    gw_path_options *options = &unit->options;
    unit->context = context;
    unit->map = map;
    unit->net = NULL;
    GW_TRY(gw_import_unit_options(options, given, map, &context->message));
    options->output = GW_OUTPUT_TURNS;
    options->partial = 0;
    options->budget = 0;
    options->suboptimality = GW_MAX_SUBOPTIMALITY; /* any path will do */
    return gw_units_find(context->cpu, map, options, &unit->unit_map, &context->message);
}

static bool fits(const traveller *unit, uint32_t node)
{
    return !gw_map_has_cells(unit->map) || gw_grid_is_open(&unit->unit_map->grid, node);
}

static gw_status check_start(const traveller *unit, uint32_t start)
{
    gw_message *why = &unit->context->message;
    GW_TRY(gw_check_node(unit->map, start, "start", why));
    return fits(unit, start) ? GW_OK : GW_FAIL(why, GW_START_BLOCKED, "the start is blocked");
}

static uint64_t region_of(const traveller *unit, uint32_t node)
{
    return gw_region_at(unit->unit_map, gw_point_of(unit->map, node));
}

static gw_status reserve(const traveller *unit, gw_path_workspace **workspace)
{
    return gw_own_workspace(unit->context->cpu, unit->map, workspace, &unit->context->message);
}

/* For the rest of a call, whose start is open and is always the same. */
static gw_status follow_links(traveller *unit, uint32_t start)
{
    if (unit->net)
        return GW_OK;
    gw_path_workspace *workspace;
    GW_TRY(reserve(unit, &workspace));
    gw_link_net_build(&workspace->net, unit->map, unit->unit_map, start);
    unit->net = &workspace->net;
    return GW_OK;
}

static gw_status find_connection(traveller *unit, uint32_t from, uint32_t to, bool *connected)
{
    if (gw_map_has_cells(unit->map)) {
        *connected =
            fits(unit, from) && fits(unit, to) && region_of(unit, from) == region_of(unit, to);
        if (!*connected && unit->map->links.on && fits(unit, from)) {
            GW_TRY(follow_links(unit, from));
            *connected = gw_link_net_reached(unit->net, unit->unit_map, to) != NULL;
        }
        return GW_OK;
    }
    gw_path_workspace *workspace;
    GW_TRY(reserve(unit, &workspace));
    const gw_float_mode host = gw_float_mode_enter();
    gw_query_begin(workspace, unit->map, unit->map, &unit->options,
                   &(gw_path_query){.start = from, .goal = to});
    *connected = gw_query_resume(workspace, UINT64_MAX).status == GW_OK;
    gw_float_mode_leave(host);
    return GW_OK;
}

/* Lists in the workspace the nodes within a limit of an open one. */
static gw_status list_reachable(const traveller *unit, uint32_t start, uint64_t limit,
                                gw_path_workspace **workspace)
{
    GW_TRY(reserve(unit, workspace));
    const gw_flood flood = {
        .sources = &start, .source_count = 1, .limit = limit, .listed = true, .linked = true};
    gw_workspace_use(*workspace, unit->map, unit->unit_map, &unit->options);
    gw_flood_begin(*workspace, &flood);
    gw_flood_run(*workspace, &flood);
    return GW_OK;
}

/* In a region or, once links have been followed, in all that they lead to. */
static uint32_t nearest_cell(const traveller *unit, uint64_t region, uint32_t target)
{
    gw_nearest found;
    gw_nearest_clear(&found);
    if (unit->net)
        gw_link_net_add_nearest(&found, unit->net, unit->unit_map, unit->options.moves, target);
    else
        gw_nearest_add(&found, unit->unit_map, unit->options.moves, region, target);
    return found.lowest;
}

static gw_status find_nearest_open(gw_context *context, const gw_map *map,
                                   const gw_path_options *options, uint32_t target,
                                   uint32_t *nearest)
{
    traveller unit;
    GW_TRY(set_out(&unit, context, map, options));
    GW_TRY(gw_check_node(map, target, "target", &context->message));
    if (!nearest)
        return GW_FAIL(&context->message, GW_INVALID_ARGUMENT, "nearest is NULL");
    *nearest = fits(&unit, target) ? target : nearest_cell(&unit, GW_ANY_REGION, target);
    return GW_OK;
}

gw_status gw_nearest_open(gw_context *context, const gw_map *map, const gw_path_options *options,
                          uint32_t target, uint32_t *nearest)
{
    GW_TRY(gw_call_begin(context));
    return gw_call_end(context, find_nearest_open(context, map, options, target, nearest));
}

static uint32_t nearest_node(gw_path_workspace *workspace, uint32_t start, uint32_t target)
{
    const uint64_t *reached = gw_reached_from(workspace, start);
    uint32_t nearest = GW_NO_NODE;
    double least = DBL_MAX;
    const gw_float_mode host = gw_float_mode_enter();
    for (uint32_t node = 0; node < workspace->map->nodes; node++) {
        const double distance = gw_graph_squared_distance(&workspace->map->graph, node, target);
        if (distance < least && gw_is_reached(reached, node)) {
            least = distance;
            nearest = node;
        }
    }
    gw_float_mode_leave(host);
    return nearest;
}

static gw_status search_nearest(traveller *unit, uint32_t start, uint32_t target, uint32_t *nearest)
{
    bool connected;
    GW_TRY(find_connection(unit, start, target, &connected));
    if (connected) {
        *nearest = target;
    } else if (gw_map_has_cells(unit->map)) {
        *nearest = nearest_cell(unit, region_of(unit, start), target);
    } else {
        gw_path_workspace *workspace;
        GW_TRY(reserve(unit, &workspace));
        gw_workspace_use(workspace, unit->map, unit->unit_map, &unit->options);
        *nearest = nearest_node(workspace, start, target);
    }
    return GW_OK;
}

static gw_status find_nearest_reachable(gw_context *context, const gw_map *map,
                                        const gw_path_options *options, uint32_t start,
                                        uint32_t target, uint32_t *nearest)
{
    gw_message *why = &context->message;
    traveller unit;
    GW_TRY(set_out(&unit, context, map, options));
    if (!(map->type->accepts & GW_ACCEPTS_PARTIAL))
        return GW_FAIL(why, GW_INVALID_ARGUMENT,
                       "the graph needs positions, to tell what is nearest");
    GW_TRY(gw_check_node(map, target, "target", why));
    if (!nearest)
        return GW_FAIL(why, GW_INVALID_ARGUMENT, "nearest is NULL");
    GW_TRY(check_start(&unit, start));
    return search_nearest(&unit, start, target, nearest);
}

gw_status gw_nearest_reachable(gw_context *context, const gw_map *map,
                               const gw_path_options *options, uint32_t start, uint32_t target,
                               uint32_t *nearest)
{
    GW_TRY(gw_call_begin(context));
    return gw_call_end(context,
                       find_nearest_reachable(context, map, options, start, target, nearest));
}

static gw_status tell_connected(gw_context *context, const gw_map *map,
                                const gw_path_options *options, uint32_t from, uint32_t to,
                                uint32_t *connected)
{
    gw_message *why = &context->message;
    traveller unit;
    GW_TRY(set_out(&unit, context, map, options));
    GW_TRY(gw_check_node(map, from, "from", why));
    GW_TRY(gw_check_node(map, to, "to", why));
    if (!connected)
        return GW_FAIL(why, GW_INVALID_ARGUMENT, "connected is NULL");
    bool found;
    GW_TRY(find_connection(&unit, from, to, &found));
    *connected = found;
    return GW_OK;
}

gw_status gw_connected(gw_context *context, const gw_map *map, const gw_path_options *options,
                       uint32_t from, uint32_t to, uint32_t *connected)
{
    GW_TRY(gw_call_begin(context));
    return gw_call_end(context, tell_connected(context, map, options, from, to, connected));
}

/* One of a seed's stream of numbers, which are all different (SplitMix64). */
static uint64_t draw(uint64_t seed, uint64_t index)
{
    return gw_mix(gw_mix(seed) + (index + 1) * UINT64_C(0x9E3779B97F4A7C15));
}

/* The first random node that is reachable is a fair pick, and so is one from the list of them all.
 * So it may turn to the list at any failure, and does after one that took a search. */
static gw_status pick(traveller *unit, uint32_t start, uint64_t limit, uint64_t seed,
                      uint32_t *picked)
{
    for (uint32_t i = 0; i < DRAWS && limit == GW_UNREACHABLE; i++) {
        const uint32_t node = (uint32_t)(draw(seed, i) % unit->map->nodes);
        bool connected;
        GW_TRY(find_connection(unit, start, node, &connected));
        if (connected) {
            *picked = node;
            return GW_OK;
        }
        if (!gw_map_has_cells(unit->map))
            break;
    }
    /* Each node draws a lot, so the order of the list does not matter. */
    gw_path_workspace *workspace;
    GW_TRY(list_reachable(unit, start, limit, &workspace));
    uint64_t least = UINT64_MAX;
    for (size_t i = 0; i < workspace->expanded; i++) {
        const uint64_t lot = draw(seed, (uint64_t)DRAWS + workspace->list[i]);
        if (lot <= least) {
            least = lot;
            *picked = workspace->list[i];
        }
    }
    return GW_OK;
}

static gw_status find_random(gw_context *context, const gw_map *map, const gw_path_options *options,
                             uint32_t start, uint64_t limit, uint64_t seed, uint32_t *picked)
{
    traveller unit;
    GW_TRY(set_out(&unit, context, map, options));
    if (!picked)
        return GW_FAIL(&context->message, GW_INVALID_ARGUMENT, "picked is NULL");
    GW_TRY(check_start(&unit, start));
    return pick(&unit, start, limit, seed, picked);
}

gw_status gw_random_reachable(gw_context *context, const gw_map *map,
                              const gw_path_options *options, uint32_t start, uint64_t limit,
                              uint64_t seed, uint32_t *picked)
{
    GW_TRY(gw_call_begin(context));
    return gw_call_end(context, find_random(context, map, options, start, limit, seed, picked));
}
