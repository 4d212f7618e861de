/* Given a profile, clang -fpartition-static-data-sections puts busy variables in sections named like this
 * one. The attribute does the same with any compiler. */
__attribute__((section(".data.hot.cache_slots"))) int cache_slots[64] = {1};

int cache_misses;

int cache_find(unsigned key)
{
    int *slot = &cache_slots[key % 64];
    if (*slot == 0)
        *slot = ++cache_misses;
    return *slot;
}
