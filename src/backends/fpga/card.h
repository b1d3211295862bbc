/* An open card: what the files of this backend share. The card sees only copies, and nothing of the
 * caller's is written until all of a request's runs have ended. */
#ifndef GW_BACKENDS_FPGA_CARD_H
#define GW_BACKENDS_FPGA_CARD_H

#include "backends/mirror.h"
#include "backends/system.h"
#include "core/base/message.h"
#include "core/path/workspace.h"
#include "godwit/backend.h"

#include "backends/fpga/kernels/interface.h"

#if __has_include(<xrt/detail/xclbin.h>) /* the layout since XRT 2.19 */
#include <xrt/detail/xclbin.h>
#include <xrt/experimental/xrt_ini.h>
#else
#include <experimental/xrt_ini.h>
#endif
#include <xrt/xrt_kernel.h>

/* clang-format off */
#define GW_XRT_FUNCTIONS(X)                                                                        \
    X(IniStringSet) X(DeviceOpen) X(DeviceClose) X(DeviceLoadXclbin) X(PLKernelOpen)               \
    X(KernelClose) X(KernelArgGroupId) X(KernelArgOffset) X(RunOpen) X(RunClose) X(RunSetArg)      \
    X(RunStart) X(RunState) X(RunWaitFor) X(BOAlloc) X(BOFree) X(BOMap) X(BOSync)
/* clang-format on */

typedef struct gw_xrt {
#define GW_XRT_MEMBER(name) __typeof__(xrt##name) *name; /* NOLINT(bugprone-macro-parentheses) */
    GW_XRT_FUNCTIONS(GW_XRT_MEMBER)
#undef GW_XRT_MEMBER
} gw_xrt;

/* KERNEL_ASTAR and so on, and each argument's index, such as ASTAR_count. */
#define GW_CARD_KERNEL(name, NAME) KERNEL_##NAME,
#define GW_ASTAR_WORD(name) ASTAR_##name,
#define GW_BOIDS_WORD(name) BOIDS_##name,
#define GW_TILT_WORD(name) TILT_##name,
#define GW_ASTAR_BUFFER(type, name) ASTAR_##name,
#define GW_BOIDS_BUFFER(type, name) BOIDS_##name,
#define GW_TILT_BUFFER(type, name) TILT_##name,
/* clang-format off */
enum { CARD_KERNELS(GW_CARD_KERNEL) GW_CARD_KERNELS };
enum { CARD_ASTAR_ARGUMENTS(GW_ASTAR_BUFFER, GW_ASTAR_WORD) };
enum { CARD_BOIDS_ARGUMENTS(GW_BOIDS_BUFFER, GW_BOIDS_WORD) };
enum { CARD_TILT_ARGUMENTS(GW_TILT_BUFFER, GW_TILT_WORD) };
/* clang-format on */

#define GW_CARD_ARGUMENTS 16
#define GW_CARD_UNITS 8 /* of each kernel; any more stay idle */
#define GW_CARD_GRIDS 4

typedef struct gw_card_kernel {
    const char *name;
    const char *arguments; /* a letter for each: b for a buffer, w for a word */
} gw_card_kernel;

extern const gw_card_kernel gw_card_kernels[GW_CARD_KERNELS];

/* Memory on the card, and the host's copy of it. It only grows, which discards its contents. */
typedef struct gw_card_buffer {
    xrtBufferHandle handle;
    void *host;
    size_t bytes;
} gw_card_buffer;

typedef struct gw_card_unit {
    char name[64]; /* the instance's, such as "godwit_astar_1" */
    int kind;
    xrtKernelHandle kernel;
    xrtRunHandle run;
    int banks[GW_CARD_ARGUMENTS];          /* of its buffers */
    gw_card_buffer own[GW_CARD_ARGUMENTS]; /* what a run is given unless it names another */
    bool running;
    gw_watch watch;
    uint32_t serial;
    uint64_t runs;
} gw_card_unit;

/* A grid on the card, as one unit of the game sees it. */
typedef struct gw_card_grid {
    gw_card_buffer blocks;
    uint64_t name; /* a hash, as another process may have left its grid on the chip; 0 for none */
    const gw_map *map; /* only compared */
    uint64_t revision;
    size_t bytes; /* that host and card agree on */
    uint64_t used;
    uint32_t readers; /* runs, which must not see it change */
} gw_card_grid;

typedef struct gw_card_batch gw_card_batch;

/* The queries that a unit of A* is working on. They may be of several batches. */
typedef struct gw_card_assignment {
    gw_card_grid *grid; /* NULL while the unit is idle */
    uint32_t count, point_capacity;
    gw_card_batch *batches[CARD_MOST_QUERIES]; /* NULL where the batch has been withdrawn */
    size_t items[CARD_MOST_QUERIES];
} gw_card_assignment;

typedef struct gw_card_counters {
    uint64_t path_accesses, path_bits, path_queue_peak, path_overflows, grid_loads;
    uint64_t boid_pairs, bytes_sent, bytes_received;
    uint64_t cycles[GW_CARD_KERNELS];
} gw_card_counters;

typedef struct gw_card {
    gw_xrt xrt;
    gw_allocator allocator;
    gw_logger log;
    bool strict;
    unsigned timeout_ms;

    xrtDeviceHandle device;
    char platform[65];
    bool emulated;
    gw_card_unit units[GW_CARD_KERNELS][GW_CARD_UNITS];
    uint32_t unit_counts[GW_CARD_KERNELS];
    uint32_t side; /* of the largest grid */
    uint32_t serial;
    gw_message lost; /* why, once it is */
    bool hung;       /* a run may still be using its buffers */
    bool busy,
        exiting; /* atomic: an exit waits for a call on another thread, and refuses the next */

    gw_card_grid grids[GW_CARD_GRIDS];
    uint64_t grid_uses;
    gw_card_batch *oldest, *newest; /* of those that await an answer */
    gw_card_assignment assignments[GW_CARD_UNITS];
    gw_path_workspace *workspace; /* for queries that fill the card's queue */
    gw_card_counters counters;
} gw_card;

/* Reads a whole xclbin whose tables can all be trusted, which XRT does not check. It lists the
 * compute units that it has of our kernels in the card. */
gw_status gw_card_read_xclbin(gw_card *card, const char *path, gw_buffer *image, gw_message *why);

gw_status gw_card_connect(gw_card *card, const char *choice, const char *path, gw_message *why);
void gw_card_disconnect(gw_card *card);

/* In the bank of a unit's argument. */
gw_status gw_card_reserve(gw_card *card, gw_card_buffer *buffer, const gw_card_unit *unit,
                          int argument, uint64_t bytes, gw_message *why);
void gw_card_free(gw_card *card, gw_card_buffer *buffer);
gw_status gw_card_send(gw_card *card, const gw_card_buffer *buffer, size_t offset, size_t bytes,
                       gw_message *why);
gw_status gw_card_fetch(gw_card *card, const gw_card_buffer *buffer, size_t bytes, gw_message *why);

/* What is left as zeros is the word 0, or the unit's own buffer. The receipt and serial are filled
 * in. */
typedef struct gw_card_run {
    uint32_t words[GW_CARD_ARGUMENTS];
    const gw_card_buffer *buffers[GW_CARD_ARGUMENTS];
} gw_card_run;

/* GW_OK, or GW_DEVICE_LOST with the reason. */
gw_status gw_card_health(const gw_card *card, gw_message *why);

/* A failure in these two loses the card. */
void gw_card_start(gw_card *card, gw_card_unit *unit, const gw_card_run *run);
/* It does not wait. A run that it finds to have ended has its receipt fetched and checked. */
bool gw_card_is_running(gw_card *card, gw_card_unit *unit);

/* Waits for every unit of a kernel. */
gw_status gw_card_wait(gw_card *card, int kind, gw_message *why);

/* Loses the card for an answer that cannot be right. */
gw_status gw_card_distrust(gw_card *card, const gw_card_unit *unit, gw_message *why);

static inline const card_receipt *gw_card_receipt(const gw_card_unit *unit)
{
    return unit->own[0].host;
}

/* Runs all of a kernel's units, each with a share of `count` items between the words `first` and
 * `first + 1`, and adds up their work. */
gw_status gw_card_share(gw_card *card, int kind, gw_card_run run, int first, uint32_t count,
                        uint64_t *work, gw_message *why);

/* Puts a unit's grid on the card, sending only what differs from the copy that is there. GW_PENDING
 * while runs are reading every place for it. */
gw_status gw_card_grid_for(gw_card *card, const gw_map *map, const gw_move_profile *profile,
                           gw_card_grid **found, gw_message *why);

/* Paths. The first three are as gw_backend's submit, poll and cancel. */
gw_status gw_card_submit_paths(gw_card *card, const gw_request *request, gw_card_batch **batch,
                               gw_message *why);
gw_status gw_card_poll_paths(gw_card *card, gw_card_batch *batch, bool wait, gw_outcome *outcome);
void gw_card_cancel_paths(gw_card *card, gw_card_batch *batch);
gw_status gw_card_supports_paths(const gw_card *card, const gw_request *request, gw_message *why);

/* Each kind of request, waited for. */
gw_status gw_card_find_paths(gw_card *card, const gw_request *request, gw_outcome *outcome);
gw_status gw_card_step_flock(gw_card *card, const gw_request *request, gw_outcome *outcome);
gw_status gw_card_update_tilts(gw_card *card, const gw_request *request, gw_outcome *outcome);

#endif
