/* Batches of paths on a mesh, and of questions whether there are any. */
#include "core/navmesh/finder.h"

#include "core/base/arguments.h"
#include "core/base/float_mode.h"
#include "core/runtime/context.h"

#define PAIRS_A_TASK 32

typedef struct batch {
    const gw_request *request;
    gw_mesh_rules rules;
} batch;

static void answer(const void *data, size_t first, size_t end, gw_worker *worker)
{
    const batch *work = data;
    const gw_request *request = work->request;
    const size_t query_size = request->as.mesh_paths.query_stride;
    const size_t result_size = request->as.mesh_paths.result_stride;
    for (size_t i = first; i < end; i++) {
        gw_mesh_query query;
        memcpy(&query, (const char *)request->as.mesh_paths.queries + i * query_size, sizeof query);
        gw_mesh_result result = {.status = GW_INVALID_ARGUMENT};
        if (query.corners || !query.capacity) {
            gw_finder_begin(worker->finder, (const gw_mesh *)request->as.mesh_paths.map,
                            &work->rules, query.start, query.goal);
            result = gw_finder_resume(worker->finder, UINT64_MAX, query.corners, query.capacity);
        }
        gw_copy_resized((char *)request->as.mesh_paths.results + i * result_size, result_size,
                        &result, sizeof result);
        if (result.status != GW_OK)
            gw_failures_add(&worker->failures, i, result.status);
    }
}

static gw_work measure(const gw_request *request)
{
    return (gw_work){GW_KERNEL_PATHS, request->count};
}

static gw_status reserve_finders(gw_engine *engine, const gw_mesh *mesh, size_t count, size_t grain,
                                 gw_message *why)
{
    for (uint32_t i = 0; i < gw_workers_needed(&engine->workers, count, grain); i++)
        GW_TRY(gw_finder_reserve(&engine->workers.each[i].finder, &engine->allocator, mesh, why));
    return GW_OK;
}

static gw_status run_cpu(gw_engine *engine, const gw_request *request, gw_message *why)
{
    const gw_mesh *mesh = (const gw_mesh *)request->as.mesh_paths.map;
    GW_TRY(reserve_finders(engine, mesh, request->count, 1, why));
    batch work;
    work.request = request;
    const gw_float_mode mode = gw_float_mode_enter();
    gw_mesh_make_rules(mesh, request->as.mesh_paths.options, false, &work.rules);
    gw_float_mode_leave(mode);
    gw_workers_run(&engine->workers, request->count, 1, answer, &work);
    return GW_OK;
}

static void keep(gw_request *copy, gw_bump *bump)
{
    GW_KEEP(bump, copy->as.mesh_paths.options);
}

static const gw_request_class paths_class = {.kind = GW_REQUEST_MESH_PATHS,
                                             .call = "gw_mesh_find",
                                             .item = {.name = "query"},
                                             .work = measure,
                                             .run_cpu = run_cpu,
                                             .keep = keep};

/* The request comes to point at `options`, which receives the checked copy of its own. */
static gw_status find(gw_context *context, gw_call *call, gw_mesh_options *options)
{
    gw_message *why = &context->message;
    gw_request *request = &call->request;
    const gw_mesh *mesh;
    GW_TRY(gw_mesh_to_read(request->as.mesh_paths.map, &mesh, why));
    GW_TRY(gw_mesh_check_options(options, request->as.mesh_paths.options, why));
    request->as.mesh_paths.options = options;
    GW_TRY(gw_check_count(request->count, "count", why));
    if (!request->count)
        return GW_OK;
    GW_TRY(gw_check_structs(request->as.mesh_paths.queries, request->as.mesh_paths.query_stride,
                            GW_SIZE_THROUGH(gw_mesh_query, capacity), request->count, "queries",
                            why));
    GW_TRY(gw_check_nothing_newer(request->as.mesh_paths.queries,
                                  request->as.mesh_paths.query_stride, sizeof(gw_mesh_query),
                                  request->count, why));
    GW_TRY(gw_check_structs(request->as.mesh_paths.results, request->as.mesh_paths.result_stride,
                            GW_SIZE_THROUGH(gw_mesh_result, reserved), request->count, "results",
                            why));
    return gw_dispatch(context, call);
}

gw_status gw_mesh_find_strided(gw_context *context, const gw_map *map,
                               const gw_mesh_options *options, const gw_mesh_query *queries,
                               size_t query_stride, gw_mesh_result *results, size_t result_stride,
                               size_t count)
{
    GW_TRY(gw_call_begin(context));
    gw_call call = {
        {.count = count,
         .as.mesh_paths = {map, options, queries, query_stride, results, result_stride}},
        &paths_class};
    gw_mesh_options checked;
    return gw_call_end(context, find(context, &call, &checked));
}

gw_status gw_mesh_submit_strided(gw_context *context, const gw_map *map,
                                 const gw_mesh_options *options, const gw_mesh_query *queries,
                                 size_t query_stride, gw_mesh_result *results, size_t result_stride,
                                 size_t count, gw_submission *submission)
{
    GW_TRY(gw_submit_begin(context, submission));
    return gw_submit_end(context, submission,
                         gw_mesh_find_strided(context, map, options, queries, query_stride, results,
                                              result_stride, count));
}

typedef struct pairs {
    const gw_mesh *mesh;
    gw_mesh_rules rules;
    const gw_vec3 *from, *to;
    gw_status *statuses;
} pairs;

static void connect_some(const void *data, size_t first, size_t end, gw_worker *worker)
{
    const pairs *p = data;
    for (size_t i = first; i < end; i++) {
        p->statuses[i] =
            gw_finder_connects(worker->finder, p->mesh, &p->rules, p->from[i], p->to[i]);
        if (p->statuses[i] != GW_OK)
            gw_failures_add(&worker->failures, i, p->statuses[i]);
    }
}

static GW_NOINLINE gw_status connect_all(gw_context *context, const gw_map *map,
                                         const gw_mesh_options *options, pairs *p, size_t count)
{
    gw_message *why = &context->message;
    GW_TRY(gw_mesh_to_read(map, &p->mesh, why));
    GW_TRY(gw_mesh_import_options(p->mesh, options, false, &p->rules, why));
    GW_TRY(gw_check_count(count, "count", why));
    if (count && (!p->from || !p->to || !p->statuses))
        return GW_FAIL(why, GW_INVALID_ARGUMENT, "%s is NULL",
                       !p->from ? "from"
                       : !p->to ? "to"
                                : "statuses");
    GW_TRY(reserve_finders(context->cpu, p->mesh, count, PAIRS_A_TASK, why));
    gw_workers_run(&context->cpu->workers, count, PAIRS_A_TASK, connect_some, p);
    gw_context_served_on_cpu(context, (gw_item_words){.name = "pair"}, count);
    return GW_OK;
}

gw_status gw_mesh_connected(gw_context *context, const gw_map *map, const gw_mesh_options *options,
                            const gw_vec3 *from, const gw_vec3 *to, gw_status *statuses,
                            size_t count)
{
    GW_TRY(gw_call_begin(context));
    pairs p = {.from = from, .to = to};
    p.statuses = statuses;
    const gw_float_mode mode = gw_float_mode_enter();
    const gw_status status = connect_all(context, map, options, &p, count);
    gw_float_mode_leave(mode);
    return gw_call_end(context, status);
}
