/* Numbers from a mesh file, as text or binary. After the first fault every read gives 0. */
#ifndef ARCHSIM_ALGO_MESH_SCAN_H
#define ARCHSIM_ALGO_MESH_SCAN_H

#include "algo/reader/readers.h"
#include "core/text/lines.h"

typedef struct {
    char *loaded;
    const char *path;
    const char *start, *at, *end; /* a zero byte stands at the end */
    bool binary;                  /* numbers are, from here on */
    bool swapped;                 /* their bytes */
    bool has_binary;              /* so places are byte offsets, not lines */
    archsim_status status;
    archsim_error *err;
} archsim_mesh_scanner;

/** Holds the whole file. Close the scanner even if this fails; that returns its status. */
bool archsim_mesh_scanner_open(archsim_mesh_scanner *scanner, const archsim_algorithm_input *input,
                               archsim_error *err);
archsim_status archsim_mesh_scanner_close(archsim_mesh_scanner *scanner);

static inline bool archsim_scanning(const archsim_mesh_scanner *scanner)
{
    return scanner->status == ARCHSIM_OK;
}

/** Report a fault where the scanner stands, unless it has one. Returns false. */
bool archsim_scan_fault(archsim_mesh_scanner *scanner, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
bool archsim_scan_expected(archsim_mesh_scanner *scanner, const char *what);

/** Returns `allocated`, and notes if memory has run out. */
bool archsim_scan_has_room(archsim_mesh_scanner *scanner, bool allocated);

/** Skip blanks, and tell whether the line or the file ends. Binary data has no lines. */
static inline bool archsim_scan_at_line_end(archsim_mesh_scanner *scanner)
{
    if (scanner->binary)
        return true;
    scanner->at = archsim_skip_blanks(scanner->at);
    return *scanner->at == '\n' || scanner->at == scanner->end;
}

/** Past the end of a line on which nothing may be left. `after` names what stood last. */
void archsim_scan_end_line(archsim_mesh_scanner *scanner, const char *after);
void archsim_scan_skip_line(archsim_mesh_scanner *scanner);

/** Past blanks and line ends. */
void archsim_scan_skip_space(archsim_mesh_scanner *scanner);

/* These stay on the line. `what` names the number for a message: "the number of nodes". */

/** In binary it takes so many bytes, 4 or 8. It must lie from least to most. */
int64_t archsim_scan_whole(archsim_mesh_scanner *scanner, int bytes, int64_t least, int64_t most,
                           const char *what);
double archsim_scan_real(archsim_mesh_scanner *scanner, const char *what);

#endif
