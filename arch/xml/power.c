/* <power>: a part's curve over load, and the machine's PUE. */
#include "arch/xml/reader.h"

static archsim_status read_points(const archsim_machine_reader *reader, const archsim_xml *element,
                                  archsim_power_rule *rule)
{
    archsim_power_point_rule *points = archsim_machine_xml_room(reader, element, sizeof *points);
    if (!(rule->points = points))
        return archsim_no_memory(reader->err);
    for (const archsim_xml *child = element->children; child; child = child->next) {
        archsim_power_point_rule *point = &points[rule->point_count++];
        point->location = child->location;
        ARCHSIM_TRY(archsim_machine_xml_check(reader, child, "load watts", ""));
        ARCHSIM_TRY(archsim_machine_xml_need(reader, child, "load", ARCHSIM_NUMBER, &point->load));
        ARCHSIM_TRY(archsim_machine_xml_need(reader, child, "watts", ARCHSIM_POWER, &point->watts));
    }
    return ARCHSIM_OK;
}

static archsim_status read_curve(const archsim_machine_reader *reader, const archsim_xml *element,
                                 archsim_part *part)
{
    if (part->power)
        return archsim_bad_input(reader->err, element->location,
                                 "'%s' already states its power on line %d; a part has one <power>",
                                 part->name, part->power->location.line);
    archsim_power_rule *rule = archsim_arena_alloc(reader->arena, 1, sizeof *rule);
    if (!(part->power = rule))
        return archsim_no_memory(reader->err);
    rule->location = element->location;
    ARCHSIM_TRY(archsim_machine_xml_need(reader, element, "idle", ARCHSIM_POWER, &rule->idle));
    ARCHSIM_TRY((element->children ? archsim_machine_xml_need : archsim_machine_xml_expr)(
        reader, element, "full", ARCHSIM_POWER, &rule->full));
    ARCHSIM_TRY(archsim_machine_xml_expr(reader, element, "off", ARCHSIM_POWER, &rule->off));
    ARCHSIM_TRY(
        archsim_machine_xml_expr(reader, element, "boot_time", ARCHSIM_TIME, &rule->boot_time));
    ARCHSIM_TRY(archsim_machine_xml_expr(reader, element, "boot_energy", ARCHSIM_ENERGY,
                                         &rule->boot_energy));
    return read_points(reader, element, rule);
}

static archsim_status read_pue(const archsim_machine_reader *reader, const archsim_xml *element,
                               const archsim_part *part)
{
    archsim_machine *machine = reader->machine;
    if (part != reader->input->whole)
        return archsim_bad_input(reader->err, element->location,
                                 "pue= is the whole site's; put <power pue=\"...\"/> directly in "
                                 "<machine>");
    if (reader->input->outer) /* an included file does not speak for the site */
        return ARCHSIM_OK;
    if (machine->pue)
        return archsim_bad_input(reader->err, element->location,
                                 "the PUE is already stated on line %d",
                                 machine->pue_location.line);
    machine->pue_location = element->location;
    return archsim_machine_xml_expr(reader, element, "pue", ARCHSIM_NUMBER, &machine->pue);
}

archsim_status archsim_machine_xml_power(const archsim_machine_reader *reader,
                                         const archsim_xml *element, archsim_part *part)
{
    ARCHSIM_TRY(archsim_machine_xml_check(reader, element,
                                          "idle full off boot_time boot_energy pue", "point"));
    if (!archsim_xml_get(element, "pue"))
        return read_curve(reader, element, part);
    ARCHSIM_TRY(read_pue(reader, element, part));
    size_t others = element->attribute_count - 1 - (archsim_xml_get(element, "about") != NULL);
    return others > 0 || element->children ? read_curve(reader, element, part) : ARCHSIM_OK;
}
