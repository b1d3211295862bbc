/* One step of avoidance on the CPU. */
#ifndef GW_CORE_CROWD_AVOID_JOB_H
#define GW_CORE_CROWD_AVOID_JOB_H

#include "core/spatial/spatial_hash.h"
#include "godwit/avoid.h"

#include "core/crowd/avoid_shared.h"

/* A crowd's mesh. */
typedef struct gw_avoid_surface {
    /* Notes up to AVOID_WALLS. Its owner cuts short any step that would pass another. */
    void (*look_at_walls)(const void *user, const gw_avoid_body *body, float look,
                          avoid_walls *walls);
    const void *user;
    gw_view height;
    float *heights; /* room for one for each agent, and one more; NULL if it is flat */
    float headroom; /* agents meet only if their heights differ by less */
} gw_avoid_surface;

typedef struct avoid_ground {
    const gw_avoid_surface *surface; /* in place of the rest; or NULL */
    avoid_lattice grid;
    const struct gw_grid *cells;
    /* Each segment is filed under the cells that its bounding box meets. */
    avoid_lattice files;
    const gw_segment *segments;
    uint32_t *file_starts; /* by cell, and one more */
    uint32_t *entries;     /* segments, in order within a cell */
} avoid_ground;

/* Of the agents that pass the check. */
typedef struct avoid_extents {
    float narrowest, widest; /* radii */
    float furthest;          /* that any looks from its centre */
} avoid_extents;

/* What the bins do not carry of an agent, gathered so that it is one read out of order. */
typedef struct avoid_traits {
    float radius, priority; /* these four end a gw_avoid_body */
    uint32_t layers, index;
    float wish[4]; /* its preferred velocity, top speed and acceleration */
} avoid_traits;

typedef struct gw_avoid_job {
    gw_bins bins; /* first, as the task that finds keys is handed only this */
    const gw_avoid_params *params;
    const gw_agents *agents;
    avoid_rules rules;
    avoid_ground ground;
    avoid_extents *extents; /* by task of the check */
    bool one_size;          /* all have the same radius */
    uint16_t *failed;       /* by vector of indices: a bit for each agent that failed the check */
    avoid_traits *traits;   /* by index, and a vector more */
    gw_avoid_body *bodies;  /* in the sorted order, and then one out of all sight */
    float *heights;         /* likewise; or NULL */
    float headroom;         /* the surface's, with those */
} gw_avoid_job;

#define GW_AVOID_CHECK_GRAIN 4096
#define GW_CACHED_AGENTS 16384 /* so few stay in the cache, and are not worth fetching ahead */

static inline size_t gw_avoid_check_tasks(size_t agents)
{
    return (agents + GW_AVOID_CHECK_GRAIN - 1) / GW_AVOID_CHECK_GRAIN;
}

/* Once an agent's body is copied, its wish takes the place of what the bins show. */
static inline float *gw_avoid_wish_at(const gw_avoid_job *job, size_t place)
{
    return &job->bins.shown[4 * place];
}

/* The job's arrays follow the spatial hash's. Returns the bytes of both. */
uint64_t gw_avoid_lay_out(gw_avoid_job *job, size_t agents, size_t segments, void *memory);

/* See gw_context_reserve. */
gw_status gw_avoid_reserve(gw_engine *engine, size_t agents, size_t segments, gw_message *why);

/* gw_avoid_step on the CPU, for arguments that need no checking and have all their strides. */
gw_status gw_avoid_on_surface(gw_context *context, const gw_avoid_params *params,
                              const gw_agents *agents, double dt, const gw_avoid_surface *surface);

/* Checks a map's part of the parameters. `owner` names their struct. */
gw_status gw_check_ground(const gw_map *map, const float *origin, float cell_size,
                          const char *owner, gw_message *why);

/* In the standard float mode. */
avoid_rules gw_avoid_rules(const gw_avoid_params *params, double seconds);

/* Room for the files of so many segments. */
void gw_avoid_lay_out_files(avoid_ground *ground, size_t segments, gw_bump *bump);

/* Fills in the rest of the ground, in the standard float mode. */
void gw_avoid_survey(avoid_ground *ground, const gw_avoid_params *params);

/* core/crowd/avoid_walls_kernel.h. `look` is the widest gap that matters. */
void gw_avoid_look_at_walls(const avoid_ground *ground, const gw_avoid_body *body, float look,
                            avoid_walls *walls);

#endif
