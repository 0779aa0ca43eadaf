/* The files that a rank writes for `record`. */
#ifndef ARCHSIM_CLI_PMPI_OUTPUT_H
#define ARCHSIM_CLI_PMPI_OUTPUT_H

#include <stdbool.h>
#include <stdio.h>

#include "algo/record/exchange.h"

/** Returns the file for notes, or NULL if the rank cannot record. */
FILE *trace_output_open(const char *folder, int rank);

/** Drop the actions and stretches so far. */
void trace_output_restart(void);
void trace_output_close(const archsim_rank_summary *summary);

/** Say why this rank's recording has failed, and write no more. */
void trace_abandon(const char *reason);

void trace_line(const char *action);
void trace_number(int64_t number);
void trace_stretch(archsim_stretch stretch);

/** Leave room for a number that trace_amend may replace, and return where that is. */
int64_t trace_provisional(int number);
void trace_amend(int64_t position, int number);

void trace_declare_group(int64_t number, const int *ranks, int size);

#endif
