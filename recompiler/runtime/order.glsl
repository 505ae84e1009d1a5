// Comparing and choosing floats.

// Orders all but NaNs as signed integers, with -0 below +0.
int rank(const uint x, const uint format) {
    const int size = int(magnitude(x, format));
    return pick(is_negative(x, format), ~size, size);
}

#define either_is_nan(a, b, format) (max(magnitude(a, format), magnitude(b, format)) > format)
#define is_signalling(x, format) (magnitude(x, format) - format - 1u < QUIET(format) - 1u)

// Whether min or max gives its second operand, which is `better` if both are numbers. A NaN loses to a
// number, and of two the first wins. In IEEE mode a signalling NaN beats everything.
bool prefers_second(const uint a, const uint b, const bool better, const uint format, const uint mode) {
    const bool usual = pick(is_nan(b, format), false, pick(is_nan(a, format), true, better));
    const bool strict = pick(is_signalling(a, format), false, pick(is_signalling(b, format), true, usual));
    return pick((mode & MODE_IEEE) != 0u, strict, usual);
}

uint choose(const uint a, const uint b, const bool b_is_better, const uint format, const uint mode) {
    const uint chosen = pick(prefers_second(a, b, b_is_better, format, mode), b, a);
    return pass_special(flush_input(chosen, format, mode), format, mode);
}

uint float_min(const uint a, const uint b, const uint format, const uint mode) {
    return choose(a, b, rank(b, format) < rank(a, format), format, mode);
}

uint float_max(const uint a, const uint b, const uint format, const uint mode) {
    return choose(a, b, rank(b, format) > rank(a, format), format, mode);
}

// With a NaN among the three it is min3.
uint float_med3(const uint a, const uint b, const uint c, const uint format, const uint mode) {
    const int x = rank(a, format), y = rank(b, format), z = rank(c, format);
    const int middle = max(min(x, y), min(max(x, y), z));
    const uint median = flush_input(pick(middle == x, a, pick(middle == y, b, c)), format, mode);
    const bool unordered = either_is_nan(max(magnitude(a, format), magnitude(b, format)), c, format);
    return pick(unordered, float_min(float_min(a, b, format, mode), c, format, mode), median);
}

// A compare's opcode is, in its low four bits, the set of relations for which it holds.
const uint LESS = 1u, EQUAL = 2u, GREATER = 4u, UNORDERED = 8u;

bool relation_is_in(const uint relations, const bool unordered, const bool equal, const bool less) {
    const bool unequal = pick(less, (relations & LESS) != 0u, (relations & GREATER) != 0u);
    return pick(unordered, (relations & UNORDERED) != 0u, pick(equal, (relations & EQUAL) != 0u, unequal));
}

bool float_compare(const uint a, const uint b, const uint relations, const uint format, const uint mode) {
    const bool zeros = flush_input(magnitude(a | b, format), format, mode) == 0u;
    return relation_is_in(relations, either_is_nan(a, b, format), pick(zeros, true, a == b),
                          rank(a, format) < rank(b, format));
}

// GCN's legacy min and max are a compare and a select.
uint f32_legacy_choice(const uint a, const uint b, const uint relations, const uint mode) {
    return flush_input(pick(float_compare(a, b, relations, F32, mode), a, b), F32, mode);
}

// The classes run from -infinity at bit 2 to +infinity at bit 9, after the signalling and the quiet NaNs.
// Nothing is flushed.
bool float_class(const uint x, const uint classes, const uint format) {
    const uint size = magnitude(x, format);
    const uint from_zero = uint(size != 0u) + uint(size >= MIN_NORMAL(format)) + uint(size == format);
    const uint number = pick(is_negative(x, format), 5u - from_zero, 6u + from_zero);
    return (classes >> pick(size > format, uint((x & QUIET(format)) != 0u), number) & 1u) != 0u;
}

// ---- Cube maps. Whatever MODE says, a denormal compares as a zero ----

// +x, -x, +y, -y, +z and -z are faces 0 to 5.
uint cube_face(const uint x, const uint y, const uint z) {
    const uint ax = flush_input(magnitude(x, F32), F32, 0u);
    const uint ay = flush_input(magnitude(y, F32), F32, 0u);
    const uint az = flush_input(magnitude(z, F32), F32, 0u);
    const bool on_z = pick(az <= F32, az >= max(ax, ay), false);
    const bool on_y = pick(ay <= F32, ay >= ax, false);
    const uint major = pick(on_z, z, pick(on_y, y, x));
    const bool below_zero = major - 0x80800000u <= F32 - MIN_NORMAL(F32);
    return pick(on_z, 4u, pick(on_y, 2u, 0u)) + uint(below_zero);
}

uint cube_id(const uint x, const uint y, const uint z, const uint mode) {
    return round_pack(normalize32(false, 31, cube_face(x, y, z)), F32, mode);
}

uint cube_sc(const uint x, const uint y, const uint z, const uint mode) {
    const uint face = cube_face(x, y, z);
    return pass_special(pick(face < 2u, z, x) ^ pick(face % 5u == 0u, SIGN(F32), 0u), F32, mode);
}

uint cube_tc(const uint x, const uint y, const uint z, const uint mode) {
    const uint face = cube_face(x, y, z);
    return pass_special(pick(face >> 1 == 1u, z, y) ^ pick(face == 2u, 0u, SIGN(F32)), F32, mode);
}

uint cube_ma(const uint x, const uint y, const uint z, const uint mode) {
    const uint face = cube_face(x, y, z);
    const uint major = pick(face < 2u, x, pick(face < 4u, y, z));
    return pass_special(float_omod(major, 1u, F32, mode & MODE_ROUNDING), F32, mode);
}
