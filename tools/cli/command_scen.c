#include "cli/commands.h"
#include "cli/io.h"
#include "cli/mesh_job.h"
#include "cli/places.h"
#include "cli/searcher.h"
#include "common/graph_check.h"
#include "common/path_check.h"
#include "godwit/movingai.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The queries of `godwit scen`, and what is expected of each, whichever file they came from. */

typedef struct scenario_query {
    uint32_t line;
    uint32_t start, goal;
    bool may_be_pathless;
    double listed;       /* the file's own cost, for messages */
    double least, most;  /* what a path may cost */
    double likely_nodes; /* room for the path; one that needs more is searched for twice */
} scenario_query;

typedef struct scenario {
    const char *path;
    scenario_query *queries; /* the caller frees them, also after a failure */
    size_t count;
    const char *caveat; /* why the costs cannot be checked exactly, or NULL */
} scenario;

/* `godwit scen` on a grid: a Moving AI scenario. */

/* Published lengths are rounded to 2 decimals or to 6 significant digits. */
static double tolerance(double listed)
{
    return listed < 1e4 ? 0.006 : 6e-6 * listed;
}

static bool is_weighted(const searcher *search)
{
    const uint32_t *costs = search->rules.costs ? search->rules.costs : search->info.costs;
    for (size_t terrain = 0; terrain < GW_TERRAINS; terrain++)
        if (costs[terrain] > 1)
            return true;
    return false;
}

/* A scenario has no negative numbers, so it counts from the map's origin. */
static uint32_t node_at(const searcher *search, uint32_t x, uint32_t y)
{
    const cell_frame frame = places_frame(&search->info);
    return cell_frame_node(&frame, (cell_xy){frame.box.x + x, frame.box.y + y});
}

/* Lengths are listed for 8 directions with no corner cut. With 4, each diagonal step can become two
 * straight ones, but through a cell that on a weighted map may cost anything. Cutting corners can
 * only shorten a path, or open one. Between hexagons the lengths say nothing. */
static scenario_query to_query(const searcher *search, const gw_scenario_row *row, bool weighted)
{
    const bool pathless =
        row->length == 0 && (row->start_x != row->goal_x || row->start_y != row->goal_y);
    /* A step costs 1 or more, and 4 directions take at most 1.42 times the length of 8. */
    const double likely_nodes = 1.5 * row->length + 2;
    scenario_query query = {.line = row->line,
                            .start = node_at(search, row->start_x, row->start_y),
                            .goal = node_at(search, row->goal_x, row->goal_y),
                            .listed = row->length,
                            .least = row->length - tolerance(row->length),
                            .most = row->length + tolerance(row->length),
                            .may_be_pathless = row->length == 0,
                            .likely_nodes = likely_nodes};
    if (search->info.kind == GW_MAP_HEX) {
        query.least = 0;
        query.most = HUGE_VAL;
        query.may_be_pathless = true;
    } else if (search->rules.moves == GW_MOVES_4) {
        query.most = weighted && row->length > 0 ? HUGE_VAL : query.most * sqrt(2.0);
    } else if (search->rules.moves != GW_MOVES_8) {
        query.least = 0;
        query.most = pathless ? HUGE_VAL : query.most;
    }
    return query;
}

static bool convert_rows(const searcher *search, const gw_scenario_row *rows, scenario *scen)
{
    const gw_map_info *grid = &search->info;
    const cell_box box = places_frame(grid).box;
    const bool weighted = is_weighted(search);
    for (size_t i = 0; i < scen->count; i++) {
        const gw_scenario_row *row = &rows[i];
        if (row->width != box.width || row->height != box.height)
            return FAIL("%s: line %" PRIu32 ": the query is for a map %" PRIu32 " wide and %" PRIu32
                        " high, but this one is %" PRId64 " wide and %" PRId64 " high",
                        scen->path, row->line, row->width, row->height, box.width, box.height);
        scen->queries[i] = to_query(search, row, weighted);
    }
    if (grid->kind == GW_MAP_HEX)
        scen->caveat = "the listed lengths are for square cells, so the paths were only walked";
    else if (search->rules.moves != GW_MOVES_8)
        scen->caveat = "the listed lengths are for --moves=8, so they served only as bounds";
    return true;
}

static bool read_rows(gw_context *context, const char *text, size_t size, gw_scenario_row *rows,
                      scenario *scen)
{
    return call_ok(context, scen->path,
                   gw_movingai_read_scenario(context, text, size, rows, sizeof *rows,
                                             rows ? scen->count : 0, &scen->count));
}

/* These fill a scenario whose `path` is set, or report why not. A NUL follows the text. */
static bool parse_for_grid(const searcher *search, const char *text, size_t size, scenario *scen)
{
    if (!read_rows(search->context, text, size, NULL, scen))
        return false;
    gw_scenario_row *rows = allocate(scen->count, sizeof *rows, "the scenario");
    scen->queries = allocate(scen->count, sizeof *scen->queries, "the scenario");
    const bool parsed = rows && scen->queries &&
                        read_rows(search->context, text, size, rows, scen) &&
                        convert_rows(search, rows, scen);
    free(rows);
    return parsed;
}

/* `godwit scen` on a graph: the DIMACS Challenge's point-to-point file. That is "p aux sp p2p N"
 * and then N lines "q FROM TO", to which a cost or "none" may be added. */

#define BLANKS " \t\""

enum {
    LIKELY_NODES = 8192 /* a path across a continent's roads has a few thousand */
};

typedef struct cursor {
    const char *at;
    const char *end;
    uint32_t line;
} cursor;

static void skip_blanks(cursor *text)
{
    text->at += strspn(text->at, BLANKS);
}

static bool at_line_end(const cursor *text)
{
    return text->at == text->end || *text->at == '\r' || *text->at == '\n';
}

/* From the beginning or the end of a line, moves to the next that is neither blank nor a comment.
 */
static bool next_statement(cursor *text)
{
    for (;;) {
        skip_blanks(text);
        if (*text->at == 'c' || *text->at == 'C')
            text->at += strcspn(text->at, "\r\n");
        if (text->at == text->end || !at_line_end(text))
            return text->at != text->end;
        text->at += strncmp(text->at, "\r\n", 2) == 0 ? 2 : 1;
        text->line++;
    }
}

/* Moves on to `end` and past the blanks there, if a field may end there. */
static bool end_field(cursor *text, const char *end)
{
    if (!strchr(BLANKS "\r\n", *end))
        return false;
    text->at = end;
    skip_blanks(text);
    return true;
}

static bool take_word(cursor *text, const char *word)
{
    const char *at = text->at;
    for (; *word; word++, at++)
        if (tolower((unsigned char)*at) != *word)
            return false;
    return end_field(text, at);
}

static bool take_whole(cursor *text, uint64_t max, uint64_t *number)
{
    const char *at = text->at;
    return take_number(&at, max, number) && end_field(text, at);
}

static bool take_node(cursor *text, uint32_t nodes, uint32_t *node)
{
    uint64_t number = 0;
    if (!take_whole(text, nodes, &number) || number == 0)
        return false;
    *node = (uint32_t)number - 1;
    return true;
}

static bool take_expectation(cursor *text, scenario *scen, scenario_query *query)
{
    uint64_t cost = 0;
    if (at_line_end(text)) {
        query->most = HUGE_VAL;
        query->may_be_pathless = true;
        scen->caveat = "where a query lists no cost, its path was only walked";
    } else if (take_word(text, "none")) {
        query->most = -1;
        query->may_be_pathless = true;
    } else if (take_whole(text, UINT64_MAX, &cost)) {
        query->listed = query->least = query->most = (double)cost;
    }
    return at_line_end(text);
}

static bool parse_queries(cursor *text, uint32_t nodes, scenario *scen)
{
    for (size_t i = 0; i < scen->count; i++) {
        if (!next_statement(text))
            return FAIL("%s: the text ends after %" PRIu64 " of its %" PRIu64 " queries",
                        scen->path, (uint64_t)i, (uint64_t)scen->count);
        scenario_query *query = &scen->queries[i];
        *query = (scenario_query){.line = text->line, .likely_nodes = LIKELY_NODES};
        if (!take_word(text, "q") || !take_node(text, nodes, &query->start) ||
            !take_node(text, nodes, &query->goal) || !take_expectation(text, scen, query))
            return FAIL("%s: line %" PRIu32 ": expected \"q FROM TO\" with nodes from 1 to %" PRIu32
                        ", and then perhaps a whole cost or \"none\"",
                        scen->path, text->line, nodes);
    }
    return !next_statement(text) ||
           FAIL("%s: line %" PRIu32 ": there is more here than the \"p\" line's number of queries",
                scen->path, text->line);
}

static bool parse_for_graph(const searcher *search, const char *text, size_t size, scenario *scen)
{
    cursor lines = {text + (strncmp(text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0), text + size, 1};
    uint64_t count = 0;
    if (!next_statement(&lines) || !take_word(&lines, "p") || !take_word(&lines, "aux") ||
        !take_word(&lines, "sp") || !take_word(&lines, "p2p") ||
        !take_whole(&lines, UINT32_MAX, &count) || !at_line_end(&lines))
        return FAIL("%s: line %" PRIu32 ": a graph's queries begin with \"p aux sp p2p COUNT\"",
                    scen->path, lines.line);
    scen->count = (size_t)count;
    /* A query takes 5 bytes or more, so a count that the text cannot hold claims no memory. */
    const size_t room = scen->count < size / 5 ? scen->count : size / 5;
    scen->queries = allocate(room + 1, sizeof *scen->queries, "the scenario");
    return scen->queries && parse_queries(&lines, search->info.nodes, scen);
}

/* A batch ends when either runs out, which bounds the memory for a scenario of any size. */
enum {
    BATCH_QUERIES = 4096,
    BATCH_NODES = 1 << 22
};

enum {
    MAP,
    SCEN
};

typedef struct batch {
    gw_path_query queries[BATCH_QUERIES];
    gw_path_result results[BATCH_QUERIES];
    uint32_t nodes[BATCH_NODES];
} batch;

typedef struct trial {
    searcher search;
    scenario scen;
    graph_checker graph;
    size_t blocked;
    size_t mismatches;
} trial;

static bool load_scenario(trial *run)
{
    const bool graph = run->search.info.kind == GW_MAP_GRAPH;
    size_t size = 0;
    char *text = read_input(run->scen.path, &size);
    const bool parsed =
        text && (graph ? parse_for_graph : parse_for_grid)(&run->search, text, size, &run->scen);
    free(text);
    return parsed && (!graph || graph_checker_create(&run->graph, &run->search.info) ||
                      FAIL("out of memory for checking the paths"));
}

static bool is_blocked(const gw_path_result *result)
{
    return result->status == GW_START_BLOCKED || result->status == GW_GOAL_BLOCKED;
}

static bool walks(const trial *run, const gw_path_query *query, const gw_path_result *result,
                  gw_message *why)
{
    const searcher *search = &run->search;
    if (search->info.kind == GW_MAP_GRAPH)
        return graph_check(&run->graph, query, result, why->text, sizeof why->text);
    return path_check(search->map, &search->rules, query, result, why->text, sizeof why->text);
}

/* Whether an answer fits its row. If not, `why` says how. */
static bool agrees(const trial *run, const scenario_query *row, const gw_path_query *query,
                   const gw_path_result *result, gw_message *why)
{
    if (result->status != GW_OK) {
        snprintf(why->text, sizeof why->text, "%s, but the listed length is %.6f",
                 gw_status_text(result->status), row->listed);
        return is_blocked(result) || (result->status == GW_NO_PATH && row->may_be_pathless);
    }
    if (!walks(run, query, result, why))
        return false;
    if (result->length >= row->least && result->length <= row->most)
        return true;
    if (row->most < 0)
        snprintf(why->text, sizeof why->text, "the cost is %.6f, but no path is listed",
                 result->length);
    else
        snprintf(why->text, sizeof why->text, "the cost is %.6f, but the listed length is %.6f",
                 result->length, row->listed);
    return false;
}

static void record(trial *run, const scenario_query *row, const gw_path_query *query,
                   const gw_path_result *result)
{
    if (result->status == GW_OK)
        printf("%.6f\n", result->length);
    else
        puts("none");
    run->blocked += is_blocked(result);
    gw_message why;
    if (!agrees(run, row, query, result, &why)) {
        report("%s: line %" PRIu32 ": %s", run->scen.path, row->line, why.text);
        run->mismatches++;
    }
}

/* The path outgrew its buffer, so the query runs again alone. */
static bool retry_and_record(trial *run, const scenario_query *row, gw_path_query query,
                             gw_path_result result)
{
    query.capacity = result.count;
    query.nodes = allocate(query.capacity, sizeof *query.nodes, "the path");
    const bool ran = query.nodes && searcher_find(&run->search, &query, &result, 1);
    if (ran)
        record(run, row, &query, &result);
    free(query.nodes);
    return ran;
}

/* Takes as many of `count` rows as fit, and at least one. Returns how many. */
static size_t fill_batch(const searcher *search, const scenario_query *rows, size_t count,
                         batch *work)
{
    const double most = fmin(search->info.nodes, BATCH_NODES);
    size_t used = 0;
    size_t taken = 0;
    for (; taken < count && taken < BATCH_QUERIES; taken++) {
        const scenario_query *row = &rows[taken];
        const size_t capacity = (size_t)fmin(row->likely_nodes, most);
        if (capacity > BATCH_NODES - used)
            break;
        work->queries[taken] = (gw_path_query){.start = row->start,
                                               .goal = row->goal,
                                               .nodes = work->nodes + used,
                                               .capacity = capacity};
        used += capacity;
    }
    return taken;
}

static bool run_batches(trial *run, batch *work)
{
    for (size_t done = 0; done < run->scen.count;) {
        const scenario_query *rows = run->scen.queries + done;
        const size_t count = fill_batch(&run->search, rows, run->scen.count - done, work);
        if (!searcher_find(&run->search, work->queries, work->results, count))
            return false;
        for (size_t i = 0; i < count; i++) {
            if (work->results[i].status != GW_BUFFER_TOO_SMALL)
                record(run, &rows[i], &work->queries[i], &work->results[i]);
            else if (!retry_and_record(run, &rows[i], work->queries[i], work->results[i]))
                return false;
        }
        done += count;
    }
    return true;
}

static int summarise(const trial *run)
{
    searcher_report_work(&run->search);
    if (run->scen.caveat)
        report("%s", run->scen.caveat);
    if (run->blocked > 0)
        report("queries that start or end on a wall, which is no mismatch: %" PRIu64,
               (uint64_t)run->blocked);
    return searcher_summarise(&run->search, run->scen.count, run->mismatches);
}

static const usage about = {
    .program = "godwit scen",
    .description =
        "Runs the queries of a scenario on its map, and prints a line for each: its cost, or\n"
        "\"none\". Its cost is compared with the listed length and, but on a mesh, the path is\n"
        "walked step by step. It exits with 1 if there is a mismatch.\n\n"
        "SCEN is a Moving AI scenario for a grid or a mesh, and a DIMACS .p2p file for a graph.\n",
    .operands = {"MAP", "SCEN"}};

static int run_scen(int argc, char **argv)
{
    map_options map = {.moves = MOVES_OF_MAP};
    backend_options backend = {0};
    const option_group groups[] = {{map_option_table, &map},
                                   {tiled_option_table, &map.tiled},
                                   {search_option_table, &map},
                                   {backend_option_table, &backend},
                                   {0}};
    const char *const *operands = options_parse(&about, groups, argc, argv);

    trial run = {.scen = {.path = operands[SCEN]}};
    if (!searcher_open(&run.search, &backend, &map, operands[MAP]))
        return EXIT_TROUBLE;
    if (run.search.info.kind == GW_MAP_MESH) {
        const int exit_code = mesh_scen(&run.search, operands[SCEN]);
        searcher_close(&run.search);
        return exit_code;
    }
    batch *work = allocate(1, sizeof *work, "a batch of paths");
    const bool ran = work &&
                     (!run.search.info.link_count ||
                      FAIL("a scenario's lengths take no links, and this grid has some")) &&
                     load_scenario(&run) && run_batches(&run, work);
    const int exit_code = ran ? summarise(&run) : EXIT_TROUBLE;
    free(work);
    free(run.scen.queries);
    graph_checker_destroy(&run.graph);
    searcher_close(&run.search);
    return exit_code;
}

const command scen_command = {"scen", "run and check every query of a scenario", run_scen};
