/* Before "vregs", each virtual register is the real one plus an offset.
   { dg-do compile { target x86_64-*-* } }
   { dg-dump captures } */
void take(void *, void *, void *);

void frames(long a, long b, long c, long d, long e, long f, long on_stack)
{
    long local[2] = {on_stack};
    take(local, __builtin_alloca(a), __builtin_dwarf_cfa());
}

/* { dg-final { scan-mir expand {\(mem:DI \$argp:DI } } }
   { dg-final { scan-mir expand {\(plus:DI \$frame:DI -16\)} } }
   { dg-final { scan-mir expand {^note variables-start \(plus:DI \$frame:DI -16\)} } }
   { dg-final { scan-mir expand {^note aligned \(and:DI \$frame:DI -8\)} } } */
