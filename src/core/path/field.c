#include "core/path/field.h"

#include "core/path/field_shared.h"
#include "core/path/flood.h"
#include "core/path/path_options.h"
#include "core/path/query.h"
#include "core/runtime/context.h"
#include "core/runtime/operands.h"

static gw_status flood_map(gw_engine *engine, gw_path_workspace *workspace, const gw_map *map,
                           const gw_path_options *options, const gw_flood *flood, gw_message *why)
{
    const gw_map *unit_map = map; /* a range may be far smaller than the map; a field never is */
    if (flood->inward)
        GW_TRY(gw_units_find(engine, map, options, &unit_map, why));
    gw_workspace_use(workspace, map, unit_map, options);
    if (!gw_flood_begin(workspace, flood))
        return flood->inward ? GW_FAIL(why, GW_GOAL_BLOCKED, "every goal is blocked")
                             : GW_FAIL(why, GW_START_BLOCKED, "the start is blocked");
    gw_flood_run(workspace, flood);
    return GW_OK;
}

static gw_work measure(const gw_request *request)
{
    return (gw_work){GW_KERNEL_FIELD, request->as.field.map->nodes};
}

gw_status gw_field_fill(gw_engine *engine, const gw_map *map, const gw_path_options *options,
                        const gw_field *field, gw_message *why)
{
    const gw_flood flood = {field->goals, field->goal_count, .inward = true, .limit = field->limit,
                            .linked = true};
    gw_path_workspace *workspace;
    GW_TRY(gw_own_workspace(engine, map, &workspace, why));
    GW_TRY(flood_map(engine, workspace, map, options, &flood, why));
    gw_flood_write_field(workspace, field);
    return GW_OK;
}

static gw_status run_cpu(gw_engine *engine, const gw_request *request, gw_message *why)
{
    return gw_field_fill(engine, request->as.field.map, request->as.field.options,
                         request->as.field.field, why);
}

static void keep(gw_request *copy, gw_bump *bump)
{
    GW_KEEP(bump, copy->as.field.options);
    GW_KEEP(bump, copy->as.field.field);
}

static void list_operands(const gw_request *request, gw_operands *list)
{
    const gw_field *field = request->as.field.field;
    const size_t nodes = request->as.field.map->nodes;
    gw_add_array(list, SLOT_COSTS, field->costs, nodes, sizeof *field->costs, GW_WRITTEN);
    gw_add_array(list, SLOT_DIRECTIONS, field->directions, nodes, 1, GW_WRITTEN);
    gw_add_array(list, SLOT_NEXT, field->next, nodes, sizeof *field->next, GW_WRITTEN);
}

static const gw_request_class field_class = {.kind = GW_REQUEST_FIELD,
                                             .call = "gw_field_find",
                                             .item = {.name = "goal"},
                                             .work = measure,
                                             .run_cpu = run_cpu,
                                             .keep = keep,
                                             .operands = list_operands};

gw_status gw_import_field(gw_field *field, const gw_field *given, const gw_map *map,
                          gw_message *why)
{
    GW_TRY(gw_import(field, sizeof *field, GW_SIZE_THROUGH(gw_field, limit), given, "field", why));
    if (!field->limit)
        field->limit = GW_UNREACHABLE;
    GW_TRY(gw_check_count(field->goal_count, "field.goal_count", why));
    if (!field->goals || !field->goal_count)
        return GW_FAIL(why, GW_INVALID_ARGUMENT, "field.%s",
                       field->goal_count ? "goals is NULL" : "goal_count is 0");
    for (size_t i = 0; i < field->goal_count; i++)
        GW_TRY(gw_check_node(map, field->goals[i], "one of field.goals", why));
    if (!field->costs && !field->directions && !field->next)
        return GW_FAIL(why, GW_INVALID_ARGUMENT, "field.costs, directions and next are all NULL");
    if (field->directions && !gw_map_has_cells(map))
        return GW_FAIL(why, GW_INVALID_ARGUMENT, "field.directions is for grids only; use next");
    if (field->capacity < map->nodes)
        return GW_FAIL(why, GW_BUFFER_TOO_SMALL, "field.capacity is %u, but the map has %u nodes",
                       (unsigned)field->capacity, map->nodes);
    return GW_OK;
}

static gw_status find_field(gw_context *context, const gw_map *map,
                            const gw_path_options *given_options, const gw_field *given_field)
{
    gw_message *why = &context->message;
    gw_path_options options;
    gw_field field;
    GW_TRY(gw_import_unit_options(&options, given_options, map, why));
    GW_TRY(gw_import_field(&field, given_field, map, why));
    gw_call call = {{.count = field.goal_count, .as.field = {map, &options, &field}}, &field_class};
    return gw_dispatch(context, &call);
}

gw_status gw_field_find(gw_context *context, const gw_map *map, const gw_path_options *options,
                        const gw_field *field)
{
    GW_TRY(gw_call_begin(context));
    return gw_call_end(context, find_field(context, map, options, field));
}

gw_status gw_field_submit(gw_context *context, const gw_map *map, const gw_path_options *options,
                          const gw_field *field, gw_submission *submission)
{
    GW_TRY(gw_submit_begin(context, submission));
    return gw_submit_end(context, submission, gw_field_find(context, map, options, field));
}

/* The arguments of gw_range_find, which is too small a job to send to any other backend. */
typedef struct gw_range {
    uint32_t start;
    uint64_t limit;
    gw_reached *reached;
    size_t capacity;
    size_t *count;
} gw_range;

static gw_status find_range(gw_context *context, const gw_map *map, const gw_path_options *given,
                            gw_range range)
{
    gw_message *why = &context->message;
    gw_path_options options;
    GW_TRY(gw_import_unit_options(&options, given, map, why));
    GW_TRY(gw_check_node(map, range.start, "start", why));
    if (!range.count || (range.capacity && !range.reached))
        return GW_FAIL(why, GW_INVALID_ARGUMENT, "%s is NULL", range.count ? "reached" : "count");
    gw_path_workspace *workspace;
    GW_TRY(gw_own_workspace(context->cpu, map, &workspace, why));
    GW_TRY(flood_map(
        context->cpu, workspace, map, &options,
        &(gw_flood){&range.start, 1, .limit = range.limit, .listed = true, .linked = true}, why));
    *range.count = (size_t)workspace->expanded;
    if (*range.count > range.capacity)
        return GW_FAIL(why, GW_BUFFER_TOO_SMALL,
                       "%u nodes are within range, but the capacity is %u", (unsigned)*range.count,
                       (unsigned)range.capacity);
    gw_flood_write_range(workspace, range.reached);
    return GW_OK;
}

gw_status gw_range_find(gw_context *context, const gw_map *map, const gw_path_options *options,
                        uint32_t start, uint64_t limit, gw_reached *reached, size_t capacity,
                        size_t *count)
{
    GW_TRY(gw_call_begin(context));
    return gw_call_end(context, find_range(context, map, options,
                                           (gw_range){start, limit, reached, capacity, count}));
}
