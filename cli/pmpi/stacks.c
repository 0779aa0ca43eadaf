/* NOLINTBEGIN(performance-no-int-to-ptr): the unwinder gives addresses as integers */
#include "cli/pmpi/stacks.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>
#include <unwind.h>

#include "core/base/array.h"
#include "core/base/map.h"

enum {
    MOST_FRAMES = 24,
    MOST_SEARCHED_WORDS = 4096
};

/* Unwinding takes microseconds. So each stack is kept with the places of its return addresses, and
 * is known again by a look at those. */
typedef struct {
    trace_site site;
    int64_t next; /* another that ends in the same frame, or -1 */
    int depth;
    const uintptr_t *places[MOST_FRAMES];
    uintptr_t addresses[MOST_FRAMES];
} stack;

typedef struct {
    stack found;
    const uintptr_t *floor; /* frames up to here have been seen */
    bool complete;          /* each return address has its place */
} walk;

static ARCHSIM_ARRAY(stack) stacks;
static archsim_map newest_at_frame;

/* The program, whose path is empty, or a library. The path is NULL if none holds the address. */
typedef struct {
    const char *path;
    uintptr_t offset;
} code_place;

static int look_in_file(struct dl_phdr_info *file, size_t size, void *context)
{
    (void)size;
    code_place *place = context;
    for (const ElfW(Phdr) *part = file->dlpi_phdr; part < file->dlpi_phdr + file->dlpi_phnum;
         part++) {
        if (part->p_type == PT_LOAD &&
            place->offset - file->dlpi_addr - part->p_vaddr < part->p_memsz) {
            *place = (code_place){file->dlpi_name, place->offset - file->dlpi_addr};
            return 1;
        }
    }
    return 0;
}

/* dladdr would also search the symbols, which takes 0.1 ms in a large library. */
static code_place place_of(uintptr_t address)
{
    code_place place = {NULL, address};
    dl_iterate_phdr(look_in_file, &place);
    return place;
}

static _Unwind_Reason_Code visit(struct _Unwind_Context *context, void *state)
{
    walk *w = state;
    uintptr_t address = _Unwind_GetIP(context);
    const uintptr_t *top = (const uintptr_t *)_Unwind_GetCFA(context), *place = top - 1;
    if (top <= w->floor || !address)
        return _URC_NO_REASON;
    while (place > w->floor && top - place < MOST_SEARCHED_WORDS && *place != address)
        place--;
    w->complete &= *place == address;
    w->floor = top;
    w->found.places[w->found.depth] = place;
    w->found.addresses[w->found.depth++] = address;
    return w->found.depth < MOST_FRAMES ? _URC_NO_REASON : _URC_END_OF_STACK;
}

/* A Fortran program calls through the MPI library's bindings, which are no part of it. */
static trace_site identify(const stack *found)
{
    trace_site site = {.hash = 1};
    for (int i = 0; i < found->depth; i++) {
        code_place place = place_of(found->addresses[i]);
        const char *name = place.path ? basename(place.path) : "";
        if (!place.path || strncmp(name, "libmpi", 6) == 0 || strncmp(name, "libc.", 5) == 0)
            continue;
        site.hash = archsim_hash(site.hash, place.offset);
        site.caller = site.caller ? site.caller : found->addresses[i] - 1;
    }
    return site;
}

static bool is_current(const stack *known)
{
    for (int i = 0; i < known->depth; i++) {
        if (*known->places[i] != known->addresses[i])
            return false;
    }
    return true;
}

trace_site trace_site_of(const void *frame)
{
    /* In every ABI with frame records, the return address follows the saved frame pointer. */
    uint64_t key = archsim_hash((uintptr_t)frame, ((const uintptr_t *)frame)[1]);
    int64_t newest = archsim_map_find(&newest_at_frame, key);
    for (int64_t i = newest; i >= 0; i = stacks.items[i].next) {
        if (is_current(&stacks.items[i]))
            return stacks.items[i].site;
    }
    walk w = {.found.next = newest, .floor = frame, .complete = true};
    _Unwind_Backtrace(visit, &w);
    w.found.site = identify(&w.found);
    bool stored =
        !w.complete || (archsim_array_push(&stacks, w.found) &&
                        archsim_map_put(&newest_at_frame, key, (int64_t)stacks.count - 1));
    return stored ? w.found.site : (trace_site){0};
}

/* dladdr knows only exported symbols, and a program exports none. */
static const char *find_symbol(const char *image, size_t size, uintptr_t offset)
{
    const ElfW(Ehdr) *head = (const void *)image;
    const ElfW(Shdr) *sections = (const void *)(image + head->e_shoff);
    if (head->e_shoff + head->e_shnum * sizeof *sections > size)
        return NULL;
    for (const ElfW(Shdr) *table = sections; table < sections + head->e_shnum; table++) {
        if (table->sh_type != SHT_SYMTAB && table->sh_type != SHT_DYNSYM)
            continue;
        const ElfW(Sym) *symbols = (const void *)(image + table->sh_offset);
        for (size_t i = 0; i < table->sh_size / sizeof *symbols; i++) {
            if (offset - symbols[i].st_value < symbols[i].st_size &&
                ELF64_ST_TYPE(symbols[i].st_info) == STT_FUNC)
                return image + sections[table->sh_link].sh_offset + symbols[i].st_name;
        }
    }
    return NULL;
}

/* "void ns::Grid<int>::relax(int) [clone .cold]" becomes "Grid::relax". */
static void shorten(const char *whole, char *name, size_t size)
{
    static const char anonymous[] = "(anonymous namespace)::";
    size_t length = 0, scope = 0;
    for (int depth = 0; *whole && length + 1 < size; whole++) {
        if (strncmp(whole, anonymous, strlen(anonymous)) == 0)
            whole += strlen(anonymous);
        if (depth == 0 && strchr("(.[", *whole))
            break;
        depth += (*whole == '<') - (*whole == '>');
        if (depth > 0 || *whole == '>')
            continue;
        if (*whole == ' ') {
            length = scope = 0;
            continue;
        }
        name[length++] = *whole;
        if (length > 1 && *whole == ':' && name[length - 2] == ':') {
            memmove(name, name + scope, length - scope);
            scope = length -= scope;
        }
    }
    name[length] = '\0';
}

static void spell_symbol(const char *symbol, char *name, size_t size)
{
    /* It is there whenever the program has C++ in it. */
    char *(*demangle)(const char *, char *, size_t *, int *) =
        __extension__(char *(*)(const char *, char *, size_t *, int *))
            dlsym(RTLD_DEFAULT, "__cxa_demangle");
    char *plain = demangle && strncmp(symbol, "_Z", 2) == 0 ? demangle(symbol, 0, 0, 0) : NULL;
    /* gfortran puts a procedure's module before it, as in __grid_MOD_relax. */
    const char *module_end = strncmp(symbol, "__", 2) == 0 ? strstr(symbol, "_MOD_") : NULL;
    shorten(plain ? plain : module_end ? module_end + strlen("_MOD_") : symbol, name, size);
    free(plain);
}

void trace_function_name(uintptr_t address, char *name, size_t size)
{
    code_place place = place_of(address);
    bool is_library = place.path && *place.path;
    shorten(is_library ? basename(place.path) : program_invocation_short_name, name, size);
    int descriptor = place.path ? open(is_library ? place.path : "/proc/self/exe", O_RDONLY) : -1;
    if (descriptor < 0)
        return;
    struct stat about = {0};
    fstat(descriptor, &about);
    char *image = mmap(NULL, (size_t)about.st_size, PROT_READ, MAP_PRIVATE, descriptor, 0);
    close(descriptor);
    if (image == MAP_FAILED)
        return;
    const char *symbol = find_symbol(image, (size_t)about.st_size, place.offset);
    if (symbol)
        spell_symbol(symbol, name, size);
    munmap(image, (size_t)about.st_size);
}
/* NOLINTEND(performance-no-int-to-ptr) */
