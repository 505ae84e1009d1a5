/* Finding out what a device can be trusted with. Neither call opens the device in this process. */
#ifndef HARNESS_QUALIFY_QUALIFY_H
#define HARNESS_QUALIFY_QUALIFY_H

#include "harness/qualify/profile.h"

/* Starts `found` with the device's identity and its real subgroup size. If that is not the reported size, the
 * profile does without subgroups. */
bool probe_device(const backend_options *options, qualification *found, diagnostic *error);

/* Tries the lowering in each class of MODE, on top of the profile so far, and adds the classes in which every
 * bit was right. */
bool qualify_lowering(const backend_options *options, uint32_t jobs, wc_lowering lowering,
                      qualification *found, diagnostic *error);

#endif
