/* The conformance suite: every test, on the one backend that the command line names. */
#include "common/options.h"
#include "runner.h"
#include "simcard/simcard.h"
#include "suites.h"
#include "trial.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef enum reach {
    CPU_ONLY, /* its calls never reach a device */
    LARGE,
    ANY_SIZE /* it also runs under --small */
} reach;

#define EXIT_REFUSED 3
#define MIXED UINT32_MAX

static const struct {
    const char *name;
    const char *file; /* whose tests these are; or NULL, and `run` chooses and runs them */
    int (*run)(void);
    reach reach;
    /* The GW_REQUEST_ value of a group that is all one kind of call in floating point. A backend
     * that declines those sits it out, and the tour checks the refusal. */
    uint32_t kind;
} groups[] = {
    {"smoke", NULL, test_smoke, LARGE, MIXED},
    {"tour", NULL, test_tour, ANY_SIZE, MIXED},
    {"paths", "backends/path_cases.c", NULL, LARGE, MIXED},
    {"paths", "backends/paths.c", NULL, LARGE, MIXED},
    {"options", "backends/options.c", NULL, LARGE, MIXED},
    {"kinds", "backends/kinds.c", NULL, CPU_ONLY, MIXED},
    {"links", "backends/links.c", NULL, LARGE, MIXED},
    {"sight", "backends/sight.c", NULL, CPU_ONLY, MIXED},
    {"queries", "backends/queries.c", NULL, CPU_ONLY, MIXED},
    {"edits", "backends/edits.c", NULL, LARGE, MIXED},
    {"histories", "backends/histories.c", NULL, LARGE, MIXED},
    {"upkeep", "backends/upkeep.c", NULL, CPU_ONLY, MIXED},
    {"slices", "backends/slices.c", NULL, CPU_ONLY, MIXED},
    {"updates", "backends/field_updates.c", NULL, CPU_ONLY, MIXED},
    {"boids", "backends/boids.c", NULL, LARGE, GW_REQUEST_BOIDS},
    {"boids", NULL, test_boid_rules, LARGE, GW_REQUEST_BOIDS},
    {"boids", "backends/boid_cases.c", NULL, LARGE, GW_REQUEST_BOIDS},
    {"boids", "backends/boid_cap.c", NULL, LARGE, GW_REQUEST_BOIDS},
    {"boids", "backends/boid_extremes.c", NULL, LARGE, GW_REQUEST_BOIDS},
    {"boids", "backends/boid_behaviour.c", NULL, LARGE, GW_REQUEST_BOIDS},
    {"boids", "backends/boid_turns.c", NULL, LARGE, GW_REQUEST_BOIDS},
    {"boids", "backends/boid_solids.c", NULL, LARGE, GW_REQUEST_BOIDS},
    {"fixed", "backends/fixed_point.c", NULL, LARGE, MIXED},
    {"neighbours", "backends/neighbours.c", NULL, CPU_ONLY, MIXED},
    {"reckon", "backends/reckon.c", NULL, LARGE, GW_REQUEST_RECKON},
    {"reckon", "backends/reckon_cases.c", NULL, LARGE, GW_REQUEST_RECKON},
    {"reckon", "backends/reckon_bits.c", NULL, LARGE, GW_REQUEST_RECKON},
    {"kalman", "backends/kalman_cases.c", NULL, LARGE, GW_REQUEST_KALMAN},
    {"kalman", "backends/kalman.c", NULL, LARGE, GW_REQUEST_KALMAN},
    {"kalman", "backends/kalman_failures.c", NULL, LARGE, GW_REQUEST_KALMAN},
    {"kalman", "backends/kalman_parts.c", NULL, LARGE, GW_REQUEST_KALMAN},
    {"kalman", "backends/kalman_uses.c", NULL, LARGE, GW_REQUEST_KALMAN},
    {"kalman", "backends/kalman_tracks.c", NULL, LARGE, GW_REQUEST_KALMAN},
    {"avoid", "backends/avoid.c", NULL, LARGE, GW_REQUEST_AVOID},
    {"attitude", NULL, test_attitude, LARGE, MIXED},
    {"determinism", NULL, test_determinism, LARGE, MIXED},
    {"scenario", "backends/scenario.c", NULL, LARGE, MIXED},
    {"card", NULL, test_card, LARGE, MIXED},
    {"later", NULL, test_resident, ANY_SIZE, MIXED},
    {"later", "backends/map_copies.c", NULL, ANY_SIZE, MIXED},
};

typedef struct options {
    const char *only, *except, *test;
    uint64_t threads, rounds, thin;
    uint32_t jobs;
    bool small, required, refusals;
} options;

#define SETS(member) OPTION_SETS(options, member)

static const option option_table[] = {
    {"threads", "N", "for the backend", SETS(threads), .max = GW_MAX_THREADS},
    {"jobs", "threads|reverse", "give it a job system of the suite's own", SETS(jobs),
     .choices = (const option_choice[]){{"threads", 1}, {"reverse", 2}, {0}}},
    {"only", "GROUP", "run one group", SETS(only)},
    {"except", "GROUP,GROUP", "leave these groups out", SETS(except)},
    {"test", "PATTERN", "run the tests whose names match", SETS(test)},
    {"rounds", "N", "of random searches", SETS(rounds), .min = 1, .max = UINT32_MAX},
    {"thin", "N", "shorten the longest runs of calls", SETS(thin), .min = 1, .max = UINT32_MAX},
    {"small", NULL, "run only the groups tour and later, on tiny inputs", SETS(small)},
    {"required", NULL, "an absent backend fails, and is not skipped", SETS(required)},
    {"refusals", NULL, "leave out what an OpenCL device is unfit for, and then exit with 3",
     SETS(refusals)},
    {0}};

static options read_options(int argc, char **argv)
{
    static const usage about = {
        "test_conformance", "Runs the conformance suite.\n", {"BACKEND"}, .shows_defaults = true};
    options asked = {.rounds = trial_rounds, .thin = suite_thinning};
    subject.backend =
        options_parse(&about, (option_group[]){{option_table, &asked}, {0}}, argc, argv)[0];
    subject.threads = (uint32_t)asked.threads;
    if (asked.jobs)
        subject.run_jobs = asked.jobs == 1 ? jobs_on_threads : jobs_in_reverse;
    trial_rounds = (uint32_t)asked.rounds;
    suite_thinning = (uint32_t)asked.thin;
    suite_small = asked.small;
    cmocka_set_test_filter(asked.test);
    return asked;
}

static void print_subject(void)
{
    gw_backend_info info = {.size = sizeof info};
    if (gw_context_served_by(subject.context, &info) == GW_OK)
        (void)printf("subject: %s on %s\n", info.name, info.device);
}

static bool is_wanted(const options *asked, const char *group)
{
    for (const char *rest = asked->except; rest && *rest;) {
        const size_t length = strcspn(rest, ",");
        if (length == strlen(group) && strncmp(rest, group, length) == 0)
            return false;
        rest += length + (rest[length] == ',');
    }
    return !asked->only || strcmp(asked->only, group) == 0;
}

static int run_groups(const options *asked)
{
    print_subject();
    const reach least = suite_small ? ANY_SIZE : subject.service->device ? LARGE : CPU_ONLY;
    int ran = 0;
    int failed = 0;
    for (size_t i = 0; i < COUNT_OF(groups); i++) {
        const bool served =
            groups[i].kind == MIXED || service_takes(subject.service, groups[i].kind);
        if (served && groups[i].reach >= least && is_wanted(asked, groups[i].name)) {
            failed += groups[i].file ? run_listed(groups[i].file, NULL, NULL) : groups[i].run();
            ran++;
        }
    }
    if (ran == 0)
        (void)fprintf(stderr, "this run has none of the groups asked for\n");
    return ran > 0 && failed == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}

/* Warming up fails if a program does not build, and passes over those that the device is unfit for.
 */
static int run_unrefused_groups(const options *asked)
{
    if (gw_context_warm_up(subject.context, GW_KERNEL_BIT(GW_KERNELS) - 1) != GW_OK) {
        (void)fprintf(stderr, "%s\n", gw_context_message(subject.context));
        return EXIT_FAILURE;
    }
    const bool refused = service_learn_refusals();
    const int result = subject.service->requests ? run_groups(asked) : EXIT_SUCCESS;
    if (result != EXIT_SUCCESS || !refused)
        return result;
    (void)printf("nothing failed, but the device refused some work, which the CPU does instead\n");
    return EXIT_REFUSED;
}

int main(int argc, char **argv)
{
    const options asked = read_options(argc, argv);
    set_environment("GODWIT_BACKEND", NULL);

    const char *xrt = getenv("GODWIT_REQUIRE_XRT");
    const bool required =
        asked.required || (strcmp(subject.backend, "fpga") == 0 && xrt && strcmp(xrt, "1") == 0);

    subject.backend = own_server_offer(subject.backend);
    gw_message error = {{0}};
    const gw_status status =
        simcard_offer(subject.backend, &error) ? runner_open(&subject, &error) : GW_BACKEND_ABSENT;
    if (status == GW_BACKEND_ABSENT && !required) {
        (void)printf("skipped: %s\n", error.text);
        return EXIT_SKIPPED;
    }
    int result = EXIT_FAILURE;
    if (status == GW_OK && runner_open(&scalar, &error) == GW_OK)
        result = asked.refusals ? run_unrefused_groups(&asked) : run_groups(&asked);
    else
        (void)fprintf(stderr, "%s\n", error.text);
    runner_close(&scalar);
    runner_close(&subject);
    own_server_stop();
    return result;
}
