/* Numbers with dimensions, and the types of data. Values are held in seconds, bytes and joules. */
#ifndef ARCHSIM_TEXT_UNITS_H
#define ARCHSIM_TEXT_UNITS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "core/base/fail.h"

/** Exponents of the base units. Counts of operations and of items have no dimension. */
typedef struct {
    int8_t seconds, bytes, joules;
} archsim_dimension;

#define ARCHSIM_NUMBER ((archsim_dimension){0, 0, 0})
#define ARCHSIM_TIME ((archsim_dimension){1, 0, 0})
#define ARCHSIM_SIZE ((archsim_dimension){0, 1, 0})
#define ARCHSIM_RATE ((archsim_dimension){-1, 0, 0})
#define ARCHSIM_BANDWIDTH ((archsim_dimension){-1, 1, 0})
#define ARCHSIM_ENERGY ((archsim_dimension){0, 0, 1})
#define ARCHSIM_POWER ((archsim_dimension){-1, 0, 1})

/** An exact integer or a real. */
typedef struct {
    union {
        int64_t integer;
        double real;
    };
    bool is_integer;
} archsim_value;

static inline archsim_value archsim_integer(int64_t integer)
{
    return (archsim_value){.integer = integer, .is_integer = true};
}

static inline archsim_value archsim_real(double real)
{
    return (archsim_value){.real = real};
}

static inline double archsim_value_real(archsim_value value)
{
    return value.is_integer ? (double)value.integer : value.real;
}

/** False if the value has a fraction, or lies beyond 64 bits. */
static inline bool archsim_value_whole(archsim_value value, int64_t *whole)
{
    if (value.is_integer) {
        *whole = value.integer;
        return true;
    }
    *whole = value.real >= -0x1p63 && value.real < 0x1p63 ? (int64_t)value.real : 0;
    return (double)*whole == value.real;
}

/** The whole number that a real misses only by rounding, as 64 ^ (1 / 3) does 4; else the value. */
archsim_value archsim_value_snapped(archsim_value value);

bool archsim_dimension_equal(archsim_dimension a, archsim_dimension b);

/** Read one number with its unit, such as "1.5 GB/s", which must have that dimension. */
archsim_status archsim_quantity_parse(const char *text, archsim_dimension dimension,
                                      archsim_location location, archsim_value *value,
                                      archsim_error *err);

/** Whether text is all a unit that has a dimension, as "ms" and "GB/s" are and "k" is not. */
bool archsim_is_unit(const char *text);

/** Reads numbers with their units out of a longer text. */
typedef struct {
    const char *text; /* all of it, for messages */
    const char *at;
    archsim_location location;
    /* Whether a word is the caller's own name, as h may be in "8 / h". May be NULL. */
    bool (*is_name)(const void *context, const char *word, size_t length);
    const void *context;
} archsim_scanner;

/** The bytes of the blank that text starts with, which may be a no-break or thin space; or 0. */
size_t archsim_blank_length(const char *at);

/** Move past such blanks. */
void archsim_scan_blanks(archsim_scanner *scanner);

/** Move past a number without a sign, and its unit. */
archsim_status archsim_scan_quantity(archsim_scanner *scanner, archsim_value *value,
                                     archsim_dimension *dimension, archsim_error *err);

/** The error for text that the scanner could not go on with. */
archsim_status archsim_scan_unexpected(const archsim_scanner *scanner, archsim_error *err);

/** Refuse text whose dimension is not the wanted one, and say which unit to write. */
archsim_status archsim_dimension_check(const char *text, archsim_dimension found,
                                       archsim_dimension wanted, archsim_location location,
                                       archsim_error *err);

typedef struct {
    char text[48];
} archsim_quantity_text;

/** "a time", "a bandwidth", "a quantity in s/B". */
archsim_quantity_text archsim_dimension_name(archsim_dimension dimension);

/** For people, to three or four digits: "1.50 ms", "68 GB/s". */
archsim_quantity_text archsim_quantity_format(double value, archsim_dimension dimension);

/** Three digits, and never an exponent at everyday sizes: "0.0412", "1.50", "1,204". */
archsim_quantity_text archsim_number_text(double value);

/** The same for a cost, which nobody is billed in millionths: "<0.0001". */
archsim_quantity_text archsim_charge_text(double amount);

/** For people: "831 s", "44.8 min", "3.90 h", "333 days". */
archsim_quantity_text archsim_duration_text(double seconds);

/** For people: "24,192". */
archsim_quantity_text archsim_count_text(double count);

/** For files: in base units, and read back by archsim_quantity_parse to the same bits. */
archsim_quantity_text archsim_quantity_exact(double value, archsim_dimension dimension);

typedef enum {
    ARCHSIM_UNTYPED, /* plain bytes; as a machine's type, it stands for any */
    ARCHSIM_BYTE,
    ARCHSIM_CHAR,
    ARCHSIM_SHORT,
    ARCHSIM_INT,
    ARCHSIM_LONG,
    ARCHSIM_HALF,
    ARCHSIM_FLOAT,
    ARCHSIM_DOUBLE,
    ARCHSIM_COMPLEX_FLOAT,
    ARCHSIM_COMPLEX_DOUBLE,
    ARCHSIM_BF16,
    ARCHSIM_TF32,
    ARCHSIM_FP8,
    ARCHSIM_TYPE_COUNT
} archsim_type;

int archsim_type_bytes(archsim_type type);
const char *archsim_type_name(archsim_type type);

/** The type in which an element that lacks this one computes it; the type itself if none. */
archsim_type archsim_type_widened(archsim_type type);
archsim_status archsim_type_parse(const char *name, archsim_location location, archsim_type *type,
                                  archsim_error *err);

#endif
