#include "cli/searcher.h"

#include "cli/cell_tables.h"
#include "cli/io.h"
#include "cli/map_file.h"
#include "cli/places.h"
#include "common/clock.h"
#include "common/options.h"
#include "godwit/mesh.h"
#include "godwit/prepare.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

typedef gw_status edit_fn(gw_context *context, gw_map *map, uint32_t edge, uint32_t value);

typedef struct edit_kind {
    const char *option;
    edit_fn *edit;
    size_t numbers; /* in the option's value: the ends, and perhaps the edit's own value */
    uint32_t value; /* otherwise this */
} edit_kind;

static bool switch_link(gw_context *context, gw_map *map, const edit_kind *kind, const char *text)
{
    gw_map_info grid = {.size = sizeof grid};
    gw_map_get_info(map, &grid);
    uint32_t ends[2];
    if (!cells_parse(&grid, text, ends, 2))
        return FAIL("--%s takes the two cells of a link as X,Y,X,Y, not \"%s\"", kind->option,
                    text);
    return gw_map_switch_link(context, map, ends[0], ends[1], kind->value) == GW_OK ||
           FAIL("--%s: the grid has no link %s", kind->option, text);
}

static bool apply_one(gw_context *context, gw_map *map, const edit_kind *kind, const char *text)
{
    gw_map_info graph = {.size = sizeof graph};
    gw_map_get_info(map, &graph);
    if (graph.link_count && kind->edit == gw_map_switch_edge)
        return switch_link(context, map, kind, text);
    if (graph.kind == GW_MAP_MESH)
        return FAIL("--%s is not for meshes", kind->option);
    if (graph.kind != GW_MAP_GRAPH)
        return FAIL("--%s is for graphs, and this map is a grid%s", kind->option,
                    kind->edit == gw_map_switch_edge ? " with no links" : "");
    uint32_t numbers[3] = {0, 0, kind->value};
    if (!parse_numbers(text, numbers, kind->numbers))
        return FAIL("--%s takes FROM,TO%s in whole numbers, not \"%s\"", kind->option,
                    kind->numbers > 2 ? ",COST" : "", text);

    bool found = false;
    for (uint32_t i = 0; i < graph.edge_count; i++) {
        if (graph.edges[i].from + 1 == numbers[0] && graph.edges[i].to + 1 == numbers[1]) {
            if (!call_ok(context, NULL, kind->edit(context, map, i, numbers[2])))
                return false;
            found = true;
        }
    }
    return found || FAIL("--%s: the graph has no edge from %" PRIu32 " to %" PRIu32, kind->option,
                         numbers[0], numbers[1]);
}

static bool apply_all(gw_context *context, gw_map *map, edit_kind kind, const option_list *list)
{
    for (size_t i = 0; i < list->count; i++)
        if (!apply_one(context, map, &kind, list->values[i]))
            return false;
    return true;
}

/* Edits a graph in that order, and commits. On failure it reports why. */
static bool edge_edits_apply(gw_context *context, gw_map *map, const edge_edits *edits)
{
    return apply_all(context, map, (edit_kind){"off", gw_map_switch_edge, 2, 0}, &edits->off) &&
           apply_all(context, map, (edit_kind){"on", gw_map_switch_edge, 2, 1}, &edits->on) &&
           apply_all(context, map, (edit_kind){"edge-cost", gw_map_set_edge_cost, 3, 0},
                     &edits->costs) &&
           call_ok(context, NULL, gw_map_commit(context, map));
}

static const option_choice moves[] = {{"4", GW_MOVES_4},
                                      {"8", GW_MOVES_8},
                                      {"8-one-side", GW_MOVES_8_ONE_SIDE},
                                      {"8-always", GW_MOVES_8_ALWAYS},
                                      {0}};

#define SETS(member) OPTION_SETS(map_options, member)

const option map_option_table[] = {
    {"moves", "4|8|8-one-side|8-always",
     "diagonal steps: none, or past no wall (the default), one or two", SETS(moves),
     .choices = moves},
    {"costs", "FILE", "for a weighted or stored map: a letter and its cost per line", SETS(costs)},
    {"hex", NULL, "the cells are hexagons, with odd rows half a cell to the right", SETS(hex)},
    {"any-angle", NULL, "make a mesh of the grid, for the shortest paths at any angle",
     SETS(any_angle)},
    {"coordinates", "FILE", "a DIMACS graph's .co file", SETS(coordinates)},
    {"links", "FILE", "a grid's links (not for scen): from_x, from_y, to_x, to_y and cost per line",
     SETS(links)},
    {"off", "FROM,TO", "switch a graph's edge or a grid's link off; may be repeated",
     SETS(edits.off)},
    {"on", "FROM,TO", "switch a stored edge or link back on; may be repeated", SETS(edits.on)},
    {"edge-cost", "FROM,TO,COST", "give a graph's edge another cost; may be repeated",
     SETS(edits.costs)},
    {0}};

const option search_option_table[] = {
    {"prepare", NULL, "prepare the map first", SETS(prepare)},
    {"live", NULL, "ignore the map's preparation", SETS(live)},
    {"verbose", NULL, "name the method of search, and count the nodes expanded", SETS(verbose)},
    {0}};

bool searcher_ok(const searcher *search, gw_status status)
{
    return call_ok(search->context, NULL, status);
}

bool searcher_has_terrain(const searcher *search, uint8_t terrain)
{
    const gw_map_info *grid = &search->info;
    for (size_t y = 0; y < grid->height; y++)
        if (memchr(grid->cells + y * grid->row_stride, terrain, grid->width))
            return true;
    return false;
}

/* A letter left out of the costs is a wall, so a slip there would otherwise go unseen. Letters that
 * are walls in any kind of map are no surprise. */
static void report_unusual_walls(const searcher *search, const char *costs_path)
{
    char letters[2 * GW_TERRAINS + 1] = "";
    size_t used = 0;
    for (int letter = '!'; letter <= '~'; letter++) {
        if (search->costs[letter] == 0 && !strchr("@TW#", letter) &&
            searcher_has_terrain(search, (uint8_t)letter)) {
            letters[used++] = ' ';
            letters[used++] = (char)letter;
        }
    }
    if (used > 0)
        report("these letters have no cost in %s, and so are walls:%s", costs_path, letters);
}

static bool load(searcher *search, const map_options *options, const char *path)
{
    if (options->costs && !map_file_load_costs(search->context, options->costs, search->costs))
        return false;
    const map_source source = {.path = path,
                               .coordinates = options->coordinates,
                               .costs = options->costs ? search->costs : NULL,
                               .hex = options->hex,
                               .recost = options->prepare,
                               .tiled = &options->tiled};
    search->map = map_file_load(search->context, &source, &search->rules.moves);
    if (!search->map ||
        (options->links && !links_load(search->context, search->map, options->links)) ||
        !edge_edits_apply(search->context, search->map, &options->edits))
        return false;
    gw_map_get_info(search->map, &search->info);
    return true;
}

static bool set_rules(searcher *search, const map_options *options)
{
    const uint32_t kind = search->info.kind;
    if (options->hex && kind != GW_MAP_HEX)
        return FAIL("--hex is for Moving AI maps, and this is %s",
                    kind == GW_MAP_GRAPH  ? "a graph"
                    : kind == GW_MAP_MESH ? "a mesh"
                                          : "a stored map of square cells");
    if (options->moves != MOVES_OF_MAP && kind != GW_MAP_GRID)
        return FAIL("--moves is for square cells only");
    if (options->costs && !search->info.cells)
        return FAIL("--costs is for grids%s",
                    kind == GW_MAP_GRAPH ? "; a graph takes --edge-cost=FROM,TO,COST" : "");

    if (options->moves != MOVES_OF_MAP)
        search->rules.moves = options->moves;
    search->rules.live = options->live;
    if (options->costs) {
        report_unusual_walls(search, options->costs);
        if (memcmp(search->costs, search->info.costs, sizeof search->costs) != 0)
            search->rules.costs = search->costs;
    }
    return true;
}

static bool make_mesh(searcher *search, const map_options *options)
{
    if (options->moves != MOVES_OF_MAP)
        return FAIL("--moves does not go with --any-angle");
    const cell_frame frame = places_frame(&search->info);
    if (frame.shape == CELLS_STAGGERED || frame.grid.x || frame.grid.y)
        return FAIL("--any-angle needs a map of square cells that are numbered from 0,0");
    gw_mesh_desc desc;
    gw_mesh_desc_init(&desc, sizeof desc);
    desc.radius = 0;
    desc.costs = search->rules.costs;
    gw_map *grid = search->map;
    const gw_status status = gw_mesh_from_grid(search->context, &desc, grid, &search->map);
    gw_map_destroy(grid);
    search->rules.moves = GW_MOVES_8;
    gw_map_get_info(search->map, &search->info);
    return searcher_ok(search, status);
}

static bool prepare(searcher *search)
{
    progress_line line = {"preparing", -1};
    const gw_prepare_desc desc = {.size = sizeof desc,
                                  .moves = search->rules.moves,
                                  .progress = progress_show,
                                  .user = &line};
    const double began = clock_seconds();
    const gw_status status = gw_map_prepare(search->context, search->map, &desc);
    search->seconds_preparing = clock_seconds() - began;
    progress_end(&line);
    gw_map_get_info(search->map, &search->info);
    if (status == GW_OK && search->verbose)
        report("prepared in %.6f s, adding %" PRIu64 " bytes", search->seconds_preparing,
               search->info.prepared_bytes);
    return searcher_ok(search, status);
}

bool searcher_open(searcher *search, const backend_options *backend, const map_options *options,
                   const char *map_path)
{
    *search = (searcher){.context = backend_open(backend),
                         .info = {.size = sizeof search->info},
                         .verbose = options->verbose};
    gw_path_options_init(&search->rules, sizeof search->rules);
    if (search->context && load(search, options, map_path) && set_rules(search, options) &&
        (!options->any_angle || make_mesh(search, options)) &&
        (!options->prepare || prepare(search)))
        return true;
    searcher_close(search);
    return false;
}

void searcher_close(searcher *search)
{
    gw_map_destroy(search->map);
    gw_context_destroy(search->context);
    *search = (searcher){0};
}

static void count_work(searcher *search, const gw_path_result *result)
{
    /* A query whose buffer was too small is run again, and counted then. */
    if (result->method < METHODS && result->status != GW_BUFFER_TOO_SMALL) {
        search->queries[result->method]++;
        search->expanded[result->method] += result->expanded;
    }
}

bool searcher_find(searcher *search, const gw_path_query *queries, gw_path_result *results,
                   size_t count)
{
    const double began = clock_seconds();
    const gw_status status =
        gw_astar_find(search->context, search->map, &search->rules, queries, results, count);
    search->seconds += clock_seconds() - began;
    for (size_t i = 0; status == GW_OK && i < count; i++)
        count_work(search, &results[i]);
    return searcher_ok(search, status);
}

bool searcher_find_in_slices(searcher *search, const gw_path_query *query, uint64_t slice,
                             gw_path_result *result)
{
    gw_search *paused = NULL;
    gw_status status = gw_search_create(search->context, &paused);
    if (status == GW_OK)
        status = gw_search_begin(search->context, paused, search->map, &search->rules, query,
                                 sizeof *query);
    uint64_t slices = 0;
    double longest = 0;
    for (result->status = GW_PENDING; status == GW_OK && result->status == GW_PENDING; slices++) {
        const double began = clock_seconds();
        status = gw_search_resume(search->context, paused, slice, result, sizeof *result);
        const double seconds = clock_seconds() - began;
        search->seconds += seconds;
        longest = fmax(longest, seconds);
    }
    gw_search_destroy(paused);
    if (!searcher_ok(search, status))
        return false;
    count_work(search, result);
    report("%" PRIu64 " %s of up to %" PRIu64 " nodes; the longest took %.6f s", slices,
           slices == 1 ? "slice" : "slices", slice, longest);
    return true;
}

void searcher_report_work(const searcher *search)
{
    static const char *const names[METHODS] = {
        [GW_METHOD_NONE] = "none",   [GW_METHOD_HIERARCHY] = "hierarchy",
        [GW_METHOD_JUMPS] = "jumps", [GW_METHOD_LANDMARKS] = "landmarks",
        [GW_METHOD_STEPS] = "steps", [GW_METHOD_GENERAL] = "general"};
    for (size_t method = 0; search->verbose && method < METHODS; method++)
        if (search->queries[method] > 0)
            report("method %s: %" PRIu64 " %s, %" PRIu64 " nodes expanded", names[method],
                   search->queries[method], search->queries[method] == 1 ? "query" : "queries",
                   search->expanded[method]);
}

int searcher_summarise(const searcher *search, size_t queries, size_t mismatches)
{
    fflush(stdout);
    fprintf(stderr, "%" PRIu64 " queries, %" PRIu64 " mismatches, %.6f s searching\n",
            (uint64_t)queries, (uint64_t)mismatches, search->seconds);
    return mismatches > 0 ? EXIT_NEGATIVE : EXIT_OK;
}
