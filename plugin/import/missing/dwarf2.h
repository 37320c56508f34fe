/* SPDX-License-Identifier: GPL-3.0-or-later */
/* GCC installs dwarf2out.h for plugins, but not the dwarf2.h that it includes. This declares the
   types that dwarf2out.h names. A GCC build tree has the real header, which is found first. */
#ifndef MIR_PLUGIN_IMPORT_MISSING_DWARF2_H
#define MIR_PLUGIN_IMPORT_MISSING_DWARF2_H

enum dwarf_attribute : unsigned;
enum dwarf_call_frame_info : int;
enum dwarf_form : unsigned;
enum dwarf_location_atom : unsigned;
enum dwarf_tag : unsigned;

#endif
