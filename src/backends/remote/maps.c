/* Getting maps to the server. A map is taken to be there already until the server says otherwise,
 * so many clients of one level cost it one upload. */
#include "backends/remote/client.h"

#include <stdlib.h>

/* The most bytes that a number takes on the wire, and that the rest of a Delta does. */
#define WORD_BYTES 5
#define DELTA_BYTES 128

void gw_maps_free(gw_client *client)
{
    for (size_t i = 0; i < GW_REMOTE_MAPS; i++)
        gw_bytes_free(client, &client->maps[i].tree);
}

static gw_named_map *entry_for(gw_client *client, const gw_map *map)
{
    gw_named_map *found = client->maps;
    for (gw_named_map *entry = client->maps;
         entry < client->maps + GW_REMOTE_MAPS && found->map != map; entry++)
        if (entry->map == map || entry->used < found->used)
            found = entry;
    found->used = ++client->map_uses;
    return found;
}

static size_t words_in_edit(const gw_map_info *info)
{
    return info->kind == GW_MAP_GRAPH ? 3 : 2;
}

/* The items edited since the entry was named, with room for a Delta's words. NULL if the journal
 * does not lead from there, as when this is another map at the same address. */
static uint32_t *list_edits(gw_client *client, const gw_named_map *entry, const gw_map_info *info,
                            size_t *count)
{
    uint64_t fingerprint;
    if (gw_map_fingerprint_at(entry->map, entry->revision, &fingerprint) != GW_OK ||
        fingerprint != entry->fingerprint || entry->tree.size != gw_name_tree_size(info))
        return NULL;
    (void)gw_map_edits_since(entry->map, entry->revision, NULL, 0, count);
    client->scratch.size = 0;
    uint32_t *items = (void *)gw_bytes_room(client, &client->scratch,
                                            *count * words_in_edit(info) * sizeof *items);
    return items && gw_map_edits_since(entry->map, entry->revision, items, *count, count) == GW_OK
               ? items
               : NULL;
}

static int compare_nodes(const void *a, const void *b)
{
    const uint32_t one = *(const uint32_t *)a, other = *(const uint32_t *)b;
    return (one > other) - (one < other);
}

/* The links from some cells, which it sorts. False with no memory. */
static bool list_links(const gw_client *client, const gw_map_info *info, uint32_t *cells,
                       size_t count, gw_bytes *links)
{
    if (info->link_count)
        qsort(cells, count, sizeof *cells, compare_nodes);
    for (size_t i = 0; i < info->link_count; i++)
        if (bsearch(&info->links[i].from, cells, count, sizeof *cells, compare_nodes) &&
            !gw_bytes_append(client, links, &info->links[i], sizeof *info->links))
            return false;
    return true;
}

/* Nothing depends on this: if the server lacks the parent, it asks for the map whole. Returns
 * whether it was sent. */
static bool send_delta(gw_client *client, gw_call *call, gw_named_map *entry,
                       Gw__Wire__Delta *delta)
{
    delta->id = ++client->last_id;
    delta->parent = (ProtobufCBinaryData){sizeof entry->past, entry->past.bytes};
    delta->child = (ProtobufCBinaryData){sizeof entry->name, entry->name.bytes};
    const size_t size = gw_frame_queue(client, GW__WIRE__FRAME__DELTA, &delta->base);
    call->report.bytes_sent += size;
    return size;
}

static bool send_edits(gw_client *client, gw_call *call, gw_named_map *entry,
                       const gw_map_info *info, uint32_t *words, size_t count)
{
    const size_t width = words_in_edit(info);
    gw_bytes links = {0};
    if (client->state != GW_CONNECTION_READY || entry->refusal != GW_OK ||
        !list_links(client, info, words, count, &links) ||
        ((uint64_t)count * width + links.size / sizeof *words) * WORD_BYTES + DELTA_BYTES >
            client->max_frame) {
        gw_bytes_free(client, &links);
        return false;
    }
    for (size_t i = count; i-- > 0;) { /* backwards, since the list grows in place */
        const uint32_t item = words[i];
        words[i * width] = item;
        if (info->kind == GW_MAP_GRAPH) {
            words[i * width + 1] = info->edges[item].cost;
            words[i * width + 2] = info->edges[item].off;
        } else {
            words[i * width + 1] =
                info->cells[item / info->width * info->row_stride + item % info->width];
        }
    }
    Gw__Wire__Delta delta = GW__WIRE__DELTA__INIT;
    delta.n_edits = count * width;
    delta.edits = words;
    delta.n_links = links.size / sizeof *delta.links;
    delta.links = (uint32_t *)(void *)links.data;
    const bool sent = send_delta(client, call, entry, &delta);
    gw_bytes_free(client, &links);
    return sent;
}

/* False if it must be named afresh. */
static bool follow_edits(gw_client *client, gw_call *call, gw_named_map *entry,
                         const gw_map_info *info)
{
    size_t count = 0;
    uint32_t *items = list_edits(client, entry, info, &count);
    if (!items)
        return false;
    for (size_t i = 0; i < count; i++)
        gw_name_tree_touch(entry->tree.data, info, items[i]);
    entry->past = entry->name;
    gw_name_tree_finish(entry->tree.data, info, entry->name.bytes);
    entry->has_past = !send_edits(client, call, entry, info, items, count);
    return true;
}

/* False with no memory. */
static bool name_afresh(gw_client *client, gw_named_map *entry, const gw_map *map,
                        const gw_map_info *info)
{
    const size_t size = gw_name_tree_size(info);
    if (entry->map == map && entry->tree.size == size && info->revision > entry->revision) {
        entry->has_past = true; /* it was edited more than its journal holds */
        entry->past = entry->name;
    } else {
        gw_bytes_free(client, &entry->tree);
        *entry = (gw_named_map){.used = entry->used};
        if (!gw_bytes_room(client, &entry->tree, size))
            return false;
        entry->tree.size = size;
    }
    gw_name_tree_start(entry->tree.data, info);
    gw_name_tree_finish(entry->tree.data, info, entry->name.bytes);
    return true;
}

/* Obstacles and links are stored last, so an edit of those changes only the end. False with no
 * memory. */
static bool name_mesh(gw_client *client, gw_call *call, gw_named_map *entry,
                      const gw_map_info *info)
{
    gw_bytes now = {0};
    if (!gw_remote_mesh_store(client, call->map, &now)) {
        gw_bytes_free(client, &now);
        return false;
    }
    gw_bytes before = entry->tree;
    const bool follows =
        entry->map == call->map && entry->refusal == GW_OK && info->revision >= entry->revision;
    *entry =
        (gw_named_map){.used = entry->used, .tree = now, .has_past = follows, .past = entry->name};
    gw_name_of_mesh(now.data, now.size, entry->name.bytes);

    size_t kept = GW_STORED_HEADER;
    while (follows && kept < before.size && kept + 1 < now.size &&
           before.data[kept] == now.data[kept])
        kept++;
    gw_bytes_free(client, &before);
    Gw__Wire__Delta delta = GW__WIRE__DELTA__INIT;
    delta.head = (ProtobufCBinaryData){GW_STORED_HEADER, now.data};
    delta.kept = kept;
    delta.tail = (ProtobufCBinaryData){now.size - kept, now.data + kept};
    if (kept > now.size / 2 && client->state == GW_CONNECTION_READY &&
        now.size + DELTA_BYTES <= client->max_frame)
        entry->has_past = !send_delta(client, call, entry, &delta);
    return true;
}

gw_status gw_maps_name(gw_client *client, gw_call *call, const gw_map_info *info, gw_message *why)
{
    gw_named_map *entry = entry_for(client, call->map);
    const bool mesh = info->kind == GW_MAP_MESH;
    if (entry->map != call->map || entry->fingerprint != info->fingerprint ||
        entry->prepared != (mesh && info->prepared)) {
        if (mesh ? !name_mesh(client, call, entry, info)
                 : !(entry->map == call->map && follow_edits(client, call, entry, info)) &&
                       !name_afresh(client, entry, call->map, info))
            return GW_REMOTE_FAIL(why, GW_OUT_OF_MEMORY, "out of memory for the map's name");
        entry->upload = 0;
    }
    entry->map = call->map;
    entry->fingerprint = info->fingerprint;
    entry->prepared = mesh && info->prepared;
    entry->revision = info->revision;
    call->name = entry->name;
    return GW_OK;
}

/* False with no memory. */
static bool describe(gw_client *client, const gw_named_map *entry, const gw_map_info *info,
                     Gw__Wire__Map *map)
{
    map->kind = info->kind;
    if (info->kind == GW_MAP_MESH) {
        map->mesh = (ProtobufCBinaryData){entry->tree.size, entry->tree.data};
        return true;
    }
    if (info->kind == GW_MAP_GRAPH) {
        map->nodes = info->nodes;
        map->n_edges = 4 * info->edge_count;
        map->edges = gw_unconst(info->edges);
        map->n_positions = info->positions ? 3 * (size_t)info->nodes : 0;
        map->positions = gw_unconst(info->positions);
        return true;
    }
    map->width = info->width;
    map->height = info->height;
    map->n_links = 4 * info->link_count;
    map->links = gw_unconst(info->links);
    map->n_costs = GW_TERRAINS;
    map->costs = gw_unconst(info->costs);
    map->cells = (ProtobufCBinaryData){info->nodes, gw_unconst(info->cells)};
    if (info->row_stride == info->width)
        return true;
    client->scratch.size = 0;
    map->cells.data = gw_bytes_room(client, &client->scratch, info->nodes);
    for (size_t y = 0; y < info->height && map->cells.data; y++)
        memcpy(map->cells.data + y * info->width, info->cells + y * info->row_stride, info->width);
    return map->cells.data;
}

static gw_status upload(gw_client *client, gw_call *call, gw_named_map *entry,
                        const gw_map_info *info)
{
    if (entry->refusal != GW_OK) {
        call->why = entry->why;
        return entry->refusal;
    }
    if (info->nodes > client->max_nodes)
        return GW_REMOTE_FAIL(&call->why, GW_LIMIT_EXCEEDED,
                              "the map has %u nodes, and the server's limit is %u", info->nodes,
                              client->max_nodes);
    Gw__Wire__Map map = GW__WIRE__MAP__INIT;
    Gw__Wire__Upload message = GW__WIRE__UPLOAD__INIT;
    message.id = ++client->last_id;
    message.map = &map;
    message.tree = true;
    message.replaces =
        (ProtobufCBinaryData){entry->has_past ? sizeof entry->past : 0, entry->past.bytes};
    const bool described = describe(client, entry, info, &map);
    const size_t size = described ? gw__wire__upload__get_packed_size(&message) : 0;
    if (size > client->max_frame) {
        GW_REMOTE_SAY(&entry->why, "the map takes %llu bytes, and the server's limit is %u",
                      (unsigned long long)size, client->max_frame);
        call->why = entry->why;
        return entry->refusal = GW_LIMIT_EXCEEDED;
    }
    if (!described || !gw_frame_queue(client, GW__WIRE__FRAME__UPLOAD, &message.base))
        return GW_REMOTE_FAIL(&call->why, GW_OUT_OF_MEMORY, "out of memory for a copy of the map");
    call->report.bytes_sent += GW_REMOTE_HEADER + size;
    entry->upload = message.id;
    entry->has_past = false;
    return GW_OK;
}

void gw_maps_supply(gw_client *client, gw_call *call, uint64_t id)
{
    gw_map_info info = {.size = sizeof info};
    (void)gw_map_get_info(call->map, &info);
    /* Other maps may have taken its entry since the call began. */
    gw_status status = gw_maps_name(client, call, &info, &call->why);
    gw_named_map *entry = entry_for(client, call->map);
    if (status == GW_OK && (entry->upload < id || entry->refusal != GW_OK))
        status = upload(client, call, entry, &info);
    if (status != GW_OK) {
        gw_call_cancel(client, call, id);
        gw_call_fail(client, call, status);
    }
}
