/* Grids on the card. The kernel knows only a byte of cost for each cell, so the host works a unit's
 * own costs and size into those. */
#include "backends/fpga/card.h"

static uint32_t cost_at(const gw_move_profile *profile, uint32_t x, uint32_t y)
{
    return gw_profile_square_cost(profile, x, y, profile->size);
}

/* The grid itself; or this map as it was before an edit; or the one that was used longest ago.
 * NULL if runs are reading them all. */
static gw_card_grid *place_for(gw_card *card, const gw_map *map, uint64_t name)
{
    gw_card_grid *earlier = NULL;
    gw_card_grid *oldest = NULL;
    for (gw_card_grid *grid = card->grids; grid < card->grids + GW_CARD_GRIDS; grid++) {
        if (grid->name == name)
            return grid;
        if (grid->readers)
            continue;
        if (grid->map == map && grid->revision != map->journal.edits &&
            (!earlier || grid->used > earlier->used))
            earlier = grid;
        if (!oldest || grid->used < oldest->used)
            oldest = grid;
    }
    return earlier ? earlier : oldest;
}

/* Rows of blocks that differ are sent in runs. */
static gw_status rewrite(gw_card *card, gw_card_grid *grid, const gw_map *map,
                         const gw_move_profile *profile, gw_message *why)
{
    const size_t across = (map->grid.width + 1) / 2;
    const size_t row_bytes = across * sizeof(uint32_t);
    uint32_t *block = grid->blocks.host;
    size_t unsent = 0;
    size_t at = 0;
    for (uint32_t y = 0; y < map->grid.height; y += 2, at += row_bytes) {
        bool differs = at + row_bytes > grid->bytes;
        for (uint32_t x = 0; x < map->grid.width; x += 2, block++) {
            const uint32_t costs = cost_at(profile, x, y) | cost_at(profile, x + 1, y) << 8 |
                                   cost_at(profile, x, y + 1) << 16 |
                                   cost_at(profile, x + 1, y + 1) << 24;
            differs = differs || *block != costs;
            *block = costs;
        }
        if (!differs) {
            GW_TRY(gw_card_send(card, &grid->blocks, unsent, at - unsent, why));
            unsent = at + row_bytes;
        }
    }
    grid->bytes = at;
    return gw_card_send(card, &grid->blocks, unsent, at - unsent, why);
}

gw_status gw_card_grid_for(gw_card *card, const gw_map *map, const gw_move_profile *profile,
                           gw_card_grid **found, gw_message *why)
{
    const uint64_t name = gw_costs_hash(map, profile);
    gw_card_grid *grid = place_for(card, map, name);
    if (!grid)
        return GW_PENDING;
    if (grid->name != name) {
        const size_t bytes =
            (size_t)((map->grid.width + 1) / 2) * ((map->grid.height + 1) / 2) * sizeof(uint32_t);
        if (bytes > grid->blocks.bytes)
            grid->bytes = 0;
        grid->name = 0;
        GW_TRY(gw_card_reserve(card, &grid->blocks, card->units[KERNEL_ASTAR], ASTAR_blocks, bytes,
                               why));
        GW_TRY(rewrite(card, grid, map, profile, why));
    }
    grid->name = name;
    grid->map = map;
    grid->revision = map->journal.edits;
    grid->used = ++card->grid_uses;
    *found = grid;
    return GW_OK;
}
