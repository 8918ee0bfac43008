#include "glue.h"

#include <string.h>

#include "../check/machine.h"
#include "../labs.h"
#include "../scratch.h"
#include "whole_file.h"

enum { COMPILER_SECONDS = 60, SHOWN_BYTES = 3000 };

static const char *call_of(const signature *of, const char *function,
                           const parameter *const *parameters) {
    const char *list = "";
    for (const parameter *const *each = parameters; *each; each++)
        list =
            textf("%s%s%s", list, *list ? ", " : "",
                  is_array(*each) ? textf("arrays_[%d]", (int)(*each - of->all)) : (*each)->name);
    return textf("%s(%s);", function, list);
}

/* The sizes of the arrays are C, and stand on the line of the reference's head. */
static const char *library_source(const graded_lab *lab, bool is_narrow) {
    const signature *of = lab->signature;
    const parameter *all[MOST_PARAMETERS + 1] = {0};
    const char *numbers = "", *facts = "";
    EACH_PARAMETER(each, of) {
        all[each - of->all] = each;
        is_narrow &= !strstr(each->type, "double");
        if (!is_array(each)) {
            numbers = textf("%s %s %s = %s[%d];", numbers, each->type, each->name,
                            each->role == ROLE_REAL ? "real_" : "whole_", each->slot);
            continue;
        }
        facts = textf("%s memcpy(facts_[%d], (int64_t[]){sizeof(%s), (%s)0.5 != 0, (%s)-1 < 0",
                      facts, (int)(each - of->all), each->type, each->type, each->type);
        for (int i = 0; i < MOST_AXES; i++)
            facts = textf("%s, %s", facts, each->axes[i] ? each->axes[i] : "1");
        facts = textf("%s}, sizeof *facts_);", facts);
    }
    const char *head = "(const int64_t *whole_, const double *real_,";
    return textf("#include <math.h>\n#include <stdint.h>\n#include <stdio.h>\n#include <stdlib.h>\n"
                 "#include <string.h>\n%s#include <reference.c>\n#undef double\n"
                 "#line %d \"reference.c\"\n"
                 "void labgrade_describe%s int64_t (*facts_)[%zu]) {%s%s} "
                 "void labgrade_inputs%s void *const *arrays_) {%s %s} "
                 "void labgrade_reference%s void *const *arrays_) {%s %s}\n",
                 is_narrow ? "#define double float\n" : "", of->line, head,
                 sizeof(array_facts) / sizeof(int64_t), numbers, facts, head, numbers,
                 of->has_inputs_function ? call_of(of, "inputs", of->for_inputs) : "", head,
                 numbers, call_of(of, "reference", all));
}

/* Returns the compiler's words if it fails. */
static const char *compile(const graded_lab *lab, int variant, bool is_narrow,
                           const char *library) {
    const char *source = textf("%s.c", library), *text = library_source(lab, is_narrow);
    write_whole(source, text, strlen(text));
    process_plan plan = {.limits = {COMPILER_SECONDS, 0x1p32, SHOWN_BYTES}};
    words_split(&plan.command, "gcc -std=gnu11 -O2 -frounding-math -ffp-contract=off -shared -fPIC "
                               "-Werror=implicit-function-declaration -Wl,-z,defs,-Bsymbolic");
    for (const char *const *macro = variant_macros(lab, variant); *macro; macro++)
        words_add(&plan.command, textf("-D%s", *macro));
    words_add_all(&plan.command, WORDS("-idirafter", lab->folder, source, "-lm", "-o", library));
    pass_on(&plan.environment, "PATH LD_LIBRARY_PATH TMPDIR");
    process *compiler = process_start(plan);
    process_finish(compiler);
    const char *said = process_output(compiler);
    if (compiler->status && (compiler->status != 1 || tells_of_a_shortage(said)))
        die(EXIT_CANNOT, "the compiler %s: %s", process_fate(compiler), said);
    return compiler->status ? said : NULL;
}

const char *reference_library(const graded_lab *lab, int variant, bool is_narrow) {
    static const char *built[MOST_LABS][COURSE_VARIANTS + 2][2];
    const char **path = &built[lab - graded_labs][variant + 1][is_narrow];
    if (*path) return *path;
    const char *library = textf("%s/%s%d%s.so", private_folder(), lab->name, variant,
                                is_narrow ? "narrow" : ""),
               *complaint = compile(lab, variant, is_narrow, library);
    /* Such as for `long double`, which has no narrow form. */
    if (complaint && is_narrow) return *path = reference_library(lab, variant, false);
    if (complaint)
        die(EXIT_BAD_INPUT, "%s does not compile%s:\n%s", exercise_file(lab, "reference.c"),
            variant == NO_VARIANT ? "" : textf(" for variant %d", variant), complaint);
    return *path = library;
}

const char *adapter_source(const signature *of) {
    static const char *const forms[ROLES] = {"shape.whole", "shape.real", "d_in", "d_more_out"};
    const char *arguments = "";
    EACH_PARAMETER(each, of) {
        int slot = each->slot - (each->role == ROLE_OUTPUT);
        arguments = textf("%s%scall->%s", arguments, *arguments ? ", " : "",
                          slot < 0 ? "d_out" : textf("%s[%d]", forms[each->role], slot));
    }
    return textf("#include <stddef.h>\n#include \"%s\"\nint solve(%s);\n"
                 "int solution_adapter(const solution_call *call) { return solve(%s); }\n",
                 suite_file("libexec/labgrade/common/solution.h"), list_parameters(of, true),
                 arguments);
}
