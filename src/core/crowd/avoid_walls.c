/* core/crowd/avoid_walls_kernel.h, on a map and the caller's segments. */
#include "core/crowd/avoid_job.h"
#include "core/map/map.h"
#include "core/simd/lanes.h"

static int avoid_is_open(const avoid_ground *ground, int32_t x, int32_t y)
{
    return gw_grid_is_open(ground->cells, (uint32_t)(y * ground->grid.sides[0] + x));
}

static uint32_t avoid_file_start(const avoid_ground *ground, int32_t cell)
{
    return ground->file_starts[cell];
}

static uint32_t avoid_filed(const avoid_ground *ground, uint32_t entry, float *ends)
{
    const gw_segment *segment = &ground->segments[ground->entries[entry]];
    memcpy(ends, segment->from, sizeof segment->from);
    memcpy(ends + 2, segment->to, sizeof segment->to);
    return segment->layers;
}

#include "core/crowd/avoid_walls_kernel.h"

void gw_avoid_look_at_walls(const avoid_ground *ground, const gw_avoid_body *body, float look,
                            avoid_walls *walls)
{
    const avoid_disc disc = {body->x, body->y, body->radius, look, body->layers};
    if (ground->surface)
        ground->surface->look_at_walls(ground->surface->user, body, look, walls);
    else
        avoid_look_at_walls(ground, &disc, walls);
}
