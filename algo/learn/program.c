/* A learnt model's procedures and its program. */
#include <math.h>

#include "algo/learn/writer.h"

#define LINE(...) archsim_model_line(w, __VA_ARGS__)
#define TEXT(...) archsim_learner_text(w->learner, __VA_ARGS__)

/* A core of a full node gets more than this. */
static const double harmless_bytes_s = 5e8;

static const char *const side_names[ARCHSIM_SIDES] = {"", "x", "y", "xy", "z", "xz", "yz", "xyz"};

/* Large parts count most, since whole pages and the libraries' weigh least in them. What was
 * watched speaks for at most as much again that was not. */
double archsim_item_memory_rate(const archsim_learner *learner, const archsim_item *item)
{
    double bytes = 0, watched_s = 0, all_s = 0;
    for (size_t i = 0; i < learner->run_count; i++) {
        const archsim_recorded_run *run = &learner->runs[i];
        const archsim_item_tally *tally = &item->tallies[i];
        if (i == learner->left_out || !(tally->watched_s > 0))
            continue;
        double weight = run->procs * run->size;
        double modelled_s = archsim_schedule_count(learner, &item->schedule, i) *
                            archsim_formula_value(learner, item->formulas, run, run->procs);
        bytes += weight * tally->touched_bytes;
        watched_s += weight * modelled_s * tally->watched_s / tally->amounts[0];
        all_s += weight * modelled_s;
    }
    double bytes_s = all_s > 0 ? bytes / fmax(watched_s, all_s / 2) : 0;
    return bytes_s > harmless_bytes_s ? bytes_s : 0;
}

static unsigned sides_of(const archsim_item *call)
{
    unsigned sides = 0;
    for (int direction = 0; direction < ARCHSIM_DIRECTIONS; direction++)
        sides |= call->stages[direction] ? 1U << archsim_direction_side(direction) : 0;
    return sides;
}

static bool has_same_halo(const archsim_item *a, const archsim_item *b)
{
    return a->kind == ARCHSIM_ITEM_HALO && memcmp(a->stages, b->stages, sizeof a->stages) == 0;
}

/* Halos are numbered from 1 in the order of their first use; *is_first says if that is this one. */
static int halo_number(const archsim_learner *learner, const archsim_item *call, bool *is_first)
{
    archsim_item *const *items = learner->items.items;
    for (size_t i = 0, number = 0;; i++) {
        bool is_new = items[i]->kind == ARCHSIM_ITEM_HALO;
        for (size_t j = 0; is_new && j < i; j++)
            is_new = !has_same_halo(items[j], items[i]);
        number += is_new;
        if (has_same_halo(items[i], call)) {
            *is_first = items[i] == call;
            return (int)number;
        }
    }
}

static int opposite(int direction)
{
    return ARCHSIM_DIRECTIONS - 1 - direction;
}

static const char *direction_name(archsim_model_writer *w, int direction)
{
    static const char *const names[ARCHSIM_AXES][2] = {
        {"west", "east"}, {"south", "north"}, {"below", "above"}};
    const char *name = "";
    for (int axis = 0; axis < ARCHSIM_AXES; axis++) {
        int step = archsim_direction_step(direction, axis);
        if (step)
            name = TEXT("%s%s%s", names[axis][step > 0], *name ? "_" : "", name);
    }
    return name;
}

/* Worked out once for each rank, since doing so for each message takes a quarter of a simulation.
 */
static void write_directions(archsim_model_writer *w)
{
    const archsim_learner *learner = w->learner;
    for (int direction = 0; direction < ARCHSIM_DIRECTIONS; direction++) {
        bool used = false;
        for (size_t i = 0; i < learner->items.count; i++) {
            const archsim_item *call = learner->items.items[i];
            used |= call->kind == ARCHSIM_ITEM_HALO &&
                    (call->stages[direction] || call->stages[opposite(direction)]);
        }
        const char *steps = "";
        for (int axis = 0; used && axis < learner->axes; axis++)
            steps = TEXT("%s, %d", steps, archsim_direction_step(direction, axis));
        if (used)
            LINE("<let name=\"%s\" value=\"neighbour(rank%s)\"/>", direction_name(w, direction),
                 steps);
    }
}

static void write_stage(archsim_model_writer *w, const archsim_item *call, int stage)
{
    int count = 0;
    for (int direction = 0; direction < ARCHSIM_DIRECTIONS; direction++)
        count += call->stages[direction] == stage;
    if (count > 1)
        LINE("<parallel>");
    for (int direction = 0; direction < ARCHSIM_DIRECTIONS; direction++) {
        if (call->stages[direction] == stage)
            LINE("<call procedure=\"shift\" target=\"%s\" source=\"%s\" bytes=\"%s_size\"/>",
                 direction_name(w, direction), direction_name(w, opposite(direction)),
                 side_names[archsim_direction_side(direction)]);
    }
    if (count > 1)
        LINE("</parallel>");
}

static void write_halo(archsim_model_writer *w, const archsim_item *call, int number)
{
    const char *arguments = "";
    for (unsigned side = 1; side < ARCHSIM_SIDES; side++) {
        if (sides_of(call) & 1U << side)
            arguments = TEXT("%s%s%s_size", arguments, *arguments ? " " : "", side_names[side]);
    }
    LINE("<procedure name=\"halo%d\" args=\"%s\">", number, arguments);
    for (int stage = 1; stage <= ARCHSIM_DIRECTIONS; stage++)
        write_stage(w, call, stage);
    LINE("</procedure>");
}

static void write_shift(archsim_model_writer *w)
{
    LINE("<procedure name=\"shift\" args=\"target source bytes\" about=\"Send to the neighbour one "
         "way, and receive from the other\">");
    LINE("<parallel>");
    LINE("<if test=\"source ge 0 and source ne rank\"><receive from=\"source\"/></if>");
    LINE("<if test=\"target ge 0 and target ne rank\"><send to=\"target\" size=\"bytes\"/></if>");
    LINE("</parallel>");
    LINE("</procedure>");
}

static void write_neighbours(archsim_model_writer *w)
{
    int dimensions = w->learner->shape.dimensions;
    LINE("<!-- The ranks form no grid. These neighbours stand for theirs: as many, with as many "
         "bytes in all. -->");
    LINE("<procedure name=\"neighbours\" args=\"degree bytes\">");
    LINE("<let name=\"pairs\" value=\"min(max(round(degree / 2), 1), procs - 1)\"/>");
    LINE("<repeat times=\"2 * pairs\" index=\"link\" concurrent=\"true\">");
    LINE("<let name=\"distance\" value=\"(link %% 2 ? -1 : 1) * (round(procs ^ (div(link, 2) %% %d "
         "/ %d)) + div(link, %d))\"/>",
         dimensions, dimensions, 2 * dimensions);
    LINE("<parallel>");
    LINE("<receive from=\"(rank - distance) %% procs\"/>");
    LINE("<send to=\"(rank + distance) %% procs\" size=\"bytes / (2 * pairs)\"/>");
    LINE("</parallel>");
    LINE("</repeat>");
    LINE("</procedure>");
}

void archsim_model_write_procedures(archsim_model_writer *w)
{
    const archsim_learner *learner = w->learner;
    LINE("%s", "");
    if (archsim_model_has(learner, ARCHSIM_ITEM_NEIGHBOURS))
        write_neighbours(w);
    if (archsim_model_has(learner, ARCHSIM_ITEM_HALO))
        write_shift(w);
    for (size_t i = 0; i < learner->items.count; i++) {
        const archsim_item *call = learner->items.items[i];
        bool is_first = false;
        int number = call->kind == ARCHSIM_ITEM_HALO ? halo_number(learner, call, &is_first) : 0;
        if (is_first)
            write_halo(w, call, number);
    }
}

static const char *name_of(archsim_model_writer *w, const archsim_item *item)
{
    if (item->name)
        return archsim_model_name(w->learner, item->name);
    return archsim_model_name(w->learner,
                              TEXT("before %s", item->call ? item->call->name : "the end"));
}

static const char *size_of(archsim_model_writer *w, const archsim_item *item, unsigned side)
{
    bool corrected = w->learner->size_correction.count > 0 && archsim_item_is_corrected(item, side);
    return TEXT("%s%s",
                archsim_formula_text(w->learner, &item->formulas[side], 1, ARCHSIM_SIZE,
                                     item->group ? TEXT("group%d.procs", item->group) : "procs"),
                corrected ? " * size_factor" : "");
}

static void write_time(archsim_model_writer *w, const archsim_item *item)
{
    const char *time = archsim_formula_text(w->learner, item->formulas, 1, ARCHSIM_TIME, "procs");
    double bytes_s = archsim_item_memory_rate(w->learner, item);
    if (item->kind == ARCHSIM_ITEM_SLEEP)
        LINE("<sleep name=\"sleep\" time=\"%s\"/>", time);
    else if (item->kind == ARCHSIM_ITEM_ROOT)
        LINE("<if test=\"rank == 0\"><compute name=\"%s on rank 0\" time=\"%s\" "
             "serial=\"true\"/></if>",
             name_of(w, item), time);
    else
        LINE("<compute name=\"%s\" time=\"%s%s\"%s/>", name_of(w, item),
             item->in_setup ? "" : "pace * ", time,
             bytes_s == 0
                 ? ""
                 : TEXT(" bytes=\"%s\"", archsim_formula_text(w->learner, item->formulas, bytes_s,
                                                              ARCHSIM_SIZE, "procs")));
}

static void write_collective(archsim_model_writer *w, const archsim_item *call,
                             archsim_collective_kind kind, unsigned side, const char *more)
{
    LINE("<%s name=\"%s %s\"%s%s%s/>", archsim_collective_name(kind), name_of(w, call),
         archsim_collective_name(kind), call->group ? TEXT(" group=\"group%d\"", call->group) : "",
         kind == ARCHSIM_BARRIER ? "" : TEXT(" size=\"%s\"", size_of(w, call, side)), more);
}

static bool is_seen(const archsim_learner *learner, const archsim_item *call, unsigned side)
{
    for (size_t run = 0; run < learner->run_count; run++) {
        if (call->tallies[run].messages[side] > 0)
            return true;
    }
    return false;
}

static void write_io(archsim_model_writer *w, const archsim_item *call)
{
    bool all = false;
    for (size_t run = 0; run < w->learner->run_count; run++)
        all |= call->tallies[run].beyond_root;
    const char *verb = call->kind == ARCHSIM_ITEM_READ ? "read" : "write";
    LINE("%s<%s name=\"%s %s\" size=\"%s\"/>%s", all ? "" : "<if test=\"rank == 0\">", verb,
         name_of(w, call), verb, size_of(w, call, 0), all ? "" : "</if>");
}

static void write_halo_call(archsim_model_writer *w, const archsim_item *call)
{
    bool is_first;
    const char *arguments = "";
    for (unsigned side = 1, count = 0; side < ARCHSIM_SIDES; side++) {
        if (!(sides_of(call) & 1U << side))
            continue;
        bool breaks = count++ % 4 == 3;
        arguments =
            TEXT("%s%s%*s%s_size=\"%s\"", arguments, breaks ? "\n" : "",
                 breaks ? 2 * w->depth + 6 : 1, "", side_names[side], size_of(w, call, side));
    }
    LINE("<call procedure=\"halo%d\" name=\"%s\"%s/>", halo_number(w->learner, call, &is_first),
         name_of(w, call), arguments);
}

/* Where a wavefront goes both ways along an axis, a bit of `corner` chooses. */
static void write_wavefront(archsim_model_writer *w, const archsim_item *call, bool sends)
{
    for (int axis = 0, digit = 1, bit = 1; axis < w->learner->axes; axis++, digit *= 3) {
        bool up = call->stages[ARCHSIM_DIRECTIONS / 2 + digit],
             down = call->stages[ARCHSIM_DIRECTIONS / 2 - digit];
        if (!up && !down)
            continue;
        const char *step = up == sends ? "1" : "-1", *peer = "neighbour(rank";
        if (up && down)
            step = TEXT("bit_and(corner, %d) ? %s", bit, sends ? "-1 : 1" : "1 : -1");
        bit *= up && down ? 2 : 1;
        for (int other = 0; other < w->learner->axes; other++)
            peer = TEXT("%s, %s", peer, other == axis ? step : "0");
        if (sends)
            LINE("<if test=\"%s) ge 0\"><send name=\"%s\" to=\"%s)\" size=\"%s\"/></if>", peer,
                 name_of(w, call), peer, size_of(w, call, 1U << axis));
        else
            LINE("<if test=\"%s) ge 0\"><receive name=\"%s\" from=\"%s)\"/></if>", peer,
                 name_of(w, call), peer);
    }
}

static void write_item(archsim_model_writer *w, const archsim_item *item)
{
    switch (item->kind) {
    case ARCHSIM_ITEM_READ:
    case ARCHSIM_ITEM_WRITE:
        write_io(w, item);
        break;
    case ARCHSIM_ITEM_COLLECTIVE:
        write_collective(w, item, item->collective, 0, "");
        break;
    case ARCHSIM_ITEM_HALO:
        write_halo_call(w, item);
        break;
    case ARCHSIM_ITEM_WAVEFRONT:
        write_wavefront(w, item, true);
        break;
    case ARCHSIM_ITEM_STAR:
        for (unsigned way = 0; way < 2; way++) {
            if (is_seen(w->learner, item, way))
                write_collective(w, item, way ? ARCHSIM_SCATTER : ARCHSIM_GATHER, way,
                                 " algorithm=\"linear\"");
        }
        break;
    case ARCHSIM_ITEM_NEIGHBOURS:
        LINE("<call procedure=\"neighbours\" name=\"%s\" degree=\"%s\" bytes=\"%s\"/>",
             name_of(w, item),
             archsim_formula_text(w->learner, &item->formulas[1], 1, ARCHSIM_NUMBER, "procs"),
             size_of(w, item, 0));
        break;
    default:
        write_time(w, item);
    }
}

/* How an item's schedule is written: a condition, a count, or both. "" for none. */
typedef struct {
    const char *test, *times;
    int corners;
} wrapping;

static wrapping wrapping_of(archsim_model_writer *w, const archsim_schedule_of_item *schedule)
{
    wrapping found = {"", "1", schedule->corners};
    long long each = schedule->each, period = schedule->period;
    const char *due = TEXT("step %% %lld", period),
               *turn = TEXT("%lld", schedule->from_first ? 0 : period - 1);
    if (schedule->varies)
        found.times = archsim_model_count(w->learner, &schedule->count);
    else if (period && each == (schedule->extra < 0))
        found.test = TEXT("%s %s %s", due, each ? "!=" : "==", turn);
    else if (period)
        found.times = TEXT("%lld %c (%s == %s)", each, schedule->extra > 0 ? '+' : '-', due, turn);
    else if (each)
        found.times = TEXT("%lld", each);
    if (schedule->before < 0)
        found.test = "step gt 0";
    if (found.corners > 1)
        found.times = TEXT("ceil_div(%s, %d)", found.times, found.corners);
    if (strcmp(found.times, "1") == 0)
        found.times = "";
    return found;
}

static bool is_same_wrapping(wrapping a, wrapping b)
{
    return strcmp(a.test, b.test) == 0 && strcmp(a.times, b.times) == 0 && a.corners == b.corners;
}

static void write_run(archsim_model_writer *w, archsim_item *const *items, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const archsim_item *item = items[i];
        const archsim_item *call = archsim_item_is_time(item) ? item->call : item;
        bool leads = i == 0 || items[i - 1]->call != call;
        for (size_t j = i; leads && call && call->kind == ARCHSIM_ITEM_WAVEFRONT && j < count;
             j++) {
            if (items[j] == call)
                write_wavefront(w, call, false);
        }
        bool overlaps = item->kind == ARCHSIM_ITEM_OVERLAP && i + 1 < count &&
                        items[i + 1] == call && call->kind != ARCHSIM_ITEM_WAVEFRONT;
        if (overlaps) {
            LINE("<parallel>");
            write_item(w, items[++i]);
        }
        write_item(w, item);
        if (overlaps)
            LINE("</parallel>");
    }
}

/* The set-up's calls are simulated once and multiplied, unless one repeat overlaps the next. */
static bool may_merge(archsim_item *const *items, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (!items[i]->in_setup || items[i]->kind == ARCHSIM_ITEM_WAVEFRONT)
            return false;
    }
    return true;
}

/* Neighbouring items with one schedule share its elements. */
static void write_items(archsim_model_writer *w, archsim_item *const *items, size_t count)
{
    for (size_t first = 0, next; first < count; first = next) {
        wrapping around = wrapping_of(w, &items[first]->schedule);
        for (next = first + 1;
             next < count && is_same_wrapping(around, wrapping_of(w, &items[next]->schedule));)
            next++;
        if (*around.test)
            LINE("<if test=\"%s\">", around.test);
        if (around.corners > 1)
            LINE("<repeat times=\"%d\" index=\"corner\">", around.corners);
        if (*around.times)
            LINE("<repeat times=\"%s\"%s>", around.times,
                 may_merge(items + first, next - first) ? " merged=\"true\"" : "");
        write_run(w, items + first, next - first);
        for (int open = (around.corners > 1) + (*around.times != '\0'); open > 0; open--)
            LINE("</repeat>");
        if (*around.test)
            LINE("</if>");
    }
}

static void write_process_head(archsim_model_writer *w)
{
    archsim_learner *learner = w->learner;
    /* The pattern repeats within a node, so that the simulator can take like nodes once. */
    double skew = learner->skew, mean = archsim_skewed_mean(skew);
    LINE("<!-- Ranks differ in speed for the whole run. Which are the slow ones is made up. -->");
    LINE("<let name=\"slowness\" value=\"1 + imbalance * %s\"/>",
         skew == 1 ? "(rank * 3 % 8 / 3.5 - 1)"
                   : TEXT("((rank * 3 %% 8 / 7) ^ %g - %.4f) / %.4f", skew, mean, 1 - mean));
    LINE("<let name=\"pace\" value=\"slowness%s%s * (1 + serial_share * (threads - 1))\"/>",
         learner->time_correction.count ? " * time_factor" : "",
         learner->warm_up.steps > 0 ? " * warm_up" : "");
    write_directions(w);
    if (learner->memory.coefficient > 0)
        LINE("<data name=\"heap\" size=\"%s\"/>",
             archsim_formula_text(learner, &learner->memory, 1, ARCHSIM_SIZE, "procs"));
    for (size_t i = 0; i < learner->groups.count; i++) {
        const archsim_learnt_group *group = &learner->groups.items[i];
        if (!archsim_group_is_used(learner, i))
            continue;
        LINE("<group name=\"group%zu\" color=\"%s\"/>", i + 1,
             strcmp(group->stride, "1") == 0 ? TEXT("div(rank, %s)", group->members)
                                             : TEXT("rank %% %s + procs * div(rank, %s * %s)",
                                                    group->stride, group->stride, group->members));
    }
}

void archsim_model_write_process(archsim_model_writer *w)
{
    const archsim_learner *learner = w->learner;
    size_t setup = 0;
    while (setup < learner->items.count && learner->items.items[setup]->in_setup)
        setup++;
    LINE("%s", "");
    LINE("<process>");
    write_process_head(w);
    LINE("%s", "");
    LINE("<!-- The set-up, with all else that is outside the main loop. -->");
    write_items(w, learner->items.items, setup);
    if (setup < learner->items.count) {
        LINE("%s", "");
        LINE("<repeat name=\"main loop\" times=\"%s\" index=\"step\">", w->steps);
        write_items(w, learner->items.items + setup, learner->items.count - setup);
        LINE("</repeat>");
    }
    LINE("</process>");
}
