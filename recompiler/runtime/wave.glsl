// Cross-lane work for a host whose subgroups do not hold a wave. The host workgroup is then exactly one wave, and
// the guest's control flow is uniform over a wave, so every invocation reaches each barrier.

// Ballots take three slots in turn: while one fills, slow lanes may still be reading the one before, and the one
// after is cleared. That makes one barrier enough.
shared uint ballot_words[3 * 2];
uint ballot_slot;

// Shuffles take two halves in turn, for the same reason.
shared uint shuffle_words[2 * 64];
uint shuffle_half;

void wave_begin(const uint lane) {
    ballot_slot = 0u;
    shuffle_half = 0u;
    if (lane < 2u)
        ballot_words[lane] = 0u;
    barrier();
}

uvec2 wave_ballot(const bool vote, const uint lane) {
    const uint slot = ballot_slot;
    ballot_slot = slot == 4u ? 0u : slot + 2u;
    if (vote)
        atomicOr(ballot_words[slot + (lane >> 5)], 1u << (lane & 31u));
    if (lane < 2u)
        ballot_words[ballot_slot + lane] = 0u;
    barrier();
    return uvec2(ballot_words[slot], ballot_words[slot + 1u]);
}

uint wave_shuffle(const uint value, const uint source, const uint lane) {
    shuffle_half ^= 64u;
    shuffle_words[shuffle_half + lane] = value;
    barrier();
    return shuffle_words[shuffle_half + source];
}

// lavapipe 22 gives all of a shader's loops one budget of 65,535 trips; once that is spent, every loop ends after
// its first trip. So a last loop shows whether any was cut short. No compiler can count its trips, and there are
// more of them than one would peel off.
bool loops_were_cut(const uint unknown_zero) {
    uint trips = 0u, witness = 0u;
    do {
        witness = 3u * witness + 1u;
    } while (++trips < unknown_zero + 8u);
    return witness != 3280u;
}
