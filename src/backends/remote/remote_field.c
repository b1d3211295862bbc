/* A field from the server. Its rows gather in the call's `nodes`, one array after another. */
#include "backends/remote/client.h"

#define COLUMNS 3

/* One of the caller's arrays, which may be NULL. */
typedef struct column {
    void *array;
    size_t item_size; /* 0 for NULL */
} column;

static column column_of(const gw_call *call, size_t k)
{
    const gw_field *field = call->request->as.field.field;
    const column all[COLUMNS] = {{field->costs, sizeof *field->costs},
                                 {field->next, sizeof *field->next},
                                 {field->directions, sizeof *field->directions}};
    return all[k].array ? all[k] : (column){0};
}

static size_t row_size(const gw_call *call)
{
    size_t size = 0;
    for (size_t k = 0; k < COLUMNS; k++)
        size += column_of(call, k).item_size;
    return size;
}

bool gw_remote_field_open(gw_client *client, gw_call *call, uint32_t nodes)
{
    return gw_bytes_room(client, &call->nodes, nodes * row_size(call));
}

void gw_remote_field_describe(const gw_call *call, Gw__Wire__Ask *ask)
{
    const gw_field *field = call->request->as.field.field;
    ask->question = GW__WIRE__ASK__QUESTION__FIELD;
    ask->nodes = gw_unconst(field->goals);
    ask->n_nodes = field->goal_count;
    ask->limit = field->limit;
    ask->costs = field->costs != NULL;
    ask->directions = field->directions != NULL;
    ask->next = field->next != NULL;
}

/* The game will use these as indices. */
static bool is_on_map(const Gw__Wire__Reply *reply, uint32_t nodes)
{
    bool sound = true;
    for (size_t i = 0; i < reply->n_next; i++)
        sound &= reply->next[i] < nodes || reply->next[i] == GW_NO_NODE;
    for (size_t i = 0; i < reply->directions.len; i++)
        sound &= reply->directions.data[i] <= GW_BY_LINK;
    return sound;
}

bool gw_remote_field_take(gw_part *part, const Gw__Wire__Reply *reply)
{
    const gw_call *call = part->call;
    const void *const given[COLUMNS] = {reply->costs, reply->next, reply->directions.data};
    const size_t counts[COLUMNS] = {reply->n_costs, reply->n_next, reply->directions.len};
    const size_t rows = counts[0] ? counts[0] : counts[1] ? counts[1] : counts[2];
    const size_t left = part->count - part->answered;
    if (call->request->kind != GW_REQUEST_FIELD || reply->changes || !rows || rows > left ||
        (rows < left) != (reply->more != 0) || !is_on_map(reply, part->count))
        return false;
    uint8_t *array = call->nodes.data;
    for (size_t k = 0; k < COLUMNS; k++) {
        const size_t size = column_of(call, k).item_size;
        if (counts[k] != (size ? rows : 0))
            return false;
        if (size)
            memcpy(array + part->answered * size, given[k], rows * size);
        array += part->count * size;
    }
    part->answered += (uint32_t)rows;
    return true;
}

void gw_remote_field_write(const gw_call *call)
{
    const uint8_t *array = call->nodes.data;
    for (size_t k = 0; k < COLUMNS; k++) {
        const column to = column_of(call, k);
        if (to.array)
            memcpy(to.array, array, call->parts->answered * to.item_size);
        array += call->parts->answered * to.item_size;
    }
}
