/* From frames to jobs, and from workers' turns back to sessions. */
#ifndef PATHD_REQUESTS_H
#define PATHD_REQUESTS_H

#include "pathd/job.h"

#include <uv.h>

/* Makes all of a server that has its `limits` and `workers`, but for its threads and sockets. */
bool requests_open(server *self, uv_loop_t *loop);

/* Frees what it keeps between requests. */
void requests_forget(server *self);

void refuse_for_memory(session *client);

void request_take(session *client, frame_header header, const uint8_t *data);

/* Takes in the turns that workers have finished. The handle's `data` is the server. */
void requests_collect(uv_async_t *news);

/* Ends the waits that are over, and drops what has not been used for long. */
void requests_sweep(server *self, double now);

#endif
