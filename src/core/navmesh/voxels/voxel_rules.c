/* From a caller's settings to a mesh's frame, and from that to the rules for its voxels. */
#define GW_LANE_DOUBLE
#include "core/navmesh/voxels/soup.h"

#include "core/base/arguments.h"
#include "core/base/float_mode.h"
#include "core/simd/lanes.h"

#include "core/kernels/functions.h"

#define USUAL_TILE_CELLS 128

/* It leaves what divide_world finds as 0. */
static gw_status read_settings(const gw_mesh_frame *frame, gw_voxel_rules *rules, gw_message *why)
{
    const double most = GW_MESH_MAX_COORDINATE;
    GW_TRY(gw_check_range(frame->cell, 1 / most, most, "desc.cell", why));
    GW_TRY(gw_check_range(frame->cell_height, 1 / most, most, "desc.cell_height", why));
    GW_TRY(gw_check_range(frame->edge_error, 0, GW_MESH_MAX_EDGE_ERROR, "desc.edge_error", why));
    GW_TRY(gw_check_range(frame->height_error, 0, most, "desc.height_error", why));
    GW_TRY(gw_check_range(frame->least_cells, 0, GW_MESH_MAX_LEAST_CELLS, "desc.least_cells", why));
    if (!(frame->slope >= 0 && frame->slope < 90))
        return GW_FAIL(why, GW_INVALID_ARGUMENT, "desc.slope is %g; use degrees from 0 to below 90",
                       frame->slope);
    /* A radius that is meant to be a whole number of cells must not become one more. */
    const double radius = frame->radius / frame->cell * (1 - 0x1p-20);
    if (radius > GW_MESH_MAX_RADIUS_CELLS)
        return GW_FAIL(why, GW_LIMIT_EXCEEDED,
                       "the radius is %g cells of %g; the limit is %d, and 2 or 3 is usual", radius,
                       frame->cell, GW_MESH_MAX_RADIUS_CELLS);
    const lane_turn slope = lane_sincos(frame->slope * (REAL_PI / 180));
    const double cosine = GW_MAX(slope.cosine, 1e-6);
    const double slack = GW_MIN(frame->cell_height, frame->height) / 64;
    *rules = (gw_voxel_rules){
        .margin = (int32_t)ceil(radius) + 2, /* one for ledges, and one for corners */
        .island_side = (int32_t)GW_MIN(frame->least_cells, 64 + 2 * sqrt(frame->least_cells)),
        .least_cells = frame->least_cells,
        .radius = radius,
        .edge_error = frame->edge_error,
        /* Likewise, a ramp that is meant to be at the limit is within it. */
        .least_upright = cosine * cosine * (1 - 1e-4),
        .slope_rise = (float)(frame->cell * slope.sine / cosine + slack),
        .cell_height = (float)frame->cell_height,
        .slack = (float)slack,
        .height = (float)(frame->height - slack),
        .climb = (float)(frame->climb + slack),
        .height_error = (float)(frame->height_error * frame->cell_height + slack)};
    return GW_OK;
}

/* Adds the tiles and the lattice to a frame's settings, and completes its rules. */
static gw_status divide_world(gw_mesh_frame *frame, double tile_cells, gw_voxel_rules *rules,
                              gw_message *why)
{
    const double width = frame->high.x - frame->low.x;
    const double depth = frame->high.z - frame->low.z;
    /* With a cell for a wall that stands on the far edge. */
    const double cells_x = floor(width / frame->cell + 1.0 / (1 << GW_CELL_BITS)) + 1;
    const double cells_z = floor(depth / frame->cell + 1.0 / (1 << GW_CELL_BITS)) + 1;
    const double tiles_x = ceil(cells_x / tile_cells);
    const double tiles_z = ceil(cells_z / tile_cells);
    const double side = GW_MAX(tiles_x, tiles_z) * tile_cells;
    if (side > GW_MESH_MAX_SIDE_CELLS)
        return GW_FAIL(why, GW_LIMIT_EXCEEDED,
                       "the world is %g by %g; the limit is %d cells of %g each way", width, depth,
                       GW_MESH_MAX_SIDE_CELLS, frame->cell);
    if (tiles_x * tiles_z > GW_MESH_MAX_TILES)
        return GW_FAIL(why, GW_LIMIT_EXCEEDED,
                       "the world is %g by %g, or %g by %g tiles; the limit is %d in all", width,
                       depth, tiles_x, tiles_z, GW_MESH_MAX_TILES);
    rules->tile_cells = (int32_t)tile_cells;
    rules->world = (gw_xz_box){{0, 0}, {(int32_t)cells_x - 1, (int32_t)cells_z - 1}};
    rules->shift = GW_CELL_BITS;
    while (side * (2 << rules->shift) <= GW_LATTICE)
        rules->shift++;
    frame->unit = frame->cell / (1 << rules->shift);
    frame->tile_side = rules->tile_cells << rules->shift;
    frame->tiles_x = (uint32_t)tiles_x;
    frame->tiles_z = (uint32_t)tiles_z;
    return GW_OK;
}

static gw_status check_corners(gw_vec3 low, gw_vec3 high, gw_message *why)
{
    const double most = GW_MESH_MAX_COORDINATE;
    const double lows[] = {low.x, low.y, low.z};
    const double highs[] = {high.x, high.y, high.z};
    for (int i = 0; i < 3; i++) {
        GW_TRY(gw_check_range(lows[i], -most, most, "a coordinate of desc.low", why));
        GW_TRY(gw_check_range(highs[i], lows[i], 2 * most, "a coordinate of desc.high", why));
    }
    return GW_OK;
}

static gw_status check_tile_cells(double cells, const gw_voxel_rules *rules, gw_message *why)
{
    if (cells < rules->radius) /* nearly all the work would be on margins */
        return GW_FAIL(why, GW_INVALID_ARGUMENT,
                       "desc.tile_cells is %g, less than the radius of %.3g cells", cells,
                       rules->radius);
    return gw_check_range(cells, GW_MESH_MIN_TILE_CELLS, GW_MESH_MAX_TILE_CELLS, "desc.tile_cells",
                          why);
}

gw_status gw_voxel_frame(const gw_mesh_desc *desc, const gw_checked_geometry *level,
                         gw_mesh_frame *frame, gw_voxel_rules *rules, gw_message *why)
{
    const bool own =
        desc->low.x == desc->high.x && desc->low.y == desc->high.y && desc->low.z == desc->high.z;
    if (own && !level->given.index_count)
        return GW_FAIL(why, GW_INVALID_ARGUMENT,
                       "the level has no faces, and desc does not give the world's corners");
    *frame = (gw_mesh_frame){.low = own ? level->low : desc->low,
                             .high = own ? level->high : desc->high,
                             .radius = desc->radius,
                             .height = desc->height,
                             .climb = desc->climb,
                             .least_cells = desc->least_cells,
                             .slope = desc->slope,
                             .cell = desc->cell,
                             .cell_height = desc->cell_height,
                             .edge_error = desc->edge_error,
                             .height_error = desc->height_error};
    GW_TRY(check_corners(frame->low, frame->high, why));
    GW_TRY(read_settings(frame, rules, why));
    /* Later tiles may have hills, so the world must not pass for a flat one. */
    frame->high.y = GW_MAX(frame->high.y, frame->low.y + frame->cell_height);
    /* Only edges that the agent can cross are open, and of those the nearest in height are joined.
     * So this need only be more than any step, with the errors on both sides. */
    const double step = (double)rules->climb + 4 * (double)rules->slope_rise;
    frame->join = GW_MIN(step + 2 * (double)rules->height_error, GW_MESH_MAX_COORDINATE);

    const int32_t usual =
        GW_MIN(GW_MAX(USUAL_TILE_CELLS, 8 * rules->margin), GW_MESH_MAX_TILE_CELLS);
    const double tile_cells = desc->tile_cells ? desc->tile_cells : (uint32_t)usual;
    GW_TRY(check_tile_cells(tile_cells, rules, why));
    const gw_status status = divide_world(frame, tile_cells, rules, why);
    return status != GW_OK && own ? gw_level_too_large(level, why) : status;
}

/* A stored frame may have been forged, so it must be what its settings would give. */
gw_status gw_voxel_rules_of(const gw_mesh_frame *frame, gw_voxel_rules *rules, gw_message *why)
{
    if (frame->cell == 0)
        return GW_FAIL(why, GW_INVALID_ARGUMENT, "the mesh did not come from gw_mesh_build");
    gw_mesh_frame again = *frame;
    const double tile_cells = floor(frame->tile_side * frame->unit / frame->cell + 0.5);
    if (read_settings(frame, rules, why) != GW_OK || !(frame->height > 0) ||
        check_corners(frame->low, frame->high, why) != GW_OK ||
        check_tile_cells(tile_cells, rules, why) != GW_OK ||
        divide_world(&again, tile_cells, rules, why) != GW_OK || again.unit != frame->unit ||
        again.tile_side != frame->tile_side || again.tiles_x != frame->tiles_x ||
        again.tiles_z != frame->tiles_z)
        return GW_FAIL(why, GW_BAD_FORMAT, "the mesh's settings for building are damaged");
    return GW_OK;
}

static GW_NOINLINE double margin_of(const gw_mesh_frame *frame)
{
    gw_voxel_rules rules;
    gw_message why;
    /* With a cell for rounding. */
    return gw_voxel_rules_of(frame, &rules, &why) == GW_OK
               ? (gw_voxel_reach(&rules) + 1) * frame->cell
               : 0;
}

double gw_tile_margin(const gw_mesh_frame *frame)
{
    const gw_float_mode mode = gw_float_mode_enter();
    const double margin = margin_of(frame);
    gw_float_mode_leave(mode);
    return margin;
}
