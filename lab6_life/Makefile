# make run      builds host.c and kernel.cu, and runs them: on a GPU, or else on the emulator
# make check    runs them under the checker, which names a mistake by its line
# make display  shows what kernel.cu computes in a Qt window, by display.cpp
#
# The first two take a size, as in `make run SIZE=20`.

include ../make/lab.mk
