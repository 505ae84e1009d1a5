/* Linked into sanitized builds. What an unloaded driver kept in its static variables would look like a leak.
 */
#include <dlfcn.h>

int dlclose(void *handle) {
    (void)handle;
    return 0;
}
