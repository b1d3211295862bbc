/* A search of a mesh that is spread over frames. */
#include "core/navmesh/finder.h"

#include "core/base/arguments.h"
#include "core/base/float_mode.h"
#include "core/runtime/context.h"

/* From this pass on, each takes slices twice as large as the last, so that one of them ends. */
#define FIRST_HURRIED_PASS 4

struct gw_mesh_search {
    gw_allocator allocator;
    gw_mesh_finder *finder;
    const gw_mesh *mesh; /* NULL while it is idle */
    gw_mesh_rules rules;
    gw_mesh_query query;
    uint64_t history; /* the mesh's, when the pass began */
    bool prepared;    /* whether the pass may use a preparation */
    uint32_t passes;
};

gw_status gw_mesh_search_create(gw_context *context, gw_mesh_search **search)
{
    GW_TRY(gw_call_begin(context));
    gw_message *why = &context->message;
    if (!search)
        return gw_call_end(context, GW_FAIL(why, GW_INVALID_ARGUMENT, "search is NULL"));
    *search = gw_allocate(&context->allocator, sizeof **search);
    if (!*search)
        return gw_call_end(context, gw_out_of_memory(why, sizeof **search, "a search"));
    **search = (gw_mesh_search){.allocator = context->allocator};
    return GW_OK;
}

void gw_mesh_search_destroy(gw_mesh_search *search)
{
    if (!search)
        return;
    const gw_allocator allocator = search->allocator;
    GW_RELEASE_ALL(&allocator, search->finder, search);
}

static GW_NOINLINE gw_status begin(gw_mesh_search *search, const gw_map *map,
                                   const gw_mesh_options *options, const gw_mesh_query *query,
                                   size_t query_size, gw_message *why)
{
    if (!search)
        return GW_FAIL(why, GW_INVALID_ARGUMENT, "search is NULL");
    const gw_mesh *mesh;
    gw_mesh_rules rules;
    GW_TRY(gw_mesh_to_read(map, &mesh, why));
    GW_TRY(gw_mesh_import_options(mesh, options, false, &rules, why));
    GW_TRY(gw_check_structs(query, query_size, GW_SIZE_THROUGH(gw_mesh_query, capacity), 1, "query",
                            why));
    GW_TRY(gw_check_nothing_newer(query, query_size, sizeof *query, 1, why));
    if (query->capacity && !query->corners)
        return GW_FAIL(why, GW_INVALID_ARGUMENT, "query.corners is NULL, but has a capacity");
    GW_TRY(gw_finder_reserve(&search->finder, &search->allocator, mesh, why));
    search->mesh = mesh;
    search->rules = rules;
    search->query = *query;
    search->passes = 0;
    return GW_OK;
}

gw_status gw_mesh_search_begin(gw_context *context, gw_mesh_search *search, const gw_map *map,
                               const gw_mesh_options *options, const gw_mesh_query *query,
                               size_t query_size)
{
    GW_TRY(gw_call_begin(context));
    const gw_float_mode mode = gw_float_mode_enter();
    const gw_status status = begin(search, map, options, query, query_size, &context->message);
    gw_float_mode_leave(mode);
    return gw_call_end(context, status);
}

static gw_status take_slice(gw_mesh_search *search, uint64_t slice, gw_mesh_result *result,
                            gw_message *why)
{
    const gw_mesh *mesh = search->mesh;
    const gw_mesh_query *query = &search->query;
    if (!gw_map_is_committed(&mesh->map)) {
        *result = (gw_mesh_result){.status = GW_MAP_CHANGED};
        return GW_OK;
    }
    const bool prepared = mesh->hubs && !search->rules.live;
    if (!search->passes || search->history != mesh->history || search->prepared != prepared) {
        GW_TRY(gw_finder_reserve(&search->finder, &search->allocator, mesh, why));
        gw_finder_begin(search->finder, mesh, &search->rules, query->start, query->goal);
        search->history = mesh->history;
        search->prepared = prepared;
        search->passes++;
    }
    for (uint32_t pass = FIRST_HURRIED_PASS; pass <= search->passes; pass++)
        slice = slice > UINT64_MAX / 2 ? UINT64_MAX : 2 * slice;
    *result = gw_finder_resume(search->finder, slice, query->corners, query->capacity);
    return GW_OK;
}

static GW_NOINLINE gw_status resume(gw_mesh_search *search, uint64_t slice, gw_mesh_result *result,
                                    size_t result_size, gw_message *why)
{
    if (!search || !search->mesh)
        return GW_FAIL(why, GW_INVALID_ARGUMENT, "search is %s",
                       search ? "idle; begin a query first" : "NULL");
    if (!slice)
        return GW_FAIL(why, GW_INVALID_ARGUMENT, "slice is 0");
    GW_TRY(gw_check_structs(result, result_size, GW_SIZE_THROUGH(gw_mesh_result, reserved), 1,
                            "result", why));
    gw_mesh_result ours;
    GW_TRY(take_slice(search, slice, &ours, why));
    gw_copy_resized(result, result_size, &ours, sizeof ours);
    if (ours.status != GW_PENDING)
        search->mesh = NULL;
    return GW_OK;
}

gw_status gw_mesh_search_resume(gw_context *context, gw_mesh_search *search, uint64_t slice,
                                gw_mesh_result *result, size_t result_size)
{
    GW_TRY(gw_call_begin(context));
    const gw_float_mode mode = gw_float_mode_enter();
    const gw_status status = resume(search, slice, result, result_size, &context->message);
    gw_float_mode_leave(mode);
    return gw_call_end(context, status);
}
