/* What a device offers, and which host instructions may stand in for exact code on it. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "wavecheck.h"

enum {
    F32_CLASS = WC_MODE_ROUND_F32 | WC_MODE_KEEP_F32_INPUTS | WC_MODE_KEEP_F32_RESULTS | WC_MODE_IEEE,
    F16_F64_FIELDS = WC_MODE_ROUND_F16_F64 | WC_MODE_KEEP_F16_F64_INPUTS | WC_MODE_KEEP_F16_F64_RESULTS,
    F64_CLASS = F16_F64_FIELDS | WC_MODE_IEEE,
    F16_CLASS = F64_CLASS | WC_MODE_FP16_OVFL,
    PACK_CLASS =
        WC_MODE_ROUND_F16_F64 | WC_MODE_KEEP_F32_INPUTS | WC_MODE_KEEP_F16_F64_RESULTS | WC_MODE_FP16_OVFL,
    FLOAT_CONTROLS = WC_FEATURE_ROUND_NEAREST_F32 | WC_FEATURE_ROUND_TO_ZERO_F32 |
                     WC_FEATURE_FLUSH_DENORMALS_F32 | WC_FEATURE_KEEP_DENORMALS_F32 |
                     WC_FEATURE_KEEP_ZERO_INF_NAN_F32,
    TEXT_FORMAT = 1,
};

/* clang-format off */
static const wc_lowering_info lowerings[WC_LOWERING_COUNT] = {
    [WC_LOWERING_FLOAT_CONTROLS] =  {"float_controls",  "Execution modes that mirror MODE's f32 fields",  F32_CLASS,  FLOAT_CONTROLS, false},
    [WC_LOWERING_MIN_MAX] =         {"min_max",         "NMin and NMax for f32 min, max, min3 and max3",  F32_CLASS,  0, false},
    [WC_LOWERING_ADD_MUL] =         {"add_mul",         "FAdd and FMul for f32 add, sub, mul and mad",    F32_CLASS,  0, false},
    [WC_LOWERING_FMA] =             {"fma",             "Fma for f32 fma",                                F32_CLASS,  0, false},
    [WC_LOWERING_COMPARE] =         {"compare",         "Float comparisons for f32 compares",             F32_CLASS,  0, false},
    [WC_LOWERING_FROM_INTEGER] =    {"from_integer",    "ConvertSToF and ConvertUToF for integer to f32", F32_CLASS,  0, false},
    [WC_LOWERING_TO_INTEGER] =      {"to_integer",      "ConvertFToS and ConvertFToU for f32 to integer", F32_CLASS,  0, false},
    [WC_LOWERING_PACK_HALF] =       {"pack_half",       "PackHalf2x16 for v_cvt_f16_f32",                 PACK_CLASS, 0, false},
    [WC_LOWERING_PACK_HALF_RTZ] =   {"pack_half_rtz",   "PackHalf2x16 for v_cvt_pkrtz_f16_f32",           WC_MODE_KEEP_F16_F64_RESULTS, 0, false},
    [WC_LOWERING_UNPACK_HALF] =     {"unpack_half",     "UnpackHalf2x16 for v_cvt_f32_f16",               WC_MODE_KEEP_F16_F64_INPUTS | WC_MODE_IEEE, 0, false},
    [WC_LOWERING_F16] =             {"f16",             "FAdd, FMul and Fma on 16-bit floats",            F16_CLASS,  WC_FEATURE_FLOAT16, false},
    [WC_LOWERING_F64] =             {"f64",             "FAdd, FMul and Fma on 64-bit floats",            F64_CLASS,  WC_FEATURE_FLOAT64, false},
    [WC_LOWERING_INT64_ATOMICS] =   {"int64_atomics",   "64-bit atomics on guest memory",                 0,          WC_FEATURE_BUFFER_INT64_ATOMICS, false},
    [WC_LOWERING_GUARDED_MIN_MAX] = {"guarded_min_max", "NMin and NMax, with exact code for NaNs",        F32_CLASS,  0, true},
    [WC_LOWERING_GUARDED_ADD_MUL] = {"guarded_add_mul", "f32 FAdd and FMul, with exact code for NaNs",    F32_CLASS,  0, true},
    [WC_LOWERING_GUARDED_FMA] =     {"guarded_fma",     "f32 Fma, with exact code for NaNs",              F32_CLASS,  0, true},
    [WC_LOWERING_GUARDED_F64] =     {"guarded_f64",     "f64 arithmetic, with exact code for NaNs",       F64_CLASS,  WC_FEATURE_FLOAT64, true},
};
/* clang-format on */

const wc_lowering_info *wc_describe_lowering(wc_lowering lowering) {
    return &lowerings[lowering];
}

const char *wc_lowering_name(wc_lowering lowering) {
    return lowerings[lowering].name;
}

/* The class is numbered by the bits of MODE that tell it from the others, moved together. */
static uint64_t class_bit(wc_lowering lowering, uint32_t mode) {
    unsigned number = 0, place = 0;
    for (uint32_t bits = lowerings[lowering].mode_bits; bits; bits &= bits - 1)
        number |= (unsigned)((mode & bits & -bits) != 0) << place++;
    return UINT64_C(1) << number;
}

bool wc_profile_offers(const wc_profile *profile, wc_lowering lowering) {
    return !lowerings[lowering].features || (profile->features & lowerings[lowering].features);
}

bool wc_profile_allows(const wc_profile *profile, wc_lowering lowering, uint32_t mode) {
    return wc_profile_offers(profile, lowering) &&
           (profile->lowering_modes[lowering] & class_bit(lowering, mode));
}

void wc_profile_allow(wc_profile *profile, wc_lowering lowering, uint32_t mode) {
    profile->lowering_modes[lowering] |= class_bit(lowering, mode);
}

void wc_profile_force_host(wc_profile *profile) {
    profile->unproven = true;
    for (wc_lowering i = 0; i < WC_LOWERING_COUNT; i++)
        profile->lowering_modes[i] = !lowerings[i].guarded && wc_profile_offers(profile, i) ? UINT64_MAX : 0;
}

/* ---- As text: pairs of a word and a value, parted by white space ---- */

enum { WORD_BYTES = 64 };

static void print_device(const wc_device_id *device, char text[WORD_BYTES]) {
    int at = snprintf(text, WORD_BYTES, "%" PRIx32 ":%" PRIx32 ":%" PRIx32 ":", device->vendor_id,
                      device->device_id, device->driver_version);
    for (size_t i = 0; i < sizeof device->pipeline_cache_uuid; i++)
        at += snprintf(text + at, WORD_BYTES - (size_t)at, "%02x", device->pipeline_cache_uuid[i]);
}

void wc_profile_print(const wc_profile *profile, const wc_device_id *device,
                      char text[WC_PROFILE_TEXT_BYTES]) {
    char id[WORD_BYTES];
    print_device(device, id);
    int at = snprintf(text, WC_PROFILE_TEXT_BYTES,
                      "wavecheck_profile %d\ndevice %s\nsubgroup_size %" PRIu32 "\nmax_threads %" PRIu32
                      "\nshared_bytes %" PRIu32 "\nfeatures %#" PRIx32 "\n",
                      TEXT_FORMAT, id, profile->subgroup_size, profile->max_threads, profile->shared_bytes,
                      profile->features);
    for (wc_lowering i = 0; i < WC_LOWERING_COUNT; i++)
        at += snprintf(text + at, WC_PROFILE_TEXT_BYTES - (size_t)at, "%s %#" PRIx64 "\n", lowerings[i].name,
                       profile->lowering_modes[i]);
    snprintf(text + at, WC_PROFILE_TEXT_BYTES - (size_t)at, "end %d\n", TEXT_FORMAT);
}

static bool next_pair(const char **text, char word[WORD_BYTES], char value[WORD_BYTES]) {
    int length = 0;
    if (sscanf(*text, "%63s %63s%n", word, value, &length) != 2)
        return false;
    *text += length;
    return true;
}

/* A lowering that this release does not know is passed over, which is always safe. */
static void set_field(wc_profile *profile, const char *word, uint64_t value) {
    if (!strcmp(word, "subgroup_size"))
        profile->subgroup_size = (uint32_t)value;
    else if (!strcmp(word, "max_threads"))
        profile->max_threads = (uint32_t)value;
    else if (!strcmp(word, "shared_bytes"))
        profile->shared_bytes = (uint32_t)value;
    else if (!strcmp(word, "features"))
        profile->features = (uint32_t)value;
    for (wc_lowering i = 0; i < WC_LOWERING_COUNT; i++)
        if (!strcmp(word, lowerings[i].name))
            profile->lowering_modes[i] = value;
}

/* What was proven under some execution modes says nothing of a module that has fewer. */
static wc_profile within_features(wc_profile profile, uint32_t enabled) {
    if ((profile.features & FLOAT_CONTROLS & ~enabled) && profile.lowering_modes[WC_LOWERING_FLOAT_CONTROLS])
        memset(profile.lowering_modes, 0, sizeof profile.lowering_modes);
    profile.features &= enabled;
    return profile;
}

const char *wc_profile_parse(const char *text, const wc_device_id *device, uint32_t enabled_features,
                             wc_profile *profile) {
    char word[WORD_BYTES], value[WORD_BYTES], id[WORD_BYTES];
    if (!strncmp(text, "\xef\xbb\xbf", 3))
        text += 3;
    if (!next_pair(&text, word, value) || strcmp(word, "wavecheck_profile") != 0)
        return "this is not a wavecheck profile";
    if (strtoul(value, NULL, 10) != TEXT_FORMAT)
        return "the profile has a format that this release does not know";
    print_device(device, id);
    if (!next_pair(&text, word, value) || strcmp(word, "device") != 0 || strcmp(value, id) != 0)
        return "the profile was made on another device or driver version";

    wc_profile parsed = wc_portable_profile();
    while (next_pair(&text, word, value)) {
        char *end;
        uint64_t number = strtoull(value, &end, 0);
        if (*end)
            return "the profile has a value that is not a number";
        if (!strcmp(word, "end")) {
            *profile = within_features(parsed, enabled_features);
            return NULL;
        }
        set_field(&parsed, word, number);
    }
    return "the profile is cut short";
}
