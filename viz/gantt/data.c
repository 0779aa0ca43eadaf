/* The part of a log that a page carries for its zooming chart. */
#include <inttypes.h>

#include "core/base/map.h"
#include "viz/gantt/gantt.h"
#include "viz/gantt/ranks.h"
#include "viz/gantt/steps.h"
#include "viz/text/number.h"

enum {
    MOST_LANES = 96,
    FEWEST_LANES = 4, /* with fewer, the end of the log is cut instead */
    MOST_ROWS = 40000 /* of about 60 bytes each, folds included */
};

/* Every stride-th lane from the first, up to a row of the log. */
typedef struct {
    size_t first, stride, end;
} sample;

static bool is_sampled(const archsim_log_row *row, sample chosen)
{
    return row->kind == ARCHSIM_FOLD || (size_t)row->lane % chosen.stride == chosen.first;
}

/* It holds the lane that waits most. */
static sample choose_sample(const archsim_ranks *ranks)
{
    const archsim_result *run = &ranks->run;
    sample chosen = {.stride = (run->lane_count + MOST_LANES - 1) / MOST_LANES + !run->lane_count};
    for (;; chosen.stride = 2 * chosen.stride + 1) { /* odd, to meet other cores of each node */
        size_t rows = 0;
        chosen.first = ranks->idlest < run->lane_count ? ranks->idlest % chosen.stride : 0;
        for (chosen.end = 0; chosen.end < run->log_count && rows < MOST_ROWS; chosen.end++)
            rows += is_sampled(&run->log[chosen.end], chosen);
        if (chosen.end == run->log_count ||
            run->lane_count / chosen.stride < 2 * (size_t)FEWEST_LANES)
            return chosen;
    }
}

/* The sample as a run of its own, whose peers still count in the whole run's lanes. */
static bool take_sample(archsim_document *document, const archsim_result *run, sample chosen,
                        archsim_result *part)
{
    *part = *run;
    part->lane_count = (run->lane_count - chosen.first + chosen.stride - 1) / chosen.stride;
    part->log = archsim_document_alloc(document, MOST_ROWS, sizeof *part->log);
    part->log_count = 0;
    for (size_t i = 0; part->log && i < chosen.end; i++) {
        archsim_log_row row = run->log[i];
        if (!is_sampled(&row, chosen))
            continue;
        if (row.kind != ARCHSIM_FOLD)
            row.lane /= (int32_t)chosen.stride;
        part->log[part->log_count++] = row;
    }
    if (chosen.end < run->log_count)
        part->makespan_s = run->log[chosen.end - 1].end_s;
    return part->log;
}

static void write_timeline(const archsim_timeline *timeline, FILE *file)
{
    fprintf(file, "\"end\":%.17g,\"rate\":%.17g,\n\"folds\":[", timeline->run->makespan_s,
            timeline->places_per_s);
    for (size_t i = 0; i < timeline->fold_count; i++) {
        const archsim_fold *fold = &timeline->folds[i];
        fprintf(file, "%s[%.17g,%.17g,%.17g,%.17g,%" PRId64 "]", i ? "," : "", fold->start_s,
                fold->end_s, fold->from, fold->to, fold->repeats);
    }
    fputs("],\n\"paints\":[", file);
    for (size_t i = 0; i < timeline->paint_count; i++) {
        fputs(i ? ",[" : "[", file);
        archsim_write_escaped(file, timeline->paints[i].key.label, ARCHSIM_AS_JSON);
        fprintf(file, ",\"%s\",%d]", timeline->paints[i].key.colour, timeline->paints[i].dark);
    }
    fputs("],\n", file);
}

/* Only the names that the rows use are written. */
static void write_rows(archsim_document *document, const archsim_timeline *timeline,
                       const archsim_tracks *tracks, archsim_names *names, FILE *file)
{
    const archsim_result *part = timeline->run;
    const char *separator = "";
    fputs("\"rows\":[", file);
    for (size_t i = 0; i < part->log_count; i++) {
        const archsim_log_row *row = &part->log[i];
        if (row->kind == ARCHSIM_FOLD)
            continue;
        bool sends = row->kind == ARCHSIM_TRANSFER && row->peer >= 0;
        int64_t name =
            archsim_names_add(names, row->operation < 0 ? "" : archsim_row_operation(part, row));
        int64_t peer =
            archsim_names_add(names, sends ? document->run->lanes[row->peer].element : "");
        document->failed |= name < 0 || peer < 0;
        archsim_strip strip = archsim_strip_of(part, tracks, i);
        fprintf(file, "%s[%d,%.3g,%.3g,%d,%zu,%" PRId64 ",%s,%s,%" PRId64 ",%.6g]", separator,
                row->lane, strip.top, strip.height, row->kind,
                archsim_timeline_paint(timeline, row), name, archsim_exact_text(row->start_s).text,
                archsim_exact_text(row->end_s).text, peer, row->bytes);
        separator = ",\n";
    }
    fputs("],\n\"names\":[", file);
    for (size_t i = 0; i < names->list.count; i++) {
        fputs(i ? "," : "", file);
        archsim_write_escaped(file, names->list.items[i], ARCHSIM_AS_JSON);
    }
    fputs("],\n", file);
}

static void write_steps(archsim_document *document, const archsim_timeline *timeline,
                        const char *remark, FILE *file)
{
    archsim_steps steps = archsim_steps_find(document, timeline);
    fputs("\"steps\":[", file);
    for (size_t i = 0;
         i < steps.count && i < MOST_ROWS && steps.marks[i].start_s < timeline->run->makespan_s;
         i++)
        fprintf(file, "%s[%s,%.0f]", i ? "," : "", archsim_exact_text(steps.marks[i].start_s).text,
                steps.marks[i].number);
    fputs("],\n\"remark\":", file);
    archsim_write_escaped(
        file, archsim_joined(document, remark, " ", steps.count ? ARCHSIM_STEPS_REMARK : ""),
        ARCHSIM_AS_JSON);
    fputs(",\n", file);
}

bool archsim_write_gantt_data(archsim_document *document, FILE *file)
{
    archsim_ranks ranks;
    archsim_timeline timeline;
    if (!archsim_timeline_build(document->run, &document->arena, &timeline) ||
        !archsim_ranks_gather(document, &timeline, &ranks)) {
        document->failed = true;
        return false;
    }
    const archsim_result *run = &ranks.run;
    sample chosen = choose_sample(&ranks);
    archsim_result part;
    archsim_tracks tracks;
    if (!take_sample(document, run, chosen, &part) ||
        !archsim_timeline_build(&part, &document->arena, &timeline) ||
        !archsim_tracks_assign(&part, ARCHSIM_WAITS_BEHIND, &document->arena, &tracks)) {
        document->failed = true;
        return false;
    }
    archsim_names names = {0};
    fprintf(file, "{\"makespan\":%.17g,\"allLanes\":%zu,", run->makespan_s, run->lane_count);
    write_timeline(&timeline, file);
    write_steps(document, &timeline, ranks.remark, file);
    write_rows(document, &timeline, &tracks, &names, file);
    archsim_names_clear(&names);
    fputs("\"lanes\":[", file);
    for (size_t lane = chosen.first; lane < run->lane_count; lane += chosen.stride) {
        fputs(lane > chosen.first ? ",[" : "[", file);
        archsim_write_escaped(file, ranks.labels[lane].full, ARCHSIM_AS_JSON);
        fputc(',', file);
        archsim_write_escaped(file, run->lanes[lane].element, ARCHSIM_AS_JSON);
        fprintf(file, ",%d]", lane == ranks.idlest);
    }
    fputs("]}", file);
    return chosen.stride == 1 && chosen.end == run->log_count;
}
