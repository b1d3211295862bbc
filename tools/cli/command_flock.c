#include "cli/backend_options.h"
#include "cli/commands.h"
#include "cli/io.h"
#include "common/picture.h"
#include "common/random.h"
#include "godwit/boids.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct boid {
    float x, y;   /* units */
    float vx, vy; /* units per second */
} boid;

enum {
    LONG_SIDE = 1024,
    MARGIN = 12
}; /* pixels */

static const colour sky = {17, 23, 38};
/* Once round the compass, so the last is the first. */
static const colour headings[] = {{96, 200, 250},  {176, 150, 255}, {255, 128, 150},
                                  {255, 200, 100}, {130, 228, 170}, {96, 200, 250}};

static void draw_boid(picture *image, point at, double heading, double length)
{
    const double full_turn = 2 * acos(-1.0);
    const colour ink =
        colour_ramp(headings, sizeof headings / sizeof *headings, heading / full_turn + 0.5);
    if (length < 3) { /* too small to show a direction */
        picture_line(image, at, at, 0.5, ink);
        return;
    }
    const point ahead = {cos(heading) * length / 2, sin(heading) * length / 2};
    const point right = {-ahead.y * 0.55, ahead.x * 0.55};
    const point nose = {at.x + ahead.x, at.y + ahead.y};
    const point tail = {at.x - ahead.x, at.y - ahead.y};
    picture_triangle(image, nose, (point){tail.x + right.x, tail.y + right.y},
                     (point){tail.x - right.x, tail.y - right.y}, ink);
}

/* Makes a picture of the world in `params`, widened to show any boid outside it. Each boid is a
 * dart that points along its velocity and takes its colour from it. False if memory ran out. */
static bool draw_flock(picture *image, const gw_boids_params *params, const boid *boids,
                       size_t count)
{
    point low = {params->world_min[0], params->world_min[1]};
    point high = {params->world_max[0], params->world_max[1]};
    for (size_t i = 0; i < count; i++) {
        low = (point){fmin(low.x, boids[i].x), fmin(low.y, boids[i].y)};
        high = (point){fmax(high.x, boids[i].x), fmax(high.y, boids[i].y)};
    }
    const double scale = (LONG_SIDE - 2 * MARGIN) / fmax(high.x - low.x, high.y - low.y);
    if (!picture_create(image, (uint32_t)lround((high.x - low.x) * scale) + 2 * MARGIN,
                        (uint32_t)lround((high.y - low.y) * scale) + 2 * MARGIN, sky))
        return false;

    /* About as long as the gap that boids keep, so that neighbours stay distinct. */
    const double length = 1.1 * params->protected_range * scale;
    for (size_t i = 0; i < count; i++) {
        const point at = {MARGIN + (boids[i].x - low.x) * scale,
                          MARGIN + (boids[i].y - low.y) * scale};
        draw_boid(image, at, atan2f(boids[i].vy, boids[i].vx), length);
    }
    return true;
}

/* A larger flock gets a world larger than the default, so that it is no more crowded. */
enum {
    BOIDS_IN_DEFAULT_WORLD = 300,
    STEPS_PER_SECOND = 60,
    VALUES = 4 /* in a boid */
};

#define FIXED_ONE 65536.0
#define FIXED_REACH 32768 /* units */

/* With --fixed, the bytes of each `boid` hold this while it flies: x, y, vx and vy in Q16.16. */
typedef int32_t fixed_boid[VALUES];
_Static_assert(sizeof(fixed_boid) == sizeof(boid), "both states are hashed and viewed alike");

typedef struct flock_options {
    uint64_t count;
    uint64_t steps;
    uint64_t seed;
    bool fixed;
    const char *png;
    const char *csv;
} flock_options;

#define SETS(member) OPTION_SETS(flock_options, member)

static const option flock_option_table[] = {
    {"count", "N", "boids; 1000 by default", SETS(count), .max = GW_MAX_BATCH},
    {"steps", "N", "steps of 1/60 s; 600 by default", SETS(steps), .max = UINT32_MAX},
    {"seed", "N", "chooses where the boids start; 1 by default", SETS(seed), .max = UINT64_MAX},
    {"fixed", NULL, "fly in fixed point, with 16 fractional bits", SETS(fixed)},
    {"png", "FILE", "draw the last state", SETS(png)},
    {"csv", "FILE", "write the last state: x,y,vx,vy for each boid", SETS(csv)},
    {0}};

/* The world and the first state use only arithmetic that IEEE 754 fixes to the bit (so no sine or
 * cosine), which lets the hash be compared between platforms. */

static void make_world(gw_boids_params *params, size_t count)
{
    gw_boids_params_init(params, sizeof *params);
    params->edges = GW_EDGES_TURN;
    const float growth = (float)sqrt(fmax(1, (double)count / BOIDS_IN_DEFAULT_WORLD));
    params->world_max[0] *= growth;
    params->world_max[1] *= growth;
}

static void scatter(const gw_boids_params *params, uint64_t seed, boid *boids, size_t count)
{
    rng random = {seed};
    const float margin = params->margin;
    for (size_t i = 0; i < count; i++) {
        boids[i].x = (float)rng_between(&random, margin, params->world_max[0] - margin);
        boids[i].y = (float)rng_between(&random, margin, params->world_max[1] - margin);
        boids[i].vx = (float)rng_between(&random, -params->min_speed, params->min_speed);
        boids[i].vy = (float)rng_between(&random, -params->min_speed, params->min_speed);
    }
}

static void read_values(const boid *state, bool fixed, double values[VALUES])
{
    fixed_boid whole;
    float real[VALUES];
    memcpy(whole, state, sizeof whole);
    memcpy(real, state, sizeof real);
    for (size_t k = 0; k < VALUES; k++)
        values[k] = fixed ? whole[k] / FIXED_ONE : real[k];
}

/* The next two convert in place. */

static void to_fixed(boid *boids, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const float values[VALUES] = {boids[i].x, boids[i].y, boids[i].vx, boids[i].vy};
        fixed_boid fixed;
        for (size_t k = 0; k < VALUES; k++)
            fixed[k] = (int32_t)lround(values[k] * FIXED_ONE);
        memcpy(&boids[i], fixed, sizeof fixed);
    }
}

static void from_fixed(boid *boids, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        double values[VALUES];
        read_values(&boids[i], true, values);
        boids[i] = (boid){(float)values[0], (float)values[1], (float)values[2], (float)values[3]};
    }
}

static bool fly(gw_context *context, const gw_boids_params *params, const flock_options *options,
                void *state)
{
    gw_flock flock = {.size = sizeof flock,
                      .count = (size_t)options->count,
                      .precision = options->fixed ? GW_FIXED : GW_FLOAT};
    char *first = state;
    for (size_t k = 0; k < 2; k++) {
        flock.position[k] = gw_view_of(first + k * sizeof(float), sizeof(boid));
        flock.velocity[k] = gw_view_of(first + (2 + k) * sizeof(float), sizeof(boid));
    }
    for (uint64_t step = 1; step <= options->steps; step++)
        if (gw_boids_step(context, params, &flock, 1.0 / STEPS_PER_SECOND) != GW_OK ||
            gw_context_failed_items(context) > 0)
            return FAIL("step %" PRIu64 ": %s", step, gw_context_message(context));
    return true;
}

static bool write_csv(const char *path, const boid *boids, size_t count, bool fixed)
{
    FILE *file = open_output(path);
    if (!file)
        return false;
    fputs("x,y,vx,vy\n", file);
    const int digits = fixed ? 11 : 9; /* enough to give every value back exactly */
    for (size_t i = 0; i < count; i++) {
        double values[VALUES];
        read_values(&boids[i], fixed, values);
        for (size_t k = 0; k < VALUES; k++)
            fprintf(file, "%.*g%c", digits, values[k], k + 1 < VALUES ? ',' : '\n');
    }
    return close_output(file, path);
}

static bool simulate(gw_context *context, const flock_options *options, boid *boids)
{
    const size_t count = (size_t)options->count;
    gw_boids_params params;
    make_world(&params, count);
    if (options->fixed && params.world_max[0] >= FIXED_REACH)
        return FAIL("--fixed needs a world under %d units wide, but that of %zu boids is %.0f",
                    FIXED_REACH, count, params.world_max[0]);
    scatter(&params, options->seed, boids, count);
    if (options->fixed)
        to_fixed(boids, count);
    if (!fly(context, &params, options, boids))
        return false;

    const uint64_t hash = hash_words(EMPTY_HASH, boids, count * sizeof *boids);
    bool saved = !options->csv || write_csv(options->csv, boids, count, options->fixed);
    if (saved && options->png) {
        if (options->fixed)
            from_fixed(boids, count);
        picture image;
        draw_flock(&image, &params, boids, count);
        saved = save_picture(&image, options->png);
    }
    printf("%016" PRIx64 "\n", hash);
    return saved;
}

static const usage about = {
    .program = "godwit flock",
    .description = "Scatters boids at random and flies them by the library's default rules. It\n"
                   "prints a hash of their last state, which is the same on every backend.\n"};

static int run_flock(int argc, char **argv)
{
    flock_options options = {.count = 1000, .steps = 600, .seed = 1};
    backend_options backend = {0};
    const option_group groups[] = {
        {flock_option_table, &options}, {backend_option_table, &backend}, {0}};
    options_parse(&about, groups, argc, argv);

    if (!declare_picture(options.png) || !declare_output("--csv", options.csv))
        return EXIT_TROUBLE;
    gw_context *context = backend_open(&backend);
    boid *boids = context ? allocate((size_t)options.count, sizeof *boids, "the flock") : NULL;
    const bool ran = boids && simulate(context, &options, boids);
    free(boids);
    gw_context_destroy(context);
    return ran ? EXIT_OK : EXIT_TROUBLE;
}

const command flock_command = {"flock", "fly a flock of boids, and print a hash of its state",
                               run_flock};
