/* Flocks and tilt filters. Their buffers are those of the kernel's first unit, which all units
 * share. */
#include "backends/fpga/card.h"
#include "backends/pitches.h"
#include "core/flock/boids_rules.h"
#include "core/imu/tilt.h"
#include "core/runtime/request.h"

static char *item_at(gw_view view, size_t item)
{
    return (char *)view.data + item * view.stride;
}

static void report(gw_view statuses, size_t item, gw_status status, gw_outcome *outcome)
{
    if (statuses.data)
        memcpy(item_at(statuses, item), &status, sizeof status);
    gw_outcome_add(outcome, item, status);
}

static gw_status reserve(gw_card *card, int kind, int argument, uint64_t bytes, gw_card_run *run,
                         gw_message *why)
{
    gw_card_unit *first = card->units[kind];
    run->buffers[argument] = &first->own[argument];
    return gw_card_reserve(card, &first->own[argument], first, argument, bytes, why);
}

static gw_status send_rules(gw_card *card, int kind, int argument, const void *rules, size_t bytes,
                            gw_card_run *run, gw_message *why)
{
    GW_TRY(reserve(card, kind, argument, bytes, run, why));
    memcpy(run->buffers[argument]->host, rules, bytes);
    return gw_card_send(card, run->buffers[argument], 0, bytes, why);
}

static gw_status send_flock(gw_card *card, const gw_request *request, gw_card_run *run,
                            gw_message *why)
{
    const gw_flock *flock = request->as.boids.flock;
    const size_t bytes = request->count * sizeof(fixed_boid);
    const fixed_rules rules = gw_fixed_rules(request->as.boids.params, request->as.boids.dt);
    GW_TRY(send_rules(card, KERNEL_BOIDS, BOIDS_rules, &rules, sizeof rules, run, why));
    GW_TRY(reserve(card, KERNEL_BOIDS, BOIDS_flock, bytes, run, why));
    GW_TRY(reserve(card, KERNEL_BOIDS, BOIDS_sorted, bytes, run, why));
    GW_TRY(reserve(card, KERNEL_BOIDS, BOIDS_shown, bytes, run, why));
    GW_TRY(reserve(card, KERNEL_BOIDS, BOIDS_order, request->count * sizeof(uint32_t), run, why));
    GW_TRY(reserve(card, KERNEL_BOIDS, BOIDS_starts,
                   (run->words[BOIDS_keys] + 1) * sizeof(uint32_t), run, why));
    fixed_boid *boids = run->buffers[BOIDS_flock]->host;
    for (size_t i = 0; i < request->count; i++) {
        for (int axis = 0; axis < 2; axis++) {
            memcpy(&boids[i].position[axis], item_at(flock->position[axis], i), sizeof(int32_t));
            memcpy(&boids[i].velocity[axis], item_at(flock->velocity[axis], i), sizeof(int32_t));
        }
    }
    return gw_card_send(card, run->buffers[BOIDS_flock], 0, bytes, why);
}

gw_status gw_card_step_flock(gw_card *card, const gw_request *request, gw_outcome *outcome)
{
    gw_message *why = outcome->message;
    const uint32_t count = (uint32_t)request->count;
    const gw_pitches table = gw_hashed_pitches(count);
    gw_card_run run = {.words = {[BOIDS_phase] = CARD_BIN,
                                 [BOIDS_end] = count,
                                 [BOIDS_keys] = table.keys,
                                 [BOIDS_pitch] = table.row,
                                 [BOIDS_cap] = request->as.boids.params->neighbour_cap}};
    GW_TRY(send_flock(card, request, &run, why));
    gw_card_start(card, card->units[KERNEL_BOIDS], &run);
    GW_TRY(gw_card_wait(card, KERNEL_BOIDS, why));
    run.words[BOIDS_phase] = CARD_STEER;
    GW_TRY(gw_card_share(card, KERNEL_BOIDS, run, BOIDS_first, count, &card->counters.boid_pairs,
                         why));
    GW_TRY(gw_card_fetch(card, run.buffers[BOIDS_flock], count * sizeof(fixed_boid), why));
    GW_TRY(gw_card_fetch(card, run.buffers[BOIDS_order], count * sizeof(uint32_t), why));

    const fixed_boid *boids = run.buffers[BOIDS_flock]->host;
    const uint32_t *order = run.buffers[BOIDS_order]->host;
    const uint32_t marks = CARD_HIDDEN | CARD_STRANDED;
    for (size_t i = 0; i < count; i++)
        if ((order[i] & ~marks) >= count)
            return gw_card_distrust(card, card->units[KERNEL_BOIDS], why);
    const gw_flock *flock = request->as.boids.flock;
    for (size_t i = 0; i < count; i++) {
        const size_t index = order[i] & ~marks;
        for (int axis = 0; axis < 2; axis++) {
            memcpy(item_at(flock->position[axis], index), &boids[i].position[axis],
                   sizeof(int32_t));
            memcpy(item_at(flock->velocity[axis], index), &boids[i].velocity[axis],
                   sizeof(int32_t));
        }
        const bool stranded = order[i] & CARD_STRANDED;
        report(flock->status, index, stranded ? GW_OUT_OF_RANGE : GW_OK, outcome);
        if (stranded) /* they do not come in order */
            outcome->first_failed = GW_MIN(outcome->first_failed, index);
    }
    return GW_OK;
}

static char *number_at(gw_vector_view view, size_t item, size_t k)
{
    return (char *)view.data + item * view.stride + k * view.element_stride;
}

gw_status gw_card_update_tilts(gw_card *card, const gw_request *request, gw_outcome *outcome)
{
    gw_message *why = outcome->message;
    const gw_tilt_bank *bank = request->as.tilt.bank;
    const size_t bytes = request->count * sizeof(card_sensor);
    const tilt_rules rules = gw_tilt_rules(request->as.tilt.params, request->as.tilt.dt);
    gw_card_run run = {0};
    GW_TRY(send_rules(card, KERNEL_TILT, TILT_rules, &rules, sizeof rules, &run, why));
    GW_TRY(reserve(card, KERNEL_TILT, TILT_sensors, bytes, &run, why));
    card_sensor *sensors = run.buffers[TILT_sensors]->host;
    for (size_t i = 0; i < request->count; i++) {
        for (size_t k = 0; k < GW_TILT_STATE_SIZE; k++)
            memcpy(&sensors[i].state[k], number_at(bank->state, i, k), sizeof(float));
        memcpy(&sensors[i].rate, item_at(bank->rate, i), sizeof(float));
        memcpy(&sensors[i].across, item_at(bank->across, i), sizeof(float));
        memcpy(&sensors[i].up, item_at(bank->up, i), sizeof(float));
    }
    uint64_t unused = 0;
    GW_TRY(gw_card_send(card, run.buffers[TILT_sensors], 0, bytes, why));
    GW_TRY(
        gw_card_share(card, KERNEL_TILT, run, TILT_first, (uint32_t)request->count, &unused, why));
    GW_TRY(gw_card_fetch(card, run.buffers[TILT_sensors], bytes, why));

    for (size_t i = 0; i < request->count; i++)
        if (sensors[i].rate != GW_OK &&
            !(sensors[i].rate >= GW_OUT_OF_RANGE && sensors[i].rate <= GW_NOT_POSITIVE))
            return gw_card_distrust(card, card->units[KERNEL_TILT], why);
    for (size_t i = 0; i < request->count; i++) {
        const gw_status status = (gw_status)sensors[i].rate;
        for (size_t k = 0; k < GW_TILT_STATE_SIZE && status == GW_OK; k++)
            memcpy(number_at(bank->state, i, k), &sensors[i].state[k], sizeof(float));
        report(bank->status, i, status, outcome);
    }
    return GW_OK;
}
