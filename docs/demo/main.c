int cache_find(unsigned key);

unsigned next_key = 1;

_Noreturn void start(void)
{
    for (;;)
        next_key += (unsigned)cache_find(next_key);
}
