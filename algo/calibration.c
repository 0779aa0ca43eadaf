/* Finding the calibrations that ship with the built-in algorithms. */
#include "core/calibration/calibration.h"

#include <string.h>

#include "core/algorithm/algorithm.h"
#include "core/base/builtin.h"
#include "core/machine/machine.h"

static archsim_status find_shipped(const char *machine, const char *algorithm,
                                   archsim_calibration **out, archsim_error *err)
{
    for (const archsim_builtin *row = archsim_builtin_calibrations; row->name; row++) {
        if (!strstr(row->bytes, machine) || !strstr(row->bytes, algorithm))
            continue; /* saves parsing it */
        ARCHSIM_TRY(archsim_calibration_parse(row->file, row->bytes, row->size, out, err));
        (*out)->shipped = true;
        if (strcmp((*out)->machine, machine) == 0 && strcmp((*out)->algorithm, algorithm) == 0)
            return ARCHSIM_OK;
        archsim_calibration_destroy(*out);
        *out = NULL;
    }
    return ARCHSIM_OK;
}

archsim_status archsim_calibration_select(const archsim_machine *machine,
                                          const archsim_algorithm *algorithm, const char *choice,
                                          archsim_calibration **out, archsim_error *err)
{
    *out = NULL;
    if (!choice) {
        /* A user's copy keeps the built-in's name, but may have been edited out of recognition. */
        if (algorithm->builtin && machine->builtin)
            ARCHSIM_TRY(find_shipped(archsim_machine_name(machine), algorithm->name, out, err));
        return algorithm->builtin && machine->like && !*out
                   ? find_shipped(machine->like, algorithm->name, out, err)
                   : ARCHSIM_OK;
    }
    if (strcmp(choice, "none") == 0)
        return ARCHSIM_OK;
    if (!archsim_builtin_named(archsim_builtin_machines, choice))
        return archsim_calibration_load(choice, out, err);
    ARCHSIM_TRY(find_shipped(choice, algorithm->name, out, err));
    if (!*out)
        return archsim_fail(err, ARCHSIM_ERR_INPUT,
                            "no calibration of %s on %s is shipped; make one with archsim fit",
                            algorithm->name, choice);
    return ARCHSIM_OK;
}
