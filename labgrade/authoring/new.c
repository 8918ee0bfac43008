/* labgrade new: a folder that is already a small exercise. */
#include <dirent.h>
#include <string.h>

#include "../command.h"
#include "outfile.h"

static bool is_empty_folder(const char *path) {
    DIR *folder = opendir(path);
    int entries = 0;
    while (folder && readdir(folder)) entries++;
    if (folder) closedir(folder);
    return entries == 2;
}

static int run_new(const command_line *line) {
    static const char *const examples[] = {"template", "histogram", "convolution", "sparse_product",
                                           NULL};
    const char *example = examples[flag_choice(&line->flags, "from", examples, 0)];
    char *folder = textf("%s", line->operands[0]);
    for (size_t end = strlen(folder); end > 1 && folder[end - 1] == '/';) folder[--end] = '\0';
    check_exercise_name(base_name(folder));
    if (exists(folder) && !is_empty_folder(folder))
        die(EXIT_BAD_INPUT, "%s exists already, and nothing in it was changed.", printable(folder));
    make_folders(folder);
    for (const char *const *name = WORDS("README.md", "settings.txt", "reference.c", "solution.cu");
         *name; name++) {
        copy_file(suite_file(textf("libexec/labgrade.examples/%s/%s", example, *name)),
                  textf("%s/%s", folder, *name));
    }
    outfile_commit();
    const char *typed = shell_word(strchr(folder, '/') ? folder : textf("./%s", folder));
    printf("%s is a working exercise. Make it your own in these four files:\n"
           "  README.md     the sheet that students read\n"
           "  reference.c   the right answer in plain C, whose parameters are those of solve\n"
           "  solution.cu   your model solution, with the lines marked that the starter lacks\n"
           "  settings.txt  sizes, tolerance, variants, method and weights\n"
           "Then run labgrade test %s, and use %s wherever a lab's name goes.\n",
           printable(folder), typed, typed);
    return EXIT_AGREES;
}

static const flag_spec new_flags[] = {
    {"from", "EXAMPLE", "Start from histogram, convolution or sparse_product"}, {0}};

const command new_command = {"new",
                             "FOLDER",
                             "start an exercise of your own",
                             1,
                             1,
                             false,
                             {new_flags},
                             "  labgrade new smoothing\n"
                             "  labgrade new autumn/counting --from histogram\n",
                             run_new};
