/* Files the segments by cell. Apart from avoid_walls.c, so that a device's backend links only this.
 */
#include "core/crowd/avoid_job.h"
#include "core/map/map.h"
#include "core/simd/lanes.h"

#include "core/crowd/avoid_lattice_kernel.h"

/* For each segment. The files' cells grow until the entries fit. */
#define CELLS_EACH 2
#define ENTRIES_EACH 8

void gw_avoid_lay_out_files(avoid_ground *ground, size_t segments, gw_bump *bump)
{
    ground->file_starts = gw_bump_alloc(bump, CELLS_EACH * segments + 2, sizeof(uint32_t));
    ground->entries = gw_bump_alloc(bump, ENTRIES_EACH * segments, sizeof(uint32_t));
}

typedef struct cell_box {
    int32_t first[2], last[2];
} cell_box;

static cell_box box_of(const avoid_lattice *files, const gw_segment *segment)
{
    cell_box box;
    for (int axis = 0; axis < 2; axis++) {
        const int32_t a = avoid_cell_within(files, axis, segment->from[axis] - files->origin[axis]);
        const int32_t b = avoid_cell_within(files, axis, segment->to[axis] - files->origin[axis]);
        box.first[axis] = GW_MIN(a, b);
        box.last[axis] = GW_MAX(a, b);
    }
    return box;
}

static bool files_fit(const avoid_lattice *files, const gw_segment *segments, size_t count)
{
    if ((uint64_t)files->sides[0] * (uint64_t)files->sides[1] > CELLS_EACH * count)
        return false;
    uint64_t entries = 0;
    for (size_t i = 0; i < count; i++) {
        const cell_box box = box_of(files, &segments[i]);
        entries +=
            (uint64_t)(box.last[0] - box.first[0] + 1) * (uint64_t)(box.last[1] - box.first[1] + 1);
    }
    return entries <= ENTRIES_EACH * count;
}

static avoid_lattice choose_files(const gw_segment *segments, size_t count)
{
    avoid_lattice files = {.origin = {FLT_MAX, FLT_MAX}};
    float most[2] = {-FLT_MAX, -FLT_MAX};
    for (size_t i = 0; i < count; i++) {
        for (int axis = 0; axis < 2; axis++) {
            const float a = segments[i].from[axis];
            const float b = segments[i].to[axis];
            files.origin[axis] = lane_min(files.origin[axis], lane_min(a, b));
            most[axis] = lane_max(most[axis], lane_max(a, b));
        }
    }
    const float width = most[0] - files.origin[0];
    const float height = most[1] - files.origin[1];
    /* At most 2^14 cells a side, so that rounding moves nothing by more than a sliver of one. */
    files.cell = lane_max(lane_max(width, height) * 0x1p-14F, (float)GW_AVOID_MIN_RADIUS);
    for (;;) {
        files.per_cell = 1 / files.cell;
        files.sides[0] = (int32_t)(width * files.per_cell) + 1;
        files.sides[1] = (int32_t)(height * files.per_cell) + 1;
        if (files_fit(&files, segments, count))
            return files;
        files.cell *= 2;
    }
}

/* A counting sort. A cell's count, and then its cursor, is kept two entries and one entry on. */
static void file_segments(avoid_ground *ground, size_t count)
{
    const avoid_lattice *files = &ground->files;
    const size_t cells = (size_t)files->sides[0] * (size_t)files->sides[1];
    uint32_t *starts = ground->file_starts;
    memset(starts, 0, (cells + 2) * sizeof *starts);
    for (int placing = 0; placing < 2; placing++) {
        for (uint32_t i = 0; i < count; i++) {
            const cell_box box = box_of(files, &ground->segments[i]);
            for (int32_t y = box.first[1]; y <= box.last[1]; y++) {
                for (int32_t x = box.first[0]; x <= box.last[0]; x++) {
                    if (placing)
                        ground->entries[starts[y * files->sides[0] + x + 1]++] = i;
                    else
                        starts[y * files->sides[0] + x + 2]++;
                }
            }
        }
        for (size_t cell = 0; !placing && cell < cells; cell++)
            starts[cell + 2] += starts[cell + 1];
    }
}

void gw_avoid_survey(avoid_ground *ground, const gw_avoid_params *params)
{
    if (params->map) {
        const gw_grid *cells = ground->cells = &params->map->grid;
        ground->grid = (avoid_lattice){{params->map_origin[0], params->map_origin[1]},
                                       params->cell_size,
                                       1 / params->cell_size,
                                       {(int32_t)cells->width, (int32_t)cells->height}};
    }
    if (params->segment_count) {
        ground->segments = params->segments;
        ground->files = choose_files(params->segments, params->segment_count);
        file_segments(ground, params->segment_count);
    }
}
