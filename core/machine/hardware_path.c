/* From paths to elements, and from elements and channels back to paths. */
#include <stdio.h>
#include <string.h>

#include "core/machine/hardware_layout.h"

int64_t archsim_layout_spread(const archsim_layout *layout, const archsim_endpoint *endpoint)
{
    int64_t count = 1;
    for (size_t i = 0; i < endpoint->count; i++) {
        const archsim_member_group *group = &layout->groups[endpoint->steps[i].member];
        if (endpoint->steps[i].every)
            count = archsim_count_product(count, group->count);
        layout = group->inner;
    }
    return count;
}

static archsim_status pick_copy(const archsim_member_group *group, const archsim_path_step *step,
                                const char *path, const archsim_env *env, archsim_location location,
                                int64_t *copy, archsim_error *err)
{
    const char *name = group->member->name;
    *copy = 0;
    if (step->index)
        ARCHSIM_TRY(archsim_expr_whole(step->index, env, copy, err));
    else if (group->count > 1)
        return archsim_bad_input(err, location,
                                 "'%s' does not say which of the %lld copies of '%s' it means; "
                                 "write %s[0], for example",
                                 path, (long long)group->count, name, name);
    if (group->count == 0)
        return archsim_bad_input(err, location, "'%s' names a '%s', of which there are none", path,
                                 name);
    if (*copy < 0 || *copy >= group->count)
        return archsim_bad_input(err, location,
                                 "'%s' names %s[%lld], but the indices go from 0 to %lld", path,
                                 name, (long long)*copy, (long long)group->count - 1);
    return ARCHSIM_OK;
}

static archsim_status follow(archsim_layout *layout, const archsim_endpoint *endpoint,
                             int64_t which, const archsim_env *env, archsim_location location,
                             archsim_target *target, archsim_error *err)
{
    int64_t span = archsim_layout_spread(layout, endpoint);
    *target = (archsim_target){.layout = layout};
    for (size_t i = 0; i < endpoint->count; i++) {
        const archsim_path_step *step = &endpoint->steps[i];
        archsim_spot spot = {.group = &target->layout->groups[step->member]};
        if (step->every) {
            span /= spot.group->count;
            spot.copy = which / span;
            which %= span;
        } else {
            ARCHSIM_TRY(
                pick_copy(spot.group, step, endpoint->text, env, location, &spot.copy, err));
        }
        target->first += archsim_layout_element(target->layout, spot);
        target->layout = spot.group->inner;
    }
    return ARCHSIM_OK;
}

static archsim_status element_of(archsim_target target, const char *path, archsim_location location,
                                 archsim_element *element, archsim_error *err)
{
    *element = target.first;
    if (!target.layout->part)
        return ARCHSIM_OK;
    if (target.layout->total[ARCHSIM_TALLY_MEMORIES] == 0)
        return archsim_bad_input(err, location,
                                 "'%s' is a part with no memory; name one of its elements", path);
    *element += archsim_layout_nth(target.layout, ARCHSIM_TALLY_MEMORIES, 0);
    return ARCHSIM_OK;
}

archsim_status archsim_layout_resolve(archsim_layout *layout, const archsim_endpoint *endpoint,
                                      int64_t which, const archsim_env *env,
                                      archsim_location location, archsim_element *element,
                                      archsim_error *err)
{
    archsim_target target;
    ARCHSIM_TRY(follow(layout, endpoint, which, env, location, &target, err));
    return element_of(target, endpoint->text, location, element, err);
}

static archsim_status find_in(archsim_hardware *hardware, const char *path,
                              archsim_location location, archsim_arena *arena,
                              archsim_target *target, archsim_error *err)
{
    archsim_endpoint endpoint;
    ARCHSIM_TRY(archsim_part_endpoint(hardware->machine->root, path, NULL, location, arena,
                                      &endpoint, err));
    if (archsim_endpoint_wildcards(&endpoint) > 0)
        return archsim_bad_input(err, location, "'%s' must name one thing; put a number for the *",
                                 path);
    return follow(hardware->root, &endpoint, 0, &hardware->env, location, target, err);
}

static archsim_status find_target(archsim_hardware *hardware, const char *path,
                                  archsim_location location, archsim_target *target,
                                  archsim_error *err)
{
    archsim_arena arena = {0};
    archsim_status status = find_in(hardware, path, location, &arena, target, err);
    archsim_arena_clear(&arena);
    return status;
}

archsim_status archsim_hardware_find(archsim_hardware *hardware, const char *path,
                                     archsim_location location, archsim_element *element,
                                     archsim_error *err)
{
    archsim_target target;
    ARCHSIM_TRY(find_target(hardware, path, location, &target, err));
    return element_of(target, path, location, element, err);
}

archsim_status archsim_hardware_find_slots(archsim_hardware *hardware, const char *path,
                                           const char *kind, archsim_location location,
                                           archsim_slots *slots, archsim_error *err)
{
    archsim_target target;
    ARCHSIM_TRY(find_target(hardware, path, location, &target, err));
    const archsim_element_spec *spec = target.layout->spec;
    if (spec && spec->role != ARCHSIM_ARITHMETIC)
        return archsim_bad_input(err, location,
                                 "'%s' cannot compute; name an arithmetic element or a part", path);
    slots->first = target.first;
    ARCHSIM_TRY(
        archsim_layout_slots(hardware, target.layout, spec ? spec->kind : kind, slots, err));
    if (slots->count == 0)
        return archsim_fail_at(err, ARCHSIM_ERR_CAPACITY, location,
                               "'%s' has no arithmetic element of the kind '%s'", path, kind);
    return ARCHSIM_OK;
}

__attribute__((format(printf, 2, 3))) static void append(archsim_path *path, const char *format,
                                                         ...)
{
    size_t used = strlen(path->text);
    va_list arguments;
    va_start(arguments, format);
    /* NOLINTNEXTLINE(clang-analyzer-valist.*): it misses va_start in a run's later files */
    vsnprintf(path->text + used, sizeof path->text - used, format, arguments);
    va_end(arguments);
}

archsim_path archsim_layout_path(const archsim_layout *layout, int64_t element)
{
    archsim_path path;
    path.text[0] = '\0';
    while (layout->part) {
        archsim_spot spot = archsim_layout_spot(layout, element);
        const archsim_member *member = spot.group->member;
        const char *slash = path.text[0] ? "/" : "";
        if (member->suffix)
            append(&path, "%s%s%lld%s", slash, member->name,
                   (long long)member->first_number + spot.copy, member->suffix);
        else if (member->count)
            append(&path, "%s%s[%lld]", slash, member->name, (long long)spot.copy);
        else if (member->name)
            append(&path, "%s%s", slash, member->name);
        layout = spot.group->inner;
        element = spot.rest;
    }
    return path;
}

archsim_path archsim_hardware_element_path(const archsim_hardware *hardware,
                                           archsim_element element)
{
    return archsim_layout_path(hardware->root, element);
}

/* The last of some bundles that starts at or before a channel; *copy is which copy has it. */
static archsim_channel_owner find_channel(const archsim_link_group *bundles, size_t count,
                                          int64_t channel, int64_t *copy)
{
    for (; count > 1; count -= count / 2)
        bundles += bundles[count / 2].channel <= channel ? count / 2 : 0;
    int64_t cable = (channel - bundles->channel) / 2;
    *copy = cable / bundles->cables;
    return (archsim_channel_owner){.bundle = bundles,
                                   .cable = cable % bundles->cables,
                                   .backward = (channel - bundles->channel) % 2 == 1,
                                   .ends = {-1, -1}};
}

static archsim_channel_owner interconnect_channel(const archsim_layout *layout, int64_t number)
{
    const archsim_interconnect *interconnect = layout->interconnect;
    const archsim_network *network = &interconnect->network;
    int64_t copy;
    int64_t ends[2];
    archsim_channel_owner channel;
    if (number >= interconnect->backplane.channel) {
        channel = find_channel(&interconnect->backplane, 1, number, &copy);
        ends[0] = ends[1] = network->endpoints + copy;
    } else {
        channel = find_channel(interconnect->levels, (size_t)network->level_count, number, &copy);
        network->topology->kind->ends(network, (int)(channel.bundle - interconnect->levels), copy,
                                      ends);
        if (channel.bundle == interconnect->levels)
            channel.bundle = archsim_interconnect_spot(layout, ends[0]).group->access;
    }
    for (int i = 0; i < 2; i++)
        channel.ends[i] =
            archsim_layout_element(layout, archsim_interconnect_spot(layout, ends[i]));
    return channel;
}

static archsim_channel_owner own_channel(const archsim_layout *layout, int64_t number)
{
    int64_t copy;
    archsim_channel_owner channel =
        find_channel(layout->bundles, layout->part->links.count, number, &copy);
    const archsim_member_group *spoke = channel.bundle->spoke;
    if (spoke) {
        channel.ends[spoke->leaves_hub] =
            archsim_layout_element(layout, (archsim_spot){spoke, copy, spoke->port});
        channel.ends[!spoke->leaves_hub] = spoke->hub;
    } else if (channel.bundle->link->from.count > 0) {
        const archsim_edge *edge = &layout->edges.items[channel.bundle->first_edge + (size_t)copy];
        channel.ends[0] = edge->from;
        channel.ends[1] = edge->to;
    }
    return channel;
}

archsim_channel_owner archsim_layout_channel(const archsim_layout *layout, int64_t number)
{
    archsim_element first = 0;
    while (number >= layout->own_channels) {
        archsim_spot spot = archsim_layout_locate(layout, ARCHSIM_TALLY_CHANNELS, number);
        first += (archsim_element)archsim_layout_before(layout, ARCHSIM_TALLY_ELEMENTS, spot);
        layout = spot.group->inner;
        number = spot.rest;
    }
    archsim_channel_owner channel =
        layout->interconnect ? interconnect_channel(layout, number) : own_channel(layout, number);
    for (int i = 0; i < 2 && channel.ends[i] >= 0; i++)
        channel.ends[i] += first;
    return channel;
}

archsim_path archsim_hardware_channel_path(const archsim_hardware *hardware, int64_t channel)
{
    int64_t past = channel - hardware->root->total[ARCHSIM_TALLY_CHANNELS];
    if (past >= 0)
        return archsim_storage_channel_path(hardware, past);
    archsim_channel_owner found = archsim_layout_channel(hardware->root, channel);
    const archsim_link *link = found.bundle->link;
    bool half = link->duplex == ARCHSIM_HALF_DUPLEX;
    archsim_path path = {{0}};
    if (found.ends[0] < 0) {
        append(&path, "%s", link->name);
        if (link->duplex == ARCHSIM_FULL_DUPLEX)
            append(&path, "%s", found.backward ? "_DOWN" : "_UP");
    } else if (found.ends[0] == found.ends[1]) {
        append(&path, "%s in %s", link->name ? link->name : "backplane",
               archsim_layout_path(hardware->root, found.ends[0]).text);
    } else {
        append(&path, "%s %s %s",
               archsim_layout_path(hardware->root, found.ends[found.backward]).text,
               half ? "<->" : "->",
               archsim_layout_path(hardware->root, found.ends[!found.backward]).text);
    }
    if (found.bundle->cables > 1)
        append(&path, " #%lld", (long long)found.cable + 1);
    return path;
}
