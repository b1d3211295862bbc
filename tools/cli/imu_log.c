#include "cli/imu_log.h"

#include "cli/io.h"
#include "godwit/attitude.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define NO_COLUMN ((size_t)-1)

typedef struct imu_columns {
    size_t index[IMU_CHANNELS];      /* the field and time may have NO_COLUMN */
    const unit *units[IMU_CHANNELS]; /* NULL where nothing tells */
    time_column times;
} imu_columns;

bool imu_may_complain(imu_log *log)
{
    if (log->complaints++ == IMU_MAX_COMPLAINTS)
        report("%s: further faults are not listed", log->path);
    return log->complaints <= IMU_MAX_COMPLAINTS;
}

/* Which column of a log holds what, and in which unit. */

enum {
    SAMPLED_ROWS = 50
};

static const char *const channel_names[IMU_CHANNELS] = {"gx", "gy", "gz", "ax", "ay",
                                                        "az", "mx", "my", "mz", "time"};
static const char *const unit_options[QUANTITIES] = {[QUANTITY_RATE] = "--gyro-unit",
                                                     [QUANTITY_ACCELERATION] = "--accel-unit",
                                                     [QUANTITY_TIME] = "--time-unit"};

static quantity quantity_of(size_t channel)
{
    return (quantity)(channel / 3);
}

static bool column_rises(csv_reader *reader, size_t column)
{
    time_column times;
    if (!time_column_open(&times, reader, column))
        return true; /* so that it is taken for time, and its fault is named */
    const csv_cursor start = reader->cursor;
    size_t rises = 0, falls = 0;
    double last = NAN, value = 0;
    for (size_t i = 0; i < SAMPLED_ROWS && csv_next(reader); i++) {
        if (time_column_read(&times, reader, &value) != CSV_NUMBER)
            continue;
        rises += value > last;
        falls += value < last;
        last = value;
    }
    reader->cursor = start;
    return rises > 10 * falls;
}

/* The column whose name leaves the least doubt, or NO_COLUMN. `*rival` gets one that is as good. */
static size_t best_column(csv_reader *reader, const csv_row *names, size_t channel, size_t *rival)
{
    int least = 0;
    size_t found = *rival = NO_COLUMN;
    for (size_t i = 0; i < names->count; i++) {
        column_meaning meaning;
        if (!column_meaning_of(names->cells[i], &meaning) ||
            (size_t)meaning.of * 3 + meaning.axis != channel)
            continue;
        /* A name such as "loop_time" may be a duration's. */
        if (channel == IMU_TIME && meaning.doubt > 0 && !column_rises(reader, i))
            continue;
        if (found == NO_COLUMN || meaning.doubt < least) {
            found = i;
            least = meaning.doubt;
            *rival = NO_COLUMN;
        } else if (meaning.doubt == least) {
            *rival = i;
        }
    }
    return found;
}

static bool find_by_name(const char *source, const csv_row *names, csv_reader *reader,
                         const imu_format *format, imu_columns *columns)
{
    for (size_t channel = 0; channel < IMU_CHANNELS; channel++) {
        size_t rival = NO_COLUMN;
        const size_t column = best_column(reader, names, channel, &rival);
        if (quantity_of(channel) == QUANTITY_FIELD && format->no_field)
            continue;
        columns->index[channel] = column;
        if (channel == IMU_TIME) /* any clock will do */
            break;
        if (column == NO_COLUMN && channel < IMU_FIELD)
            return FAIL("%s: no column is named %s, or anything like it; name the columns in "
                        "order, as in --columns=time,ax,ay,az,-,gx,gy,gz",
                        source, channel_names[channel]);
        if (rival != NO_COLUMN)
            return FAIL("%s: columns %zu and %zu could both be %s; choose with --columns", source,
                        column + 1, rival + 1, channel_names[channel]);
    }
    size_t *field = &columns->index[IMU_FIELD];
    const int axes = (field[0] != NO_COLUMN) + (field[1] != NO_COLUMN) + (field[2] != NO_COLUMN);
    if (axes == 1 || axes == 2) {
        report("%s: only some of mx, my and mz are there, so no magnetometer is used", source);
        field[0] = field[1] = field[2] = NO_COLUMN;
    }
    return true;
}

static size_t most_cells_filled(csv_reader *reader)
{
    const csv_cursor start = reader->cursor;
    size_t most = 0;
    for (size_t i = 0; i < SAMPLED_ROWS && csv_next(reader); i++)
        if (csv_check_width(reader) && reader->row.filled > most)
            most = reader->row.filled;
    reader->cursor = start;
    return most;
}

static bool find_by_place(const char *path, csv_reader *reader, imu_columns *columns)
{
    const size_t width = most_cells_filled(reader);
    if (width < 6)
        return FAIL("%s: gx,gy,gz,ax,ay,az need 6 columns, but there are %zu", path, width);
    const bool timed = width > 6 && column_rises(reader, 0);
    for (size_t channel = 0; channel < IMU_FIELD; channel++)
        columns->index[channel] = channel + timed;
    columns->index[IMU_TIME] = timed ? 0 : NO_COLUMN;
    if (width > 6)
        report("%s: there is no header, so the columns are taken to begin %sgx,gy,gz,ax,ay,az; "
               "--columns says otherwise",
               path, timed ? "time," : "");
    return true;
}

static bool find_by_option(csv_reader *reader, const imu_format *format, csv_row *names,
                           imu_columns *columns)
{
    const char *option = format->columns;
    csv_cursor cursor = {option, option + strlen(option), 1, ','};
    if (!csv_split(&cursor, names) || names->count > reader->columns)
        return FAIL("--columns has more names than the file's %zu columns", reader->columns);
    return find_by_name("--columns", names, reader, format, columns);
}

/* A comment that happens to have a word for each column is no header. */
static bool has_header(csv_reader *reader)
{
    size_t rival = NO_COLUMN;
    return reader->header.count > 0 &&
           (!reader->header.comment ||
            best_column(reader, &reader->header, 0, &rival) != NO_COLUMN);
}

/* A logger's message has no numbers either, but is shorter and names no unit. */
static bool is_row_of_units(const csv_reader *reader)
{
    const csv_row *row = &reader->row;
    bool has_unit = false;
    for (size_t i = 0; i < row->count; i++)
        for (quantity of = 0; of <= QUANTITY_TIME; of++)
            has_unit = has_unit || unit_named(of, row->cells[i]);
    return csv_count_kind(row, CSV_NUMBER) == 0 && csv_count_kind(row, CSV_TEXT) > 0 &&
           (has_unit || row->count >= reader->least_cells);
}

/* The texts that may give a column's unit. Each has a `count` of 0 if it is absent. */
typedef struct unit_sources {
    csv_row option, header, below;
} unit_sources;

static unit_label label_of(const unit_sources *sources, size_t column, quantity of)
{
    unit_label label = {0};
    if (column < sources->option.count)
        label_add_name(&label, of, sources->option.cells[column]);
    if (column < sources->header.count)
        label_add_name(&label, of, sources->header.cells[column]);
    if (column < sources->below.count)
        label_add_unit(&label, of, sources->below.cells[column]);
    return label;
}

static bool settle_units(const char *path, const imu_format *format, const unit_sources *sources,
                         imu_columns *columns)
{
    for (size_t channel = 0; channel < IMU_CHANNELS; channel++) {
        const quantity of = quantity_of(channel);
        const size_t column = columns->index[channel];
        const unit_label label = label_of(sources, column, of);
        const unit *asked = format->units[of];
        if (of == QUANTITY_TIME && columns->times.is_clock) {
            columns->units[channel] = unit_named(of, csv_cell_of("s"));
            continue;
        }
        if (asked && label.unit && asked != label.unit)
            return FAIL("%s: column %zu is labelled %s, but an option says %s", path, column + 1,
                        label.unit->name, asked->name);
        /* A field may be in any unit, and stamps are used only where they fit --rate. */
        if (label.unknown.size > 0 && !asked && of != QUANTITY_FIELD &&
            !(of == QUANTITY_TIME && format->rate > 0))
            return FAIL("%s: column %zu: the unit in \"%s\" %s; give one with %s", path, column + 1,
                        csv_show(label.unknown).text, label_fault(&label), unit_options[of]);
        columns->units[channel] = label.unit ? label.unit : asked;
    }
    /* A header may give a sensor's unit on one axis only. */
    for (size_t channel = 0; channel < IMU_TIME; channel++)
        for (size_t axis = 0; axis < 3 && !columns->units[channel]; axis++)
            columns->units[channel] = columns->units[channel - channel % 3 + axis];
    return true;
}

/* Also takes a row of units below the header, if there is one. */
static bool find_columns(const char *path, csv_reader *reader, const imu_format *format,
                         imu_columns *columns)
{
    *columns = (imu_columns){0};
    for (size_t channel = 0; channel < IMU_CHANNELS; channel++)
        columns->index[channel] = NO_COLUMN;
    unit_sources sources = {0};
    if (has_header(reader))
        sources.header = reader->header;
    const csv_cursor start = reader->cursor;
    if (csv_next(reader) && is_row_of_units(reader))
        sources.below = reader->row;
    else
        reader->cursor = start;
    if (!csv_check_header(reader))
        return FAIL("%s: %s", path, reader->error);
    if (!(format->columns        ? find_by_option(reader, format, &sources.option, columns)
          : sources.header.count ? find_by_name(path, &sources.header, reader, format, columns)
                                 : find_by_place(path, reader, columns)))
        return false;
    size_t *time = &columns->index[IMU_TIME];
    if (*time != NO_COLUMN && !time_column_open(&columns->times, reader, *time)) {
        report("%s: %s%s", path, reader->error, format->rate > 0 ? "; --rate is used instead" : "");
        if (format->rate == 0)
            return false;
        *time = NO_COLUMN;
    }
    return settle_units(path, format, &sources, columns);
}

/* From a log's time stamps, with all their faults, to the seconds between its samples. */

/* Units of time are 1,000 apart, so just one puts a rate between this and 1,000 times it. */
#define LOWEST_GUESSED_RATE 4.5 /* Hz */

/* A step this many times the usual one is a gap. */
#define GAP_STEPS 10

/* Stamps agree with --rate within this factor, which allows for 3.5 ms logged as 3 or 4. */
#define RATE_TOLERANCE 1.5

static int compare_reals(const void *a, const void *b)
{
    const double x = *(const double *)a, y = *(const double *)b;
    return (x > y) - (x < y);
}

/* The median step, in the file's unit; 0 if there is none. False if memory runs out. */
static bool median_step(const imu_log *log, double *median)
{
    double *steps = allocate(log->count, sizeof *steps, "the time steps");
    if (!steps)
        return false;
    size_t count = 0;
    for (size_t i = 1; i < log->count; i++) {
        const double step = log->samples[i].stamp - log->samples[i - 1].stamp;
        if (isfinite(step))
            steps[count++] = step;
    }
    qsort(steps, count, sizeof *steps, compare_reals);
    *median = count > 0 ? steps[(count - 1) / 2] : 0;
    free(steps);
    return true;
}

static const unit *guess_unit(double step, double rate)
{
    static const char *const names[] = {"s", "ms", "us", "ns"};
    const double longest = rate > 0 ? RATE_TOLERANCE / rate : 1 / LOWEST_GUESSED_RATE;
    const unit *guess = NULL;
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        guess = unit_named(QUANTITY_TIME, csv_cell_of(names[i]));
        if (step * guess->scale <= longest || step < 1) /* nobody logs fractions of a tick */
            break;
    }
    return guess;
}

static bool is_ordinary(double step, double usual)
{
    return step >= 0 && step <= fmin(GAP_STEPS * usual, GW_IMU_MAX_DT);
}

static void follow_stamps(imu_log *log, double scale, double usual)
{
    double last = log->samples[0].stamp;
    log->samples[0].dt = usual;
    for (size_t i = 1; i < log->count; i++) {
        imu_sample *sample = &log->samples[i];
        const double step = (sample->stamp - last) * scale;
        const double to_next = i + 1 < log->count ? (sample[1].stamp - last) * scale : NAN;
        sample->dt = usual;
        if (is_ordinary(step, usual)) {
            sample->dt = step;
        } else if (isnan(sample->stamp) || is_ordinary(to_next, usual)) {
            if (!isnan(sample->stamp) && imu_may_complain(log))
                report("%s: line %zu: the time is out of order; the usual step is taken", log->path,
                       sample->line);
            last += usual / scale;
            continue;
        } else if (step < 0) {
            if (imu_may_complain(log))
                report("%s: line %zu: time goes back by %.6g s; the usual step is taken", log->path,
                       sample->line, -step);
        } else if (step > 0) {
            sample->dt = step;
            sample->restart = step > GW_IMU_MAX_DT;
            if (imu_may_complain(log))
                report("%s: line %zu: a gap of %.6g s%s", log->path, sample->line, step,
                       sample->restart ? "; the filter starts again" : "");
        }
        last = sample->stamp;
    }
}

/* Sets each sample's `dt` and `restart` from the stamps, whose unit may be NULL, or the rate. */
static bool find_steps(imu_log *log, const unit *stamp_unit, double rate)
{
    double step = 0;
    if (!median_step(log, &step))
        return false;
    const unit *taken = stamp_unit ? stamp_unit : guess_unit(step, rate);
    const double usual = step * taken->scale;
    const bool agree = usual * rate < RATE_TOLERANCE && usual * rate > 1 / RATE_TOLERANCE;
    if (rate > 0 && !agree) {
        if (step > 0)
            report("%s: warning: the time column's steps of %.6g%s do not fit --rate=%g, so it is "
                   "ignored",
                   log->path, step, stamp_unit ? stamp_unit->name : "", rate);
        for (size_t i = 0; i < log->count; i++)
            log->samples[i].dt = 1 / rate;
        return true;
    }
    if (step <= 0)
        return FAIL("%s: no column of time rises from row to row, so give --rate=HZ", log->path);
    if (usual > GW_IMU_MAX_DT)
        return FAIL("%s: samples are %.6g s apart, and the limit is %g s; check the unit of time",
                    log->path, usual, GW_IMU_MAX_DT);
    if (!stamp_unit && rate == 0 && taken->scale != 1)
        report("%s: time is taken to be in %s, which makes %.4g Hz; --time-unit says otherwise",
               log->path, taken->name, 1 / usual);
    follow_stamps(log, taken->scale, usual);
    return true;
}

/* Few gyroscopes measure more than this, in rad/s: 2,000 degrees a second and a margin. */
#define PLAUSIBLE_RATE 40.0

static bool read_values(imu_log *log, csv_reader *reader, const imu_columns *columns,
                        imu_sample *sample)
{
    for (size_t channel = 0; channel < IMU_TIME; channel++) {
        double value = 0;
        const size_t column = columns->index[channel];
        const csv_kind kind = column == NO_COLUMN ? CSV_TEXT : csv_number(reader, column, &value);
        sample->values[channel] = NAN;
        if (kind != CSV_NUMBER && channel < IMU_FIELD)
            return false;
        if (kind == CSV_TEXT && column != NO_COLUMN && imu_may_complain(log))
            report("%s: %s; this field is not used", log->path, reader->error);
        if (kind != CSV_NUMBER)
            continue;
        value *= columns->units[channel] ? columns->units[channel]->scale : 1;
        sample->values[channel] = (float)fmax(-FLT_MAX, fmin(value, FLT_MAX));
    }
    return true;
}

static void read_samples(imu_log *log, csv_reader *reader, imu_columns *columns)
{
    while (csv_next(reader)) {
        if (reader->row.filled == 0)
            continue;
        imu_sample sample = {.line = reader->row.line, .stamp = NAN};
        const bool whole = csv_check_width(reader);
        sample.bad = !whole || !read_values(log, reader, columns, &sample);
        const bool is_message = sample.bad && csv_count_kind(&reader->row, CSV_NUMBER) == 0 &&
                                2 * reader->row.filled <= reader->least_cells;
        if (sample.bad && imu_may_complain(log))
            report("%s: %s; %s", log->path, reader->error,
                   is_message ? "this is no sample" : "the sample is left out");
        if (whole && columns->index[IMU_TIME] != NO_COLUMN &&
            time_column_read(&columns->times, reader, &sample.stamp) != CSV_NUMBER && !sample.bad &&
            imu_may_complain(log))
            report("%s: %s; this time is not used", log->path, reader->error);
        if (!is_message)
            log->samples[log->count++] = sample;
    }
}

static double length_of(const float v[3])
{
    return hypotf(hypotf(v[0], v[1]), v[2]);
}

/* Gravity gives a wrong unit away, and so does a speed that no hand reaches. */
static void check_plausible(const imu_log *log)
{
    size_t good = 0, near_one = 0, weak = 0, strong = 0, fast = 0, fields = 0;
    for (const imu_sample *sample = log->samples; sample < log->samples + log->count; sample++) {
        if (sample->bad)
            continue;
        const double acceleration = length_of(sample->values + 3);
        good++;
        near_one += acceleration > 0.5 && acceleration < 3;
        weak += acceleration < 3;
        strong += acceleration > 5 * STANDARD_GRAVITY;
        fast += length_of(sample->values) > PLAUSIBLE_RATE;
        fields += length_of(sample->values + IMU_FIELD) > 0;
    }
    if (log->has_field && !fields)
        report("%s: warning: the magnetometer has no readings, so north is unknown", log->path);
    const char *doubt = 2 * near_one > good ? "near 1 m/s2, not 9.8; if it is in g, give --g"
                        : 2 * weak > good   ? "far below gravity, which it must include; check "
                                              "the order of the columns"
                        : 2 * strong > good ? "far above gravity; check its unit (--accel-unit)"
                                            : NULL;
    if (doubt)
        report("%s: warning: the acceleration is mostly %s", log->path, doubt);
    if (fast > 1 && 50 * fast > good)
        report("%s: warning: the gyroscope often reads over %.0f rad/s; if it is in degrees, give "
               "--degrees",
               log->path, PLAUSIBLE_RATE);
}

static bool read_table(imu_log *log, csv_reader *reader, const imu_format *format)
{
    imu_columns columns;
    if (!find_columns(log->path, reader, format, &columns))
        return false;
    log->has_field = columns.index[IMU_FIELD] != NO_COLUMN;
    log->samples = allocate(reader->rows, sizeof *log->samples, "the samples");
    if (!log->samples)
        return false;
    read_samples(log, reader, &columns);
    size_t first = 0;
    while (first < log->count && log->samples[first].bad)
        first++;
    if (first == log->count)
        return FAIL("%s: no sample could be read", log->path);
    check_plausible(log);
    return find_steps(log, columns.units[IMU_TIME], format->rate);
}

bool imu_log_read(imu_log *log, const imu_format *format)
{
    size_t size = 0;
    char *text = read_input(log->path, &size);
    csv_reader reader;
    const bool read = text &&
                      (csv_open(&reader, text, size) || FAIL("%s: %s", log->path, reader.error)) &&
                      read_table(log, &reader, format);
    free(text);
    return read;
}
