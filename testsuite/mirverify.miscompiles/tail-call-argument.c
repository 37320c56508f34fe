/* s390 -m31: half of the last argument travels in call-saved r6, which the epilogue restores
   before the tail call. */
struct stamp { short year; char rest[6]; };
extern struct stamp today;
void record(int who, int what, int where, struct stamp when);

void record_today(int who, int what, int where) { record(who, what, where, today); }
