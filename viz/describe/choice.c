#include <math.h>
#include <string.h>

#include "viz/describe/describe.h"
#include "viz/text/number.h"

static const char *const goals[] = {
    [ARCHSIM_BY_TIME] = "time", [ARCHSIM_BY_COST] = "cost", [ARCHSIM_BY_ENERGY] = "energy"};

static void put_rank(archsim_section *table, const archsim_rank *rank, bool of_several)
{
    static const char *const verdicts[] = {[ARCHSIM_FITS] = "fits",
                                           [ARCHSIM_TOO_SLOW] = "too slow",
                                           [ARCHSIM_TOO_DEAR] = "too dear",
                                           [ARCHSIM_DOES_NOT_FIT] = "does not fit"};
    bool runs = rank->verdict != ARCHSIM_DOES_NOT_FIT;
    double known = runs ? 1 : NAN;
    archsim_put_text(table, "machine", "Machine", rank->machine);
    archsim_put_text(table, "algorithm", of_several ? "Algorithm" : NULL, rank->algorithm);
    archsim_put_text(table, "verdict", NULL, verdicts[rank->verdict]);
    archsim_put(table, "cores", "Cores", ARCHSIM_CELL_COUNT, known * (double)rank->cores);
    archsim_put(table, "nodes", "Nodes", ARCHSIM_CELL_COUNT, known * (double)rank->nodes);
    archsim_put_forecast(table, "makespan_s", "Time", runs ? &rank->time : NULL);
    archsim_put_text(table, NULL, "Basis", runs ? archsim_basis_name(rank->time.basis) : NULL);
    archsim_put(table, "core_hours", "Core-hours", ARCHSIM_CELL_NUMBER, known * rank->core_hours);
    archsim_put(table, "cost", "Cost", ARCHSIM_CELL_NUMBER, known * rank->cost);
    archsim_put(table, "energy_j", "Energy", ARCHSIM_CELL_ENERGY, known * rank->energy_j);
    archsim_put(table, "too_close", NULL, ARCHSIM_CELL_FLAG, rank->too_close);
    archsim_put_text(table, "remark", NULL, rank->remark);
}

static void add_remarks(archsim_document *document, const archsim_choice *choice)
{
    const char **remarks = archsim_document_alloc(document, choice->rank_count, sizeof *remarks);
    size_t count = 0;
    for (size_t i = 0; remarks && i < choice->rank_count; i++) {
        const archsim_rank *rank = &choice->ranking[i];
        if (*rank->remark)
            remarks[count++] = archsim_phrase(document, "%s: %s", rank->machine, rank->remark);
    }
    archsim_add_list(document, NULL, "Remarks", remarks, count);
}

typedef enum {
    TIME = ARCHSIM_BY_TIME,
    COST = ARCHSIM_BY_COST,
    ENERGY = ARCHSIM_BY_ENERGY,
    CORE_HOURS
} measure;

static const char *bar_note(archsim_document *document, const archsim_rank *rank, measure what,
                            double value)
{
    if (rank->verdict == ARCHSIM_DOES_NOT_FIT)
        return "does not fit";
    if (!isfinite(value))
        return "not stated";
    if (what == ENERGY)
        return archsim_phrase(document, "%s",
                              archsim_quantity_format(rank->energy_j, ARCHSIM_ENERGY).text);
    if (what == TIME)
        return archsim_phrase(document, "%s on %s", archsim_duration(document, value),
                              archsim_counted(document, (double)rank->cores, "core"));
    return archsim_phrase(document, "%s", archsim_number_text(value).text);
}

static void plot_measure(archsim_document *document, const archsim_choice *choice, measure what)
{
    static const char *const titles[] = {"Time", "Cost", "Energy", "Core-hours"};
    archsim_plot_axis axis = {.unit = what == TIME     ? ARCHSIM_OF_SECONDS
                                      : what == ENERGY ? ARCHSIM_OF_JOULES
                                                       : ARCHSIM_OF_NUMBERS};
    archsim_plot *plot = archsim_add_plot(document, titles[what], axis, axis);
    bool any = what == TIME;
    for (size_t i = 0; i < choice->rank_count; i++) {
        const archsim_rank *rank = &choice->ranking[i];
        const archsim_forecast *time = &rank->time;
        const double values[] = {time->seconds, rank->cost, rank->energy_j, rank->core_hours};
        double value = rank->verdict == ARCHSIM_DOES_NOT_FIT ? NAN : values[what];
        const char *colour = rank->verdict != ARCHSIM_FITS ? ARCHSIM_IDLE
                             : i == 0                      ? ARCHSIM_BLUE
                                                           : ARCHSIM_PALE;
        archsim_plot_add_bar(plot,
                             (archsim_bar){rank->machine, bar_note(document, rank, what, value),
                                           colour, value, value * time->low_s / time->seconds,
                                           value * time->high_s / time->seconds});
        any |= isfinite(value);
        if (time->high_s > 0)
            document->figure.footnote = "Whiskers are 90% intervals.";
    }
    if (!any)
        document->figure.plot_count--;
}

void archsim_describe_choice(archsim_document *document)
{
    const archsim_choice *choice = document->report->choice;
    archsim_set_subject(document, &choice->subject);
    document->answer = choice->answer;
    document->cores = choice->ranking->cores;
    if (choice->ranking->verdict != ARCHSIM_DOES_NOT_FIT)
        document->caption = archsim_trust(document, &choice->ranking->time);
    archsim_add_paragraph(document, document->caption);
    archsim_add_lead(document);

    const char *title = archsim_phrase(document, "Ranked by %s", goals[choice->goal]);
    if (choice->deadline_s > 0)
        title = archsim_phrase(document, "%s, within %s", title,
                               archsim_duration(document, choice->deadline_s));
    if (choice->budget > 0)
        title = archsim_phrase(document, "%s, for at most %g", title, choice->budget);
    archsim_section *table =
        archsim_add_table(document, "ranking", title, choice->rank_count, choice->rank_count);
    document->main_table = table;
    bool of_several = false;
    for (size_t i = 0; i < choice->rank_count; i++)
        of_several |= choice->ranking[i].algorithm &&
                      strcmp(choice->ranking[i].algorithm, choice->subject.algorithm) != 0;
    for (const archsim_rank *rank = choice->ranking; archsim_add_row(table); rank++)
        put_rank(table, rank, of_several);
    add_remarks(document, choice);

    archsim_section *top = archsim_add_record(document, "", NULL);
    archsim_put_text(top, "goal", NULL, goals[choice->goal]);
    archsim_put(top, "deadline_s", NULL, ARCHSIM_CELL_SECONDS,
                choice->deadline_s > 0 ? choice->deadline_s : NAN);
    archsim_put(top, "budget", NULL, ARCHSIM_CELL_NUMBER,
                choice->budget > 0 ? choice->budget : NAN);

    plot_measure(document, choice, (measure)choice->goal);
    for (measure what = TIME; what <= CORE_HOURS; what++) {
        if (what != (measure)choice->goal)
            plot_measure(document, choice, what);
    }
}
