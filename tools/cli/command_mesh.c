#include "cli/backend_options.h"
#include "cli/commands.h"
#include "cli/io.h"
#include "common/clock.h"
#include "common/draw_mesh.h"
#include "common/level.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
    LEVEL,
    OUT
};

typedef struct mesh_options {
    gw_mesh_desc desc;
    uint64_t least_cells, tile_cells;
    bool z_up;
    const char *obj, *png;
} mesh_options;

#define SETS(member) OPTION_SETS(mesh_options, member)
#define LENGTH .max = (uint64_t)GW_MESH_MAX_COORDINATE
#define POSITIVE .min = 1 / GW_MESH_MAX_COORDINATE, LENGTH

static const option mesh_option_table[] = {
    {"radius", "R", "of the agent; 0.6 by default", SETS(desc.radius), LENGTH},
    {"height", "H", "the headroom that it needs; 2", SETS(desc.height), POSITIVE},
    {"climb", "C", "its highest step; 0.9", SETS(desc.climb), LENGTH},
    {"slope", "DEG", "its steepest ground, below 90; 45", SETS(desc.slope), .max = 90},
    {"cell", "S", "the side of a voxel, at best a half or a third of the radius; 0.3",
     SETS(desc.cell), POSITIVE},
    {"cell-height", "S", "surfaces nearer than this in height count as one; 0.2",
     SETS(desc.cell_height), POSITIVE},
    {"edge-error", "E", "cells by which straightening may move a wall inwards; 1.3",
     SETS(desc.edge_error), .max = GW_MESH_MAX_EDGE_ERROR},
    {"height-error", "E", "cell heights by which the mesh's heights may stray; 1",
     SETS(desc.height_error), LENGTH},
    {"least-cells", "N", "islands of fewer cells are dropped; 64", SETS(least_cells),
     .max = GW_MESH_MAX_LEAST_CELLS},
    {"tile-cells", "N", "along a tile's side", SETS(tile_cells), .min = GW_MESH_MIN_TILE_CELLS,
     .max = GW_MESH_MAX_TILE_CELLS},
    {"z-up", NULL, "the level has z up; its x,y,z is the mesh's x,z,-y", SETS(z_up)},
    {"obj", "FILE", "also write the polygons as OBJ, to lay over the level", SETS(obj)},
    {"png", "FILE", "also draw them, as seen from above", SETS(png)},
    {0}};

/* A quarter turn about x, which keeps the faces' winding. */
static void turn_y_up(gw_geometry *level)
{
    gw_vec3 *vertices = level->vertices.data;
    for (gw_vec3 *v = vertices; v < vertices + level->vertex_count; v++)
        *v = (gw_vec3){v->x, v->z, 0 - v->y};
}

static gw_map *build(gw_context *context, const mesh_options *asked, const char *path,
                     double *seconds)
{
    size_t size;
    char *bytes = read_input(path, &size);
    if (!bytes)
        return NULL;
    gw_geometry level;
    gw_message why;
    const bool read = level_read(&level, path, bytes, size, &why);
    free(bytes);
    if (!read) {
        report("%s: %s", path, why.text);
        return NULL;
    }
    if (asked->z_up)
        turn_y_up(&level);
    gw_mesh_desc desc = asked->desc;
    progress_line line = {"building", -1};
    desc.progress = progress_show;
    desc.user = &line;
    gw_map *mesh;
    const double began = clock_seconds();
    const gw_status status = gw_mesh_build(context, &desc, &level, &mesh);
    *seconds = clock_seconds() - began;
    progress_end(&line);
    level_free(&level);
    if (status != GW_OK)
        report("%s%s: %s", path, asked->z_up ? ", as turned by --z-up" : "",
               gw_context_message(context));
    return mesh;
}

static bool write_obj(gw_context *context, const gw_map *mesh, bool z_up, const char *path)
{
    size_t count = 0;
    gw_mesh_get_polygons(context, mesh, NULL, 0, &count);
    gw_mesh_vertex *vertices = allocate(count, sizeof *vertices, "the polygons");
    FILE *file = vertices ? open_output(path) : NULL;
    if (file) {
        gw_mesh_get_polygons(context, mesh, vertices, count, &count);
        for (const gw_mesh_vertex *v = vertices; v < vertices + count; v++) {
            const gw_vec3 at = v->position;
            if (z_up)
                fprintf(file, "v %.15g %.15g %.9g\n", at.x, 0 - at.z, at.y);
            else
                fprintf(file, "v %.15g %.9g %.15g\n", at.x, at.y, at.z);
        }
        for (size_t i = 0; i < count; i++)
            fprintf(file, "%s %zu%s",
                    i && vertices[i - 1].polygon == vertices[i].polygon ? "" : "f", i + 1,
                    i + 1 < count && vertices[i + 1].polygon == vertices[i].polygon ? "" : "\n");
    }
    free(vertices);
    return file && close_output(file, path);
}

static bool write_png(gw_context *context, const gw_map *mesh, const char *path)
{
    mesh_canvas sheet = {0};
    return draw_mesh(&sheet, context, mesh) ? save_picture(&sheet.image, path)
                                            : FAIL("out of memory for the picture");
}

static const usage about = {
    .program = "godwit mesh",
    .description =
        "Builds a navigation mesh from a level in OBJ or glTF (.gltf or .glb), and stores it in\n"
        "OUT. The level is y-up unless --z-up says not, and the defaults suit a person in metres.\n"
        "\"path\" and \"scen\" take OUT as MAP, and a game reads it with gw_map_load(). A failure\n"
        "leaves OUT as it was.\n",
    .operands = {"LEVEL", "OUT"}};

static int run_mesh(int argc, char **argv)
{
    mesh_options asked = {0};
    gw_mesh_desc_init(&asked.desc, sizeof asked.desc);
    asked.least_cells = asked.desc.least_cells;
    backend_options backend = {0};
    const option_group groups[] = {
        {mesh_option_table, &asked}, {backend_option_table, &backend}, {0}};
    const char *const *operands = options_parse(&about, groups, argc, argv);
    asked.desc.least_cells = (uint32_t)asked.least_cells;
    asked.desc.tile_cells = (uint32_t)asked.tile_cells;
    if (!declare_output("OUT", operands[OUT]) || !declare_output("--obj", asked.obj) ||
        !declare_picture(asked.png))
        return EXIT_TROUBLE;

    gw_context *context = backend_open(&backend);
    double seconds = 0;
    gw_map *mesh = context ? build(context, &asked, operands[LEVEL], &seconds) : NULL;
    size_t size = 0;
    const bool done = mesh && save_map(context, mesh, operands[OUT], &size) &&
                      (!asked.obj || write_obj(context, mesh, asked.z_up, asked.obj)) &&
                      (!asked.png || write_png(context, mesh, asked.png));
    gw_mesh_info info = {.size = sizeof info};
    if (done && gw_mesh_get_info(mesh, &info) == GW_OK)
        report("%s: %zu polygons in %zu tile%s, built in %.6f s, stored in %zu bytes",
               operands[OUT], info.polygon_count, info.tile_count, info.tile_count == 1 ? "" : "s",
               seconds, size);
    gw_map_destroy(mesh);
    gw_context_destroy(context);
    return done ? EXIT_OK : EXIT_TROUBLE;
}

const command mesh_command = {"mesh", "build a navigation mesh from a level, and store it",
                              run_mesh};
