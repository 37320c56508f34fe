/* A load is moved onto the abnormal edge of a call, so it is made before the callee changes it. */
static void *rescue[5];
const char *name = "old";
const char *seen;

__attribute__((noipa)) void rename_and_fail(void) { name = "newer"; __builtin_longjmp(rescue, 1); }
__attribute__((noipa)) void look(const char *end) { seen = end; __builtin_longjmp(rescue, 1); }

__attribute__((noipa)) void attempt(void)
{
    if (__builtin_setjmp(rescue) == 0) {
        rename_and_fail();
        __builtin_abort();
    }
    if (__builtin_setjmp(rescue) == 0) {
        look(name + __builtin_strlen(name));
        __builtin_abort();
    }
}

int main(void) { attempt(); return seen != name + 5; }
