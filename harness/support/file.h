/* Whole files, folders, and where the shipped data is. */
#ifndef HARNESS_SUPPORT_FILE_H
#define HARNESS_SUPPORT_FILE_H

#include "harness/support/error.h"
#include "harness/support/memory.h"
#include "harness/support/text.h"

/* Appends the file to `contents`. One of more than `max_bytes` is refused. */
bool file_read(const char *path, size_t max_bytes, text_buffer *contents, diagnostic *error);

/* Readers see the old file or all of the new one, and a full disk is an error. */
bool file_replace(const char *path, const void *bytes, size_t size, diagnostic *error);

bool is_folder(const char *path);

/* Makes the folder and its parents. */
bool make_folder(const char *path, diagnostic *error);

typedef struct path_list {
    const char **paths;
    size_t count;
    memory_pool pool;
} path_list;

/* Adds `path` if it is a file. Of a folder, adds the files at any depth that end in `suffix`, in name order.
 */
bool find_files(const char *path, const char *suffix, path_list *found, diagnostic *error);
void path_list_free(path_list *list);

/* The folder that holds cases/ and reference/: $WAVECHECK_DATA, ../share/wavecheck from the command when it
 * is installed, or else the source tree that it was built in. NULL if there is none. */
const char *data_folder(diagnostic *error);

/* These go on through short transfers and signals. They are false at the end of the stream, or on an error.
 */
bool read_exactly(int descriptor, void *bytes, size_t size);
bool write_exactly(int descriptor, const void *bytes, size_t size);

#endif
