/* The one picture of an earlier build: its files, their anchors, its external links and its faults.
 * A stored snapshot, a folder, an inventory and a baseline all become one. anchorwatch-snapshot(5)
 * gives the format. A zeroed snapshot is empty. For the main thread. */
#ifndef COMPARE_SNAPSHOT_H
#define COMPARE_SNAPSHOT_H

#include "check/checker.h"

/* A run takes or reads only the parts that it needs. */
enum snapshot_part {
    SNAPSHOT_ANCHORS = 1 << 0, /* for --against */
    SNAPSHOT_LINKS = 1 << 1,   /* for --since: terms, external links and faults */
};

struct old_anchor {
    struct str id;
    uint32_t line;                         /* 0 if the page itself does not have it */
    const struct inventory_object *object; /* with its role and name; may be NULL */
};

struct old_page {
    struct str path;
    struct str build;   /* the folder of the build that it belongs to */
    uint32_t number;    /* its index in the list of files */
    struct str terms;   /* see predecessors.h */
    struct str refresh; /* where it led, if it was a stub */
    struct str error;   /* why it could not be read, so that its anchors are not known; or empty */
    bool was_leftover;
    ARRAY(struct old_anchor) anchors; /* in the page's order */
    const struct page *page; /* the same as ids; NULL if it has none, or from an inventory */
};

/* How a fault is recorded. */
enum fault_area {
    FAULT_IN_CONTENT, /* by its target */
    FAULT_IN_THEME,   /* by its target */
    FAULT_BY_HREF,    /* one in the theme, by the link as it is written */
    FAULT_AREA_COUNT
};

extern const char *const fault_area_names[FAULT_AREA_COUNT];

/* The numbers of some files. */
struct page_range {
    uint32_t first, last;
};

typedef ARRAY(struct page_range) page_ranges; /* ascending */

/* An external link may have any fault, so it is kept among them, under this kind. */
#define KIND_OF_WEB_LINK KIND_COUNT

struct old_fault {
    enum kind kind;
    enum fault_area area;
    struct str name; /* the target or the href */
    page_ranges pages;
};

struct snapshot {
    struct str folder;  /* as the user named it; empty unless it was taken from one in this run */
    bool is_inventory;  /* so ordinary sections are not known */
    bool is_baseline;   /* so `files` has only those with faults, and `pages` its "present" ones */
    struct table files; /* path -> struct old_page, for each page and each file with a record */
    struct table pages; /* those of them that other people may have linked to */
    struct table anchors;    /* the set of their "path#id" */
    struct table web_links;  /* the set of their addresses */
    struct table faults;     /* snapshot_fault_key() -> struct old_fault */
    bool knows_references;   /* its writer looked for those that lost their link */
    bool has_other_settings; /* so some of its faults are left out */

    struct arena arena;
    struct inventory inventory;
};

/* The one key for a fault. It lasts until the buffer is used again. */
struct str snapshot_fault_key(struct buffer *key, enum kind kind, enum fault_area area,
                              struct str name);
/* A lost reference is known only by its text, and several on one page may read "here". So each
 * after the first is also a fault under this name. `count` is how many the page has with it. */
static inline struct str snapshot_counted_name(struct arena *arena, struct str text, size_t count)
{
    return count > 1 ? arena_format(arena, "%.*s\t%zu", STR_ARG(text), count) : text;
}
/* These two give what is there already, or else add it. */
struct old_page *snapshot_enter_file(struct snapshot *snapshot, struct str path);
struct old_fault *snapshot_enter_fault(struct snapshot *snapshot, enum kind kind,
                                       enum fault_area area, struct str name);

/* Whether the build published a page, or with an id, an anchor. */
bool snapshot_has(const struct snapshot *snapshot, struct arena *scratch, struct str path,
                  struct str id);

/* What stands for a --map folder in a snapshot: a hash of its prefix, and of the way to it from the
 * checked tree. */
struct str snapshot_map_name(struct arena *arena, const struct site *site, const struct mount *map);
/* The path of the page that an inventory's object is on. `build` is the inventory's folder. */
struct str snapshot_page_of(struct arena *arena, struct str build,
                            const struct inventory_object *object);

/* Reads the uncompressed records, which must outlive the snapshot. `checker` is the run's own.
 * Gives NULL, or what is wrong. */
const char *snapshot_parse(struct snapshot *snapshot, struct str records, unsigned parts,
                           const struct checker *checker);
/* The same for a file's bytes. For anchors alone, they may be an inventory. */
const char *snapshot_unpack(struct snapshot *snapshot, struct str bytes, unsigned parts,
                            const struct checker *checker);
/* Makes a file's bytes of the records. Gives NULL, or what is wrong. */
const char *snapshot_pack(struct str records, struct buffer *out);
void snapshot_free(struct snapshot *snapshot);

/* The fields of a line in a baseline or a snapshot, which have tabs between them. */

/* Writes \xNN for each byte that would end the field, is not UTF-8, or is a space that an editor
 * might trim. */
void field_add(struct buffer *out, struct str text);
/* Removes the first field from a line. The result is a part of the line, or lies in the arena. */
struct str field_take(struct arena *arena, struct str *line);
/* The same for a link. An older file shows the user's name in a URL, which is hidden here. */
struct str field_take_link(struct arena *arena, struct str *line);

#endif
