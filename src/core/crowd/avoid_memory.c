/* Apart from avoid.c, so that a reserve links none of the loops. */
#include "core/crowd/avoid_job.h"
#include "core/simd/sets.h"

uint64_t gw_avoid_lay_out(gw_avoid_job *job, size_t agents, size_t segments, void *memory)
{
    gw_bump bump = {memory, gw_bins_bytes(agents)};
    job->extents = gw_bump_alloc(&bump, gw_avoid_check_tasks(agents), sizeof *job->extents);
    job->failed = gw_bump_alloc(&bump, agents, sizeof *job->failed);
    job->traits = gw_bump_alloc(&bump, agents + GW_MAX_LANES, sizeof *job->traits);
    job->bodies = gw_bump_alloc(&bump, agents + 1, sizeof *job->bodies);
    gw_avoid_lay_out_files(&job->ground, segments, &bump);
    return bump.bytes;
}

gw_status gw_avoid_reserve(gw_engine *engine, size_t agents, size_t segments, gw_message *why)
{
    gw_avoid_job sizing;
    return gw_buffer_reserve(&engine->scratch, &engine->allocator,
                             gw_avoid_lay_out(&sizing, agents, segments, NULL), "avoidance", why);
}
