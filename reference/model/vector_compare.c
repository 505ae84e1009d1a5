/* A compare is the set of relations that make it true. */
#include "reference/model/clones.h"
#include "reference/model/softfloat.h"
#include "reference/model/vector.h"

enum { LESS = 1, EQUAL = 2, GREATER = 4, UNORDERED = 8, BY_CLASS = 16 };

unsigned relations_of(const char *mnemonic) {
    static const char *const names[] = {"f",   "lt",  "eq",  "le",  "gt",  "lg",  "ge",  "o",    "u",
                                        "nge", "nlg", "ngt", "nle", "neq", "nlt", "tru", "class"};
    for (unsigned relations = 0; relations <= BY_CLASS; relations++)
        if (has_word(mnemonic, names[relations]))
            return relations;
    return has_word(mnemonic, "ne") ? LESS | GREATER : LESS | EQUAL | GREATER;
}

static unsigned relation(int64_t a, int64_t b) {
    return a < b ? LESS : a == b ? EQUAL : GREATER;
}

static int64_t compared_value(const fp_unit *u, uint64_t x) {
    int64_t magnitude = fp_magnitude(u, fp_input(u, x));
    return fp_is_negative(u, x) ? -magnitude : magnitude;
}

static unsigned float_relation(const fp_unit *u, uint64_t a, uint64_t b) {
    unsigned ordered = relation(compared_value(u, a), compared_value(u, b));
    return fp_is_nan(u, a) || fp_is_nan(u, b) ? UNORDERED : ordered;
}

/* The two NaNs, then the classes from -infinity up to +infinity. */
static unsigned float_class(const fp_unit *u, uint64_t x) {
    if (fp_is_nan(u, x))
        return !fp_is_signalling(u, x);
    unsigned size = fp_is_zero(u, x) ? 0 : fp_is_tiny(u, x) ? 1 : fp_is_finite(u, x) ? 2 : 3;
    return fp_is_negative(u, x) ? 5 - size : 6 + size;
}

CLONED bool vector_compare(vector_work *restrict x) {
    const unsigned relations = x->relations;
    if (!isa_is_float(x->src_type)) {
        uint64_t bias = type_is_signed(x->src_type) ? 0 : 1ULL << 63;
        EACH_LANE_INTO(flag, (relations & relation((int64_t)(a ^ bias), (int64_t)(b ^ bias))) != 0)
        return true;
    }
    const fp_unit u = fp_unit_for(type_bits(x->src_type), x->w->mode);
    if (relations == BY_CLASS) {
        EACH_LANE_INTO(flag, b >> float_class(&u, a) & 1)
    } else {
        EACH_LANE_INTO(flag, (relations & float_relation(&u, a, b)) != 0)
    }
    return true;
}
