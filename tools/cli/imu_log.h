/* A log of a gyroscope, an accelerometer and any magnetometer, read from CSV into SI units. */
#ifndef CLI_IMU_LOG_H
#define CLI_IMU_LOG_H

#include "cli/column_names.h"
#include "cli/time_column.h"

enum {
    IMU_FIELD = 6, /* mx, my and mz. The channels before are gx, gy, gz, ax, ay and az */
    IMU_TIME = 9,
    IMU_CHANNELS = 10,
    IMU_MAX_COMPLAINTS = 20
};

/* What the user says of the file. Zeros say nothing. */
typedef struct imu_format {
    double rate;                   /* Hz */
    const char *columns;           /* names in place of the header's, between commas */
    const unit *units[QUANTITIES]; /* asked for by options */
    bool no_field;                 /* leave the magnetometer out */
} imu_format;

typedef struct imu_sample {
    size_t line;
    bool bad;               /* it has been named already, and has no values */
    bool restart;           /* too long after the last for a filter to go on */
    float values[IMU_TIME]; /* rad/s, m/s^2, then the field, or NaN */
    double stamp;           /* in the file's unit; NaN for none */
    double dt;              /* seconds since the sample before, good or bad */
} imu_sample;

typedef struct imu_log {
    const char *path;
    imu_sample *samples; /* the caller frees them, after a failure too */
    size_t count;
    bool has_field;
    size_t complaints;
} imu_log;

/* Reads the file at `log->path`, and reports its own failure. */
bool imu_log_read(imu_log *log, const imu_format *format);

/* Counts a fault in a row, and tells whether to print it: a damaged log may have thousands. */
bool imu_may_complain(imu_log *log);

#endif
