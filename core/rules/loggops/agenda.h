/* A tournament between numbered entrants, which the one with the earliest moment wins. */
#ifndef ARCHSIM_RULES_LOGGOPS_AGENDA_H
#define ARCHSIM_RULES_LOGGOPS_AGENDA_H

#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>

#define ARCHSIM_NEVER INT64_MAX

/** A time that is not negative and, in the low half, the order that breaks its ties. */
__extension__ typedef unsigned __int128 archsim_moment;

static inline archsim_moment archsim_moment_of(int64_t time, uint64_t order)
{
    return (archsim_moment)(uint64_t)time << 64 | order;
}

static inline int64_t archsim_moment_time(archsim_moment moment)
{
    return (int64_t)(moment >> 64);
}

/** Empty when zeroed. Node 1 holds the winner, and node `room + i` entrant i. */
typedef struct {
    archsim_moment *moments;
    uint64_t *winners;
    size_t room;
} archsim_agenda;

/* Without a branch, since which side wins cannot be predicted. */
static inline uint64_t archsim_either(uint64_t mask, uint64_t if_set, uint64_t if_clear)
{
    return if_clear ^ ((if_clear ^ if_set) & mask);
}

static inline void archsim_agenda_set(archsim_agenda *agenda, uint64_t entrant,
                                      archsim_moment moment)
{
    archsim_moment *moments = agenda->moments;
    uint64_t *winners = agenda->winners;
    size_t node = agenda->room + entrant;
    moments[node] = moment;
    winners[node] = entrant;
    for (; node > 1; node /= 2) {
        archsim_moment rival = moments[node ^ 1];
        uint64_t loses = -(uint64_t)(rival < moment);
        moment = archsim_moment_of(
            (int64_t)archsim_either(loses, (uint64_t)(rival >> 64), (uint64_t)(moment >> 64)),
            archsim_either(loses, (uint64_t)rival, (uint64_t)moment));
        moments[node / 2] = moment;
        winners[node / 2] = entrant = archsim_either(loses, winners[node ^ 1], entrant);
    }
}

/** Quicker, for a moment that is earlier than the entrant's present one. */
static inline void archsim_agenda_advance(archsim_agenda *agenda, uint32_t entrant,
                                          archsim_moment moment)
{
    for (size_t node = agenda->room + entrant; node > 0 && moment < agenda->moments[node];
         node /= 2) {
        agenda->moments[node] = moment;
        agenda->winners[node] = entrant;
    }
}

static inline void archsim_agenda_release(archsim_agenda *agenda)
{
    free(agenda->moments);
    free(agenda->winners);
}

/** Make room for so many entrants; new ones are never due. False when memory runs out. */
static inline bool archsim_agenda_reserve(archsim_agenda *agenda, size_t count)
{
    if (count <= agenda->room)
        return true;
    archsim_agenda old = *agenda, grown = {.room = 1};
    while (grown.room < count)
        grown.room *= 2;
    grown.moments = calloc(2 * grown.room, sizeof *grown.moments);
    grown.winners = calloc(2 * grown.room, sizeof *grown.winners);
    bool made = grown.moments && grown.winners;
    for (size_t node = 0; made && node < 2 * grown.room; node++)
        grown.moments[node] = archsim_moment_of(ARCHSIM_NEVER, 0);
    for (uint32_t entrant = 0; made && entrant < old.room; entrant++)
        archsim_agenda_advance(&grown, entrant, old.moments[old.room + entrant]);
    *agenda = made ? grown : old;
    archsim_agenda_release(made ? &old : &grown);
    return made;
}

#endif
