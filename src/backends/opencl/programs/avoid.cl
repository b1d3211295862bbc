/* Avoidance, an agent to a work-item. Agents are sorted as a flock is, once a first launch has
 * found how wide the bins must be. */
#include "backends/opencl/programs/bins.cl"

#include "backends/opencl/programs/edits.cl"
#include "core/crowd/avoid_kernel.h"
#include "core/spatial/space_scale_kernel.h"

typedef struct avoid_ground {
    avoid_lattice grid, files;
    __constant device_species *map;
    arrays in;
} avoid_ground;

GW_INLINE int avoid_is_open(const avoid_ground *ground, int x, int y)
{
    const uint node = (uint)(y * ground->grid.sides[0] + x);
    const uint terrain = ground->in.arena[ground->map->terrain_at + node];
    return (int)(ground->map->open[terrain / 32] >> terrain % 32 & 1);
}

GW_INLINE uint avoid_file_start(const avoid_ground *ground, int cell)
{
    return AT(uint, ground->in, SLOT_FILE_STARTS, (uint)cell);
}

GW_INLINE uint avoid_filed(const avoid_ground *ground, uint entry, float *ends)
{
    const uint first = SEGMENT_WORDS * AT(uint, ground->in, SLOT_FILE_ENTRIES, entry);
    for (uint k = 0; k < 4; k++)
        ends[k] = AT(float, ground->in, SLOT_SEGMENTS, first + k);
    return AT(uint, ground->in, SLOT_SEGMENTS, first + 4);
}

#include "core/crowd/avoid_walls_kernel.h"

#define AGENT_ARGUMENTS __constant avoid_call *asked, __global uchar *staged, __global uchar *arena
#define AGENT_ARRAYS ((arrays){&asked->flock.call, staged, arena})

GW_INLINE real get_or(arrays in, int slot, uint i, real usual)
{
    return has(in, slot) ? AT(real, in, slot, i) : usual;
}

GW_INLINE real radius_of(__constant avoid_call *asked, arrays in, uint i)
{
    return get_or(in, SLOT_AGENT_RADIUS, i, asked->radius);
}

GW_INLINE real speed_of(__constant avoid_call *asked, arrays in, uint i)
{
    return get_or(in, SLOT_AGENT_MAX_SPEED, i, asked->max_speed);
}

GW_INLINE int check_agent(__constant avoid_call *asked, arrays in, uint i)
{
    const real radius = radius_of(asked, in, i);
    int finite = 1;
    int sound = radius >= (real)GW_AVOID_MIN_RADIUS;
    for (int slot = SLOT_AGENT_POSITION; slot < SLOT_AGENT_LAYERS; slot++) {
        const real value = get(in, slot, i);
        finite &= lane_is_finite(value);
        sound &= lane_within(value, slot < SLOT_AGENT_VELOCITY ? (real)GW_AVOID_MAX_POSITION
                                                               : (real)GW_AVOID_MAX_VALUE);
        sound &= slot < SLOT_AGENT_RADIUS || value >= 0;
    }
    if (asked->grid.sides[0])
        sound &= radius + speed_of(asked, in, i) * asked->rules.wall_horizon <=
                 asked->grid.cell * AVOID_CELLS;
    return !finite ? GW_NOT_FINITE : sound ? GW_OK : GW_OUT_OF_RANGE;
}

/* Gives those that fail their key, and raises the extents: the widest radius, and the furthest
 * look. Positive floats are in the order of their bits. */
__kernel void check_agents(AGENT_ARGUMENTS, __global uint *keys)
{
    __local uint extents[2];
    const arrays in = AGENT_ARRAYS;
    const uint i = (uint)get_global_id(0);
    if (ME < 2)
        extents[ME] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (i < in.call->count) {
        const int sound = report(in, i, check_agent(asked, in, i));
        keys[i] = sound ? 0 : asked->flock.keys;
        if (sound) {
            const avoid_rules rules = asked->rules;
            const real radius = radius_of(asked, in, i);
            const real look = radius + avoid_sight(&rules, radius, speed_of(asked, in, i));
            atomic_max(&extents[0], as_uint(radius));
            atomic_max(&extents[1], as_uint(look));
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (ME < 2 && extents[ME])
        atomic_max(&AT(uint, in, SLOT_EXTENTS, ME), extents[ME]);
}

/* In place of count_keys. */
__kernel void count_agents(AGENT_ARGUMENTS, __global uint *counts, __global uint *keys,
                           __global uint *arrivals, __global float4 *states)
{
    const arrays in = AGENT_ARRAYS;
    const uint i = (uint)get_global_id(0);
    if (i >= in.call->count || keys[i] == asked->flock.keys)
        return;
    const real reach = get(in, SLOT_EXTENTS, 0) + get(in, SLOT_EXTENTS, 1);
    const space_world world = {space_rows_per_unit(reach)};
    const int moves = speed_of(asked, in, i) != 0;
    const real x = get(in, SLOT_AGENT_POSITION, i);
    const real y = get(in, SLOT_AGENT_POSITION + 1, i);
    states[i] = (float4)(x, y, moves ? get(in, SLOT_AGENT_VELOCITY, i) : 0,
                         moves ? get(in, SLOT_AGENT_VELOCITY + 1, i) : 0);
    const uint key =
        key_of_bin(&asked->flock, (uint4)(space_bin(&world, 0, x), space_bin(&world, 1, y), 0, 0));
    arrivals[i] = atomic_inc(&counts[key]);
    keys[i] = key;
}

/* The sort has finished with `states`, which now takes the rest of each body, by slot. */
__kernel void copy_agents(AGENT_ARGUMENTS, SCENE_ARGUMENTS)
{
    const arrays in = AGENT_ARRAYS;
    const uint slot = (uint)get_global_id(0);
    if (slot >= PLACED(&asked->flock, starts))
        return;
    const uint i = indices[slot];
    const real priority = speed_of(asked, in, i) == 0 ? -1 : get_or(in, SLOT_AGENT_PRIORITY, i, 1);
    const uint layers = has(in, SLOT_AGENT_LAYERS) ? AT(uint, in, SLOT_AGENT_LAYERS, i) : 1;
    ((__global uint4 *)states)[slot] =
        (uint4)(as_uint(radius_of(asked, in, i)), as_uint(priority), layers, i);
}

typedef scene avoid_sorted;

GW_INLINE gw_avoid_body avoid_body_at(scene around, uint slot)
{
    const float4 motion = ((__global const float4 *)around.sorted)[slot];
    const uint4 rest = ((__global const uint4 *)around.states)[slot];
    const gw_avoid_body body = {motion.x,         motion.y,         motion.z, motion.w,
                                as_float(rest.x), as_float(rest.y), rest.z,   rest.w};
    return body;
}

#include "core/crowd/avoid_pile_kernel.h"

GW_INLINE avoid_body body_at(scene around, uint slot)
{
    const gw_avoid_body one = avoid_body_at(around, slot);
    const avoid_body body = {one.x,      one.y,        one.vx,     one.vy,
                             one.radius, one.priority, one.layers, one.index};
    return body;
}

/* Writes the results of an agent that is deep in a pile. Returns whether it is. */
GW_INLINE int hold(scene around, arrays in, uint key, uint slot)
{
    const uint first = first_shown(around, key);
    const uint end = end_of_shown(around, key);
    if (!avoid_may_be_pile(first, end) || !avoid_is_deep(around, first, end, slot))
        return 0;
    const gw_avoid_body self = avoid_body_at(around, slot);
    put(in, SLOT_AGENT_VELOCITY, self.index, 0);
    put(in, SLOT_AGENT_VELOCITY + 1, self.index, 0);
    for (int k = 0; has(in, SLOT_AGENT_CONTACTS) && k < GW_AVOID_CONTACTS; k++)
        *(__global uint *)address_of(in, SLOT_AGENT_CONTACTS, self.index, k) =
            avoid_next_in_pile(around, first, end, &self, &slot);
    return 1;
}

GW_INLINE void look_at_walls(__constant avoid_call *asked, arrays in, const avoid_agent *agent,
                             avoid_walls *walls)
{
    const avoid_ground ground = {asked->grid, asked->files, asked->flock.species, in};
    const avoid_body *self = &agent->body;
    const avoid_disc disc = {self->x, self->y, self->radius,
                             agent->speed * asked->rules.wall_horizon, self->layers};
    avoid_look_at_walls(&ground, &disc, walls);
}

/* Goes through every candidate again: to slide along the worst few, and at last to guard. */
GW_INLINE void guard_in_crush(scene around, uint key, const avoid_rules *rules, avoid_agent *agent)
{
    for (int cuts = 0, guarding = 0;;) {
        FOR_EACH_NEAR (j, around, 2, key) {
            const avoid_body other = body_at(around, j);
            const avoid_pair pair = avoid_pair_with(agent, &other);
            const lane_mask which = avoid_is_crushed_by(agent, &other, &pair);
            if (guarding)
                avoid_guard(rules, agent, which, &pair);
            else
                avoid_find_cut(rules, agent, which, &pair);
        }
        if (guarding)
            return;
        guarding = !avoid_cut(agent) || ++cuts == AVOID_CUTS;
    }
}

GW_INLINE void guard_walls(__constant avoid_call *asked, arrays in, const avoid_rules *rules,
                           avoid_agent *agent, avoid_walls *walls)
{
    for (uint w = 0; w < walls->count; w++)
        avoid_guard_wall(rules, agent, walls->x[w], walls->y[w], walls->gap[w]);
    if (!walls->more)
        return;
    walls->guarding = 1;
    walls->step[0] = agent->velocity[0] * rules->dt;
    walls->step[1] = agent->velocity[1] * rules->dt;
    walls->slack = agent->slack * rules->dt;
    walls->share = agent->share;
    look_at_walls(asked, in, agent, walls);
    agent->share = walls->share;
}

__kernel void steer_agents(AGENT_ARGUMENTS, SCENE_ARGUMENTS)
{
    __constant flock_call *given = &asked->flock;
    const uint slot = (uint)get_global_id(0);
    if (slot >= PLACED(given, starts))
        return;
    const arrays in = AGENT_ARRAYS;
    const scene around = SCENE;
    const avoid_rules rules = asked->rules;
    const uint key = entries[slot].x;
    if (hold(around, in, key, slot))
        return;
    const uint i = indices[slot];
    avoid_agent agent;
    agent.body = body_at(around, slot);
    agent.preferred[0] = get(in, SLOT_AGENT_PREFERRED, i);
    agent.preferred[1] = get(in, SLOT_AGENT_PREFERRED + 1, i);
    agent.speed = speed_of(asked, in, i);
    agent.acceleration = get(in, SLOT_AGENT_ACCELERATION, i);
    avoid_begin(&rules, &agent);

    avoid_clear_nearest(&rules, &agent);
    if (agent.body.layers) {
        FOR_EACH_NEAR (j, around, 2, key) {
            const avoid_body other = body_at(around, j);
            avoid_consider(&rules, &agent, &other, j);
        }
    }
    avoid_body others[AVOID_NEIGHBOURS];
    avoid_pair pairs[AVOID_NEIGHBOURS];
    uint count = 0;
    uint close = 0;
    for (; count < rules.neighbours && avoid_has_neighbour(&agent, count); count++)
        others[count] = body_at(around, agent.places[count]);
    for (; close < count && avoid_is_close(&agent, close); close++)
        pairs[close] = avoid_pair_with(&agent, &others[close]);

    avoid_walls walls;
    walls.count = walls.more = walls.buried = walls.guarding = 0;
    if (agent.speed > 0)
        look_at_walls(asked, in, &agent, &walls);
    for (uint w = 0; w < walls.count; w++)
        avoid_add_wall(&rules, &agent, walls.x[w], walls.y[w], walls.gap[w]);
    if (walls.buried)
        avoid_leave_wall(&agent, 1, walls.exit[0], walls.exit[1]);

    avoid_want(&rules, &agent);
    for (uint k = 0; k < close; k++)
        avoid_touch(&rules, &agent, k, &pairs[k]);
    avoid_make_room(&rules, &agent, close, others, pairs);
    for (uint k = 0; k < count; k++) {
        avoid_edge edge;
        avoid_edge_of(&rules, &agent.body, &others[k], &edge);
        avoid_meet(&rules, &agent, k, &others[k], &edge);
    }
    avoid_choose(&rules, &agent);
    if (agent.crushed)
        guard_in_crush(around, key, &rules, &agent);
    for (uint k = 0; k < close; k++)
        avoid_guard(&rules, &agent, 1, &pairs[k]);
    guard_walls(asked, in, &rules, &agent, &walls);
    avoid_finish(&rules, &agent);

    put(in, SLOT_AGENT_VELOCITY, i, agent.body.vx);
    put(in, SLOT_AGENT_VELOCITY + 1, i, agent.body.vy);
    if (!asked->velocities_only) {
        put(in, SLOT_AGENT_POSITION, i, agent.body.x);
        put(in, SLOT_AGENT_POSITION + 1, i, agent.body.y);
    }
    const real contact = avoid_contact_gap(&rules, agent.body.radius, agent.speed);
    for (int k = 0, touches = 1; has(in, SLOT_AGENT_CONTACTS) && k < GW_AVOID_CONTACTS; k++) {
        touches = touches && k < (int)close && pairs[k].gap < contact;
        *(__global uint *)address_of(in, SLOT_AGENT_CONTACTS, i, k) =
            touches ? others[k].index : UINT_MAX;
    }
}
