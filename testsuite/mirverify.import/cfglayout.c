/* In cfglayout mode, fall-through edges come from the CFG, and jump tables lie outside the chain.
   { dg-do compile }
   { dg-options "-O2 --param case-values-threshold=4" }
   { dg-dump captures } */
/* { dg-undecided "the pass rewrites an opaque operation" sh4 } */
int step(int);

int dispatch(int code, int value)
{
    switch (code) {
    case 0: value = step(value) + 1; break;
    case 1: value = step(value + 3) * 5; break;
    case 2: value = step(value ^ 9) - 7; break;
    case 3: value = step(step(value)); break;
    case 4: value = step(-value) >> 2; break;
    case 5: value = step(value * 11) | 64; break;
    }
    return step(value) + code;
}

/* { dg-final { scan-mir into_cfglayout {^properties .*cfglayout} } }
   { dg-final { scan-mir into_cfglayout {^  cases( bb\d+){6}$} } }
   { dg-final { scan-mir into_cfglayout {^bb\d+: L\d+ note=\d+$} } }
   { dg-final { scan-mir-not before-reload {^properties .*cfglayout} } } */
