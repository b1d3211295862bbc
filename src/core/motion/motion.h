/* The checks of entities and poses, which dead reckoning shares with its sender and receiver. */
#ifndef GW_CORE_MOTION_MOTION_H
#define GW_CORE_MOTION_MOTION_H

#include "core/base/message.h"
#include "godwit/reckon.h"

#include <stdbool.h>

/* What puts a motion out of range. */
#define MOTION_FAULTS                                                                              \
    "a quaternion of no usable length, such as zeros, an unknown algorithm or an angle past "      \
    "GW_MAX_ANGLE"

gw_status gw_check_now(double now, gw_message *why);

/* Copies and checks all but the views. */
gw_status gw_import_entities(gw_entities *entities, const gw_entities *given, gw_message *why);
gw_status gw_import_poses(gw_poses *poses, const gw_poses *given, gw_message *why);

/* Any mention of the third axis asks for all of it, so that none is silently dropped. */
int gw_axes_of_entities(const gw_entities *entities);
int gw_axes_of_poses(const gw_poses *poses);

/* For a count of at least 1. They resolve strides of 0. */
gw_status gw_check_entity_views(gw_entities *entities, int axes, gw_message *why);
gw_status gw_check_pose_views(gw_poses *poses, size_t count, uint32_t precision, int axes,
                              gw_message *why);

/* Whether a batch is not empty, and the checks above would pass it and change nothing. It is three
 * times as quick as they are, and may say no of a good batch. */
bool gw_is_plain_reckoning(const gw_entities *in, double now, const gw_poses *out);

#endif
