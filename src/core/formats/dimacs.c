/* The `.gr` and `.co` files of the 9th DIMACS Implementation Challenge (shortest paths). Both have
 * a problem line, "p ...", that says how many records follow. A record is a line that begins with
 * its kind, and lines that begin with "c" are comments. */
#include "godwit/dimacs.h"

#include "core/base/float_mode.h"
#include "core/formats/text.h"
#include "core/map/map.h"
#include "core/runtime/context.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>

/* The most bytes in either file. */
#define GW_DIMACS_MAX_BYTES ((size_t)1 << 30)

/* A `.gr` file that is known to be sound. */
typedef struct graph_file {
    uint32_t nodes;
    uint32_t arcs;
    gw_text body; /* stands before the first arc */
} graph_file;

typedef struct file_kind {
    const char *problem[5]; /* the problem line's fixed words; NULL ends them */
    const char *problem_layout;
    const char *record; /* a record's first word */
    const char *record_layout;
    const char *records; /* what they are called */
} file_kind;

static const file_kind arc_file = {{"p", "sp"}, "p sp NODES ARCS", "a", "a FROM TO COST", "arcs"};
static const file_kind position_file = {
    {"p", "aux", "sp", "co"}, "p aux sp co NODES", "v", "v NODE X Y", "nodes"};

static bool next_statement(gw_text *text)
{
    while (gw_text_next_line(text)) {
        const char *first = text->rest.begin;
        first += *first == '"' && gw_span_size(text->rest) > 1;
        if (*first != 'c' && *first != 'C')
            return true;
    }
    return false;
}

static bool take_word(gw_text *text, const char *word)
{
    gw_span field;
    return gw_text_next_field(text, &field) && gw_span_is(field, word);
}

static gw_status unexpected(const gw_text *text, gw_span line, const char *layout)
{
    if (gw_span_size(line) == 0)
        return GW_TEXT_FAIL(text, line.begin, GW_BAD_FORMAT, "the text ends with no line \"%s\"",
                            layout);
    const bool other_separator =
        gw_span_size(line) > 1 && (line.begin[1] == ',' || line.begin[1] == ';');
    return GW_TEXT_FAIL(text, line.begin, GW_BAD_FORMAT, "expected \"%s\", found %s%s", layout,
                        gw_quote(line).text,
                        other_separator ? "; separate the fields with spaces or tabs" : "");
}

/* Leaves the cursor at the problem line's first number. */
static gw_status begin_problem(gw_text *text, const file_kind *kind)
{
    next_statement(text);
    const gw_span line = text->rest;
    for (const char *const *word = kind->problem; *word; word++)
        if (!take_word(text, *word))
            return unexpected(text, line, kind->problem_layout);
    return GW_OK;
}

/* Leaves the cursor at the first number of the next record, when `done` of `count` are read. */
static gw_status begin_record(gw_text *text, const file_kind *kind, uint32_t done, uint32_t count)
{
    if (!next_statement(text))
        return GW_TEXT_FAIL(text, text->rest.begin, GW_BAD_FORMAT,
                            "the text ends after %" PRIu32 " of its %" PRIu32
                            " %s; was it cut short?",
                            done, count, kind->records);
    const gw_span line = text->rest;
    return take_word(text, kind->record) ? GW_OK : unexpected(text, line, kind->record_layout);
}

static gw_status end_of_file(gw_text *text, const file_kind *kind, uint32_t count)
{
    if (next_statement(text))
        return GW_TEXT_FAIL(text, text->rest.begin, GW_BAD_FORMAT,
                            "the \"p\" line gives the number of %s as %" PRIu32
                            ", but %s follows them",
                            kind->records, count, gw_quote(text->rest).text);
    return GW_OK;
}

/* A node outside its own graph is damage, rather than one of our limits. */
static gw_status read_node(gw_text *text, const char *name, uint32_t nodes, uint32_t *node)
{
    if (gw_text_whole(text, name, 1, nodes, node) != GW_OK)
        return GW_BAD_FORMAT;
    --*node;
    return GW_OK;
}

/* With NULL `edges` it only checks. */
static gw_status read_arcs(const graph_file *graph, gw_edge *edges)
{
    gw_text text = graph->body;
    for (uint32_t i = 0; i < graph->arcs; i++) {
        gw_edge edge = {0};
        GW_TRY(begin_record(&text, &arc_file, i, graph->arcs));
        GW_TRY(read_node(&text, "the arc's first node", graph->nodes, &edge.from));
        GW_TRY(read_node(&text, "the arc's second node", graph->nodes, &edge.to));
        GW_TRY(gw_text_whole(&text, "the arc's cost", 0, UINT32_MAX, &edge.cost));
        GW_TRY(gw_text_end_of_line(&text));
        if (edges)
            edges[i] = edge;
    }
    return end_of_file(&text, &arc_file, graph->arcs);
}

/* Checks a whole `.gr` file, so that nothing is allocated on the word of its header alone. */
static gw_status check_graph(gw_text text, graph_file *graph)
{
    GW_TRY(begin_problem(&text, &arc_file));
    GW_TRY(gw_text_whole(&text, "the number of nodes", 1, GW_MAX_GRAPH_NODES, &graph->nodes));
    GW_TRY(gw_text_whole(&text, "the number of arcs", 0, GW_MAX_GRAPH_EDGES, &graph->arcs));
    GW_TRY(gw_text_end_of_line(&text));
    graph->body = text;
    return read_arcs(graph, NULL);
}

/* The Challenge's coordinates are whole numbers, but a level editor's seldom are. */
static gw_status read_coordinate(gw_text *text, const char *name, gw_commas *commas, float *value)
{
    gw_span field;
    GW_TRY(gw_text_field(text, name, &field));
    const bool negative = gw_span_size(field) > 0 && *field.begin == '-';
    gw_text digits = *text;
    digits.rest = (gw_span){field.begin + negative, field.end};
    double size = 0;
    if (gw_text_decimal(&digits, name, commas, &size) != GW_OK || gw_span_size(digits.rest) > 0 ||
        size > (double)FLT_MAX)
        return GW_TEXT_FAIL(text, field.begin, GW_BAD_FORMAT,
                            "%s must be a number that fits a float, such as -1234.5, not %s", name,
                            gw_quote(field).text);
    *value = (float)(negative ? -size : size);
    return GW_OK;
}

static gw_status read_position(gw_text *text, uint32_t nodes, gw_commas *commas, float *positions)
{
    const char *at = text->rest.begin;
    uint32_t node = 0;
    GW_TRY(read_node(text, "the node", nodes, &node));
    float *position = &positions[3 * (size_t)node];
    if (!isnan(position[0]))
        return GW_TEXT_FAIL(text, at, GW_BAD_FORMAT, "node %" PRIu32 " is listed twice", node + 1);
    GW_TRY(read_coordinate(text, "the node's x", commas, &position[0]));
    GW_TRY(read_coordinate(text, "the node's y", commas, &position[1]));
    position[2] = 0;
    return gw_text_end_of_line(text);
}

/* Reads a `.co` file into x, y and z (always 0) by node. A failure leaves rubbish there. */
static gw_status parse_positions(gw_text text, uint32_t nodes, float *positions)
{
    GW_TRY(begin_problem(&text, &position_file));
    const char *at = text.rest.begin;
    uint32_t stated = 0;
    GW_TRY(gw_text_whole(&text, "the number of nodes", 1, GW_MAX_GRAPH_NODES, &stated));
    GW_TRY(gw_text_end_of_line(&text));
    if (stated != nodes)
        return GW_TEXT_FAIL(&text, at, GW_BAD_FORMAT,
                            "these are for %" PRIu32 " nodes, but the graph has %" PRIu32, stated,
                            nodes);

    /* NaN marks a node not yet listed. As many records as nodes, with no repeat, leave none. */
    for (size_t node = 0; node < nodes; node++)
        positions[3 * node] = NAN;
    gw_commas commas = {0};
    for (uint32_t i = 0; i < nodes; i++) {
        GW_TRY(begin_record(&text, &position_file, i, nodes));
        GW_TRY(read_position(&text, nodes, &commas, positions));
    }
    GW_TRY(end_of_file(&text, &position_file, nodes));
    return gw_commas_check(&commas);
}

/* Two texts are read, so an error in the second says so. */
static GW_NOINLINE gw_status read_positions(const void *data, size_t size, gw_map *map,
                                            gw_message *why)
{
    gw_message cause;
    gw_text text;
    gw_status status = gw_text_open(&text, data, size, GW_DIMACS_MAX_BYTES, &cause);
    if (status == GW_OK)
        status = parse_positions(text, map->nodes, map->graph.positions);
    return status == GW_OK ? GW_OK : GW_FAIL(why, status, "coordinates: %s", cause.text);
}

static gw_status read_graph(gw_context *context, const void *arcs, size_t arcs_size,
                            const void *coordinates, size_t coordinates_size, gw_map **made)
{
    gw_message *why = &context->message;
    if (!coordinates && coordinates_size > 0)
        return GW_FAIL(why, GW_INVALID_ARGUMENT, "coordinates is NULL, but its size is not 0");
    gw_text text;
    graph_file graph;
    GW_TRY(gw_text_open(&text, arcs, arcs_size, GW_DIMACS_MAX_BYTES, why));
    GW_TRY(check_graph(text, &graph));

    /* Read straight into the map, since a road graph's edges are too many to hold twice. */
    gw_map *map;
    GW_TRY(gw_map_start_graph(&context->allocator, graph.nodes, graph.arcs, coordinates != NULL,
                              &map, why));
    (void)read_arcs(&graph, map->graph.edges); /* which passed when it was checked */
    const gw_float_mode mode = gw_float_mode_enter();
    gw_status status =
        coordinates ? read_positions(coordinates, coordinates_size, map, why) : GW_OK;
    gw_float_mode_leave(mode);
    if (status == GW_OK)
        status = gw_map_finish(map, why);
    if (status == GW_OK)
        *made = map;
    else
        gw_map_free(map);
    return status;
}

gw_status gw_dimacs_read_graph(gw_context *context, const void *arcs, size_t arcs_size,
                               const void *coordinates, size_t coordinates_size, gw_map **map)
{
    GW_TRY(gw_map_begin_making(context, map));
    return gw_call_end(context,
                       read_graph(context, arcs, arcs_size, coordinates, coordinates_size, map));
}
