/*
 * A result, described once for every format: an answer, then paragraphs and tables, and a figure.
 *
 * Names and texts are borrowed. When memory runs out, `failed` is set and later calls do nothing,
 * so those who describe a result check nothing.
 */
#ifndef ARCHSIM_VIZ_DOCUMENT_DOCUMENT_H
#define ARCHSIM_VIZ_DOCUMENT_DOCUMENT_H

#include "archsim/output.h"
#include "core/base/arena.h"
#include "core/base/array.h"
#include "viz/plot/plot.h"

typedef enum {
    ARCHSIM_FOR_GLANCE,  /* the short text, and a picture's heading */
    ARCHSIM_FOR_PAGE,    /* every table, but cut to a length that a browser bears */
    ARCHSIM_FOR_READING, /* everything */
    ARCHSIM_FOR_PROGRAMS /* everything that has a key */
} archsim_audience;

typedef enum {
    ARCHSIM_CELL_TEXT,
    ARCHSIM_CELL_VALUE, /* a parameter's: people get the text, programs the number if it has one */
    ARCHSIM_CELL_FLAG,
    ARCHSIM_CELL_COUNT,
    ARCHSIM_CELL_NUMBER,
    ARCHSIM_CELL_SECONDS,
    ARCHSIM_CELL_MOMENT,   /* seconds since the start; `other` is the resolution to show */
    ARCHSIM_CELL_INTERVAL, /* seconds, up to `other` */
    ARCHSIM_CELL_BYTES,
    ARCHSIM_CELL_BANDWIDTH,
    ARCHSIM_CELL_ENERGY,
    ARCHSIM_CELL_POWER,
    ARCHSIM_CELL_SHARE,   /* of 1 */
    ARCHSIM_CELL_PERCENT, /* of 100 */
    ARCHSIM_CELL_CHANGE   /* in percent, with its sign */
} archsim_cell_type;

/** A number that is not finite, or a NULL text, is missing. */
typedef struct {
    double number;
    union {
        const char *text;
        double other;
    };
} archsim_cell;

typedef struct {
    const char *name; /* its key for programs, or its label for people */
    archsim_cell_type type;
    bool filled;    /* some cell has something to show */
    bool has_words; /* programs get text from some cell */
} archsim_column;

typedef enum {
    ARCHSIM_PARAGRAPH,
    ARCHSIM_LISTING, /* lines to show as they are */
    ARCHSIM_TABLE,
    ARCHSIM_RECORD, /* one row */
    ARCHSIM_LIST    /* one column */
} archsim_shape;

typedef struct archsim_section {
    struct archsim_document *document;
    struct archsim_section *next;
    archsim_shape shape;
    const char *name; /* its key or its title; a record named "" lies at the top level */
    const char *text; /* of a paragraph or a listing */
    bool minor;       /* left out at a glance, and folded away in a page */
    ARCHSIM_ARRAY(archsim_column) columns;
    ARCHSIM_ARRAY(archsim_cell) cells;
    size_t row_count, row_limit;
    size_t left_out; /* rows past the limit */
} archsim_section;

typedef struct archsim_document {
    archsim_arena arena;
    archsim_format format;
    archsim_audience audience;
    bool failed;
    const archsim_report *report;
    const char *title;    /* "ring on pair" */
    const char *answer;   /* one line */
    const char *caption;  /* under the answer in a picture; may be NULL */
    const char *settings; /* "With nx=256, nt=3."; may be NULL */
    const archsim_subject *subject;
    int64_t cores; /* the most that were used, to which a machine may have grown */
    archsim_section *first, *last;
    const archsim_section *main_table; /* what a CSV file holds */
    /* The keys of it that a CSV file puts last, in this order. Add a new key at the end, since
     * users' scripts count columns. */
    const char *last_keys;
    archsim_plot_grid figure;
    /* Draws above the figure; may be NULL. */
    void (*draw)(archsim_canvas *canvas, struct archsim_document *document);
    const archsim_result *run; /* whose log is charted, in place of a figure; may be NULL */
} archsim_document;

void archsim_document_clear(archsim_document *document);

/** A text that lives as long as the document. Never NULL. */
const char *archsim_phrase(archsim_document *document, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/** Two texts with a separator between them, if both have something. */
const char *archsim_joined(archsim_document *document, const char *first, const char *separator,
                           const char *second);

/** Zeroed room that lives as long as the document, or NULL. */
void *archsim_document_alloc(archsim_document *document, size_t count, size_t item_size);

typedef archsim_status archsim_writer(archsim_document *document, FILE *file, archsim_error *err);

/** What `write` writes, as a text that lives as long as the document; NULL if it fails. */
const char *archsim_capture(archsim_document *document, archsim_writer *write, archsim_error *err);

/* These two are for people. A NULL or empty text adds nothing. */
void archsim_add_paragraph(archsim_document *document, const char *text);
void archsim_add_listing(archsim_document *document, const char *title, const char *text,
                         bool minor);

/*
 * Programs get the sections and columns that have a key, and people those that have a title or a
 * label. A section that is not for this audience is NULL, which every function accepts.
 */

/** At a glance only the first glance_rows of its rows show; with 0, the table is minor. */
archsim_section *archsim_add_table(archsim_document *document, const char *key, const char *title,
                                   size_t rows, size_t glance_rows);
archsim_section *archsim_add_record(archsim_document *document, const char *key, const char *title);
void archsim_add_list(archsim_document *document, const char *key, const char *title,
                      const char *const *items, size_t count);

/** Start a table's next row; false if it has no room. Every row puts the same columns. */
bool archsim_add_row(archsim_section *table);

void archsim_put_cell(archsim_section *section, const char *key, const char *label,
                      archsim_cell_type type, archsim_cell cell);
void archsim_put(archsim_section *section, const char *key, const char *label,
                 archsim_cell_type type, double number);
void archsim_put_text(archsim_section *section, const char *key, const char *label,
                      const char *text);

/** A column named after a parameter. text is NULL where the row has no value. */
void archsim_put_value(archsim_section *section, const char *name, const char *text, double number);

/** A figure for people alone, spelt as `text`. A page sorts by its number. */
void archsim_put_spelt(archsim_section *section, const char *label, double number,
                       const char *text);

static inline const archsim_cell *archsim_cell_at(const archsim_section *section, size_t row,
                                                  size_t column)
{
    return &section->cells.items[row * section->columns.count + column];
}

/** What programs get as text; NULL if they get a number or nothing. */
const char *archsim_cell_words(const archsim_column *column, const archsim_cell *cell);

typedef struct {
    char text[112];
} archsim_cell_buffer;

/** What people see, in the cell's own text or in the buffer; "" if it is missing. */
const char *archsim_cell_show(archsim_cell_type type, const archsim_cell *cell,
                              archsim_cell_buffer *buffer);

#endif
