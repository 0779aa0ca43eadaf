/* The formats that an algorithm can be read from. Each is a row of the table in algo/load.c. */
#ifndef ARCHSIM_ALGO_READER_READERS_H
#define ARCHSIM_ALGO_READER_READERS_H

#include "core/algorithm/algorithm.h"

/** A file about to be read. All of it is borrowed. */
typedef struct {
    const char *path;
    const char *bytes; /* its start, followed by a zero byte */
    size_t size;
    bool
        whole; /* bytes is all of it; so it is for a pipe or a built-in, which cannot be reopened */
    bool built_in;
} archsim_algorithm_input;

typedef struct {
    const char *format; /* for messages */
    bool (*recognises)(const archsim_algorithm_input *input);
    /* Whatever it leaves in *out is destroyed if it fails. */
    archsim_status (*read)(const archsim_algorithm_input *input, archsim_algorithm **out,
                           archsim_error *err);
} archsim_algorithm_reader;

bool archsim_xml_algorithm_recognises(const archsim_algorithm_input *input);
archsim_status archsim_xml_algorithm_read(const archsim_algorithm_input *input,
                                          archsim_algorithm **out, archsim_error *err);

bool archsim_dot_recognises(const archsim_algorithm_input *input);
archsim_status archsim_dot_read(const archsim_algorithm_input *input, archsim_algorithm **out,
                                archsim_error *err);

bool archsim_goal_recognises(const archsim_algorithm_input *input);
archsim_status archsim_goal_read(const archsim_algorithm_input *input, archsim_algorithm **out,
                                 archsim_error *err);

bool archsim_trace_recognises(const archsim_algorithm_input *input);
archsim_status archsim_trace_read(const archsim_algorithm_input *input, archsim_algorithm **out,
                                  archsim_error *err);

/** Only in a build with the OTF2 library. */
archsim_status archsim_otf2_read(const archsim_algorithm_input *input, archsim_algorithm **out,
                                 archsim_error *err);

bool archsim_kwave_input_recognises(const archsim_algorithm_input *input);
archsim_status archsim_kwave_input_read(const archsim_algorithm_input *input,
                                        archsim_algorithm **out, archsim_error *err);

bool archsim_model_config_recognises(const archsim_algorithm_input *input);
archsim_status archsim_model_config_read(const archsim_algorithm_input *input,
                                         archsim_algorithm **out, archsim_error *err);

bool archsim_gmsh_recognises(const archsim_algorithm_input *input);
archsim_status archsim_gmsh_read(const archsim_algorithm_input *input, archsim_algorithm **out,
                                 archsim_error *err);

bool archsim_metis_graph_recognises(const archsim_algorithm_input *input);
archsim_status archsim_metis_graph_read(const archsim_algorithm_input *input,
                                        archsim_algorithm **out, archsim_error *err);

#endif
