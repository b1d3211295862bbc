/* The classes of square and hexagonal grids, and their index of open neighbours and bit rows. */
#include "core/map/map.h"

#include "core/base/message.h"

static uint64_t runs_in(const gw_bit_rows *rows)
{
    return (uint64_t)rows->pitch * (rows->last / 64 + 1);
}

void gw_bit_rows_lay_out(gw_bit_rows *rows, uint32_t width, uint32_t height, gw_bump *bump)
{
    for (uint32_t direction = 0; direction < 4; direction++) {
        gw_bit_rows *one = &rows[direction];
        /* Never a power of two, which would put all the runs of a line in one cache set. */
        one->pitch = (direction & 1 ? width : height) | 4;
        one->last = (direction & 1 ? height : width) - 1;
        one->runs = gw_bump_alloc(bump, runs_in(one), sizeof *one->runs);
    }
}

/* The step off the end of each line is never set, and so stays blocked. */
void gw_bit_rows_clear(const gw_bit_rows *rows)
{
    for (uint32_t direction = 0; direction < 4; direction++)
        for (uint64_t i = 0; i < runs_in(&rows[direction]); i++)
            rows[direction].runs[i] = (gw_bit_run){UINT64_MAX, 0};
}

void gw_bit_rows_copy(const gw_bit_rows *to, const gw_bit_rows *from)
{
    for (uint32_t direction = 0; direction < 4; direction++)
        memcpy(to[direction].runs, from[direction].runs,
               (size_t)runs_in(&from[direction]) * sizeof(gw_bit_run));
}

static void lay_out_neighbours(gw_map *map, gw_bump *bump)
{
    gw_grid *grid = &map->grid;
    grid->around = gw_bump_alloc(bump, map->nodes, 1);
    gw_bit_rows_lay_out(grid->rows, grid->width, grid->height, bump);
}

GW_NOINLINE void gw_grid_mark(gw_grid *grid, uint32_t x, uint32_t y, bool seam)
{
    const uint32_t node = y * grid->width + x;
    const bool open = gw_grid_is_open(grid, node);
    const uint32_t around = grid->around[node];
    GW_UNROLL
    for (uint32_t direction = 0; direction < 4; direction++) {
        const bool may_turn = open || (grid->joins_corners && around >> gw_opposite(direction) & 1);
        gw_bit_rows_set(grid->rows, direction, x, y, open,
                        seam || (may_turn && gw_forced_turns(around, direction)));
    }
}

/* The diagonal neighbours in a set whose two sides are not. */
GW_INLINE uint32_t count_pinches(uint32_t around)
{
    const uint32_t set = (gw_diagonals_within(~around & GW_STRAIGHT_SET) & around) >> 4;
    return set - set / 2 - set / 4 - set / 8;
}

/* A column of cells at a time, as bytes that a compiler can take in vectors: each row is looked up
 * once, and kept while it is one of the three that a cell sees. */
static void derive_around(gw_grid *grid)
{
    enum {
        COLUMN = 1024
    };
    for (uint32_t left = 0; left < grid->width; left += COLUMN) {
        const size_t width = GW_MIN(COLUMN, grid->width - left);
        const size_t first = left == 0; /* of the cells kept, which begin one to the left */
        const size_t end = width + 1 + (left + width < grid->width);
        uint8_t open[3][COLUMN + 2] = {{0}};
        for (size_t y = 0; y <= grid->height; y++) {
            const size_t start = y * grid->width + left;
            uint8_t *newest = open[(y + 1) % 3];
            if (y == grid->height)
                memset(newest, 0, end);
            else
                for (size_t i = first; i < end; i++)
                    newest[i] = grid->costs[grid->terrain[start + i - 1]] ? 0xFF : 0;
            if (y == 0)
                continue;
            const uint8_t *const rows[] = {open[(y + 2) % 3], open[y % 3], newest};
            uint8_t *restrict around = grid->around + start - grid->width;
            for (size_t i = 0; i < width; i++) {
                uint8_t set = 0;
                GW_UNROLL
                for (uint32_t direction = 0; direction < GW_DIRECTIONS; direction++)
                    set |=
                        (uint8_t)(rows[gw_step_y(direction) + 1][i + (gw_step_x(direction) + 1)] &
                                  1U << direction);
                around[i] = set;
            }
        }
    }
}

/* Calls `visit` for each open cell that has a wall or the edge beside it. */
GW_INLINE void along_walls(gw_grid *grid, void (*visit)(gw_grid *grid, uint32_t x, uint32_t y))
{
    for (uint32_t y = 0; y < grid->height; y++) {
        const uint8_t *around = grid->around + (size_t)y * grid->width;
        for (uint32_t left = 0; left < grid->width; left += 8) {
            if (left + 8 <= grid->width && gw_load_le64(around + left) + 1 <= 1)
                continue; /* all open, or all walls */
            for (uint32_t x = left; x < GW_MIN(left + 8, grid->width); x++)
                if (around[x] != 0xFF && gw_grid_is_open(grid, y * grid->width + x))
                    visit(grid, x, y);
        }
    }
}

/* Flips the first step of each run of open cells, and the one that leaves it. */
GW_INLINE void flip_ends(gw_grid *grid, uint32_t x, uint32_t y)
{
    const uint64_t walls = ~(uint32_t)grid->around[y * grid->width + x];
    GW_UNROLL
    for (uint32_t direction = 0; direction < 4; direction++) {
        const gw_bit_rows *rows = &grid->rows[direction];
        gw_bit_run *line = rows->runs + gw_bit_line(direction, x, y);
        const uint32_t leaves = gw_bit_offset(grid->rows, direction, x, y);
        const uint32_t enters = leaves - (leaves > 0);
        line[enters / 64 * rows->pitch].stops ^= (walls >> gw_opposite(direction) & 1)
                                                 << enters % 64;
        line[leaves / 64 * rows->pitch].stops ^= (walls >> direction & 1) << leaves % 64;
    }
}

/* Opens the steps between each two that were flipped in cleared rows. */
static void fill_between_ends(const gw_bit_rows *rows)
{
    for (size_t i = 0; i < runs_in(rows); i++) {
        uint64_t open = ~rows->runs[i].stops;
        if (i >= rows->pitch)
            open ^= ~rows->runs[i - rows->pitch].stops >> 63;
        for (int reach = 1; reach < 64; reach *= 2)
            open ^= open << reach;
        rows->runs[i].stops = ~open;
    }
}

GW_INLINE void mark_turns(gw_grid *grid, uint32_t x, uint32_t y)
{
    const uint32_t around = grid->around[y * grid->width + x];
    GW_UNROLL
    for (uint32_t direction = 0; direction < 4; direction++)
        if (gw_forced_turns(around, direction))
            gw_bit_rows_set(grid->rows, direction, x, y, true, true);
    const uint32_t pinches = count_pinches(around);
    grid->pinches += pinches;
    for (uint32_t direction = 0; pinches && grid->joins_corners && direction < 4; direction++)
        if (gw_grid_contains(grid, x + gw_step_x(direction), y + gw_step_y(direction)))
            gw_grid_mark(grid, x + gw_step_x(direction), y + gw_step_y(direction), false);
}

/* Passes over the cheapest costs while their cells are few. */
static void find_usual_cost(gw_grid *grid)
{
    enum {
        FEW_CELLS = 128,
        FEW_COSTS = 4
    };
    grid->usual_cost = grid->least_cost;
    grid->savings = 0;
    for (int pass = 0; pass < FEW_COSTS && grid->usual_cost < grid->most_cost; pass++) {
        uint32_t cells = 0;
        uint32_t next = grid->most_cost;
        for (int terrain = 0; terrain < GW_TERRAINS; terrain++) {
            const uint32_t cost = grid->terrain_counts[terrain] ? grid->costs[terrain] : 0;
            cells += cost - 1 < grid->usual_cost ? grid->terrain_counts[terrain] : 0;
            next = GW_MIN(next, cost > grid->usual_cost ? cost : UINT32_MAX);
        }
        if (cells > FEW_CELLS)
            return;
        grid->savings += (uint64_t)cells * (next - grid->usual_cost) * GW_COST_DIAGONAL;
        grid->usual_cost = next;
    }
}

void gw_grid_note_costs(gw_map *map)
{
    gw_grid *grid = &map->grid;
    uint32_t present = 0;
    for (uint32_t terrain = 0; terrain < GW_TERRAINS; terrain++)
        if (grid->terrain_counts[terrain])
            grid->present[present++] = (uint8_t)terrain;
    grid->present_count = present;
    grid->total_cost = gw_grid_cost_range(grid, grid->costs, &grid->least_cost, &grid->most_cost);
    find_usual_cost(grid);
    uint32_t open_cells = 0;
    for (int terrain = 0; terrain < GW_TERRAINS; terrain++)
        open_cells += grid->costs[terrain] ? grid->terrain_counts[terrain] : 0;
    grid->open_cells = open_cells;
}

static void build_neighbours(gw_map *map)
{
    gw_grid *grid = &map->grid;
    gw_bit_rows_clear(grid->rows);
    derive_around(grid);
    along_walls(grid, flip_ends);
    for (uint32_t direction = 0; direction < 4; direction++)
        fill_between_ends(&grid->rows[direction]);
    grid->pinches = 0;
    along_walls(grid, mark_turns);
    grid->pinches /= 2; /* each was seen from both sides */
    gw_grid_note_costs(map);
}

static void repair_cell(gw_map *map, uint32_t node)
{
    gw_grid *grid = &map->grid;
    const uint32_t x = node % grid->width;
    const uint32_t y = node / grid->width;
    const uint32_t open = gw_grid_is_open(grid, node);
    for (uint32_t direction = 0; direction < GW_DIRECTIONS; direction++) {
        const uint32_t other_x = x + gw_step_x(direction);
        const uint32_t other_y = y + gw_step_y(direction);
        if (!gw_grid_contains(grid, other_x, other_y))
            continue;
        uint8_t *around = &grid->around[other_y * grid->width + other_x];
        const uint32_t back = gw_opposite(direction);
        if (((uint32_t)*around >> back & 1U) == open)
            return; /* one terrain has replaced another; the walls are as they were */
        *around ^= (uint8_t)(1U << back);
        gw_grid_mark(grid, other_x, other_y, false);
    }
    gw_grid_mark(grid, x, y, false);
    const uint32_t if_open = count_pinches(grid->around[node]);
    const uint32_t if_wall = count_pinches(~(uint32_t)grid->around[node]);
    grid->pinches += open ? if_open - if_wall : if_wall - if_open;
}

static const gw_derived_index neighbours = {lay_out_neighbours, build_neighbours, repair_cell,
                                            gw_grid_note_costs};

uint64_t gw_grid_cost_range(const gw_grid *grid, const uint32_t *costs, uint32_t *least_cost,
                            uint32_t *most_cost)
{
    uint32_t least = UINT32_MAX;
    uint32_t most = 0;
    uint64_t total = 0;
    for (uint32_t i = 0; i < grid->present_count; i++) {
        const uint8_t terrain = grid->present[i];
        const uint32_t cost = costs[terrain];
        least = GW_MIN(least, cost - 1); /* a wall wraps round to the largest */
        most = GW_MAX(most, cost);
        total += (uint64_t)cost * grid->terrain_counts[terrain];
    }
    *least_cost = most ? least + 1 : 1;
    *most_cost = most ? most : 1;
    return total;
}

gw_status gw_check_grid_size(uint32_t width, uint32_t height, gw_message *why)
{
    if (!width || !height)
        return GW_FAIL(why, GW_INVALID_ARGUMENT,
                       "the grid's width is %u and its height %u; neither may be 0", width, height);
    if (width > GW_MAX_GRID_SIDE || height > GW_MAX_GRID_SIDE ||
        (uint64_t)width * height > GW_MAX_GRID_CELLS)
        return GW_FAIL(why, GW_LIMIT_EXCEEDED,
                       "the grid's width is %u and its height %u; the limits are %u a side and %u "
                       "cells",
                       width, height, GW_MAX_GRID_SIDE, GW_MAX_GRID_CELLS);
    return GW_OK;
}

gw_status gw_check_costs(const uint32_t *costs, const char *name, gw_message *why)
{
    for (int terrain = 0; costs && terrain < GW_TERRAINS; terrain++)
        if (costs[terrain] > GW_MAX_TERRAIN_COST)
            return GW_FAIL(why, GW_LIMIT_EXCEEDED, "%s[%d] is %u; the limit is %d", name, terrain,
                           costs[terrain], GW_MAX_TERRAIN_COST);
    return GW_OK;
}

static uint32_t lay_out_cells(gw_map *map, gw_bump *bump)
{
    map->grid.terrain = gw_bump_alloc(bump, map->nodes, 1);
    return map->nodes;
}

static gw_status finish_grid(gw_map *map, gw_message *why)
{
    gw_grid *grid = &map->grid;
    GW_TRY(gw_check_costs(grid->costs, "costs", why));
    uint64_t print = gw_mix(gw_mix((uint64_t)grid->width << 32 | grid->height) + map->kind);
    for (uint32_t terrain = 0; terrain < GW_TERRAINS; terrain++)
        print = gw_mix(print + grid->costs[terrain]);
    /* Nothing asks which contents a unit's map has, only whether they have changed. */
    for (uint32_t node = 0; node < map->nodes && !map->unit; node++)
        print += gw_cell_hash(node, grid->terrain[node]);
    for (uint32_t node = 0; node < map->nodes; node += 8) {
        const uint8_t *cells = grid->terrain + node;
        if (node + 8 <= map->nodes &&
            gw_load_le64(cells) == cells[0] * UINT64_C(0x0101010101010101))
            grid->terrain_counts[cells[0]] += 8;
        else
            for (uint32_t i = 0; i < GW_MIN(8, map->nodes - node); i++)
                grid->terrain_counts[cells[i]]++;
    }
    map->fingerprint = print;
    return GW_OK;
}

static const gw_derived_index *const grid_indexes[] = {&neighbours, &gw_terrain_derived,
                                                       &gw_regions_index, NULL};

static const gw_map_class square_class = {.kind = GW_MAP_GRID,
                                          .name = "grid",
                                          .size = sizeof(gw_map),
                                          .accepts = GW_ACCEPTS_TERRAINS | GW_ACCEPTS_SMOOTH |
                                                     GW_ACCEPTS_PARTIAL | GW_ACCEPTS_MOVES |
                                                     GW_ACCEPTS_AGENT_SIZE,
                                          .lay_out = lay_out_cells,
                                          .finish = finish_grid,
                                          .indexes = grid_indexes};

static const gw_map_class hex_class = {.kind = GW_MAP_HEX,
                                       .name = "grid",
                                       .size = sizeof(gw_map),
                                       .accepts = GW_ACCEPTS_TERRAINS | GW_ACCEPTS_SMOOTH |
                                                  GW_ACCEPTS_PARTIAL,
                                       .lay_out = lay_out_cells,
                                       .finish = finish_grid,
                                       .indexes = grid_indexes};

gw_status gw_map_start_grid(const gw_allocator *allocator, uint32_t kind, uint32_t width,
                            uint32_t height, gw_map **made, gw_message *why)
{
    GW_TRY(gw_check_grid_size(width, height, why));
    const bool hex = kind == GW_MAP_HEX;
    gw_map blank = {.type = hex ? &hex_class : &square_class,
                    .allocator = *allocator,
                    .nodes = width * height,
                    .grid = {.width = width, .height = height, .hex = hex}};
    return gw_map_start(&blank, made, why);
}

void gw_map_edit_cell(gw_map *map, uint32_t x, uint32_t y, uint8_t terrain)
{
    gw_grid *grid = &map->grid;
    GW_ASSERT(gw_grid_contains(grid, x, y));
    const uint32_t node = y * grid->width + x;
    const uint8_t old = grid->terrain[node];
    if (terrain == old)
        return;
    grid->terrain[node] = terrain;
    GW_ASSERT(grid->terrain_counts[old]);
    grid->terrain_counts[old]--;
    grid->terrain_counts[terrain]++;
    gw_map_record_edit(map, node, gw_cell_hash(node, terrain) - gw_cell_hash(node, old));
}
