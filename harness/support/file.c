#include "harness/support/file.h"

#include <errno.h>
#include <fcntl.h>
#include <fts.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool system_failure(const char *path, int number, diagnostic *error) {
    return fail(error, "%s: %s", path, strerror(number));
}

bool file_read(const char *path, size_t max_bytes, text_buffer *contents, diagnostic *error) {
    FILE *file = fopen(path, "rbe");
    if (!file)
        return system_failure(path, errno, error);
    struct stat status;
    bool too_big = fstat(fileno(file), &status) == 0 && (size_t)status.st_size > max_bytes;
    char block[1 << 16];
    for (size_t total = 0; !too_big && !feof(file) && !ferror(file); too_big = total > max_bytes) {
        size_t size = fread(block, 1, sizeof block, file);
        text_append(contents, block, size);
        total += size;
    }
    int number = ferror(file) ? errno : 0;
    fclose(file);
    if (number)
        return system_failure(path, number, error);
    return !too_big || fail(error, "%s: the file is larger than the limit of %zu bytes", path, max_bytes);
}

bool read_exactly(int descriptor, void *bytes, size_t size) {
    for (size_t done = 0; done < size;) {
        ssize_t moved = TEMP_FAILURE_RETRY(read(descriptor, (char *)bytes + done, size - done));
        if (moved <= 0)
            return false;
        done += (size_t)moved;
    }
    return true;
}

bool write_exactly(int descriptor, const void *bytes, size_t size) {
    for (size_t done = 0; done < size;) {
        ssize_t moved = TEMP_FAILURE_RETRY(write(descriptor, (const char *)bytes + done, size - done));
        if (moved <= 0)
            return false;
        done += (size_t)moved;
    }
    return true;
}

/* Returns 0 or an error number. Devices and pipes cannot be synchronised, and say so with EINVAL. */
static int write_whole(const char *path, int flags, const void *bytes, size_t size) {
    int descriptor = open(path, O_WRONLY | O_CLOEXEC | flags, 0666);
    if (descriptor < 0)
        return errno;
    bool written = write_exactly(descriptor, bytes, size) && (fsync(descriptor) == 0 || errno == EINVAL);
    int number = written ? 0 : errno;
    return close(descriptor) == 0 ? number : errno;
}

static int write_and_rename(const char *path, const void *bytes, size_t size) {
    text_buffer temporary = {0};
    text_format(&temporary, "%s.%d.tmp", path, gettid());
    unlink(temporary.data);
    int number = write_whole(temporary.data, O_CREAT | O_EXCL, bytes, size);
    if (!number && rename(temporary.data, path) != 0)
        number = errno;
    if (number)
        unlink(temporary.data);
    text_free(&temporary);
    return number;
}

bool file_replace(const char *path, const void *bytes, size_t size, diagnostic *error) {
    /* A rename would replace a device or a link itself, not what it leads to. */
    struct stat status;
    char target[PATH_MAX];
    int number = stat(path, &status) == 0 && !S_ISREG(status.st_mode)
                     ? write_whole(path, 0, bytes, size)
                     : write_and_rename(realpath(path, target) ? target : path, bytes, size);
    return !number || system_failure(path, number, error);
}

bool is_folder(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool make_folder(const char *path, diagnostic *error) {
    char *parent = must_have(strdup(path));
    for (char *slash = strchr(parent, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(parent, 0777);
        *slash = '/';
    }
    free(parent);
    int number = mkdir(path, 0777) == 0 ? 0 : errno;
    return is_folder(path) || system_failure(path, number == EEXIST ? ENOTDIR : number, error);
}

static int by_name(const FTSENT **first, const FTSENT **second) {
    return strcmp((*first)->fts_name, (*second)->fts_name);
}

bool find_files(const char *path, const char *suffix, path_list *found, diagnostic *error) {
    char *roots[] = {pool_format(&found->pool, "%s", path), NULL};
    FTS *walk = fts_open(roots, FTS_LOGICAL | FTS_NOCHDIR, by_name);
    if (!walk)
        return system_failure(path, errno, error);
    bool ok = true;
    for (FTSENT *entry; ok && (entry = fts_read(walk));) {
        bool named = entry->fts_level == FTS_ROOTLEVEL;
        bool wanted = named || has_suffix(entry->fts_name, suffix);
        if (!named && entry->fts_name[0] == '.')
            fts_set(walk, entry, FTS_SKIP);
        else if (entry->fts_info == FTS_DNR || entry->fts_info == FTS_ERR || entry->fts_info == FTS_NS)
            ok = system_failure(entry->fts_path, entry->fts_errno, error);
        else if (wanted && entry->fts_info != FTS_D && entry->fts_info != FTS_DP && entry->fts_info != FTS_DC)
            APPEND(found->paths, found->count) = pool_format(&found->pool, "%s", entry->fts_path);
    }
    fts_close(walk);
    return ok;
}

void path_list_free(path_list *list) {
    free(list->paths);
    pool_free(&list->pool);
    *list = (path_list){0};
}

static bool holds_data(const char *parent, const char *child, char folder[PATH_MAX]) {
    text_buffer cases = {0};
    text_format(&cases, "%s%s/cases/sets", parent, child); /* the build folder has a cases/ too */
    bool holds = is_folder(cases.data);
    if (holds)
        snprintf(folder, PATH_MAX, "%s%s", parent, child);
    text_free(&cases);
    return holds;
}

const char *data_folder(diagnostic *error) {
    static _Thread_local char folder[PATH_MAX];
    const char *stated = getenv("WAVECHECK_DATA");
    if (stated && *stated)
        return stated;
    char parent[PATH_MAX];
    if (realpath("/proc/self/exe", parent)) {
        for (char *slash; (slash = strrchr(parent, '/'));) {
            *slash = '\0';
            if (holds_data(parent, "/share/wavecheck", folder) || holds_data(parent, "", folder))
                return folder;
        }
    }
    error_set(error, EXIT_UNCHECKED,
              "cannot find the shipped suites; set WAVECHECK_DATA to the folder that holds cases/");
    return NULL;
}
