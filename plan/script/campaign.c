/* A campaign's script: its one job array, or else a script that submits each of its arrays. */
#include <stdlib.h>
#include <string.h>

#include "archsim/version.h"
#include "core/base/fail.h"
#include "plan/script/scheduler.h"
#include "plan/script/script.h"

#define SUBMITTING_S 300.0

/* It is meant for a login node, but submitted like any other script it is a short job. */
static void write_opening(const archsim_campaign *campaign, const archsim_script_options *options,
                          FILE *file)
{
    const archsim_scheduler_kind *scheduler = &archsim_schedulers[options->scheduler];
    archsim_plan_request request = campaign->arrays->request;
    request.nodes = request.cores = request.processes = request.threads = request.node_cores = 1;
    request.whole_nodes = false;
    request.memory_bytes = 0;
    request.walltime_s = SUBMITTING_S;
    fputs("#!/bin/bash\n", file);
    scheduler->write_directives(&(archsim_directives){"submit", options->account, &request, 0},
                                file);
    fprintf(file,
            "\n# Written by archsim " ARCHSIM_VERSION ". Run it with bash: it submits the %zu "
            "scripts below,\n# and passes its own arguments on to %s.\n"
            "set -e\ncd \"${%s:-.}\"\n",
            campaign->array_count, scheduler->submit, scheduler->folder_variable);
}

/* A path may hold any line, so the word that ends the text is one that is not in it. */
static void write_submission(const archsim_scheduler_kind *scheduler, const char *text, FILE *file)
{
    char end[32] = "END";
    for (unsigned tried = 1; strstr(text, end); tried++)
        snprintf(end, sizeof end, "END%u", tried);
    fprintf(file, "\n%s %s \"$@\" <<'%s'\n%s%s\n", scheduler->submit, scheduler->same_account, end,
            text, end);
}

static archsim_status embed_array(const archsim_campaign *campaign, size_t array,
                                  const archsim_script_options *options, FILE *file,
                                  archsim_error *err)
{
    char *text = NULL;
    size_t size;
    FILE *memory = open_memstream(&text, &size);
    if (!memory)
        return archsim_no_memory(err);
    archsim_status status = archsim_array_write_script(campaign, array, options, memory, err);
    if (fclose(memory) != 0 && status == ARCHSIM_OK)
        status = archsim_no_memory(err);
    if (status == ARCHSIM_OK && array == 0) /* now that its texts are checked */
        write_opening(campaign, options, file);
    if (status == ARCHSIM_OK)
        write_submission(&archsim_schedulers[options->scheduler], text, file);
    free(text);
    return status;
}

archsim_status archsim_campaign_write_script(const archsim_campaign *campaign,
                                             const archsim_script_options *options, FILE *file,
                                             archsim_error *err)
{
    if (options->result)
        return archsim_fail(err, ARCHSIM_ERR_USAGE,
                            "--result names one file; with several inputs, each output is named "
                            "after its input");
    if (campaign->array_count == 0)
        return archsim_plan_write_script(campaign->lead, options, file, err);
    if (campaign->array_count == 1)
        return archsim_array_write_script(campaign, 0, options, file, err);
    for (size_t array = 0; array < campaign->array_count; array++)
        ARCHSIM_TRY(embed_array(campaign, array, options, file, err));
    return ARCHSIM_OK;
}
