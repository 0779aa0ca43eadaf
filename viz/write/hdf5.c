/* A document as HDF5: a record is a group's attributes, and a table is a group of datasets. */
#include <math.h>
#include <stdlib.h>

#include "core/base/hdf5_image.h"
#include "viz/gantt/log.h"
#include "viz/text/escape.h"
#include "viz/write/writers.h"

/* A call that is given a failed call's identifier fails too, so only the last ones are checked. */
typedef struct {
    archsim_document *document;
    hid_t file, string;
    hid_t group_options, dataset_options; /* without time stamps, so that files are identical */
    bool failed;
} hdf5_writer;

/* Values of one type, in no, one or two dimensions. */
typedef struct {
    hid_t type;
    int rank;
    hsize_t size[2];
    const void *items;
} values;

static void write_dataset(hdf5_writer *writer, hid_t group, const char *name, values data)
{
    hid_t space = H5Screate_simple(data.rank, data.size, NULL);
    hid_t dataset = H5Dcreate2(group, name, data.type, space, H5P_DEFAULT, writer->dataset_options,
                               H5P_DEFAULT);
    writer->failed |= H5Dwrite(dataset, data.type, H5S_ALL, H5S_ALL, H5P_DEFAULT, data.items) < 0;
    H5Dclose(dataset);
    H5Sclose(space);
}

/* Of the one row in data. */
static void write_attribute(hdf5_writer *writer, hid_t group, const char *name, values data)
{
    hid_t space = H5Screate_simple(data.rank - 1, data.size + 1, NULL);
    hid_t attribute = H5Acreate2(group, name, data.type, space, H5P_DEFAULT, H5P_DEFAULT);
    writer->failed |= H5Awrite(attribute, data.type, data.items) < 0;
    H5Aclose(attribute);
    H5Sclose(space);
}

static hid_t open_group(hdf5_writer *writer, const char *name)
{
    hid_t group =
        *name ? H5Gcreate2(writer->file, name, H5P_DEFAULT, writer->group_options, H5P_DEFAULT)
              : H5Gopen2(writer->file, "/", H5P_DEFAULT);
    writer->failed |= group < 0;
    return group;
}

static bool is_whole(const archsim_section *section, size_t column)
{
    archsim_cell_type type = section->columns.items[column].type;
    bool whole = type == ARCHSIM_CELL_COUNT || type == ARCHSIM_CELL_FLAG;
    for (size_t row = 0; whole && row < section->row_count; row++)
        whole = fabs(archsim_cell_at(section, row, column)->number) < 0x1p63;
    return whole;
}

static const char *valid_text(archsim_document *document, const char *text)
{
    const char *valid = archsim_escaped(&document->arena, text ? text : "", ARCHSIM_AS_PLAIN);
    document->failed |= !valid;
    return valid;
}

/* room holds two numbers for each row. */
static values gather(hdf5_writer *writer, const archsim_section *section, size_t at, void *room)
{
    const archsim_column *column = &section->columns.items[at];
    const char **texts = room;
    double *reals = room;
    int64_t *integers = room;
    bool pairs = column->type == ARCHSIM_CELL_INTERVAL, whole = is_whole(section, at);
    for (size_t row = 0; row < section->row_count; row++) {
        const archsim_cell *cell = archsim_cell_at(section, row, at);
        if (column->has_words) {
            texts[row] = valid_text(writer->document, cell->text);
        } else if (whole) {
            integers[row] = (int64_t)cell->number;
        } else if (pairs) {
            reals[2 * row] = cell->number;
            reals[2 * row + 1] = cell->other;
        } else {
            reals[row] = cell->number;
        }
    }
    hid_t type = column->has_words ? writer->string : whole ? H5T_NATIVE_INT64 : H5T_NATIVE_DOUBLE;
    return (values){type, pairs ? 2 : 1, {section->row_count, 2}, room};
}

static void write_section(hdf5_writer *writer, const archsim_section *section)
{
    void *room = calloc(section->row_count + 1, 2 * sizeof(double));
    writer->document->failed |= !room;
    hid_t group = open_group(writer, section->name);
    for (size_t i = 0; room && i < section->columns.count; i++) {
        const char *name = section->columns.items[i].name;
        if (section->shape == ARCHSIM_RECORD)
            write_attribute(writer, group, name, gather(writer, section, i, room));
        else
            write_dataset(writer, group, name, gather(writer, section, i, room));
    }
    H5Gclose(group);
    free(room);
}

/* The log keeps its folds, and gives names by their index, so that it stays small. */
typedef enum {
    START,
    END,
    KIND,
    ELEMENT,
    OPERATION,
    PEER,
    BYTES,
    FIRST_ROW,
    REPEATS,
    LOG_COLUMNS
} log_column;

static void log_value(const archsim_log_row *row, log_column column, void *room, size_t at)
{
    double *reals = room;
    int64_t *integers = room;
    bool fold = row->kind == ARCHSIM_FOLD;
    if (column == START || column == END)
        reals[at] = column == START ? row->start_s : row->end_s;
    else if (column == BYTES)
        reals[at] = fold ? 0 : row->bytes;
    else if (column == FIRST_ROW)
        integers[at] = fold ? (int64_t)row->first : -1;
    else if (column == REPEATS)
        integers[at] = fold ? row->repeats : 0;
    else if (column == KIND)
        ((int8_t *)room)[at] = (int8_t)row->kind;
    else
        ((int32_t *)room)[at] = fold                  ? -1
                                : column == ELEMENT   ? row->lane
                                : column == OPERATION ? row->operation
                                                      : row->peer;
}

static void write_log(hdf5_writer *writer, const archsim_result *run)
{
    hid_t kind = H5Tenum_create(H5T_NATIVE_INT8);
    for (int8_t i = 0; i <= (int8_t)ARCHSIM_IO; i++)
        H5Tenum_insert(kind, archsim_kind_text((archsim_kind)i), &i);
    const struct {
        const char *name;
        hid_t type;
    } columns[LOG_COLUMNS] = {
        [START] = {"start_s", H5T_NATIVE_DOUBLE},
        [END] = {"end_s", H5T_NATIVE_DOUBLE},
        [KIND] = {"kind", kind},
        [ELEMENT] = {"element", H5T_NATIVE_INT32},
        [OPERATION] = {"operation", H5T_NATIVE_INT32},
        [PEER] = {"peer", H5T_NATIVE_INT32},
        [BYTES] = {"bytes", H5T_NATIVE_DOUBLE},
        [FIRST_ROW] = {"first_row", H5T_NATIVE_INT64},
        [REPEATS] = {"repeats", H5T_NATIVE_INT64},
    };
    void *room = calloc(run->log_count + 1, sizeof(double));
    writer->document->failed |= !room;
    hid_t group = open_group(writer, "log");
    for (log_column column = START; room && column < LOG_COLUMNS; column++) {
        for (size_t i = 0; i < run->log_count; i++)
            log_value(&run->log[i], column, room, i);
        write_dataset(writer, group, columns[column].name,
                      (values){columns[column].type, 1, {run->log_count}, room});
    }
    H5Gclose(group);
    H5Tclose(kind);
    free(room);
}

static void open_in_memory(hdf5_writer *writer)
{
    writer->file = archsim_hdf5_image_create(writer);
    writer->string = H5Tcopy(H5T_C_S1);
    H5Tset_size(writer->string, H5T_VARIABLE);
    H5Tset_cset(writer->string, H5T_CSET_UTF8);
    writer->group_options = H5Pcreate(H5P_GROUP_CREATE);
    writer->dataset_options = H5Pcreate(H5P_DATASET_CREATE);
    H5Pset_obj_track_times(writer->group_options, false);
    H5Pset_obj_track_times(writer->dataset_options, false);
}

static void copy_out_and_close(hdf5_writer *writer, FILE *file)
{
    H5Pclose(writer->dataset_options);
    H5Pclose(writer->group_options);
    H5Tclose(writer->string);
    writer->failed |= !archsim_hdf5_image_finish(writer->file, file);
}

archsim_status archsim_write_hdf5(archsim_document *document, FILE *file, archsim_error *err)
{
    hdf5_writer writer = {.document = document};
    H5E_BEGIN_TRY
    {
        open_in_memory(&writer);
        for (const archsim_section *section = document->first; section; section = section->next)
            write_section(&writer, section);
        if (document->run)
            write_log(&writer, document->run);
        copy_out_and_close(&writer, file);
    }
    H5E_END_TRY
    if (writer.failed)
        return archsim_fail(err, ARCHSIM_ERR_MEMORY, "out of memory for the HDF5 file");
    return ARCHSIM_OK;
}
