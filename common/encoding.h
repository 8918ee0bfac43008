/* Reading text as UTF-8. PowerShell's > and Notepad's "Unicode" write UTF-16. */
#pragma once

#include <stdio.h>

/* A stream of the rest of `in`, which iconv converts if it begins as UTF-16 and which is otherwise
 * left as it is. Closing it leaves `in` open. */
FILE *utf8_stream(FILE *in);
