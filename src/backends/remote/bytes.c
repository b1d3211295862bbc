/* Memory from the game's allocator, which promises no alignment. */
#include "backends/remote/client.h"

/* What precedes each block. */
typedef union prefix {
    struct {
        void *start;
        size_t size;
    } block;
    max_align_t aligned;
} prefix;

void *gw_remote_allocate(const gw_allocator *allocator, size_t size)
{
    const size_t total = size + 2 * sizeof(prefix);
    char *start = total > size ? allocator->allocate(allocator->user, total) : NULL;
    if (!start)
        return NULL;
    prefix *head = (prefix *)(void *)(start + (0 - (uintptr_t)start) % _Alignof(prefix));
    head->block.start = start;
    head->block.size = total;
    return head + 1;
}

void gw_remote_release(const gw_allocator *allocator, void *memory)
{
    const prefix *head = memory;
    if (memory)
        allocator->release(allocator->user, head[-1].block.start, head[-1].block.size);
}

static void *allocate(void *client, size_t size)
{
    void *memory = gw_remote_allocate(&((gw_client *)client)->allocator, size);
    ((gw_client *)client)->starved |= !memory;
    return memory;
}

static void release(void *client, void *memory)
{
    gw_remote_release(&((gw_client *)client)->allocator, memory);
}

ProtobufCAllocator gw_decoding_allocator(gw_client *client)
{
    client->starved = false;
    return (ProtobufCAllocator){allocate, release, client};
}

uint8_t *gw_bytes_room(const gw_client *client, gw_bytes *bytes, size_t more)
{
    if (bytes->data && more <= bytes->capacity - bytes->size)
        return bytes->data + bytes->size;
    const size_t capacity = bytes->size + (more > bytes->size ? more : bytes->size);
    uint8_t *larger = capacity >= more ? gw_remote_allocate(&client->allocator, capacity) : NULL;
    if (!larger)
        return NULL;
    if (bytes->data)
        memcpy(larger, bytes->data, bytes->size);
    gw_remote_release(&client->allocator, bytes->data);
    *bytes = (gw_bytes){larger, bytes->size, capacity};
    return larger + bytes->size;
}

bool gw_bytes_append(const gw_client *client, gw_bytes *bytes, const void *data, size_t size)
{
    uint8_t *room = gw_bytes_room(client, bytes, size);
    if (room) {
        memcpy(room, data, size);
        bytes->size += size;
    }
    return room;
}

void gw_bytes_free(const gw_client *client, gw_bytes *bytes)
{
    gw_remote_release(&client->allocator, bytes->data);
    *bytes = (gw_bytes){0};
}

size_t gw_frame_queue(gw_client *client, uint32_t type, const ProtobufCMessage *message)
{
    const size_t length = protobuf_c_message_get_packed_size(message);
    uint8_t *frame = gw_bytes_room(client, &client->out, GW_REMOTE_HEADER + length);
    if (!frame)
        return 0;
    const uint64_t header = (uint64_t)type << 32 | length;
    for (int i = 0; i < GW_REMOTE_HEADER; i++)
        frame[i] = (uint8_t)(header >> 8 * (GW_REMOTE_HEADER - 1 - i));
    protobuf_c_message_pack(message, frame + GW_REMOTE_HEADER);
    client->out.size += GW_REMOTE_HEADER + length;
    return GW_REMOTE_HEADER + length;
}
