# SPDX-License-Identifier: GPL-3.0-or-later
# The second solver that mirverify.solver tries.
TEST_PACKAGES += cvc5
