#version 450
#extension GL_GOOGLE_include_directive : require

// The functions that translated modules call. This shader never runs: a module links what it needs from it.

void main() {}
