/* A crowd's entry points, but for saving and loading. */
#include "core/base/arguments.h"
#include "core/base/float_mode.h"
#include "core/crowd/avoid_job.h"
#include "core/crowd/crowd_state.h"
#include "core/map/map.h"

#define GRAIN 1024
#define LEAST_DT 1e-6F

static void lay_out(gw_crowd *crowd, gw_bump *bump)
{
    const size_t capacity = crowd->desc.capacity;
    gw_bump_alloc(bump, 1, sizeof *crowd);
    crowd->units = gw_bump_alloc(bump, capacity, sizeof *crowd->units);
    crowd->walkers = gw_bump_alloc(bump, capacity, sizeof *crowd->walkers);
    crowd->routes = gw_bump_alloc(bump, crowd->desc.map ? capacity : 0, sizeof *crowd->routes);
    crowd->intents = gw_bump_alloc(bump, capacity, sizeof *crowd->intents);
    crowd->passages = gw_bump_alloc(bump, capacity, sizeof *crowd->passages);
    crowd->news = gw_bump_alloc(bump, capacity, sizeof *crowd->news);
    crowd->groups = gw_bump_alloc(bump, capacity, sizeof *crowd->groups);
    crowd->placed = gw_bump_alloc(bump, capacity, sizeof *crowd->placed);
    crowd->table = gw_bump_alloc(bump, 2 * capacity, sizeof *crowd->table);
    crowd->places = gw_bump_alloc(bump, 2 * capacity, sizeof *crowd->places);
    crowd->heap = gw_heap_lay_out(bump, (uint32_t)capacity);
    crowd->events = gw_bump_alloc(bump, capacity, sizeof *crowd->events);
    crowd->crossings =
        gw_bump_alloc(bump, crowd->desc.map ? capacity : 0, sizeof *crowd->crossings);
    crowd->footings =
        gw_bump_alloc(bump, crowd->ground.mesh ? capacity : 0, sizeof *crowd->footings);
    crowd->heights =
        gw_bump_alloc(bump, crowd->ground.mesh ? capacity + 1 : 0, sizeof *crowd->heights);
}

static gw_status import_desc(gw_crowd_desc *desc, const gw_crowd_desc *given, gw_message *why)
{
    GW_TRY(gw_import(desc, sizeof *desc, GW_SIZE_THROUGH(gw_crowd_desc, reserved), given, "desc",
                     why));
    GW_TRY(gw_check_reserved(desc->reserved, "desc", why));
    if (desc->capacity > GW_CROWD_MAX_UNITS)
        return GW_FAIL(why, GW_LIMIT_EXCEEDED, "desc.capacity is %llu; the limit is %d",
                       (unsigned long long)desc->capacity, GW_CROWD_MAX_UNITS);
    GW_TRY(gw_check_range((double)desc->capacity, 1, GW_CROWD_MAX_UNITS, "desc.capacity", why));
    desc->cell_size = desc->cell_size == 0 ? 1 : desc->cell_size;
    desc->budget = desc->budget ? desc->budget : 16384 + 2 * (uint32_t)desc->capacity;
    desc->fields = desc->fields ? desc->fields : 8;
    GW_TRY(gw_check_range(desc->budget, GW_CROWD_MIN_BUDGET, UINT32_MAX, "desc.budget", why));
    GW_TRY(gw_check_range(desc->fields, 1, GW_CROWD_MAX_FIELDS, "desc.fields", why));
    if (desc->map && desc->map->kind == GW_MAP_MESH)
        return GW_OK;
    if (desc->map && desc->map->kind != GW_MAP_GRID)
        return GW_FAIL(why, GW_UNSUPPORTED, "desc.map must be a grid of square cells, or a mesh");
    return gw_check_ground(desc->map, desc->map_origin, desc->cell_size, "desc", why);
}

/* With this, nothing later in the call can run out of memory. */
gw_status gw_crowd_reserve(gw_context *context, gw_crowd *crowd)
{
    gw_ground *ground = &crowd->ground;
    if (ground->does)
        GW_TRY(ground->does->reserve(context, ground));
    if (ground->mesh)
        return gw_avoid_reserve(context->cpu, crowd->desc.capacity, 0, &context->message);
    const gw_reserve_desc desc = {
        .size = sizeof desc, .map = ground->map, .agents = crowd->desc.capacity};
    return gw_context_reserve(context, &desc);
}

/* Close it even after a failure. */
static gw_status open_ground(gw_context *context, gw_ground *ground, const gw_crowd_desc *desc)
{
    *ground = (gw_ground){.live = desc->map,
                          .headroom = FLT_MAX,
                          .allocator = context->allocator,
                          .field_count = desc->fields};
    if (!desc->map)
        return GW_OK;
    ground->seen = desc->map->fingerprint;
    return desc->map->kind == GW_MAP_MESH ? gw_mesh_ground_open(context, ground)
                                          : gw_grid_ground_open(context, ground, desc);
}

static void close_ground(gw_ground *ground)
{
    gw_search_destroy(ground->search);
    gw_map_destroy(ground->map);
    gw_release(&ground->allocator, ground->finder);
    gw_release(&ground->allocator, ground->memory.data);
}

void gw_crowd_clear_unit(gw_crowd *crowd, uint32_t i)
{
    crowd->units[i] = (gw_crowd_unit){.position = {NAN, NAN}};
    crowd->walkers[i] = (gw_walker){.pushed = {UINT32_MAX, UINT32_MAX}};
    if (crowd->desc.map)
        crowd->routes[i] = (gw_route){0};
    if (crowd->ground.mesh)
        crowd->footings[i] = GW_NO_FOOTING;
}

static GW_NOINLINE gw_status create(gw_context *context, const gw_crowd_desc *given,
                                    gw_crowd **made)
{
    gw_message *why = &context->message;
    if (!made)
        return GW_FAIL(why, GW_INVALID_ARGUMENT, "the pointer to receive the crowd is NULL");
    gw_crowd blank = {.allocator = context->allocator, .planner.job = GW_NO_JOB};
    GW_TRY(import_desc(&blank.desc, given, why));
    gw_status status = open_ground(context, &blank.ground, &blank.desc);
    if (status == GW_OK)
        status = gw_crowd_reserve(context, &blank);
    gw_bump sizing = {0};
    lay_out(&blank, &sizing);
    gw_crowd *crowd = status == GW_OK ? gw_allocate(&blank.allocator, sizing.bytes) : NULL;
    if (!crowd) {
        close_ground(&blank.ground);
        return status == GW_OK ? gw_out_of_memory(why, sizing.bytes, "a crowd") : status;
    }
    *crowd = blank;
    lay_out(crowd, &(gw_bump){.base = (unsigned char *)crowd});
    for (uint32_t i = 0; i < crowd->desc.capacity; i++)
        gw_crowd_clear_unit(crowd, i);
    *made = crowd;
    return GW_OK;
}

gw_status gw_crowd_create(gw_context *context, const gw_crowd_desc *desc, gw_crowd **crowd)
{
    if (crowd)
        *crowd = NULL;
    GW_TRY(gw_call_begin(context));
    const gw_float_mode host = gw_float_mode_enter();
    const gw_status status = create(context, desc, crowd);
    gw_float_mode_leave(host);
    return gw_call_end(context, status);
}

void gw_crowd_destroy(gw_crowd *crowd)
{
    if (!crowd)
        return;
    const gw_allocator allocator = crowd->allocator;
    close_ground(&crowd->ground);
    gw_release(&allocator, crowd);
}

static gw_status check_numbers(const float *values, size_t count, double least, double most,
                               const char *name, gw_message *why)
{
    for (size_t k = 0; k < count; k++)
        if (gw_check_range(values[k], least, most, name, why) != GW_OK)
            return isfinite(values[k]) ? GW_OUT_OF_RANGE : GW_NOT_FINITE;
    return GW_OK;
}

gw_status gw_crowd_check_unit(const gw_crowd *crowd, const gw_crowd_unit *unit, gw_message *why)
{
    const double far = GW_AVOID_MAX_POSITION;
    const double most = GW_AVOID_MAX_VALUE;
    const double widest =
        crowd->ground.map ? GW_MAX_AGENT_SIZE / 2.0 * crowd->desc.cell_size : most;
    GW_TRY(check_numbers(unit->position, 2, -far, far, "unit.position", why));
    GW_TRY(check_numbers(&unit->height, 1, -far, far, "unit.height", why));
    GW_TRY(check_numbers(unit->velocity, 2, -most, most, "unit.velocity", why));
    GW_TRY(check_numbers(unit->heading, 2, -most, most, "unit.heading", why));
    GW_TRY(check_numbers(&unit->radius, 1, (float)GW_AVOID_MIN_RADIUS, GW_MIN(widest, most),
                         "unit.radius", why));
    GW_TRY(check_numbers(&unit->speed, 1, 0, most, "unit.speed", why));
    GW_TRY(check_numbers(&unit->acceleration, 1, 0, most, "unit.acceleration", why));
    GW_TRY(check_numbers(&unit->turn_rate, 1, 0, most, "unit.turn_rate", why));
    if (gw_check_range(unit->priority, 0, GW_CROWD_MAX_PRIORITY, "unit.priority", why) != GW_OK)
        return GW_OUT_OF_RANGE;
    return GW_OK;
}

static gw_status check_index(const gw_crowd *crowd, uint32_t index, gw_message *why)
{
    if (!crowd)
        return GW_FAIL(why, GW_INVALID_ARGUMENT, "crowd is NULL");
    if (index >= crowd->end || crowd->units[index].state == GW_UNIT_ABSENT)
        return GW_FAIL(why, GW_OUT_OF_RANGE, "the crowd has no unit %u", index);
    return GW_OK;
}

static bool is_stamped(const gw_crowd *crowd, const gw_crowd_unit *unit)
{
    return crowd->ground.map && unit->speed == 0 && unit->layers & 1;
}

static GW_NOINLINE void replace(gw_crowd *crowd, uint32_t i, gw_crowd_unit given)
{
    gw_crowd_unit *unit = &crowd->units[i];
    gw_walker *walker = &crowd->walkers[i];
    const gw_flat heading = flat_unit(flat_of(given.heading));
    given.heading[0] = heading.x;
    given.heading[1] = heading.y;
    given.layers = given.layers ? given.layers : 1;
    given.state = GW_MAX(unit->state, (uint32_t)GW_UNIT_IDLE);
    const bool placed =
        !(given.position[0] == unit->position[0] && given.position[1] == unit->position[1] &&
          (given.height == unit->height || !crowd->ground.mesh));
    const bool moved = placed || given.radius != unit->radius;
    if (is_stamped(crowd, unit) != is_stamped(crowd, &given) || (moved && is_stamped(crowd, unit)))
        crowd->planner.restamp = 1;
    if (placed && crowd->ground.mesh) {
        crowd->footings[i] = GW_NO_FOOTING;
        walker->flags |= GW_DROPPED;
    }
    const bool replans = moved || (given.speed == 0) != (unit->speed == 0);
    if (replans && crowd->desc.map) {
        if (walker->guide == GW_BY_LEAP
                ? placed
                : given.radius != unit->radius || walker->guide == GW_BY_ESCAPE)
            walker->guide = GW_BY_GUESS;
        walker->flags |= GW_REPLAN | GW_LOOK;
    }
    crowd->grouped &= given.radius == unit->radius;
    *unit = given;
}

static gw_status put(gw_crowd *crowd, uint32_t i, const gw_crowd_unit *unit, gw_message *why)
{
    if (!unit)
        return GW_FAIL(why, GW_INVALID_ARGUMENT, "unit is NULL");
    const gw_float_mode host = gw_float_mode_enter();
    const gw_status status = gw_crowd_check_unit(crowd, unit, why);
    if (status == GW_OK)
        replace(crowd, i, *unit);
    gw_float_mode_leave(host);
    return status;
}

static gw_status add(gw_crowd *crowd, const gw_crowd_unit *unit, uint32_t *index, gw_message *why)
{
    if (!crowd)
        return GW_FAIL(why, GW_INVALID_ARGUMENT, "crowd is NULL");
    if (crowd->count == crowd->desc.capacity)
        return GW_FAIL(why, GW_LIMIT_EXCEEDED, "the crowd is at its capacity of %u", crowd->count);
    while (crowd->units[crowd->lowest_free].state != GW_UNIT_ABSENT)
        crowd->lowest_free++;
    GW_TRY(put(crowd, crowd->lowest_free, unit, why));
    crowd->count++;
    crowd->end = GW_MAX(crowd->end, crowd->lowest_free + 1);
    crowd->grouped = false;
    if (index)
        *index = crowd->lowest_free;
    return GW_OK;
}

gw_status gw_crowd_add(gw_context *context, gw_crowd *crowd, const gw_crowd_unit *unit,
                       uint32_t *index)
{
    GW_TRY(gw_call_begin(context));
    return gw_call_end(context, add(crowd, unit, index, &context->message));
}

gw_status gw_crowd_set(gw_context *context, gw_crowd *crowd, uint32_t index,
                       const gw_crowd_unit *unit)
{
    GW_TRY(gw_call_begin(context));
    GW_TRY(gw_call_end(context, check_index(crowd, index, &context->message)));
    return gw_call_end(context, put(crowd, index, unit, &context->message));
}

gw_status gw_crowd_remove(gw_context *context, gw_crowd *crowd, uint32_t index)
{
    GW_TRY(gw_call_begin(context));
    GW_TRY(gw_call_end(context, check_index(crowd, index, &context->message)));
    crowd->planner.restamp |= is_stamped(crowd, &crowd->units[index]);
    gw_crowd_clear_unit(crowd, index);
    crowd->count--;
    crowd->lowest_free = GW_MIN(crowd->lowest_free, index);
    while (crowd->end && crowd->units[crowd->end - 1].state == GW_UNIT_ABSENT)
        crowd->end--;
    crowd->grouped = false;
    return GW_OK;
}

static gw_status import_order(gw_order *order, const gw_order *given, size_t count, gw_message *why)
{
    const double far = GW_AVOID_MAX_POSITION;
    GW_TRY(gw_import(order, sizeof *order, GW_SIZE_THROUGH(gw_order, goal_height) + sizeof(void *),
                     given, "order", why));
    GW_TRY(check_numbers(order->goal, 2, -far, far, "order.goal", why));
    GW_TRY(check_numbers(&order->goal_height, 1, -far, far, "order.goal_height", why));
    GW_TRY(check_numbers(&order->within, 1, 0, GW_AVOID_MAX_VALUE, "order.within", why));
    GW_TRY(check_numbers(&order->spacing, 1, 0, GW_AVOID_MAX_VALUE, "order.spacing", why));
    GW_TRY(gw_check_range(order->formation, 0, GW_FORMATION_PLACES, "order.formation", why));
    if (count && (order->formation == GW_FORMATION_PLACES) != (order->places != NULL))
        return GW_FAIL(why, GW_INVALID_ARGUMENT,
                       "order.places must be given just with GW_FORMATION_PLACES");
    return check_numbers(order->places, order->places ? 2 * count : 0, -far, far, "order.places",
                         why);
}

static float within_world(float coordinate)
{
    return GW_MIN(GW_MAX(coordinate, (float)-GW_AVOID_MAX_POSITION), (float)GW_AVOID_MAX_POSITION);
}

static GW_NOINLINE void send(gw_crowd *crowd, const uint32_t *indices, uint32_t count,
                             const gw_order *order)
{
    const bool formed = order && order->formation != GW_FORMATION_NONE;
    if (formed)
        gw_crowd_form_up(crowd, indices, count, order);
    for (uint32_t k = 0; k < count; k++) {
        gw_crowd_unit *unit = &crowd->units[indices[k]];
        gw_walker *walker = &crowd->walkers[indices[k]];
        if (!order) {
            unit->state = GW_UNIT_IDLE;
            walker->flags &= GW_REPLAN | GW_PARTING | GW_DROPPED;
            walker->guide = gw_is_committed(walker) ? walker->guide : GW_BY_GUESS;
            continue;
        }
        const gw_site goal = {{order->goal[0] + 0.0F, order->goal[1] + 0.0F}, /* never -0 */
                              crowd->ground.mesh ? order->goal_height + 0.0F : 0};
        const gw_flat spot = formed ? flat_along(goal.at, crowd->places[k], 1) : goal.at;
        const gw_flat asked = {within_world(spot.x), within_world(spot.y)};
        const float within = order->within > 0 ? order->within : unit->radius / 8;
        /* A game may give the same order every frame. */
        const uint32_t going = walker->flags & GW_ASIDE ? GW_RESUMES : GW_WALKING;
        if (gw_has_order(unit) && walker->flags & going && !(walker->flags & GW_RETURNING) &&
            gw_sites_equal(walker->goal, goal) && flat_distance(walker->asked, asked) == 0 &&
            walker->within == within)
            continue;
        /* One that chases a moving goal keeps its old way until it has a new one. */
        const gw_walker old = *walker;
        unit->state = GW_UNIT_MOVING;
        walker->goal = goal;
        walker->asked = asked;
        walker->place = gw_asked_of(walker);
        walker->within = within;
        walker->returns = walker->asides = 0;
        walker->furthest = FLT_MAX;
        walker->flags = (walker->flags & (GW_PARTING | GW_DROPPED)) | (formed ? GW_OWN_PLACE : 0);
        gw_set_out(crowd, walker);
        if (old.guide == GW_BY_ROUTE &&
            4 * flat_distance(old.asked, asked) < flat_distance(flat_of(unit->position), asked)) {
            walker->guide = GW_BY_ROUTE;
            walker->aim = old.aim;
            walker->beyond = old.beyond;
        }
    }
    crowd->grouped = false;
}

static gw_status give_order(gw_crowd *crowd, const uint32_t *indices, size_t count,
                            const gw_order *given, gw_message *why)
{
    if (!crowd || (count && !indices))
        return GW_FAIL(why, GW_INVALID_ARGUMENT, "%s is NULL", crowd ? "indices" : "crowd");
    if (count > crowd->desc.capacity)
        return GW_FAIL(why, GW_LIMIT_EXCEEDED, "count is %llu, but the crowd's capacity is %llu",
                       (unsigned long long)count, (unsigned long long)crowd->desc.capacity);
    gw_order order;
    if (given)
        GW_TRY(import_order(&order, given, count, why));
    for (size_t k = 0; k < count; k++)
        GW_TRY(check_index(crowd, indices[k], why));
    const gw_float_mode host = gw_float_mode_enter();
    if (count)
        send(crowd, indices, (uint32_t)count, given ? &order : NULL);
    gw_float_mode_leave(host);
    return GW_OK;
}

gw_status gw_crowd_order(gw_context *context, gw_crowd *crowd, const uint32_t *indices,
                         size_t count, const gw_order *order)
{
    GW_TRY(gw_call_begin(context));
    return gw_call_end(context, give_order(crowd, indices, count, order, &context->message));
}

static gw_status avoid(gw_context *context, gw_crowd *crowd, double dt)
{
    gw_avoid_params params;
    gw_avoid_params_init(&params, sizeof params);
    params.horizon = GW_CROWD_HORIZON;
    params.stand_firm = 1; /* pushes are passed on by rank */
    params.map = crowd->ground.map ? crowd->desc.map : NULL;
    params.cell_size = crowd->desc.cell_size;
    memcpy(params.map_origin, crowd->desc.map_origin, sizeof params.map_origin);
    gw_crowd_unit *units = crowd->units;
    gw_intent *intents = crowd->intents;
    const gw_agents agents = {
        .size = sizeof agents,
        .count = crowd->end,
        .position = {GW_FIELD(units, position[0]), GW_FIELD(units, position[1])},
        .velocity = {GW_FIELD(units, velocity[0]), GW_FIELD(units, velocity[1])},
        .preferred = {GW_FIELD(intents, velocity.x), GW_FIELD(intents, velocity.y)},
        .radius = GW_FIELD(units, radius),
        .max_speed = GW_FIELD(intents, speed),
        .acceleration = GW_FIELD(units, acceleration),
        .priority = GW_FIELD(intents, priority),
        .layers = GW_FIELD(units, layers),
        .contacts = {crowd->passages->contacts, sizeof *crowd->passages, sizeof(uint32_t)}};
    if (!crowd->ground.mesh)
        return gw_avoid_step(context, &params, &agents, dt);
    const gw_avoid_surface surface = {gw_crowd_look_at_walls, crowd, GW_FIELD(units, height),
                                      crowd->ground.headroom < FLT_MAX ? crowd->heights : NULL,
                                      crowd->ground.headroom};
    return gw_avoid_on_surface(context, &params, &agents, dt, &surface);
}

static GW_NOINLINE void plan(gw_context *context, gw_crowd *crowd, double dt)
{
    crowd->dt = GW_MAX((float)dt, LEAST_DT);
    gw_crowd_plan(context, crowd);
}

static GW_NOINLINE void end_step(gw_crowd *crowd, bool has_moved)
{
    crowd->crossing_count = 0;
    for (uint32_t i = 0; i < crowd->end; i++) {
        if (crowd->news[i].crosses)
            gw_crowd_cross(crowd, i, has_moved);
        if (crowd->news[i].event)
            crowd->events[crowd->event_count++] = (gw_crowd_event){i, crowd->news[i].event};
    }
    crowd->planner.steps++;
}

static gw_status step(gw_context *context, gw_crowd *crowd, double dt)
{
    gw_message *why = &context->message;
    if (!crowd)
        return GW_FAIL(why, GW_INVALID_ARGUMENT, "crowd is NULL");
    GW_TRY(gw_check_range(dt, 0, GW_AVOID_MAX_DT, "dt", why));
    if (crowd->desc.map)
        GW_TRY(gw_map_check_committed(crowd->desc.map, why));
    GW_TRY(gw_crowd_reserve(context, crowd));
    crowd->event_count = crowd->searched = 0;
    if (dt == 0)
        return GW_OK;

    gw_float_mode host = gw_float_mode_enter();
    plan(context, crowd, dt);
    gw_float_mode_leave(host);
    const gw_workers *workers = &context->cpu->workers;
    gw_workers_run(workers, crowd->end, GRAIN, gw_crowd_steer, &crowd);
    const gw_status status = avoid(context, crowd, dt);
    if (status == GW_OK) {
        gw_forget_last_call(context); /* absent units count as failed agents */
        if (crowd->ground.mesh)
            gw_workers_run(workers, crowd->end, GRAIN, gw_crowd_tread, &crowd);
        gw_workers_run(workers, crowd->end, GRAIN, gw_crowd_react, &crowd);
    }
    host = gw_float_mode_enter();
    end_step(crowd, status == GW_OK);
    gw_float_mode_leave(host);
    return status;
}

gw_status gw_crowd_step(gw_context *context, gw_crowd *crowd, double dt)
{
    GW_TRY(gw_call_begin(context));
    return gw_call_end(context, step(context, crowd, dt));
}

const gw_crowd_unit *gw_crowd_units(const gw_crowd *crowd)
{
    return crowd ? crowd->units : NULL;
}

gw_status gw_crowd_get_info(const gw_crowd *crowd, gw_crowd_info *info)
{
    if (!crowd)
        return GW_INVALID_ARGUMENT;
    gw_crowd_info ours = {sizeof ours,          crowd->count,    crowd->end, crowd->events,
                          crowd->event_count,   crowd->searched, 0,          crowd->crossings,
                          crowd->crossing_count};
    for (uint32_t k = 0; k < crowd->desc.fields; k++)
        ours.fields += crowd->fields[k].size != 0;
    return gw_export_sized(info, GW_SIZE_THROUGH(gw_crowd_info, fields), &ours, sizeof ours);
}
