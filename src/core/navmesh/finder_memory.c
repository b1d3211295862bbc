/* A finder's memory. It is apart from the search, which a program links only if it asks for paths.
 */
#include "core/navmesh/finder.h"

#include "core/navmesh/prepare/sites.h"

static uint32_t key_count(gw_finder_room room)
{
    return gw_first_point_key(room) + gw_point_limit(room.polygons);
}

/* A corner takes two sides or more. */
static uint32_t site_count(gw_finder_room room)
{
    return room.sides / 2 + room.ends;
}

static void lay_out(gw_mesh_finder *f, gw_bump *bump)
{
    const gw_finder_room room = f->room;
    const uint32_t points = gw_point_limit(room.polygons);
    const uint32_t cones = gw_cone_limit(room.polygons);
    /* A corner takes two sides or more, and so does a border's end. */
    const uint32_t roots = 1 + room.sides + room.ends + points;
    const uint32_t corners = 2 + room.sides / 2 + 2 * room.ends;
    gw_bump_alloc(bump, 1, sizeof *f);
    f->first_cone = roots;
    f->path = gw_bump_alloc(bump, GW_MAX(corners, points), sizeof *f->path);
    f->heap = gw_heap_lay_out(bump, roots + cones);
    f->roots = gw_bump_alloc(bump, roots, sizeof *f->roots);
    f->slots = gw_bump_alloc(bump, key_count(room), sizeof *f->slots);
    f->cones = gw_bump_alloc(bump, cones, sizeof *f->cones);
    /* The stacked cones leave polygons that one ray crosses, or that hold its root. */
    f->stack = gw_bump_alloc(bump, room.sides, sizeof *f->stack);
    f->stamps = gw_bump_alloc(bump, room.sides + gw_walk_count(room), 1);
    f->walks = gw_bump_alloc(bump, gw_walk_count(room), sizeof *f->walks);
    f->shortcuts.by_link = gw_bump_alloc(bump, room.ends, sizeof(double));
    f->shortcuts.on_foot = gw_bump_alloc(bump, room.ends, sizeof(double));
    f->first_points = gw_bump_alloc(bump, room.sides, sizeof *f->first_points);
    f->point_borders = gw_bump_alloc(bump, points, sizeof *f->point_borders);
    f->bends = gw_bump_alloc(bump, points, sizeof *f->bends);
    f->visibility = gw_bump_alloc(bump, 1, sizeof *f->visibility);
    f->hub_costs = gw_bump_alloc(bump, site_count(room), sizeof *f->hub_costs);
    f->marks = gw_bump_alloc(bump, gw_mark_count(room), sizeof *f->marks);
    for (int i = 0; i < 2; i++)
        f->queues[i] = gw_bump_alloc(bump, gw_mark_count(room), sizeof(uint32_t));
}

/* Edits add polygons and links, so there is room for a quarter more. */
static uint32_t with_margin(uint32_t count)
{
    return count + count / 4 + 1024;
}

static gw_finder_room room_for(const gw_mesh *mesh)
{
    return (gw_finder_room){mesh->polygons.count, mesh->sides.count, 2 * mesh->links.count};
}

static bool has_room(const gw_mesh_finder *f, gw_finder_room room)
{
    return f && f->room.polygons >= room.polygons && f->room.sides >= room.sides &&
           f->room.ends >= room.ends;
}

gw_status gw_finder_reserve(gw_mesh_finder **finder, const gw_allocator *allocator,
                            const gw_mesh *mesh, gw_message *why)
{
    return has_room(*finder, room_for(mesh))
               ? GW_OK
               : gw_finder_reserve_ahead(finder, allocator, mesh, why);
}

gw_status gw_finder_reserve_ahead(gw_mesh_finder **finder, const gw_allocator *allocator,
                                  const gw_mesh *mesh, gw_message *why)
{
    const gw_finder_room has = *finder ? (*finder)->room : (gw_finder_room){0};
    const gw_finder_room needs = room_for(mesh);
    gw_mesh_finder blank = {.room = {GW_MAX(has.polygons, with_margin(needs.polygons)),
                                     GW_MAX(has.sides, with_margin(needs.sides)),
                                     GW_MAX(has.ends, with_margin(needs.ends))}};
    if (has_room(*finder, blank.room))
        return GW_OK;
    gw_bump sizing = {0};
    lay_out(&blank, &sizing);
    gw_mesh_finder *larger = gw_allocate(allocator, sizing.bytes);
    if (!larger)
        return gw_out_of_memory(why, sizing.bytes, "a search of a mesh");
    *larger = blank;
    larger->stamp = UINT8_MAX; /* so that the first search clears the stamps */
    lay_out(larger, &(gw_bump){.base = (unsigned char *)larger});
    memset(larger->slots, 0, key_count(blank.room) * sizeof *larger->slots);
    memset(larger->first_points, 0, blank.room.sides * sizeof *larger->first_points);
    memset(larger->marks, 0, gw_mark_count(blank.room) * sizeof *larger->marks);
    for (uint32_t i = 0; i < site_count(blank.room); i++)
        larger->hub_costs[i] = INFINITY;
    gw_release(allocator, *finder);
    *finder = larger;
    return GW_OK;
}
