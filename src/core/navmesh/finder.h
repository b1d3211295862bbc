/* One search of a mesh for a path, in memory that was reserved for it. Within a search, a cost is a
 * length on the lattice times its ground's weight, which is 1 for the cheapest open area. */
#ifndef GW_CORE_NAVMESH_FINDER_H
#define GW_CORE_NAVMESH_FINDER_H

#include "core/base/heap.h"
#include "core/navmesh/navmesh.h"

/* A corner of a path. */
typedef struct gw_waypoint {
    gw_xz at;
    uint32_t polygon; /* one that holds it */
    uint32_t side;    /* that polygon's which starts there, or which it crosses; or GW_NONE */
    uint32_t landing; /* the link's end that it is, if it is reached by that link; or GW_NONE */
} gw_waypoint;

/* A corner of a path over ground of unlike costs. */
typedef struct gw_bend {
    gw_waypoint point;
    double excess; /* how much more than its length the leg to it costs */
} gw_bend;

/* A point from which the search looks onward. */
typedef struct gw_root {
    double cost;
    gw_xz at;
    uint32_t parent;
    uint32_t key;   /* its place in `slots` */
    uint32_t place; /* see gw_root_kind */
    uint32_t kind;
} gw_root;

/* A border is a side between two open polygons of unlike cost. */
enum gw_root_kind {
    GW_ROOT_LEFT,    /* a corner to turn left round; its place is a side that starts there */
    GW_ROOT_RIGHT,   /* likewise */
    GW_ROOT_VERTEX,  /* an end of a border; likewise, of the polygon that it was reached in */
    GW_ROOT_CHEAPER, /* a point on a border, to go on from its cheaper side, which is its place */
    GW_ROOT_DEARER,  /* likewise, but to go on beyond that */
    GW_ROOT_START,   /* its place is a polygon */
    GW_ROOT_LANDING  /* its place is a link's end */
};

/* The interval of a side that a root sees, between two rays that are less than 180 degrees apart
 * and never equal. They are differences of lattice points, so every test on them is exact. */
typedef struct gw_cone {
    gw_xz right, left;
    uint32_t side; /* of the polygon that it enters */
    uint32_t root;
} gw_cone;

/* A place to head for, and the least that it costs to go on from there to the goal. */
typedef struct gw_beacon {
    gw_xz at;
    double rest;
} gw_beacon;

#define GW_BEACONS 32

/* What the estimate knows of links that are cheaper than walking: shortcuts.c. */
typedef struct gw_shortcuts {
    uint32_t arc_count;            /* the first so many of the mesh's may be; or 0 */
    uint32_t beacon_count;         /* the goal, and then those links' starts that are any use */
    gw_beacon beacons[GW_BEACONS]; /* in the order of their `rest` */
    uint64_t due;                  /* the count of nodes at which to look for another */

    /* While there may be others, they lie within `radius` of this, and rest no less. */
    bool unfinished;
    gw_beacon others;
    double radius;
    double rate; /* the least that a unit of distance costs, by any means */

    double *by_link, *on_foot; /* for each arc, the least rest so far from its start */
} gw_shortcuts;

/* All that could be reached from a region or polygon, or all that could reach it: connection.c. */
typedef struct gw_closure {
    uint64_t key; /* of the mesh, the closed areas and the kind of node */
    uint32_t origin;
    bool backward;
} gw_closure;

#define GW_CLOSURES 30

/* What a finder has room for. */
typedef struct gw_finder_room {
    uint32_t polygons, sides, ends;
} gw_finder_room;

/* One allocation, for gw_release. */
typedef struct gw_mesh_finder {
    gw_finder_room room;

    /* The question. */
    const gw_mesh *mesh;
    const gw_mesh_rules *rules;
    gw_spot start, goal;
    gw_status on_arrival; /* GW_OK, or GW_PARTIAL where the goal is the nearest that will do */
    bool filtered;        /* an area that the mesh has is closed */
    bool mixed;           /* those that are open differ in cost */
    uint32_t least_cost;  /* of those */

    /* The answer. Where the result has corners, they are those of the path. */
    gw_mesh_result result;
    gw_waypoint *path;
    uint32_t path_count;
    double path_excess; /* how much more than its length it costs */

    /* The search. The heap's items are roots and then, from `first_cone`, cones. */
    bool weighted; /* it stops at borders and heeds weights; otherwise it finds the shortest path */
    double best;
    uint32_t best_root; /* the last on the best path so far, or GW_NONE */
    double level;       /* the estimate of what was last taken from the heap */
    gw_heap heap;
    gw_root *roots;
    uint32_t *slots; /* a key's root; it counts only if that root has the key */
    gw_cone *cones;  /* those not in use are a list through `root` */
    gw_cone *stack;  /* cones to follow at once */
    uint32_t root_count, first_cone, cone_count, free_cones, stack_count;
    gw_shortcuts shortcuts;

    /* A stamp makes an entry count for this search. The first are the doors', and open them. */
    uint8_t stamp, *stamps;
    /* The least cost so far of walking to the two ends of each side, and then to each link's end.
     */
    double (*walks)[2];

    /* For a weighted search. */
    double spacing, range;  /* of the points on borders, and from the middle of the query */
    uint32_t *first_points; /* a border's first; it counts only if that point has the border */
    uint32_t *point_borders;
    uint32_t point_count;
    double path_cost; /* of `path`, which is the best so far */
    gw_bend *bends;

    /* For a prepared mesh: prepare/hub_paths.c. */
    uint64_t live_budget; /* the count of nodes at which to turn to it; UINT64_MAX for never */
    bool straight;        /* the shortest path is known to be a straight walk */
    struct gw_visibility_scratch *visibility;
    double *hub_costs; /* all infinite between queries */

    /* Each node has a bit for each closure that it is in. They last from query to query. */
    uint32_t *marks, *queues[2];
    gw_closure closures[GW_CLOSURES];
    uint32_t closure_count;
} gw_mesh_finder;

/* finder_memory.c. `*finder` is NULL at first. Growing abandons a search. */
gw_status gw_finder_reserve(gw_mesh_finder **finder, const gw_allocator *allocator,
                            const gw_mesh *mesh, gw_message *why);

/* Likewise, with room for the mesh to grow by a quarter. */
gw_status gw_finder_reserve_ahead(gw_mesh_finder **finder, const gw_allocator *allocator,
                                  const gw_mesh *mesh, gw_message *why);

/* How many cones may wait in the heap. Limits follow from the contents, as results depend on them.
 */
static inline uint32_t gw_cone_limit(uint32_t polygons)
{
    return polygons + 256;
}

/* How many points may be put on borders, and how many corners a path may have and still be bent. */
static inline uint32_t gw_point_limit(uint32_t polygons)
{
    return 4 * polygons + 4096;
}

/* A mesh may have a region more than it has polygons. */
static inline uint32_t gw_mark_count(gw_finder_room room)
{
    return room.polygons + 1;
}

static inline uint32_t gw_walk_count(gw_finder_room room)
{
    return room.sides + room.ends;
}

/* A root's key is a corner's wall, or else counts from one of these. */

static inline uint32_t gw_first_vertex_key(gw_finder_room room)
{
    return room.sides;
}

static inline uint32_t gw_first_landing_key(gw_finder_room room)
{
    return 2 * room.sides;
}

static inline uint32_t gw_first_point_key(gw_finder_room room)
{
    return 2 * room.sides + room.ends;
}

/* finder.c. These run in the standard float mode, and never allocate. The finder must have been
 * reserved for the mesh as it is, which must not change, and the rules must last, until the end. */

void gw_finder_begin(gw_mesh_finder *finder, const gw_mesh *mesh, const gw_mesh_rules *rules,
                     gw_vec3 start, gw_vec3 goal);

/* Likewise, from a place that is known to be on an open polygon. */
void gw_finder_begin_at(gw_mesh_finder *finder, const gw_mesh *mesh, const gw_mesh_rules *rules,
                        gw_spot start, gw_vec3 goal);

/* Expands up to `slice` more nodes. `corners` is as in gw_mesh_query. */
gw_mesh_result gw_finder_resume(gw_mesh_finder *finder, uint64_t slice, gw_mesh_corner *corners,
                                size_t capacity);

/* As gw_mesh_connected. It abandons any search. */
gw_status gw_finder_connects(gw_mesh_finder *finder, const gw_mesh *mesh,
                             const gw_mesh_rules *rules, gw_vec3 start, gw_vec3 goal);

#endif
