#include "core/formats/text.h"

#include "core/base/float_mode.h"

#include <fenv.h>
#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool is_blank(char byte)
{
    return byte == ' ' || byte == '\t';
}

static bool starts_with(gw_span span, const char *prefix)
{
    const size_t size = strlen(prefix);
    return gw_span_size(span) >= size && memcmp(span.begin, prefix, size) == 0;
}

static gw_span trim(gw_span span)
{
    while (span.begin < span.end && is_blank(*span.begin))
        span.begin++;
    while (span.begin < span.end && is_blank(span.end[-1]))
        span.end--;
    return span;
}

/* The quote that closes the one at the span's beginning, or NULL. */
static const char *closing_quote(gw_span span)
{
    if (!starts_with(span, "\""))
        return NULL;
    return memchr(span.begin + 1, '"', gw_span_size(span) - 1);
}

bool gw_span_is(gw_span span, const char *word)
{
    if (gw_span_size(span) != strlen(word))
        return false;
    for (const char *at = span.begin; at < span.end; at++, word++) {
        const int lower = *at >= 'A' && *at <= 'Z' ? *at - 'A' + 'a' : *at;
        if (lower != *word)
            return false;
    }
    return true;
}

gw_quoted gw_quote(gw_span span)
{
    enum {
        SHOWN = 32
    }; /* leaves room for the longest spelling and the ending */
    gw_quoted quoted = {"\""};
    size_t used = 1;
    for (; span.begin < span.end && used <= SHOWN; span.begin++) {
        const unsigned char byte = (unsigned char)*span.begin;
        char *out = quoted.text + used;
        const size_t room = sizeof quoted.text - used;
        if (starts_with(span, "\xC2\xA0")) {
            snprintf(out, room, "<no-break space>");
            span.begin++;
        } else if (byte == '\t') {
            snprintf(out, room, "\\t");
        } else {
            snprintf(out, room, byte >= ' ' && byte <= '~' ? "%c" : "\\x%02X", byte);
        }
        used += strlen(out);
    }
    snprintf(quoted.text + used, sizeof quoted.text - used, "%s\"",
             span.begin < span.end ? "..." : "");
    return quoted;
}

/* Why these bytes are not text that can be read, or NULL. */
static const char *foreign_kind(gw_span all)
{
    const bool one_nul_in_two = gw_span_size(all) >= 2 && !all.begin[0] != !all.begin[1];
    if (starts_with(all, "\xFF\xFE") || starts_with(all, "\xFE\xFF") || one_nul_in_two)
        return "the text is UTF-16 or UTF-32; save it as UTF-8";
    if (starts_with(all, "\x1F\x8B") || starts_with(all, "PK\x03\x04"))
        return "this is a gzip or zip archive; unpack it first";
    return NULL;
}

gw_status gw_text_open(gw_text *text, const void *data, size_t size, size_t max_size,
                       gw_message *why)
{
    if (size == 0)
        return GW_FAIL(why, GW_BAD_FORMAT, "line 1, column 1: the text is empty");
    if (!data)
        return GW_FAIL(why, GW_INVALID_ARGUMENT, "text is NULL");
    if (size > max_size)
        return GW_FAIL(why, GW_LIMIT_EXCEEDED,
                       "the text has %" PRIu64 " bytes, and the limit is %" PRIu64, (uint64_t)size,
                       (uint64_t)max_size);

    gw_span all = {data, (const char *)data + size};
    const char *kind = foreign_kind(all);
    if (kind)
        return GW_FAIL(why, GW_BAD_FORMAT, "line 1, column 1: %s", kind);
    if (starts_with(all, "\xEF\xBB\xBF"))
        all.begin += 3;
    *text = (gw_text){
        .unread = all, .rest = {all.begin, all.begin}, .line_begin = all.begin, .why = why};
    return GW_OK;
}

/* Takes one line, blank or not, and its line end. */
static gw_span take_line(gw_span *unread)
{
    gw_span line = {unread->begin, unread->begin};
    while (line.end < unread->end && *line.end != '\n' && *line.end != '\r')
        line.end++;
    unread->begin = line.end;
    if (unread->begin < unread->end)
        unread->begin += starts_with(*unread, "\r\n") ? 2 : 1;
    return line;
}

bool gw_text_next_line(gw_text *text)
{
    while (text->unread.begin < text->unread.end) {
        text->line++;
        text->line_begin = text->unread.begin;
        gw_span line = trim(take_line(&text->unread));
        /* A spreadsheet puts a line that fills one cell in quotes. */
        const char *quote = closing_quote(line);
        if (quote && quote + 1 == line.end)
            line = trim((gw_span){line.begin + 1, quote});
        text->rest = line;
        if (line.begin < line.end)
            return true;
    }
    text->rest.begin = text->rest.end;
    return false;
}

bool gw_text_next_field(gw_text *text, gw_span *field)
{
    gw_span *rest = &text->rest;
    *field = (gw_span){rest->begin, rest->begin};
    if (rest->begin == rest->end)
        return false;

    const char *quote = closing_quote(*rest);
    if (quote && (quote + 1 == rest->end || is_blank(quote[1]))) {
        *field = trim((gw_span){rest->begin + 1, quote});
        rest->begin = quote + 1;
    } else {
        while (field->end < rest->end && !is_blank(*field->end))
            field->end++;
        rest->begin = field->end;
    }
    *rest = trim(*rest);
    return true;
}

gw_status gw_text_field(gw_text *text, const char *name, gw_span *field)
{
    if (!gw_text_next_field(text, field))
        return GW_TEXT_FAIL(text, field->begin, GW_BAD_FORMAT, "%s is missing", name);
    return GW_OK;
}

gw_status gw_text_end_of_line(gw_text *text)
{
    if (text->rest.begin < text->rest.end)
        return GW_TEXT_FAIL(text, text->rest.begin, GW_BAD_FORMAT,
                            "expected the end of the line, found %s", gw_quote(text->rest).text);
    return GW_OK;
}

void gw_text_say(const gw_text *text, const char *at, const char *format, ...)
{
    gw_message cause;
    va_list arguments;
    va_start(arguments, format);
    if (vsnprintf(cause.text, sizeof cause.text, format, arguments) < 0)
        cause.text[0] = '\0';
    va_end(arguments);
    gw_say(text->why, "line %" PRIu32 ", column %" PRIu32 ": %s", GW_MAX(text->line, 1),
           (uint32_t)(at - text->line_begin) + 1, cause.text);
}

enum {
    MAX_DIGITS = 64,
    MAX_EXPONENT = 9999
};

/* Takes the next byte if it is one of these two. */
static bool take_either(gw_span *rest, char one, char other)
{
    if (rest->begin == rest->end || (*rest->begin != one && *rest->begin != other))
        return false;
    rest->begin++;
    return true;
}

static gw_span take_digits(gw_span *rest)
{
    gw_span digits = {rest->begin, rest->begin};
    while (digits.end < rest->end && *digits.end >= '0' && *digits.end <= '9')
        digits.end++;
    rest->begin = digits.end;
    return digits;
}

/* Exact up to UINT32_MAX; any larger number gives some larger value. */
static uint64_t value_of(gw_span digits)
{
    uint64_t value = 0;
    for (const char *at = digits.begin; at < digits.end && value <= UINT32_MAX; at++)
        value = value * 10 + (uint64_t)(*at - '0');
    return value;
}

bool gw_span_is_digits(gw_span span)
{
    return gw_span_size(take_digits(&span)) > 0 && gw_span_size(span) == 0;
}

gw_status gw_text_whole(gw_text *text, const char *name, uint32_t min, uint32_t max,
                        uint32_t *value)
{
    gw_span field;
    GW_TRY(gw_text_field(text, name, &field));
    const bool digits = gw_span_is_digits(field);
    const uint64_t number = digits ? value_of(field) : 0;
    if (!digits || number < min || number > max)
        return GW_TEXT_FAIL(text, field.begin, number > max ? GW_LIMIT_EXCEEDED : GW_BAD_FORMAT,
                            "%s must be a whole number from %" PRIu32 " to %" PRIu32 ", not %s",
                            name, min, max, gw_quote(field).text);
    *value = (uint32_t)number;
    return GW_OK;
}

typedef struct decimal {
    gw_span whole;
    gw_span fraction;
    int exponent;
} decimal;

static bool split_decimal(gw_span rest, decimal *parts)
{
    *parts = (decimal){.whole = take_digits(&rest)};
    take_either(&rest, '.', ',');
    parts->fraction = take_digits(&rest);
    if (take_either(&rest, 'e', 'E')) {
        const bool negative = take_either(&rest, '+', '-') && rest.begin[-1] == '-';
        const gw_span digits = take_digits(&rest);
        if (gw_span_size(digits) == 0 || value_of(digits) > MAX_EXPONENT)
            return false;
        parts->exponent = (negative ? -1 : 1) * (int)value_of(digits);
    }
    const size_t digits = gw_span_size(parts->whole) + gw_span_size(parts->fraction);
    return gw_span_size(rest) == 0 && digits > 0 && digits <= MAX_DIGITS;
}

/* strtod takes its decimal mark from the locale, so it is given none: 1.5 becomes "15e-1". */
static double round_decimal(const decimal *parts)
{
    char plain[MAX_DIGITS + 16];
    const int places = (int)gw_span_size(parts->fraction);
    snprintf(plain, sizeof plain, "%.*s%.*se%d", (int)gw_span_size(parts->whole),
             parts->whole.begin, places, parts->fraction.begin, parts->exponent - places);
    const gw_float_mode mode = gw_float_mode_enter();
    fenv_t host;
    fegetenv(&host);
    fesetround(FE_TONEAREST); /* on x86, strtod obeys the x87 unit's too */
    const double number = strtod(plain, NULL);
    fesetenv(&host);
    gw_float_mode_leave(mode);
    return number;
}

static bool looks_like_thousands(const decimal *parts)
{
    const size_t leading = gw_span_size(parts->whole);
    return leading >= 1 && leading <= 3 && *parts->whole.begin != '0' &&
           gw_span_size(parts->fraction) == 3 && parts->exponent == 0;
}

static gw_status read_number(gw_text *text, const char *name, bool has_sign, gw_commas *commas,
                             double *value)
{
    gw_span field;
    GW_TRY(gw_text_field(text, name, &field));
    decimal parts;
    gw_span digits = field;
    const bool negative = has_sign && take_either(&digits, '+', '-') && *field.begin == '-';
    const double number = split_decimal(digits, &parts) ? round_decimal(&parts) : HUGE_VAL;
    if (!isfinite(number))
        return GW_TEXT_FAIL(text, field.begin, GW_BAD_FORMAT,
                            "%s must be a finite number%s, such as 1234.5, not %s", name,
                            has_sign ? "" : " from 0 up", gw_quote(field).text);

    if (gw_span_has(field, ',')) {
        if (!looks_like_thousands(&parts)) {
            commas->decimal = true;
        } else if (!commas->doubt.begin) {
            commas->doubt = field;
            commas->doubt_line = *text;
        }
    }
    *value = negative ? -number : number;
    return GW_OK;
}

gw_status gw_text_decimal(gw_text *text, const char *name, gw_commas *commas, double *value)
{
    return read_number(text, name, false, commas, value);
}

gw_status gw_text_signed(gw_text *text, const char *name, gw_commas *commas, double *value)
{
    return read_number(text, name, true, commas, value);
}

gw_status gw_commas_check(const gw_commas *commas)
{
    if (commas->doubt.begin && !commas->decimal)
        return GW_TEXT_FAIL(&commas->doubt_line, commas->doubt.begin, GW_BAD_FORMAT,
                            "the comma in %s may mark decimals or thousands; write a decimal "
                            "point, and nothing between thousands",
                            gw_quote(commas->doubt).text);
    return GW_OK;
}
