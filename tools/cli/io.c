#define _XOPEN_SOURCE 700

#include "cli/io.h"

#include "common/file.h"
#include "common/file_write.h"
#include "godwit/prepare.h"

#include <errno.h>
#include <signal.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#ifdef GODWIT_HAVE_ICONV
#include <iconv.h>
#endif
#ifdef GODWIT_HAVE_PNG
#include <png.h>
#endif

void report(const char *format, ...)
{
    fflush(stdout); /* keeps results and messages in order where they share a pipe */
    fputs("godwit: ", stderr);
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fputc('\n', stderr);
}

int progress_show(void *user, double done)
{
    progress_line *line = user;
    const int percent = (int)(100 * done);
    if (percent != line->percent && isatty(STDERR_FILENO)) {
        fprintf(stderr, "\r%s: %3d%%", line->doing, percent);
        line->percent = percent;
    }
    return 0;
}

void progress_end(const progress_line *line)
{
    if (line->percent >= 0)
        fprintf(stderr, "\r%*s\r", (int)(strlen(line->doing) + strlen(": 100%")), "");
}

void *allocate(size_t count, size_t size, const char *purpose)
{
    void *block = calloc(count ? count : 1, size);
    if (!block)
        report("out of memory for %s", purpose);
    return block;
}

enum {
    MAX_OUTPUTS = 4
};

typedef struct output {
    const char *name, *path;
    bool written;
    file_draft draft;
} output;

static output outputs[MAX_OUTPUTS];
static size_t output_count;

#ifdef _WIN32
static void catch_signals(void)
{
} /* a file that is open cannot be removed there */
#else
static void remove_drafts_and_die(int number)
{
    for (size_t i = 0; i < output_count; i++)
        if (outputs[i].draft.temporary[0])
            unlink(outputs[i].draft.temporary);
    signal(number, SIG_DFL);
    raise(number);
}

static void catch_signals(void)
{
    static const int endings[] = {SIGHUP, SIGINT, SIGQUIT, SIGPIPE, SIGTERM, SIGXCPU};
    for (size_t i = 0; i < sizeof endings / sizeof *endings; i++) {
        struct sigaction action;
        if (sigaction(endings[i], NULL, &action) != 0 || action.sa_handler == SIG_IGN)
            continue; /* as under nohup */
        action.sa_handler = remove_drafts_and_die;
        sigaction(endings[i], &action, NULL);
    }
    signal(SIGXFSZ, SIG_IGN); /* so that the write fails, and is reported */
}
#endif

static const output *output_at(const char *path)
{
    for (size_t i = 0; i < output_count; i++)
        if (file_is_same(outputs[i].path, path))
            return &outputs[i];
    return NULL;
}

bool declare_output(const char *name, const char *path)
{
    if (!path)
        return true;
    const output *rival = output_at(path);
    if (rival)
        return FAIL("%s and %s both name %s; give one another name", rival->name, name, path);
    if (!file_is_in_place(path) && (file_is_stream(path, stdout) || file_is_stream(path, stderr)))
        return FAIL("%s names %s, where standard output or error goes; give it another name", name,
                    path);
    if (output_count == MAX_OUTPUTS)
        return FAIL("a command may write up to %d files", MAX_OUTPUTS);
    char error[FILE_ERROR_SIZE];
    if (!file_can_replace(path, error, sizeof error))
        return FAIL("%s", error);
    outputs[output_count++] = (output){.name = name, .path = path};
    catch_signals();
    return true;
}

FILE *open_output(const char *path)
{
    output *out = outputs;
    while (out < outputs + output_count && out->path != path)
        out++;
    if (out == outputs + output_count) {
        report("%s was not declared as an output", path);
        return NULL;
    }
    fflush(stdout); /* the path may be /dev/stdout */
    if (!file_draft_open(&out->draft, path))
        report("%s: %s", path, strerror(errno));
    return out->draft.file;
}

bool close_output(FILE *file, const char *path)
{
    size_t written = 0;
    for (output *out = outputs; out < outputs + output_count; out++) {
        if (out->draft.file == file) {
            if (!file_draft_close(&out->draft))
                return FAIL("%s: %s", path, strerror(errno));
            out->written = true;
        }
        written += out->written;
    }
    /* Not left to the end, which a command that is piped into `head` may never reach. */
    return written < output_count || finish_outputs(true);
}

bool finish_outputs(bool keep)
{
    for (output *out = outputs; out < outputs + output_count; out++) {
        if (keep && out->written && !file_draft_commit(&out->draft))
            keep = FAIL("%s: %s", out->path, strerror(errno));
        file_draft_discard(&out->draft);
    }
    return keep;
}

#ifdef GODWIT_HAVE_ICONV
static char *to_utf8(const char *path, const char *encoding, char *text, size_t *size)
{
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1) {
        report("%s: this system's iconv cannot read %s; save it as UTF-8", path, encoding);
        return NULL;
    }
    size_t left = *size, room = *size + *size / 2; /* two bytes become at most three */
    char *plain = allocate(room + 1, 1, path), *end = plain;
    if (plain && iconv(converter, &text, &left, &end, &room) == (size_t)-1) {
        report("%s: byte %zu: the %s text is cut short or damaged", path, *size - left, encoding);
        free(plain);
        plain = NULL;
    }
    iconv_close(converter);
    *size = plain ? (size_t)(end - plain) : 0;
    return plain;
}
#else
static char *to_utf8(const char *path, const char *encoding, char *text, size_t *size)
{
    (void)text, (void)size;
    report("%s is %s, and this program was built without iconv; save it as UTF-8", path, encoding);
    return NULL;
}
#endif

/* The encoding that a byte-order mark names, unless that is UTF-8; or NULL. */
static const char *marked_encoding(const char *text, size_t size)
{
    if (size >= 4 && (!memcmp(text, "\xFF\xFE\0\0", 4) || !memcmp(text, "\0\0\xFE\xFF", 4)))
        return "UTF-32";
    return size >= 2 && (!memcmp(text, "\xFF\xFE", 2) || !memcmp(text, "\xFE\xFF", 2)) ? "UTF-16"
                                                                                       : NULL;
}

char *read_input(const char *path, size_t *size)
{
    const output *rival = output_at(path);
    if (rival || file_is_stream(path, stdout)) {
        report("%s is an input, and %s would overwrite it; write to another file", path,
               rival ? rival->name : "standard output");
        return NULL;
    }
    char error[FILE_ERROR_SIZE];
    char *text = file_read(path, size, error, sizeof error);
    if (!text)
        report("%s", error);
    const char *encoding = text ? marked_encoding(text, *size) : NULL;
    if (!encoding)
        return text;
    char *plain = to_utf8(path, encoding, text, size);
    free(text);
    return plain;
}

uint64_t hash_words(uint64_t hash, const void *words, size_t bytes)
{
    for (size_t i = 0; i < bytes; i++) {
        uint32_t word;
        memcpy(&word, (const char *)words + i / 4 * 4, sizeof word);
        hash = (hash ^ (word >> (i % 4 * 8) & 0xFF)) * UINT64_C(0x100000001b3);
    }
    return hash;
}

bool call_ok(const gw_context *context, const char *path, gw_status status)
{
    return status == GW_OK ||
           FAIL("%s%s%s", path ? path : "", path ? ": " : "", gw_context_message(context));
}

bool save_map(gw_context *context, const gw_map *map, const char *path, size_t *size)
{
    if (!call_ok(context, NULL, gw_map_save(context, map, NULL, 0, size)))
        return false;
    void *bytes = allocate(*size, 1, "the stored map");
    const bool saved =
        bytes && call_ok(context, NULL, gw_map_save(context, map, bytes, *size, size));
    FILE *file = saved ? open_output(path) : NULL;
    if (file)
        fwrite(bytes, 1, *size, file);
    free(bytes);
    return file && close_output(file, path);
}

static bool check_png_option(const char *path)
{
#ifndef GODWIT_HAVE_PNG
    if (path)
        return FAIL("--png: this program was built without libpng; install it (on Debian, "
                    "libpng-dev) and build again");
#endif
    (void)path;
    return true;
}

bool declare_picture(const char *path)
{
    return check_png_option(path) && declare_output("--png", path);
}

bool save_picture(picture *image, const char *path)
{
    bool saved = image->pixels || FAIL("%s: out of memory for the picture", path);
#ifdef GODWIT_HAVE_PNG
    _Static_assert(sizeof(colour) == 3, "pixels are handed to libpng as packed RGB");
    FILE *file = saved ? open_output(path) : NULL;
    png_image png = {.version = PNG_IMAGE_VERSION,
                     .width = image->width,
                     .height = image->height,
                     .format = PNG_FORMAT_RGB};
    if (file && !png_image_write_to_stdio(&png, file, 0, image->pixels, 0, NULL))
        saved = FAIL("%s: %s", path, ferror(file) ? strerror(errno) : png.message);
    else
        saved = file && close_output(file, path);
#else
    saved = saved && check_png_option(path);
#endif
    picture_destroy(image);
    return saved;
}
