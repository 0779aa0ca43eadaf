/* An archive's ranks, regions and communicators. Definitions come in any order, and may repeat. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "algo/otf2/archive.h"
#include "core/placement/placement.h"

typedef struct {
    uint64_t id, process;
} thread;

typedef struct {
    archsim_otf2_archive *archive;
    ARCHSIM_ARRAY(const char *) strings;
    ARCHSIM_ARRAY(archsim_otf2_comm) groups;
    ARCHSIM_ARRAY(thread) threads;
    archsim_map string_numbers, group_numbers, processes;
    archsim_otf2_comm world; /* its members are locations */
    bool out_of_memory;
} definitions;

/* The list's last item gets the id. */
static OTF2_CallbackCode added(definitions *d, bool stored, archsim_map *numbers, uint64_t id,
                               size_t count)
{
    d->out_of_memory |= !stored || !archsim_map_put(numbers, id, (int64_t)count - 1);
    return d->out_of_memory ? OTF2_CALLBACK_INTERRUPT : OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_clock(void *data, uint64_t ticks_per_s, uint64_t offset,
                                  uint64_t length, uint64_t date)
{
    (void)offset, (void)length, (void)date;
    ((definitions *)data)->archive->ticks_per_s = (double)ticks_per_s;
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_string(void *data, OTF2_StringRef id, const char *text)
{
    definitions *d = data;
    text = archsim_arena_text(&d->archive->arena, text);
    bool stored = text && archsim_array_push(&d->strings, text);
    return added(d, stored, &d->string_numbers, id, d->strings.count);
}

static OTF2_CallbackCode on_location(void *data, OTF2_LocationRef id, OTF2_StringRef name,
                                     OTF2_LocationType type, uint64_t events,
                                     OTF2_LocationGroupRef process)
{
    (void)name, (void)events;
    definitions *d = data;
    if (type == OTF2_LOCATION_TYPE_CPU_THREAD)
        d->out_of_memory |= !archsim_array_push(&d->threads, (thread){id, process});
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_region(void *data, OTF2_RegionRef id, OTF2_StringRef name,
                                   OTF2_StringRef canonical, OTF2_StringRef about,
                                   OTF2_RegionRole role, OTF2_Paradigm paradigm,
                                   OTF2_RegionFlag flags, OTF2_StringRef file, uint32_t first_line,
                                   uint32_t last_line)
{
    (void)canonical, (void)about, (void)role, (void)flags, (void)file, (void)first_line,
        (void)last_line;
    definitions *d = data;
    archsim_otf2_archive *archive = d->archive;
    bool stored = archsim_array_push(&archive->regions,
                                     (archsim_otf2_region){.name_id = name, .paradigm = paradigm});
    return added(d, stored, &archive->region_numbers, id, archive->regions.count);
}

static OTF2_CallbackCode on_group(void *data, OTF2_GroupRef id, OTF2_StringRef name,
                                  OTF2_GroupType type, OTF2_Paradigm paradigm, OTF2_GroupFlag flags,
                                  uint32_t size, const uint64_t *members)
{
    (void)name;
    definitions *d = data;
    if (paradigm != OTF2_PARADIGM_MPI)
        return OTF2_CALLBACK_SUCCESS;
    archsim_otf2_comm group = {
        .members = archsim_arena_copy(&d->archive->arena, members, size, sizeof *members),
        .size = size,
        .is_self = type == OTF2_GROUP_TYPE_COMM_SELF,
        .by_world_rank = (flags & OTF2_GROUP_FLAG_GLOBAL_MEMBERS) != 0};
    if (type == OTF2_GROUP_TYPE_COMM_LOCATIONS && group.members) {
        d->world = group;
        return OTF2_CALLBACK_SUCCESS;
    }
    bool stored = group.members && archsim_array_push(&d->groups, group);
    return added(d, stored, &d->group_numbers, id, d->groups.count);
}

static OTF2_CallbackCode on_comm(void *data, OTF2_CommRef id, OTF2_StringRef name,
                                 OTF2_GroupRef group, OTF2_CommRef parent, OTF2_CommFlag flags)
{
    (void)name, (void)parent, (void)flags;
    definitions *d = data;
    archsim_otf2_archive *archive = d->archive;
    bool stored = archsim_array_push(&archive->comms, (archsim_otf2_comm){.group_id = group});
    return added(d, stored, &archive->comm_numbers, id, archive->comms.count);
}

/* "void mesh::relax(int, double*)" is mesh::relax. */
static char *bare_name(archsim_arena *arena, const char *text)
{
    const char *start = text, *end = text;
    for (int depth = 0; *end && (*end != '(' || depth > 0 || end == start); end++) {
        depth += (*end == '<') - (*end == '>');
        start = *end == ' ' && depth == 0 ? end + 1 : start;
    }
    start = *end ? start : text;
    char *name = archsim_arena_printf(arena, "%.*s", (int)(end - start < 200 ? end - start : 200),
                                      *start ? start : "");
    for (char *at = name; at && *at; at++)
        *at = (char)((unsigned char)*at <= ' ' || *at == '#' ? '_' : *at);
    return name && !*name ? archsim_arena_text(arena, "unnamed") : name;
}

/* EZTrace marks no region as MPI's, and Fortran's are called mpi_send_. */
static bool name_region(const definitions *d, archsim_otf2_region *region)
{
    archsim_otf2_archive *archive = d->archive;
    int64_t string = archsim_map_find(&d->string_numbers, region->name_id);
    region->name = bare_name(&archive->arena, string < 0 ? "" : d->strings.items[string]);
    if (!region->name)
        return false;
    region->hash = archsim_hash_bytes(0, region->name, strlen(region->name));
    bool prefixed = strncasecmp(region->name, "mpi_", 4) == 0;
    if (region->paradigm != OTF2_PARADIGM_MPI && (archive->by_scorep || !prefixed))
        return true;
    char *call = archsim_arena_text(&archive->arena, region->name + (prefixed ? 4 : 0));
    for (char *at = call; at && *at; at++)
        *at = (char)(at[strspn(at, "_")] ? tolower((unsigned char)*at) : 0);
    region->call = call;
    return call != NULL;
}

/* Without MPI, each process is a rank. */
static archsim_status find_ranks(definitions *d)
{
    archsim_otf2_archive *archive = d->archive;
    size_t room = d->world.size ? d->world.size : d->threads.count;
    if (room == 0 || !(archive->ticks_per_s > 0))
        return archsim_bad_input(archive->err, archive->location, "the archive defines no %s",
                                 room ? "clock" : "process");
    if (room > ARCHSIM_MAX_THREADS)
        return archsim_fail_at(archive->err, ARCHSIM_ERR_LIMIT, archive->location,
                               "more ranks than the limit of %d", ARCHSIM_MAX_THREADS);
    archive->ranks = archsim_arena_alloc(&archive->arena, room, sizeof *archive->ranks);
    if (!archive->ranks)
        return archsim_no_memory(archive->err);
    for (; (uint32_t)archive->rank_count < d->world.size; archive->rank_count++)
        archive->ranks[archive->rank_count].location = d->world.members[archive->rank_count];
    for (size_t i = 0; i < d->threads.count; i++) {
        const thread *t = &d->threads.items[i];
        int64_t earlier = archsim_map_find(&d->processes, t->process) + 1;
        if (!archsim_map_put(&d->processes, t->process, earlier))
            return archsim_no_memory(archive->err);
        if (earlier == 0 && d->world.size == 0)
            archive->ranks[archive->rank_count++].location = t->id;
        if (earlier >= archive->threads)
            archive->threads = (int32_t)earlier + 1;
    }
    return ARCHSIM_OK;
}

static archsim_status resolve(definitions *d)
{
    archsim_otf2_archive *archive = d->archive;
    ARCHSIM_TRY(find_ranks(d));
    for (size_t i = 0; i < archive->regions.count; i++) {
        if (!name_region(d, &archive->regions.items[i]))
            return archsim_no_memory(archive->err);
    }
    for (size_t i = 0; i < d->groups.count; i++) {
        archsim_otf2_comm *group = &d->groups.items[i];
        for (uint32_t j = 0; j < group->size; j++)
            group->size = group->members[j] < (uint64_t)archive->rank_count ? group->size : 0;
    }
    for (size_t i = 0; i < archive->comms.count; i++) {
        int64_t group = archsim_map_find(&d->group_numbers, archive->comms.items[i].group_id);
        if (group >= 0)
            archive->comms.items[i] = d->groups.items[group];
    }
    return ARCHSIM_OK;
}

archsim_status archsim_otf2_read_definitions(archsim_otf2_archive *archive)
{
    definitions d = {.archive = archive};
    OTF2_GlobalDefReader *reader = OTF2_Reader_GetGlobalDefReader(archive->reader);
    OTF2_GlobalDefReaderCallbacks *on = OTF2_GlobalDefReaderCallbacks_New();
    OTF2_ErrorCode code = OTF2_ERROR_FILE_CAN_NOT_OPEN;
    if (reader && on) {
        OTF2_GlobalDefReaderCallbacks_SetClockPropertiesCallback(on, on_clock);
        OTF2_GlobalDefReaderCallbacks_SetStringCallback(on, on_string);
        OTF2_GlobalDefReaderCallbacks_SetLocationCallback(on, on_location);
        OTF2_GlobalDefReaderCallbacks_SetRegionCallback(on, on_region);
        OTF2_GlobalDefReaderCallbacks_SetGroupCallback(on, on_group);
        OTF2_GlobalDefReaderCallbacks_SetCommCallback(on, on_comm);
        OTF2_GlobalDefReader_SetCallbacks(reader, on, &d);
        code = OTF2_Reader_ReadAllGlobalDefinitions(archive->reader, reader, &(uint64_t){0});
    }
    OTF2_GlobalDefReaderCallbacks_Delete(on);
    archsim_status status = d.out_of_memory ? archsim_no_memory(archive->err)
                                            : archsim_otf2_check(archive, code, "definitions");
    if (status == ARCHSIM_OK)
        status = resolve(&d);
    free(d.strings.items);
    free(d.groups.items);
    free(d.threads.items);
    archsim_map_clear(&d.string_numbers);
    archsim_map_clear(&d.group_numbers);
    archsim_map_clear(&d.processes);
    return status;
}
