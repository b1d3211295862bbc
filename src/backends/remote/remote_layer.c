/* A cost layer on the wire. Most of one is usually zeros, and those are left out. */
#include "backends/remote/client.h"

/* Fewer zeros than this cost less to send than a new span does. */
#define LEAST_GAP 8

/* The most bytes that a span's two numbers take, and room for the rest of an ordinary request. */
#define SPAN_BYTES 10
#define REQUEST_BYTES 4096

gw_status gw_remote_layer_pack(const gw_client *client, gw_call *call, gw_message *why)
{
    const uint8_t *layer = call->options.layer;
    const uint32_t count = (uint32_t)call->options.layer_count;
    for (uint32_t first = 0, end; first < count; first = end) {
        end = first + 1;
        if (!layer[first])
            continue;
        for (uint32_t at = end; at < count && at - end < LEAST_GAP; at++)
            end = layer[at] ? at + 1 : end;
        const uint32_t span[] = {first, end - first};
        if (!gw_bytes_append(client, &call->layer_spans, span, sizeof span) ||
            !gw_bytes_append(client, &call->layer, layer + first, end - first))
            return GW_REMOTE_FAIL(why, GW_OUT_OF_MEMORY, "out of memory for a copy of the layer");
    }
    const uint64_t bytes =
        call->layer.size + (uint64_t)call->layer_spans.size / (2 * sizeof count) * SPAN_BYTES;
    if (client->max_frame && bytes + REQUEST_BYTES > client->max_frame)
        return GW_REMOTE_FAIL(why, GW_LIMIT_EXCEEDED,
                              "the layer takes %llu bytes, and the server's limit is %u",
                              (unsigned long long)bytes, client->max_frame);
    return GW_OK;
}

void gw_remote_layer_describe(const gw_call *call, Gw__Wire__Options *wire)
{
    wire->has_layer = call->options.layer != NULL;
    wire->layer_weight = call->options.layer_weight;
    wire->layer = (ProtobufCBinaryData){call->layer.size, call->layer.data};
    wire->layer_spans = (uint32_t *)(void *)call->layer_spans.data;
    wire->n_layer_spans = call->layer_spans.size / sizeof *wire->layer_spans;
}
