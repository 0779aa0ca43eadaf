/* One function for each format. Each is a row in the table of viz/output.c. */
#ifndef ARCHSIM_VIZ_WRITE_WRITERS_H
#define ARCHSIM_VIZ_WRITE_WRITERS_H

#include "core/base/fail.h"
#include "viz/document/document.h"

archsim_writer archsim_write_text, archsim_write_json, archsim_write_csv, archsim_write_hdf5,
    archsim_write_svg, archsim_write_narrow_svg;

/* Of the document's run. */
archsim_writer archsim_write_log_csv, archsim_write_trace;

#endif
