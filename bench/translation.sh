#!/bin/bash
# Usage: bench/translation.sh BUILD [FOLDER]
# Counts the CPU instructions of one translation: of generated shaders, and of each .s file in FOLDER.
# shellcheck source=bench/common.sh
. bench/common.sh

# The count for one more --repeat leaves out starting, assembling and validating.
instructions() {
    local counts=()
    for repeat in 1 2; do
        valgrind --tool=callgrind --callgrind-out-file="$scratch/counts" --log-file="$scratch/log" \
            "$wavecheck" compile "$1" --repeat "$repeat" --no-validate -o "$scratch/shader.spv" 2>"$scratch/output" ||
            { cat "$scratch/output" >&2; exit 1; }
        counts+=("$(awk '/^summary:/ { print $2 }' "$scratch/counts")")
    done
    echo $((counts[1] - counts[0]))
}

for kind in straight branchy; do
    each=()
    for length in 1000 10000 100000; do
        bench/shader.sh "$kind" "$length" >"$scratch/shader.s"
        count=$(instructions "$scratch/shader.s")
        each+=($((count / length)))
    done
    verdict "translation, $kind: 100,000 against 1,000, each" "$(calculate "${each[2]} / ${each[0]}")" '<=' 1.25 \
        "CPU instructions for each of 1,000, 10,000, 100,000: ${each[*]}"
done

[[ -n ${2:-} ]] || {
    skipped "translation against shadPS4" "give the shaders of bench/peers.txt as SHADERS=FOLDER"
    exit
}
for file in "$2"/*.s; do
    name=$(basename "$file" .s)
    count=$(instructions "$file")
    if read -r _ peer share < <(awk -v name="$name" '$1 == name' bench/peers.txt); then
        verdict "translation of $name against shadPS4" "$(calculate "$count / $peer")" '<=' "$share" \
            "$count CPU instructions against $peer"
    else
        skipped "translation of $name" "$count CPU instructions"
    fi
done
