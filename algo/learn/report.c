/* What was learnt: for people, for scripts, or the model itself. */
#include <inttypes.h>
#include <jansson.h>

#include "archsim/learn.h"
#include "core/base/fail.h"
#include "core/text/units.h"

static double error_pct(double model, double replay)
{
    return replay > 0 ? 100 * (model / replay - 1) : 0;
}

static void write_advice(const archsim_learning_advice *advice, FILE *out)
{
    if (advice->procs == 0) {
        fputs("The recordings cover the target's size for each rank.\n", out);
        return;
    }
    fprintf(out, "Record next: %" PRId64 " ranks", advice->procs);
    for (size_t i = 0; i < advice->label_count; i++)
        fprintf(out, "%s -D %s=%.15g", i ? "" : " with", advice->labels[i].name,
                advice->labels[i].number);
    fprintf(out, ", since %s.\n", advice->reason);
}

static void write_text(const archsim_learning *learning, FILE *out)
{
    fprintf(out, "%s\n%s\n%s\n\n%s\n", learning->ranks, learning->problem, learning->loop,
            learning->check_count > 1
                ? "Each recording's replay, and the error of a model fitted without it"
                : "The recording's replay, and the error of the model fitted to it");
    int width = (int)strlen("Recording");
    for (size_t i = 0; i < learning->check_count; i++) {
        int own = (int)strlen(learning->checks[i].trace);
        width = own > width ? own : width;
    }
    fprintf(out, "  %-*s  Ranks   Replay     Time  Messages    Bytes\n", width, "Recording");
    for (size_t i = 0; i < learning->check_count; i++) {
        const archsim_learning_check *check = &learning->checks[i];
        fprintf(out, "  %-*s  %5" PRId64 "  %7s  %+6.1f%%  %+7.1f%%  %+6.1f%%\n", width,
                check->trace, check->procs,
                archsim_quantity_format(check->replay_s, ARCHSIM_TIME).text,
                error_pct(check->model_s, check->replay_s),
                error_pct(check->model_messages, check->replay_messages),
                error_pct(check->model_bytes, check->replay_bytes));
    }
    fprintf(out,
            "\nThe model's own error is taken as %.0f%%. Intervals add to that with the distance "
            "from the recordings.\n",
            100 * (learning->error_factor - 1));
    write_advice(&learning->advice, out);
}

static json_t *advice_json(const archsim_learning_advice *advice)
{
    if (advice->procs == 0)
        return json_null();
    json_t *labels = json_object();
    for (size_t i = 0; i < advice->label_count; i++)
        json_object_set_new(labels, advice->labels[i].name, json_real(advice->labels[i].number));
    return json_pack("{sI so ss}", "procs", (json_int_t)advice->procs, "labels", labels, "reason",
                     advice->reason);
}

static archsim_status write_json(const archsim_learning *learning, FILE *out, archsim_error *err)
{
    json_t *checks = json_array(), *warnings = json_array();
    int failed = 0;
    for (const archsim_learning_check *c = learning->checks;
         c < learning->checks + learning->check_count; c++)
        failed |= json_array_append_new(
            checks,
            json_pack("{so? sI sf sf sf sf sf sf}", "trace", json_string(c->trace), "procs",
                      (json_int_t)c->procs, "replay_s", c->replay_s, "model_s", c->model_s,
                      "replay_messages", c->replay_messages, "model_messages", c->model_messages,
                      "replay_bytes", c->replay_bytes, "model_bytes", c->model_bytes));
    for (size_t i = 0; i < learning->warning_count; i++)
        json_array_append_new(warnings, json_string(learning->warnings[i]));
    json_t *all =
        json_pack("{ss ss ss so so sf so}", "ranks", learning->ranks, "problem", learning->problem,
                  "loop", learning->loop, "warnings", warnings, "checks", checks, "error_factor",
                  learning->error_factor, "advice", advice_json(&learning->advice));
    if (all && !failed) {
        json_dumpf(all, out, JSON_INDENT(2));
        fputc('\n', out);
    }
    json_decref(all);
    return all && !failed ? ARCHSIM_OK : archsim_no_memory(err);
}

archsim_status archsim_learning_write(const archsim_learning *learning,
                                      archsim_learning_format format, FILE *out, archsim_error *err)
{
    if (format == ARCHSIM_LEARNING_JSON)
        return write_json(learning, out, err);
    if (format == ARCHSIM_LEARNING_XML)
        fputs(learning->xml, out);
    else
        write_text(learning, out);
    return ARCHSIM_OK;
}
