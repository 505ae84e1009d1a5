#!/bin/sh
# Usage: make/man-page.sh WAVECHECK VERSION
# Writes the man page, from what --help says and from the manual's table of environment variables.
set -eu

wavecheck=$1
help=$("$wavecheck" --help)

# shellcheck disable=SC2016 # The backticks are text.
escape() {
    sed -e 's/\\/\\e/g' -e 's/-/\\-/g' -e "s/'/\\\\(aq/g" -e 's/`\([^`]*\)`/\\fB\1\\fR/g' -e 's/^\./\\\&./'
}

command_section() {
    text=$("$wavecheck" "$1" --help)
    printf '.SS %s\n' "$1"
    printf '%s\n' "$text" | escape | awk '
        sub(/^Usage: /, "") { print "\\fB" $0 "\\fR"; next }
        /^Options:$/        { part = "options"; next }
        /^Examples:$/       { part = "examples"; print ".PP\nExamples:\n.RS\n.EX"; next }
        /^$/                { if (!part) print ".PP"; next }
        part == "options"   {
            # The spelling ends at two spaces; one that fills its column, after its argument.
            sub(/^  /, "")
            if (!match($0, /  +/)) { match($0, /^[^ ]+ [^ ]+/); RSTART = RLENGTH + 1; RLENGTH = 1 }
            print ".TP\n\\fB" substr($0, 1, RSTART - 1) "\\fR\n\\&" substr($0, RSTART + RLENGTH)
            next
        }
        part == "examples"  { sub(/^  /, "\\\\\\&") }
                            { print }
        END                 { print ".EE\n.RE" }'
}

cat <<PAGE
.TH WAVECHECK 1 "" "wavecheck $2"
.ad l
.nh
.SH NAME
wavecheck \- conformance harness for recompilers of AMD shaders
.SH SYNOPSIS
$(printf '%s\n' "$help" | escape | sed -n 's/^Usage: /.B /p')
.SH DESCRIPTION
$(printf '%s\n' "$help" | escape | sed -e '1,2d' -e '/^$/,$d')
.SH COMMANDS
PAGE

for name in $(printf '%s\n' "$help" | sed -n '/^Commands:$/,/^$/s/^  \([a-z]*\) .*/\1/p'); do
    command_section "$name"
done

cat <<'PAGE'
.SH EXIT STATUS
.IP 0
All is as expected.
.IP 1
A mismatch, crash, time-out or refused case; a difference from the baseline; or an incomplete run.
.IP 2
Bad usage, or a file that cannot be read or written.
.IP 3
There is no device, or nothing was checked.
.SH ENVIRONMENT
PAGE

sed -n '/^## Environment/,$p' docs/commands.md | escape | sed -n 's/^| \(.fB[^ ]*\) | \(.*\) |$/.TP\n\1\n\2/p'

cat <<'PAGE'
.SH SEE ALSO
The manual, in \fIshare/doc/wavecheck/docs\fR under the installation's prefix.
PAGE
