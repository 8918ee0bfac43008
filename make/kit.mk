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

# Without a driver, nvcc's part could never run.
ifeq ($(wildcard /dev/nvidiactl /dev/dxg),)
NVCC :=
endif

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

# The kit's own objects serve, unless this machine is of another kind or older than the one that made them.
ifneq ($(shell scripts/toolchain $(EMU_CXX) prebuilt/toolchain),)
$(patsubst prebuilt/%,$(BUILD)/%,$(shell find prebuilt -name '*.o')): $(BUILD)/%: prebuilt/%
	@test -d $(@D) || mkdir -p $(@D); ln -f $< $@ 2>/dev/null || cp $< $@
else ifeq ($(wildcard $(BIN)/labgrade),)
$(shell echo 'Building the check from its sources, once. This takes a minute or two.' >&2)
endif

# The lab's tables name rungs that the kit leaves out, and that a judge never calls.
$(LIBEXEC)/$(LAB).emu $(LIBEXEC)/$(LAB).window.emu: private LIBS += -no-pie -Wl,--unresolved-symbols=ignore-all

.PHONY: kit window
kit: $(BIN)/labgrade $(WORKERS) $(LAB:%=$(GRADER)/%.cu) $(LAB:%=$(LIBEXEC)/%.emu) $(EMULATOR)
	@:
window: $(WINDOWS:%=$(LIBEXEC)/%.window.emu)
	@:
