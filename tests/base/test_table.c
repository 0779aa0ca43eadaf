#include "tests/support/check.h"

#include <stdlib.h>
#include <string.h>

#include "core/base/array.h"
#include "core/base/map.h"
#include "core/text/table.h"

enum {
    MOST_ROWS = 64
};

typedef struct {
    size_t count;
    int64_t cores[MOST_ROWS]; /* of the last rows, if there are more */
    double seconds[MOST_ROWS];
    int lines[MOST_ROWS];
} timings;

static archsim_status read_rows(archsim_table *table, timings *rows, archsim_error *err)
{
    int cores, seconds;
    ARCHSIM_TRY(archsim_table_require(table, "cores", &cores, err));
    ARCHSIM_TRY(archsim_table_require(table, "seconds time", &seconds, err));
    for (;; rows->count++) {
        bool found;
        ARCHSIM_TRY(archsim_table_next_measurement(table, &found, err));
        if (!found)
            return ARCHSIM_OK;
        size_t at = rows->count % MOST_ROWS;
        archsim_value value;
        ARCHSIM_TRY(archsim_table_whole(table, cores, &rows->cores[at], err));
        ARCHSIM_TRY(archsim_table_quantity(table, seconds, ARCHSIM_TIME, "s", &value, err));
        rows->seconds[at] = archsim_value_real(value);
        rows->lines[at] = archsim_table_location(table).line;
    }
}

static archsim_status read_bytes(const char *bytes, size_t size, timings *rows, archsim_error *err)
{
    *rows = (timings){0};
    FILE *stream = fmemopen((char *)bytes, size, "r");
    assert_that(stream);
    archsim_table *table;
    ARCHSIM_TRY(archsim_table_open_stream(stream, "t.csv", "cores seconds time", &table, err));
    archsim_status status = read_rows(table, rows, err);
    archsim_table_destroy(table);
    return status;
}

static timings read_text(const char *text)
{
    timings rows;
    archsim_error err;
    if (read_bytes(text, strlen(text), &rows, &err) != ARCHSIM_OK)
        check_failed(__FILE__, __LINE__, "%s\nin:\n%.200s", err.message, text);
    return rows;
}

static void expect_refusal(const char *text, const char *message)
{
    timings rows;
    archsim_error err;
    if (read_bytes(text, strlen(text), &rows, &err) == ARCHSIM_OK)
        check_failed(__FILE__, __LINE__, "accepted:\n%.200s", text);
    assert_contains(err.message, message);
}

static void saved_forms_give_the_clean_result(void **state)
{
    (void)state;
    static const char *const forms[] = {
        "cores,seconds\n24,3723.5\n1024,1.25\n",
        "cores,seconds\n24,3723.5\n1024,1.25",
        "\357\273\277cores,seconds\r\n24,3723.5\r\n1024,1.25\r\n",
        "cores,seconds\r24,3723.5\r1024,1.25\r",
        "cores\tseconds\n24\t3723.5\n1024\t1.25\n",
        "cores\tnote\tseconds\n24\t\t3723,5\n1024\ta, b\t1,250\n",
        "cores;seconds\n24;3723,5\n1024;1,25\n",
        "cores;seconds\n24;3.723,5\n1.024;1,250\n",
        "cores;seconds\n24;3\302\240723,5\n1 024;1,25\n",
        "cores;seconds\n24;3'723.5\n1'024;1.250\n",
        "```csv\ncores,seconds\n24,3723.5\n#48,7\n1024,1.25\n```\n",
        "sep=;\ncores;seconds\n24;3723.5\n1024;1.25\n",
        "cores,seconds\n24,\"3723,5\"\n1024,\"1,25\"\n",
        "cores,seconds\n24,\"3,723.50\"\n\"1,024\",1.250\n",
        "Runs of \"May\"\nTimes, seconds\n\ncores,seconds\n24,3723.5\n1024,1.25\n",
        "Runs,,\n,,\n,cores,seconds\n,24,3723.5\n,,\n\n,1024,1.25,,\n,,\n",
        " Cores , SECONDS \n 24 , 3723.5 \n+1024,\"1.25\"\n",
        "# cores,seconds\n24,3723.5\n# a \"remark\n1024,1.25\n",
        "cores,seconds\n24,3723.5\ncores,seconds\n1024,1.25\n",
        "Cores (#),Time [ms]\n24,3723500\n1024,1.25e3\n",
        "cores,time\n-,ms\n24,3723500\n1024,1250\n",
        "cores;time\n#;[ms]\n\n24;3723500\n1024;1250\n",
        "cores,time_ms\n24,3723500\n1024,1250\n",
        "cores,Time in ms\n24,3723500\n1024,1250\n",
        "cores,Time / ms\n24,3723500\n1024,1250\n",
        "host,cores,seconds\na,24,3723.5\nb,1024,1.25\n\nTOTAL:,1048,3724.75\n",
        "cores,seconds\n24,3723.5\n1024,1.25\nSum,3724.75\nAverage,1862.375\n",
        "host,day,cores,seconds\na,1,24,3723.5\nb,2,1024,1.25\nMean,,524,1862.375\n",
        "op,cores,seconds\nmax,24,3723.5\nsum,1024,1.25\n",
        "phase,cores,seconds\ntotal,24,3723.5\ntotal,1024,1.25\n",
        "cores,time (ms)\n24,3723.5 s\n1024,1250\n",
        "cores,seconds\n24.0,3.7235E+03\n1.024e3,1250ms\n",
        "cores,seconds\n24,1:02:03.5\n1024,0:01.25\n",
        "cores;seconds\n24;0-01:02:03,5\n1024;00:00:01,250\n",
        "cores,seconds\n24,62m3.500s\n1024,0m1.250s\n",
        "note,cores,seconds\n\"two\nlines, \"\"quoted\"\"\",24,3723.5\n,1024,1.25\n",
    };
    for (size_t i = 0; i < ARCHSIM_COUNT(forms); i++) {
        timings rows = read_text(forms[i]);
        if (rows.count != 2 || rows.cores[0] != 24 || rows.cores[1] != 1024)
            check_failed(__FILE__, __LINE__, "misread:\n%s", forms[i]);
        assert_close(rows.seconds[0], 3723.5, 1e-15);
        assert_close(rows.seconds[1], 1.25, 1e-15);
    }
}

static void later_rows_settle_a_doubtful_mark(void **state)
{
    (void)state;
    assert_close(read_text("cores,seconds\n1,\"1,234\"\n2,0.5\n").seconds[0], 1234, 0);
    assert_close(read_text("cores,seconds\n1,\"1,234\"\n2,\"0,5\"\n").seconds[0], 1.234, 0);
    assert_close(read_text("cores;seconds\n1;1,234\n").seconds[0], 1.234, 0);
    assert_close(read_text("cores;seconds\n1;1.234\n").seconds[0], 1.234, 0);
    assert_close(read_text("cores,seconds\n1,\"1,234,567\"\n").seconds[0], 1234567, 0);
    assert_close(read_text("cores,seconds\n1,2-12:00:00\n").seconds[0], 216000, 0);
    assert_close(read_text("cores;seconds\n1;1.234\n2;1.070,25\n").seconds[0], 1234, 0);
    assert_int_equal(read_text("cores;seconds\n2.000;1,250\n").cores[0], 2000);
}

static void a_header_settles_a_clock_of_two_fields(void **state)
{
    (void)state;
    assert_close(read_text("cores,time (mm:ss)\n1,4:05\n").seconds[0], 4 * 60 + 5, 0);
    assert_close(read_text("cores,time [h:mm]\n1,4:05\n").seconds[0], (4 * 60 + 5) * 60, 0);
}

static void faults_name_their_line_and_cause(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"\n\n", "t.csv: the table is empty"},
        {"24,1.5\n48,0.8\n", "t.csv:1: no header row: '24,1.5'"},
        {"cores:seconds\n1:2\n", "parted by commas, semicolons, tabs or blanks"},
        {"title\ncpus,seconds\n1,2\n",
         "t.csv:2: no column 'cores'; the table has 'cpus', 'seconds'"},
        {"cores,seconds,Cores\n", "t.csv:1: two columns are called 'Cores'"},
        {"cores,seconds\n\n24,1,5\n", "t.csv:3: the row has 3 cells, but the header names 2; with"},
        {"cores,seconds\n24\n", "t.csv:2: column 'seconds' is empty"},
        {"cores,seconds\n24,n/a\n", "t.csv:2: 'n/a' in column 'seconds' is not a number"},
        {"seconds,cores\n#DIV/0!,24\n", "t.csv:2: '#DIV/0!' in column 'seconds' is not a number"},
        {"cores,seconds\n24,1.2.3\n", "is not a number"},
        {"cores,seconds\n24,1 5\n", "is not a number"},
        {"cores,seconds\n24,5GB\n", "(in column 'seconds')"},
        {"cores,seconds\n2.5,1\n", "'2.5' in column 'cores' is not a whole number"},
        {"cores,seconds\n1e30,1\n", "is not a whole number"},
        {"cores\tseconds\n24\t1,234\n", "t.csv:2: '1,234' in column 'seconds' is ambiguous"},
        {"cores;seconds\n24;1.234\n48;0,5\n", "t.csv:2: '1.234' in column 'seconds' is ambiguous"},
        {"cores;seconds\n1;9.408\n2;2.048.000\n", "'9.408' in column 'seconds' is ambiguous"},
        {"cores;seconds\n2.000;15\n", "t.csv:2: '2.000' in column 'cores' is ambiguous"},
        {"cores,seconds\n1,2\nTotal,2\n4,1\n", "t.csv:3: this looks like a row of totals"},
        {"cores,seconds\n24,4:00\n", "may be hours:minutes or minutes:seconds"},
        {"cores,seconds\n24,1:75:00\n", "is not a time"},
        {"cores,seconds\n24,1:00:75\n", "is not a time"},
        {"cores,seconds\n24,1\"5\n", "t.csv:2: a stray quote"},
        {"cores,seconds\n1,2\n24,\"1\n48,2\n", "t.csv:3: a quote is never closed"},
    };
    for (size_t i = 0; i < ARCHSIM_COUNT(cases); i++)
        expect_refusal(cases[i][0], cases[i][1]);

    timings rows;
    archsim_error err;
    assert_int_equal(read_bytes("\377\376c\0o\0r\0", 8, &rows, &err), ARCHSIM_ERR_INPUT);
    assert_contains(err.message, "t.csv:1: this is a binary or UTF-16 file");
}

static const char *repeated(const char *part, size_t times)
{
    size_t length = strlen(part);
    char *text = calloc(length * times + 1, 1);
    assert_that(text);
    for (size_t i = 0; i < length * times; i++)
        text[i] = part[i % length];
    const char *kept = text_of("%s", text);
    free(text);
    return kept;
}

static void limits_are_stated(void **state)
{
    (void)state;
    expect_refusal(text_of("cores,seconds\n1,%s\n", repeated("1", 300000)),
                   "t.csv:2: a row is longer than the limit of 256 KiB");
    expect_refusal(text_of("cores,seconds\n1,\"%s", repeated("1,2\n", 100000)),
                   "t.csv:2: a row is longer than the limit of 256 KiB");
    expect_refusal(text_of("cores,seconds%s\n", repeated(",x", 5000)),
                   "more columns than the limit of 4096");
}

/* The rows are 7 bytes long, so the buffer's end falls on each of their bytes in turn. */
static void lines_are_counted_across_buffers(void **state)
{
    (void)state;
    const char *body = repeated("1,2.5\r\n", 40000);
    for (int padding = 0; padding < 7; padding++) {
        timings rows = read_text(text_of("cores,seconds%*s\r\n%s7,8\r\n", padding, "", body));
        assert_int_equal(rows.count, 40001);
        assert_int_equal(rows.cores[40000 % MOST_ROWS], 7);
        assert_int_equal(rows.lines[40000 % MOST_ROWS], 40002);
    }
}

static void columns_have_names_units_and_text(void **state)
{
    (void)state;
    const char *path = scratch_file("c.csv", "Per Node,Size [KiB],Fast,Note\n4,2,TRUE\n");
    archsim_table *table;
    archsim_error err;
    assert_ok(archsim_table_open(path, "per_node", &table, &err), &err);
    assert_int_equal(archsim_table_column_count(table), 4);
    assert_int_equal(archsim_table_find(table, "ppn per_node"), 0);
    assert_int_equal(archsim_table_find(table, "per"), -1);
    assert_string_equal(archsim_table_name(table, 1), "Size");

    bool found;
    archsim_value size, fast;
    assert_ok(archsim_table_next(table, &found, &err), &err);
    assert_ok(archsim_table_quantity(table, 1, ARCHSIM_SIZE, "B", &size, &err), &err);
    assert_ok(archsim_table_quantity(table, 2, ARCHSIM_NUMBER, NULL, &fast, &err), &err);
    assert_close(archsim_value_real(size), 2048, 0);
    assert_close(archsim_value_real(fast), 1, 0);
    assert_string_equal(archsim_table_text(table, 3), "");
    archsim_table_destroy(table);

    assert_int_equal(archsim_table_open(scratch_path("."), "a", &table, &err), ARCHSIM_ERR_IO);
    assert_contains(err.message, "cannot read: Is a directory");
    assert_int_equal(archsim_table_open(scratch_path("no"), "a", &table, &err), ARCHSIM_ERR_IO);
    assert_null(table);
}

static void damaged_tables_are_read_or_refused_with_a_place(void **state)
{
    (void)state;
    static const char marks[] = ",;\t\"\n\r.:-# ([e0\0\xc2";
    for (uint64_t seed = 0; seed < 3000; seed++) {
        char text[] = "Title\ncores,Time (ms),note\n24,\"1,234.5\",\"a\nb\"\n48,1:02:03,c\n";
        for (uint64_t edit = 0; edit < 3; edit++) {
            uint64_t draw = archsim_hash(seed, edit);
            text[draw % (sizeof text - 1)] = marks[(draw >> 32) % (sizeof marks - 1)];
        }
        timings rows;
        archsim_error err;
        if (read_bytes(text, sizeof text - 1, &rows, &err) != ARCHSIM_OK)
            assert_contains(err.message, "t.csv:");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(saved_forms_give_the_clean_result),
        cmocka_unit_test(later_rows_settle_a_doubtful_mark),
        cmocka_unit_test(a_header_settles_a_clock_of_two_fields),
        cmocka_unit_test(faults_name_their_line_and_cause),
        cmocka_unit_test(limits_are_stated),
        cmocka_unit_test(lines_are_counted_across_buffers),
        cmocka_unit_test(columns_have_names_units_and_text),
        cmocka_unit_test(damaged_tables_are_read_or_refused_with_a_place),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
