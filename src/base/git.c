#include "base/git.h"

#include "base/path.h"
#include "platform/platform.h"

enum {
    MOST_SYMLINKS = 40,
    LONGEST_REASON = 1024
};

static enum file_type own_type(struct str path)
{
    struct file_status status;
    platform_status(path.data, false, &status);
    return status.type;
}

struct str git_find_top(struct arena *arena, const char *folder)
{
    struct str top = path_real(arena, folder);
    while (top.size && own_type(path_join(arena, top, STR(".git"))) == TYPE_NONE) {
        if (top.size <= path_root(top).size)
            return STR("");
        top = path_normalize(arena, path_folder(top));
    }
    return top;
}

bool git_is_repository(struct arena *arena, struct str top)
{
    return top.size && (own_type(path_join(arena, top, STR(".git"))) != TYPE_FOLDER ||
                        own_type(path_join(arena, top, STR(".git/HEAD"))) != TYPE_NONE);
}

static void add_output(void *output, const char *data, size_t size)
{
    buffer_add(output, (struct str){data, size});
}

/* What git wrote to its standard error, on one line. */
static struct str read_reason(struct arena *arena, int errors)
{
    char text[LONGEST_REASON];
    size_t size = sizeof(text);
    platform_read(errors, 0, text, &size);
    struct buffer reason = {0};
    for (struct str rest = {text, size}, word; (word = str_take_word(&rest)).size;)
        buffer_format(&reason, "%s%.*s", reason.size ? " " : "", STR_ARG(word));
    return buffer_finish(&reason, arena);
}

const char *git_ask(struct arena *arena, const char *folder, const char *const *arguments,
                    struct buffer *output)
{
    /* A repository's own settings could name a program for git to run as its file monitor. */
    const char *const front[] = {"git", "-C", folder, "-c", "core.fsmonitor=false"};
    /* The second is for a git that is too old to know the first. */
    static const char *const variables[] = {"GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=none", NULL};
    ARRAY(const char *) words = {0};
    for (size_t i = 0; i < COUNT_OF(front); i++)
        array_push_in(arena, &words, front[i]);
    do
        array_push_in(arena, &words, *arguments);
    while (*arguments++);

    struct program_run run = {words.items, variables, .receive = add_output, .context = output};
    bool has_errors = platform_open_temporary(&run.errors) == 0;
    int error = platform_run(&run);

    struct str reason = has_errors ? read_reason(arena, run.errors) : STR("");
    if (has_errors)
        platform_close(run.errors);
    if (error)
        return arena_format(arena, "git cannot be run: %s", strerror(error)).data;
    if (!reason.size)
        reason = arena_format(arena, "git ended with exit code %d", run.exit_code);
    return run.exit_code ? reason.data : NULL;
}

const char *git_list(struct table *paths, struct str top, const char *const *arguments)
{
    struct buffer output = {0};
    const char *problem = git_ask(paths->arena, top.data, arguments, &output);
    for (struct str rest = buffer_finish(&output, paths->arena); rest.size;)
        table_add(paths, str_take_until(&rest, '\0'), NULL);
    return problem;
}

const struct checkout *git_checkout_of(struct table *known, struct str path)
{
    static const char *const tracked[] = {"ls-files", "-z", NULL};
    /* These match only when git runs at the top of the work tree. */
    static const char *const marked[] = {"--no-literal-pathspecs",
                                         "ls-files",
                                         "-z",
                                         ":(attr:linguist-vendored)",
                                         ":(attr:linguist-vendored=true)",
                                         ":(attr:linguist-generated)",
                                         ":(attr:linguist-generated=true)",
                                         NULL};
    struct arena *arena = known->arena;
    struct str top = git_find_top(arena, arena_copy(arena, path_folder(path)).data);
    if (!git_is_repository(arena, top))
        return NULL;
    struct checkout *checkout = table_obtain(known, top, arena, struct checkout);
    if (!checkout->top.size) {
        *checkout = (struct checkout){top, {.arena = arena}, {.arena = arena}, NULL};
        if (!(checkout->problem = git_list(&checkout->tracked, top, tracked)))
            checkout->problem = git_list(&checkout->marked, top, marked);
    }
    return checkout;
}

bool git_lists(const struct checkout *checkout, const struct table *paths, struct str path)
{
    path = str_skip(path, checkout->top.size);
    str_take_prefix(&path, "/");
    return table_find(paths, path);
}

static void cross_off(void *context, const char *name, enum file_type type)
{
    struct str *sought = context;
    if (type == TYPE_SYMLINK && str_is(*sought, name))
        sought->size = 0;
}

/* `folder` is a real path, and holds the symlink `name`. */
static bool is_foreign(struct arena *arena, struct str folder, struct str name)
{
    struct str top = git_find_top(arena, folder.data),
               end = path_real(arena, path_join(arena, folder, name).data);
    if (!top.size ||
        (path_is_inside(end, top) && own_type(end) == TYPE_FOLDER &&
         !str_contains(arena_concat(arena, str_skip(end, top.size), STR("/")), "/.git/")))
        return false;
    /* A file system may know the symlink by other spellings than git does: "OUT", or "OUT~1". */
    struct str unlisted = name;
    platform_list_folder(folder.data, cross_off, &unlisted);
    SCOPED(buffer) tracked = {0};
    const char *arguments[] = {"--no-literal-pathspecs", "ls-files", "--",
                               arena_concat(arena, STR(":(literal,icase)"), name).data, NULL};
    return unlisted.size || git_ask(arena, folder.data, arguments, &tracked) || tracked.size;
}

/* Follows the path one name at a time, as the system would. */
const char *git_find_foreign_symlink(struct arena *arena, const char *path)
{
    struct str rest = arena_take(arena, platform_absolute_path(path)), folder = STR("");
    for (unsigned followed = 0; rest.size && followed < MOST_SYMLINKS;) {
        if (path_is_absolute(rest)) {
            folder = arena_copy(arena, path_root(rest));
            rest = str_skip(rest, folder.size);
        }
        struct str name = str_take_until(&rest, '/');
        while (str_take_prefix(&rest, "/"))
            continue;
        struct str entry = path_normalize(arena, path_join(arena, folder, name));
        if (own_type(entry) != TYPE_SYMLINK) {
            folder = entry;
            continue;
        }
        struct str destination = arena_take(arena, platform_read_link(entry.data));
        if (!destination.size || is_foreign(arena, folder, name))
            return entry.data;
        rest = path_join(arena, destination, rest);
        followed++;
    }
    return NULL;
}
