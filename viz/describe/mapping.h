/* A mapping that archsim found: in words, as a table, and as a file that it reads back. */
#ifndef ARCHSIM_VIZ_DESCRIBE_MAPPING_H
#define ARCHSIM_VIZ_DESCRIBE_MAPPING_H

#include "viz/document/document.h"

/** How good the run's mapping is; NULL if none was found. */
const char *archsim_mapping_sentence(archsim_document *document, const archsim_result *run);
void archsim_add_mapping(archsim_document *document, const archsim_result *run);

archsim_writer archsim_write_mapping, archsim_write_rankfile;

#endif
