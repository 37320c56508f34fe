/* A 32-bit program that needs libc.so.6, and none of the files that a 32-bit link needs. */
int system(const char *command);
void _exit(int status);

__attribute__((force_align_arg_pointer)) void _start(void)
{
#ifdef STARTS
    system("$BAD");
#endif
    _exit(0);
}
