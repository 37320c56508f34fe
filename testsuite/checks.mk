# SPDX-License-Identifier: GPL-3.0-or-later
# llvm-mc is the outside judge of the Hexagon packet rules.
TEST_PACKAGES += llvm
