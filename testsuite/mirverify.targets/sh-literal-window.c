/* One register steps through four literals, and the last two have a label of their own. */
/* { dg-do compile { target sh4-*-* } } */
/* { dg-options "-Og -m4 -mlra" } */

extern void first(double, double, double, double);
extern void second(double, double, double, double);

void both(void)
{
    first(1.1, 2.2, 3.3, 4.4);
    second(1.1, 2.2, 3.3, 4.4);
}
