#include "cli/map_file.h"

#include "cli/io.h"
#include "cli/places.h"
#include "godwit/dimacs.h"
#include "godwit/movingai.h"
#include "godwit/prepare.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

typedef struct loading {
    gw_context *context;
    const map_source *source;
    const char *bytes; /* a NUL follows them */
    size_t size;
    gw_map *map;
    uint32_t moves;
} loading;

static bool succeeded(const loading *load, gw_status status)
{
    return call_ok(load->context, load->source->path, status);
}

/* The magic's ends are there to be damaged by a transfer as text, so the letters between them
 * decide, and the library says what went wrong. */
static bool is_stored_map(const loading *load)
{
    return load->size >= 4 && memcmp(load->bytes + 1, &GW_MAP_MAGIC[1], 3) == 0;
}

static const char *first_word(const loading *load)
{
    return load->bytes + strspn(load->bytes, "\xEF\xBB\xBF \t\r\n\"");
}

static bool is_mesh(const loading *load)
{
    return strncasecmp(first_word(load), "mesh", 4) == 0;
}

/* DIMACS begins with a comment, "p" or, in error, an arc. A Moving AI map begins with "type". */
static bool is_dimacs(const loading *load)
{
    const char *first = first_word(load);
    return first[0] && strchr("cCpPaA", first[0]) && (first[1] < 'a' || first[1] > 'z');
}

/* Replaces the grid with one of the same cells and links. NULL `costs` keeps its own. */
static bool remake_grid(loading *load, uint32_t kind, const uint32_t *costs)
{
    gw_map *old = load->map;
    gw_map_info grid = {.size = sizeof grid};
    gw_map_get_info(old, &grid);
    const gw_grid_desc desc = {.size = sizeof desc,
                               .width = grid.width,
                               .height = grid.height,
                               .cells = grid.cells,
                               .row_stride = grid.row_stride,
                               .costs = costs ? costs : grid.costs,
                               .kind = kind};
    gw_status status = gw_map_create_grid(load->context, &desc, &load->map);
    for (size_t i = 0; i < grid.link_count && status == GW_OK; i++) {
        const gw_edge link = grid.links[i];
        status = gw_map_set_link(load->context, load->map, link.from, link.to, link.cost);
        if (status == GW_OK)
            status = gw_map_switch_link(load->context, load->map, link.from, link.to, !link.off);
    }
    if (status == GW_OK)
        status = gw_map_commit(load->context, load->map);
    gw_map_destroy(old);
    return succeeded(load, status);
}

static bool load_stored(loading *load)
{
    if (!succeeded(load, gw_map_load(load->context, load->bytes, load->size, &load->map)))
        return false;
    gw_map_info info = {.size = sizeof info};
    gw_map_get_info(load->map, &info);
    load->moves = info.prepared_moves;
    if (load->source->recost && load->source->costs && info.cells)
        return remake_grid(load, info.kind, load->source->costs);
    return true;
}

static bool load_dimacs(loading *load)
{
    static const char prefix[] = "coordinates: "; /* how the reader blames the second file */
    const char *path = load->source->coordinates;
    size_t size = 0;
    char *coordinates = path ? read_input(path, &size) : NULL;
    if (path && !coordinates)
        return false;
    const gw_status status =
        gw_dimacs_read_graph(load->context, load->bytes, load->size, coordinates, size, &load->map);
    free(coordinates);
    const char *message = gw_context_message(load->context);
    if (path && strncmp(message, prefix, strlen(prefix)) == 0)
        return FAIL("%s: %s", path, message + strlen(prefix));
    return succeeded(load, status);
}

/* Whether a map that was refused lacks nothing but a table of costs. */
static bool needs_costs(const loading *load)
{
    static const uint32_t all_walls[GW_TERRAINS] = {0};
    gw_map *map = NULL;
    const gw_status status =
        gw_movingai_read_map(load->context, load->bytes, load->size, all_walls, &map);
    gw_map_destroy(map);
    return status == GW_OK;
}

static bool load_movingai(loading *load)
{
    const uint32_t *costs = load->source->costs;
    const gw_status status =
        gw_movingai_read_map(load->context, load->bytes, load->size, costs, &load->map);
    if (succeeded(load, status))
        return !load->source->hex || remake_grid(load, GW_MAP_HEX, NULL);
    if (status == GW_BAD_FORMAT && !costs && needs_costs(load))
        report(
            "give the costs with --costs=FILE: a letter and its cost per line, such as \"A 10\"");
    else if (status == GW_BAD_FORMAT && !strncmp(gw_context_message(load->context), "line 1,", 7))
        report(
            "MAP must be a Moving AI or Tiled map, a DIMACS graph, a .mesh file, or what \"godwit "
            "prepare\" or \"godwit mesh\" stored");
    return false;
}

static bool load_tiled(loading *load)
{
    const map_source *source = load->source;
    tiled_map *tiled = tiled_map_read(source->path, load->bytes, load->size);
    if (!tiled)
        return false;
    const cell_box *box = &tiled->frame.box;
    if (tiled->infinite)
        report("%s is infinite: its grid is %" PRId64 " by %" PRId64 ", with its origin at %" PRId64
               ",%" PRId64,
               source->path, box->width, box->height, box->x, box->y);
    places_set_frame(&tiled->frame);
    const bool hex = tiled->frame.shape == CELLS_HEXAGONAL;
    if (hex || !source->hex || FAIL("--hex is for Moving AI maps; a Tiled map has its own shape"))
        load->map = tiled_grid_make(load->context, tiled, source->tiled);
    tiled_map_free(tiled);
    return load->map &&
           (!source->costs || remake_grid(load, hex ? GW_MAP_HEX : GW_MAP_GRID, source->costs));
}

static bool load_any(loading *load)
{
    const tiled_options *tiled = load->source->tiled;
    const bool is_tiled = !is_stored_map(load) && tiled_text_begins(load->bytes);
    if (!is_tiled && load->size &&
        (tiled->walls.count || tiled->floors.count || tiled->costs.count))
        return FAIL("--walls, --floor and --tile-cost are for Tiled maps, and %s is not one",
                    load->source->path);
    if (!is_stored_map(load) && is_dimacs(load))
        return load_dimacs(load);
    if (!(is_stored_map(load) ? load_stored(load)
          : is_tiled          ? load_tiled(load)
          : is_mesh(load)     ? succeeded(load, gw_movingai_read_mesh(load->context, load->bytes,
                                                                      load->size, &load->map))
                              : load_movingai(load)))
        return false;
    return !load->source->coordinates ||
           FAIL("--coordinates is for DIMACS graphs, and %s is not one", load->source->path);
}

gw_map *map_file_load(gw_context *context, const map_source *source, uint32_t *moves)
{
    loading load = {.context = context, .source = source, .moves = GW_MOVES_8};
    char *bytes = read_input(source->path, &load.size);
    load.bytes = bytes;
    const bool loaded = bytes && load_any(&load);
    free(bytes);
    *moves = load.moves;
    if (loaded)
        return load.map;
    gw_map_destroy(load.map);
    return NULL;
}

bool map_file_load_costs(gw_context *context, const char *path, uint32_t *costs)
{
    size_t size = 0;
    char *text = read_input(path, &size);
    if (!text)
        return false;
    const gw_status status = gw_movingai_read_costs(context, text, size, costs);
    free(text);
    return call_ok(context, path, status);
}
