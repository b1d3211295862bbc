/* What the library knows of each kind of request. A feature has one constant class for each of its
 * kinds, and nothing lists the classes, so a program links only the features that it calls. */
#ifndef GW_CORE_RUNTIME_REQUEST_H
#define GW_CORE_RUNTIME_REQUEST_H

#include "core/base/memory.h"
#include "godwit/backend.h"

struct gw_engine;
struct gw_operands;

/* A request as godwit/tuning.h measures it. */
typedef struct gw_work {
    uint32_t kernel; /* a GW_KERNEL_ value */
    uint64_t size;
} gw_work;

/* How a message speaks of an item that has failed. */
typedef struct gw_item_words {
    const char *name;         /* such as "boid" */
    const char *out_of_range; /* the causes of that status, if an item can have it */
} gw_item_words;

typedef struct gw_request_class {
    uint32_t kind;    /* a GW_REQUEST_ value */
    const char *call; /* for messages, such as "gw_boids_step" */
    gw_item_words item;
    gw_work (*work)(const gw_request *request);
    /* Allocates before it writes anything of the caller's, and leaves failed items with the
     * workers. */
    gw_status (*run_cpu)(struct gw_engine *engine, const gw_request *request, gw_message *why);
    /* Points a copy of a request at copies of its structs, for a submission: see GW_KEEP. */
    void (*keep)(gw_request *copy, gw_bump *bump);
    /* Lists the caller's arrays. NULL where there are only structs, as in a batch of paths. */
    void (*operands)(const gw_request *request, struct gw_operands *list);
} gw_request_class;

/* Every request that a backend is handed is the start of one of these. */
typedef struct gw_call {
    gw_request request;
    const gw_request_class *request_class;
} gw_call;

static inline const gw_request_class *gw_class_of(const gw_request *request)
{
    return ((const gw_call *)(const void *)request)->request_class;
}

static inline gw_work gw_work_of(const gw_request *request)
{
    return gw_class_of(request)->work(request);
}

/* A copy of `given`, which may be NULL. While the bump allocator is only adding up bytes, NULL. */
static inline void *gw_keep(gw_bump *bump, const void *given, size_t bytes)
{
    void *room = given ? gw_bump_alloc(bump, 1, bytes) : NULL;
    return room ? memcpy(room, given, bytes) : NULL;
}

#define GW_KEEP(bump, pointer) ((pointer) = gw_keep(bump, pointer, sizeof *(pointer)))

/* Counts an item's status, for a backend that goes through them in order. */
static inline void gw_outcome_add(gw_outcome *outcome, size_t item, gw_status status)
{
    if (status != GW_OK && !outcome->failed_items++) {
        outcome->first_failed = item;
        outcome->first_status = status;
    }
}

#endif
