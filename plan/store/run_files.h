/* From users' files to runs that are ready to store. */
#ifndef ARCHSIM_STORE_RUN_FILES_H
#define ARCHSIM_STORE_RUN_FILES_H

#include "algo/kwave/problem.h"
#include "archsim/run_store.h"
#include "core/study/workspace.h"

/**
 * Marks are hashes that know a run again. So a copy of a file adds nothing, a file that has grown
 * adds its new runs, an output and its log are one run, and equal times in different files count.
 */
typedef struct {
    archsim_stored_run stored;
    uint64_t content_mark; /* of the file's content, and the run's position in it */
    uint64_t place_mark;   /* of the file's path, the run, and how many like it came before */
    /* Of a k-Wave run's grid, steps and time in this kind of file, and in the other; else 0. */
    uint64_t report_mark, partner_mark;
} archsim_new_run;

typedef struct {
    const archsim_machine *machine;
    archsim_run_facts facts;
    archsim_workspace *store; /* holds the runs' texts, and the notes */
    ARCHSIM_ARRAY(archsim_new_run) runs;

    /* While the files are read. */
    archsim_kwave_problem input;     /* all unstated without an input file */
    archsim_algorithm *kwave;        /* a solver, to check values against */
    bool lacks[ARCHSIM_KWAVE_FACTS]; /* some run does */
} archsim_intake;

/** Append the files' runs. A file's format is told from its content. */
archsim_status archsim_intake_read(archsim_intake *intake, const char *const *paths, size_t count,
                                   archsim_error *err);

/** Tell the user which of k-Wave's facts the runs lack, if any. */
void archsim_intake_note_unstated(const archsim_intake *intake);

/** A run's value of that name, in any letter case, or NULL. */
const archsim_setting *archsim_run_value(const archsim_measured_run *run, const char *name);

/** The number that a setting spells, in base units; NaN for a word. */
double archsim_setting_number(const archsim_setting *setting);

#endif
