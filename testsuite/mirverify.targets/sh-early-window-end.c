/* One register steps from a float to a double, and the mask that switches precision is loaded in
   between. That ends the float's window before the double. */
/* { dg-do compile { target sh4-*-* } } */
/* { dg-options "-O1 -m4" } */
/* { dg-plugin stats } */
/* { dg-message "compared, 0 undecided" "" { target *-*-* } 0 } */

extern void take(float, double);
extern float first(float);

void mixed(float narrow, double wide, float *cell)
{
    narrow = first(narrow + narrow);
    *cell = narrow + 3.5F;
    take(narrow, wide + 7.25);
}
