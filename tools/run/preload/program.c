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

static bool has_name_among(const char *path, const char *const *names)
{
    while (*names && strcmp(mir_base_name(path), *names) != 0)
        names++;
    return *names != NULL;
}

bool is_named_like_a_compiler(const char *path)
{
    static const char *const names[] = {"cc1",   "cc1plus", "cc1obj", "cc1objplus", "f951",
                                        "lto1",  "gnat1",   "d21",    "go1",        "cc1gm2",
                                        "crab1", "cobol1",  "a681",   NULL};
    return has_name_among(path, names);
}

bool is_named_like_a_client(const char *path)
{
    static const char *const names[] = {"bazel", "buck2",       "docker", "gradle", "gradlew",
                                        "nix",   "nix-build",   "podman", "recc",   "sccache",
                                        "ssh",   "systemd-run", NULL};
    return has_name_among(path, names);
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

typedef struct file_image {
    const void *bytes;
    size_t size;
} file_image;

#define HOLDS(image, literal)                                                                      \
    (memmem((image).bytes, (image).size, literal, sizeof(literal) - 1) != NULL)

static bool names_a_way_to_start_programs(file_image image)
{
    return HOLDS(image, "execv") || HOLDS(image, "\0execl") || HOLDS(image, "posix_spawn") ||
           HOLDS(image, "\0system\0") || HOLDS(image, "\0popen\0") ||
           HOLDS(image, "syscall.forkExec") || HOLDS(image, "syscall.Exec");
}

/* A static program that is stripped names no function. Its libc loads the number of execve with
   one instruction, which is known here for two machines. */
static bool has_exec_system_call(file_image image, const file_head *head)
{
    if (head->wide.e_machine == EM_X86_64)
        return HOLDS(image, "\xb8\x3b\0\0\0\x0f\x05"); /* mov $59, %eax; syscall */
    if (head->wide.e_machine == EM_AARCH64)
        return HOLDS(image, "\xa8\x1b\x80\xd2"); /* mov x8, 221 */
    return !HOLDS(image, ".symtab");
}

/* The dynamic loader looks static, and is known by one of its options. What it runs gets this
   library. */
static bool starts_others(int file, const file_head *head)
{
    char loader[HEAD_SIZE] = "";
    bool is_static = !read_loader(file, head, loader, sizeof loader);
    size_t size = (size_t)lseek(file, 0, SEEK_END);
    void *bytes = mmap(NULL, size, PROT_READ, MAP_PRIVATE, file, 0);
    if (bytes == MAP_FAILED)
        return true;
    file_image image = {bytes, size};
    bool found =
        names_a_way_to_start_programs(image) || (is_static && has_exec_system_call(image, head));
    found = found && !(is_static && HOLDS(image, "--inhibit-rpath"));
    (void)munmap(bytes, size);
    return found;
}

static int open_program(const char *path)
{
    return open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
}

/* Returns whether it is an ELF file. */
static bool read_head(int file, file_head *head)
{
    return pread(file, head->text, HEAD_SIZE - 1, 0) > 0 && mir_starts_with(head->text, ELFMAG);
}

bool can_start_programs(const char *path)
{
    file_head head = {{0}};
    int file = access(path, X_OK) == 0 ? open_program(path) : -1;
    if (file < 0)
        return false;
    bool found = read_head(file, &head) && starts_others(file, &head);
    (void)close(file);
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
    program_facts facts = {.kind = PROGRAM_ORDINARY, .is_script = interpreters > 0};
    if (faccessat(AT_FDCWD, path, X_OK, AT_EACCESS) != 0)
        return (program_facts){.kind = PROGRAM_MISSING};
    int file = open_program(path);
    if (file < 0)
        return facts;
    file_head head = {{0}};
    struct statx status = {0};
    if (syscall(SYS_statx, file, "", AT_EMPTY_PATH, STATX_BASIC_STATS, &status) == 0 &&
        !S_ISREG(status.stx_mode)) {
        facts.kind = PROGRAM_MISSING;
    } else if (read_head(file, &head)) {
        facts.kind = elf_kind(file, &head, &status);
        facts.starts_others = facts.kind != PROGRAM_ORDINARY && starts_others(file, &head);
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
