/* The C library is not instrumented, so under the checker a file's calls go to these instead.
 * Done in the assembler, it also catches the calls that the compiler makes up. */
#pragma once

__asm__(".set memcpy, cuemu_memcpy\n"
        ".set memmove, cuemu_memmove\n"
        ".set memset, cuemu_memset\n"
        ".set memcmp, cuemu_memcmp\n"
        ".set fread, cuemu_fread\n"
        ".set fwrite, cuemu_fwrite\n"
        ".set malloc, cuemu_malloc\n"
        ".set calloc, cuemu_calloc\n"
        ".set realloc, cuemu_realloc\n"
        ".set free, cuemu_free\n"
        ".set _Znwm, cuemu_new\n"
        ".set _Znam, cuemu_new\n"
        ".set _ZdlPv, cuemu_delete\n"
        ".set _ZdlPvm, cuemu_delete\n"
        ".set _ZdaPv, cuemu_delete\n"
        ".set _ZdaPvm, cuemu_delete\n"
        ".set clock, cuemu_clock\n"
        ".set clock_gettime, cuemu_clock_gettime\n"
        ".set gettimeofday, cuemu_gettimeofday\n"
        ".set timespec_get, cuemu_timespec_get\n"
        ".set omp_get_wtime, cuemu_omp_get_wtime\n"
        ".set _ZNSt6chrono3_V212steady_clock3nowEv, cuemu_steady_now\n"
        ".set _ZNSt6chrono3_V212system_clock3nowEv, cuemu_system_now\n"
        ".set __stack_chk_fail, cuemu_stack_smashed\n");
