#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_shader_explicit_arithmetic_types_float16 : require
#extension GL_EXT_spirv_intrinsics : require

// The functions that translated modules call. This shader never runs: a module links what it needs from it.

// clang-format off
#include "bits.glsl"
#include "number.glsl"
#include "arithmetic.glsl"
#include "order.glsl"
#include "convert.glsl"
#include "f64.glsl"
#include "division.glsl"
#include "coefficients.glsl"
#include "transcendental.glsl"
#include "integer.glsl"
#include "host.glsl"
#include "atomic.glsl"
#include "format.glsl"
#include "scalar.glsl"
#include "wave.glsl"
// clang-format on

void main() {}
