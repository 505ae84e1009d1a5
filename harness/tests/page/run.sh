#!/bin/sh
# Usage: harness/tests/page/run.sh WAVECHECK
# Makes real reports, and runs checks.js on each in headless Chromium.
. ci/tests/expect.sh

wavecheck=$(realpath "$1")
top=$PWD
cd "$scratch"

# case_of NAME WORDS ORIGIN ROW
case_of() {
    printf '{"name": "%s", "words": "%s", "origin": {"source": "a test", %s}, "runs": [{"rows": ["%s"]}]}' "$@"
}

# file_of CASES
file_of() {
    printf '{"format": 1, "isa": "gfx1030", "wave": 32, "inputs": ["v0", "v1"], "outputs": ["v8"], "cases": [%s]}' "$1"
}

min=1e100300 max=20100300 manual='"kind": "manual"'
right=$(case_of right $min '"kind": "hardware", "chip": "none", "evidence": "claimed"' '0 1 : 0')
flipped=$(case_of flipped $min "$manual" '3f800000 40000000 : 3f800001')
markup=$(case_of '</script><img/src=x>' $max "$manual" '0 0 : 1')

on_model() {
    wanted=$1
    shift
    expect "$wanted" '' "$wavecheck" run --backend model cases.json "$@"
}

file_of "$right, $flipped, $markup" >cases.json
on_model 1 --out mixed
on_model 0 --out known --baseline mixed
on_model 0 --out shard --baseline mixed --shard 1/2
expect 1 '' "$wavecheck" report shard --out incomplete

file_of "$right" >cases.json
on_model 0 --out clean
on_model 1 --out missing --baseline mixed
expect 0 '' "$top/ci/driver.sh" lavapipe "$wavecheck" qualify cases.json --out qualified
expect 1 '' "$wavecheck" report mixed qualified/report.html --out compared

file_of "$(for n in $(seq 0 9999); do case_of "wrong-$n" $min "$manual" '0 0 : 1' && echo; done | paste -sd,)" >cases.json
on_model 1 --out flood

# Chromium will not start as root with its sandbox on.
[ "$(id -u)" != 0 ] || as_root=yes

title_of() {
    { cat "$1/report.html" && echo '<script>' && cat "$top/harness/tests/page/checks.js" && echo '</script>'; } >page.html
    timeout 120 chromium --headless ${as_root:+--no-sandbox} --disable-gpu --no-first-run --disable-background-networking \
        --disable-component-update --disable-sync --user-data-dir=browser --virtual-time-budget=5000 \
        --dump-dom "file://$scratch/page.html#$1" 2>/dev/null | grep '^<title>'
}

for scene in clean mixed known missing incomplete compared flood; do
    expect 0 'all checks passed' title_of $scene
done
echo "The page works."
