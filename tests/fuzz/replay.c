/* Runs one fuzz target on saved inputs: replay TARGET FILE... */
#include "base/file.h"
#include "base/log.h"
#include "targets.h"

int main(int count, char **arguments)
{
    bool good = count > 2 || log_failure("usage: replay TARGET FILE...");
    struct buffer input = {0};
    for (int i = 2; good && i < count; i++) {
        int error = file_read(arguments[i], &input);
        good = !error || log_failure("%s: %s", arguments[i], file_error(error));
        fuzz_run(fuzz_find_target(arguments[1]), buffer_str(&input));
    }
    buffer_free(&input);
    return !good;
}
