#include "cave.h"

#include "common/random.h"

#include <string.h>

/* A route of rooms is drawn from the top row to the bottom, and its doors are opened. Every
 * template joins all four of its doors, so the route can be walked whatever fills it. */

enum {
    NORTH = 1,
    SOUTH = 2,
    WEST = 4,
    EAST = 8
};

enum {
    TEMPLATES = 6,
    DOOR_X = ROOM_WIDTH / 2,
    SPARE_DOOR_PERCENT = 40, /* of the walls between rooms */
    RUBBLE_PERCENT = 50
};

/* Side by side. '#' is rock, '.' is open, '?' is either, and 'D' is open if that door is. The doors
 * must be joined by '.' alone, with no diagonal step. They stay in place when a room is mirrored.
 */
static const char templates[ROOM_HEIGHT][TEMPLATES][ROOM_WIDTH + 1] = {
    {"####DD####", "####DD####", "####DD####", "####DD####", "####DD####", "####DD####"},
    {"##?....?##", "#?......?#", "#?.....###", "###?..?###", "#......?##", "##.....??#"},
    {"#?......?#", "#...??...#", "#..###..?#", "##?....?##", "#.####..?#", "#?.#?#...#"},
    {"D........D", "D..####..D", "D..?##?..D", "D...?....D", "D..?###..D", "D........D"},
    {"D...??...D", "D..?###..D", "D....###.D", "D....?...D", "D....?##.D", "D..#?#?..D"},
    {"#?......?#", "#....?...#", "###..?#..#", "##?....?##", "####....?#", "#........#"},
    {"###?..?###", "##?.....##", "###?....?#", "####..?###", "###?...?##", "#??#..#??#"},
    {"####DD####", "####DD####", "####DD####", "####DD####", "####DD####", "####DD####"}};

typedef uint8_t door_plan[MOST_ROOMS][MOST_ROOMS];

static bool happens(rng *random, uint32_t percent)
{
    return rng_below(random, 100) < percent;
}

static int below(rng *random, int limit)
{
    return (int)rng_below(random, (uint32_t)limit);
}

static void join_east(door_plan doors, int column, int row)
{
    doors[row][column] |= EAST;
    doors[row][column + 1] |= WEST;
}

/* In each row the route goes sideways to some room, and then down. */
static void open_route(level *self, door_plan doors, rng *random)
{
    int column = below(random, self->columns);
    self->entrance_x = column * ROOM_WIDTH + DOOR_X;
    for (int row = 0; row < self->rows; row++) {
        doors[row][column] |= NORTH;
        const int drop = below(random, self->columns);
        while (column < drop)
            join_east(doors, column++, row);
        while (column > drop)
            join_east(doors, --column, row);
        doors[row][column] |= SOUTH;
    }
    self->exit_x = column * ROOM_WIDTH + DOOR_X;
}

static void open_spare_doors(const level *self, door_plan doors, rng *random)
{
    for (int row = 0; row < self->rows; row++) {
        for (int column = 0; column < self->columns; column++) {
            if (column + 1 < self->columns && happens(random, SPARE_DOOR_PERCENT))
                join_east(doors, column, row);
            if (row + 1 < self->rows && happens(random, SPARE_DOOR_PERCENT)) {
                doors[row][column] |= SOUTH;
                doors[row + 1][column] |= NORTH;
            }
        }
    }
}

static int side_of(int x, int y)
{
    return y == 0 ? NORTH : y == ROOM_HEIGHT - 1 ? SOUTH : x == 0 ? WEST : EAST;
}

static void fill_room(level *self, int column, int row, int doors, rng *random)
{
    const int kind = below(random, TEMPLATES);
    const bool mirror_x = happens(random, 50);
    const bool mirror_y = happens(random, 50);
    for (int y = 0; y < ROOM_HEIGHT; y++) {
        const char *line = templates[mirror_y ? ROOM_HEIGHT - 1 - y : y][kind];
        for (int x = 0; x < ROOM_WIDTH; x++) {
            const char tile = line[mirror_x ? ROOM_WIDTH - 1 - x : x];
            self->open[row * ROOM_HEIGHT + y][column * ROOM_WIDTH + x] =
                tile == '.' || (tile == 'D' && (doors & side_of(x, y))) ||
                (tile == '?' && !happens(random, RUBBLE_PERCENT));
        }
    }
}

void level_generate(level *self, uint64_t seed)
{
    rng random = {seed};
    memset(self, 0, sizeof *self);
    self->columns = FEWEST_ROOMS + below(&random, MOST_ROOMS - FEWEST_ROOMS + 1);
    self->rows = FEWEST_ROOMS + below(&random, MOST_ROOMS - FEWEST_ROOMS + 1);
    self->width = self->columns * ROOM_WIDTH;
    self->height = self->rows * ROOM_HEIGHT;
    door_plan doors = {{0}};
    open_route(self, doors, &random);
    open_spare_doors(self, doors, &random);
    for (int row = 0; row < self->rows; row++) {
        for (int column = 0; column < self->columns; column++)
            fill_room(self, column, row, doors[row][column], &random);
    }
}

/* False outside the level. */
static bool level_is_open(const level *self, int x, int y)
{
    return x >= 0 && x < self->width && y >= 0 && y < self->height && self->open[y][x];
}

/* Makes the tile a waypoint, if it is not one yet. */
static uint32_t waypoint_for(cave *self, int x, int y)
{
    if (self->waypoint_at[y][x] == GW_NO_NODE) {
        self->waypoints[self->count] = (point){(float)x, (float)y};
        self->waypoint_at[y][x] = self->count++;
    }
    return self->waypoint_at[y][x];
}

/* Adds an edge to each of the eight neighbours that can be stepped to without cutting a corner. */
static void link_neighbours(cave *self, uint32_t from)
{
    const int x = (int)self->waypoints[from].x;
    const int y = (int)self->waypoints[from].y;
    for (int dy = -1; dy <= 1; dy++) {
        for (int dx = -1; dx <= 1; dx++) {
            if ((dx == 0 && dy == 0) || !level_is_open(&self->tiles, x + dx, y + dy) ||
                !level_is_open(&self->tiles, x + dx, y) || !level_is_open(&self->tiles, x, y + dy))
                continue;
            self->edges[self->edge_count++] =
                (gw_edge){.from = from,
                          .to = waypoint_for(self, x + dx, y + dy),
                          .cost = dx && dy ? GW_COST_DIAGONAL : GW_COST_STRAIGHT};
        }
    }
}

bool cave_build(cave *self, gw_context *context, uint64_t seed)
{
    cave_free(self);
    level_generate(&self->tiles, seed);
    memset(self->waypoint_at, 0xFF, sizeof self->waypoint_at);
    self->count = 0;
    self->edge_count = 0;
    /* A breadth-first walk, whose queue is the list of waypoints. */
    for (uint32_t from = waypoint_for(self, self->tiles.entrance_x, 0); from < self->count; from++)
        link_neighbours(self, from);
    self->exit = self->waypoint_at[self->tiles.height - 1][self->tiles.exit_x];

    const gw_graph_desc graph = {
        .size = sizeof graph,
        .node_count = self->count,
        .edge_count = self->edge_count,
        .edges = self->edges,
        .position = {GW_FIELD(self->waypoints, x), GW_FIELD(self->waypoints, y)}};
    return gw_map_create_graph(context, &graph, &self->map) == GW_OK;
}

void cave_free(cave *self)
{
    gw_map_destroy(self->map);
    self->map = NULL;
}

uint32_t cave_pick_start(const cave *self, bool first, rng *random)
{
    return first ? ENTRANCE : cave_pick_goal(self, ENTRANCE, random);
}

uint32_t cave_pick_goal(const cave *self, uint32_t start, rng *random)
{
    return (start + 1 + rng_below(random, self->count - 1)) % self->count;
}
