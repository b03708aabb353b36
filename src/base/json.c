#include "base/json.h"

#include "base/utf8.h"

json_t *json_from_str(struct str text)
{
    json_t *string = json_stringn(text.size ? text.data : "", text.size);
    if (string)
        return string;
    SCOPED(buffer) sanitized = {0};
    utf8_add_sanitized(&sanitized, text);
    return memory_checked(json_stringn(sanitized.data, sanitized.size));
}

struct str json_to_str(const json_t *string)
{
    return (struct str){json_string_value(string), json_string_length(string)};
}

void json_put(json_t *object, const char *key, json_t *value)
{
    if (json_object_set_new_nocheck(object, key, value) != 0)
        memory_exhausted();
}

void json_put_str(json_t *object, const char *key, struct str text)
{
    json_put(object, key, json_from_str(text));
}

void json_put_text(json_t *object, const char *key, const char *text)
{
    json_put_str(object, key, str_from(text));
}

void json_put_number(json_t *object, const char *key, size_t number)
{
    json_put(object, key, json_integer((json_int_t)number));
}

void json_append(json_t *array, json_t *value)
{
    if (json_array_append_new(array, value) != 0)
        memory_exhausted();
}

static int add_piece(const char *piece, size_t size, void *out)
{
    buffer_add(out, (struct str){piece, size});
    return 0;
}

void json_write(struct buffer *out, json_t *value, size_t flags)
{
    if (json_dump_callback(value, add_piece, out, flags | JSON_ENCODE_ANY) != 0)
        memory_exhausted();
    json_decref(value);
}

struct str json_for_script(struct arena *arena, json_t *value, size_t flags)
{
    struct buffer text = {0};
    json_write(&text, value, flags | JSON_ENSURE_ASCII);
    return str_substitute(arena, buffer_finish(&text, arena), "<", "\\u003c");
}
