/* A libcall's result has the operation that it stands for, by which cse merges two such calls.
   { dg-do compile { target x86_64-*-* mipsel-*-* } }
   { dg-options "-O2 -fPIC -ftls-model=local-dynamic" }
   { dg-dump captures } */
static __thread int first, second;

int sum(void)
{
    return first + second;
}

void fill(int value)
{
    first = second = value;
}

/* { dg-final { scan-mir expand {note libcall \(unspec} } }
   { dg-final { scan-mir-not final {note libcall} } } */
