/* A constant is loaded as 16 bits and compared as 32. The branch on it is still compared. */
/* { dg-do compile { target sh*-*-* } } */
/* { dg-inject split5 wrong-sense } */
/* { dg-finding split5 branch } */

extern void found(void);

void look(int value)
{
    if (value == -30212)
        found();
}
