/* What every command does with the outside: exit codes, messages, memory and files. */
#ifndef CLI_IO_H
#define CLI_IO_H

#include "common/picture.h"
#include "godwit/map.h"

#include <stdio.h>

enum {
    EXIT_OK = 0,
    EXIT_NEGATIVE = 1, /* no path, or a mismatch */
    EXIT_TROUBLE = 2   /* bad input, an absent backend, or output that could not be written */
};

enum {
    FILE_ERROR_SIZE = 4400 /* the longest path, and a cause */
};

/* Prints "godwit: " and one line. */
#ifdef __MINGW32__ /* where "printf" means Microsoft's, which has no %zu */
__attribute__((format(__MINGW_PRINTF_FORMAT, 1, 2)))
#elif defined(__GNUC__)
__attribute__((format(printf, 1, 2)))
#endif
void report(const char *format, ...);

/* Reports, and yields false: `return FAIL("%s is empty", path);` */
#define FAIL(...) (report(__VA_ARGS__), false)

/* Shown on standard error, if that is a terminal. Start with a `percent` of -1. */
typedef struct progress_line {
    const char *doing;
    int percent;
} progress_line;

/* The library's `progress`, whose `user` is a line. */
int progress_show(void *user, double done);
void progress_end(const progress_line *line);

/* What a simulation prints of its last state: 64-bit FNV-1a, over the bytes of each 32-bit word
 * from the lowest, whatever the machine's order. */
#define EMPTY_HASH UINT64_C(0xcbf29ce484222325)
uint64_t hash_words(uint64_t hash, const void *words, size_t bytes);

/* The rest report their own failures. */

/* Whether a call of the library returned GW_OK. `path` names the file at fault, or is NULL. */
bool call_ok(const gw_context *context, const char *path, gw_status status);

/* Zeroed memory for the caller to free, or NULL. A count of 0 is no failure. */
void *allocate(size_t count, size_t size, const char *purpose);

/* A command declares each file that it may write, before it reads any. `name` is the option's or
 * operand's, and a NULL `path` is no output. False if the path cannot be written, or names another
 * output. Both strings must last. */
bool declare_output(const char *name, const char *path);

/* A whole file for the caller to free, or NULL. A file that is also an output is refused. Text with
 * the mark of UTF-16 or UTF-32, which begins no stored map or capture, comes as UTF-8. */
char *read_input(const char *path, size_t *size);

/* A temporary file for the `path` that was declared, or NULL. Closing it tells whether all was
 * written. No target is replaced until every output has been, or until finish_outputs(). */
FILE *open_output(const char *path);
bool close_output(FILE *file, const char *path);

/* If `keep`, replaces the targets of the outputs that were written, and tells whether it did. It
 * removes all other temporary files. */
bool finish_outputs(bool keep);

/* Stores a map in the `path` that was declared. */
bool save_map(gw_context *context, const gw_map *map, const char *path, size_t *size);

/* Declares the output of --png, which a build with no libpng refuses. */
bool declare_picture(const char *path);

/* Saves and destroys a picture. One that could not be made, and so has no pixels, is a failure. */
bool save_picture(picture *image, const char *path);

#endif
