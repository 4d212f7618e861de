#include "core/read/archive.h"

#include <ar.h>

enum {
    MAX_NAME_SIZE = 4096
};

struct archive archive_open(struct bytes bytes)
{
    const bool thin = bytes_at(bytes, 0, SARMAG) && memcmp(bytes.data, "!<thin>\n", SARMAG) == 0;
    return (struct archive){.bytes = bytes, .at = SARMAG, .thin = thin};
}

static bool fail(struct archive *archive, const char *damage)
{
    archive->damage = damage;
    return false;
}

/* Takes `prefix` off the front of `text`, if it is there. */
static bool take(struct bytes *text, const char *prefix)
{
    const size_t size = strlen(prefix);
    if (text->size < size || memcmp(text->data, prefix, size) != 0)
        return false;
    *text = (struct bytes){text->data + size, text->size - size};
    return true;
}

/* No field is wide enough to overflow. */
static bool take_number(struct bytes *text, uint64_t *number)
{
    const uint8_t *start = text->data;
    for (*number = 0; text->size && *text->data >= '0' && *text->data <= '9'; text->data++, text->size--)
        *number = *number * 10 + (uint64_t)(*text->data - '0');
    return text->data != start;
}

static struct bytes without_trailing(struct bytes text, uint8_t padding)
{
    while (text.size && text.data[text.size - 1] == padding)
        text.size--;
    return text;
}

static struct bytes field(const char *start, size_t size)
{
    return without_trailing((struct bytes){(const uint8_t *)start, size}, ' ');
}

/* "/123": the name is a line of the table of names. */
static bool read_gnu_name(struct archive *archive, struct bytes reference, struct archive_member *member)
{
    uint64_t offset = 0;
    take_number(&reference, &offset);
    const uint8_t *name = bytes_at(archive->long_names, offset, 1);
    if (!name)
        return fail(archive, "a member's name lies outside the table of names");
    const uint64_t room = smaller_of(archive->long_names.size - offset, MAX_NAME_SIZE);
    uint64_t size = 0;
    while (size < room && name[size] != '\n' && name[size])
        size++;
    member->name = without_trailing((struct bytes){name, size}, '/');
    return true;
}

/* "#1/12": the name is the first bytes of the member. */
static bool read_bsd_name(struct archive *archive, uint64_t size, struct archive_member *member)
{
    if (!bytes_at(member->bytes, 0, size) || size > MAX_NAME_SIZE)
        return fail(archive, "a member's name is longer than the member");
    member->name = without_trailing(bytes_slice(member->bytes, 0, size), 0);
    member->bytes = bytes_slice(member->bytes, size, member->bytes.size - size);
    return true;
}

static bool read_name(struct archive *archive, struct bytes name, struct archive_member *member)
{
    struct bytes rest = name;
    uint64_t size = 0;
    if (take(&rest, "/"))
        return read_gnu_name(archive, rest, member);
    if (take(&rest, "#1/") && take_number(&rest, &size))
        return read_bsd_name(archive, size, member);
    member->name = without_trailing(name, '/');
    return true;
}

/* "/", "//", "/SYM64/" and their like hold the archive's own tables, and are stored even in a thin one. */
static bool is_table(struct bytes name)
{
    uint64_t offset = 0;
    return take(&name, "/") && !take_number(&name, &offset);
}

static bool read_header(struct archive *archive, struct bytes *name, struct archive_member *member)
{
    const struct ar_hdr *header = (const void *)bytes_at(archive->bytes, archive->at, sizeof *header);
    if (!header)
        return fail(archive, "it ends inside a member's header");
    struct bytes digits = field(header->ar_size, sizeof header->ar_size);
    uint64_t size = 0;
    if (memcmp(header->ar_fmag, ARFMAG, 2) != 0 || !take_number(&digits, &size) || digits.size)
        return fail(archive, "a member's header is malformed");
    *name = field(header->ar_name, sizeof header->ar_name);
    *member = (struct archive_member){0};
    archive->at += sizeof *header;
    if (archive->thin && !is_table(*name))
        return true;
    member->bytes = bytes_slice(archive->bytes, archive->at, size);
    archive->at += size + size % 2;
    return member->bytes.data || fail(archive, "it ends inside a member");
}

bool archive_next(struct archive *archive, struct archive_member *member)
{
    while (archive->at < archive->bytes.size) {
        if (archive->at + 1 == archive->bytes.size && archive->bytes.data[archive->at] == '\n')
            break;
        struct bytes name;
        if (!read_header(archive, &name, member))
            return false;
        if (is_table(name)) {
            if (take(&name, "//"))
                archive->long_names = member->bytes;
            continue;
        }
        if (!read_name(archive, name, member))
            return false;
        name = member->name;
        if (!take(&name, "__.SYMDEF"))
            return true;
    }
    return false;
}
