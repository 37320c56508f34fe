/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "tools/run/preload/program.h"

#include <fcntl.h>
#include <limits.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "plugin/unit/command_line.h"

/* The kernel's limits on a #! line, and on scripts that interpret scripts. */
enum { HEAD_SIZE = 256, MAX_INTERPRETERS = 4 };

/* The linker gives this name to the ELF header of this library. */
extern const ElfW(Ehdr) __ehdr_start __attribute__((visibility("hidden")));

typedef union file_head {
    char text[HEAD_SIZE];
    Elf32_Ehdr narrow;
    Elf64_Ehdr wide;
} file_head;

bool is_named_like_a_compiler(const char *path)
{
    static const char *const names[] = {"cc1",   "cc1plus", "cc1obj", "cc1objplus", "f951",
                                        "lto1",  "gnat1",   "d21",    "go1",        "cc1gm2",
                                        "crab1", "cobol1",  "a681"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        if (strcmp(mir_base_name(path), names[i]) == 0)
            return true;
    return false;
}

/* Reads the path of the dynamic loader. False if the program has none. */
static bool read_loader(int file, const file_head *head, char *path, size_t size)
{
    bool is_wide = head->wide.e_ident[EI_CLASS] == ELFCLASS64;
    off_t table = is_wide ? (off_t)head->wide.e_phoff : head->narrow.e_phoff;
    size_t step = is_wide ? sizeof(Elf64_Phdr) : sizeof(Elf32_Phdr);
    for (unsigned i = 0; i < (is_wide ? head->wide.e_phnum : head->narrow.e_phnum); i++) {
        union {
            Elf32_Phdr narrow;
            Elf64_Phdr wide;
        } segment;
        if (pread(file, &segment, step, table + (off_t)(i * step)) != (ssize_t)step)
            return false;
        if (segment.narrow.p_type == PT_INTERP)
            return pread(file, path, size - 1,
                         is_wide ? (off_t)segment.wide.p_offset : segment.narrow.p_offset) > 0;
    }
    return false;
}

/* Without its folder. Null if the loader itself was run as the program. */
static const char *own_loader(void)
{
    Dl_info loader;
    void *base = (void *)getauxval(AT_BASE); /* NOLINT(performance-no-int-to-ptr) */
    return base && dladdr(base, &loader) ? mir_base_name(loader.dli_fname) : NULL;
}

static const char *native_loader;

/* Asked once and early, since dladdr takes a lock that a forked child may never get. */
__attribute__((constructor)) static void remember_loader(void)
{
    native_loader = own_loader();
}

static bool names_a_way_to_start_programs(int file, size_t size)
{
    static const struct {
        const char *bytes;
        size_t length;
    } names[] = {
        {"execv", 5}, {"\0execl", 6}, {"posix_spawn", 11}, {"\0system", 8}, {"\0popen", 7}};
    void *bytes = mmap(NULL, size, PROT_READ, MAP_PRIVATE, file, 0);
    if (bytes == MAP_FAILED)
        return true;
    bool found = false;
    for (size_t i = 0; i < sizeof names / sizeof *names && !found; i++)
        found = memmem(bytes, size, names[i].bytes, names[i].length) != NULL;
    (void)munmap(bytes, size);
    return found;
}

/* Whether the program will run with other rights than those of the real user. This file asks the
   kernel itself about users and owners, since fakeroot changes what libc says. */
static bool gains_privileges(int file, const struct statx *status)
{
    long user = syscall(SYS_getuid);
    long group = syscall(SYS_getgid);
    long new_user = status->stx_mode & S_ISUID ? (long)status->stx_uid : syscall(SYS_geteuid);
    long new_group = status->stx_mode & S_ISGID ? (long)status->stx_gid : syscall(SYS_getegid);
    return new_user != user || new_group != group ||
           (user != 0 && syscall(SYS_fgetxattr, file, "security.capability", NULL, 0) > 0);
}

static program_kind elf_kind(int file, const file_head *head, const struct statx *status)
{
    const Elf64_Ehdr *header = &head->wide;
    char loader[HEAD_SIZE] = "";
    if (header->e_ident[EI_DATA] != __ehdr_start.e_ident[EI_DATA])
        return PROGRAM_FOREIGN;
    bool is_native = header->e_ident[EI_CLASS] == __ehdr_start.e_ident[EI_CLASS] &&
                     header->e_machine == __ehdr_start.e_machine;
    /* A shared object with no loader may be a loader. */
    if (!read_loader(file, head, loader, sizeof loader))
        return is_native || header->e_type != ET_DYN ? PROGRAM_STATIC : PROGRAM_FOREIGN;
    if (!is_native || (native_loader && strcmp(mir_base_name(loader), native_loader) != 0))
        return PROGRAM_FOREIGN;
    return gains_privileges(file, status) ? PROGRAM_PRIVILEGED : PROGRAM_ORDINARY;
}

static program_facts inspect_file(const char *path, int interpreters)
{
    program_facts facts = {.kind = PROGRAM_ORDINARY};
    if (faccessat(AT_FDCWD, path, X_OK, AT_EACCESS) != 0)
        return (program_facts){.kind = PROGRAM_MISSING};
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
    if (file < 0)
        return facts;
    file_head head = {{0}};
    struct statx status = {0};
    if (syscall(SYS_statx, file, "", AT_EMPTY_PATH, STATX_BASIC_STATS, &status) == 0 &&
        !S_ISREG(status.stx_mode)) {
        facts.kind = PROGRAM_MISSING;
    } else if (pread(file, head.text, HEAD_SIZE - 1, 0) > 0 && mir_starts_with(head.text, ELFMAG)) {
        facts.kind = elf_kind(file, &head, &status);
        if (facts.kind == PROGRAM_FOREIGN || facts.kind == PROGRAM_PRIVILEGED)
            facts.starts_others = names_a_way_to_start_programs(file, (size_t)status.stx_size);
    }
    (void)close(file);
    if (!mir_starts_with(head.text, "#!") || interpreters == MAX_INTERPRETERS)
        return facts;
    char *interpreter = head.text + 2 + strspn(head.text + 2, " \t");
    interpreter[strcspn(interpreter, " \t\n")] = '\0';
    return inspect_file(interpreter, interpreters + 1);
}

program_facts inspect_program(const char *name, bool search)
{
    if (!search || strchr(name, '/'))
        return inspect_file(name, 0);
    const char *folders = getenv("PATH");
    for (folders = folders ? folders : "/bin:/usr/bin";; folders++) {
        int length = (int)strcspn(folders, ":");
        char path[PATH_MAX];
        (void)snprintf(path, sizeof path, "%.*s%s%s", length, folders, length ? "/" : "", name);
        program_facts facts = inspect_file(path, 0);
        folders += length;
        if (facts.kind != PROGRAM_MISSING || !*folders)
            return facts;
    }
}
