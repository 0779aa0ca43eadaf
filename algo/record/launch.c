#include "algo/record/launch.h"

#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "algo/record/exchange.h"
#include "core/base/array.h"
#include "core/base/file.h"
#include "core/text/words.h"

#define LIBRARY "libarchsim-trace.so"
#define OPEN_MPI_SYMBOL "ompi_mpi_comm_world" /* in a library that was built for it */

enum {
    MOST_SETTINGS = 4
};

/* The variables that the ranks need, each as NAME=VALUE. */
typedef struct {
    char *items[MOST_SETTINGS];
    size_t count;
} settings;

/* Beside the program in a build, under its prefix in a moved copy, or where it was to be installed.
 */
static archsim_status find_library(const char *given, char found[PATH_MAX], archsim_error *err)
{
    if (given)
        return realpath(given, found) ? ARCHSIM_OK : archsim_file_fail(given, "open", err);
    static const char *const folders[] = {".", ARCHSIM_TRACER_FROM_BINDIR};
    for (size_t i = 0; i < ARCHSIM_COUNT(folders); i++) {
        char name[PATH_MAX], path[PATH_MAX];
        snprintf(name, sizeof name, "%s/" LIBRARY, folders[i]);
        archsim_path_beside_self(name, path);
        if (realpath(path, found))
            return ARCHSIM_OK;
    }
    if (realpath(ARCHSIM_TRACER_DIR "/" LIBRARY, found))
        return ARCHSIM_OK;
    return archsim_fail(err, ARCHSIM_ERR_IO,
                        LIBRARY
                        " is not installed; install archsim's MPI package, or build archsim "
                        "where CMake finds the MPI that your program uses");
}

static char *extended(const char *variable, const char *entry, archsim_arena *arena)
{
    const char *value = getenv(variable);
    bool has_value = value && *value;
    return archsim_arena_printf(arena, "%s=%s%s%s", variable, has_value ? value : "",
                                has_value ? ":" : "", entry);
}

static bool choose_settings(char *library, const char *folder, archsim_arena *arena, settings *set)
{
    /* A space would split LD_PRELOAD, but does not split the search path. */
    if (strchr(library, ' ')) {
        char *name = basename(library);
        name[-1] = '\0';
        set->items[set->count++] = extended("LD_LIBRARY_PATH", library, arena);
        library = name;
    }
    set->items[set->count++] = extended("LD_PRELOAD", library, arena);
    set->items[set->count++] = archsim_arena_printf(arena, ARCHSIM_RECORD_VARIABLE "=%s", folder);
    /* Threads that spin while they wait would count as work. */
    if (!getenv("OMP_WAIT_POLICY"))
        set->items[set->count++] = "OMP_WAIT_POLICY=passive";
    bool made = true;
    for (size_t i = 0; i < set->count; i++)
        made &= set->items[i] != NULL;
    return made;
}

static size_t length_of(const char *const *list)
{
    size_t length = 0;
    while (list[length])
        length++;
    return length;
}

static char **environment_with(const settings *set, archsim_arena *arena)
{
    char **list = archsim_arena_alloc(
        arena, length_of((const char *const *)environ) + set->count + 1, sizeof *list);
    if (!list)
        return NULL;
    char **end = mempcpy(list, set->items, set->count * sizeof *list);
    for (char **variable = environ; *variable; variable++) {
        bool replaced = false;
        for (size_t i = 0; i < set->count; i++)
            replaced |= strncmp(*variable, set->items[i], strcspn(set->items[i], "=") + 1) == 0;
        if (!replaced)
            *end++ = *variable;
    }
    return list;
}

/* Distributions add an ending, as in mpirun.openmpi. */
static bool is_launcher(const char *path)
{
    char name[16];
    snprintf(name, sizeof name, "%.*s", (int)strcspn(basename(path), ".-"), basename(path));
    return archsim_words_find("mpirun mpiexec orterun prterun", name) >= 0;
}

/* Open MPI gives ranks on other nodes only the variables that -x names for their own program, and
 * refuses -x beside its own list of them. Other launchers pass on all. */
static char **arguments_with(const char *const *command, const settings *set, bool is_open_mpi,
                             archsim_arena *arena)
{
    size_t length = length_of(command);
    char **list = archsim_arena_alloc(arena, length * (1 + 2 * set->count) + 1, sizeof *list);
    if (!list)
        return NULL;
    bool exports = is_open_mpi && !getenv("OMPI_MCA_mca_base_env_list"), launching = false;
    for (char **end = list; *command; command++) {
        end = mempcpy(end, command, sizeof *list);
        bool starts_program = launching ? strcmp(*command, ":") == 0 : is_launcher(*command);
        launching |= starts_program;
        for (size_t i = 0; exports && starts_program && i < set->count; i++) {
            *end++ = "-x";
            *end++ = set->items[i];
        }
    }
    return list;
}

static archsim_status await(pid_t child, const archsim_record_options *options, archsim_error *err)
{
    const char *name = options->command[0];
    int outcome;
    while (waitpid(child, &outcome, 0) < 0) {
        if (errno != EINTR)
            return archsim_file_fail(name, "wait for it", err);
        if (options->interruptible)
            kill(child, SIGTERM);
    }
    if (WIFSIGNALED(outcome))
        return archsim_fail(err, ARCHSIM_ERR_INPUT, "%s was stopped (%s), so there is no trace",
                            name, strsignal(WTERMSIG(outcome)));
    if (WEXITSTATUS(outcome) != 0)
        return archsim_fail(err, ARCHSIM_ERR_INPUT,
                            "%s exited with status %d, so there is no trace", name,
                            WEXITSTATUS(outcome));
    return ARCHSIM_OK;
}

archsim_status archsim_record_launch(const archsim_record_options *options, const char *folder,
                                     archsim_arena *arena, archsim_error *err)
{
    char library[PATH_MAX];
    ARCHSIM_TRY(find_library(options->library, library, err));
    const char *bytes;
    size_t size;
    ARCHSIM_TRY(archsim_file_keep(library, arena, &bytes, &size, err));
    bool is_open_mpi = memmem(bytes, size, OPEN_MPI_SYMBOL, strlen(OPEN_MPI_SYMBOL));
    settings set = {0};
    if (!choose_settings(library, folder, arena, &set))
        return archsim_no_memory(err);
    char **arguments = arguments_with(options->command, &set, is_open_mpi, arena);
    char **environment = environment_with(&set, arena);
    if (!arguments || !environment)
        return archsim_no_memory(err);
    pid_t child;
    posix_spawn_file_actions_t streams;
    posix_spawn_file_actions_init(&streams);
    if (options->quiet)
        posix_spawn_file_actions_addopen(&streams, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
    int fault = posix_spawnp(&child, options->command[0], &streams, NULL, arguments, environment);
    posix_spawn_file_actions_destroy(&streams);
    errno = fault;
    return errno ? archsim_file_fail(options->command[0], "run", err) : await(child, options, err);
}
