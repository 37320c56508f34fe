/* A value is reloaded from its spill slot and compared with zero. The comparison is deleted as if
   the branch's flag already held it, so the branch tests whatever was last in the flag. */
__attribute__((noipa)) void mark(int wanted, int *place)
{
#ifdef __sh__
    __asm__ volatile("" : : : "r0", "r1", "r2", "r3", "r4", "r5", "r6", "r7", "r8", "r9", "r10",
                     "r11", "r12", "r13", "r14");
#endif
    if (wanted != 0)
        *place = 1;
}

int main(void)
{
    int unwanted = 0, wanted = 0;
    mark(0, &unwanted);
    mark(1, &wanted);
    return unwanted + (wanted ^ 1);
}
