/* Finds the tops of spans that the agent can stand on and step between, and keeps its radius clear
 * of all else. */
#include "core/navmesh/voxels/voxels.h"

#include <math.h>

static float rise_of(const gw_voxel_span *span)
{
    return fabsf(span->patch.rise_x) + fabsf(span->patch.rise_z);
}

/* Each top is measured from the other's ground, so that the foot of a steep face is no stair. */
GW_INLINE bool can_step(const gw_voxel_rules *rules, const gw_voxel_span *spans,
                        const gw_voxel_span *a, const gw_voxel_span *b)
{
    const float step = GW_MAX(a->top - b->ground, b->top - a->ground);
    const float ceiling = GW_MIN(spans[a->above].bottom, spans[b->above].bottom);
    return (step <= rules->climb || step <= GW_MAX(rise_of(a), rise_of(b)) + rules->slack) &&
           ceiling - GW_MAX(a->top, b->top) >= rules->height;
}

/* Joins the floor that is about to be added to one of those from `first` to `end`. */
GW_INLINE void join(gw_voxels *voxels, gw_floor *floor, uint32_t way, uint32_t first, uint32_t end)
{
    const gw_voxel_span *spans = voxels->spans.items;
    for (uint32_t i = first; i < end; i++) {
        gw_floor *other = &voxels->floors[i];
        if (!other->next[way ^ 2] &&
            can_step(voxels->soup->rules, spans, &spans[floor->span], &spans[other->span])) {
            floor->next[way] = i;
            other->next[way ^ 2] = (uint32_t)(floor - voxels->floors);
            return;
        }
    }
}

static gw_status list_floors(gw_voxels *voxels)
{
    const gw_voxel_span *spans = voxels->spans.items;
    const float climb = voxels->soup->rules->climb;
    struct {
        uint32_t first, end;
    } * latest; /* floors of the last column at each x, from -1 */
    GW_TAKE(latest, voxels->width + 1, voxels->arena);
    memset(latest, 0, (voxels->width + 1) * sizeof *latest);
    GW_TAKE(voxels->floors, voxels->spans.count, voxels->arena);
    voxels->floors[0] = (gw_floor){0};
    uint32_t count = 1;
    const uint32_t *column = voxels->columns;
    for (uint32_t z = 0; z < voxels->depth; z++)
        for (uint32_t x = 0; x < voxels->width; x++) {
            const uint32_t first = count;
            for (uint32_t i = *column++; i; i = spans[i].above) {
                const uint8_t area = (uint8_t)(spans[i].rank + 1);
                if (!area || spans[i].top - spans[i].ground > climb)
                    continue;
                gw_floor *floor = &voxels->floors[count++];
                *floor = (gw_floor){.span = i, .x = (uint16_t)x, .z = (uint16_t)z, .area = area};
                join(voxels, floor, GW_LOW_X, latest[x].first, latest[x].end);
                join(voxels, floor, GW_LOW_Z, latest[x + 1].first, latest[x + 1].end);
            }
            latest[x + 1].first = first;
            latest[x + 1].end = count;
        }
    voxels->floor_count = count;
    return GW_OK;
}

/* Whether the agent would fall if it went that way. */
static bool drops(const gw_voxels *voxels, const gw_floor *floor, uint32_t way)
{
    const gw_voxel_rules *rules = voxels->soup->rules;
    const gw_voxel_span *spans = voxels->spans.items;
    const uint32_t x = (uint32_t)(floor->x + gw_ways[way].x);
    const uint32_t z = (uint32_t)(floor->z + gw_ways[way].z);
    if (x >= voxels->width || z >= voxels->depth)
        return true;
    const float top = spans[floor->span].top;
    uint32_t below = 0;
    for (uint32_t i = voxels->columns[z * voxels->width + x];
         i && spans[i].bottom - top < rules->height; i = spans[i].above)
        below = i;
    return top - spans[below].top > rules->climb;
}

/* The ground may end anywhere in the cell at a drop, so none of that cell is safe. Nor is a sill
 * between a step up and a step down, or a wall with mouldings would be a ladder. */
GW_INLINE bool is_ledge(const gw_voxels *voxels, const gw_floor *floor)
{
    const gw_voxel_rules *rules = voxels->soup->rules;
    const gw_voxel_span *spans = voxels->spans.items;
    for (uint32_t way = 0; way < 2; way++) {
        const uint32_t a = floor->next[way];
        const uint32_t b = floor->next[way + 2];
        if (a && b) {
            const float rise =
                spans[voxels->floors[a].span].top - spans[voxels->floors[b].span].top;
            if (fabsf(rise) > GW_MAX(rules->climb, rules->slope_rise) + rules->slope_rise)
                return true;
        } else if ((!a && drops(voxels, floor, way)) || (!b && drops(voxels, floor, way + 2))) {
            return true;
        }
    }
    return false;
}

/* Cuts off the floors that have lost their areas. */
static void take_away(gw_voxels *voxels)
{
    gw_floor *floors = voxels->floors;
    for (gw_floor *floor = floors + 1; floor < floors + voxels->floor_count; floor++)
        for (uint32_t way = 0; !floor->area && way < 4; way++) {
            floors[floor->next[way]].next[way ^ 2] = 0;
            floor->next[way] = 0;
        }
}

/* Above 0 for a floor that comes within the radius of the floor's end. */
typedef struct nearness {
    uint16_t middle; /* by the middle of its cell, or straight along x or z by its side */
    uint16_t corner; /* by any of it */
} nearness;

static nearness spread(nearness own, nearness from)
{
    return (nearness){(uint16_t)GW_MAX(own.middle, from.middle - 1),
                      (uint16_t)GW_MAX(own.corner, from.corner - 1)};
}

/* A Euclidean distance transform in two steps (Saito and Toriwaki 1994). Along x, a floor counts
 * the cells between it and an end. That says how many it rules out along z, itself included. */
static gw_status measure_nearness(gw_voxels *voxels, nearness *found)
{
    const double radius = voxels->soup->rules->radius;
    const uint16_t most = (uint16_t)ceil(radius);
    nearness *ruled_out;
    uint16_t *gaps;
    GW_TAKE(ruled_out, most + 1, voxels->arena);
    GW_TAKE(gaps, voxels->floor_count, voxels->arena);
    for (uint16_t gap = 0; gap < most; gap++) {
        const double middle = sqrt(GW_MAX(radius * radius - (gap + 0.5) * (gap + 0.5), 0));
        const double corner = sqrt(radius * radius - gap * gap);
        ruled_out[gap] = (nearness){(uint16_t)ceil(middle + 0.5), (uint16_t)ceil(corner + 1)};
    }
    ruled_out[most] = (nearness){0, 0};

    const gw_floor *floors = voxels->floors;
    gaps[0] = UINT16_MAX; /* one more is 0 */
    for (uint32_t i = 1; i < voxels->floor_count; i++)
        gaps[i] = GW_MIN((uint16_t)(gaps[floors[i].next[GW_LOW_X]] + 1), most);
    for (uint32_t i = voxels->floor_count; --i;)
        gaps[i] = GW_MIN((uint16_t)(gaps[floors[i].next[GW_HIGH_X]] + 1), gaps[i]);
    found[0] = (nearness){(uint16_t)(most + 1), (uint16_t)(most + 1)};
    for (uint32_t i = 1; i < voxels->floor_count; i++)
        found[i] = spread(ruled_out[gaps[i]], found[floors[i].next[GW_LOW_Z]]);
    for (uint32_t i = voxels->floor_count; --i;)
        found[i] = spread(found[i], found[floors[i].next[GW_HIGH_Z]]);
    return GW_OK;
}

/* Whether a floor is a corner of a square of four, of which the others are wholly clear, and leads
 * nowhere else. Then no way is closed by taking it. */
static bool can_spare(const gw_floor *floors, const nearness *found, const gw_floor *floor)
{
    const uint32_t *next = floor->next;
    const uint32_t along_x = next[GW_HIGH_X] ? GW_HIGH_X : GW_LOW_X;
    const uint32_t along_z = next[GW_HIGH_Z] ? GW_HIGH_Z : GW_LOW_Z;
    return !next[along_x ^ 2] && !next[along_z ^ 2] && !found[next[along_x]].corner &&
           !found[next[along_z]].corner && !found[floors[next[along_x]].next[along_z]].corner;
}

/* A cell that is too near only by its corner goes if it can be spared, which leaves fewer corners
 * to search. Taking all of those would close slanted doorways that the agent fits through. */
static gw_status erode(gw_voxels *voxels)
{
    gw_floor *floors = voxels->floors;
    nearness *found;
    GW_TAKE(found, voxels->floor_count, voxels->arena);
    GW_TRY(measure_nearness(voxels, found));
    for (uint32_t i = 1; i < voxels->floor_count; i++)
        if (found[i].middle)
            floors[i].area = 0;
    take_away(voxels);
    for (uint32_t i = 1; i < voxels->floor_count; i++)
        if (found[i].corner && floors[i].area && can_spare(floors, found, &floors[i]))
            floors[i].area = 0;
    take_away(voxels);
    return GW_OK;
}

gw_status gw_find_floors(gw_voxels *voxels, const gw_soup *soup, gw_xz_box cells, gw_xz_box tiles,
                         gw_arena *arena)
{
    const gw_xz_box box =
        gw_box_within(gw_box_grown(cells, soup->rules->margin), soup->rules->world);
    *voxels = (gw_voxels){.soup = soup,
                          .arena = arena,
                          .box = box,
                          .width = (uint32_t)(box.high.x - box.low.x + 1),
                          .depth = (uint32_t)(box.high.z - box.low.z + 1)};
    GW_TRY(gw_find_spans(voxels, tiles));
    GW_TRY(list_floors(voxels));
    gw_floor *floors = voxels->floors;
    for (uint32_t i = 1; i < voxels->floor_count; i++)
        if (is_ledge(voxels, &floors[i]))
            floors[i].area = 0;
    take_away(voxels);
    return erode(voxels);
}
