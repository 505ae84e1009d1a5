#!/bin/sh
# Tests the set-up on a make-believe machine, whose apt-get and sudo only take notes.
# shellcheck disable=SC2016 # The stand-ins expand their own arguments.
. ci/tests/expect.sh

bin=$scratch/bin
mkdir "$bin" "$scratch/ci"
cp ci/packages.sh "$scratch/ci"
printf '%s\n' 'build widget-tools command widget' 'build dash command sh' 'lint other command other' \
    >"$scratch/ci/packages.txt"
for tool in sh dirname sort paste env; do ln -s "$(command -v $tool)" "$bin"; done

stand_in() {
    printf '#!/bin/sh\n%s\n' "$2" >"$bin/$1"
    chmod +x "$bin/$1"
}

packages() {
    PATH=$bin "$scratch/ci/packages.sh" "$@"
}

stand_in id 'echo 1000'
expect 1 "^Missing: widget-tools\. Those are Debian's names" packages install build

stand_in apt-get "echo \"apt-get \$*\"; [ \$1 != install ] || $(command -v ln) -s sh '$bin/widget'"
expect 1 '^Missing: other widget-tools\. Install' packages check build lint
expect 1 'no sudo' packages install build

stand_in sudo 'echo sudo; exec "$@"'
expect 0 '^apt-get install .* widget-tools$' packages install build
cp "$scratch/output" "$scratch/said"
expect 0 '^Installing with sudo apt-get: widget-tools$' head -n 1 "$scratch/said"
expect 0 '' test -z "$(packages install build)"

stand_in id 'echo 0'
stand_in sudo 'exit 1'
rm "$bin/widget"
expect 0 '^Installing with apt-get: widget-tools$' packages install build

stand_in apt-get true
expect 1 '^Still missing after installing: other$' packages install lint

# Plain make names what is missing, and calls no apt-get.
stand_in apt-get "touch '$scratch/installed'"
expect 2 '^Missing: .*libjansson-dev' env PATH="$bin:$PATH" make BUILD="$scratch/build" CPPFLAGS=-nostdinc
expect 1 '' test -e "$scratch/installed"

echo "The set-up works."
