// The host's own float instructions. Vulkan leaves their NaNs, denormals and often their rounding to the
// driver, so a module calls these only where its profile allows. `precise` keeps a driver from fusing or
// simplifying.

#define as_f16(bits) unpackFloat2x16(bits).x
#define as_f32(bits) uintBitsToFloat(bits)
#define as_f64(bits) packDouble2x32(bits)
#define f16_bits(value) packFloat2x16(f16vec2(value, 0.0hf))

// GLSL's min and max are FMin and FMax, which are undefined for a NaN.
// clang-format off
spirv_instruction(set = "GLSL.std.450", id = 79) float n_min(float a, float b);
spirv_instruction(set = "GLSL.std.450", id = 80) float n_max(float a, float b);
// clang-format on

uint host_f32_min(const uint a, const uint b) {
    precise const float result = n_min(as_f32(a), as_f32(b));
    return floatBitsToUint(result);
}

uint host_f32_max(const uint a, const uint b) {
    precise const float result = n_max(as_f32(a), as_f32(b));
    return floatBitsToUint(result);
}

uint host_f32_add(const uint a, const uint b) {
    precise const float result = as_f32(a) + as_f32(b);
    return floatBitsToUint(result);
}

uint host_f32_mul(const uint a, const uint b) {
    precise const float result = as_f32(a) * as_f32(b);
    return floatBitsToUint(result);
}

uint host_f32_fma(const uint a, const uint b, const uint c) {
    precise const float result = fma(as_f32(a), as_f32(b), as_f32(c));
    return floatBitsToUint(result);
}

bool host_f32_is_nan(const uint x) {
    return isnan(as_f32(x));
}

bool host_f32_compare(const uint a, const uint b, const uint relations) {
    const float x = as_f32(a), y = as_f32(b);
    const bool unordered = pick(isnan(x), true, isnan(y));
    return relation_is_in(relations, unordered, x == y, x < y);
}

uint host_f32_from_integer(const uint x, const bool is_signed) {
    return floatBitsToUint(pick(is_signed, float(int(x)), float(x)));
}

uint host_f32_to_integer(const uint x, const bool is_signed) {
    return pick(is_signed, uint(int(as_f32(x))), uint(as_f32(x)));
}

uint host_pack_halves(const uint low, const uint high) {
    return packHalf2x16(vec2(as_f32(low), as_f32(high)));
}

uint host_unpack_half(const uint x) {
    return floatBitsToUint(unpackHalf2x16(x).x);
}

uint host_f16_add(const uint a, const uint b) {
    precise const float16_t result = as_f16(a) + as_f16(b);
    return f16_bits(result);
}

uint host_f16_mul(const uint a, const uint b) {
    precise const float16_t result = as_f16(a) * as_f16(b);
    return f16_bits(result);
}

uint host_f16_fma(const uint a, const uint b, const uint c) {
    precise const float16_t result = fma(as_f16(a), as_f16(b), as_f16(c));
    return f16_bits(result);
}

uvec2 host_f64_add(const uvec2 a, const uvec2 b) {
    precise const double result = as_f64(a) + as_f64(b);
    return unpackDouble2x32(result);
}

uvec2 host_f64_mul(const uvec2 a, const uvec2 b) {
    precise const double result = as_f64(a) * as_f64(b);
    return unpackDouble2x32(result);
}

uvec2 host_f64_fma(const uvec2 a, const uvec2 b, const uvec2 c) {
    precise const double result = fma(as_f64(a), as_f64(b), as_f64(c));
    return unpackDouble2x32(result);
}

// ---- Guards. Each takes the host's result and the operands, and replaces a NaN by the guest's own ----

#define nan_or(x, otherwise) pick(host_f32_is_nan(x), x, otherwise)
#define first_nan(a, b) nan_or(a, nan_or(b, INVALID(F32)))

// For a sum or a product.
uint f32_guard_pair(const uint result, const uint a, const uint b, const uint mode) {
    return pick(host_f32_is_nan(result), pass_nan(first_nan(a, b), F32, mode), result);
}

uint f32_guard_fma(const uint result, const uint a, const uint b, const uint c, const uint mode) {
    const uint nan = pick(host_f32_is_nan(host_f32_mul(a, b)), first_nan(a, b), nan_or(c, INVALID(F32)));
    return pick(host_f32_is_nan(result), pass_nan(nan, F32, mode), result);
}

// NMin and NMax give a NaN only for two of them. They do not single out a signalling one, as IEEE mode must.
uint f32_guard_choice(const uint result, const uint a, const uint b, const uint mode) {
    const uint nan = pass_nan(pick(prefers_second(a, b, false, F32, mode), b, a), F32, mode);
    return pick(host_f32_is_nan(result), nan, result);
}

uvec2 f64_guard_sum(const uvec2 result, const uvec2 a, const uvec2 b, const uint mode) {
    return is_nan(f64_head(result), F64) ? f64_special_sum(a, b, mode) : result;
}

uvec2 f64_guard_product(const uvec2 result, const uvec2 a, const uvec2 b, const uint mode) {
    return is_nan(f64_head(result), F64) ? f64_special_product(a, b, mode) : result;
}

uvec2 f64_guard_fma(const uvec2 result, const uvec2 a, const uvec2 b, const uvec2 c, const uint mode) {
    return is_nan(f64_head(result), F64) ? f64_special_fma(a, b, c, mode) : result;
}
