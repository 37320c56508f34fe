/* A pass before allocation adds stack slots, here for the x87 control word.
   { dg-do compile { target x86_64-*-* } }
   { dg-plugin from=expand disable=value }
   { dg-dump captures } */
long truncated(long double value)
{
    return (long)value;
}

/* { dg-final { scan-mir split1 {^note spills-size \d+$} } } */
