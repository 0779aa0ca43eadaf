/* <provenance>: what a machine's or an algorithm's figures rest on. */
#ifndef ARCHSIM_MACHINE_PROVENANCE_H
#define ARCHSIM_MACHINE_PROVENANCE_H

#include "archsim/calibration.h"
#include "core/expr/params.h"

/** One standard deviation of a time's logarithm. Not stated when zeroed. */
typedef struct {
    bool stated, measured;
    double deviation;
} archsim_stated_error;

/** Empty when zeroed. */
typedef struct {
    bool stated;
    /* Of an algorithm: its stated times were measured, as blocks are; and on what, if known. */
    bool timed;
    const char *machine;
    double scalar_per_s;

    archsim_stated_error speeds[ARCHSIM_SPEED_KINDS], model;
    archsim_stated_error power; /* it needs no deviation */
    const archsim_measured_range *ranges;
    size_t range_count;
} archsim_provenance;

/** The words for each archsim_speed_kind, in order. */
#define ARCHSIM_SPEED_WORDS "compute memory bandwidth latency storage"

const char *archsim_speed_name(archsim_speed_kind kind);

/** params are those of the element's file, which its ranges may name. */
archsim_status archsim_provenance_read(const archsim_xml *element, const archsim_params *params,
                                       bool of_machine, archsim_arena *arena,
                                       archsim_provenance *provenance, archsim_error *err);

#endif
