#include "compare/snapshot.h"

#include "base/path.h"
#include "base/percent.h"
#include "base/utf8.h"
#include "check/outcomes.h"
#include "sphinx/symbol.h"

#include <zlib.h>

#define SIGNATURE "# anchorwatch snapshot, format "
#define FORMAT "1"
#define TOO_LARGE "it is larger than the limit of 256 MiB, uncompressed"

enum {
    SIZE_LIMIT = 256 * 1024 * 1024
};

const char *const fault_area_names[FAULT_AREA_COUNT] = {
    [FAULT_IN_CONTENT] = "page", [FAULT_IN_THEME] = "theme", [FAULT_BY_HREF] = "href"};

struct str snapshot_fault_key(struct buffer *key, enum kind kind, enum fault_area area,
                              struct str name)
{
    key->size = 0;
    buffer_add_char(key, (char)kind);
    buffer_add_char(key, (char)area);
    buffer_add(key, name);
    return buffer_str(key);
}

struct old_fault *snapshot_enter_fault(struct snapshot *snapshot, enum kind kind,
                                       enum fault_area area, struct str name)
{
    SCOPED(buffer) key = {0};

    struct old_fault *fault =
        table_obtain(&snapshot->faults, snapshot_fault_key(&key, kind, area, name),
                     &snapshot->arena, struct old_fault);
    *fault = (struct old_fault){kind, area, name, fault->pages};
    return fault;
}

struct old_page *snapshot_enter_file(struct snapshot *snapshot, struct str path)
{
    struct old_page page = {.number = (uint32_t)table_count(&snapshot->files)};
    struct table_entry *entry = table_enter(&snapshot->files, path, &snapshot->arena);
    page.path = entry->key;
    return entry->value = entry->value ? entry->value : arena_keep(&snapshot->arena, page);
}

/* A snapshot or an inventory from elsewhere must not name files outside the folder that stubs go
 * to. */
static void publish(struct snapshot *snapshot, struct old_page *page)
{
    struct str path = page->path, rest = path;
    bool is_inside = !memchr(path.data, '\0', path.size) && !path_is_absolute(path) &&
                     !str_is(str_take_until(&rest, '/'), "..") &&
                     str_equal(path, path_normalize(&snapshot->arena, path));
    if (is_inside && !build_is_auxiliary_page(str_skip(path, page->build.size)))
        table_enter(&snapshot->pages, path, NULL)->value = page;
}

static void add_anchor(struct snapshot *snapshot, struct old_page *page, struct old_anchor anchor)
{
    struct address address = address_new(&snapshot->arena, page->path, anchor.id);
    anchor.id = address.id;
    if (anchor.id.size && !symbol_id_is_generated(anchor.id) &&
        table_add(&snapshot->anchors, address_text(address), NULL))
        array_push_in(&snapshot->arena, &page->anchors, anchor);
}

bool snapshot_has(const struct snapshot *snapshot, struct arena *scratch, struct str path,
                  struct str id)
{
    return table_find(id.size ? &snapshot->anchors : &snapshot->pages,
                      address_text(address_new(scratch, path, id)));
}

struct str snapshot_map_name(struct arena *arena, const struct site *site, const struct mount *map)
{
    struct str home = arena_concat(arena, site->home.tree->real_folder, STR("/")),
               way = path_relative(arena, home,
                                   arena_concat(arena, map->tree->real_folder, STR("/")));
    struct str name = arena_format(arena, "%.*s%.*s %.*s", STR_ARG(map->prefix.host),
                                   STR_ARG(map->prefix.path), STR_ARG(way));
    return arena_format(arena, "%016llx", (unsigned long long)str_fingerprint(name));
}

struct str snapshot_page_of(struct arena *arena, struct str build,
                            const struct inventory_object *object)
{
    return page_as_file(arena, arena_concat(arena, build, percent_decode(arena, object->page)));
}

struct reader {
    struct snapshot *snapshot;
    struct arena *arena; /* its own */
    const struct checker *checker;
    struct table maps;        /* the set of this run's snapshot_map_name()s */
    bool has_same_host;       /* so the snapshot's faults would be faults in this run too */
    struct old_page *page;    /* of the last "file" record */
    ARRAY(struct ref_at) ids; /* that it has, so far */
    struct str line;          /* what is left of the record at hand */
};

static struct str take(struct reader *reader)
{
    return field_take(reader->arena, &reader->line);
}

static bool read_number(struct str text, uint32_t *number)
{
    uint64_t wide = 0;
    bool good = str_to_number(text, UINT32_MAX, &wide);
    *number = (uint32_t)wide;
    return good;
}

static bool read_host(struct reader *reader)
{
    struct str name = take(reader), path = take(reader);
    reader->snapshot->knows_references = str_is(take(reader), kinds[KIND_UNRESOLVED_XREF].name);
    reader->has_same_host = str_is(name, reader->checker->rules->host->name) &&
                            (!path.size || str_equal(path, reader->checker->site.home.prefix.path));
    return true;
}

static void finish_page(struct reader *reader)
{
    if (reader->ids.count)
        reader->page->page = page_from_refs(reader->arena, reader->ids.items, reader->ids.count, 0);
    reader->ids.count = 0;
}

static bool read_file(struct reader *reader)
{
    finish_page(reader);
    struct old_page *page = reader->page = snapshot_enter_file(reader->snapshot, take(reader));
    page->build = take(reader);
    if (str_is(take(reader), "page"))
        publish(reader->snapshot, page);
    page->refresh = take(reader);
    page->refresh = password_is_in(page->refresh) ? STR("") : page->refresh;
    page->error = take(reader);
    page->was_leftover = str_is(take(reader), "leftover");
    return page->path.size && str_has_prefix(page->path, page->build);
}

static bool read_terms(struct reader *reader)
{
    if (reader->page)
        reader->page->terms = take(reader);
    return reader->page;
}

static bool read_anchor(struct reader *reader)
{
    struct old_anchor anchor = {.id = take(reader)};
    if (!reader->page || !read_number(take(reader), &anchor.line))
        return false;
    enum ref_role role = str_is(take(reader), "section") ? ROLE_SECTION : ROLE_PLAIN;
    if (anchor.line)
        array_push_in(reader->arena, &reader->ids,
                      (struct ref_at){.ref = ref_new(reader->arena, REF_ID, role, anchor.id)});
    struct inventory_object object = {.role = take(reader)};
    object.name = reader->line.size ? take(reader) : anchor.id;
    if (object.role.size)
        anchor.object = arena_keep(reader->arena, object);
    add_anchor(reader->snapshot, reader->page, anchor);
    return true;
}

/* "0-12,15". */
static bool read_ranges(struct arena *arena, struct old_fault *fault, struct str text)
{
    while (text.size) {
        struct str last = str_take_until(&text, ','), first = str_take_until(&last, '-');
        struct page_range range;
        if (!read_number(first, &range.first) ||
            !read_number(last.size ? last : first, &range.last) || range.last < range.first ||
            (fault->pages.count && range.first <= fault->pages.items[fault->pages.count - 1].last))
            return false;
        array_push_in(arena, &fault->pages, range);
    }
    return true;
}

static bool read_web_link(struct reader *reader)
{
    struct str address = field_take_link(reader->arena, &reader->line);
    table_add(&reader->snapshot->web_links, address, NULL);
    for (enum fault_area area = FAULT_IN_CONTENT; area <= FAULT_IN_THEME; area++) {
        struct str ranges = take(reader);
        if (ranges.size &&
            !read_ranges(reader->arena,
                         snapshot_enter_fault(reader->snapshot, KIND_OF_WEB_LINK, area, address),
                         ranges))
            return false;
    }
    return true;
}

static bool read_fault(struct reader *reader)
{
    struct str kind_name = take(reader), area_name = take(reader),
               name = field_take_link(reader->arena, &reader->line), ranges = take(reader),
               map = take(reader);
    enum fault_area area = 0;
    while (area < FAULT_AREA_COUNT && !str_is(area_name, fault_area_names[area]))
        area++;
    enum kind kind;
    if (area == FAULT_AREA_COUNT)
        return false;
    /* A later release may know more kinds, which this one never finds. */
    if (!kind_find(kind_name, &kind))
        return true;
    /* Earlier releases kept the line breaks in the text of a reference. */
    if (kind == KIND_UNRESOLVED_XREF)
        name = arena_replace(reader->arena, name, '\n', ' ');
    if (reader->has_same_host && (!map.size || table_find(&reader->maps, map)))
        return read_ranges(reader->arena, snapshot_enter_fault(reader->snapshot, kind, area, name),
                           ranges);
    reader->snapshot->has_other_settings = true;
    return true;
}

static bool read_record(struct reader *reader, unsigned parts)
{
    static const struct {
        const char *name;
        unsigned parts;
        bool (*read)(struct reader *reader);
    } records[] = {
        {"id", SNAPSHOT_ANCHORS, read_anchor},
        {"file", SNAPSHOT_ANCHORS | SNAPSHOT_LINKS, read_file},
        {"terms", SNAPSHOT_LINKS, read_terms},
        {"web", SNAPSHOT_LINKS, read_web_link},
        {"fault", SNAPSHOT_LINKS, read_fault},
        {"host", SNAPSHOT_LINKS, read_host},
    };
    struct str name = str_take_until(&reader->line, '\t');
    for (size_t i = 0; i < COUNT_OF(records); i++)
        if (str_is(name, records[i].name))
            return !(records[i].parts & parts) || records[i].read(reader);
    return false;
}

const char *snapshot_parse(struct snapshot *snapshot, struct str records, unsigned parts,
                           const struct checker *checker)
{
    struct reader reader = {snapshot, &snapshot->arena, checker, .maps.arena = &snapshot->arena};
    ARRAY_EACH (map, &checker->site.maps)
        if (map->tree)
            table_add(&reader.maps, snapshot_map_name(&snapshot->arena, &checker->site, map), NULL);
    bool good = true;
    size_t number = 0;
    for (; good && records.size; number++) {
        reader.line = str_take_until(&records, '\n');
        good = read_record(&reader, parts);
    }
    finish_page(&reader);

    if (!good)
        return arena_format(&snapshot->arena, "its record %zu is damaged", number).data;
    return table_count(&snapshot->files) ? NULL : "it lists no page";
}

static const char *read_inventory(struct snapshot *snapshot, struct str bytes)
{
    struct arena *arena = &snapshot->arena;
    const char *problem = inventory_parse(&snapshot->inventory, bytes);
    snapshot->is_inventory = true;
    ARRAY_EACH (object, &snapshot->inventory.objects) {
        struct old_page *page =
            snapshot_enter_file(snapshot, snapshot_page_of(arena, STR(""), object));
        publish(snapshot, page);
        add_anchor(
            snapshot, page,
            (struct old_anchor){.id = percent_decode(arena, object->fragment), .object = object});
    }
    return problem;
}

const char *snapshot_unpack(struct snapshot *snapshot, struct str bytes, unsigned parts,
                            const struct checker *checker)
{
    static const char damaged[] = "the snapshot is damaged or cut short";
    if (str_starts(bytes, "# Sphinx inventory"))
        return parts == SNAPSHOT_ANCHORS
                   ? read_inventory(snapshot, bytes)
                   : "an inventory has no links; give a snapshot, which --write-snapshot makes";
    if (str_has_prefix(STR(SIGNATURE), bytes))
        return bytes.size ? damaged : "it is empty";
    if (!str_take_prefix(&bytes, SIGNATURE))
        return parts == SNAPSHOT_ANCHORS
                   ? "it is not a Sphinx inventory or a snapshot, which --write-snapshot makes"
                   : "it is not a snapshot, which --write-snapshot makes";
    struct str format = str_take_until(&bytes, '\n'), size_text = str_take_until(&bytes, '\n');
    if (str_ends(format, "\r"))
        return "its line ends were converted; have git or the transfer treat it as binary";
    if (!str_is(format, FORMAT))
        return str_is_digits(format)
                   ? "the snapshot is in the format of a later version; upgrade anchorwatch"
                   : damaged;
    uint64_t size;
    if (!str_to_number(size_text, SIZE_LIMIT, &size))
        return str_is_digits(size_text) ? TOO_LARGE : damaged;
    char *records = arena_alloc(&snapshot->arena, size + 1);
    uLongf unpacked = (uLongf)size;
    uLong packed = (uLong)bytes.size;
    if (uncompress2((Bytef *)records, &unpacked, (const Bytef *)bytes.data, &packed) != Z_OK ||
        unpacked != size || packed != bytes.size)
        return damaged;
    return snapshot_parse(snapshot, (struct str){records, size}, parts, checker);
}

const char *snapshot_pack(struct str records, struct buffer *out)
{
    if (records.size > SIZE_LIMIT)
        return TOO_LARGE;
    buffer_format(out, SIGNATURE FORMAT "\n%zu\n", records.size);
    uLongf size = compressBound((uLong)records.size);
    if (compress2((Bytef *)buffer_reserve(out, size), &size, (const Bytef *)records.data,
                  (uLong)records.size, Z_BEST_SPEED) != Z_OK)
        memory_exhausted();
    out->size += size;
    return NULL;
}

void snapshot_free(struct snapshot *snapshot)
{

    table_free(&snapshot->files);
    table_free(&snapshot->pages);
    table_free(&snapshot->anchors);
    table_free(&snapshot->web_links);
    table_free(&snapshot->faults);
    inventory_free(&snapshot->inventory);
    arena_free(&snapshot->arena);
}

void field_add(struct buffer *out, struct str text)
{
    const char *written = text.data;
    for (struct str rest = text; rest.size;) {
        const char *start = rest.data;
        uint32_t code = utf8_take(&rest);
        bool is_plain = code > ' ' && code != '\\' && code != 0x7F && code != UTF8_REPLACEMENT;
        if (is_plain || (code == ' ' && rest.size && start != text.data))
            continue;
        buffer_add(out, str_between(written, start));
        for (written = start; written < rest.data; written++)
            buffer_format(out, "\\x%02x", (unsigned char)*written);
    }
    buffer_add(out, str_between(written, str_end(text)));
}

struct str field_take(struct arena *arena, struct str *line)
{
    return percent_unescape(arena, str_trim(str_take_until(line, '\t')), "\\x", "");
}

struct str field_take_link(struct arena *arena, struct str *line)
{
    return password_hide(arena, field_take(arena, line));
}
