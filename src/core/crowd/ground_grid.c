/* The copy of a grid, and its geometry. */
#include "core/crowd/ground_grid.h"

#include "core/map/map.h"
#include "core/runtime/context.h"

#define LOOK_AHEAD 24 /* cells, besides twice the unit's size */
#define CUT_AHEAD 64  /* cells */
#define SAMPLES 4     /* along a radius */
#define NUDGES 16

void gw_grid_ground_begin_copy(gw_ground *ground)
{
    const gw_links *theirs = &ground->live->links;
    const gw_links *ours = &ground->map->links;
    gw_message unread; /* there is room for them */
    memcpy(ground->draft, ground->live->grid.terrain, ground->nodes);
    ground->seen = ground->live->fingerprint;
    if (ours->fingerprint == theirs->fingerprint)
        return;
    for (uint32_t k = ours->count; k-- > 0;) {
        const gw_edge link = ours->forward[k];
        if (!gw_links_find(theirs, link.from, link.to))
            gw_map_edit_link(ground->map, (gw_edge){link.from, .to = link.to}, &unread);
    }
    for (uint32_t k = 0; k < theirs->count; k++)
        gw_map_edit_link(ground->map, theirs->forward[k], &unread);
}

/* The cell that a coordinate lies in, from -1 to `side`. */
static int32_t cell_at(float coordinate, uint32_t side)
{
    return coordinate >= 0 ? (int32_t)GW_MIN(coordinate, (float)side) : -1;
}

void gw_grid_ground_stamp(gw_ground *ground, gw_flat at, float radius)
{
    const gw_grid *grid = &ground->map->grid;
    uint32_t wall = 0;
    while (wall < GW_TERRAINS && grid->costs[wall])
        wall++;
    const gw_flat centre = gw_grid_ground_in_cells(ground, at);
    const float reach = radius * ground->per_cell;
    for (int32_t y = cell_at(centre.y - reach, grid->height);
         wall < GW_TERRAINS && y <= cell_at(centre.y + reach, grid->height); y++) {
        for (int32_t x = cell_at(centre.x - reach, grid->width);
             x <= cell_at(centre.x + reach, grid->width); x++) {
            const gw_flat middle = {(float)x + 0.5F, (float)y + 0.5F};
            const bool under =
                flat_distance(middle, centre) <= reach ||
                (x == cell_at(centre.x, grid->width) && y == cell_at(centre.y, grid->height));
            if (under && gw_grid_contains(grid, (uint32_t)x, (uint32_t)y))
                ground->draft[(uint32_t)y * grid->width + (uint32_t)x] = (uint8_t)wall;
        }
    }
}

void gw_grid_ground_end_copy(gw_context *context, gw_ground *ground)
{
    const gw_grid *grid = &ground->map->grid;
    for (uint32_t y = 0; y < grid->height; y++) {
        const size_t row = (size_t)y * grid->width;
        if (memcmp(&ground->draft[row], &grid->terrain[row], grid->width) != 0)
            gw_map_set_cells(context, ground->map, 0, y, grid->width, 1, &ground->draft[row], 0);
    }
    gw_map_commit(context, ground->map);
    ground->least_cost = grid->least_cost;
}

uint32_t gw_grid_ground_next_difference(const gw_ground *ground, uint32_t node, uint32_t *value)
{
    if (!ground->map || ground->map->fingerprint == ground->live->fingerprint)
        return GW_NO_NODE;
    const uint8_t *ours = ground->map->grid.terrain;
    while (node < ground->nodes && ours[node] == ground->live->grid.terrain[node])
        node++;
    if (node == ground->nodes)
        return GW_NO_NODE;
    *value = ours[node];
    return node;
}

gw_site gw_grid_ground_site(const gw_ground *ground, uint32_t size, uint32_t node)
{
    const uint32_t row = node / ground->map->grid.width;
    const uint32_t column = node - row * ground->map->grid.width;
    const float half = (float)size * 0.5F;
    return (gw_site){flat_along(ground->origin, (gw_flat){(float)column + half, (float)row + half},
                                ground->cell),
                     0};
}

static bool is_floor(const gw_grid *grid, uint32_t x, uint32_t y)
{
    return gw_grid_contains(grid, x, y) && gw_grid_is_open(grid, y * grid->width + x);
}

static bool fits_at(const gw_grid *grid, uint32_t size, uint32_t x, uint32_t y)
{
    if (!gw_grid_contains(grid, x, y) || !gw_grid_contains(grid, x + size - 1, y + size - 1))
        return false;
    for (uint32_t row = y; row < y + size; row++)
        for (uint32_t column = x; column < x + size; column++)
            if (!gw_grid_is_open(grid, row * grid->width + column))
                return false;
    return true;
}

static bool meets_wall(const gw_ground *ground, gw_flat at, float radius)
{
    const gw_grid *grid = &ground->live->grid;
    const gw_flat centre = gw_grid_ground_in_cells(ground, at);
    const float whole = radius * ground->per_cell;
    const float reach = GW_MAX(whole - GW_TOUCH, whole * 0.5F);
    if (!gw_grid_contains(grid, (uint32_t)cell_at(centre.x, grid->width),
                          (uint32_t)cell_at(centre.y, grid->height)))
        return true;
    const int32_t west = cell_at(centre.x - reach, grid->width);
    const int32_t east = cell_at(centre.x + reach, grid->width);
    const int32_t north = cell_at(centre.y - reach, grid->height);
    const int32_t south = cell_at(centre.y + reach, grid->height);
    for (int32_t y = north; y <= south; y++) {
        for (int32_t x = west; x <= east; x++) {
            if (is_floor(grid, (uint32_t)x, (uint32_t)y))
                continue;
            const gw_flat off = {fabsf(centre.x - (float)x - 0.5F) - 0.5F,
                                 fabsf(centre.y - (float)y - 0.5F) - 0.5F};
            if (flat_length((gw_flat){GW_MAX(off.x, 0), GW_MAX(off.y, 0)}) < reach)
                return true;
        }
    }
    return false;
}

static bool is_in_wall(const gw_ground *ground, gw_stand stand)
{
    return meets_wall(ground, stand.at, stand.radius);
}

static bool has_room(const gw_ground *ground, gw_stand stand, gw_flat at)
{
    return !meets_wall(ground, at, stand.radius);
}

static float floor_share(const gw_ground *ground, gw_site middle, float radius)
{
    const gw_flat at = middle.at;
    const gw_grid *grid = &ground->map->grid;
    uint32_t tried = 1;
    uint32_t open = 1;
    for (int y = -SAMPLES; y <= SAMPLES; y++) {
        for (int x = -SAMPLES; x <= SAMPLES; x++) {
            if (x * x + y * y > SAMPLES * SAMPLES)
                continue;
            const gw_flat point = gw_grid_ground_in_cells(
                ground, flat_along(at, (gw_flat){(float)x, (float)y}, radius / SAMPLES));
            tried++;
            open += is_floor(grid, (uint32_t)cell_at(point.x, grid->width),
                             (uint32_t)cell_at(point.y, grid->height));
        }
    }
    return (float)open / (float)tried;
}

static uint32_t node_at(const gw_ground *ground, gw_stand stand)
{
    const gw_grid *grid = &ground->map->grid;
    const float back = (float)(stand.size - 1) * 0.5F;
    const gw_flat at = flat_minus(gw_grid_ground_in_cells(ground, stand.at), (gw_flat){back, back});
    const int32_t x = cell_at(at.x, grid->width);
    const int32_t y = cell_at(at.y, grid->height);
    const int32_t east = at.x - (float)x < 0.5F ? -1 : 1;
    const int32_t south = at.y - (float)y < 0.5F ? -1 : 1;
    for (int32_t k = 0; k < 4; k++) {
        const uint32_t column = (uint32_t)(x + (k & 1) * east);
        const uint32_t row = (uint32_t)(y + (k >> 1) * south);
        if (fits_at(grid, stand.size, column, row))
            return row * grid->width + column;
    }
    return GW_NO_NODE;
}

static gw_stand locate(const gw_ground *ground, gw_stand stand)
{
    const uint32_t node = node_at(ground, stand);
    if (node != GW_NO_NODE)
        stand = gw_stand_at(stand, gw_grid_ground_site(ground, stand.size, node));
    stand.node = node;
    return stand;
}

/* Whether so many cells from `node` surely all have one terrain. It takes no loop, whose length
 * would be mispredicted. */
static bool are_all(const gw_ground *ground, const gw_grid *grid, uint32_t node, uint32_t count,
                    uint8_t terrain)
{
    if (count > 8 || node + 8 > ground->nodes)
        return false;
    const uint64_t others = gw_load_le64(&grid->terrain[node]) ^ terrain * (UINT64_MAX / 0xFF);
    return !(others << (64 - 8 * count));
}

/* Sweeps a square, `half` cells each way from its middle, a row of cells at a time. */
static bool is_clear(const gw_ground *ground, const gw_grid *grid, gw_flat from, gw_flat to,
                     float half, uint32_t most)
{
    const gw_flat a = gw_grid_ground_in_cells(ground, from.y < to.y ? from : to);
    const gw_flat b = gw_grid_ground_in_cells(ground, from.y < to.y ? to : from);
    const float west = GW_MIN(a.x, b.x);
    const float east = GW_MAX(a.x, b.x);
    if (!(west >= half && a.y >= half && east + half < (float)grid->width &&
          b.y + half < (float)grid->height))
        return false;
    const bool level = b.y - a.y < GW_TOUCH;
    const float slope = level ? 0 : (b.x - a.x) / (b.y - a.y);
    const float below = slope < 0 ? 1 + half : -half;
    const float above = slope < 0 ? -half : 1 + half;
    const float from_west = level ? west : a.x;
    const float from_east = level ? east : a.x;
    const uint8_t passed = grid->terrain[(uint32_t)a.y * grid->width + (uint32_t)a.x];
    if (grid->costs[passed] - 1 >= most)
        return false;
    for (uint32_t y = (uint32_t)(a.y - half); y <= (uint32_t)(b.y + half); y++) {
        const float least =
            GW_MIN(GW_MAX(from_west + ((float)y + below - a.y) * slope, west), east);
        const float greatest =
            GW_MAX(GW_MIN(from_east + ((float)y + above - a.y) * slope, east), west);
        const uint32_t first = y * grid->width + (uint32_t)(least - half);
        const uint32_t last = y * grid->width + (uint32_t)(greatest + half);
        if (are_all(ground, grid, first, last - first + 1, passed))
            continue;
        for (uint32_t node = first; node <= last; node++)
            if (grid->costs[grid->terrain[node]] - 1 >= most)
                return false;
    }
    return true;
}

static bool sees(const gw_ground *ground, gw_stand stand, gw_site to, uint32_t most)
{
    const float whole = stand.radius * ground->per_cell;
    const float least = (float)(stand.size - 1) * 0.5F + GW_MIN(GW_TOUCH, whole * 0.5F);
    return is_clear(ground, &ground->map->grid, stand.at, to.at,
                    GW_MAX(whole - 4 * GW_TOUCH, least), most);
}

static bool is_walled_off(const gw_ground *ground, gw_stand stand, gw_site to)
{
    return !is_clear(ground, &ground->live->grid, stand.at, to.at, 0, GW_MAX_TERRAIN_COST);
}

/* About the square inside the disc, but one that passes no gap too narrow for the unit. */
static bool can_head_for(const gw_ground *ground, gw_stand stand, gw_site site)
{
    gw_flat to = site.at;
    const gw_flat way = flat_minus(to, stand.at);
    const float most = (LOOK_AHEAD / 2.0F + (float)stand.size) * ground->cell;
    if (flat_length(way) > most)
        to = flat_along(stand.at, flat_unit(way), most);
    const float least = (float)(stand.size - 1) * 0.5F + GW_TOUCH / 16;
    return is_clear(ground, &ground->map->grid, stand.at, to,
                    GW_MAX(stand.radius * ground->per_cell * 0.7F, least), GW_MAX_TERRAIN_COST);
}

static float stride(const gw_ground *ground, gw_stand stand, uint32_t direction, gw_stand *to)
{
    const gw_grid *grid = &ground->map->grid;
    const uint32_t node = node_at(ground, stand);
    if (node == GW_NO_NODE) { /* a disc gets into places that its square does not */
        const gw_flat way = {(float)(int32_t)gw_step_x(direction),
                             (float)(int32_t)gw_step_y(direction)};
        *to = gw_stand_at(stand, (gw_site){flat_along(stand.at, way, stand.radius / 3), 0});
        return is_in_wall(ground, *to) ? 0 : stand.radius / 3;
    }
    const uint32_t cells = (stand.size + 1) / 2;
    uint32_t x = node % grid->width;
    uint32_t y = node / grid->width;
    for (uint32_t k = 0; k < cells; k++) {
        const uint32_t column = x + gw_step_x(direction);
        const uint32_t row = y + gw_step_y(direction);
        if (!fits_at(grid, stand.size, column, row) || !fits_at(grid, stand.size, x, row) ||
            !fits_at(grid, stand.size, column, y))
            break;
        x = column;
        y = row;
    }
    *to = gw_stand_at(stand, gw_grid_ground_site(ground, stand.size, y * grid->width + x));
    return (float)cells * ground->cell;
}

static uint32_t cost_at(const gw_ground *ground, gw_stand stand, gw_site site)
{
    const uint32_t node = node_at(ground, gw_stand_at(stand, site));
    return node == GW_NO_NODE ? GW_MAX_TERRAIN_COST : gw_grid_ground_cost(ground, node);
}

static bool cuts(const gw_ground *ground, gw_stand stand, gw_site corner, gw_site next)
{
    const uint32_t cheapest = GW_MIN(cost_at(ground, stand, corner), cost_at(ground, stand, next));
    const float leg = flat_distance(stand.at, next.at);
    const float most = CUT_AHEAD * ground->cell;
    if (leg > most)
        next.at = flat_along(stand.at, flat_minus(next.at, stand.at), most / leg);
    return sees(ground, stand, next, cheapest);
}

static uint32_t sight_charge(const gw_ground *ground, gw_stand stand, gw_flat to)
{
    const float cells = flat_distance(stand.at, to) * ground->per_cell;
    return 1 + (uint32_t)GW_MIN(cells, (float)GW_MAX_GRID_SIDE) * (stand.size + 1) / 8;
}

float gw_grid_ground_left(const gw_ground *ground, const uint32_t *field, uint32_t node)
{
    return (float)(field[node] >> GW_FIELD_SHIFT) * ((float)GW_FIELD_UNIT / GW_COST_STRAIGHT) *
           ground->cell;
}

gw_leap gw_grid_ground_leap(const gw_ground *ground, uint32_t size, gw_edge link)
{
    const float cells = (float)link.cost / GW_COST_STRAIGHT / (float)ground->least_cost;
    return gw_leap_between(gw_grid_ground_site(ground, size, link.from),
                           gw_grid_ground_site(ground, size, link.to), cells * ground->cell,
                           link.from, link.to);
}

gw_leap gw_grid_ground_link(const gw_ground *ground, const uint32_t *field, uint32_t size,
                            uint32_t node)
{
    gw_leap best = {0};
    if ((field[node] & ((1U << GW_FIELD_SHIFT) - 1)) != GW_BY_LINK)
        return best;
    uint64_t least = UINT64_MAX;
    const gw_link_run run = gw_links_at(&ground->map->links, node, false);
    for (const gw_edge *link = run.first; link != run.end; link++) {
        const uint64_t cost =
            (uint64_t)(field[link->to] >> GW_FIELD_SHIFT) * GW_FIELD_UNIT * ground->least_cost +
            link->cost;
        if (!link->off && field[link->to] != UINT32_MAX && cost < least) {
            least = cost;
            best = gw_grid_ground_leap(ground, size, *link);
        }
    }
    return best;
}

static bool has_link(const gw_ground *ground, const gw_leap *leap)
{
    const gw_edge *link = gw_links_find(&ground->live->links, leap->link, leap->end);
    return link && !link->off && gw_grid_is_open(&ground->live->grid, link->to);
}

static bool follow(const gw_ground *ground, const void *values, gw_stand stand, gw_flat *aim,
                   gw_leap *leap, float *left)
{
    const uint32_t *field = values;
    uint32_t chain[LOOK_AHEAD + 2 * GW_MAX_AGENT_SIZE];
    uint32_t cheapest[GW_COUNT_OF(chain)]; /* so far: a short cut may cross nothing dearer */
    const uint32_t own = node_at(ground, stand);
    if (own == GW_NO_NODE || field[own] == UINT32_MAX)
        return false;
    uint32_t count = 0;
    uint32_t cost = GW_MAX_TERRAIN_COST;
    for (uint32_t node = own, entry = 0, way = 0; count < LOOK_AHEAD + 2 * stand.size; count++) {
        /* Most steps go on the same way. With a branch for that, they need not wait for the last.
         */
        if (!count || (field[node] ^ entry) % (1U << GW_FIELD_SHIFT) ||
            node + way >= ground->nodes) {
            const uint32_t next = gw_grid_ground_next(ground, field, node);
            if (next == GW_NO_NODE)
                break;
            entry = field[node];
            way = next - node;
        }
        chain[count] = node += way;
        cheapest[count] = cost = GW_MIN(cost, gw_grid_ground_cost(ground, node));
    }
    if (!count)
        chain[0] = own;
    uint32_t seen = 0;
    for (uint32_t k = count - (count > 0), hidden = count; k > seen; k = (seen + hidden) / 2) {
        if (sees(ground, stand, gw_grid_ground_site(ground, stand.size, chain[k]), cheapest[k]))
            seen = k;
        else
            hidden = k;
    }
    *leap = gw_grid_ground_link(ground, field, stand.size, chain[seen]);
    *left = 0;
    if (!count && leap->span == 0)
        return true;
    *left = gw_grid_ground_left(ground, field, chain[0]) +
            flat_distance(stand.at, gw_grid_ground_site(ground, stand.size, chain[0]).at);
    *aim = gw_grid_ground_site(ground, stand.size, chain[seen]).at;
    return true;
}

static gw_stand way_out(gw_context *context, gw_ground *ground, gw_stand stand)
{
    return gw_grid_ground_nearest(context, ground, stand, GW_NO_NODE);
}

static bool place(const gw_ground *ground, gw_stand goal, gw_stand end, gw_site *site)
{
    const gw_flat way = flat_minus(end.at, goal.at);
    /* A goal beside an immovable unit may be in a cell that only the copy has closed. */
    const gw_stand point = {goal.at, .size = 1};
    const bool walled = meets_wall(ground, goal.at, ground->cell * 0x1p-12F);
    const bool stamped = !walled && (node_at(ground, point) == GW_NO_NODE ||
                                     !can_head_for(ground, point, gw_site_of(goal)));
    const float reach = ((float)goal.size * 0.5F + (stamped ? 1.0F : 0x1p-10F)) * ground->cell;
    *site = gw_site_of(end);
    if (fabsf(way.x) > reach || fabsf(way.y) > reach)
        return false;
    for (int k = 0; k < NUDGES; k++) {
        const gw_flat nudged = flat_along(goal.at, way, (float)k / NUDGES);
        if (!meets_wall(ground, nudged, goal.radius)) {
            site->at = nudged;
            break;
        }
    }
    return true;
}

static gw_status reserve(gw_context *context, gw_ground *ground)
{
    return gw_links_reserve(&ground->map->links, &ground->allocator, ground->live->links.capacity,
                            &context->message);
}

static const gw_ground_class grid_ground = {.reserve = reserve,
                                            .is_in_wall = is_in_wall,
                                            .has_room = has_room,
                                            .floor_share = floor_share,
                                            .sees = sees,
                                            .is_walled_off = is_walled_off,
                                            .can_head_for = can_head_for,
                                            .cuts = cuts,
                                            .sight_charge = sight_charge,
                                            .stride = stride,
                                            .has_link = has_link,
                                            .locate = locate,
                                            .nearest = gw_grid_ground_nearest,
                                            .way_out = way_out,
                                            .place = place,
                                            .find_route = gw_grid_ground_find_route,
                                            .fill_field = gw_grid_ground_fill_field,
                                            .trace_route = gw_grid_ground_trace_route,
                                            .follow = follow};

static void lay_out(gw_ground *ground, gw_bump *bump)
{
    ground->draft = gw_bump_alloc(bump, ground->nodes, sizeof *ground->draft);
    ground->costs = gw_bump_alloc(bump, ground->nodes, sizeof *ground->costs);
    ground->directions = gw_bump_alloc(bump, ground->nodes, sizeof *ground->directions);
    ground->field_memory = gw_bump_alloc(bump, gw_field_memory_size(ground->map), 1);
    ground->spare = gw_bump_alloc(bump, ground->nodes, sizeof(uint32_t));
    for (uint32_t k = 0; k < ground->field_count; k++)
        ground->fields[k] = gw_bump_alloc(bump, ground->nodes, sizeof(uint32_t));
}

gw_status gw_grid_ground_open(gw_context *context, gw_ground *ground, const gw_crowd_desc *desc)
{
    const gw_grid *grid = &desc->map->grid;
    ground->does = &grid_ground;
    ground->origin = flat_of(desc->map_origin);
    ground->cell = desc->cell_size;
    ground->per_cell = 1 / desc->cell_size;
    ground->nodes = desc->map->nodes;
    const gw_grid_desc copy = {sizeof copy, grid->width, grid->height, grid->terrain,
                               .costs = grid->costs};
    GW_TRY(gw_map_create_grid(context, &copy, &ground->map));
    gw_bump sizing = {0};
    lay_out(ground, &sizing);
    GW_TRY(gw_buffer_reserve(&ground->memory, &ground->allocator, sizing.bytes, "a crowd",
                             &context->message));
    lay_out(ground, &(gw_bump){.base = ground->memory.data});
    memset(ground->field_memory, 0, gw_field_memory_size(ground->map));
    GW_TRY(reserve(context, ground));
    gw_grid_ground_begin_copy(ground);
    gw_grid_ground_end_copy(context, ground);
    GW_TRY(gw_search_create(context, &ground->search));
    /* A search takes its memory when it first begins. */
    return gw_search_begin(context, ground->search, ground->map, NULL, &(gw_path_query){0},
                           sizeof(gw_path_query));
}
