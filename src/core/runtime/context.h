/* The context as the entry points see it. Each of them has the shape
 *
 *     GW_TRY(gw_call_begin(context));
 *     return gw_call_end(context, do_the_work(..., &context->message));
 */
#ifndef GW_CORE_RUNTIME_CONTEXT_H
#define GW_CORE_RUNTIME_CONTEXT_H

#include "core/runtime/engine.h"
#include "core/runtime/request.h"
#include "godwit/submit.h"

typedef struct gw_open_backend {
    gw_backend table;
    void *state;
    gw_backend_info info;
} gw_open_backend;

/* Where a request goes. */
typedef struct gw_backend_choice {
    const gw_open_backend *backend;
    bool optional; /* "auto" chose it, so the CPU takes over if it fails */
} gw_backend_choice;

/* See core/runtime/pending.h. */
typedef struct gw_submissions {
    gw_buffer slots; /* a pointer to each gw_pending that has been made */
    uint32_t made;
    size_t count;
    uint64_t serial;
    struct gw_pending *oldest, *newest, *spare;
    struct gw_pending *visiting; /* next in gw_collect_ready, whatever its callbacks remove */
} gw_submissions;

struct gw_context {
    gw_allocator allocator;
    gw_logger log;
    uint32_t strict;
    gw_open_backend chosen;
    gw_open_backend fallback; /* the CPU; open only where `chosen` is something else */
    gw_engine *cpu;           /* the state of whichever of those is the CPU */
    const gw_open_backend *served;
    uint32_t fallbacks_logged; /* a bit per kind of request, so that each is logged once */
    struct gw_resident *residents;
    struct gw_pending *submitting; /* set during a submission's call */
    gw_submissions submissions;

    /* For "auto", whose `chosen` is the CPU. */
    bool automatic;
    gw_context_desc desc; /* to open the device with; it holds none of the caller's strings */
    gw_open_backend device;
    uint32_t device_kernels; /* those that it is warm for, and has not failed */
    uint64_t device_from[GW_KERNELS];

    size_t failed_items;
    gw_message message;
};

static inline void gw_log(const gw_logger *log, uint32_t level, const char *text)
{
    if (log->write)
        log->write(log->user, level, text);
}

static inline void gw_forget_last_call(gw_context *context)
{
    context->failed_items = 0;
    context->message.text[0] = '\0';
}

/* Refuses a NULL context, and forgets the last call. */
static inline gw_status gw_call_begin(gw_context *context)
{
    if (!context)
        return GW_INVALID_ARGUMENT;
    gw_forget_last_call(context);
    return GW_OK;
}

/* Logs a failure, and passes the status on. */
static inline gw_status gw_call_end(gw_context *context, gw_status status)
{
    if (GW_UNLIKELY(status != GW_OK)) {
        if (!context->message.text[0])
            gw_say(&context->message, "%s", gw_status_text(status));
        gw_log(&context->log, GW_LOG_ERROR, context->message.text);
    }
    return status;
}

/* These two go round a blocking call, which makes it a submission: gw_dispatch sees the difference.
 */
gw_status gw_submit_begin(gw_context *context, const gw_submission *given);
gw_status gw_submit_end(gw_context *context, gw_submission *submission, gw_status status);

/* Whether "auto" offers such work to its device. */
static inline bool gw_context_offers_device(const gw_context *context, gw_work work)
{
    return context->device_kernels >> work.kernel & 1 &&
           work.size >= context->device_from[work.kernel];
}

/* Whether gw_dispatch would just run a request on `cpu`, as the backend that was chosen, unless it
 * offered it to a device. */
static inline bool gw_context_defaults_to_cpu(const gw_context *context)
{
    return context->chosen.state == context->cpu && !context->residents && !context->submitting;
}

/* The same, with no device to offer it to. */
static inline bool gw_context_is_direct(const gw_context *context)
{
    return gw_context_defaults_to_cpu(context) && !context->device_kernels;
}

/* Records how a batch went that was run straight on `cpu`. */
void gw_context_served_on_cpu(gw_context *context, gw_item_words item, size_t count);

/* The backend that keeps a request's resident views, or NULL if it has none. */
gw_status gw_find_resident_backend(gw_context *context, const gw_request *request,
                                   const gw_open_backend **resident_backend);

/* Takes a backend's answer to a request into the context. */
gw_status gw_conclude(gw_context *context, const gw_request *request, gw_backend_choice choice,
                      gw_status status, gw_outcome *outcome);

/* Hands a checked request to the backend, or to the CPU if the backend declines. It fills in the
 * request's size and kind. */
gw_status gw_dispatch(gw_context *context, gw_call *call);

#endif
