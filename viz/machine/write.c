/* Checking a machine's parameters, and choosing its writer. */
#include "viz/machine/write.h"
#include "viz/machine/view.h"
#include "viz/show/show.h"
#include "viz/show/xml_copy.h"
#include "viz/write/writers.h"

static archsim_status write_summary(archsim_hardware *hardware, bool as_json, FILE *file,
                                    archsim_error *err)
{
    archsim_document document = {.audience = as_json ? ARCHSIM_FOR_PROGRAMS : ARCHSIM_FOR_GLANCE};
    archsim_status status = archsim_describe_machine(&document, hardware, err);
    if (status == ARCHSIM_OK)
        status = (as_json ? archsim_write_json : archsim_write_text)(&document, file, err);
    archsim_document_clear(&document);
    return status;
}

static archsim_status write_format(archsim_hardware *hardware, archsim_format format, FILE *file,
                                   archsim_error *err)
{
    switch (format) {
    case ARCHSIM_FORMAT_DOT:
        return archsim_hardware_write_dot(hardware, file, err);
    case ARCHSIM_FORMAT_SVG:
        return archsim_show_svg(archsim_hardware_write_dot, hardware, file, err);
    case ARCHSIM_FORMAT_XML:
        return archsim_machine_write_copy(hardware->machine, file, err);
    default:
        return write_summary(hardware, format == ARCHSIM_FORMAT_JSON, file, err);
    }
}

archsim_status archsim_machine_write(const archsim_machine *machine,
                                     const archsim_run_options *options, archsim_format format,
                                     FILE *file, archsim_error *err)
{
    static const archsim_run_options defaults;
    options = options ? options : &defaults;
    archsim_hardware *hardware;
    ARCHSIM_TRY(archsim_hardware_configure(machine, options->cores, options->settings,
                                           options->setting_count, &hardware, err));
    archsim_status status = write_format(hardware, format, file, err);
    archsim_hardware_destroy(hardware);
    return status;
}
