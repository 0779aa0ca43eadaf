/* The numbers in a table's cells, as people and spreadsheets write them. */
#ifndef ARCHSIM_TEXT_TABLE_CELL_H
#define ARCHSIM_TEXT_TABLE_CELL_H

#include "core/text/units.h"

/** How a table's cells use the point, or the comma. */
typedef struct {
    bool decimal, thousands; /* some cell can be read in no other way */
    bool either;
} archsim_mark_use;

/** What a table shows of its notation, which settles whether 1,234 is above a thousand. */
typedef struct {
    char separator;
    archsim_mark_use point, comma;
} archsim_notation;

void archsim_notation_learn(archsim_notation *notation, const char *cell);

typedef struct {
    const char *text;
    const char *column;
    archsim_location location;
    archsim_dimension dimension;
    const char *unit; /* for a bare number; may be NULL */
    bool whole;
} archsim_table_value;

archsim_status archsim_table_value_parse(const archsim_table_value *cell, archsim_notation notation,
                                         archsim_value *value, archsim_error *err);

archsim_status archsim_table_value_check_marks(const archsim_table_value *cell,
                                               archsim_notation notation, archsim_error *err);

#endif
