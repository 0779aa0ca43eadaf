/* A document's figure or Gantt chart as SVG. */
#include "viz/gantt/gantt.h"
#include "viz/write/writers.h"

static void draw_heading(archsim_canvas *canvas, const archsim_document *document)
{
    const archsim_font small = {.colour = ARCHSIM_MUTED};
    canvas->y = 20;
    archsim_draw_paragraph(canvas, document->answer, (archsim_font){.size = 17, .bold = true});
    canvas->y += 2;
    archsim_draw_paragraph(canvas, document->caption, small);
    archsim_draw_paragraph(canvas, document->settings, small);
}

static archsim_status write_picture(archsim_document *document, int width, FILE *file,
                                    archsim_error *err)
{
    archsim_canvas canvas;
    if (!archsim_canvas_open(&canvas, width))
        return archsim_no_memory(err);
    bool alone = document->audience != ARCHSIM_FOR_PAGE; /* a page has the words around it */
    if (alone)
        draw_heading(&canvas, document);
    canvas.y += 14;
    if (document->draw)
        document->draw(&canvas, document);
    if (document->run)
        archsim_draw_gantt(&canvas, document);
    if (document->run && alone && document->figure.plot_count)
        canvas.y += 14;
    if (!document->run || (alone && document->figure.plot_count))
        archsim_draw_figure(&canvas, &document->figure);
    for (size_t i = 0; alone && i < document->subject->note_count; i++)
        archsim_draw_paragraph(&canvas, document->subject->notes[i],
                               (archsim_font){.size = 11, .colour = ARCHSIM_MUTED});
    canvas.y += 12;
    return archsim_canvas_finish(&canvas, document->answer, file) ? ARCHSIM_OK
                                                                  : archsim_no_memory(err);
}

archsim_status archsim_write_svg(archsim_document *document, FILE *file, archsim_error *err)
{
    return write_picture(document, ARCHSIM_PICTURE_WIDTH, file, err);
}

archsim_status archsim_write_narrow_svg(archsim_document *document, FILE *file, archsim_error *err)
{
    return write_picture(document, ARCHSIM_NARROW_WIDTH, file, err);
}
