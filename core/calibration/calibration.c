/* The calibration file: docs/calibration.md and calibration.xsd describe it. */
#include "core/calibration/calibration.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include <libxml/xmlwriter.h>

#include "core/base/c_locale.h"
#include "core/base/file.h"
#include "core/expr/expr.h"
#include "core/machine/provenance.h"

#define FORMAT_VERSION "2"

typedef struct {
    archsim_calibration calibration;
    archsim_arena arena;
} owned_calibration;

archsim_calibration *archsim_calibration_create(archsim_arena **arena)
{
    owned_calibration *owned = calloc(1, sizeof *owned);
    if (!owned)
        return NULL;
    *arena = &owned->arena;
    return &owned->calibration;
}

void archsim_calibration_destroy(archsim_calibration *calibration)
{
    if (!calibration)
        return;
    archsim_arena_clear(&((owned_calibration *)calibration)->arena);
    free(calibration);
}

archsim_quantity_text archsim_base_unit(archsim_dimension dimension)
{
    archsim_quantity_text unit = archsim_quantity_exact(1, dimension);
    const char *start = unit.text + strspn(unit.text, "1.0 ");
    memmove(unit.text, start, strlen(start) + 1);
    return unit;
}

bool archsim_fitted_format(archsim_fitted *fitted, archsim_dimension dimension,
                           archsim_arena *arena)
{
    fitted->unit = archsim_arena_text(arena, archsim_base_unit(dimension).text);
    fitted->text =
        archsim_arena_text(arena, archsim_quantity_format(fitted->value, dimension).text);
    return fitted->unit && fitted->text;
}

/* Reading */

/* An attribute that must be a positive quantity, of any dimension if *dimension is NULL. */
static archsim_status read_quantity(const archsim_xml *element, const char *attribute,
                                    const archsim_dimension *wanted, archsim_arena *arena,
                                    archsim_dimension *dimension, double *number,
                                    archsim_error *err)
{
    const char *text;
    const archsim_expr *expr;
    ARCHSIM_TRY(archsim_xml_require(element, attribute, &text, err));
    ARCHSIM_TRY(archsim_expr_compile(text, NULL, wanted, element->location, arena, &expr, err));
    *dimension = archsim_expr_dimension(expr);
    return archsim_expr_amount(expr, &(archsim_env){0}, number, err);
}

static archsim_status read_correlations(const archsim_xml *element, size_t count,
                                        archsim_arena *arena, const double **out,
                                        archsim_error *err)
{
    double *correlations = archsim_arena_alloc(arena, count, sizeof *correlations);
    if (!correlations)
        return archsim_no_memory(err);
    *out = correlations;
    const char *text = archsim_xml_get(element, "correlations");
    if (!text)
        return ARCHSIM_OK;
    bool sound = true;
    for (size_t i = 0; sound && i < count; i++) {
        char *end;
        correlations[i] = strtod(text, &end);
        sound = end != text && fabs(correlations[i]) <= 1;
        text = end;
    }
    if (!sound || text[strspn(text, " ")])
        return archsim_bad_input(err, element->location,
                                 "correlations needs %zu numbers from -1 to 1, one for each "
                                 "parameter above; correct it or leave it out",
                                 count);
    return ARCHSIM_OK;
}

static archsim_status read_parameter(const archsim_xml *element, size_t index, archsim_arena *arena,
                                     archsim_fitted *fitted, archsim_error *err)
{
    ARCHSIM_TRY(archsim_xml_check(
        element, "name of value factor prior prior-factor correlations rival", "", err));
    ARCHSIM_TRY(archsim_xml_require(element, "name", &fitted->name, err));
    int owner = 0;
    ARCHSIM_TRY(archsim_xml_choice(element, "of", "algorithm machine", &owner, err));
    fitted->of_machine = owner == 1;
    archsim_dimension dimension;
    ARCHSIM_TRY(read_quantity(element, "value", NULL, arena, &dimension, &fitted->value, err));
    ARCHSIM_TRY(
        read_quantity(element, "prior", &dimension, arena, &dimension, &fitted->prior, err));
    if (archsim_xml_get(element, "rival"))
        ARCHSIM_TRY(
            read_quantity(element, "rival", &dimension, arena, &dimension, &fitted->rival, err));
    ARCHSIM_TRY(archsim_xml_number(element, "factor", ARCHSIM_NUMBER, 1, &fitted->factor, err));
    ARCHSIM_TRY(
        archsim_xml_number(element, "prior-factor", ARCHSIM_NUMBER, 1, &fitted->prior_factor, err));
    ARCHSIM_TRY(read_correlations(element, index, arena, &fitted->correlations, err));
    return archsim_fitted_format(fitted, dimension, arena) ? ARCHSIM_OK : archsim_no_memory(err);
}

static archsim_status read_range(const archsim_xml *element, archsim_measured_range *range,
                                 archsim_error *err)
{
    ARCHSIM_TRY(archsim_xml_check(element, "name low high", "", err));
    ARCHSIM_TRY(archsim_xml_require(element, "name", &range->name, err));
    ARCHSIM_TRY(archsim_xml_number(element, "low", ARCHSIM_NUMBER, -INFINITY, &range->low, err));
    return archsim_xml_number(element, "high", ARCHSIM_NUMBER, range->low, &range->high, err);
}

static archsim_status read_left_out(const archsim_xml *element, archsim_left_out *run,
                                    archsim_error *err)
{
    ARCHSIM_TRY(archsim_xml_check(element, "error cores", "", err));
    ARCHSIM_TRY(archsim_xml_number(element, "error", ARCHSIM_NUMBER, -INFINITY, &run->error, err));
    return archsim_xml_number(element, "cores", ARCHSIM_NUMBER, 1, &run->cores, err);
}

static archsim_status read_fitted_run(const archsim_xml *element, archsim_fitted_run *run,
                                      archsim_error *err)
{
    ARCHSIM_TRY(archsim_xml_check(element, "error " ARCHSIM_SPEED_WORDS, "", err));
    for (archsim_speed_kind kind = 0; kind < ARCHSIM_SPEED_KINDS; kind++) {
        if (archsim_xml_get(element, archsim_speed_name(kind)))
            ARCHSIM_TRY(archsim_xml_number(element, archsim_speed_name(kind), ARCHSIM_NUMBER, 0,
                                           &run->shares[kind], err));
        run->shares[kind] = fmin(run->shares[kind], 1);
    }
    return archsim_xml_number(element, "error", ARCHSIM_NUMBER, -INFINITY, &run->error, err);
}

static archsim_status read_hash(const archsim_xml *root, const char *attribute, uint64_t *hash,
                                archsim_error *err)
{
    const char *text = archsim_xml_get(root, attribute);
    if (!text)
        return ARCHSIM_OK;
    char *end;
    *hash = strtoull(text, &end, 16);
    return *end ? archsim_bad_input(err, root->location, "%s is not hexadecimal; fit again",
                                    attribute)
                : ARCHSIM_OK;
}

static archsim_status read_head(const archsim_xml *root, archsim_calibration *calibration,
                                archsim_error *err)
{
    if (strcmp(root->name, "calibration") != 0)
        return archsim_bad_input(err, root->location,
                                 "this is <%s>, not a calibration; archsim fit writes one",
                                 root->name);
    const char *version;
    ARCHSIM_TRY(archsim_xml_require(root, "version", &version, err));
    if (strcmp(version, "1") != 0 && strcmp(version, FORMAT_VERSION) != 0)
        return archsim_bad_input(err, root->location,
                                 "the calibration has format version %s, and this archsim reads "
                                 "up to version " FORMAT_VERSION "; update archsim, or fit again",
                                 version);
    ARCHSIM_TRY(archsim_xml_check(
        root, "version machine algorithm runs machine-hash algorithm-hash unexplained",
        "source parameter range left-out fitted", err));
    ARCHSIM_TRY(read_hash(root, "machine-hash", &calibration->machine_hash, err));
    ARCHSIM_TRY(read_hash(root, "algorithm-hash", &calibration->algorithm_hash, err));
    if (archsim_xml_get(root, "unexplained"))
        ARCHSIM_TRY(archsim_xml_number(root, "unexplained", ARCHSIM_NUMBER, 0,
                                       &calibration->unexplained, err));
    ARCHSIM_TRY(archsim_xml_require(root, "machine", &calibration->machine, err));
    ARCHSIM_TRY(archsim_xml_require(root, "algorithm", &calibration->algorithm, err));
    double runs;
    ARCHSIM_TRY(archsim_xml_number(root, "runs", ARCHSIM_NUMBER, 0, &runs, err));
    calibration->run_count = (size_t)fmin(runs, 1e15);
    return ARCHSIM_OK;
}

static size_t count_children(const archsim_xml *root, const char *name)
{
    size_t count = 0;
    for (const archsim_xml *child = root->children; child; child = child->next)
        count += strcmp(child->name, name) == 0;
    return count;
}

static archsim_status read_body(const archsim_xml *root, archsim_arena *arena,
                                archsim_calibration *to, archsim_error *err)
{
    size_t parameter_count = count_children(root, "parameter");
    if (parameter_count > ARCHSIM_MAX_FITTED)
        return archsim_fail_at(err, ARCHSIM_ERR_LIMIT, root->location,
                               "a calibration holds at most %d parameters", ARCHSIM_MAX_FITTED);
    const char **sources =
        archsim_arena_alloc(arena, count_children(root, "source"), sizeof *sources);
    archsim_fitted *parameters = archsim_arena_alloc(arena, parameter_count, sizeof *parameters);
    archsim_measured_range *ranges =
        archsim_arena_alloc(arena, count_children(root, "range"), sizeof *ranges);
    archsim_left_out *left_out =
        archsim_arena_alloc(arena, count_children(root, "left-out"), sizeof *left_out);
    archsim_fitted_run *fitted =
        archsim_arena_alloc(arena, count_children(root, "fitted"), sizeof *fitted);
    if (!sources || !parameters || !ranges || !left_out || !fitted)
        return archsim_no_memory(err);
    to->sources = sources;
    to->parameters = parameters;
    to->ranges = ranges;
    to->left_out = left_out;
    to->fitted_runs = fitted;
    for (const archsim_xml *child = root->children; child; child = child->next) {
        if (strcmp(child->name, "source") == 0) {
            ARCHSIM_TRY(archsim_xml_check(child, "", "", err));
            sources[to->source_count++] = child->text;
        } else if (strcmp(child->name, "parameter") == 0) {
            size_t index = to->parameter_count++;
            ARCHSIM_TRY(read_parameter(child, index, arena, &parameters[index], err));
        } else if (strcmp(child->name, "range") == 0) {
            ARCHSIM_TRY(read_range(child, &ranges[to->range_count++], err));
        } else if (strcmp(child->name, "fitted") == 0) {
            ARCHSIM_TRY(read_fitted_run(child, &fitted[to->fitted_run_count++], err));
        } else {
            ARCHSIM_TRY(read_left_out(child, &left_out[to->left_out_count++], err));
        }
    }
    return ARCHSIM_OK;
}

static archsim_status read_calibration(const char *bytes, size_t size, archsim_arena *arena,
                                       archsim_calibration *calibration, archsim_error *err)
{
    const archsim_xml *root;
    ARCHSIM_TRY(archsim_xml_parse(calibration->origin, bytes, size, arena, &root, err));
    ARCHSIM_TRY(read_head(root, calibration, err));
    return read_body(root, arena, calibration, err);
}

archsim_status archsim_calibration_parse(const char *file, const char *bytes, size_t size,
                                         archsim_calibration **out, archsim_error *err)
{
    *out = NULL;
    archsim_arena *arena;
    archsim_calibration *calibration = archsim_calibration_create(&arena);
    if (!calibration)
        return archsim_no_memory(err);
    calibration->origin = archsim_arena_text(arena, file);
    archsim_status status = calibration->origin
                                ? read_calibration(bytes, size, arena, calibration, err)
                                : archsim_no_memory(err);
    if (status == ARCHSIM_OK)
        *out = calibration;
    else
        archsim_calibration_destroy(calibration);
    return status;
}

archsim_status archsim_calibration_load(const char *path, archsim_calibration **out,
                                        archsim_error *err)
{
    *out = NULL;
    char *bytes;
    size_t size;
    ARCHSIM_TRY(archsim_file_read(path, &bytes, &size, err));
    archsim_status status = archsim_calibration_parse(path, bytes, size, out, err);
    free(bytes);
    return status;
}

/* Writing */

typedef struct {
    xmlTextWriterPtr xml;
    bool failed;
} writer;

static void check(writer *out, int written)
{
    out->failed |= written < 0;
}

static void start(writer *out, const char *element)
{
    check(out, xmlTextWriterStartElement(out->xml, BAD_CAST element));
}

static void put_text(writer *out, const char *attribute, const char *text)
{
    check(out, xmlTextWriterWriteAttribute(out->xml, BAD_CAST attribute, BAD_CAST text));
}

static void put_exact(writer *out, const char *attribute, double number, const char *unit)
{
    check(out, xmlTextWriterWriteFormatAttribute(
                   out->xml, BAD_CAST attribute, "%s%s%s",
                   archsim_quantity_exact(number, ARCHSIM_NUMBER).text, *unit ? " " : "", unit));
}

static void put_rounded(writer *out, const char *attribute, double number)
{
    check(out, ARCHSIM_IN_C_LOCALE(xmlTextWriterWriteFormatAttribute(out->xml, BAD_CAST attribute,
                                                                     "%.6g", number)));
}

static void write_parameter(writer *out, const archsim_fitted *fitted, size_t index)
{
    start(out, "parameter");
    put_text(out, "name", fitted->name);
    put_text(out, "of", fitted->of_machine ? "machine" : "algorithm");
    put_exact(out, "value", fitted->value, fitted->unit);
    put_rounded(out, "factor", fitted->factor);
    put_exact(out, "prior", fitted->prior, fitted->unit);
    put_rounded(out, "prior-factor", fitted->prior_factor);
    if (fitted->rival > 0)
        put_exact(out, "rival", fitted->rival, fitted->unit);
    if (index > 0) {
        check(out, xmlTextWriterStartAttribute(out->xml, BAD_CAST "correlations"));
        for (size_t i = 0; i < index; i++)
            check(out, ARCHSIM_IN_C_LOCALE(xmlTextWriterWriteFormatString(
                           out->xml, "%s%.4f", i ? " " : "", fitted->correlations[i])));
    }
    check(out, xmlTextWriterEndElement(out->xml));
}

static void write_fitted_run(writer *out, const archsim_fitted_run *run)
{
    start(out, "fitted");
    put_rounded(out, "error", run->error);
    for (archsim_speed_kind kind = 0; kind < ARCHSIM_SPEED_KINDS; kind++) {
        if (run->shares[kind] > 0)
            put_rounded(out, archsim_speed_name(kind), run->shares[kind]);
    }
    check(out, xmlTextWriterEndElement(out->xml));
}

static void put_hash(writer *out, const char *attribute, uint64_t hash)
{
    if (hash)
        check(out,
              xmlTextWriterWriteFormatAttribute(out->xml, BAD_CAST attribute, "%016" PRIx64, hash));
}

static void write_children(writer *out, const archsim_calibration *calibration)
{
    for (size_t i = 0; i < calibration->source_count; i++)
        check(out, xmlTextWriterWriteElement(out->xml, BAD_CAST "source",
                                             BAD_CAST calibration->sources[i]));
    for (size_t i = 0; i < calibration->parameter_count; i++)
        write_parameter(out, &calibration->parameters[i], i);
    for (size_t i = 0; i < calibration->range_count; i++) {
        start(out, "range");
        put_text(out, "name", calibration->ranges[i].name);
        put_exact(out, "low", calibration->ranges[i].low, "");
        put_exact(out, "high", calibration->ranges[i].high, "");
        check(out, xmlTextWriterEndElement(out->xml));
    }
    for (size_t i = 0; i < calibration->left_out_count; i++) {
        start(out, "left-out");
        put_rounded(out, "error", calibration->left_out[i].error);
        put_exact(out, "cores", calibration->left_out[i].cores, "");
        check(out, xmlTextWriterEndElement(out->xml));
    }
    for (size_t i = 0; i < calibration->fitted_run_count; i++)
        write_fitted_run(out, &calibration->fitted_runs[i]);
}

archsim_status archsim_calibration_write(const archsim_calibration *calibration, FILE *file,
                                         archsim_error *err)
{
    /* Into memory first: libxml2 would print its own complaint about a stream that fails. */
    xmlBufferPtr buffer = xmlBufferCreate();
    writer out = {.xml = buffer ? xmlNewTextWriterMemory(buffer, 0) : NULL};
    check(&out, xmlTextWriterSetIndent(out.xml, 1));
    check(&out, xmlTextWriterSetIndentString(out.xml, BAD_CAST "  "));
    check(&out, xmlTextWriterStartDocument(out.xml, NULL, "UTF-8", NULL));
    start(&out, "calibration");
    put_text(&out, "version", FORMAT_VERSION);
    put_text(&out, "machine", calibration->machine);
    put_text(&out, "algorithm", calibration->algorithm);
    put_exact(&out, "runs", (double)calibration->run_count, "");
    put_hash(&out, "machine-hash", calibration->machine_hash);
    put_hash(&out, "algorithm-hash", calibration->algorithm_hash);
    if (calibration->unexplained > 0)
        put_rounded(&out, "unexplained", calibration->unexplained);
    write_children(&out, calibration);
    check(&out, xmlTextWriterEndDocument(out.xml));
    xmlFreeTextWriter(out.xml);
    if (!out.failed)
        fputs((const char *)xmlBufferContent(buffer), file);
    xmlBufferFree(buffer);
    return out.failed ? archsim_no_memory(err) : ARCHSIM_OK;
}
