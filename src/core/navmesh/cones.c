/* The cheapest path, by A* over intervals of sides (Polyanya: Cui, Harabor and Grastien 2017).
 *
 * A cone is followed across polygons for as long as its root sees anything. Where one of its rays
 * grazes a corner, that corner becomes a root, and waits in the heap until its cost is final. Its
 * own cones then fill the shadow. Cones include their rays, so the floor on each side of a grazing
 * ray is covered by a cone with some width, and one with none is never needed.
 *
 * Closed areas are walls. So are borders in a weighted search, but borders.c puts roots on them. */
#include "core/navmesh/estimate.h"
#include "core/navmesh/pockets.h"

/* As GW_CHEAPER, for a cone to be dropped, whose costs are rounded more often. */
#define SURELY_CHEAPER (1 - 0x1p-36)

GW_INLINE bool is_unshut(const gw_mesh_finder *f, uint32_t side)
{
    return f->mesh->through.items[side] | (f->stamps[side] == f->stamp);
}

/* Whether it is no wall. */
static bool is_open(const gw_mesh_finder *f, uint32_t side)
{
    const uint32_t beyond = gw_cost_beyond(f, side);
    return f->weighted ? beyond == gw_cost_of(f, f->mesh->sides.items[side].polygon) : beyond != 0;
}

/* A weighted search shuts no door, as cheap ground may lie behind any. */
GW_INLINE bool leads_on(const gw_mesh_finder *f, uint32_t side)
{
    if (f->filtered | f->weighted)
        return (f->weighted || is_unshut(f, side)) && is_open(f, side);
    return is_unshut(f, side);
}

/* The next side about the same vertex, or GW_NONE at a wall. */
GW_INLINE uint32_t turned(const gw_mesh_finder *f, uint32_t side, bool left)
{
    const uint32_t spoke = left ? gw_side_before(f->mesh, side) : side;
    if (!leads_on(f, spoke))
        return GW_NONE;
    const uint32_t twin = f->mesh->sides.items[spoke].twin;
    return left ? twin : gw_side_next(f->mesh, twin);
}

/* The cost of going straight from a root to a point of a polygon. */
GW_INLINE double cost_to(const gw_mesh_finder *f, uint32_t root, gw_xz at, uint32_t polygon)
{
    const double length = gw_xz_distance(f->roots[root].at, at);
    return f->roots[root].cost + (f->weighted ? gw_weight_of(f, polygon) * length : length);
}

void gw_cones_arrive(gw_mesh_finder *f, gw_root arrival)
{
    const gw_root *known = gw_root_of(f, arrival.key);
    if (known && !(arrival.cost < known->cost * GW_CHEAPER))
        return;
    const double least = arrival.cost + gw_estimate_from(f, arrival.at);
    if (least >= f->best)
        return;
    const uint32_t index = known ? f->slots[arrival.key] : f->root_count++;
    f->slots[arrival.key] = index;
    f->roots[index] = arrival;
    if (known && gw_heap_holds(&f->heap, index))
        gw_heap_lower(&f->heap, index,
                      GW_MIN(gw_heap_key(least), f->heap.keys[f->heap.places[index]]));
    else
        gw_heap_push(&f->heap, index, gw_heap_key(least));
}

/* The wall that starts at a side's vertex, or GW_NONE. */
static uint32_t wall_about(const gw_mesh_finder *f, uint32_t side)
{
    uint32_t wall = side;
    while (is_open(f, wall))
        if ((wall = gw_side_next(f->mesh, f->mesh->sides.items[wall].twin)) == side)
            return GW_NONE;
    return wall;
}

/* A ray passes a side's vertex, and there is floor to one side of it beyond. So if any wall meets
 * that vertex, it is a corner. */
GW_INLINE void graze(gw_mesh_finder *f, uint32_t root, uint32_t side, uint32_t kind)
{
    const gw_side *vertex = &f->mesh->sides.items[side];
    const uint32_t corner = (f->filtered | f->weighted) ? wall_about(f, side) : vertex->corner;
    if (corner != GW_NONE)
        gw_cones_arrive(f, (gw_root){cost_to(f, root, vertex->at, vertex->polygon), vertex->at,
                                     root, corner, side, kind});
}

GW_INLINE double *walks_of(gw_mesh_finder *f, uint32_t index)
{
    uint8_t *stamp = &f->stamps[f->room.sides + index];
    if (*stamp != f->stamp)
        f->walks[index][0] = f->walks[index][1] = INFINITY;
    *stamp = f->stamp;
    return f->walks[index];
}

/* Walks to a link's end, and takes the link if it can. */
static void reach_link(gw_mesh_finder *f, uint32_t root, uint32_t end, double cost)
{
    double *walk = walks_of(f, f->room.sides + end);
    if (cost >= *walk)
        return;
    *walk = cost;
    if (gw_link_leaves(f->mesh, f->rules, end))
        gw_cones_arrive(f, (gw_root){cost + gw_link_cost(f->mesh, f->least_cost, end),
                                     gw_link_end_of(f->mesh, end ^ 1)->spot.at, root,
                                     gw_first_landing_key(f->room) + (end ^ 1), end ^ 1,
                                     GW_ROOT_LANDING});
}

/* Heads for the goal and the links in a polygon: those in a cone or, with NULL, all. */
static void visit(gw_mesh_finder *f, uint32_t root, uint32_t polygon, const gw_cone *cone)
{
    if (polygon == f->goal.polygon && gw_root_sees(f, root, cone, f->goal.at)) {
        const double cost = cost_to(f, root, f->goal.at, polygon);
        if (cost < f->best * GW_CHEAPER) {
            f->best = cost;
            f->best_root = root;
        }
    }
    for (uint32_t listed = f->mesh->polygons.items[polygon].ends; listed;) {
        const gw_link_end *end = gw_link_end_of(f->mesh, listed - 1);
        if (gw_root_sees(f, root, cone, end->spot.at))
            reach_link(f, root, listed - 1, cost_to(f, root, end->spot.at, polygon));
        listed = end->next_of_polygon;
    }
}

/* Stacks a cone that leaves by `side`. */
GW_INLINE void leave(gw_mesh_finder *f, uint32_t root, uint32_t side, gw_xz right, gw_xz left)
{
    const uint32_t twin = f->mesh->sides.items[side].twin;
    if (leads_on(f, side))
        f->stack[f->stack_count++] = (gw_cone){right, left, twin, root};
    else if (f->weighted && gw_is_border(f, side))
        gw_meet_border(f, root, side, &(gw_cone){right, left, twin, root});
}

/* Whether all of a cone's interval is reached more cheaply along its side, from one of that side's
 * ends (Xin and Wang 2009). Without this, every root would search all the open ground in sight. */
GW_INLINE bool is_beaten(gw_mesh_finder *f, const gw_cone *cone, const gw_window *w)
{
    const double rate = w->weight / w->length;
    const int64_t along = gw_xz_along(gw_xz_from(w->origin, w->end), w->edge);
    const double left_end = (double)along;
    const double right_end = (double)(along - gw_xz_along(w->edge, w->edge));
    const double cost = f->roots[cone->root].cost;
    const double right = cost + rate * sqrt(w->low * w->low + w->depth * w->depth);
    const double left = cost + rate * sqrt(w->high * w->high + w->depth * w->depth);
    double *walks = walks_of(f, cone->side);
    const bool beaten = (walks[0] + rate * (w->high - right_end) < left * SURELY_CHEAPER) |
                        (walks[1] + rate * (left_end - w->low) < right * SURELY_CHEAPER);
    const double to_right_end = right + rate * (w->low - right_end);
    const double to_left_end = left + rate * (left_end - w->high);
    walks[0] = GW_MIN(walks[0], to_right_end);
    walks[1] = GW_MIN(walks[1], to_left_end);
    return beaten;
}

/* Moves the cones that were stacked from `first` on to the heap. Those stay that it would give
 * straight back, or has no room for: to follow a cone early only costs time. */
static void file_cones(gw_mesh_finder *f, uint32_t first)
{
    const uint32_t end = f->stack_count;
    f->stack_count = first;
    for (uint32_t i = first; i < end; i++) {
        const gw_cone cone = f->stack[i];
        const gw_window window = gw_window_of(f, &cone);
        const double least = f->roots[cone.root].cost + gw_estimate_through(f, &window);
        if (is_beaten(f, &cone, &window) | (least >= f->best))
            continue;
        uint32_t index = f->free_cones;
        if (least * GW_CHEAPER <= f->level ||
            (index == GW_NONE && f->cone_count == gw_cone_limit(f->mesh->polygon_count))) {
            f->stack[f->stack_count++] = cone;
            continue;
        }
        if (index == GW_NONE)
            index = f->cone_count++;
        else
            f->free_cones = f->cones[index].root;
        f->cones[index] = cone;
        gw_heap_push(&f->heap, f->first_cone + index, gw_heap_key(least));
    }
}

/* A cone's ray passes through an end of the side that it enters by, which is `vertex`. It may then
 * run along sides of the polygon. */
GW_INLINE void follow_ray(gw_mesh_finder *f, uint32_t root, uint32_t vertex, gw_xz ray, bool left)
{
    const gw_mesh *mesh = f->mesh;
    for (int64_t aside = 0; aside == 0;) {
        const uint32_t next = left ? gw_side_before(mesh, vertex) : gw_side_next(mesh, vertex);
        const uint32_t side = left ? next : vertex;
        aside = gw_xz_turn(ray, gw_xz_from(f->roots[root].at, mesh->sides.items[next].at));
        if (aside ? (aside > 0) == left : leads_on(f, side))
            graze(f, root, vertex, left ? GW_ROOT_LEFT : GW_ROOT_RIGHT);
        else if (f->weighted && !aside && gw_is_border(f, side))
            gw_meet_border(f, root, side, NULL);
        vertex = next;
    }
}

/* Takes a cone across a polygon, whose other sides run from its right to its left. */
GW_INLINE void sweep(gw_mesh_finder *f, gw_cone cone)
{
    const gw_side *sides = f->mesh->sides.items;
    const uint32_t index = sides[cone.side].polygon;
    const gw_polygon *polygon = &f->mesh->polygons.items[index];
    const uint32_t first = polygon->first;
    const uint32_t last = first + polygon->count - 1;
    const gw_xz origin = f->roots[cone.root].at;
    if (GW_UNLIKELY(index == f->goal.polygon || polygon->ends))
        visit(f, cone.root, index, &(gw_cone){cone.right, cone.left, cone.side, cone.root});

    uint32_t side = cone.side == last ? first : cone.side + 1;
    if (gw_xz_turn(cone.right, gw_xz_from(origin, sides[side].at)) == 0)
        follow_ray(f, cone.root, side, cone.right, false);
    if (gw_xz_turn(cone.left, gw_xz_from(origin, sides[cone.side].at)) == 0)
        follow_ray(f, cone.root, cone.side, cone.left, true);

    uint32_t next = side == last ? first : side + 1;
    gw_xz end = gw_xz_from(origin, sides[next].at);
    while (gw_xz_turn(cone.right, end) <= 0) {
        side = next;
        next = side == last ? first : side + 1;
        end = gw_xz_from(origin, sides[next].at);
    }
    const uint32_t stacked = f->stack_count;
    gw_xz right = cone.right;
    while (gw_xz_turn(cone.left, end) < 0) {
        leave(f, cone.root, side, right, end);
        right = end;
        side = next;
        next = side == last ? first : side + 1;
        end = gw_xz_from(origin, sides[next].at);
    }
    leave(f, cone.root, side, right, cone.left);
    if (f->stack_count > stacked + 1)
        file_cones(f, stacked);
}

/* Starts cones across a polygon that holds their root. With a `ray`, they only fill what lies to
 * the side of it that the root turns to. */
static void start_cones(gw_mesh_finder *f, uint32_t root, uint32_t index, const gw_xz *ray)
{
    const gw_side *sides = f->mesh->sides.items;
    const gw_polygon *polygon = &f->mesh->polygons.items[index];
    const gw_xz origin = f->roots[root].at;
    const bool left = f->roots[root].kind == GW_ROOT_LEFT;
    if (GW_UNLIKELY(index == f->goal.polygon || polygon->ends))
        visit(f, root, index, NULL);
    const uint32_t end = polygon->first + polygon->count;
    for (uint32_t side = end - 1, next = polygon->first; next < end; side = next++) {
        if (sides[side].twin == GW_NONE)
            continue;
        gw_xz a = gw_xz_from(origin, sides[side].at);
        gw_xz b = gw_xz_from(origin, sides[next].at);
        const bool faces = gw_xz_turn(a, b) > 0;
        if (f->weighted && gw_is_border(f, side) &&
            (!faces || gw_cost_of(f, index) < gw_cost_beyond(f, side))) {
            gw_meet_border(f, root, side, NULL);
        } else if (ray && (left ? gw_xz_turn(*ray, b) <= 0 : gw_xz_turn(*ray, a) >= 0)) {
            continue;
        } else if (faces) {
            a = ray && left && gw_xz_turn(*ray, a) < 0 ? *ray : a;
            b = ray && !left && gw_xz_turn(*ray, b) > 0 ? *ray : b;
            leave(f, root, side, a, b);
        } else if (gw_xz_along(a, b) > 0 && leads_on(f, side)) {
            /* The side is in line with the root, and lies behind its nearer end. */
            const bool away = gw_xz_along(a, a) < gw_xz_along(b, b);
            graze(f, root, away ? side : next, away ? GW_ROOT_RIGHT : GW_ROOT_LEFT);
        }
    }
}

static void expand_corner(gw_mesh_finder *f, uint32_t index)
{
    const gw_root root = f->roots[index];
    const gw_xz ray = gw_xz_from(f->roots[root.parent].at, root.at);
    for (uint32_t side = root.place; side != GW_NONE;
         side = turned(f, side, root.kind == GW_ROOT_LEFT))
        start_cones(f, index, f->mesh->sides.items[side].polygon, side == root.place ? &ray : NULL);
}

/* The ground that a border was reached from is left out, as there are straighter ways over it. */
static void expand_border(gw_mesh_finder *f, uint32_t index)
{
    const gw_root root = f->roots[index];
    const gw_side *side = &f->mesh->sides.items[root.place];
    if (root.kind == GW_ROOT_VERTEX) {
        const uint32_t own = wall_about(f, root.place);
        for (gw_incident h = gw_incident_about(f->mesh, f->rules, root.place); h.polygon != GW_NONE;
             gw_incident_next(&h))
            if (wall_about(f, h.side) != own)
                start_cones(f, index, h.polygon, NULL);
        return;
    }
    const gw_xz a = gw_xz_from(root.at, side->at);
    const gw_xz b = gw_xz_from(root.at, f->mesh->sides.items[side->twin].at);
    if (root.kind == GW_ROOT_CHEAPER)
        start_cones(f, index, side->polygon, NULL);
    else if (gw_xz_turn(a, b) > 0)
        f->stack[f->stack_count++] = (gw_cone){a, b, side->twin, index};
    else
        start_cones(f, index, f->mesh->sides.items[side->twin].polygon, NULL);
}

static void expand_root(gw_mesh_finder *f, uint32_t index)
{
    const gw_root *root = &f->roots[index];
    /* A link is no use if its end can be walked to as cheaply. */
    if (root->kind == GW_ROOT_LANDING && *walks_of(f, f->room.sides + root->place) <= root->cost)
        return;
    if (root->kind <= GW_ROOT_RIGHT)
        expand_corner(f, index);
    else if (root->kind <= GW_ROOT_DEARER)
        expand_border(f, index);
    else
        for (gw_incident h =
                 gw_incident_begin(f->mesh, f->rules, gw_root_point(f, root).polygon, root->at);
             h.polygon != GW_NONE; gw_incident_next(&h))
            start_cones(f, index, h.polygon, NULL);
    file_cones(f, 0);
}

void gw_cones_begin(gw_mesh_finder *f, bool weighted, double bound)
{
    if (f->stamp == UINT8_MAX) {
        memset(f->stamps, 0, f->room.sides + gw_walk_count(f->room));
        f->stamp = 0;
    }
    gw_open_doors(f->mesh, f->start.polygon, f->goal.polygon, f->stamps, ++f->stamp);
    f->weighted = weighted;
    f->best = bound;
    f->best_root = f->free_cones = GW_NONE;
    f->heap.count = f->cone_count = f->stack_count = f->point_count = 0;
    f->roots[0] = (gw_root){0, f->start.at, GW_NONE, GW_NONE, f->start.polygon, GW_ROOT_START};
    f->root_count = 1;
    gw_heap_push(&f->heap, 0, gw_heap_key(gw_estimate_from(f, f->start.at)));
}

bool gw_cones_run(gw_mesh_finder *f, uint64_t limit)
{
    for (;; f->result.expanded++) {
        if (!f->stack_count &&
            (!f->heap.count || f->heap.keys[0] >= gw_heap_key(f->best * GW_CHEAPER)))
            return true;
        if (f->result.expanded >= limit)
            return false;
        gw_cone cone;
        if (f->stack_count) {
            cone = f->stack[--f->stack_count];
        } else {
            memcpy(&f->level, f->heap.keys, sizeof f->level);
            const uint32_t item = gw_heap_pop(&f->heap);
            if (item < f->first_cone) {
                expand_root(f, item);
                continue;
            }
            cone = f->cones[item - f->first_cone];
            f->cones[item - f->first_cone].root = f->free_cones;
            f->free_cones = item - f->first_cone;
        }
        sweep(f, cone);
    }
}

/* Takes a place that a root sees as the end of the best path, if it is the nearest so far. */
static void offer_end(gw_mesh_finder *f, gw_xz goal, uint32_t root, gw_spot spot)
{
    if (f->best_root == GW_NONE ||
        gw_xz_squared_distance(goal, spot.at) < gw_xz_squared_distance(goal, f->goal.at)) {
        f->goal = spot;
        f->best_root = root;
    }
}

static void offer_cone(gw_mesh_finder *f, gw_xz goal, const gw_cone *cone)
{
    const gw_xz origin = f->roots[cone->root].at;
    const gw_side *side = &f->mesh->sides.items[cone->side];
    const gw_xz end = f->mesh->sides.items[side->twin].at;
    const double share = (gw_ray_meets(origin, cone->right, side->at, end) +
                          gw_ray_meets(origin, cone->left, side->at, end)) /
                         2;
    const gw_xz at = gw_border_point(f->mesh, cone->side, share).at;
    if (gw_root_sees(f, cone->root, cone, at))
        offer_end(f, goal, cone->root, (gw_spot){.polygon = side->polygon, .at = at});
}

void gw_cones_settle(gw_mesh_finder *f)
{
    if (f->best_root != GW_NONE)
        return;
    const gw_xz goal = f->goal.at;
    for (uint32_t i = 0; i < f->root_count; i++) {
        const gw_waypoint point = gw_root_point(f, &f->roots[i]);
        offer_end(f, goal, i, (gw_spot){.polygon = point.polygon, .at = point.at});
    }
    for (uint32_t i = 0; i < f->stack_count; i++)
        offer_cone(f, goal, &f->stack[i]);
    for (uint32_t i = 0; i < f->heap.count; i++)
        if (f->heap.items[i] >= f->first_cone)
            offer_cone(f, goal, &f->cones[f->heap.items[i] - f->first_cone]);
    f->goal = gw_polygon_spot(f->mesh, f->goal.polygon, f->goal.at.x, f->goal.at.z);
}
