/* Which backend serves a request, and what the context then reports. */
#include "core/runtime/context.h"
#include "core/runtime/pending.h"

static GW_NOINLINE void describe_failure(gw_context *context, const gw_outcome *outcome,
                                         gw_item_words item, size_t count)
{
    const bool has_causes = outcome->first_status == GW_OUT_OF_RANGE && item.out_of_range;
    gw_say(&context->message, "%s %llu: %s (%llu of %llu failed)%s%s", item.name,
           (unsigned long long)outcome->first_failed, gw_status_text(outcome->first_status),
           (unsigned long long)outcome->failed_items, (unsigned long long)count,
           has_causes ? "; look for " : "", has_causes ? item.out_of_range : "");
}

GW_INLINE void record(gw_context *context, const gw_outcome *outcome, gw_item_words item,
                      size_t count)
{
    context->failed_items = outcome->failed_items;
    if (GW_UNLIKELY(outcome->failed_items))
        describe_failure(context, outcome, item, count);
}

void gw_context_served_on_cpu(gw_context *context, gw_item_words item, size_t count)
{
    gw_outcome outcome = {.size = sizeof outcome};
    gw_workers_report(&context->cpu->workers, &outcome);
    context->served = context->fallback.table.run ? &context->fallback : &context->chosen;
    record(context, &outcome, item, count);
}

GW_INLINE gw_status serve(const gw_open_backend *backend, const gw_request *request,
                          gw_outcome *outcome)
{
    if (backend->table.run)
        return backend->table.run(backend->state, request, outcome);
    uint64_t ticket = 0;
    GW_TRY(backend->table.submit(backend->state, request, &ticket, outcome->message));
    gw_status status = GW_PENDING;
    while (status == GW_PENDING)
        status = backend->table.poll(backend->state, ticket, 1, outcome);
    return status;
}

/* The chosen backend has declined, with its reason in the context's message. */
static gw_status fall_back(gw_context *context, const gw_request *request, bool resident,
                           gw_backend_choice *choice)
{
    const gw_message reason = context->message;
    const char *because = reason.text[0] ? ": " : "";
    const char *call = gw_class_of(request)->call;
    const char *backend = choice->backend->info.name;
    if (context->strict || resident || !context->fallback.table.run)
        return GW_FAIL(&context->message, GW_UNSUPPORTED,
                       "backend %s does not support this %s%s%s%s", backend, call,
                       resident ? ", whose state is resident" : "", because, reason.text);
    if (!(context->fallbacks_logged >> request->kind & 1)) {
        context->fallbacks_logged |= 1U << request->kind;
        gw_say(&context->message, "%s runs on the CPU, as backend %s does not support it%s%s", call,
               backend, because, reason.text);
        gw_log(&context->log, GW_LOG_WARNING, context->message.text);
    }
    context->message.text[0] = '\0';
    choice->backend = &context->fallback;
    return GW_OK;
}

/* Where there is more to choose from than the backend that was named. */
static GW_NOINLINE gw_status choose_among_several(gw_context *context, const gw_request *request,
                                                  bool *resident, gw_backend_choice *choice)
{
    const gw_open_backend *resident_backend;
    GW_TRY(gw_find_resident_backend(context, request, &resident_backend));
    if (resident_backend) {
        choice->backend = resident_backend;
        *resident = resident_backend->table.keep != NULL;
        return GW_OK;
    }
    const gw_open_backend *device = &context->device;
    gw_message unread;
    if (gw_context_offers_device(context, gw_work_of(request)) &&
        device->table.supports(device->state, request, &unread) == GW_OK)
        *choice = (gw_backend_choice){device, true};
    return GW_OK;
}

GW_INLINE gw_status choose(gw_context *context, const gw_request *request,
                           gw_backend_choice *choice)
{
    *choice = (gw_backend_choice){&context->chosen, false};
    bool resident = false;
    if (GW_UNLIKELY(context->residents || context->device_kernels))
        GW_TRY(choose_among_several(context, request, &resident, choice));
    if (choice->optional)
        return GW_OK;
    const gw_status supported =
        choice->backend->table.supports(choice->backend->state, request, &context->message);
    return GW_UNLIKELY(supported == GW_UNSUPPORTED) ? fall_back(context, request, resident, choice)
                                                    : supported;
}

/* The device that "auto" chose has failed. It gets no more of this work or, if it is lost, of any.
 */
static GW_NOINLINE gw_status go_on_without_device(gw_context *context, const gw_request *request,
                                                  gw_status failure, gw_outcome *outcome)
{
    if (failure == GW_GOAL_BLOCKED) /* an answer, and no fault of the device's */
        return failure;
    context->device_kernels &=
        failure == GW_DEVICE_LOST ? 0 : ~GW_KERNEL_BIT(gw_work_of(request).kernel);
    const gw_message reason = context->message;
    gw_say(&context->message, "%s goes on on the CPU: %s", gw_class_of(request)->call, reason.text);
    gw_log(&context->log, GW_LOG_WARNING, context->message.text);
    context->message.text[0] = '\0';
    context->served = &context->chosen;
    *outcome = (gw_outcome){.size = sizeof *outcome, .message = &context->message};
    return serve(&context->chosen, request, outcome);
}

static GW_NOINLINE gw_status decline_late(gw_context *context, const gw_request *request,
                                          gw_backend_choice choice, gw_outcome *outcome)
{
    const gw_open_backend *resident_backend;
    GW_TRY(gw_find_resident_backend(context, request, &resident_backend));
    GW_TRY(fall_back(context, request, resident_backend && resident_backend->table.keep, &choice));
    context->served = choice.backend;
    *outcome = (gw_outcome){.size = sizeof *outcome, .message = &context->message};
    return serve(choice.backend, request, outcome);
}

gw_status gw_conclude(gw_context *context, const gw_request *request, gw_backend_choice choice,
                      gw_status status, gw_outcome *outcome)
{
    context->served = choice.backend;
    if (GW_UNLIKELY(status != GW_OK))
        GW_TRY(choice.optional            ? go_on_without_device(context, request, status, outcome)
               : status == GW_UNSUPPORTED ? decline_late(context, request, choice, outcome)
                                          : status);
    record(context, outcome, gw_class_of(request)->item, request->count);
    return GW_OK;
}

/* A backend that cannot submit this request does the work now, and the submission keeps how it
 * went. */
static GW_NOINLINE gw_status submit(gw_context *context, const gw_request *request,
                                    gw_backend_choice choice)
{
    const gw_backend *table = &choice.backend->table;
    gw_outcome outcome = {.size = sizeof outcome, .message = &context->message};
    gw_status status = table->submit ? gw_pending_start(context, request, choice) : GW_UNSUPPORTED;
    if (status == GW_OK || (!choice.optional && status != GW_UNSUPPORTED))
        return status;
    if (status == GW_UNSUPPORTED && table->run) {
        context->message.text[0] = '\0';
        status = table->run(choice.backend->state, request, &outcome);
    }
    gw_pending_finish(context, context->submitting,
                      gw_conclude(context, request, choice, status, &outcome));
    return GW_OK;
}

gw_status gw_dispatch(gw_context *context, gw_call *call)
{
    gw_request *request = &call->request;
    request->size = sizeof *request;
    request->kind = call->request_class->kind;
    gw_backend_choice choice;
    GW_TRY(choose(context, request, &choice));
    if (GW_UNLIKELY(context->submitting))
        return submit(context, request, choice);
    gw_outcome outcome = {.size = sizeof outcome, .message = &context->message};
    return gw_conclude(context, request, choice, serve(choice.backend, request, &outcome),
                       &outcome);
}
