/* Occurrences by the file that they stand in, for the stages that read those files again. */
#ifndef CHECK_PLACES_H
#define CHECK_PLACES_H

#include "check/findings.h"

/* The occurrences of one file, by line and href. Equal ones are in the order of the page. */
struct file_places {
    struct node *file;
    ARRAY(struct occurrence *) occurrences;
};

typedef ARRAY(struct file_places) places_by_file;

/* Lists the occurrences of the pages' links for which `wanted` holds. The files are in order. */
places_by_file places_list(struct arena *arena, const struct findings *findings,
                           bool (*wanted)(const struct occurrence *occurrence));

/* Finds the occurrences of one href on one line: gives the index of the first, and their number. */
size_t places_find(const struct file_places *places, uint32_t line, struct str href, size_t *count);

#endif
