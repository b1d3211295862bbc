#include "common/csv.h"

#include <stdio.h>
#include <string.h>

enum {
    SAMPLED_ROWS = 100,
    /* The last line is compared with this many before it, at the least and at the most. */
    LEAST_RECENT = 3,
    MOST_RECENT = 16
};

/* Passes over comments and blank lines. False at the end, or at a row past the limits. */
static bool next_sample(csv_cursor *cursor, csv_row *row)
{
    while (cursor->at < cursor->end && csv_split(cursor, row))
        if (!row->comment && row->filled > 0)
            return true;
    return false;
}

/* How many numbers a separator finds in the first rows; 0 unless it splits most that have any. */
static size_t numbers_found(csv_cursor cursor, char separator, csv_row *row)
{
    size_t numbers = 0, rows = 0, split = 0;
    cursor.separator = separator;
    for (size_t i = 0; i < SAMPLED_ROWS && next_sample(&cursor, row); i++) {
        const size_t found = csv_count_kind(row, CSV_NUMBER);
        numbers += found;
        rows += found > 0;
        split += found > 0 && row->count > 1;
    }
    return 2 * split > rows ? numbers : 0;
}

/* Commas and spaces also occur inside cells, so they must do much better than the others to win. */
static char find_separator(csv_cursor start, csv_row *row)
{
    static const char separators[] = {'\t', ';', '|', ',', ' '};
    size_t found[sizeof separators];
    size_t most = 0;
    for (size_t i = 0; i < sizeof separators; i++) {
        found[i] = numbers_found(start, separators[i], row);
        most = found[i] > most ? found[i] : most;
    }
    for (size_t i = 0; i < sizeof separators; i++)
        if (2 * found[i] > most)
            return separators[i];
    return ',';
}

/* The commonest number of cells in the first rows that hold numbers, or 0 if none do. */
static size_t usual_width(csv_cursor cursor, csv_row *row)
{
    size_t votes[CSV_MAX_COLUMNS + 1] = {0};
    for (size_t i = 0; i < SAMPLED_ROWS && next_sample(&cursor, row); i++)
        votes[row->count] += csv_count_kind(row, CSV_NUMBER) > 0;
    size_t usual = 0;
    for (size_t width = 1; width <= CSV_MAX_COLUMNS; width++)
        if (votes[width] > 0 && votes[width] >= votes[usual])
            usual = width;
    return usual;
}

/* How much a line looks like the names of `width` columns; 0 for not at all. */
static size_t header_score(const csv_row *row, size_t width)
{
    const size_t names = csv_count_kind(row, CSV_TEXT);
    if (names == 0 || csv_count_kind(row, CSV_NUMBER) > 0)
        return 0;
    const bool fits = row->filled <= width + 1 && width <= row->count + 1;
    if (row->comment)
        return fits && names + 1 >= width && names <= width;
    if (row->count == width)
        return 2 + CSV_MAX_COLUMNS + names;
    /* One word above two columns is a header too, or its decimal commas would go unnoticed. */
    const bool title = names == 1 && memchr(row->cells[0].text, ' ', row->cells[0].size);
    return title || 2 * names < width ? 0 : 2 + (fits ? names : 0);
}

/* A note such as "Rate,100" is narrower than the table, or is padded with empty cells. */
static bool looks_like_data(const csv_row *row, size_t width)
{
    const size_t numbers = csv_count_kind(row, CSV_NUMBER);
    return !row->comment && numbers > 0 && row->count == width &&
           (2 * row->filled > width || numbers == row->filled);
}

/* The header is the likeliest line above the data. Of equals it is the last, unless the first has
 * several names: then the second is a row of units, or of text with no measurement. */
static void find_header(csv_reader *reader, size_t width)
{
    csv_row *row = &reader->row;
    size_t best = 0;
    bool only_titles = true;
    for (csv_cursor cursor = reader->cursor; cursor.at < cursor.end && csv_split(&cursor, row);) {
        if (looks_like_data(row, width) || (width == 0 && best > 1))
            return;
        const size_t score = header_score(row, width);
        const bool passed = score > best || (score == best && (best == 1 || width == 1) && score);
        if (passed) {
            best = score;
            reader->header = *row;
        }
        only_titles = only_titles && best <= 1 &&
                      (row->comment || row->count == 0 || csv_count_kind(row, CSV_TEXT) > 0) &&
                      (row->comment || csv_count_kind(row, CSV_NUMBER) == 0);
        if (only_titles || (passed && !row->comment))
            reader->cursor = cursor;
    }
}

/* Sets a new reader's separator, header and widths from the first lines of its text, and leaves its
 * cursor at the first row. */
static void find_layout(csv_reader *reader)
{
    reader->cursor.separator = find_separator(reader->cursor, &reader->row);
    const size_t width = usual_width(reader->cursor, &reader->row);
    find_header(reader, width);

    const bool named = reader->header.count > 0 && !reader->header.comment;
    reader->columns = named ? reader->header.count : width;
    const size_t needed = named ? reader->header.filled : width;
    reader->least_cells = needed < width ? needed : width;
    reader->header_is_wider =
        named && reader->cursor.separator == ' ' && width > 0 && reader->header.count > width;
}

#define REFUSE(reader, ...) (snprintf((reader)->error, sizeof(reader)->error, __VA_ARGS__), false)

static bool is_row(const csv_reader *reader)
{
    const csv_row *row = &reader->row, *header = &reader->header;
    if (row->comment || row->count == 0)
        return false;
    bool repeats_header = header->filled > 0 && row->filled == header->filled;
    for (size_t i = 0; repeats_header && i < row->filled; i++)
        repeats_header = csv_same(row->cells[i], header->cells[i]);
    return !repeats_header;
}

static char decimal_mark_of(const csv_row *row)
{
    for (size_t i = 0; i < row->count; i++) {
        double value = 0;
        char mark = 0;
        if (csv_parse(row->cells[i], &value, &mark) == CSV_NUMBER && mark &&
            !csv_may_be_thousands(row->cells[i]))
            return mark;
    }
    return 0;
}

/* The bytes after a cell's decimal mark; or with `whole`, the digits of a cell that has none. */
static size_t length_of(csv_cell cell, bool whole)
{
    size_t digits = 0;
    for (size_t i = 0; i < cell.size; i++) {
        if (cell.text[i] == '.' || cell.text[i] == ',')
            return whole ? 0 : cell.size - i - 1;
        digits += cell.text[i] >= '0' && cell.text[i] <= '9';
    }
    return whole ? digits : 0;
}

/* Text has no end mark. But a last line with no line end was most likely cut if its last number has
 * fewer decimals than each of those above it, or fewer digits where those are whole. */
static bool looks_cut(csv_cell last, const csv_cell *above, size_t count)
{
    double value = 0;
    if (count < LEAST_RECENT || (last.size > 0 && csv_parse(last, &value, NULL) == CSV_MISSING))
        return false;
    bool fewer_decimals = true, fewer_digits = length_of(last, false) == 0;
    for (size_t i = 0; i < count && i < MOST_RECENT; i++) {
        const bool numeric = above[i].size > 0 && strchr("+-.0123456789", above[i].text[0]);
        fewer_decimals &= numeric && length_of(last, false) < length_of(above[i], false);
        fewer_digits &= numeric && length_of(last, true) < length_of(above[i], true);
    }
    return fewer_decimals || fewer_digits;
}

/* Goes through the whole text once, so that csv_next() cannot fail. */
static bool survey(csv_reader *reader)
{
    size_t blank_line = 0, count = 0;
    csv_cell recent[MOST_RECENT];
    for (csv_cursor cursor = reader->cursor; cursor.at < cursor.end;) {
        if (!csv_split(&cursor, &reader->row))
            return REFUSE(reader, "line %zu: a row may have up to %d cells and %d bytes",
                          reader->row.line, CSV_MAX_COLUMNS, CSV_MAX_ROW_BYTES);
        if (!blank_line && reader->rows > 0 && reader->row.count == 0 && !reader->row.comment)
            blank_line = reader->row.line;
        if (!is_row(reader))
            continue;
        if (++reader->rows > CSV_MAX_ROWS)
            return REFUSE(reader, "line %zu: a table may have up to %d rows", reader->row.line,
                          CSV_MAX_ROWS);
        reader->blank_line = blank_line;
        if (!reader->decimal)
            reader->decimal = decimal_mark_of(&reader->row);
        const csv_cell last = reader->row.cells[reader->row.count - 1];
        reader->cut = !reader->row.ended && looks_cut(last, recent, count);
        if (last.size > 0)
            recent[count++ % MOST_RECENT] = last;
    }
    return reader->rows > 0 || REFUSE(reader, "there are no rows of numbers");
}

/* pandas names columns 0,1,2 where they have no names, after an empty cell if it adds an index. */
static bool may_be_column_numbers(const csv_row *row)
{
    const size_t first = row->cells[0].size == 0;
    const size_t from = first < row->count && csv_same(row->cells[first], csv_cell_of("1"));
    for (size_t i = first; i < row->filled; i++) {
        char number[24];
        snprintf(number, sizeof number, "%u", (unsigned)(from + i - first));
        if (!csv_same(row->cells[i], csv_cell_of(number)))
            return false;
    }
    return row->filled > 1;
}

/* Such a row is taken for data only in a table of up to three columns of whole numbers. */
static bool check_first_row(csv_reader *reader)
{
    csv_cursor cursor = reader->cursor;
    csv_row *row = &reader->row;
    if ((reader->header.count > 0 && !reader->header.comment) || !next_sample(&cursor, row) ||
        !may_be_column_numbers(row))
        return true;
    const size_t line = row->line;
    bool unlike = row->filled > 3;
    for (size_t i = 0; !unlike && i < SAMPLED_ROWS && next_sample(&cursor, row); i++)
        for (size_t k = 0; k < row->count; k++)
            unlike = unlike || length_of(row->cells[k], false) > 0;
    return !unlike || REFUSE(reader,
                             "line %zu is ambiguous: it could be data or a header of column "
                             "numbers; put a header of names above it, or in its place",
                             line);
}

bool csv_open(csv_reader *reader, const char *text, size_t size)
{
    memset(reader, 0, sizeof *reader);
    const char *why = csv_start(&reader->cursor, text, size);
    if (why)
        return REFUSE(reader, "%s", why);
    find_layout(reader);
    return survey(reader) && check_first_row(reader);
}

bool csv_next(csv_reader *reader)
{
    while (reader->cursor.at < reader->cursor.end && csv_split(&reader->cursor, &reader->row))
        if (is_row(reader))
            return true;
    return false;
}

bool csv_check_width(csv_reader *reader)
{
    const csv_row *row = &reader->row;
    if (row->filled > reader->columns)
        return REFUSE(reader, "line %zu: %zu cells, where the table has %zu%s", row->line,
                      row->filled, reader->columns,
                      reader->cursor.separator == ','
                          ? "; between commas, a number with a comma needs quotes"
                          : "");
    if (row->count < reader->least_cells)
        return REFUSE(reader, "line %zu: %s%zu of %zu cells", row->line,
                      row->ended ? "only " : "the last line is cut off after ", row->count,
                      reader->least_cells);
    if (!row->ended && reader->cut)
        return REFUSE(reader,
                      "line %zu: the last line seems cut off in its last number, \"%s\" (if it is "
                      "whole, give it a line end)",
                      row->line, csv_show(row->cells[row->count - 1]).text);
    return true;
}

csv_cell csv_cell_at(const csv_reader *reader, size_t column)
{
    return column < reader->row.count ? reader->row.cells[column] : csv_cell_of("");
}

static bool mark_is_in_doubt(const csv_reader *reader, csv_cell cell, char mark)
{
    if (!mark || mark == reader->decimal || !csv_may_be_thousands(cell))
        return false;
    return reader->decimal || (mark == ',' && reader->cursor.separator != ';');
}

csv_kind csv_number(csv_reader *reader, size_t column, double *value)
{
    const csv_cell cell = csv_cell_at(reader, column);
    double number = 0;
    char mark = 0;
    const csv_kind kind = csv_parse(cell, &number, &mark);
    if (kind == CSV_NUMBER && !mark_is_in_doubt(reader, cell, mark)) {
        *value = number;
        return kind;
    }
    snprintf(reader->error, sizeof reader->error, "line %zu, column %zu: \"%s\" %s",
             reader->row.line, column + 1, csv_show(cell).text,
             kind == CSV_NUMBER
                 ? "could have decimals or thousands; save it with no separator of thousands"
                 : "is not a finite number");
    return kind == CSV_NUMBER ? CSV_TEXT : kind;
}

bool csv_check_header(csv_reader *reader)
{
    return !reader->header_is_wider ||
           REFUSE(reader,
                  "line %zu is ambiguous: it has more words than the rows have cells; put quotes "
                  "round a name that has spaces, or # before a title",
                  reader->header.line);
}

bool csv_find_column(csv_reader *reader, csv_cell name, size_t *column)
{
    const csv_row *header = &reader->header;
    size_t matches = 0;
    for (int exact = 1; exact >= 0 && matches == 0; exact--) {
        for (size_t i = 0; i < header->count; i++) {
            if (!csv_same(exact ? header->cells[i] : csv_before_brackets(header->cells[i]), name))
                continue;
            if (matches++ > 0)
                return REFUSE(reader, "line %zu: columns %zu and %zu are both \"%s\"; use a number",
                              header->line, *column + 1, i + 1, csv_show(name).text);
            *column = i;
        }
    }
    if (matches > 0)
        return true;
    double number = 0;
    char mark = 0;
    if (csv_parse(name, &number, &mark) != CSV_NUMBER || mark)
        return header->count > 0 ? REFUSE(reader, "line %zu: no column is named \"%s\"",
                                          header->line, csv_show(name).text)
                                 : REFUSE(reader, "there is no header, so give \"%s\" by number",
                                          csv_show(name).text);
    if (number < 1 || number > (double)reader->columns)
        return REFUSE(reader, "there is no column %s: they go from 1 to %zu", csv_show(name).text,
                      reader->columns);
    *column = (size_t)number - 1;
    return true;
}
