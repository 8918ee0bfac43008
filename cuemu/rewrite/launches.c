/* k<<<config>>>(args) becomes (Launch(config), k(args)). */
#include "rewriter.h"

/* Where the kernel's name starts, given its last token: k, ns::k<T>, table[i].k or (*pointer). */
static size_t kernel_start(const rewriter *r, size_t i) {
    while (i < r->count) {
        if (is(r, i, ")")) return partner(r, i);
        if (is_one_of(r, i, ">]")) {
            i = is(r, i, ">") ? angle_partner(r, i) : partner(r, i);
            if (i == NONE) break;
            i--;
        } else if (!is_name(r, i)) {
            break;
        } else if (is(r, i - 1, "::")) {
            bool keyword = is(r, i - 2, "else") || is(r, i - 2, "do") || is(r, i - 2, "return");
            if (keyword || !(is_name(r, i - 2) || is(r, i - 2, ">"))) return i - 1;
            i -= 2;
        } else if (is(r, i - 1, ".") || is(r, i - 1, "->")) {
            i -= 2;
        } else {
            return i;
        }
    }
    return NONE;
}

size_t rewrite_launch(rewriter *r, size_t open) {
    size_t name = kernel_start(r, open - 1), close = open + 3;
    if (name == NONE || name < r->next) return refuse(r, "expected a kernel's name before <<<");
    while (!(is_triple(r, close, ">") && is(r, close + 3, "("))) {
        if (is_one_of(r, close, "([{")) close = partner(r, close);
        if (close >= r->count || is(r, close, ";"))
            return refuse(r, "expected >>> and the kernel's arguments after <<<");
        close++;
    }
    size_t last = partner(r, close + 3);
    if (last == NONE) return refuse(r, "the kernel's arguments have no closing bracket");

    cut(r, name, open + 3);
    fputs("(::cuemu::Launch(", r->out);
    cut(r, close, close + 3);
    fputs("),", r->out);
    repeat(r, name, open);
    add_probe(r, (probe){last, ")", true});
    return close + 2;
}
