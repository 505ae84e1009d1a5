# Marks every function of a disassembled SPIR-V module as exported; spirv-opt drops those that nothing reaches.
{ lines[NR] = $0 }
$3 == "OpFunction" { exports = exports "OpDecorate " $1 " LinkageAttributes \"" $1 "\" Export\n" }
$1 == "OpName" { last_name = NR }
$1 == "OpMemberName" { last_name = NR }
END {
    print "OpCapability Linkage"
    for (i = 1; i <= NR; i++) {
        if (lines[i] !~ /OpEntryPoint|OpExecutionMode/)
            print lines[i]
        if (i == last_name)
            printf "%s", exports
    }
}
