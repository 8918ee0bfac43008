# Turns a command's --help into its man page. Each further help on the input is a subcommand's.
# Usage: awk -v version=V -v docs=FOLDER -f man-page.awk

function escaped(text) {
    gsub(/\\/, "\\\\e", text)
    gsub(/-/, "\\-", text)
    gsub(/'/, "\\(aq", text)
    return "\\&" text
}

function heading(title) {
    if (in_examples) print ".fi"
    in_examples = 0
    if (title != "") print (in_subcommand ? ".PP\n.I " : ".SH ") "\"" toupper(title) "\"\n.br"
}

NR == 1 {
    name = substr($1, 1, length($1) - 1)
    printf ".TH %s 1 \"\" \"CUDA labs %s\"\n.nh\n.ad l\n.SH NAME\n", toupper(name), version
    print name " \\- " substr($0, length($1) + 2)
    next
}
index($0, name " ") == 1 {
    heading("")
    if (!in_subcommand) print ".SH \"EACH COMMAND\""
    in_subcommand = 1
    print ".SS \"" escaped($0) "\""
    next
}
/^$/ { next }
sub(/^Usage: /, "") {
    heading("Synopsis")
    print escaped($0)
    wants_options = 1
    next
}
sub(/^Exit codes: /, "") {
    heading("Exit status")
    print escaped($0)
    next
}
/^[^ ].*:$/ {
    heading(substr($0, 1, length($0) - 1))
    wants_options = 0
    if (in_examples = /^Examples/) print ".nf"
    next
}
in_examples || /^[^ ]/ || /^   / {
    sub(/^ +/, "")
    print escaped($0)
    next
}
{
    if (wants_options) heading(/^  -/ ? "Options" : "Commands")
    wants_options = 0
    sub(/^  /, "")
    cut = match($0, /  +/)
    print ".TP\n\\fB" escaped(cut ? substr($0, 1, cut - 1) : $0) "\\fP"
    print escaped(cut ? substr($0, cut + RLENGTH) : "")
}
END {
    heading("")
    print ".SH \"SEE ALSO\"\nThe manual and the lab sheets, in\n" escaped(docs)
}
