#include "algo/mesh/scan.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "core/base/file.h"

bool archsim_mesh_scanner_open(archsim_mesh_scanner *scanner, const archsim_algorithm_input *input,
                               archsim_error *err)
{
    *scanner = (archsim_mesh_scanner){.path = input->path, .start = input->bytes, .err = err};
    size_t size = input->size;
    if (!input->whole) {
        scanner->status = archsim_file_read(input->path, &scanner->loaded, &size, err);
        scanner->start = scanner->loaded;
    }
    if (!archsim_scanning(scanner))
        return false;
    scanner->at = archsim_text_start(scanner->start);
    scanner->end = scanner->start + size;
    if (!memchr(scanner->start, '\n', size) && strchr(scanner->start, '\r'))
        return archsim_scan_fault(scanner, "its lines end in CR alone; convert it with mac2unix");
    return true;
}

archsim_status archsim_mesh_scanner_close(archsim_mesh_scanner *scanner)
{
    free(scanner->loaded);
    return scanner->status;
}

bool archsim_scan_fault(archsim_mesh_scanner *scanner, const char *format, ...)
{
    if (!archsim_scanning(scanner))
        return false;
    char text[512];
    va_list arguments;
    va_start(arguments, format);
    /* NOLINTNEXTLINE(clang-analyzer-valist.*): it misses va_start in a run's later files */
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    archsim_location location = {scanner->path, 1};
    for (const char *at = scanner->start; at < scanner->at && at + 1 < scanner->end; at++)
        location.line += *at == '\n';
    scanner->status = archsim_bad_input(scanner->err, location, "%s", text);
    if (scanner->has_binary)
        archsim_error_append(scanner->err, " (at byte %td)", scanner->at - scanner->start);
    return false;
}

static bool ends_early(archsim_mesh_scanner *scanner, const char *what)
{
    return archsim_scan_fault(scanner, "the file ends before %s; it was cut short", what);
}

bool archsim_scan_expected(archsim_mesh_scanner *scanner, const char *what)
{
    if (scanner->at == scanner->end)
        return ends_early(scanner, what);
    return archsim_scan_fault(scanner, "expected %s, not %s", what,
                              archsim_quote_word(scanner->at).text);
}

bool archsim_scan_has_room(archsim_mesh_scanner *scanner, bool allocated)
{
    if (!allocated && archsim_scanning(scanner))
        scanner->status = archsim_no_memory(scanner->err);
    return allocated;
}

void archsim_scan_end_line(archsim_mesh_scanner *scanner, const char *after)
{
    if (!archsim_scan_at_line_end(scanner))
        archsim_scan_fault(scanner, "expected the end of the line after %s, not %s", after,
                           archsim_quote_word(scanner->at).text);
    else if (!scanner->binary && scanner->at < scanner->end)
        scanner->at++;
}

void archsim_scan_skip_line(archsim_mesh_scanner *scanner)
{
    const char *newline = memchr(scanner->at, '\n', (size_t)(scanner->end - scanner->at));
    scanner->at = newline ? newline + 1 : scanner->end;
}

void archsim_scan_skip_space(archsim_mesh_scanner *scanner)
{
    while (!scanner->binary && (archsim_is_blank(*scanner->at) || *scanner->at == '\n'))
        scanner->at++;
}

static void take_bytes(archsim_mesh_scanner *scanner, void *number, size_t size, const char *what)
{
    if ((size_t)(scanner->end - scanner->at) < size) {
        ends_early(scanner, what);
        return;
    }
    for (size_t i = 0; i < size; i++)
        ((char *)number)[i] = scanner->at[scanner->swapped ? size - 1 - i : i];
    scanner->at += size;
}

static bool ends_word(const archsim_mesh_scanner *scanner, const char *at)
{
    return archsim_is_blank(*at) || *at == '\n' || at == scanner->end;
}

static int64_t take_whole(archsim_mesh_scanner *scanner, int bytes, const char *what)
{
    int64_t wide = 0;
    int32_t narrow = 0;
    if (scanner->binary) {
        take_bytes(scanner, bytes == 4 ? (void *)&narrow : &wide, (size_t)bytes, what);
        return wide + narrow;
    }
    scanner->at = archsim_skip_blanks(scanner->at);
    bool negative = *scanner->at == '-';
    const char *after = archsim_scan_digits(scanner->at + negative, &wide);
    if (!after || !ends_word(scanner, after))
        return archsim_scan_expected(scanner, what);
    scanner->at = after;
    return negative ? -wide : wide;
}

int64_t archsim_scan_whole(archsim_mesh_scanner *scanner, int bytes, int64_t least, int64_t most,
                           const char *what)
{
    int64_t value = archsim_scanning(scanner) ? take_whole(scanner, bytes, what) : 0;
    if (value < least || value > most)
        archsim_scan_fault(scanner, "%s must be %s %" PRId64 ", not %" PRId64, what,
                           value < least ? "at least" : "at most", value < least ? least : most,
                           value);
    return archsim_scanning(scanner) ? value : 0;
}

double archsim_scan_real(archsim_mesh_scanner *scanner, const char *what)
{
    double value = 0;
    if (!archsim_scanning(scanner))
        return 0;
    if (scanner->binary) {
        take_bytes(scanner, &value, sizeof value, what);
    } else {
        char *after = NULL;
        if (!archsim_scan_at_line_end(scanner))
            value = strtod(scanner->at, &after);
        if (!after || after == scanner->at || !ends_word(scanner, after))
            return archsim_scan_expected(scanner, what);
        scanner->at = after;
    }
    if (!(fabs(value) < 1e30))
        return archsim_scan_fault(scanner, "%s is %g; it must be a number under 1e30", what, value);
    return value;
}
