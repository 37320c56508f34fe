# SPDX-License-Identifier: GPL-3.0-or-later
# The TI C6X compiler, which is built outside the tree.

.PHONY: toolchain-c6x

toolchain-c6x:
	@JOBS=$(JOBS) python3 -B testsuite/drivers/toolchain_c6x.py
