/* Programs for `record` to trace; the argument chooses one. test_record.py has their traces. */
#include <mpi.h>
#include <pthread.h>
#include <string.h>
#include <time.h>

#define WORLD MPI_COMM_WORLD

/* NOLINTBEGIN(clang-analyzer-optin.mpi.MPI-Checker): it knows only MPI_Wait and MPI_Waitall */
static double out[20000], in[20000];

static void send_messages(void)
{
    static char room[sizeof out + MPI_BSEND_OVERHEAD];
    MPI_Request requests[2];
    MPI_Datatype strided;
    MPI_Type_vector(3, 1, 2, MPI_DOUBLE, &strided);
    MPI_Type_commit(&strided);
    MPI_Send(out, 1, strided, 1, 7, WORLD);
    MPI_Send(out, 1, MPI_INT, MPI_PROC_NULL, 0, WORLD);
    MPI_Isend(out, 1, MPI_INT, 1, 8, WORLD, &requests[0]);
    MPI_Isend(out, 2, MPI_INT, 1, 9, WORLD, &requests[1]);
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
    MPI_Buffer_attach(room, sizeof room);
    MPI_Bsend(out, 20000, MPI_DOUBLE, 1, 10, WORLD);
    MPI_Send_init(out, 5, MPI_CHAR, 1, 11, WORLD, &requests[0]);
    for (int i = 0; i < 2; i++) {
        MPI_Start(&requests[0]);
        MPI_Wait(&requests[0], MPI_STATUS_IGNORE);
    }
    MPI_Request_free(&requests[0]);
    MPI_Type_free(&strided);
}

static void receive_messages(void)
{
    MPI_Request request, never;
    MPI_Message message;
    MPI_Irecv(in, 1, MPI_INT, 0, 99, WORLD, &never);
    MPI_Recv(in, 10, MPI_DOUBLE, MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD, MPI_STATUS_IGNORE);
    MPI_Irecv(in, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD, &request);
    for (int done = 0; !done;)
        MPI_Test(&request, &done, MPI_STATUS_IGNORE);
    MPI_Mprobe(0, 9, WORLD, &message, MPI_STATUS_IGNORE);
    MPI_Mrecv(in, 2, MPI_INT, &message, MPI_STATUS_IGNORE);
    MPI_Recv(in, 20000, MPI_DOUBLE, 0, 10, WORLD, MPI_STATUS_IGNORE);
    MPI_Recv_init(in, 5, MPI_CHAR, 0, 11, WORLD, &request);
    for (int i = 0, index; i < 2; i++) {
        MPI_Startall(1, &request);
        MPI_Waitany(1, &request, &index, MPI_STATUS_IGNORE);
    }
    MPI_Request_free(&request);
    MPI_Cancel(&never);
    MPI_Wait(&never, MPI_STATUS_IGNORE);
}

static void messages(int rank)
{
    (rank == 0 ? send_messages : receive_messages)();
    MPI_Sendrecv(out, 3, MPI_CHAR, 1 - rank, 1, in, 9, MPI_CHAR, 1 - rank, 1, WORLD,
                 MPI_STATUS_IGNORE);
}

/* On 3 ranks. */
static void collectives(int rank)
{
    static const int counts[] = {1, 2, 3}, starts[] = {0, 10, 20};
    const int own[] = {rank + 1, rank + 1, rank + 1};
    void *in_place = MPI_IN_PLACE; /* NOLINT(performance-no-int-to-ptr): so MPI defines it */
    MPI_Request request;
    MPI_Bcast(in, 2, MPI_DOUBLE, 1, WORLD);
    MPI_Reduce(out, in, 3, MPI_INT, MPI_SUM, 2, WORLD);
    MPI_Scan(out, in, 1, MPI_INT, MPI_SUM, WORLD);
    MPI_Gather(rank ? out : in_place, rank ? 5 : 0, MPI_CHAR, in, 5, MPI_CHAR, 0, WORLD);
    MPI_Scatter(out, 6, MPI_CHAR, in, 6, MPI_CHAR, 1, WORLD);
    MPI_Allgather(in_place, 0, MPI_DATATYPE_NULL, in, 7, MPI_CHAR, WORLD);
    MPI_Alltoall(out, 1, MPI_DOUBLE, in, 1, MPI_DOUBLE, WORLD);
    MPI_Gatherv(out, rank + 1, MPI_INT, in, rank ? NULL : counts, starts, MPI_INT, 0, WORLD);
    MPI_Scatterv(out, counts, starts, MPI_INT, in, rank + 1, MPI_INT, 0, WORLD);
    MPI_Allgatherv(out, rank + 1, MPI_INT, in, counts, starts, MPI_INT, WORLD);
    MPI_Reduce_scatter(out, in, counts, MPI_INT, MPI_SUM, WORLD);
    MPI_Ialltoallv(out, counts, starts, MPI_INT, in, own, starts, MPI_INT, WORLD, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);

    MPI_Comm ends; /* ranks 2 and 0, in that order */
    MPI_Comm_split(WORLD, rank == 1 ? MPI_UNDEFINED : 0, -rank, &ends);
    if (rank != 1) {
        MPI_Bcast(in, 9, MPI_CHAR, 0, ends);
        MPI_Comm_free(&ends);
    }
    MPI_Barrier(MPI_COMM_SELF);
}

static void neighbours(int rank)
{
    static const int starts[] = {0, 10}, counts[] = {1, 1};
    MPI_Comm line, graph;
    MPI_Cart_create(WORLD, 1, (int[]){2}, (int[]){0}, 0, &line);
    MPI_Neighbor_alltoallv(out, counts, starts, MPI_INT, in, counts, starts, MPI_INT, line);
    MPI_Dist_graph_create_adjacent(WORLD, rank, (int[]){0}, counts, 1 - rank, (int[]){1}, counts,
                                   MPI_INFO_NULL, 0, &graph);
    MPI_Neighbor_allgather(out, 3, MPI_CHAR, in, 3, MPI_CHAR, graph);
}

static void unmodelled(int rank)
{
    MPI_Comm copy;
    MPI_Request request;
    MPI_File file;
    MPI_Comm_idup(WORLD, &copy, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Barrier(copy);
    MPI_File_open(WORLD, "written", MPI_MODE_CREATE | MPI_MODE_WRONLY, MPI_INFO_NULL, &file);
    MPI_File_write_at_all(file, 2LL * rank, rank ? "cd" : "ab", 2, MPI_CHAR, MPI_STATUS_IGNORE);
    MPI_File_close(&file);
}

static double cpu_s(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

__attribute__((noinline)) static void work(double seconds)
{
    for (double end = cpu_s() + seconds; cpu_s() < end;) {
        for (volatile int i = 0; i < 100000; i++)
            continue;
    }
}

/* A wildcard that is settled long after its line has left the library's buffer. */
static void long_wait(int rank)
{
    MPI_Request request;
    MPI_Irecv(in, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD, &request);
    for (int i = 0; i < 10000; i++)
        MPI_Barrier(MPI_COMM_SELF);
    if (rank == 0)
        work(0.1);
    MPI_Send(out, 1, MPI_INT, 1 - rank, 40 + rank, WORLD);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
}

static void cancelled(int rank)
{
    MPI_Request freed, forgotten;
    MPI_Irecv(in, 1, MPI_INT, 1 - rank, 5, WORLD, &freed);
    MPI_Irecv(in, 1, MPI_INT, 1 - rank, 6, WORLD, &forgotten);
    MPI_Cancel(&freed);
    MPI_Request_free(&freed);
    MPI_Barrier(WORLD);
}
/* NOLINTEND(clang-analyzer-optin.mpi.MPI-Checker) */

static void sleeps(int rank)
{
    (void)rank;
    nanosleep(&(struct timespec){.tv_nsec = 200000000}, NULL);
    work(0.05);
}

static void *help(void *unused)
{
    work(0.05);
    return unused;
}

static void threads(int rank)
{
    (void)rank;
    pthread_t helper;
    pthread_create(&helper, NULL, help, NULL);
    work(0.1);
    pthread_join(helper, NULL);
}

static void streams(int rank)
{
    (void)rank;
    static volatile char data[40 << 20];
    for (int step = 0; step < 6; step++) {
        for (size_t i = 0; i < sizeof data; i += 64)
            data[i]++;
        MPI_Barrier(WORLD);
        work(0.02);
        MPI_Bcast(in, 1, MPI_CHAR, 0, WORLD);
    }
}

static void controlled(int rank)
{
    MPI_Comm copy;
    MPI_Comm_dup(WORLD, &copy);
    for (int size = 1; size <= 4; size++) {
        MPI_Sendrecv(out, size, MPI_CHAR, 1 - rank, 0, in, 9, MPI_CHAR, 1 - rank, 0, copy,
                     MPI_STATUS_IGNORE);
        MPI_Pcontrol(size % 2);
    }
    work(0.05);
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*run)(int rank);
    } programs[] = {{"messages", messages},     {"collectives", collectives},
                    {"neighbours", neighbours}, {"unmodelled", unmodelled},
                    {"long_wait", long_wait},   {"cancelled", cancelled},
                    {"sleeps", sleeps},         {"threads", threads},
                    {"streams", streams},       {"controlled", controlled}};
    int rank;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(WORLD, &rank);
    for (size_t i = 0; argc == 2 && i < sizeof programs / sizeof *programs; i++) {
        if (strcmp(argv[1], programs[i].name) == 0)
            programs[i].run(rank);
    }
    return argc == 2 ? MPI_Finalize() : 0;
}
