#include "common/file.h"
#include "reading.h"

#include <fenv.h>
#include <stdlib.h>
#include <string.h>
#if defined(__x86_64__)
#include <xmmintrin.h>
#endif

static const char arcs[] = "c three\np sp 3 4\na 1 2 4294967295\na 3 3 0\na 1 2 10\na 2 1 7\n";
static const char places[] = "p aux sp co 3\nv 2 -73530768 41085396\nv 1 0 -1.5\nv 3 2e3 7\n";

READER_TEST(graphs_as_people_save_them_read_the_same)
{
    static const gw_edge expected[] = {
        {0, 1, UINT32_MAX, 0}, {2, 2, 0, 0}, {0, 1, 10, 0}, {1, 0, 7, 0}};
    static const char *const texts[] = {
        arcs, "\xEF\xBB\xBFp sp 3 4\r\n\r\na 1 2 4294967295\r\na 3 3 0\r\na 1 2 10\r\na 2 1 7",
        "C\rP SP 3 4\r A\t1\t2\t4294967295\t\rc-----\rA 3 3 0\rA  1  2  010\rA 2 1 7\rc end\r",
        "\"c\" \"caf\xC3\xA9\"\n\"p sp 3 4\"\n\"a\" \"1\" \"2\" \"4294967295\"\n"
        "a 3 3 0\na 1 2 10\na 2 1 7\n\n"};
    reader *with = *state;
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        assert_reads(with, read_graph, texts[i]);
        assert_int_equal(with->grid.kind, GW_MAP_GRAPH);
        assert_int_equal(with->grid.nodes, 3);
        assert_int_equal(with->grid.edge_count, COUNT_OF(expected));
        assert_memory_equal(with->grid.edges, expected, sizeof expected);
        assert_null(with->grid.positions);
    }
    assert_reads(with, read_graph, "p sp 1 0");
    assert_int_equal(with->grid.edge_count, 0);
}

READER_TEST(coordinates_as_people_save_them_read_the_same)
{
    static const float expected[] = {0, -1.5F, 0, -73530768.0F, 41085396.0F, 0, 2000, 7, 0};
    static const char *const texts[] = {
        places, "c x y\r\nP AUX SP CO 3\r\nV\t1\t0\t\"-1,5\"\r\nV 2 -73530768 41085396\r\n"
                "V 3 2000,000 7"};
    reader *with = *state;
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        assert_reads(with, read_coordinates, texts[i]);
        assert_memory_equal(with->grid.positions, expected, sizeof expected);
    }
}

#if defined(FE_UPWARD)
/* Floats from 2^26 are 8 apart, and 0.7 is just above one. */
READER_TEST(coordinates_round_to_nearest_whatever_the_host_has_set)
{
    static const char text[] = "p aux sp co 3\nv 1 73530769 -73530775\nv 2 0.7 -0.1\nv 3 0 0\n";
    static const float expected[] = {
        73530768.0F, -73530776.0F, 0, 0x1.666666p-1F, -0x1.99999ap-4F, 0, 0, 0, 0};
    reader *with = *state;
    fesetround(FE_UPWARD);
    const gw_status status = read_coordinates(with, text, strlen(text));
    fesetround(FE_TONEAREST);
    assert_ok(status);
    assert_memory_equal(with->grid.positions, expected, sizeof expected);
}
#endif

#if defined(__x86_64__)
READER_TEST(numbers_out_of_range_spring_none_of_the_hosts_traps)
{
    static const char text[] = "p aux sp co 3\nv 1 1e-60 1e-330\nv 2 1e309 0\nv 3 0 0\n";
    const unsigned host = _mm_getcsr();
    _mm_setcsr(host & ~(unsigned)(_MM_MASK_OVERFLOW | _MM_MASK_UNDERFLOW));
    const gw_status graph = read_coordinates(*state, text, strlen(text));
    static const char rows[] = "version 1\n0 a.map 4 4 0 0 1 1 1e309\n";
    const gw_status scenario = read_scenario(*state, rows, strlen(rows));
    _mm_setcsr(host);
    assert_status(graph, GW_BAD_FORMAT);
    assert_status(scenario, GW_BAD_FORMAT);
}
#endif

READER_TEST(damage_to_a_graph_is_named_with_its_place)
{
    static const refusal cases[] = {
        {"", GW_BAD_FORMAT, "empty"},
        {"c nothing\n", GW_BAD_FORMAT, "ends with no line \"p sp NODES ARCS\""},
        {"a 1 2 3\n", GW_BAD_FORMAT, "line 1, column 1: expected \"p sp NODES ARCS\""},
        {"p max 2 1\n", GW_BAD_FORMAT, "found \"p max 2 1\""},
        {"p aux sp co 3\n", GW_BAD_FORMAT, "found \"p aux sp co 3\""},
        {"p;sp;2;0\n", GW_BAD_FORMAT, "spaces or tabs"},
        {"p sp 0 0\n", GW_BAD_FORMAT, "column 6: the number of nodes"},
        {"p sp 2\n", GW_BAD_FORMAT, "the number of arcs is missing"},
        {"p sp 2 0 0\n", GW_BAD_FORMAT, "column 10: expected the end of the line"},
        {"p sp 2 1\np sp 2 1\n", GW_BAD_FORMAT, "line 2, column 1: expected \"a FROM TO COST\""},
        {"p sp 2 1\na 0 1 1\n", GW_BAD_FORMAT, "first node must be a whole number from 1 to 2"},
        {"p sp 2 1\na 1 3 1\n", GW_BAD_FORMAT, "line 2, column 5: the arc's second node"},
        {"p sp 2 1\na 1 2 -1\n", GW_BAD_FORMAT, "cost must be a whole number"},
        {"p sp 2 1\na 1 2 1.5\n", GW_BAD_FORMAT, "cost must be a whole number"},
        {"p sp 2 1\na 1 2 1 000\n", GW_BAD_FORMAT, "expected the end of the line"},
        {"p sp 2 1\na 1 2 1\na 2 1 1\n", GW_BAD_FORMAT, "arcs as 1, but \"a 2 1 1\" follows"},
        {"p sp 33554432 268435456\na 1 2 1\n", GW_BAD_FORMAT, "after 1 of its 268435456 arcs"},
        {"p sp 33554433 0\n", GW_LIMIT_EXCEEDED, "to 33554432"},
        {"p sp 2 268435457\n", GW_LIMIT_EXCEEDED, "to 268435456"},
        {"p sp 2 1\na 1 2 4294967296\n", GW_LIMIT_EXCEEDED, "to 4294967295"}};
    assert_refusals(*state, read_graph, cases, COUNT_OF(cases));
}

#define TWO_PLACES "p aux sp co 3\nv 1 0 0\nv 2 0 0\n"

READER_TEST(damage_to_coordinates_is_named_with_its_place)
{
    static const refusal cases[] = {
        {"", GW_BAD_FORMAT, "coordinates: line 1, column 1: the text is empty"},
        {arcs, GW_BAD_FORMAT, "coordinates: line 2, column 1: expected \"p aux sp co NODES\""},
        {"p aux sp co 4\n", GW_BAD_FORMAT, "for 4 nodes, but the graph has 3"},
        {TWO_PLACES, GW_BAD_FORMAT, "after 2 of its 3 nodes"},
        {TWO_PLACES "v 1 5 5\n", GW_BAD_FORMAT, "line 4, column 3: node 1 is listed twice"},
        {TWO_PLACES "v 4 5 5\n", GW_BAD_FORMAT, "from 1 to 3"},
        {TWO_PLACES "v 3 5\n", GW_BAD_FORMAT, "y is missing"},
        {TWO_PLACES "v 3 5 5 5\n", GW_BAD_FORMAT, "expected the end of the line"},
        {TWO_PLACES "v 3 nan 5\n", GW_BAD_FORMAT, "not \"nan\""},
        {TWO_PLACES "v 3 - 5\n", GW_BAD_FORMAT, "not \"-\""},
        {TWO_PLACES "v 3 \"1 000\" 5\n", GW_BAD_FORMAT, "not \"1 000\""},
        {TWO_PLACES "v 3 -1e39 5\n", GW_BAD_FORMAT, "fits a float"},
        {TWO_PLACES "v 3 -1,234 5\n", GW_BAD_FORMAT, "decimals or thousands"},
        {TWO_PLACES "v 3 5 5\nv 3 5 5\n", GW_BAD_FORMAT, "line 5, column 1: the \"p\" line"}};
    assert_refusals(*state, read_coordinates, cases, COUNT_OF(cases));
}

/* Both samples end in one digit and a line end. A cut within a last number could not be seen. */
READER_TEST(every_truncation_is_refused)
{
    for (size_t size = 0; size + 1 < strlen(arcs); size++)
        assert_status(read_graph(*state, arcs, size), GW_BAD_FORMAT);
    for (size_t size = 0; size + 1 < strlen(places); size++)
        assert_status(read_coordinates(*state, places, size), GW_BAD_FORMAT);
}

READER_TEST(any_damaged_byte_is_survived)
{
    assert_survives_damage(*state, read_graph, arcs);
    assert_survives_damage(*state, read_coordinates, places);
}

READER_TEST(a_refused_allocation_is_survived)
{
    reader *with = *state;
    with->refused_call = 1;
    assert_status(read_graph(with, arcs, strlen(arcs)), GW_OUT_OF_MEMORY);
    with->refused_call = 0;
    assert_reads(with, read_graph, arcs);
}

READER_TEST(bad_arguments_are_refused)
{
    gw_context *context = ((reader *)*state)->context;
    const size_t size = strlen(arcs);
    gw_map *map = NULL;
    assert_status(gw_dimacs_read_graph(NULL, arcs, size, NULL, 0, &map), GW_INVALID_ARGUMENT);
    assert_status(gw_dimacs_read_graph(context, NULL, size, NULL, 0, &map), GW_INVALID_ARGUMENT);
    assert_status(gw_dimacs_read_graph(context, arcs, size, NULL, 9, &map), GW_INVALID_ARGUMENT);
    assert_status(gw_dimacs_read_graph(context, arcs, size, NULL, 0, NULL), GW_INVALID_ARGUMENT);
    assert_status(gw_dimacs_read_graph(context, arcs, SIZE_MAX, NULL, 0, &map), GW_LIMIT_EXCEEDED);
    assert_status(gw_dimacs_read_graph(context, arcs, size, places, SIZE_MAX, &map),
                  GW_LIMIT_EXCEEDED);
    assert_null(map);
}

/* The sums were taken from the file with awk. */
READER_TEST(the_roads_of_rome_are_read_whole)
{
    reader *with = *state;
    char error[256];
    size_t size = 0;
    char *text = file_read(data_path("dimacs/rome99.gr"), &size, error, sizeof error);
    require(text, "%s", error);
    assert_reads(with, read_graph, text);
    free(text);
    uint64_t from = 0;
    uint64_t to = 0;
    uint64_t cost = 0;
    for (size_t i = 0; i < with->grid.edge_count; i++) {
        from += with->grid.edges[i].from + 1;
        to += with->grid.edges[i].to + 1;
        cost += with->grid.edges[i].cost;
    }
    assert_int_equal(with->grid.nodes, 3353);
    assert_int_equal(with->grid.edge_count, 8870);
    assert_int_equal(from, 14811875);
    assert_int_equal(to, 14812584);
    assert_int_equal(cost, 4721692);
}
