/* The exercises of a course. Its exercises.txt has the folder of one on each line. */
#pragma once

#include "../labs.h"

/* Makes them known, as the suite's labs are. One that the command line has opened stays as it is.
 */
void open_exercises(const char *course_folder);

/* Lists every exercise that is open. The file is in its place after outfile_commit. */
void save_exercises(const char *course_folder);

/* find_lab, which also knows the course's exercises by their names. Dies if one's folder is gone.
 */
const graded_lab *find_lab_of(const char *course_folder, const char *name);
void require_present(const graded_lab *lab, const char *course_folder);
