# Builds, from the kit in a handout or an autograder, what judges one lab:
#
#     make -f make/kit.mk LAB=lab4_tiled [CLASS=1]
#
# CLASS=1 adds labgrade's commands for instructors. An exercise brings its own judge, and needs no LAB.

LABS := $(LAB)
LABS_WITH_BLAS := lab3_matmul lab4_tiled matinv_gj
CFLAGS ?= -O1
CXXFLAGS ?= -O1
MAKEFLAGS += --no-builtin-rules --no-print-directory
.DEFAULT_GOAL := kit

include make/config.mk
ifneq ($(BUILT_LABS),$(LAB))
$(error this needs gcc, g++, libpng and OpenBLAS. On Debian and Ubuntu: sudo apt install g++ libpng-dev libopenblas-dev)
endif
ifeq ($(HAS_BACKTRACE),)
$(error the checker needs libbacktrace, which comes with the g++ of Debian and Ubuntu)
endif
ifeq ($(CLASS),)
HAS_CLASS_LIBS :=
endif
include make/build.mk make/labgrade.mk

# The lab's tables name rungs that the kit leaves out, and that a judge never calls.
$(LIBEXEC)/$(LAB).emu: private LIBS += -no-pie -Wl,--unresolved-symbols=ignore-all

.PHONY: kit
kit: $(BIN)/labgrade $(WORKERS) $(LAB:%=$(GRADER)/%.cu) $(LAB:%=$(LIBEXEC)/%.emu) $(EMULATOR)
	@:
