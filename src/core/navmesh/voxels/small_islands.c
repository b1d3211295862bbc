/* Drops small islands. One that leaves the tile is followed into the level about it, in wider and
 * wider boxes, so that each tile that it lies in comes to the same verdict. */
#include "core/navmesh/voxels/voxels.h"

#define FIRST_LOOK 8 /* cells each way */

typedef enum verdict {
    KEEP,
    DROP,
    UNKNOWN
} verdict;

/* Lists and marks a floor's island, as far as is needed to judge it. The floors are known in
 * `cells` and one further. One that an earlier flood marked is of an island that was kept. */
static verdict flood(gw_voxels *voxels, uint32_t seed, gw_xz_box cells, uint32_t *found,
                     uint32_t *count)
{
    const gw_voxel_rules *rules = voxels->soup->rules;
    gw_floor *floors = voxels->floors;
    gw_xz_box box = {gw_floor_cell(voxels, &floors[seed]), gw_floor_cell(voxels, &floors[seed])};
    verdict so_far = DROP;
    floors[seed].mark = seed;
    found[0] = seed;
    *count = 1;
    for (uint32_t i = 0; i < *count; i++) {
        const gw_floor *floor = &floors[found[i]];
        box = gw_xz_box_with(box, gw_floor_cell(voxels, floor));
        if (*count >= rules->least_cells ||
            GW_MAX(box.high.x - box.low.x, box.high.z - box.low.z) >= rules->island_side)
            return KEEP;
        if (!gw_floor_within(voxels, floor, cells)) {
            so_far = UNKNOWN;
            continue;
        }
        for (uint32_t way = 0; way < 4; way++) {
            gw_floor *next = &floors[floor->next[way]];
            if (next == floors || next->mark == seed)
                continue;
            if (next->mark && next->area)
                return KEEP;
            next->mark = seed;
            found[(*count)++] = floor->next[way];
        }
    }
    return so_far;
}

static gw_status look_further(const gw_voxels *voxels, const gw_floor *seed, int32_t reach,
                              verdict *judged)
{
    const gw_voxel_rules *rules = voxels->soup->rules;
    const gw_xz at = gw_floor_cell(voxels, seed);
    const gw_xz_box cells = gw_box_grown((gw_xz_box){at, at}, reach);
    gw_voxels wider;
    GW_TRY(gw_find_floors(&wider, voxels->soup, cells, gw_tiles_of_cells(rules, cells),
                          voxels->arena));
    uint32_t *found;
    GW_TAKE(found, rules->least_cells + 4, voxels->arena);
    uint32_t same = 1;
    while (!gw_xz_equal(gw_floor_cell(&wider, &wider.floors[same]), at) ||
           wider.spans.items[wider.floors[same].span].top != voxels->spans.items[seed->span].top)
        same++;
    uint32_t count;
    *judged = flood(&wider, same, gw_box_grown(cells, -1), found, &count);
    return GW_OK;
}

gw_status gw_drop_small_islands(gw_voxels *voxels, gw_xz_box cells)
{
    const gw_voxel_rules *rules = voxels->soup->rules;
    gw_floor *floors = voxels->floors;
    uint32_t *found;
    GW_TAKE(found, rules->least_cells + 4, voxels->arena);
    for (uint32_t i = 1; i < voxels->floor_count; i++) {
        /* An island's first floor in the tile has none before it. */
        const gw_floor *seed = &floors[i];
        const gw_xz at = gw_floor_cell(voxels, seed);
        if ((seed->next[GW_LOW_X] && at.x > cells.low.x) ||
            (seed->next[GW_LOW_Z] && at.z > cells.low.z) || !seed->area || seed->mark ||
            !gw_floor_within(voxels, seed, cells))
            continue;
        uint32_t count;
        verdict judged = flood(voxels, i, cells, found, &count);
        for (int32_t reach = FIRST_LOOK; judged == UNKNOWN; reach *= 2) {
            const size_t used = voxels->arena->used;
            GW_TRY(look_further(voxels, seed, GW_MIN(reach, rules->island_side), &judged));
            voxels->arena->used = used;
        }
        for (uint32_t k = 0; judged == DROP && k < count; k++)
            floors[found[k]].area = 0;
    }
    return GW_OK;
}
