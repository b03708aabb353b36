/* Linked into the program that tests/mutation builds. Each condition passes through the switch,
 * which notes its value and may change it. The tool and the program share the file BOARD. */
#include <fcntl.h>
#include <stdint.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#ifndef BOARD
#define BOARD "board"
#endif

struct board {
    int32_t condition; /* the one to change, or -1 */
    int32_t if_false, if_true;
    int32_t seconds;   /* of processor time, after which a loop counts as endless */
    uint8_t seen[][2]; /* of each condition: whether it was false, and whether it was true */
};

static struct board *board;

int mutation_switch(int condition, int value);

__attribute__((constructor)) static void open_board(void)
{
    struct stat status;
    int file = open(BOARD, O_RDWR);
    if (file < 0 || fstat(file, &status))
        _exit(99);
    board = mmap(NULL, (size_t)status.st_size, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    close(file);
    if (board->condition < 0)
        return;
    rlim_t seconds = (rlim_t)board->seconds, bytes = (rlim_t)4 << 30;
    setrlimit(RLIMIT_CPU, &(struct rlimit){seconds, seconds});
    setrlimit(RLIMIT_AS, &(struct rlimit){bytes, bytes});
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
}

int mutation_switch(int condition, int value)
{
    board->seen[condition][value] = 1;
    if (condition != board->condition)
        return value;
    return value ? board->if_true : board->if_false;
}
