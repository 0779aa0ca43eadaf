/* The start and the end of MPI, and its communicators, each of which becomes a numbered group. */
#include <stdlib.h>

#include "cli/pmpi/requests.h"
#include "core/base/map.h"

static int attribute = MPI_KEYVAL_INVALID; /* holds a communicator's group */
static int64_t current_group;
static archsim_map copies; /* by the hash of their members, how many groups there have been */

static void list_members(MPI_Comm comm, int *ranks, int size)
{
    MPI_Group members, world;
    PMPI_Comm_group(comm, &members);
    PMPI_Comm_group(MPI_COMM_WORLD, &world);
    for (int member = 0; member < size; member++)
        PMPI_Group_translate_ranks(members, 1, &member, world, &ranks[member]);
    PMPI_Group_free(&members);
    PMPI_Group_free(&world);
}

static bool is_within_world(MPI_Comm comm)
{
    int between_groups = 1, size = 0;
    if (comm != MPI_COMM_NULL)
        PMPI_Comm_test_inter(comm, &between_groups);
    if (between_groups)
        return false;
    MPI_Group members, world, strangers;
    PMPI_Comm_group(comm, &members);
    PMPI_Comm_group(MPI_COMM_WORLD, &world);
    PMPI_Group_difference(members, world, &strangers);
    PMPI_Group_size(strangers, &size);
    PMPI_Group_free(&members);
    PMPI_Group_free(&world);
    if (strangers != MPI_GROUP_EMPTY)
        PMPI_Group_free(&strangers);
    return size == 0;
}

/* Each member works out the same number alone. Asking the others would hang if one is not traced.
 */
static int64_t adopt(MPI_Comm comm)
{
    if (!is_within_world(comm))
        return TRACE_NO_GROUP;
    int size = trace_size(comm), *ranks = malloc((size_t)size * sizeof *ranks);
    if (!ranks) {
        trace_abandon("out of memory");
        return TRACE_NO_GROUP;
    }
    list_members(comm, ranks, size);
    uint64_t members = archsim_hash_bytes(0, ranks, (size_t)size * sizeof *ranks);
    int64_t copy = archsim_map_find(&copies, members) + 1;
    int64_t number = (int64_t)(archsim_hash(members, (uint64_t)copy) >> 16) + 1;
    if (!archsim_map_put(&copies, members, copy))
        trace_abandon("out of memory");
    if (trace_rank(comm) == 0)
        trace_declare_group(number, ranks, size);
    free(ranks);
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): an attribute is a pointer-sized value */
    PMPI_Comm_set_attr(comm, attribute, (void *)(intptr_t)number);
    return number;
}

int64_t trace_group_of(MPI_Comm comm)
{
    if (comm == MPI_COMM_WORLD)
        return 0;
    void *value = NULL;
    int found = 0;
    PMPI_Comm_get_attr(comm, attribute, &value, &found);
    if (found)
        return (intptr_t)value;
    if (comm == MPI_COMM_SELF)
        return adopt(comm);
    trace_unmodelled();
    return TRACE_NO_GROUP;
}

bool trace_use(int64_t group)
{
    if (trace_is_paused())
        return false;
    if (group != TRACE_NO_GROUP && group != current_group) {
        trace_action("within");
        trace_number(current_group = group);
    }
    return group != TRACE_NO_GROUP;
}

/* Making a communicator costs a barrier of those that take part. */
static void created(MPI_Comm comm, MPI_Comm makers)
{
    adopt(comm);
    if (makers != MPI_COMM_NULL && trace_use(trace_group_of(makers)))
        trace_action("barrier");
}

#define MAKER(name, parameters, arguments, makers)                                                 \
    TRACED(name, (MPI_Comm comm, UNPACKED parameters, MPI_Comm * made),                            \
           (comm, UNPACKED arguments, made), created(*made, makers))

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): each MPI has its own names */
/* clang-format off */
TRACED(Comm_dup, (MPI_Comm comm, MPI_Comm *made), (comm, made), created(*made, comm))
MAKER(Comm_dup_with_info, (MPI_Info info), (info), comm)
MAKER(Comm_split, (int color, int key), (color, key), comm)
MAKER(Comm_split_type, (int type, int key, MPI_Info info), (type, key, info), comm)
MAKER(Comm_create, (MPI_Group group), (group), comm)
MAKER(Comm_create_group, (MPI_Group group, int tag), (group, tag), *made)
MAKER(Intercomm_merge, (int high), (high), *made)
MAKER(Cart_create, (int count, const int sizes[], const int periods[], int reorder),
      (count, sizes, periods, reorder), comm)
MAKER(Cart_sub, (const int kept[]), (kept), comm)
MAKER(Graph_create, (int count, const int index[], const int edges[], int reorder),
      (count, index, edges, reorder), comm)
MAKER(Dist_graph_create,
      (int count, const int nodes[], const int degrees[], const int targets[], const int weights[],
       MPI_Info info, int reorder),
      (count, nodes, degrees, targets, weights, info, reorder), comm)
MAKER(Dist_graph_create_adjacent,
      (int ins, const int sources[], const int in_weights[], int outs, const int targets[],
       const int out_weights[], MPI_Info info, int reorder),
      (ins, sources, in_weights, outs, targets, out_weights, info, reorder), comm)
/* clang-format on */
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */

static int start(int result)
{
    if (result != MPI_SUCCESS || attribute != MPI_KEYVAL_INVALID)
        return result;
    MPI_Comm parent;
    int level;
    PMPI_Comm_get_parent(&parent);
    PMPI_Query_thread(&level);
    PMPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, MPI_COMM_NULL_DELETE_FN, &attribute, NULL);
    if (parent == MPI_COMM_NULL)
        trace_start(trace_rank(MPI_COMM_WORLD), trace_size(MPI_COMM_WORLD),
                    level == MPI_THREAD_MULTIPLE);
    return result;
}

EXPORTED int MPI_Init(int *argc, char ***argv)
{
    static void *_Atomic next;
    return start(NEXT(Init, &next)(argc, argv));
}
ALIAS(Init);

EXPORTED int MPI_Init_thread(int *argc, char ***argv, int required, int *provided)
{
    static void *_Atomic next;
    return start(NEXT(Init_thread, &next)(argc, argv, required, provided));
}
ALIAS(Init_thread);

/* The standard leaves the meaning to each tool: 0 stops the recording, and 1 starts it. */
EXPORTED int MPI_Pcontrol(const int level, ...)
{
    if (level > 1 || level < 0 || !trace_enter("MPI_Pcontrol", __builtin_frame_address(0)))
        return MPI_SUCCESS;
    trace_returned(true);
    if (trace_control(level == 1)) {
        trace_restart_numbering();
        current_group = 0;
    }
    trace_leave();
    return MPI_SUCCESS;
}
ALIAS(Pcontrol);

EXPORTED int MPI_Finalize(void)
{
    static void *_Atomic next;
    if (trace_enter("MPI_Finalize", __builtin_frame_address(0))) {
        trace_drop_unmatched();
        trace_finish();
    }
    return NEXT(Finalize, &next)();
}
ALIAS(Finalize);
