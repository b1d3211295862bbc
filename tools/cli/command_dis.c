#include "cli/backend_options.h"
#include "cli/capture.h"
#include "cli/commands.h"
#include "cli/io.h"
#include "godwit/dis.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define COLUMNS "site,application,entity,x,y,z,psi,theta,phi"

enum {
    BATCH = 256,
    SENDERS = 1024,
    DIS_PORT = 3000
};

typedef struct pose {
    double position[3];
    float euler[3];
    gw_status status;
} pose;

/* A PDU that may be its entity's latest. */
typedef struct heard_pdu {
    gw_dis_pdu pdu;
    uint64_t base;
} heard_pdu;

/* What a receiver knows at one moment of a capture. */
typedef struct scene {
    double at;    /* seconds after `began` */
    double began; /* when the first DIS datagram came; NaN until then */
    double timeout;
    gw_dis_sender senders[SENDERS];
    heard_pdu *kept;
    size_t count, room;
} scene;

typedef struct listing {
    gw_context *context;
    const char *path;
    const uint8_t *file;
    double after;
    scene *scene;  /* for --at */
    uint64_t read; /* Entity State PDUs that are sound */
    uint64_t rows;
    uint64_t others;
    uint64_t failed;
    uint64_t foreign; /* datagrams that are not DIS */
    gw_dis_pdu pdus[BATCH];
    pose poses[BATCH];
} listing;

static bool succeeded(const listing *list, gw_status status)
{
    return call_ok(list->context, list->path, status);
}

static bool reckon(listing *list, size_t count, double now)
{
    gw_entities entities = {.size = sizeof entities};
    gw_poses poses = {.size = sizeof poses, .status = GW_FIELD(list->poses, status)};
    for (int axis = 0; axis < 3; axis++) {
        poses.position[axis] = GW_FIELD(list->poses, position[axis]);
        poses.euler[axis] = GW_FIELD(list->poses, euler[axis]);
    }
    return succeeded(list,
                     gw_entities_from_dis(&entities, list->pdus, sizeof *list->pdus, count)) &&
           succeeded(list, gw_dead_reckon_batch(list->context, &entities, now, &poses));
}

/* `base` is the place in the file that the PDU's offsets count from. */
static void print_pdu(listing *list, const gw_dis_pdu *pdu, const pose *at, uint64_t base)
{
    if (pdu->status != GW_OK) {
        report("%s: byte %" PRIu64 ", in the PDU at byte %" PRIu64 ": %s", list->path,
               base + pdu->problem_offset, base + pdu->offset, pdu->problem);
        list->failed++;
    } else if (at->status != GW_OK) {
        report("%s: the PDU at byte %" PRIu64 " cannot be extrapolated: %s", list->path,
               base + pdu->offset, gw_status_text(at->status));
        list->failed++;
    } else {
        list->read += !list->scene;
        if (list->rows++ == 0)
            puts(COLUMNS);
        printf("%d,%d,%d,%.17g,%.17g,%.17g,%.17g,%.17g,%.17g\n", pdu->site, pdu->application,
               pdu->entity, at->position[0], at->position[1], at->position[2], (double)at->euler[0],
               (double)at->euler[1], (double)at->euler[2]);
    }
}

static bool keep_pdu(listing *list, const gw_dis_pdu *pdu, uint64_t base, double arrived)
{
    scene *seen = list->scene;
    list->read++;
    if (seen->began + seen->at - arrived > seen->timeout)
        return true;
    if (seen->count == seen->room) {
        seen->room = 2 * seen->room + BATCH;
        heard_pdu *larger = realloc(seen->kept, seen->room * sizeof *larger);
        if (!larger)
            return FAIL("%s: out of memory", list->path);
        seen->kept = larger;
    }
    seen->kept[seen->count++] = (heard_pdu){*pdu, base};
    return true;
}

/* Under --at, sound PDUs are dated by their senders' clocks and kept. */
static bool print_pdus(listing *list, const uint8_t *bytes, size_t size, double arrived)
{
    gw_dis_options options = {.size = sizeof options, .flags = GW_DIS_UNTIL_FULL};
    if (list->scene) {
        options.now = arrived;
        options.senders = list->scene->senders;
        options.sender_count = SENDERS;
    }
    gw_dis_summary found = {.size = sizeof found};
    for (; size > 0; bytes += found.bytes, size -= found.bytes) {
        if (!succeeded(list, gw_dis_read(list->context, bytes, size, &options, list->pdus,
                                         sizeof *list->pdus, BATCH, &found)))
            return false;
        for (size_t i = 0; i < found.count && !list->scene; i++)
            list->pdus[i].stamp = 0; /* so that one `now` is equally long after each */
        if (!list->scene && !reckon(list, found.count, list->after))
            return false;
        list->others += found.others;
        const uint64_t base = (uint64_t)(bytes - list->file);
        for (size_t i = 0; i < found.count; i++) {
            if (!list->scene || list->pdus[i].status != GW_OK)
                print_pdu(list, &list->pdus[i], &list->poses[i], base);
            else if (!keep_pdu(list, &list->pdus[i], base, arrived))
                return false;
        }
    }
    return true;
}

static uint64_t entity_of(const gw_dis_pdu *pdu)
{
    return (uint64_t)pdu->exercise << 48 | (uint64_t)pdu->site << 32 |
           (uint64_t)pdu->application << 16 | pdu->entity;
}

static int by_entity_and_time(const void *first, const void *second)
{
    const heard_pdu *a = first;
    const heard_pdu *b = second;
    if (entity_of(&a->pdu) != entity_of(&b->pdu))
        return entity_of(&a->pdu) < entity_of(&b->pdu) ? -1 : 1;
    if (a->pdu.stamp != b->pdu.stamp)
        return a->pdu.stamp < b->pdu.stamp ? -1 : 1;
    return a->base + a->pdu.offset < b->base + b->pdu.offset ? -1 : 1;
}

static bool print_scene(listing *list)
{
    const scene *seen = list->scene;
    if (seen->count)
        qsort(seen->kept, seen->count, sizeof *seen->kept, by_entity_and_time);
    for (size_t i = 0; i < seen->count; i++) {
        const gw_dis_pdu *pdu = &seen->kept[i].pdu;
        if ((i + 1 < seen->count && entity_of(&seen->kept[i + 1].pdu) == entity_of(pdu)) ||
            pdu->appearance & GW_DIS_DEACTIVATED)
            continue;
        list->pdus[0] = *pdu;
        if (!reckon(list, 1, seen->began + seen->at))
            return false;
        print_pdu(list, pdu, &list->poses[0], seen->kept[i].base);
    }
    return true;
}

/* Exercises choose their own ports, so off the usual one the first header decides. */
static bool is_dis(const datagram *found)
{
    if (found->source_port == DIS_PORT || found->destination_port == DIS_PORT)
        return true;
    if (found->size < GW_DIS_HEADER_BYTES)
        return false;
    const uint8_t *header = found->payload;
    size_t length = (size_t)header[8] << 8 | header[9];
    if (length == 0 && header[2] == GW_DIS_ENTITY_STATE)
        length = GW_DIS_ENTITY_BYTES;
    return header[0] >= GW_DIS_FIRST_VERSION && header[0] <= GW_DIS_LAST_VERSION &&
           length >= GW_DIS_HEADER_BYTES && length <= found->sent_size;
}

static bool print_datagram(void *user, const datagram *found)
{
    listing *list = user;
    if (!is_dis(found)) {
        list->foreign++;
        return true;
    }
    if (found->size < found->sent_size) {
        report("%s: byte %" PRIu64 ": the packet holds %" PRIu64 " of its datagram's %" PRIu64
               " bytes; it was captured short, or is an IP fragment",
               list->path, (uint64_t)(found->payload - list->file), (uint64_t)found->size,
               (uint64_t)found->sent_size);
        list->failed++;
    }
    scene *seen = list->scene;
    if (seen && isnan(found->time))
        return FAIL("%s does not say when its packets came, which --at needs", list->path);
    if (seen && isnan(seen->began))
        seen->began = found->time;
    return (seen && found->time - seen->began > seen->at) ||
           print_pdus(list, found->payload, found->size, found->time);
}

/* A PDU starts with its version, which is a control character. */
static bool is_text(const uint8_t *bytes, size_t size)
{
    for (size_t i = 0; i < size && i < GW_DIS_HEADER_BYTES; i++)
        if (bytes[i] < ' ' && bytes[i] != '\t' && bytes[i] != '\n' && bytes[i] != '\r')
            return false;
    return true;
}

static bool print_file(listing *list, size_t size)
{
    if (size == 0)
        return FAIL("%s is empty", list->path);
    if (size >= 2 && !memcmp(list->file, "\x1F\x8B", 2))
        return FAIL("%s is compressed; unpack it with gunzip", list->path);
    const bool capture = is_capture(list->file, size);
    if (!capture && is_text(list->file, size))
        return FAIL("%s is text, not PDUs; \"xxd -r -p\" turns plain hex into bytes", list->path);

    if (!capture && list->scene)
        return FAIL("%s does not say when its PDUs came; --at needs a pcap or pcapng capture",
                    list->path);

    const bool finished = capture ? capture_walk(list->path, list->file, size, print_datagram, list)
                                  : print_pdus(list, list->file, size, 0);
    if (!finished || (list->scene && !print_scene(list)))
        return false;
    if (list->foreign)
        report("%" PRIu64 " datagrams are not DIS", list->foreign);
    if (list->read + list->others + list->failed == 0)
        return FAIL("%s holds no DIS over UDP", list->path);
    if (list->rows + list->failed == 0)
        puts(COLUMNS);
    report("%" PRIu64 " Entity State PDUs, %" PRIu64 " of other types skipped, %" PRIu64 " failed",
           list->read, list->others, list->failed);
    return list->failed == 0;
}

static bool parse_seconds(const char *name, const char *text, double *seconds)
{
    char *end = NULL;
    *seconds = strtod(text, &end);
    return (end != text && !*end && isfinite(*seconds)) ||
           FAIL("--%s takes a number of seconds, such as 0.5, not \"%s\"", name, text);
}

static const usage about = {
    .program = "godwit dis",
    .description =
        "Reads DIS PDUs of versions 5 to 7, stored end to end or in a pcap or pcapng capture.\n"
        "Prints CSV with a row per Entity State PDU: site,application,entity,x,y,z,psi,theta,phi,\n"
        "in metres and radians. Other types are skipped. A malformed PDU is named, the rest are\n"
        "printed, and the exit code is 2.\n",
    .operands = {"FILE"}};

typedef struct times {
    const char *after, *at;
} times;

static bool begin_scene(listing *list, scene *seen, times asked)
{
    gw_link_params link;
    gw_link_params_init(&link, sizeof link);
    seen->timeout = link.timeout;
    seen->began = (double)NAN;
    list->scene = seen;
    return (!asked.after || FAIL("give --after or --at, not both")) &&
           parse_seconds("at", asked.at, &seen->at) &&
           (seen->at >= 0 || FAIL("--at counts from the capture's first PDU, so it is 0 or more"));
}

static int run_dis(int argc, char **argv)
{
    static const option table[] = {
        {"after", "SECONDS", "how long after each PDU's stamp, or before it if negative; 0",
         OPTION_SETS(times, after)},
        {"at", "SECONDS", "instead, each entity once, so long after a capture's first PDU",
         OPTION_SETS(times, at)},
        {0}};
    times asked = {0};
    backend_options backend = {0};
    const option_group groups[] = {{table, &asked}, {backend_option_table, &backend}, {0}};
    listing list = {.path = options_parse(&about, groups, argc, argv)[0]};
    static scene seen; /* too large for a stack */
    if (asked.at ? !begin_scene(&list, &seen, asked)
                 : asked.after && !parse_seconds("after", asked.after, &list.after))
        return EXIT_TROUBLE;

    size_t size = 0;
    list.context = backend_open(&backend);
    char *file = list.context ? read_input(list.path, &size) : NULL;
    list.file = (const uint8_t *)file;
    const int exit_code = file && print_file(&list, size) ? EXIT_OK : EXIT_TROUBLE;
    free(file);
    free(seen.kept);
    gw_context_destroy(list.context);
    return exit_code;
}

const command dis_command = {"dis", "list the entities in recorded DIS traffic, dead-reckoned",
                             run_dis};
