#include "viz/show/show.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/graphviz.h"
#include "viz/plot/svg.h"
#include "viz/text/escape.h"

enum {
    LINE_BYTES = 38,
    MOST_LINES = 5
};

archsim_status archsim_show_svg(archsim_dot_writer *write_dot, const void *subject, FILE *file,
                                archsim_error *err)
{
    char *dot = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&dot, &size);
    if (!stream)
        return archsim_no_memory(err);
    archsim_status status = write_dot(subject, stream, err);
    if (fclose(stream) != 0 && status == ARCHSIM_OK)
        status = archsim_no_memory(err);
    if (status == ARCHSIM_OK)
        status = archsim_graphviz_run("svg", dot, size, file, err);
    free(dot);
    return status;
}

/* At most one line of text, broken at a space where there is one. Returns what is left. */
static const char *write_line(FILE *file, const char *text)
{
    size_t length = strcspn(text, "\n");
    if (length > LINE_BYTES) {
        const char *space = memrchr(text, ' ', LINE_BYTES + 1);
        length = space && space > text ? (size_t)(space - text) : LINE_BYTES;
        while (length > 1 && ((unsigned char)text[length] & 0xc0) == 0x80)
            length--;
    }
    /* Graphviz reads escapes such as \N even in markup, so each backslash is doubled. */
    char line[2 * LINE_BYTES + 1] = {0};
    for (size_t from = 0, to = 0; from < length; from++) {
        line[to++] = text[from];
        if (text[from] == '\\')
            line[to++] = '\\';
    }
    archsim_write_escaped(file, line, ARCHSIM_AS_MARKUP);
    return text + length + (text[length] == ' ' || text[length] == '\n');
}

static void write_wrapped(FILE *file, const char *text)
{
    for (int line = 0; *text && line < MOST_LINES; line++) {
        fputs(line ? "<br/>" : "", file);
        text = write_line(file, text);
    }
    fputs(*text ? " ..." : "", file);
}

void archsim_write_dot_label(FILE *file, const char *word, const char *name, const char *detail)
{
    fputs("label=<", file);
    write_wrapped(file, word);
    if (name) {
        fputs(*word ? ": " : "", file);
        write_wrapped(file, name);
    }
    if (detail && *detail) {
        fputs("<br/><font point-size=\"10\" color=\"" ARCHSIM_MUTED "\">", file);
        write_wrapped(file, detail);
        fputs("</font>", file);
    }
    fputc('>', file);
}

archsim_quantity_text archsim_param_text(const archsim_param *param, archsim_value value)
{
    archsim_quantity_text out;
    if (param->choice_count > 0)
        snprintf(out.text, sizeof out.text, "%s", param->choices[value.integer]);
    else if (value.is_integer && archsim_dimension_equal(param->dimension, ARCHSIM_NUMBER))
        snprintf(out.text, sizeof out.text, "%" PRId64, value.integer);
    else
        out = archsim_quantity_format(archsim_value_real(value), param->dimension);
    return out;
}
