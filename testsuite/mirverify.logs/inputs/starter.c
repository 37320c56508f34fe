/* starter WAY COMMAND: runs a shell command through that function of libc, with nothing but PATH
   in its environment. The way "inherit" keeps the environment. */
#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define IS(way) (strcmp(argv[1], way) == 0)

int main(int argc, char **argv)
{
    char *words[] = {"sh", "-c", argv[argc - 1], NULL};
    char *bare[] = {"PATH=/usr/bin:/bin", NULL};
    if (!IS("inherit"))
        environ = bare;
    if (IS("execv") || IS("inherit"))
        execv("/bin/sh", words);
    if (IS("execvp"))
        execvp("sh", words);
    if (IS("execl"))
        execl("/bin/sh", "sh", "-c", words[2], (char *)NULL);
    if (IS("execlp"))
        execlp("sh", "sh", "-c", words[2], (char *)NULL);
    if (IS("execle"))
        execle("/bin/sh", "sh", "-c", words[2], (char *)NULL, bare);
    if (IS("execvpe"))
        execvpe("sh", words, bare);
    if (IS("fexecve"))
        fexecve(open("/bin/sh", O_RDONLY), words, bare);
    if (IS("execveat"))
        execveat(open("/bin", O_PATH), "sh", words, bare, 0);
    int status = -1;
    pid_t child;
    if ((IS("posix_spawn") && posix_spawn(&child, "/bin/sh", NULL, NULL, words, bare) == 0) ||
        (IS("posix_spawnp") && posix_spawnp(&child, "sh", NULL, NULL, words, bare) == 0))
        waitpid(child, &status, 0);
    if (IS("system"))
        status = system(words[2]);
    if (IS("popen"))
        status = pclose(popen(words[2], "r"));
    return status != 0;
}
