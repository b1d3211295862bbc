/* Who follows what, decided within a step's budget. A unit whose place is in sight walks straight
 * there. A large group shares a flow field, and any other unit has a route of its own. */
#include "core/base/bits.h"
#include "core/crowd/crowd_state.h"
#include "core/map/map.h"

#define FIELD_FROM 12 /* members */
#define CHECK_CHARGE 2
#define PLAN_CHARGE 16
#define REFUGE_CHARGE 512
#define CUT_OFF_CHARGE 240 /* to find the nearest node that can be reached */

static uint64_t hash_of(gw_site goal)
{
    uint32_t bits[3];
    memcpy(bits, &goal, sizeof bits);
    return gw_mix(gw_mix(gw_join(bits)) + bits[2]);
}

/* The first unit with this one's goal, given that all before it have been asked about. */
static uint32_t first_with_goal(gw_crowd *crowd, uint32_t i)
{
    const uint32_t size = 2 * crowd->end;
    const gw_site goal = crowd->walkers[i].goal;
    uint32_t at = (uint32_t)((hash_of(goal) >> 32) * size >> 32);
    while (crowd->table[at] != GW_NO_AGENT &&
           !gw_sites_equal(crowd->walkers[crowd->table[at]].goal, goal))
        at = at + 1 < size ? at + 1 : 0;
    if (crowd->table[at] == GW_NO_AGENT)
        crowd->table[at] = i;
    return crowd->table[at];
}

static void find_groups(gw_crowd *crowd)
{
    memset(crowd->table, 0xFF, 2 * (size_t)crowd->end * sizeof *crowd->table);
    for (uint32_t i = 0; i < crowd->end; i++) {
        const gw_crowd_unit *unit = &crowd->units[i];
        const uint32_t first = gw_has_order(unit) ? first_with_goal(crowd, i) : i;
        crowd->intents[i].group = first;
        crowd->groups[i] = (gw_group){0};
        crowd->groups[first].members++;
        crowd->groups[first].squares += unit->radius * unit->radius;
    }
    crowd->grouped = true;
}

typedef struct demand {
    uint32_t plans, queued; /* units that wait for each */
} demand;

/* Sums what the groups have placed, lists those on links, and frees the fields that nobody follows.
 */
static demand take_stock(gw_crowd *crowd)
{
    demand found = {0};
    uint64_t followed = 0;
    crowd->crossing_count = 0;
    memset(crowd->news, 0, crowd->end * sizeof *crowd->news);
    memset(crowd->placed, 0, crowd->end * sizeof *crowd->placed);
    for (uint32_t i = 0; i < crowd->end; i++) {
        const gw_walker *walker = &crowd->walkers[i];
        const uint32_t others = GW_DROPPED | GW_REPLAN | GW_IN_THE_WAY | GW_QUEUED;
        followed |= (uint64_t)(walker->guide == GW_BY_FIELD) << walker->step % GW_CROWD_MAX_FIELDS;
        if ((walker->flags & (GW_WALKING | others)) == GW_WALKING && walker->guide <= GW_BY_FIELD)
            continue;
        if (walker->flags & GW_DROPPED)
            gw_crowd_find_foot(crowd, i);
        if (!(walker->flags & GW_WALKING) || walker->guide == GW_BY_SPOT)
            crowd->placed[crowd->intents[i].group] +=
                crowd->units[i].radius * crowd->units[i].radius;
        crowd->news[i].asks = walker->flags & (GW_REPLAN | GW_IN_THE_WAY);
        found.plans += crowd->news[i].asks;
        found.queued += (walker->flags & GW_QUEUED) != 0;
        if (walker->guide == GW_BY_LEAP)
            gw_crowd_list_crossing(crowd, i);
    }
    for (uint32_t k = 0; k < crowd->desc.fields; k++) {
        if (followed >> k & 1)
            continue;
        crowd->fields[k] = (gw_shared_field){0};
        if (crowd->planner.job == k)
            crowd->planner.job = GW_NO_JOB;
    }
    return found;
}

static bool is_stale(const gw_crowd *crowd)
{
    return crowd->planner.restamp || crowd->ground.seen != crowd->desc.map->fingerprint;
}

/* Every unit goes on with its old plan until it has a new one. */
static void outdate_plans(gw_crowd *crowd)
{
    for (uint32_t i = 0; i < crowd->end; i++) {
        if (crowd->units[i].speed > 0) {
            crowd->walkers[i].flags |= GW_REPLAN;
            crowd->walkers[i].record = crowd->walkers[i].furthest = FLT_MAX;
        }
    }
    for (uint32_t k = 0; k < crowd->desc.fields; k++)
        crowd->fields[k].stale = crowd->fields[k].size != 0;
}

static void copy_grid(gw_context *context, gw_crowd *crowd)
{
    gw_grid_ground_begin_copy(&crowd->ground);
    for (uint32_t i = 0; i < crowd->end; i++) {
        const gw_crowd_unit *unit = &crowd->units[i];
        if (unit->speed == 0 && unit->layers & 1)
            gw_grid_ground_stamp(&crowd->ground, flat_of(unit->position), unit->radius);
    }
    gw_grid_ground_end_copy(context, &crowd->ground);
    crowd->planner.restamp = 0;
    outdate_plans(crowd);
}

/* Edits that have undone each other change only the polygons' numbers, and so must change nothing
 * that shows. */
static void survey_mesh(gw_context *context, gw_crowd *crowd)
{
    gw_mesh_ground_survey(&crowd->ground);
    gw_crowd_recall_feet(crowd);
    if (!is_stale(crowd)) {
        gw_crowd_redo_fields(context, crowd);
        return;
    }
    crowd->ground.seen = crowd->desc.map->fingerprint;
    crowd->planner.job = GW_NO_JOB;
    outdate_plans(crowd);
    for (uint32_t k = 0; k < crowd->desc.fields; k++)
        crowd->fields[k].ready = 0;
    for (uint32_t i = 0; i < crowd->end; i++)
        if (crowd->units[i].state != GW_UNIT_ABSENT && crowd->footings[i].polygon == GW_NONE &&
            crowd->walkers[i].guide != GW_BY_LEAP)
            gw_crowd_find_foot(crowd, i);
}

static void guide_by(gw_walker *walker, uint32_t guide, uint32_t step)
{
    walker->guide = guide;
    walker->step = step;
    walker->flags = (walker->flags & ~(uint32_t)(GW_QUEUED | GW_TO_LINK)) | GW_LOOK | GW_REBASE;
}

/* It counts as stuck until it has got past, so it still shuffles and gives up if this fails too. */
static void go_round_blocker(gw_crowd *crowd, uint32_t i, uint32_t *budget)
{
    if (gw_crowd_plan_detour(crowd, i, budget))
        guide_by(&crowd->walkers[i], GW_BY_ROUTE, 0);
}

static bool join_field(gw_crowd *crowd, gw_walker *walker, gw_stand end)
{
    uint32_t chosen = GW_NO_JOB;
    for (uint32_t k = crowd->desc.fields; k-- > 0;) {
        const gw_shared_field *field = &crowd->fields[k];
        if (field->size == end.size && gw_sites_equal(field->end, gw_site_of(end))) {
            guide_by(walker, GW_BY_FIELD, k);
            return true;
        }
        chosen = field->size ? chosen : k;
    }
    if (chosen == GW_NO_JOB)
        return false;
    crowd->fields[chosen] = (gw_shared_field){gw_site_of(end), end.size, 0, 1};
    guide_by(walker, GW_BY_FIELD, chosen);
    return true;
}

/* Sets the unit's place, and tells whether it can get there. Returns the last node on the way. */
static gw_stand find_place(gw_context *context, gw_crowd *crowd, uint32_t i, gw_stand start,
                           uint32_t *budget)
{
    gw_ground *ground = &crowd->ground;
    gw_walker *walker = &crowd->walkers[i];
    const gw_stand asked = gw_stand_at(start, gw_asked_of(walker));
    const gw_stand end = start.node == GW_NO_NODE
                             ? start
                             : ground->does->nearest(context, ground, asked, start.node);
    const gw_site before = walker->place;
    walker->place = gw_site_of(gw_stand_of(crowd, i));
    const bool exact =
        end.node != GW_NO_NODE && ground->does->place(ground, asked, end, &walker->place);
    /* A formation gives way to a wall that one of its places falls in. */
    const bool bends = walker->flags & GW_OWN_PLACE && end.node != GW_NO_NODE &&
                       ground->does->is_in_wall(ground, asked);
    const float leeway = bends ? flat_distance(walker->asked, walker->goal.at) + asked.radius : 0;
    const bool level = fabsf(walker->place.height - asked.height) < ground->headroom;
    const bool reaches = exact || (level ? flat_distance(walker->place.at, asked.at)
                                         : gw_site_distance(walker->place, gw_site_of(asked))) <=
                                      walker->within + leeway;
    *budget -= exact ? 0 : CUT_OFF_CHARGE;
    const bool had_failed = crowd->units[i].state == GW_UNIT_CANNOT_REACH;
    const bool has_moved = !gw_sites_equal(before, walker->place);
    if (walker->flags & GW_WALKING ? has_moved && walker->guide == GW_BY_SPOT
                                   : reaches || has_moved)
        gw_set_out(crowd, walker);
    if (!reaches && crowd->units[i].state != GW_UNIT_ARRIVED) {
        gw_announce(crowd, i, GW_UNIT_CANNOT_REACH);
    } else if (reaches && had_failed) {
        gw_announce(crowd, i, GW_UNIT_MOVING);
        walker->flags &= ~(uint32_t)GW_RETURNING;
    }
    return end;
}

static bool join_group(gw_context *context, gw_crowd *crowd, uint32_t i, gw_stand start,
                       gw_stand end)
{
    gw_ground *ground = &crowd->ground;
    gw_walker *walker = &crowd->walkers[i];
    if (crowd->groups[crowd->intents[i].group].members < FIELD_FROM ||
        walker->flags & (GW_NEAR | GW_RETURNING | GW_BLOCKED) || end.node == GW_NO_NODE)
        return false;
    if (walker->flags & GW_OWN_PLACE)
        end = ground->does->nearest(context, ground, gw_stand_at(start, walker->goal), start.node);
    return join_field(crowd, walker, end);
}

/* A refuge is near, so it is worth no long search. */
static void plan_retreat(gw_context *context, gw_crowd *crowd, uint32_t i, uint32_t *budget)
{
    gw_ground *ground = &crowd->ground;
    const gw_stand stand = gw_stand_of(crowd, i);
    const uint32_t start = ground->does->locate(ground, stand).node;
    const gw_stand end = ground->does->locate(ground, gw_stand_at(stand, crowd->walkers[i].place));
    const bool routed =
        start != GW_NO_NODE && end.node != GW_NO_NODE && end.node != start &&
        ground->does->find_route(context, ground, stand, start, end, budget, &crowd->routes[i]);
    guide_by(&crowd->walkers[i], routed ? GW_BY_ROUTE : GW_BY_SIGHT, 0);
}

/* False if the budget was too little for its search, and a whole one might do. */
static bool plan_unit(gw_context *context, gw_crowd *crowd, uint32_t i, uint32_t *budget,
                      bool is_first)
{
    gw_ground *ground = &crowd->ground;
    gw_walker *walker = &crowd->walkers[i];
    const gw_stand stand = gw_stand_of(crowd, i);
    *budget -= CHECK_CHARGE;
    if (crowd->units[i].speed == 0 || walker->guide == GW_BY_LEAP)
        return true;
    const bool in_wall = ground->does->is_in_wall(ground, stand);
    if (!in_wall && !(walker->flags & GW_WALKING) &&
        (crowd->units[i].state != GW_UNIT_CANNOT_REACH || walker->flags & GW_ASIDE))
        return true;
    *budget -= PLAN_CHARGE;
    const gw_stand start = in_wall ? ground->does->way_out(context, ground, stand)
                                   : ground->does->nearest(context, ground, stand, GW_NO_NODE);
    if (in_wall && start.node != GW_NO_NODE) {
        guide_by(walker, GW_BY_ESCAPE, 0);
        walker->aim = start.at;
        crowd->units[i].height = ground->mesh ? start.height : crowd->units[i].height;
        return true;
    }
    if (walker->guide == GW_BY_ESCAPE)
        walker->guide = GW_BY_GUESS;
    if (walker->flags & GW_ASIDE) {
        plan_retreat(context, crowd, i, budget);
        return true;
    }
    if (!gw_has_order(&crowd->units[i]))
        return true;
    const gw_stand end = find_place(context, crowd, i, start, budget);
    if (!(walker->flags & GW_WALKING))
        return true;
    if (walker->guide == GW_BY_SPOT)
        return true; /* it looks for itself whether the way is still clear */

    /* One that had its place in sight looks for it again before it joins its group's field. */
    const bool saw = walker->guide == GW_BY_SIGHT;
    if (!saw && join_group(context, crowd, i, start, end))
        return true;
    const uint32_t charge = ground->does->sight_charge(ground, stand, walker->place.at);
    const bool looks = charge <= *budget / 2;
    *budget -= looks ? charge : 0;
    if (end.node == GW_NO_NODE || end.node == start.node ||
        (looks && ground->does->sees(ground, stand, walker->place, ground->least_cost))) {
        guide_by(walker, GW_BY_SIGHT, 0);
    } else if (saw && join_group(context, crowd, i, start, end)) {
        return true;
    } else if (!(walker->flags & GW_FAR) &&
               ground->does->find_route(context, ground, stand, start.node, end, budget,
                                        &crowd->routes[i])) {
        guide_by(walker, GW_BY_ROUTE, 0);
    } else if (is_first || walker->flags & GW_FAR) {
        walker->flags |= GW_FAR | GW_QUEUED;
        return true;
    } else {
        return false;
    }
    go_round_blocker(crowd, i, budget);
    return true;
}

static void plan_units(gw_context *context, gw_crowd *crowd, uint32_t *budget)
{
    const uint32_t whole = *budget;
    uint32_t i = crowd->planner.next_unit;
    for (uint32_t seen = 0; seen < crowd->end; seen++, i++) {
        i = i < crowd->end ? i : 0;
        gw_walker *walker = &crowd->walkers[i];
        if (!crowd->news[i].asks)
            continue;
        if (walker->flags & GW_IN_THE_WAY) {
            if (*budget < REFUGE_CHARGE)
                break;
            *budget -= REFUGE_CHARGE;
            gw_crowd_step_aside(crowd, i);
        }
        if (!(walker->flags & GW_REPLAN))
            continue;
        if (*budget < CHECK_CHARGE + PLAN_CHARGE + CUT_OFF_CHARGE ||
            !plan_unit(context, crowd, i, budget, *budget == whole))
            break;
        walker->flags &= ~(uint32_t)GW_REPLAN;
    }
    crowd->planner.next_unit = i;
}

/* A field's end, with its node; or GW_NO_NODE if a unit of that size can no longer stand there. */
static gw_stand end_at(const gw_ground *ground, gw_site site, uint32_t size)
{
    gw_stand end = ground->does->locate(ground, gw_stand_at((gw_stand){.size = size}, site));
    end.node = flat_distance(end.at, site.at) == 0 ? end.node : GW_NO_NODE;
    return end;
}

static bool begin_shared_job(gw_crowd *crowd, uint32_t k)
{
    gw_shared_field *field = &crowd->fields[k];
    if (!field->stale)
        return false;
    /* Its followers will find another end. */
    if (end_at(&crowd->ground, field->end, field->size).node == GW_NO_NODE)
        return false;
    crowd->planner.job = k;
    crowd->planner.job_size = field->size;
    crowd->planner.job_end = field->end;
    return true;
}

/* The nodes at the two ends of a queued unit's way. */
static gw_stand ends_of(gw_context *context, gw_crowd *crowd, uint32_t i, uint32_t *start)
{
    gw_ground *ground = &crowd->ground;
    const gw_stand first =
        ground->does->nearest(context, ground, gw_stand_of(crowd, i), GW_NO_NODE);
    *start = first.node;
    return first.node == GW_NO_NODE
               ? first
               : ground->does->nearest(context, ground,
                                       gw_stand_at(first, gw_asked_of(&crowd->walkers[i])),
                                       first.node);
}

static bool begin_own_job(gw_context *context, gw_crowd *crowd)
{
    gw_planner *planner = &crowd->planner;
    for (uint32_t seen = 0; seen < crowd->end; seen++) {
        const uint32_t i = planner->next_queued < crowd->end ? planner->next_queued : 0;
        planner->next_queued = i + 1;
        if (!(crowd->walkers[i].flags & GW_QUEUED))
            continue;
        uint32_t start;
        const gw_stand end = ends_of(context, crowd, i, &start);
        if (end.node == GW_NO_NODE)
            continue;
        planner->job = GW_CROWD_MAX_FIELDS + i;
        planner->job_size = end.size;
        planner->job_end = gw_site_of(end);
        return true;
    }
    return false;
}

/* New fields go first. Stale ones and the queue then take turns. */
static bool begin_job(gw_context *context, gw_crowd *crowd, bool any_queued)
{
    gw_planner *planner = &crowd->planner;
    const uint32_t fields = crowd->desc.fields;
    planner->job_slices = 0;
    for (uint32_t k = 0; k < fields; k++)
        if (!crowd->fields[k].ready && begin_shared_job(crowd, k))
            return true;
    for (uint32_t seen = 0; seen <= fields; seen++) {
        const uint32_t k = planner->next_field % (fields + 1);
        planner->next_field = k + 1;
        if (k < fields ? begin_shared_job(crowd, k) : any_queued && begin_own_job(context, crowd))
            return true;
    }
    return false;
}

static void keep_field(gw_ground *ground, uint32_t k)
{
    void *old = ground->fields[k];
    ground->fields[k] = ground->spare;
    ground->spare = old;
}

static void end_job(gw_context *context, gw_crowd *crowd, uint32_t *budget)
{
    const uint32_t job = crowd->planner.job;
    crowd->planner.job = GW_NO_JOB;
    if (job < GW_CROWD_MAX_FIELDS) {
        keep_field(&crowd->ground, job);
        crowd->fields[job].ready = 1;
        crowd->fields[job].stale = 0;
        return;
    }
    /* The unit may have been removed or sent elsewhere meanwhile. */
    const uint32_t i = job - GW_CROWD_MAX_FIELDS;
    if (i >= crowd->end || !(crowd->walkers[i].flags & GW_QUEUED))
        return;
    uint32_t start;
    const gw_stand end = ends_of(context, crowd, i, &start);
    if (end.node == GW_NO_NODE || end.size != crowd->planner.job_size ||
        !gw_sites_equal(gw_site_of(end), crowd->planner.job_end))
        return;
    crowd->ground.does->trace_route(&crowd->ground, gw_stand_of(crowd, i), start, budget,
                                    &crowd->routes[i]);
    guide_by(&crowd->walkers[i], GW_BY_ROUTE, 0);
    if (crowd->routes[i].tail == 0)
        crowd->walkers[i].flags &= ~(uint32_t)GW_FAR;
    go_round_blocker(crowd, i, budget);
}

/* A slice is kept in hand, for reading a route out of the field. */
static void make_fields(gw_context *context, gw_crowd *crowd, bool any_queued, uint32_t *budget)
{
    gw_ground *ground = &crowd->ground;
    gw_planner *planner = &crowd->planner;
    while (*budget >= 2 * GW_FIELD_SLICE &&
           (planner->job != GW_NO_JOB ||
            (!is_stale(crowd) && begin_job(context, crowd, any_queued)))) {
        *budget -= GW_FIELD_SLICE;
        const gw_stand end = end_at(ground, planner->job_end, planner->job_size);
        if (end.node == GW_NO_NODE)
            planner->job = GW_NO_JOB;
        else if (ground->does->fill_field(context, ground, end, planner->job_slices++))
            end_job(context, crowd, budget);
    }
}

/* Only a forged state has a field that cannot be, or a job that ends sooner than it says. */
void gw_crowd_redo_fields(gw_context *context, gw_crowd *crowd)
{
    gw_ground *ground = &crowd->ground;
    gw_planner *planner = &crowd->planner;
    for (uint32_t k = 0; ground->mesh && k < crowd->desc.fields; k++) {
        gw_shared_field *field = &crowd->fields[k];
        if (!field->ready)
            continue;
        const gw_stand end = end_at(ground, field->end, field->size);
        field->ready = end.node != GW_NO_NODE;
        for (uint32_t slices = 0;
             field->ready && !ground->does->fill_field(context, ground, end, slices);)
            slices++;
        keep_field(ground, k);
    }
    if (planner->job == GW_NO_JOB)
        return;
    const gw_stand end = end_at(ground, planner->job_end, planner->job_size);
    for (uint32_t k = 0; planner->job != GW_NO_JOB && k < planner->job_slices; k++)
        if (end.node == GW_NO_NODE || ground->does->fill_field(context, ground, end, k))
            planner->job = GW_NO_JOB;
}

void gw_crowd_plan(gw_context *context, gw_crowd *crowd)
{
    if (!crowd->grouped)
        find_groups(crowd);
    if (crowd->ground.map && crowd->planner.job == GW_NO_JOB && is_stale(crowd))
        copy_grid(context, crowd);
    if (crowd->ground.mesh &&
        (crowd->ground.edits != crowd->desc.map->journal.edits || is_stale(crowd)))
        survey_mesh(context, crowd);
    const demand found = take_stock(crowd);
    if (!crowd->desc.map)
        return;
    /* Units have half of the budget, and fields the rest. */
    uint32_t budget = crowd->desc.budget / 2;
    if (found.plans)
        plan_units(context, crowd, &budget);
    budget += crowd->desc.budget - crowd->desc.budget / 2;
    make_fields(context, crowd, found.queued != 0, &budget);
    crowd->searched = crowd->desc.budget - budget;
}
