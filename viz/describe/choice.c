#include <math.h>
#include <string.h>

#include "viz/describe/describe.h"
#include "viz/text/number.h"

static const char *const goals[] = {
    [ARCHSIM_BY_TIME] = "time", [ARCHSIM_BY_COST] = "cost", [ARCHSIM_BY_ENERGY] = "energy"};
static const char *const merits[] = {[ARCHSIM_BY_TIME] = "fastest",
                                     [ARCHSIM_BY_COST] = "cheapest",
                                     [ARCHSIM_BY_ENERGY] = "most frugal"};

static const char *processor_of(const archsim_rank *rank)
{
    return rank->processor ? rank->processor : "core";
}

static const char *cores_text(archsim_document *document, const archsim_rank *rank, int64_t cores)
{
    return archsim_counted(document, (double)cores, processor_of(rank));
}

static const char *counts_label(archsim_document *document)
{
    const archsim_choice *choice = document->report->choice;
    for (const archsim_rank *rank = choice->ranking; rank < choice->ranking + choice->rank_count;
         rank++) {
        if (rank->processor && choice->subject.processor &&
            strcmp(rank->processor, choice->subject.processor) != 0)
            return "Cores or GPUs";
    }
    return archsim_cores_label(document);
}

/* Costs in different units share no axis, and no heading. */
static bool compares(const archsim_bill *a, const archsim_bill *b)
{
    return a->unit && b->unit ? strcmp(a->unit, b->unit) == 0 : a->priced == b->priced;
}

/* The bill whose unit heads a column of costs; one without a unit if they differ. */
static const archsim_bill *usual_bill(const archsim_choice *choice)
{
    static const archsim_bill mixed;
    for (size_t i = 0; i < choice->rank_count; i++) {
        if (choice->ranking[i].verdict != ARCHSIM_DOES_NOT_FIT &&
            !compares(&choice->ranking[i].bill, &choice->ranking->bill))
            return &mixed;
    }
    return &choice->ranking->bill;
}

static void put_rank(archsim_section *table, const archsim_rank *rank, const archsim_bill *usual,
                     bool of_several)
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
    archsim_put(table, "cores", counts_label(table->document), ARCHSIM_CELL_COUNT,
                known * (double)rank->cores);
    archsim_put(table, "nodes", "Nodes", ARCHSIM_CELL_COUNT, known * (double)rank->nodes);
    archsim_put_forecast(table, "makespan_s", "Time", runs ? &rank->time : NULL);
    archsim_put_text(table, NULL, "Basis", runs ? archsim_basis_name(rank->time.basis) : NULL);
    archsim_put_cost(table, runs ? &rank->bill : NULL, usual);
    archsim_put(table, "energy_j", archsim_energy_label(table->document), ARCHSIM_CELL_ENERGY,
                known * rank->energy_j);
    archsim_put(table, "too_close", NULL, ARCHSIM_CELL_FLAG, rank->too_close);
    archsim_put_text(table, "picks", "With", rank->picks);
    archsim_put_text(table, "remark", NULL, rank->remark);
    const archsim_ratio *behind = &rank->behind;
    archsim_put(table, "behind", NULL, ARCHSIM_CELL_NUMBER,
                behind->value > 0 ? behind->value : NAN);
    archsim_put(table, "behind_low", NULL, ARCHSIM_CELL_NUMBER,
                behind->low > 0 ? behind->low : NAN);
    archsim_put(table, "behind_high", NULL, ARCHSIM_CELL_NUMBER,
                behind->low > 0 ? behind->high : NAN);
    archsim_put_spelt(table, "Over the best", behind->value,
                      archsim_ratio_text(table->document, *behind));
}

/* Shown if some machine is cheaper on another count than the one that it was ranked on. */
static void add_cheapest(archsim_document *document, const archsim_choice *choice)
{
    bool differs = false;
    for (size_t i = 0; i < choice->rank_count; i++)
        differs |= choice->ranking[i].cheapest.cores &&
                   choice->ranking[i].cheapest.cores != choice->ranking[i].cores;
    archsim_section *table = archsim_add_table(
        document, "cheapest", differs ? "Each machine at the cheapest count that was tried" : NULL,
        choice->rank_count, choice->rank_count);
    for (const archsim_rank *rank = choice->ranking; archsim_add_row(table); rank++) {
        double known = rank->cheapest.cores ? 1 : NAN;
        archsim_put_text(table, "machine", "Machine", rank->machine);
        archsim_put(table, "cores", counts_label(document), ARCHSIM_CELL_COUNT,
                    known * (double)rank->cheapest.cores);
        archsim_put(table, "makespan_s", "Time", ARCHSIM_CELL_SECONDS,
                    known * rank->cheapest.seconds);
        archsim_put_cost(table, rank->cheapest.cores ? &rank->cheapest.bill : NULL,
                         usual_bill(choice));
    }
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

static double value_of(const archsim_rank *rank, archsim_goal what)
{
    const double values[] = {[ARCHSIM_BY_TIME] = rank->time.seconds,
                             [ARCHSIM_BY_COST] = rank->bill.amount,
                             [ARCHSIM_BY_ENERGY] = rank->energy_j};
    return rank->verdict == ARCHSIM_DOES_NOT_FIT ? NAN : values[what];
}

static const char *bar_note(archsim_document *document, const archsim_rank *rank, archsim_goal what)
{
    if (rank->verdict == ARCHSIM_DOES_NOT_FIT)
        return "does not fit";
    if (!isfinite(value_of(rank, what)))
        return "not stated";
    if (what == ARCHSIM_BY_ENERGY)
        return archsim_phrase(document, "%s",
                              archsim_quantity_format(rank->energy_j, ARCHSIM_ENERGY).text);
    return archsim_phrase(document, "%s on %s",
                          what == ARCHSIM_BY_TIME ? archsim_duration(document, rank->time.seconds)
                                                  : archsim_cost_text(document, &rank->bill),
                          cores_text(document, rank, rank->cores));
}

/* Costs in different units are drawn as the hours that are billed, if those are of one processor.
 */
static bool draws_hours(const archsim_choice *choice)
{
    bool mixed = false;
    for (const archsim_rank *rank = choice->ranking; rank < choice->ranking + choice->rank_count;
         rank++) {
        if (rank->verdict == ARCHSIM_DOES_NOT_FIT)
            continue;
        if (strcmp(processor_of(rank), processor_of(choice->ranking)) != 0)
            return false;
        mixed |= !compares(&rank->bill, &choice->ranking->bill);
    }
    return mixed;
}

static double bar_length(const archsim_choice *choice, const archsim_rank *rank, archsim_goal what)
{
    if (what != ARCHSIM_BY_COST || rank->verdict == ARCHSIM_DOES_NOT_FIT)
        return value_of(rank, what);
    if (draws_hours(choice))
        return rank->bill.hours;
    return compares(&rank->bill, &choice->ranking->bill) ? rank->bill.amount : NAN;
}

/* Each plot marks its own least bar. */
static void plot_measure(archsim_document *document, const archsim_choice *choice,
                         archsim_goal what)
{
    static const archsim_axis_unit units[] = {[ARCHSIM_BY_TIME] = ARCHSIM_OF_SECONDS,
                                              [ARCHSIM_BY_COST] = ARCHSIM_OF_NUMBERS,
                                              [ARCHSIM_BY_ENERGY] = ARCHSIM_OF_JOULES};
    const char *titles[] = {
        [ARCHSIM_BY_TIME] = "Time",
        [ARCHSIM_BY_COST] = draws_hours(choice)
                                ? archsim_phrase(document, "Cost, as the %s-hours that are billed",
                                                 processor_of(choice->ranking))
                                : archsim_cost_label(document, &choice->ranking->bill),
        [ARCHSIM_BY_ENERGY] = archsim_energy_label(document)};
    const archsim_rank *end = choice->ranking + choice->rank_count;
    double least = NAN;
    bool any = what == ARCHSIM_BY_TIME;
    for (const archsim_rank *rank = choice->ranking; rank < end; rank++) {
        any |= isfinite(bar_length(choice, rank, what));
        if (rank->verdict == ARCHSIM_FITS)
            least = fmin(least, bar_length(choice, rank, what));
    }
    if (!any)
        return;
    archsim_plot_axis axis = {.unit = units[what]};
    archsim_plot *plot = archsim_add_plot(document, titles[what], axis, axis);
    for (const archsim_rank *rank = choice->ranking; rank < end; rank++) {
        const archsim_forecast *time = &rank->time;
        double value = bar_length(choice, rank, what);
        const char *colour = rank->verdict != ARCHSIM_FITS ? ARCHSIM_IDLE
                             : value == least              ? ARCHSIM_BLUE
                                                           : ARCHSIM_PALE;
        archsim_plot_add_bar(plot, (archsim_bar){rank->machine, bar_note(document, rank, what),
                                                 colour, value, value * time->low_s / time->seconds,
                                                 value * time->high_s / time->seconds});
    }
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

    const char *title = archsim_phrase(document, "Ranked by %s, each at its %s count",
                                       goals[choice->goal], merits[choice->goal]);
    if (choice->deadline_s > 0)
        title = archsim_phrase(document, "%s, within %s", title,
                               archsim_duration(document, choice->deadline_s));
    if (choice->budget > 0)
        title = archsim_phrase(document, "%s, for at most %g", title, choice->budget);
    archsim_section *table =
        archsim_add_table(document, "ranking", title, choice->rank_count, choice->rank_count);
    document->main_table = table;
    document->last_keys = "algorithm cost_unit picks behind behind_low behind_high";
    bool of_several = false;
    for (size_t i = 0; i < choice->rank_count; i++)
        of_several |= choice->ranking[i].algorithm &&
                      strcmp(choice->ranking[i].algorithm, choice->subject.algorithm) != 0;
    for (const archsim_rank *rank = choice->ranking; archsim_add_row(table); rank++)
        put_rank(table, rank, usual_bill(choice), of_several);
    add_cheapest(document, choice);
    add_remarks(document, choice);

    archsim_section *top = archsim_add_record(document, "", NULL);
    archsim_put_text(top, "goal", NULL, goals[choice->goal]);
    archsim_put(top, "deadline_s", NULL, ARCHSIM_CELL_SECONDS,
                choice->deadline_s > 0 ? choice->deadline_s : NAN);
    archsim_put(top, "budget", NULL, ARCHSIM_CELL_NUMBER,
                choice->budget > 0 ? choice->budget : NAN);

    plot_measure(document, choice, choice->goal);
    for (archsim_goal what = ARCHSIM_BY_TIME; what <= ARCHSIM_BY_ENERGY; what++) {
        if (what != choice->goal)
            plot_measure(document, choice, what);
    }
    document->figure.footnote = archsim_phrase(
        document,
        "Each machine is at its %s count. The least bar of each plot is in full colour.%s",
        merits[choice->goal],
        choice->ranking->time.high_s > 0 ? " Whiskers are 90% intervals." : "");
}
