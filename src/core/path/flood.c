#include "core/path/methods.h"

bool gw_flood_begin(gw_path_workspace *workspace, const gw_flood *flood)
{
    workspace->expanded = 0;
    return workspace->methods->begin_flood(workspace, flood);
}

bool gw_flood_strays(const gw_path_workspace *workspace, const gw_flood *flood, gw_point at,
                     uint64_t cost)
{
    return cost + gw_flood_way_to_aim(workspace, &flood->aim, at) > flood->limit;
}

void gw_flood_run(gw_path_workspace *workspace, const gw_flood *flood)
{
    workspace->paused = false;
    const gw_map *map = workspace->map;
    const bool canonical = gw_map_has_cells(map) && !flood->listed &&
                           !workspace->profile.mixed_body &&
                           gw_profile_can_jump(&workspace->profile);
    if (gw_map_has_cells(map) &&
        (workspace->body->layer.values || (flood->linked && map->links.on && !canonical)))
        gw_run_layered_steps(workspace, flood);
    else
        workspace->methods->run_flood(workspace, flood);
}

/* Chosen from the costs alone, so that it does not depend on the order of the flood. Costs are
 * `intricate` where a node's is not just its cell's terrain's. */
GW_INLINE uint32_t first_step(const gw_path_workspace *workspace, gw_point at, uint32_t node,
                              uint64_t cost, bool intricate)
{
    const gw_move_profile *profile = &workspace->profile;
    for (uint32_t steps = gw_profile_steps_at(profile, at, node); steps;) {
        const uint32_t direction = gw_bit_length(steps) - 1;
        const uint32_t to = gw_grid_beside(workspace->grid, node, direction);
        const uint64_t step =
            gw_profile_length(profile, direction) *
            (intricate ? gw_layered_cost(workspace, to) : gw_profile_cell_cost(profile, to));
        if (step <= cost && gw_workspace_cost(workspace, to) == cost - step)
            return direction;
        steps ^= 1U << direction;
    }
    return GW_NO_DIRECTION;
}

/* Likewise, unless only free edges will do: chosen by costs, those could go round in a circle. */
static uint32_t first_edge_end(const gw_path_workspace *workspace, uint32_t node, uint64_t cost)
{
    const gw_graph *graph = &workspace->map->graph;
    for (uint32_t i = graph->leaving.first[node]; i < graph->leaving.first[node + 1]; i++) {
        const gw_edge edge = graph->edges[graph->leaving.edges[i]];
        if (!edge.off && edge.cost && edge.cost <= cost &&
            gw_workspace_cost(workspace, edge.to) == cost - edge.cost)
            return edge.to;
    }
    return gw_workspace_previous(workspace, node);
}

GW_INLINE void write_flow_as(const gw_path_workspace *workspace, const gw_field *field,
                             bool intricate)
{
    const gw_grid *grid = workspace->grid;
    for (uint32_t y = 0, node = 0; y < grid->height; y++) {
        for (uint32_t x = 0; x < grid->width; x++, node++) {
            const uint64_t cost = gw_workspace_cost(workspace, node);
            const uint32_t direction =
                cost == GW_UNREACHABLE
                    ? GW_NO_DIRECTION
                    : first_step(workspace, (gw_point){x, y}, node, cost, intricate);
            if (field->directions)
                field->directions[node] = (uint8_t)direction;
            if (field->next)
                field->next[node] = direction == GW_NO_DIRECTION
                                        ? GW_NO_NODE
                                        : gw_grid_beside(grid, node, direction);
        }
    }
}

/* Gives a link to each node that has a cost but no step. */
static void write_links(const gw_path_workspace *workspace, const gw_field *field)
{
    const gw_links *links = &workspace->map->links;
    for (uint32_t i = 0; i < links->count; i++) {
        const gw_edge link = links->forward[i];
        const uint64_t cost = gw_workspace_cost(workspace, link.from);
        const bool has_way = field->next ? field->next[link.from] != GW_NO_NODE
                                         : field->directions[link.from] != GW_NO_DIRECTION;
        if (link.off || has_way || cost == GW_UNREACHABLE || link.cost > cost ||
            gw_workspace_cost(workspace, link.to) != cost - link.cost)
            continue;
        if (field->directions)
            field->directions[link.from] = GW_BY_LINK;
        if (field->next)
            field->next[link.from] = link.to;
    }
}

static void write_flow(const gw_path_workspace *workspace, const gw_field *field)
{
    if (workspace->profile.mixed_body || workspace->body->layer.values)
        write_flow_as(workspace, field, true);
    else
        write_flow_as(workspace, field, false);
    write_links(workspace, field);
}

/* gw_workspace_cost of each node, in a form that compilers vectorise. */
static void write_costs(uint64_t *restrict costs, const uint64_t *restrict labels, uint64_t base,
                        size_t nodes)
{
    for (size_t node = 0; node < nodes; node++) {
        const uint64_t label = labels[node] - base;
        costs[node] = label >> GW_LABEL_SHIFT | (0 - label / GW_LABEL_STALE);
    }
}

void gw_flood_write_field(const gw_path_workspace *workspace, const gw_field *field)
{
    const uint32_t nodes = workspace->map->nodes;
    if (field->costs)
        write_costs(field->costs, workspace->labels, workspace->base, nodes);
    if (gw_map_has_cells(workspace->map) && (field->directions || field->next))
        write_flow(workspace, field);
    else
        for (uint32_t node = 0; field->next && node < nodes; node++)
            field->next[node] =
                gw_workspace_has(workspace, node)
                    ? first_edge_end(workspace, node, gw_workspace_cost(workspace, node))
                    : GW_NO_NODE;
}

static bool precedes(gw_reached a, gw_reached b)
{
    return a.cost != b.cost ? a.cost < b.cost : a.node < b.node;
}

/* Shell's sort, which needs no memory and gains from the flood's order being nearly right. */
void gw_flood_write_range(const gw_path_workspace *workspace, gw_reached *reached)
{
    const size_t count = (size_t)workspace->expanded;
    for (size_t i = 0; i < count; i++) {
        const uint32_t node = workspace->list[i];
        reached[i] = (gw_reached){node, gw_workspace_previous(workspace, node),
                                  gw_workspace_cost(workspace, node)};
    }
    for (size_t gap = count; gap > 1;) {
        gap = gap < 5 ? 1 : (5 * gap - 1) / 11;
        for (size_t i = gap; i < count; i++) {
            const gw_reached moving = reached[i];
            size_t at = i;
            for (; at >= gap && precedes(moving, reached[at - gap]); at -= gap)
                reached[at] = reached[at - gap];
            reached[at] = moving;
        }
    }
}
