#include "algo/kwave/problem.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

#define FAMILY "kwave-"
#define SIGNATURE "kspaceFirstOrder"

const archsim_kwave_solver archsim_kwave_solvers[ARCHSIM_KWAVE_SOLVERS] = {
    [ARCHSIM_KWAVE_OMP] = {FAMILY "omp", "-OMP", "kspaceFirstOrder-OMP"},
    [ARCHSIM_KWAVE_CUDA] = {FAMILY "cuda", "-CUDA", "kspaceFirstOrder-CUDA"},
    [ARCHSIM_KWAVE_MPI] = {FAMILY "mpi", "-MPI", "kspaceFirstOrder3D-MPI"},
};

#define FACT(member) #member, offsetof(archsim_kwave_problem, member)

static const struct {
    const char *name;
    size_t offset;
} facts[ARCHSIM_KWAVE_FACTS] = {
    {FACT(nx)},
    {FACT(ny)},
    {FACT(nz)},
    {FACT(nt)},
    {FACT(nonlinear)},
    {FACT(absorbing)},
    {FACT(heterogeneous)},
    {FACT(source_steps)},
    {FACT(sensor_points)},
    {FACT(axisymmetric)},
    {FACT(source_components)},
};

const archsim_kwave_solver *archsim_kwave_solver_named(const char *name)
{
    for (int i = 0; i < ARCHSIM_KWAVE_SOLVERS; i++) {
        if (strcmp(archsim_kwave_solvers[i].name, name) == 0)
            return &archsim_kwave_solvers[i];
    }
    return NULL;
}

archsim_status archsim_kwave_solver_find(const char *word, const archsim_kwave_solver **out,
                                         archsim_error *err)
{
    for (int i = 0; i < ARCHSIM_KWAVE_SOLVERS; i++) {
        *out = &archsim_kwave_solvers[i];
        if (strcasecmp((*out)->name, word) == 0 ||
            strcasecmp((*out)->name + strlen(FAMILY), word) == 0)
            return ARCHSIM_OK;
    }
    return archsim_fail(err, ARCHSIM_ERR_USAGE, "k-Wave has no solver '%s'; give omp, cuda or mpi",
                        word);
}

bool archsim_kwave_read_signature(const char *text, archsim_kwave_run *run)
{
    text += strspn(text, " ");
    if (strncmp(text, SIGNATURE, strlen(SIGNATURE)) != 0)
        return false;
    size_t length = strcspn(text, " ");
    for (int i = 0; i < ARCHSIM_KWAVE_SOLVERS; i++) {
        const char *mark = archsim_kwave_solvers[i].mark;
        if (!memmem(text, length, mark, strlen(mark)))
            continue;
        const char *version = text + length + strspn(text + length, " ,v");
        run->solver = archsim_kwave_solvers[i].name;
        snprintf(run->version, sizeof run->version, "%.*s", (int)strspn(version, "0123456789."),
                 version);
        return true;
    }
    return false;
}

const char *archsim_kwave_fact_name(int fact)
{
    return facts[fact].name;
}

int archsim_kwave_fact_named(const char *name)
{
    if (strncmp(name, "algorithm.", strlen("algorithm.")) == 0)
        name += strlen("algorithm.");
    for (int fact = 0; fact < ARCHSIM_KWAVE_FACTS; fact++) {
        if (strcasecmp(facts[fact].name, name) == 0)
            return fact;
    }
    return -1;
}

int64_t archsim_kwave_fact(const archsim_kwave_problem *problem, int fact)
{
    int64_t value;
    memcpy(&value, (const char *)problem + facts[fact].offset, sizeof value);
    return value;
}

void archsim_kwave_set_fact(archsim_kwave_problem *problem, int fact, int64_t value)
{
    memcpy((char *)problem + facts[fact].offset, &value, sizeof value);
}

archsim_kwave_problem archsim_kwave_unstated(void)
{
    archsim_kwave_problem problem = {0};
    for (int fact = 0; fact < ARCHSIM_KWAVE_FACTS; fact++)
        archsim_kwave_set_fact(&problem, fact, ARCHSIM_KWAVE_UNSTATED);
    return problem;
}

size_t archsim_kwave_settings(const archsim_kwave_problem *problem,
                              archsim_setting settings[ARCHSIM_KWAVE_FACTS])
{
    size_t count = 0;
    for (int fact = 0; fact < ARCHSIM_KWAVE_FACTS; fact++) {
        int64_t value = archsim_kwave_fact(problem, fact);
        if (value != ARCHSIM_KWAVE_UNSTATED)
            settings[count++] = (archsim_setting){facts[fact].name, NULL, (double)value};
    }
    return count;
}
