/* `godwit path`: checks the command line, and hands it to the question that it asks. */
#include "cli/cell_tables.h"
#include "cli/commands.h"
#include "cli/io.h"
#include "cli/mesh_job.h"
#include "cli/places.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAP,
    START,
    GOALS
};

/* Beyond any useful range, and as an integer cost it still fits in 64 bits. */
#define MAX_RANGE UINT64_C(1000000000000000)

static const option_choice outputs[] = {
    {"cells", GW_OUTPUT_CELLS}, {"turns", GW_OUTPUT_TURNS}, {"smooth", GW_OUTPUT_SMOOTH}, {0}};

static const option_choice nearests[] = {
    {"open", NEAREST_OPEN}, {"reachable", NEAREST_REACHABLE}, {0}};

#define SETS(member) OPTION_SETS(path_options, member)

static const option path_option_table[] = {
    {"png", "FILE", "draw the map and the answer", SETS(png)},
    {"output", "cells|turns|smooth", "every cell, the turning points, or waypoints at any angle",
     SETS(output), .choices = outputs},
    {"partial", NULL, "where no goal can be reached, go as near as possible", SETS(partial)},
    {"within", "FACTOR", "search less, for a path up to FACTOR times the least cost", SETS(within),
     .min = 1, .max = GW_MAX_SUBOPTIMALITY},
    {"budget", "N", "give up after expanding N nodes", SETS(budget), .min = 1, .max = UINT64_MAX},
    {"slice", "N", "pause after every N nodes, and report the slices", SETS(slice), .min = 1,
     .max = UINT64_MAX},
    {"range", "COST", "list the nodes within COST of START, or go to a goal among them",
     SETS(range), .max = MAX_RANGE},
    {"field", NULL, "make the distance and flow field to the goals, and follow it", SETS(field)},
    {"csv", "FILE", "write that field", SETS(csv)},
    {"sight", NULL, "say which goals are in a straight line of sight", SETS(sight)},
    {"ray", NULL, "cast a ray at each goal, and say what it hits", SETS(ray)},
    {"view", "RADIUS", "list the cells in view from START", SETS(view), .max = UINT32_MAX},
    {"connected", NULL, "say which goals can be reached", SETS(connected)},
    {"nearest", "open|reachable", "give the nearest such node to each place", SETS(nearest),
     .choices = nearests},
    {"random", "N", "pick N nodes that START can reach, within any --range", SETS(random), .min = 1,
     .max = GW_MAX_BATCH},
    {"seed", "N", "of the first pick (0)", SETS(seed), .max = UINT64_MAX},
    {"validate", NULL, "say whether START GOAL... is a valid path, in the form of --output",
     SETS(validate)},
    {"forbid", "LETTERS", "treat these terrains as walls; on a mesh, areas such as 2,5",
     SETS(forbid)},
    {"agent", "N", "the unit covers N by N cells, to the right and down", SETS(agent), .min = 1,
     .max = GW_MAX_AGENT_SIZE},
    {"layer", "FILE", "add to the cost of some cells: x, y and value per line", SETS(layer)},
    {"layer-weight", "N", "multiply that layer (1)", SETS(layer_weight), .min = 1,
     .max = GW_MAX_LAYER_WEIGHT},
    {"turn-cost", "COST", "what each turn costs", SETS(turn_cost),
     .max = GW_MAX_TURN_COST / GW_COST_STRAIGHT},
    {"fewest-turns", NULL, "of the cheapest paths, take one with the fewest turns",
     SETS(fewest_turns)},
    {0}};

static const char *turn_option(const path_options *options)
{
    return options->turn_cost > 0 ? "--turn-cost" : options->fewest_turns ? "--fewest-turns" : NULL;
}

/* The first option given that only a plain search heeds, or NULL. */
static const char *route_option(const path_options *options)
{
    if (options->output != GW_OUTPUT_CELLS && !options->validate)
        return "--output";
    if (options->partial)
        return "--partial";
    if (options->within > 0)
        return "--within";
    if (options->budget)
        return "--budget";
    return options->slice ? "--slice" : turn_option(options);
}

typedef enum goal_rule {
    GOALS_NEEDED,
    GOALS_OPTIONAL,
    GOALS_REFUSED
} goal_rule;

typedef struct question {
    const char *option; /* NULL for a path */
    int (*answer)(const path_job *job);
    goal_rule goals;
    bool needs_cells;
    bool given;
} question;

static bool choose_question(const path_options *options, question *asked)
{
    const question questions[] = {
        {"--range", path_range, GOALS_OPTIONAL, .given = options->range >= 0 && !options->random},
        {"--field", path_field, .given = options->field},
        {"--sight", path_sight, .needs_cells = true, .given = options->sight},
        {"--ray", path_rays, .needs_cells = true, .given = options->ray},
        {"--view", path_view, GOALS_REFUSED, .needs_cells = true,
         .given = options->view != NO_VIEW},
        {"--connected", path_connected, .given = options->connected},
        {"--nearest", path_nearest,
         options->nearest == NEAREST_OPEN ? GOALS_OPTIONAL : GOALS_NEEDED,
         .given = options->nearest != 0},
        {"--random", path_random, GOALS_REFUSED, .given = options->random != 0},
        {"--validate", path_validate, .given = options->validate}};
    *asked = (question){.answer = path_route};
    for (size_t i = 0; i < sizeof questions / sizeof *questions; i++) {
        if (questions[i].given && asked->option)
            return FAIL("give only one of %s and %s", asked->option, questions[i].option);
        if (questions[i].given)
            *asked = questions[i];
    }
    return true;
}

/* An option that would be ignored is refused instead. */
static bool check_combination(const path_options *options, const question *asked, size_t goal_count)
{
    if (asked->option && route_option(options))
        return FAIL("%s does not go with %s", route_option(options), asked->option);
    if (options->layer && asked->option && !options->field && options->range < 0)
        return FAIL("--layer does not go with %s", asked->option);
    if (options->layer_weight && !options->layer)
        return FAIL("--layer-weight needs --layer");
    if (options->seed && !options->random)
        return FAIL("--seed needs --random");
    if (options->csv && !options->field)
        return FAIL("--csv writes a field, so it needs --field");
    if (options->forbid && strlen(options->forbid) > GW_TERRAINS)
        return FAIL("--forbid takes up to %d letters", GW_TERRAINS);
    if (goal_count == 0 && asked->goals == GOALS_NEEDED)
        return FAIL("GOAL is missing; only --range, --view, --random and --nearest=open need none");
    if (goal_count > 0 && asked->goals == GOALS_REFUSED)
        return FAIL("%s takes no GOAL", asked->option);
    return declare_picture(options->png) && declare_output("--csv", options->csv);
}

static bool check_against_map(const path_options *options, const question *asked,
                              const gw_map_info *map)
{
    if (options->agent > 1 && map->kind != GW_MAP_GRID)
        return FAIL("--agent is for square cells only");
    if (map->cells)
        return true;
    if (options->forbid || asked->needs_cells || options->output == GW_OUTPUT_SMOOTH)
        return FAIL("%s is for grids, and this map is a graph", options->forbid ? "--forbid"
                                                                : asked->needs_cells
                                                                    ? asked->option
                                                                    : "--output=smooth");
    if (options->layer || turn_option(options))
        return FAIL("%s is for grids, and this map is a graph",
                    options->layer ? "--layer" : turn_option(options));
    if (!map->positions &&
        (options->png || options->partial || options->nearest == NEAREST_REACHABLE))
        return FAIL("%s needs to know where the nodes are: read the DIMACS graph with "
                    "--coordinates=FILE",
                    options->png       ? "--png"
                    : options->partial ? "--partial"
                                       : "--nearest=reachable");
    return true;
}

static void set_rules(searcher *search, const path_options *options)
{
    gw_path_options *rules = &search->rules;
    rules->output = options->output;
    rules->agent_size = (uint32_t)options->agent;
    rules->partial = options->partial;
    rules->suboptimality = options->within;
    rules->budget = options->budget;
    rules->turn_cost = (uint32_t)round(options->turn_cost * GW_COST_STRAIGHT);
    rules->fewest_turns = options->fewest_turns;
    rules->layer_weight = (uint32_t)options->layer_weight;
    rules->forbidden = (const uint8_t *)options->forbid;
    rules->forbidden_count = options->forbid ? strlen(options->forbid) : 0;
    for (size_t i = 0; i < rules->forbidden_count; i++)
        if (!searcher_has_terrain(search, rules->forbidden[i]))
            report("--forbid: the map has no \"%c\"", options->forbid[i]);
}

static int ask_mesh(const path_job *job, const question *asked, const char *const *operands)
{
    const path_options *options = job->options;
    const char *refused = asked->option                        ? asked->option
                          : options->output != GW_OUTPUT_CELLS ? "--output"
                          : options->within > 0                ? "--within"
                          : options->agent                     ? "--agent"
                          : options->layer                     ? "--layer"
                          : job->goal_count > 1                ? "a second GOAL"
                                                               : turn_option(options);
    if (!refused)
        return mesh_path(job->search, options, operands[START], operands[GOALS]);
    report("%s is not for meshes", refused);
    return EXIT_TROUBLE;
}

static int ask(path_job *job, const question *asked, const char *const *operands)
{
    const gw_map_info *map = &job->search->info;
    if (map->kind == GW_MAP_MESH)
        return ask_mesh(job, asked, operands);
    if (!check_against_map(job->options, asked, map) ||
        !place_parse(map, "start", operands[START], &job->start))
        return EXIT_TROUBLE;
    for (size_t i = 0; i < job->goal_count; i++)
        if (!place_parse(map, "goal", operands[GOALS + i], &job->goals[i]))
            return EXIT_TROUBLE;
    set_rules(job->search, job->options);
    uint8_t *layer = job->options->layer ? layer_load(map, job->options->layer) : NULL;
    job->search->rules.layer = layer;
    job->search->rules.layer_count = layer ? map->nodes : 0;
    const int exit_code = layer || !job->options->layer ? asked->answer(job) : EXIT_TROUBLE;
    free(layer);
    return exit_code;
}

static const usage about = {
    .program = "godwit path",
    .description =
        "Finds the cheapest path from START to any GOAL. It prints \"cost C\", then a line per\n"
        "node. Where no goal is reached it says why, and exits with 1.\n\n"
        "MAP is a Moving AI or Tiled map, a DIMACS graph, or what \"godwit prepare\" stored.\n"
        "Cells are written X,Y from 0,0 at the top left, or as Tiled shows them, and a graph's\n"
        "nodes as in its file, from 1.\n\n"
        "MAP may also be a .mesh file, or what \"godwit mesh\" stored. Points are then X,Y,Z with\n"
        "Y up, or X,Y on a flat mesh, and there is a line per corner.\n",
    .operands = {"MAP", "START"},
    .more_operands = "GOAL..."};

static int run_path(int argc, char **argv)
{
    path_options options = {.range = -1, .view = NO_VIEW};
    map_options map = {.moves = MOVES_OF_MAP};
    backend_options backend = {0};
    const option_group groups[] = {{path_option_table, &options},    {map_option_table, &map},
                                   {tiled_option_table, &map.tiled}, {search_option_table, &map},
                                   {backend_option_table, &backend}, {0}};
    const char *const *operands = options_parse(&about, groups, argc, argv);

    searcher search;
    path_job job = {.search = &search, .options = &options};
    while (operands[GOALS + job.goal_count])
        job.goal_count++;
    question asked;
    if (!choose_question(&options, &asked) ||
        !check_combination(&options, &asked, job.goal_count) ||
        !searcher_open(&search, &backend, &map, operands[MAP]))
        return EXIT_TROUBLE;
    job.goals = allocate(job.goal_count, sizeof *job.goals, "the goals");
    const int exit_code = job.goals ? ask(&job, &asked, operands) : EXIT_TROUBLE;
    free(job.goals);
    searcher_close(&search);
    return exit_code;
}

const command path_command = {
    "path", "find a path, a range or a field, or what is near or in sight", run_path};
