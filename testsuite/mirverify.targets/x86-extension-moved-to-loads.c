/* ree moves an extension to every load that reaches it. A path that starts after those loads is no witness. */
/* { dg-do compile { target x86_64-*-* } } */
/* { dg-options "-O2" } */

#include <stdarg.h>
struct frame { unsigned char count : 4; long *slots; };
struct vm { struct frame *top; };
_Noreturn void die(struct vm *, void *, const char *, ...);
int name(struct vm *, const char *, long); void *kind(struct vm *, int); long where(struct frame *);
long parse(struct vm *vm, const char *p, ...)
{
    char c;
    int used = 0;
    va_list rest;
    struct frame *top = vm->top;
    int count = top->count;
    va_start(rest, p);
    while ((c = *p++)) {
        _Bool bang = 0, plus = 0;
        for (; *p; p++) {
            if (*p == '!') { if (bang) break; bang = 1; }
            if (*p == '!' || *p == '+') { if (plus) break; plus = 1; }
        }
        switch (c) {
        case '|': case '*': case '&': case '?': case ':':
            if (plus) { bad: die(vm, kind(vm, name(vm, "a", 1)), "x", c); }
            break;
        default:
            if (used < count) used++;
        }
        switch (c) {
        case 'A': case 'c': break;
        case 'z': va_arg(rest, char **); if (plus) goto bad;
        case 'I': case 'f': break;
        case '&':
            va_arg(rest, long *);
            long *slot = top->slots + where(top);
            if (bang && !*slot) die(vm, kind(vm, name(vm, "a", 1)), "y");
            break;
        default: die(vm, kind(vm, name(vm, "a", 1)), "z", c);
        }
    }
    return used;
}
