/* nvcc's --options-file, in which CMake keeps long lists of flags. */
#pragma once

/* The words of the command line, ending in null, with each such file's in place of its flag. */
char **expand_options_files(char **words);
