#include "core/path/journey.h"
#include "core/path/path_options.h"
#include "core/runtime/context.h"

typedef struct batch {
    const gw_request *request;
    const gw_map *unit_map;
} batch;

static void answer(const void *data, size_t first, size_t end, gw_worker *worker)
{
    const batch *work = data;
    const gw_request *request = work->request;
    const size_t query_size = request->as.paths.query_stride;
    const size_t result_size = request->as.paths.result_stride;
    for (size_t i = first; i < end; i++) {
        gw_path_query query;
        gw_copy_resized(&query, sizeof query,
                        (const char *)request->as.paths.queries + i * query_size, query_size);
        gw_journey_begin(worker->workspace, request->as.paths.map, work->unit_map,
                         request->as.paths.options, &query);
        const gw_path_result result = gw_journey_resume(worker->workspace, UINT64_MAX);
        gw_copy_resized((char *)request->as.paths.results + i * result_size, result_size, &result,
                        sizeof result);
        if (result.status != GW_OK)
            gw_failures_add(&worker->failures, i, result.status);
    }
}

static gw_work measure(const gw_request *request)
{
    return (gw_work){GW_KERNEL_PATHS, request->count};
}

static gw_status run_cpu(gw_engine *engine, const gw_request *request, gw_message *why)
{
    for (uint32_t i = 0; i < gw_workers_needed(&engine->workers, request->count, 1); i++)
        GW_TRY(gw_workspace_reserve(&engine->workers.each[i].workspace, &engine->allocator,
                                    request->as.paths.map, why));
    batch work = {.request = request};
    GW_TRY(gw_units_find(engine, request->as.paths.map, request->as.paths.options, &work.unit_map,
                         why));
    gw_workers_run(&engine->workers, request->count, 1, answer, &work);
    return GW_OK;
}

static void keep(gw_request *copy, gw_bump *bump)
{
    GW_KEEP(bump, copy->as.paths.options);
}

static const gw_request_class paths_class = {
    .kind = GW_REQUEST_PATHS,
    .call = "gw_astar_find",
    .item = {"query", "a start or goal past the map's last node"},
    .work = measure,
    .run_cpu = run_cpu,
    .keep = keep};

/* The request comes to point at `options`, which receives the checked copy of its own. */
static gw_status find(gw_context *context, gw_call *call, gw_path_options *options)
{
    gw_message *why = &context->message;
    gw_request *request = &call->request;
    GW_TRY(gw_import_path_options(options, request->as.paths.options, request->as.paths.map, why));
    request->as.paths.options = options;
    GW_TRY(gw_check_count(request->count, "count", why));
    if (!request->count)
        return GW_OK;
    GW_TRY(gw_check_queries(request->as.paths.queries, request->as.paths.query_stride,
                            request->count, why));
    GW_TRY(gw_check_results(request->as.paths.results, request->as.paths.result_stride,
                            request->count, why));
    return gw_dispatch(context, call);
}

gw_status gw_astar_find_strided(gw_context *context, const gw_map *map,
                                const gw_path_options *options, const gw_path_query *queries,
                                size_t query_stride, gw_path_result *results, size_t result_stride,
                                size_t count)
{
    GW_TRY(gw_call_begin(context));
    gw_call call = {
        {.count = count, .as.paths = {map, options, queries, query_stride, results, result_stride}},
        &paths_class};
    gw_path_options checked;
    return gw_call_end(context, find(context, &call, &checked));
}

gw_status gw_astar_submit_strided(gw_context *context, const gw_map *map,
                                  const gw_path_options *options, const gw_path_query *queries,
                                  size_t query_stride, gw_path_result *results,
                                  size_t result_stride, size_t count, gw_submission *submission)
{
    GW_TRY(gw_submit_begin(context, submission));
    return gw_submit_end(context, submission,
                         gw_astar_find_strided(context, map, options, queries, query_stride,
                                               results, result_stride, count));
}
