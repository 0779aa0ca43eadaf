#include "core/base/arena.h"

#include <stdalign.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum {
    FIRST_CHUNK_BYTES = 8 << 10,
    HUGE_PAGE_BYTES = 2 << 20,
    LARGEST_CHUNK_BYTES = 8 << 20
};

/* AddressSanitizer finds neither leaks nor pointers in memory that is mapped directly. */
#ifdef __SANITIZE_ADDRESS__
#define MAPPED_CHUNK_BYTES SIZE_MAX
#else
#define MAPPED_CHUNK_BYTES (256 << 10)
#endif

struct archsim_arena_chunk {
    struct archsim_arena_chunk *previous;
    size_t size;
    alignas(max_align_t) char bytes[];
};

/* A large run waits for page faults and address translation more than for anything else. */
static void *map_huge_pages(size_t bytes)
{
    char *start = mmap(NULL, bytes + HUGE_PAGE_BYTES, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start == MAP_FAILED)
        return NULL;
    size_t before = -(uintptr_t)start % HUGE_PAGE_BYTES;
    munmap(start, before);
    munmap(start + before + bytes, HUGE_PAGE_BYTES - before);
    madvise(start + before, bytes, MADV_HUGEPAGE);
    return start + before;
}

static struct archsim_arena_chunk *new_chunk(size_t room)
{
    struct archsim_arena_chunk *chunk;
    size_t bytes = sizeof *chunk + room;
    if (room >= MAPPED_CHUNK_BYTES)
        bytes += -bytes % HUGE_PAGE_BYTES;
    chunk = room < MAPPED_CHUNK_BYTES ? calloc(1, bytes) : map_huge_pages(bytes);
    if (chunk)
        chunk->size = bytes - sizeof *chunk;
    return chunk;
}

void *archsim_arena_alloc(archsim_arena *arena, size_t count, size_t item_size)
{
    size_t size;
    if (__builtin_mul_overflow(count, item_size, &size) || size > SIZE_MAX / 2)
        return NULL;
    size = (size + alignof(max_align_t) - 1) & ~(alignof(max_align_t) - 1);

    struct archsim_arena_chunk *chunk = arena->chunks;
    if (!chunk || size > chunk->size - arena->used) {
        size_t room = chunk ? 2 * chunk->size : FIRST_CHUNK_BYTES;
        room = room < LARGEST_CHUNK_BYTES ? room : LARGEST_CHUNK_BYTES;
        chunk = new_chunk(room > size ? room : size);
        if (!chunk)
            return NULL;
        chunk->previous = arena->chunks;
        arena->chunks = chunk;
        arena->used = 0;
    }
    arena->used += size;
    return chunk->bytes + arena->used - size;
}

void *archsim_arena_copy(archsim_arena *arena, const void *items, size_t count, size_t item_size)
{
    void *copy = archsim_arena_alloc(arena, count, item_size);
    if (copy && count > 0)
        memcpy(copy, items, count * item_size);
    return copy;
}

char *archsim_arena_text(archsim_arena *arena, const char *text)
{
    return archsim_arena_copy(arena, text, strlen(text) + 1, 1);
}

char *archsim_arena_vprintf(archsim_arena *arena, const char *format, va_list arguments)
{
    char *formatted;
    if (vasprintf(&formatted, format, arguments) < 0)
        return NULL;
    char *text = archsim_arena_text(arena, formatted);
    free(formatted);
    return text;
}

char *archsim_arena_printf(archsim_arena *arena, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = archsim_arena_vprintf(arena, format, arguments);
    va_end(arguments);
    return text;
}

void archsim_arena_clear(archsim_arena *arena)
{
    while (arena->chunks) {
        struct archsim_arena_chunk *previous = arena->chunks->previous;
        if (arena->chunks->size < MAPPED_CHUNK_BYTES)
            free(arena->chunks);
        else
            munmap(arena->chunks, sizeof *arena->chunks + arena->chunks->size);
        arena->chunks = previous;
    }
    arena->used = 0;
}
