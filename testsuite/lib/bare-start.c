/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Start-up code for test programs on SH, where glibc's own does not run under qemu-user. */
void _exit(int status) __attribute__((noreturn));
int main(int argc, char **argv);

void exit(int status)
{
    _exit(status);
}

void abort(void)
{
    _exit(134);
}

void _start(void)
{
    static char *arguments[] = {"test", 0};
    _exit(main(1, arguments));
}
