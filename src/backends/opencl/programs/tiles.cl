/* A field by many work-groups, after the fast iterative method (Jeong and Whitaker 2008). In each
 * round, a launch, every tile that has news from a neighbour settles its own labels in local
 * memory. A tile reads only the borders that were shown in the last round, and writes its own for
 * the next, so no group waits for another or races with it.
 *
 * The host cannot ask how far the rounds have got, since later requests may already be queued. So
 * their number is fixed, and then one group floods on from whatever the last one changed. */
#include "backends/opencl/programs/frontier.cl"

/* A word of a border that no cell has. It holds these flags. */
#define BORDER_NEWS (BORDER_WORDS - 1)
#define BORDER_CHANGED 1U
#define HAS_GOAL 2U

/* A tile, with a border of its neighbours' cells. */
#define BORDERED (TILE_SIDE + 2)

GW_INLINE uint2 tiles_of(search s)
{
    return (uint2)(TILES_ALONG(s.map->width), TILES_ALONG(s.map->height));
}

GW_INLINE uint tile_at(search s, uint2 at)
{
    return at.y / TILE_SIDE * tiles_of(s).x + at.x / TILE_SIDE;
}

GW_INLINE uint2 corner_of(search s, uint tile)
{
    return (uint2)(tile % tiles_of(s).x, tile / tiles_of(s).x) * TILE_SIDE;
}

GW_INLINE int is_on_map(search s, uint2 at)
{
    return at.x < s.map->width && at.y < s.map->height;
}

/* Where a cell is among the borders: top, bottom, left and right. NO_NODE if on none. */
GW_INLINE uint border_place(search s, uint2 at)
{
    const uint2 in = at % TILE_SIDE;
    const uint first = tile_at(s, at) * BORDER_WORDS;
    return in.y == 0               ? first + in.x
           : in.y == TILE_SIDE - 1 ? first + TILE_SIDE + in.x
           : in.x == 0             ? first + 2 * TILE_SIDE + in.y
           : in.x == TILE_SIDE - 1 ? first + 3 * TILE_SIDE + in.y
                                   : NO_NODE;
}

/* The call's count is that of the goals. The borders are all 0. */
__kernel void seed_field(ARGUMENTS(search_call), SEARCH_ARGUMENTS, __global ulong *borders)
{
    const uint i = (uint)get_global_id(0);
    const arrays in = ARRAYS;
    const search s = FIELD_SEARCH(0);
    if (i >= given->call.count)
        return;
    const uint goal = AT(uint, in, SLOT_GOALS, i);
    if (!CELL_COST(cells[goal]))
        return;
    exchange(&labels[goal], label_for(s, 0, 0));
    const uint tile = tile_at(s, (uint2)(goal % given->width, goal / given->width));
    exchange(&borders[tile * BORDER_WORDS + BORDER_NEWS], HAS_GOAL);
}

GW_INLINE int has_news(search s, __global const ulong *borders, uint tile)
{
    int any = (borders[tile * BORDER_WORDS + BORDER_NEWS] & HAS_GOAL) != 0;
    for (uint direction = 0; direction < GW_DIRECTIONS; direction++) {
        const uint2 at =
            corner_of(s, tile) + (uint2)(gw_step_x(direction), gw_step_y(direction)) * TILE_SIDE;
        any |= is_on_map(s, at) &&
               borders[tile_at(s, at) * BORDER_WORDS + BORDER_NEWS] & BORDER_CHANGED;
    }
    return any;
}

/* Returns whether the cell at a place in the bordered tile has got cheaper. */
GW_INLINE int relax(search s, __local const uint *cells, __local ulong *costs, uint place)
{
    const uint steps = cells[place];
    ulong least = costs[place];
    for (uint direction = 0; direction < GW_DIRECTIONS; direction++) {
        const uint to = place + gw_step_y(direction) * BORDERED + gw_step_x(direction);
        if (steps >> direction & 1)
            least = min(least, costs[to] + step_cost(s, direction, cells[to]));
    }
    if (least == costs[place] || least > s.map->limit)
        return 0;
    costs[place] = least;
    return 1;
}

/* A group to a tile. */
__kernel void relax_tiles(ARGUMENTS(search_call), SEARCH_ARGUMENTS, __global const ulong *last,
                          __global ulong *next)
{
    __local ulong costs[BORDERED * BORDERED];
    __local uint steps[BORDERED * BORDERED];
    __local uint moved, changed;
    const search s = FIELD_SEARCH(0);
    const uint me = (uint)get_local_id(0);
    const uint members = (uint)get_local_size(0);
    const uint tile = (uint)get_group_id(0);
    if (!s.nodes)
        return;
    const uint2 corner = corner_of(s, tile);
    const uint2 whole = min((uint2)(given->width, given->height) - corner, (uint2)TILE_SIDE);
    const int active = has_news(s, last, tile);
    const uint2 size = active ? whole : (uint2)0; /* so an idle tile meets the same barriers */

    for (uint k = me; active && k < (size.x + 2) * (size.y + 2); k += members) {
        const uint2 in = (uint2)(k % (size.x + 2), k / (size.x + 2));
        const uint2 at = corner + in - 1;
        const uint node = at.y * given->width + at.x;
        if (is_on_map(s, at)) { /* no step leads to the others */
            steps[in.y * BORDERED + in.x] = cells[node];
            costs[in.y * BORDERED + in.x] =
                cost_in(s, tile_at(s, at) == tile ? labels[node] : last[border_place(s, at)]);
        }
    }
    if (me == 0) {
        moved = (uint)active;
        changed = last[tile * BORDER_WORDS + BORDER_NEWS] & HAS_GOAL ? BORDER_CHANGED : 0;
    }

    /* Cells of one colour, a corner of each 2 by 2, are not neighbours. */
    const uint2 blocks = (size + 1) / 2;
    for (;;) {
        barrier(EVERYONE);
        const uint again = moved;
        barrier(CLK_LOCAL_MEM_FENCE);
        if (!again)
            break;
        if (me == 0)
            moved = 0;
        for (uint colour = 0; colour < 4; colour++) {
            barrier(CLK_LOCAL_MEM_FENCE);
            int any = 0;
            for (uint k = me; k < blocks.x * blocks.y; k += members) {
                const uint2 in =
                    2 * (uint2)(k % blocks.x, k / blocks.x) + (uint2)(colour % 2, colour / 2);
                if (in.x < size.x && in.y < size.y)
                    any |= relax(s, steps, costs, (in.y + 1) * BORDERED + in.x + 1);
            }
            if (any)
                atomic_or(&moved, 1U);
        }
    }

    for (uint k = me; k < size.x * size.y; k += members) {
        const uint2 in = (uint2)(k % size.x, k / size.x);
        const uint node = (corner.y + in.y) * given->width + corner.x + in.x;
        const ulong cost = costs[(in.y + 1) * BORDERED + in.x + 1];
        const uint on_border = border_place(s, corner + in);
        if (cost < cost_at(s, node)) {
            labels[node] = label_for(s, cost, 0);
            if (on_border != NO_NODE)
                atomic_or(&changed, BORDER_CHANGED);
        }
        if (on_border != NO_NODE)
            next[on_border] = labels[node];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (me == 0)
        next[tile * BORDER_WORDS + BORDER_NEWS] = changed;
}

/* One group. Only a step out of a border that has just changed can still lower a cost. */
__kernel void finish_field(ARGUMENTS(search_call), SEARCH_ARGUMENTS, __global const ulong *borders)
{
    __local counters shared;
    const search s = FIELD_SEARCH(&shared);
    __global uint *far_list = begin(s);
    for (uint tile = (uint)get_local_id(0); tile < tiles_of(s).x * tiles_of(s).y;
         tile += (uint)get_local_size(0)) {
        const uint count = borders[tile * BORDER_WORDS + BORDER_NEWS] ? TILE_SIDE * TILE_SIDE : 0;
        for (uint k = 0; k < count; k++) {
            const uint2 at = corner_of(s, tile) + (uint2)(k % TILE_SIDE, k / TILE_SIDE);
            const uint node = at.y * given->width + at.x;
            if (is_on_map(s, at) && border_place(s, at) != NO_NODE && cost_at(s, node) != UNSEEN) {
                labels[node] |= IN_FAR | IMPROVED;
                append(s, far_list, &shared.far_count, node);
            }
        }
    }
    flood(s);
}
