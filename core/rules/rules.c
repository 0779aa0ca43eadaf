#include "core/rules/rules.h"

#include <string.h>

#include "core/rules/loggops/rules.h"
#include "core/rules/sharing/rules.h"

static const archsim_rules *const all_rules[] = {&archsim_sharing_rules, &archsim_loggops_rules};

archsim_status archsim_engine_for(archsim_run_context *run, archsim_engine **out)
{
    const char *name = archsim_hardware_timing(run->hardware)->name;
    for (size_t i = 0; i < ARCHSIM_COUNT(all_rules); i++) {
        if (strcmp(all_rules[i]->name, name) == 0)
            return archsim_engine_create(run, all_rules[i], out);
    }
    return archsim_fail(run->err, ARCHSIM_ERR_INPUT, "there are no timing rules called '%s'", name);
}
