/* What this program needs on top of Jansson. */
#ifndef BASE_JSON_H
#define BASE_JSON_H

#include "base/buffer.h"

#include <jansson.h>

/* A JSON string of any bytes. Those that are not UTF-8 become U+FFFD. */
json_t *json_from_str(struct str text);
struct str json_to_str(const json_t *string);

/* Sets a member, and takes over the caller's reference to the value. */
void json_put(json_t *object, const char *key, json_t *value);
void json_put_str(json_t *object, const char *key, struct str text);
void json_put_text(json_t *object, const char *key, const char *text);
void json_put_number(json_t *object, const char *key, size_t number);
void json_append(json_t *array, json_t *value);

/* Writes a value out, and gives up the caller's reference to it. */
void json_write(struct buffer *out, json_t *value, size_t flags);
/* The same, in ASCII and with no '<', so that it is safe inside a <script>. */
struct str json_for_script(struct arena *arena, json_t *value, size_t flags);

#endif
