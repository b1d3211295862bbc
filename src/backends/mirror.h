/* What a device holds of a grid, so that only edits need be sent. A map may be destroyed and
 * another made in its place, so the copy is trusted only when its fingerprint is the map's. */
#ifndef GW_BACKENDS_MIRROR_H
#define GW_BACKENDS_MIRROR_H

#include "core/map/map.h"
#include "core/path/move_profile.h"

/* All zeros mirrors nothing. */
typedef struct gw_mirror {
    const gw_map *map; /* only compared */
    uint32_t nodes;
    uint64_t revision, fingerprint;
    gw_buffer terrain;
} gw_mirror;

typedef struct gw_cell_edit {
    uint32_t node, terrain;
} gw_cell_edit;

static inline bool gw_mirror_is_current(const gw_mirror *mirror, const gw_map *map)
{
    return mirror->map == map && mirror->nodes == map->nodes &&
           mirror->fingerprint == gw_map_cells_fingerprint(map);
}

/* The most edits that gw_mirror_catch_up may list; 0 if it cannot succeed. */
size_t gw_mirror_lag(const gw_mirror *mirror, const gw_map *map);

/* Lists each cell that has changed, once. If it returns false, the mirror must be made afresh. */
bool gw_mirror_catch_up(gw_mirror *mirror, const gw_map *map, gw_cell_edit *edits, size_t *count);

/* Makes it afresh. On failure it mirrors nothing. */
gw_status gw_mirror_copy(gw_mirror *mirror, const gw_map *map, const gw_allocator *allocator,
                         gw_message *why);

/* A hash of all that decides what each cell costs a unit. It is never 0. */
static inline uint64_t gw_costs_hash(const gw_map *map, const gw_move_profile *profile)
{
    uint64_t name = gw_mix(map->fingerprint + profile->size);
    for (size_t terrain = 0; terrain < GW_TERRAINS && profile->costs != map->grid.costs; terrain++)
        name = gw_mix(name + profile->costs[terrain]);
    return name ? name : 1;
}

#endif
