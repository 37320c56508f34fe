/* A four-byte load becomes an eight-byte one, which faults at the end of a mapping. */
extern unsigned status;
long is_ready(void) { return status & 0x4000; }
