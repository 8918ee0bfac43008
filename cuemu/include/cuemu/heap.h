/* A plain run must know whether kernels allocate, so a file's calls go by way of the runtime. For
 * the checker, redirect.h does this and more. */
#pragma once

#ifndef __CUEMU_CHECK__
__asm__(".set malloc, cuemu_plain_malloc\n"
        ".set _Znwm, cuemu_plain_new\n"
        ".set _Znam, cuemu_plain_new\n");
#endif
