/* Arrays that grow and keep their contents, and a sort. */
#ifndef GW_CORE_BASE_ARRAY_H
#define GW_CORE_BASE_ARRAY_H

#include "core/base/compiler.h"
#include "core/base/memory.h"

/* Start from zeros, and release `items` at the end. */
#define GW_LIST(type)                                                                              \
    struct {                                                                                       \
        type *items; /* NOLINT(bugprone-macro-parentheses): a type */                              \
        uint32_t count, capacity;                                                                  \
    }

/* Makes room for `total` items. On failure the list is as it was. */
#define GW_LIST_RESERVE(list, total, allocator, why)                                               \
    ((uint64_t)(total) <= (list).capacity                                                          \
         ? GW_OK                                                                                   \
         : gw_list_grow(&(list).items, &(list).capacity, sizeof *(list).items, total, allocator,   \
                        why))

/* Makes room for `more` items after those that it has. */
#define GW_LIST_ROOM(list, more, allocator, why)                                                   \
    GW_LIST_RESERVE(list, (uint64_t)(list).count + (more), allocator, why)

/* `items` is the address of the list's pointer. */
gw_status gw_list_grow(void *items, uint32_t *capacity, size_t item_size, uint64_t total,
                       const gw_allocator *allocator, gw_message *why);

/* Calls gw_release for each block that follows. */
#define GW_RELEASE_ALL(allocator, ...)                                                             \
    do {                                                                                           \
        void *const blocks[] = {__VA_ARGS__};                                                      \
        for (size_t block = 0; block < GW_COUNT_OF(blocks); block++)                               \
            gw_release(allocator, blocks[block]);                                                  \
    } while (0)

typedef struct gw_keyed {
    uint64_t key;
    uint32_t item;
} gw_keyed;

/* Equal keys keep their order. `entries` has room for twice `count`; the rest is scratch. qsort
 * will not do, as it may allocate, and orders ties differently on each platform. */
void gw_sort_keyed(gw_keyed *entries, uint32_t count);

#endif
