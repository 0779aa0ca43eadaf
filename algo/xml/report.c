/* <report>: figures that follow from a run's time, and the parameters that only they read. */
#include "algo/xml/reader.h"

static archsim_status read_figure(archsim_reader *reader, const archsim_xml *element)
{
    static const char *const names[ARCHSIM_FIGURE_LOCALS] = {"time", "cost", "peak"};
    const archsim_dimension dimensions[] = {ARCHSIM_TIME, ARCHSIM_NUMBER, ARCHSIM_RATE};
    archsim_figure_spec figure = {0};
    ARCHSIM_TRY(archsim_reader_check(reader, element, "name value type about", ""));
    ARCHSIM_TRY(archsim_reader_need_text(reader, element, "name", &figure.name));
    ARCHSIM_TRY(archsim_name_check(figure.name, element->location, reader->err));
    ARCHSIM_TRY(archsim_reader_text(reader, element, "about", &figure.about));
    reader->scope = reader->algorithm->params.scope;
    ARCHSIM_TRY(archsim_reader_type(reader, element, &figure.type));
    for (int slot = 0; slot < ARCHSIM_FIGURE_LOCALS; slot++) {
        archsim_scope local = {.name = names[slot],
                               .bank = ARCHSIM_LOCAL,
                               .slot = slot,
                               .dimension = dimensions[slot]};
        ARCHSIM_TRY(archsim_scope_push(&reader->scope, local, &reader->scratch, reader->err));
    }
    ARCHSIM_TRY(archsim_reader_need_expr(reader, element, "value", &ARCHSIM_NUMBER, &figure.value));
    return archsim_array_push(&reader->algorithm->figures, figure) ? ARCHSIM_OK
                                                                   : archsim_no_memory(reader->err);
}

archsim_status archsim_reader_report(archsim_reader *reader, const archsim_xml *element)
{
    archsim_params *params = &reader->algorithm->params;
    const archsim_scope *outside = params->scope;
    size_t first = params->list.count;
    ARCHSIM_TRY(archsim_reader_check(reader, element, "about", "param let figure"));
    for (const archsim_xml *child = element->children; child; child = child->next)
        ARCHSIM_TRY(archsim_xml_is(child, "figure")
                        ? read_figure(reader, child)
                        : archsim_params_read(params, child, reader->arena, reader->err));
    for (size_t i = first; i < params->list.count; i++)
        params->list.items[i].unranged = true;
    params->scope = outside;
    return ARCHSIM_OK;
}
