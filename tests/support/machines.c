#include "tests/support/machines.h"

#include <string.h>

static archsim_machine *latest_machine;
static archsim_hardware *latest_hardware;
static archsim_hops latest_hops;

const char *machine_file(const char *content)
{
    return scratch_file("m.xml", text_of("<machine name='m'>%s</machine>", content));
}

const char *platform_file(const char *content)
{
    return scratch_file("p.xml", text_of("<platform version='4.1'>%s</platform>", content));
}

archsim_hardware *hardware_at(const char *name_or_path, int64_t cores, const char *setting)
{
    archsim_error err;
    archsim_hardware_destroy(latest_hardware);
    archsim_machine_destroy(latest_machine);
    latest_hardware = NULL;
    assert_ok(archsim_machine_load(name_or_path, &latest_machine, &err), &err);
    archsim_setting given = {0};
    if (setting) {
        int length = (int)strcspn(setting, "=");
        given = (archsim_setting){text_of("%.*s", length, setting), setting + length + 1, 0};
    }
    assert_ok(archsim_hardware_configure(latest_machine, cores, &given, setting != NULL,
                                         &latest_hardware, &err),
              &err);
    return latest_hardware;
}

archsim_hardware *hardware_holding(const char *content)
{
    return hardware_at(machine_file(content), 0, NULL);
}

const char *machine_fault_at(const char *name_or_path)
{
    archsim_error err;
    archsim_machine *machine;
    if (archsim_machine_load(name_or_path, &machine, &err) == ARCHSIM_OK) {
        archsim_machine_destroy(machine);
        return "it was not refused";
    }
    assert_null(machine);
    return text_of("%s", err.message);
}

void check_refusals(const char *(*wrap)(const char *), const refusal *rows, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const char *path = wrap(rows[i].content);
        const char *message = machine_fault_at(path);
        assert_contains(message, rows[i].message);
        assert_contains(message, text_of("%s:", path));
        assert_in_range(message[strlen(path) + 1], '1', '9');
    }
}

archsim_element element_at(archsim_hardware *hardware, const char *path)
{
    archsim_error err;
    archsim_element element;
    assert_ok(archsim_hardware_find(hardware, path, (archsim_location){0}, &element, &err), &err);
    return element;
}

const archsim_hops *hops_between(archsim_hardware *hardware, archsim_element from,
                                 archsim_element to)
{
    archsim_error err;
    latest_hops.count = 0;
    assert_ok(archsim_hardware_route(hardware, from, to, &latest_hops, &err), &err);
    return &latest_hops;
}

const char *route_text(archsim_hardware *hardware, const char *from, const char *to)
{
    archsim_error err;
    latest_hops.count = 0;
    if (archsim_hardware_route(hardware, element_at(hardware, from), element_at(hardware, to),
                               &latest_hops, &err) != ARCHSIM_OK)
        return text_of("%s", err.message);
    const char *text = "";
    for (size_t i = 0; i < latest_hops.count; i++)
        text = text_of("%s%s%s", text, i ? "; " : "",
                       archsim_hardware_channel_path(hardware, latest_hops.items[i].channel).text);
    return text;
}
