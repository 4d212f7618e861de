#include "core/read/profile/profile.h"

#include <md5.h>
#include <sys/mman.h>

void profile_free(struct profile *profile)
{
    vector_free(&profile->entries);
    text_table_free(&profile->names);
    number_table_free(&profile->hashes);
    vector_free(&profile->conflicts);
    vector_free(&profile->contexts);
    vector_free(&profile->frames);
    samples_free(&profile->samples);
    if (profile->is_mapped)
        munmap((void *)profile->sample_file.bytes.data, (size_t)profile->sample_file.bytes.size);
    else
        free((void *)profile->sample_file.bytes.data);
    arena_free(&profile->arena);
    *profile = (struct profile){0};
}

size_t profile_key_length(const char *name)
{
    static const char unique_mark[] = ".__uniq.";
    const char *unique = strstr(name, unique_mark);
    const char *rest = unique ? unique + strlen(unique_mark) : name;
    /* GNU ld writes a symbol's version into .symtab, as in stdout@GLIBC_2.2.5. */
    const size_t length = (size_t)(rest - name) + strcspn(rest, ".@");
    return length ? length : strlen(name);
}

uint64_t profile_hash(const void *text, size_t size)
{
    MD5_CTX context;
    uint8_t digest[MD5_DIGEST_LENGTH];
    MD5Init(&context);
    MD5Update(&context, text, size);
    MD5Final(digest, &context);
    return load_unsigned(digest, 8, false);
}

uint32_t profile_find_symbol(const struct profile *profile, const char *name)
{
    return text_table_find(&profile->names, 0, name, profile_key_length(name));
}

uint32_t profile_find_literal(const struct profile *profile, uint64_t hash)
{
    return number_table_find(&profile->hashes, hash);
}

struct profile_entry *profile_add_symbol(struct profile *profile, const char *name)
{
    uint32_t row = profile_find_symbol(profile, name);
    if (row == NO_ROW) {
        const size_t length = profile_key_length(name);
        const char *key = arena_copy(&profile->arena, name, length);
        row = profile->entries.count;
        *text_table_slot(&profile->names, 0, key, length) = row;
        vector_push(&profile->entries, (struct profile_entry){.name = key});
    }
    return &profile->entries.items[row];
}

struct profile_entry *profile_add_literal(struct profile *profile, uint64_t hash)
{
    uint32_t *row = number_table_slot(&profile->hashes, hash);
    if (*row == NO_ROW) {
        *row = profile->entries.count;
        vector_push(&profile->entries, (struct profile_entry){.hash = hash, .is_literal = true});
    }
    return &profile->entries.items[*row];
}
