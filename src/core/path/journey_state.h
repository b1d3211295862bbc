/* What a workspace holds of a journey (journey.h). */
#ifndef GW_CORE_PATH_JOURNEY_STATE_H
#define GW_CORE_PATH_JOURNEY_STATE_H

#include "core/path/link_net.h"
#include "core/path/run_counts.h"

/* In a trail, the node is reached by a link. */
#define GW_TRAIL_LINK (UINT32_C(1) << 31)

#define GW_MOST_STOPS 256

/* The links that an estimate looks at one by one. */
#define GW_MOST_SHORTCUTS 8

typedef enum gw_stage {
    GW_STAGE_PLAIN, /* the query is no journey */
    GW_STAGE_LEGS,  /* the best way with no layer or turns, by plain queries between links */
    GW_STAGE_CELLS, /* the same cell by cell, where that would take too many */
    GW_STAGE_FINE,  /* the best way with them */
    GW_STAGE_OVER
} gw_stage;

/* Some of the trail: nodes from the start onwards, joined by links and by straight runs. */
typedef struct gw_stretch {
    uint32_t first, count;
} gw_stretch;

/* The start, the far end of a link or the path's end, and a way there. */
typedef struct gw_stop {
    uint64_t cost;
    uint64_t next_key; /* a bound on any path by `next`; GW_UNREACHABLE when none is left */
    uint32_t next;     /* the link to try from here, or GW_NO_LINK for the goals */
    uint32_t link;     /* that led here, or GW_NO_LINK */
    uint32_t previous; /* stop */
    gw_stretch leg;    /* the walk from there */
} gw_stop;

typedef struct gw_legs {
    gw_stop stops[GW_MOST_STOPS];
    uint32_t count;
    uint32_t walking;     /* the stop whose leg is under way, or GW_MOST_STOPS */
    uint32_t used;        /* of the trail */
    bool bounded;         /* the net's links have their bounds */
    uint64_t work;        /* in nodes */
    gw_stop direct, best; /* the way with no link, and the best so far; or GW_UNREACHABLE */
    gw_stop cut_short;    /* likewise, as far as a leg had got when the budget was spent */
} gw_legs;

/* A bound on the cost between a cell and `at`: the distance at a rate, up to `most`. */
typedef struct gw_flood_aim {
    gw_point at;
    uint32_t rate;
    uint64_t most;
} gw_flood_aim;

/* Scaled costs stay below this, and so fit a label. */
#define GW_MOST_SCALED (UINT64_C(1) << 57)

/* A search cell by cell. Its costs are `scale` times a path's, and `turn` more for each run. */
typedef struct gw_cell_search {
    uint64_t scale, turn;
    uint64_t least_rate; /* the cheapest cell's cost, scaled */
    bool even;           /* turns count, the cells are square, and all cost that */
    uint64_t unscaled_limit;
    uint64_t limit; /* no dearer way is followed */
    bool stepping;  /* on the bucket queue */
    bool jumping;   /* by jump points */
    uint32_t shortcut_count;
    uint32_t shortcuts[GW_MOST_SHORTCUTS]; /* the links that save the most */
    uint64_t saving;                       /* the most that any other does */

    /* Fresh cells (cell_moves.c) wait until the least key passes `round_limit`, which is then set
     * `round` above it. Where that is 0, no cell is fresh. */
    uint32_t fresh_count;
    uint64_t round, round_limit;

    /* With an outlook (outlook.h). Its flood's labels begin at `flood_base`, and each pass's at a
     * lower `base` than the last's, so nothing needs clearing. A cell that a pass has labelled
     * keeps its estimate in the workspace's `list`. */
    bool looking, counting; /* the outlook is under way, and its counts are */
    gw_point start;
    uint64_t flood_base, flood_limit; /* the first is 0 if there is no outlook */
    gw_flood_aim aim;
    gw_run_counts runs;
    uint64_t base;
    uint64_t pass_limit, margin; /* of this pass, and how far that is above the start's estimate */
} gw_cell_search;

typedef struct gw_journey {
    uint32_t stage;
    gw_path_options options; /* its tables are in `costs` */
    gw_path_query query;
    uint32_t costs[GW_TERRAINS];
    bool own_costs;

    /* Of the stages so far. The search under way has its own count of expansions. */
    gw_status status; /* GW_OK, or GW_PARTIAL, until the journey is over */
    uint32_t method;
    uint64_t expanded;
    gw_stretch path; /* the best so far, if `count` is not 0 */
    uint64_t cost;
    uint64_t turns; /* once it has been priced */

    bool has_net; /* the workspace's is this journey's */
    gw_crow crow;
    gw_cell_search cells;
    gw_legs legs;
} gw_journey;

/* Room for a path through every node. */
GW_INLINE uint32_t gw_trail_capacity(uint32_t nodes)
{
    return nodes + 2 * GW_MOST_STOPS;
}

#endif
