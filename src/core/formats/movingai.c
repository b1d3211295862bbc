/* The files of the Moving AI grid benchmarks (Sturtevant 2012):
 * - a `.map` file: "type octile", "height H", "width W", "map", then H rows of W letters;
 * - a table of costs for a weighted map: a letter and its cost per line;
 * - a `.scen` file: "version 1", then a query per line. */
#include "godwit/movingai.h"

#include "core/formats/text.h"
#include "core/map/map.h"
#include "core/runtime/context.h"

#include <inttypes.h>

/* Whether a byte may name a terrain. Blanks and quotes may not, since lines lose them. */
static inline bool is_letter(char byte)
{
    return byte > ' ' && byte <= '~' && byte != '"';
}

/* A `.map` file that is known to be sound. */
typedef struct grid_file {
    uint32_t width;
    uint32_t height;
    gw_text rows; /* stands before the first row */
} grid_file;

/* Swamp (S) is ordinary ground, and water (W) cannot be entered, as the published lengths assume.
 */
static const uint32_t usual_costs[GW_TERRAINS] = {['.'] = 1, ['G'] = 1, ['S'] = 1};

/* The usual letters. Weighted maps, whose header is the same, use A to P, and so share two. */
enum {
    PLAIN_ONLY = 1,
    SHARED_G = 2,
    SHARED_O = 4
};
static const uint8_t usual_letters[GW_TERRAINS] = {
    ['.'] = PLAIN_ONLY, ['S'] = PLAIN_ONLY, ['@'] = PLAIN_ONLY, ['T'] = PLAIN_ONLY,
    ['W'] = PLAIN_ONLY, ['G'] = SHARED_G,   ['O'] = SHARED_O};

/* A map or a scenario begins with a keyword and its value. */
typedef struct first_line {
    const char *file, *keyword, *name;
    const char *values[4]; /* the usual spelling and any others; NULL ends them */
    const char *wanted;    /* the usual one, for messages */
    const char *hint;      /* for a reader of the other file that meets this one */
} first_line;

static const first_line map_line = {"map",      "type",       "the type",
                                    {"octile"}, "\"octile\"", "; is this a map?"};
static const first_line scenario_line = {"scenario",          "version", "the version",
                                         {"1", "1.0", "1,0"}, "1",       "; is this a scenario?"};

static gw_status read_first_line(gw_text *text, const first_line *ours, const first_line *other)
{
    gw_span word;
    gw_text_next_line(text);
    const gw_span line = text->rest;
    if (!gw_text_next_field(text, &word) || !gw_span_is(word, ours->keyword))
        return GW_TEXT_FAIL(text, line.begin, GW_BAD_FORMAT, "a %s begins with \"%s %s\", not %s%s",
                            ours->file, ours->keyword, ours->values[0], gw_quote(line).text,
                            gw_span_is(word, other->keyword) ? other->hint : "");
    GW_TRY(gw_text_field(text, ours->name, &word));
    for (const char *const *value = ours->values; *value; value++)
        if (gw_span_is(word, *value))
            return gw_text_end_of_line(text);
    return GW_TEXT_FAIL(text, word.begin, GW_BAD_FORMAT, "%s must be %s, not %s", ours->name,
                        ours->wanted, gw_quote(word).text);
}

/* Reads the height or the width, whichever comes. One that is still 0 has not been read. */
static gw_status read_side(gw_text *text, grid_file *grid)
{
    const char *wanted = grid->height == 0 ? "height" : "width";
    if (!gw_text_next_line(text))
        return GW_TEXT_FAIL(text, text->rest.begin, GW_BAD_FORMAT, "the text ends before the %s",
                            wanted);
    const gw_span line = text->rest;
    gw_span word;
    gw_text_next_field(text, &word);
    if (grid->height == 0 && gw_span_is(word, "height"))
        GW_TRY(gw_text_whole(text, "the height", 1, GW_MAX_GRID_SIDE, &grid->height));
    else if (grid->width == 0 && gw_span_is(word, "width"))
        GW_TRY(gw_text_whole(text, "the width", 1, GW_MAX_GRID_SIDE, &grid->width));
    else
        return GW_TEXT_FAIL(text, line.begin, GW_BAD_FORMAT,
                            "expected \"%s\", a space and a number, found %s", wanted,
                            gw_quote(line).text);
    if ((uint64_t)grid->width * grid->height > GW_MAX_GRID_CELLS)
        return GW_TEXT_FAIL(text, line.begin, GW_LIMIT_EXCEEDED,
                            "a map of %" PRIu32 " by %" PRIu32 " is over the limit of %" PRIu32
                            " cells",
                            grid->width, grid->height, GW_MAX_GRID_CELLS);
    return gw_text_end_of_line(text);
}

static gw_status read_header(gw_text *text, grid_file *grid)
{
    GW_TRY(read_first_line(text, &map_line, &scenario_line));
    GW_TRY(read_side(text, grid));
    GW_TRY(read_side(text, grid));
    if (!gw_text_next_line(text))
        return GW_TEXT_FAIL(text, text->rest.begin, GW_BAD_FORMAT,
                            "the text ends before the line \"map\"");
    if (!gw_span_is(text->rest, "map"))
        return GW_TEXT_FAIL(text, text->rest.begin, GW_BAD_FORMAT, "expected \"map\", found %s",
                            gw_quote(text->rest).text);
    return GW_OK;
}

/* Adds the kinds of usual letter in the row to `*kinds`. */
static gw_status check_letters(const gw_text *text, bool has_costs, unsigned *kinds)
{
    for (const char *at = text->rest.begin; at < text->rest.end; at++) {
        const unsigned kind = usual_letters[(unsigned char)*at];
        *kinds |= kind;
        if (kind)
            continue;
        if (!is_letter(*at))
            return GW_TEXT_FAIL(text, at, GW_BAD_FORMAT,
                                "a row has one visible ASCII letter per cell and nothing between "
                                "them, but this one goes on %s",
                                gw_quote((gw_span){at, text->rest.end}).text);
        if (!has_costs)
            return GW_TEXT_FAIL(text, at, GW_BAD_FORMAT,
                                "\"%c\" is none of the usual letters (. G S @ O T W); a weighted "
                                "map needs a table of costs",
                                *at);
    }
    return GW_OK;
}

static gw_status check_width(const gw_text *text, const grid_file *grid, uint32_t y)
{
    const uint32_t cells = (uint32_t)gw_span_size(text->rest);
    if (cells == grid->width)
        return GW_OK;
    const char *hint = "";
    if (y == 0 && cells == grid->height)
        hint = "; are the height and the width swapped?";
    else if (cells < grid->width && text->rest.end == text->unread.end)
        hint = "; the text ends here";
    return GW_TEXT_FAIL(text, text->rest.begin + GW_MIN(cells, grid->width), GW_BAD_FORMAT,
                        "the row has %" PRIu32 " cells, but the width is %" PRIu32 "%s", cells,
                        grid->width, hint);
}

/* Checks a whole `.map` file. Unless the caller `has_costs`, only the usual letters pass. */
static gw_status check_map(gw_text text, bool has_costs, grid_file *grid)
{
    *grid = (grid_file){0};
    GW_TRY(read_header(&text, grid));
    grid->rows = text;

    unsigned kinds = 0;
    for (uint32_t y = 0; y < grid->height; y++) {
        if (!gw_text_next_line(&text))
            return GW_TEXT_FAIL(&text, text.rest.begin, GW_BAD_FORMAT,
                                "the text ends after %" PRIu32 " of %" PRIu32 " rows", y,
                                grid->height);
        GW_TRY(check_letters(&text, has_costs, &kinds));
        GW_TRY(check_width(&text, grid, y));
    }
    if (gw_text_next_line(&text))
        return GW_TEXT_FAIL(&text, text.rest.begin, GW_BAD_FORMAT,
                            "the height is %" PRIu32 ", but more follows the last row: %s",
                            grid->height, gw_quote(text.rest).text);
    if (!has_costs && kinds == (SHARED_G | SHARED_O))
        return GW_TEXT_FAIL(&grid->rows, grid->rows.rest.begin, GW_BAD_FORMAT,
                            "G and O alone may be ground and walls, or a weighted map's trees and "
                            "mountains; say which with a table of costs");
    return GW_OK;
}

static void copy_cells(const grid_file *grid, uint8_t *cells)
{
    gw_text text = grid->rows;
    for (size_t y = 0; y < grid->height; y++) {
        gw_text_next_line(&text);
        memcpy(cells + y * grid->width, text.rest.begin, grid->width);
    }
}

/* Describes the grid in a `.map` file. The caller releases `*cells`. */
static gw_status read_grid(gw_context *context, const void *data, size_t size,
                           const uint32_t *costs, gw_grid_desc *desc, uint8_t **cells)
{
    gw_text text;
    grid_file grid;
    GW_TRY(gw_text_open(&text, data, size, GW_MOVINGAI_MAX_BYTES, &context->message));
    GW_TRY(check_map(text, costs != NULL, &grid));

    const uint64_t bytes = (uint64_t)grid.width * grid.height;
    *cells = gw_allocate(&context->allocator, bytes);
    if (!*cells)
        return gw_out_of_memory(&context->message, bytes, "the cells of a map file");
    copy_cells(&grid, *cells);
    *desc = (gw_grid_desc){.size = sizeof *desc,
                           .width = grid.width,
                           .height = grid.height,
                           .cells = *cells,
                           .costs = costs ? costs : usual_costs};
    return GW_OK;
}

gw_status gw_movingai_read_map(gw_context *context, const void *text, size_t size,
                               const uint32_t *costs, gw_map **map)
{
    GW_TRY(gw_map_begin_making(context, map));

    gw_grid_desc desc;
    uint8_t *cells = NULL;
    GW_TRY(gw_call_end(context, read_grid(context, text, size, costs, &desc, &cells)));
    /* An entry point itself, which logs its own failure. */
    const gw_status status = gw_map_create_grid(context, &desc, map);
    gw_release(&context->allocator, cells);
    return status;
}

typedef struct cost_table {
    uint32_t costs[GW_TERRAINS];
    uint32_t lines[GW_TERRAINS]; /* where each letter was listed, or 0 */
    bool any;
} cost_table;

static bool at_hash(const gw_text *text)
{
    return gw_span_size(text->rest) > 0 && *text->rest.begin == '#';
}

/* "#" is a common letter for walls, so "# 0" is an entry and "# walls" is a comment. */
static bool is_comment(gw_text text)
{
    gw_span first;
    gw_span second;
    if (!at_hash(&text))
        return false;
    gw_text_next_field(&text, &first);
    gw_text_next_field(&text, &second);
    return gw_span_size(first) > 1 || gw_span_size(second) == 0 || *second.begin < '0' ||
           *second.begin > '9';
}

static gw_status read_entry(gw_text *text, cost_table *table)
{
    const gw_span line = text->rest;
    gw_span field;
    gw_text_next_field(text, &field);
    if (gw_span_size(field) != 1 || !is_letter(*field.begin))
        return GW_TEXT_FAIL(text, line.begin, GW_BAD_FORMAT,
                            "expected one letter, a space and a cost, such as \"A 10\", found %s",
                            gw_quote(line).text);
    const unsigned char letter = (unsigned char)*field.begin;
    if (table->lines[letter])
        return GW_TEXT_FAIL(text, line.begin, GW_BAD_FORMAT,
                            "\"%c\" already has a cost, on line %" PRIu32, letter,
                            table->lines[letter]);
    GW_TRY(gw_text_whole(text, "the cost", 0, GW_MAX_TERRAIN_COST, &table->costs[letter]));
    table->lines[letter] = text->line;
    table->any = true;
    return at_hash(text) ? GW_OK : gw_text_end_of_line(text);
}

/* Writes GW_TERRAINS costs, or nothing on failure. */
static gw_status parse_costs(gw_text text, uint32_t *costs)
{
    cost_table table = {0};
    while (gw_text_next_line(&text))
        if (!is_comment(text))
            GW_TRY(read_entry(&text, &table));
    if (!table.any)
        return GW_TEXT_FAIL(&text, text.rest.begin, GW_BAD_FORMAT, "the text lists no costs");
    memcpy(costs, table.costs, sizeof table.costs);
    return GW_OK;
}

static gw_status read_costs(const void *data, size_t size, uint32_t *costs, gw_message *why)
{
    if (!costs)
        return GW_FAIL(why, GW_INVALID_ARGUMENT, "costs is NULL");
    gw_text text;
    GW_TRY(gw_text_open(&text, data, size, GW_MOVINGAI_MAX_BYTES, why));
    return parse_costs(text, costs);
}

gw_status gw_movingai_read_costs(gw_context *context, const void *text, size_t size,
                                 uint32_t *costs)
{
    GW_TRY(gw_call_begin(context));
    return gw_call_end(context, read_costs(text, size, costs, &context->message));
}

enum {
    ROW_FIELDS = 9
};
#define ROW_LAYOUT "bucket, map, width, height, start x and y, goal x and y, length"

static uint32_t count_fields(gw_text text)
{
    uint32_t count = 0;
    for (gw_span field; gw_text_next_field(&text, &field);)
        count++;
    return count;
}

static gw_status wrong_field_count(const gw_text *text, const char *at, uint32_t fields,
                                   const char *hint)
{
    return GW_TEXT_FAIL(text, at, GW_BAD_FORMAT,
                        "expected %d fields (" ROW_LAYOUT "), found %" PRIu32 "%s", ROW_FIELDS,
                        fields, hint);
}

/* Fields beyond the nine are taken for words of the map's name, unless they could as well be a
 * column too many, which would shift every number by one. */
static gw_status skip_map_name(gw_text *text, uint32_t fields)
{
    const char *begin = text->rest.begin;
    gw_span word = {begin, begin};
    for (uint32_t i = ROW_FIELDS; i <= fields; i++)
        gw_text_next_field(text, &word);
    if (fields == ROW_FIELDS)
        return GW_OK;
    if (gw_span_has((gw_span){begin, word.end}, '\t'))
        return wrong_field_count(text, begin, fields, "");
    const bool ends_at_tab = gw_span_has((gw_span){word.end, text->rest.begin}, '\t');
    if (gw_span_is_digits(word) && !ends_at_tab)
        return wrong_field_count(text, begin, fields,
                                 "; if the map's name ends in a number, put it in quotes");
    return GW_OK;
}

/* A cell outside its own map is damage, rather than one of our limits. */
static gw_status read_coordinate(gw_text *text, const char *name, uint32_t side, uint32_t *value)
{
    return gw_text_whole(text, name, 0, side - 1, value) == GW_OK ? GW_OK : GW_BAD_FORMAT;
}

/* Reads the bucket, and skips the map's name. */
static gw_status begin_row(gw_text *text, uint32_t *bucket)
{
    const uint32_t fields = count_fields(*text);
    if (fields < ROW_FIELDS) {
        const bool other_separator =
            fields <= 2 && (gw_span_has(text->rest, ',') || gw_span_has(text->rest, ';'));
        return wrong_field_count(
            text, text->rest.end, fields,
            other_separator ? "; separate them with tabs or spaces, not commas or semicolons" : "");
    }
    GW_TRY(gw_text_whole(text, "the bucket", 0, UINT32_MAX, bucket));
    return skip_map_name(text, fields);
}

typedef union any_row {
    gw_scenario_row grid;
    gw_mesh_scenario_row mesh;
} any_row;

typedef struct row_form {
    size_t size;
    gw_status (*read)(gw_text *text, gw_commas *commas, any_row *row);
} row_form;

static gw_status read_mesh_row(gw_text *text, gw_commas *commas, any_row *any)
{
    gw_mesh_scenario_row *row = &any->mesh;
    *row = (gw_mesh_scenario_row){.line = text->line};
    uint32_t bucket;
    gw_span side;
    GW_TRY(begin_row(text, &bucket));
    gw_text_next_field(text, &side);
    gw_text_next_field(text, &side);
    GW_TRY(gw_text_signed(text, "the start's x", commas, &row->start.x));
    GW_TRY(gw_text_signed(text, "the start's y", commas, &row->start.z));
    GW_TRY(gw_text_signed(text, "the goal's x", commas, &row->goal.x));
    GW_TRY(gw_text_signed(text, "the goal's y", commas, &row->goal.z));
    return gw_text_signed(text, "the length", commas, &row->length);
}

static gw_status read_grid_row(gw_text *text, gw_commas *commas, any_row *any)
{
    gw_scenario_row *row = &any->grid;
    row->line = text->line;
    GW_TRY(begin_row(text, &row->bucket));
    GW_TRY(gw_text_whole(text, "the width", 1, GW_MAX_GRID_SIDE, &row->width));
    GW_TRY(gw_text_whole(text, "the height", 1, GW_MAX_GRID_SIDE, &row->height));
    GW_TRY(read_coordinate(text, "the start's x", row->width, &row->start_x));
    GW_TRY(read_coordinate(text, "the start's y", row->height, &row->start_y));
    GW_TRY(read_coordinate(text, "the goal's x", row->width, &row->goal_x));
    GW_TRY(read_coordinate(text, "the goal's y", row->height, &row->goal_y));
    return gw_text_decimal(text, "the length", commas, &row->length);
}

/* Counts the rows of a `.scen` file and, unless `rows` is NULL, writes each as it is read. So call
 * it with NULL first, to check the file and learn the room needed. */
static gw_status parse_scenario(gw_text text, row_form form, void *rows, size_t row_stride,
                                size_t *count)
{
    GW_TRY(read_first_line(&text, &scenario_line, &map_line));
    gw_commas commas = {0};
    size_t found = 0;
    for (; gw_text_next_line(&text); found++) {
        any_row row;
        GW_TRY(form.read(&text, &commas, &row));
        if (rows)
            memcpy((char *)rows + found * row_stride, &row, form.size);
    }
    GW_TRY(gw_commas_check(&commas));
    *count = found;
    return GW_OK;
}

static gw_status read_scenario(const void *data, size_t size, row_form form, void *rows,
                               size_t row_stride, size_t capacity, size_t *count, gw_message *why)
{
    if (!count)
        return GW_FAIL(why, GW_INVALID_ARGUMENT, "count is NULL");
    if (!rows && capacity > 0)
        return GW_FAIL(why, GW_INVALID_ARGUMENT, "rows is NULL, but capacity is not 0");
    if (rows && row_stride < form.size)
        return GW_FAIL(why, GW_INVALID_ARGUMENT, "row_stride is less than the size of a row");
    if (rows && capacity > SIZE_MAX / row_stride)
        return GW_FAIL(why, GW_INVALID_ARGUMENT, "capacity times row_stride overflows");

    gw_text text;
    GW_TRY(gw_text_open(&text, data, size, GW_MOVINGAI_MAX_BYTES, why));
    GW_TRY(parse_scenario(text, form, NULL, 0, count));
    if (!rows)
        return GW_OK;
    if (*count > capacity)
        return GW_FAIL(why, GW_BUFFER_TOO_SMALL,
                       "the scenario has %" PRIu64 " rows, but capacity is %" PRIu64,
                       (uint64_t)*count, (uint64_t)capacity);
    return parse_scenario(text, form, rows, row_stride, count);
}

gw_status gw_movingai_read_scenario(gw_context *context, const void *text, size_t size,
                                    gw_scenario_row *rows, size_t row_stride, size_t capacity,
                                    size_t *count)
{
    GW_TRY(gw_call_begin(context));
    const row_form form = {sizeof *rows, read_grid_row};
    return gw_call_end(context, read_scenario(text, size, form, rows, row_stride, capacity, count,
                                              &context->message));
}

gw_status gw_movingai_read_mesh_scenario(gw_context *context, const void *text, size_t size,
                                         gw_mesh_scenario_row *rows, size_t row_stride,
                                         size_t capacity, size_t *count)
{
    GW_TRY(gw_call_begin(context));
    const row_form form = {sizeof *rows, read_mesh_row};
    return gw_call_end(context, read_scenario(text, size, form, rows, row_stride, capacity, count,
                                              &context->message));
}
