#include "core/machine/provenance.h"

#include <math.h>

#include "core/text/words.h"

const char *archsim_speed_name(archsim_speed_kind kind)
{
    static const char *const names[] = {"compute", "memory", "bandwidth", "latency", "storage"};
    return names[kind];
}

static archsim_status read_error(const archsim_xml *element, archsim_provenance *provenance,
                                 archsim_error *err)
{
    const char *of;
    int kind = 0;
    double factor = 1;
    ARCHSIM_TRY(archsim_xml_check(element, "of factor about", "", err));
    ARCHSIM_TRY(archsim_xml_require(element, "of", &of, err));
    ARCHSIM_TRY(archsim_xml_choice(element, "of", ARCHSIM_SPEED_WORDS " model power", &kind, err));
    archsim_stated_error *error = kind < ARCHSIM_SPEED_KINDS    ? &provenance->speeds[kind]
                                  : kind == ARCHSIM_SPEED_KINDS ? &provenance->model
                                                                : &provenance->power;
    if (error != &provenance->power || archsim_xml_get(element, "factor"))
        ARCHSIM_TRY(archsim_xml_number(element, "factor", ARCHSIM_NUMBER, 1, &factor, err));
    if (error->stated)
        return archsim_bad_input(err, element->location, "the error of '%s' is stated twice", of);
    *error = (archsim_stated_error){true, archsim_xml_is(element, "measured"), log(factor)};
    return ARCHSIM_OK;
}

static archsim_status read_range(const archsim_xml *element, const archsim_params *params,
                                 bool of_machine, archsim_arena *arena,
                                 archsim_measured_range *range, archsim_error *err)
{
    const char *name, *prefix = "";
    archsim_dimension dimension = ARCHSIM_NUMBER;
    ARCHSIM_TRY(archsim_xml_check(element, "name low high about", "", err));
    ARCHSIM_TRY(archsim_xml_require(element, "name", &name, err));
    if (archsim_words_find("cores procs threads nodes", name) < 0) {
        archsim_param_ref ref;
        archsim_error cause;
        if (archsim_params_find(NULL, params, name, &ref, &cause) != ARCHSIM_OK)
            return archsim_bad_input(err, element->location,
                                     "a range is of cores, procs, threads, nodes or a parameter "
                                     "of this file, and %s",
                                     cause.message);
        name = params->list.items[ref.index].name;
        dimension = params->list.items[ref.index].dimension;
        prefix = of_machine ? "machine." : "algorithm.";
    }
    if (!(range->name = archsim_arena_printf(arena, "%s%s", prefix, name)))
        return archsim_no_memory(err);
    ARCHSIM_TRY(archsim_xml_number(element, "low", dimension, -INFINITY, &range->low, err));
    return archsim_xml_number(element, "high", dimension, range->low, &range->high, err);
}

static archsim_status read_origin(const archsim_xml *element, archsim_arena *arena,
                                  archsim_provenance *provenance, archsim_error *err)
{
    const char *machine = archsim_xml_get(element, "machine");
    if (machine && !(provenance->machine = archsim_arena_text(arena, machine)))
        return archsim_no_memory(err);
    if (archsim_xml_get(element, "scalar"))
        ARCHSIM_TRY(archsim_xml_number(element, "scalar", ARCHSIM_RATE, 1e6,
                                       &provenance->scalar_per_s, err));
    provenance->timed = machine || provenance->scalar_per_s > 0;
    return ARCHSIM_OK;
}

archsim_status archsim_provenance_read(const archsim_xml *element, const archsim_params *params,
                                       bool of_machine, archsim_arena *arena,
                                       archsim_provenance *provenance, archsim_error *err)
{
    if (provenance->stated)
        return archsim_bad_input(err, element->location, "a second <provenance>; join the two");
    provenance->stated = true;
    ARCHSIM_TRY(archsim_xml_check(element, of_machine ? "about" : "machine scalar about",
                                  "measured assumed range", err));
    ARCHSIM_TRY(read_origin(element, arena, provenance, err));
    size_t count = 0;
    for (const archsim_xml *child = element->children; child; child = child->next)
        count++;
    archsim_measured_range *ranges = archsim_arena_alloc(arena, count, sizeof *ranges);
    if (!ranges)
        return archsim_no_memory(err);
    provenance->ranges = ranges;
    for (const archsim_xml *child = element->children; child; child = child->next)
        ARCHSIM_TRY(archsim_xml_is(child, "range")
                        ? read_range(child, params, of_machine, arena,
                                     &ranges[provenance->range_count++], err)
                        : read_error(child, provenance, err));
    return ARCHSIM_OK;
}
