/* What the filters of one call have in common besides numbers. Host and device share this struct,
 * so every member is an `unsigned` of 32 bits. */
#ifndef GW_CORE_KALMAN_KALMAN_SHARED_H
#define GW_CORE_KALMAN_KALMAN_SHARED_H

/* The most states, measurements and controls. A device's program for small filters lowers it. */
#ifndef KALMAN_LIMIT
#define KALMAN_LIMIT 16
#endif

/* The most measurements and controls, which such a program may lower further. */
#ifndef KALMAN_ROOM
#define KALMAN_ROOM KALMAN_LIMIT
#endif

/* The states that may act on state i, in a chain of up to three integrators. */
#define KALMAN_CHAIN(i, axes) ((1U | 1U << (axes) | 1U << 2 * (axes)) << (i))

typedef struct kalman_shape {
    unsigned measurements, controls;
    unsigned shears; /* whether kalman_shear can apply F */
    /* 1 to 3 for a chain of integrators on each of so many axes, whose positions are measured, as
     * in the ready-made models; otherwise 0. */
    unsigned axes;
    unsigned angle_states, angle_measurements; /* a bit for each */
    unsigned patience;                         /* at least 1 */
    unsigned F_used[KALMAN_LIMIT], B_used[KALMAN_LIMIT], H_used[KALMAN_LIMIT];
    /* The independent measurements: which of the caller's each starts from, and what it uses. */
    unsigned order[KALMAN_LIMIT], rows_used[KALMAN_LIMIT], L_used[KALMAN_LIMIT];
} kalman_shape;

/* Where the request's arrays are among its operands. */
enum {
    SLOT_STATE = 1,
    SLOT_COVARIANCE,
    SLOT_CONTROL,
    SLOT_F,
    SLOT_Q,
    SLOT_NEXT_STATE,
    SLOT_VALUES,
    SLOT_PRESENT,
    SLOT_H,
    SLOT_R,
    SLOT_EXPECTED,
    SLOT_INNOVATION,
    SLOT_DISTANCE,
    SLOT_LOG_LIKELIHOOD,
    SLOT_MISSES
};

#endif
