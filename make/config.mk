# What this machine has, and the flags that follow from it.

OUT_DIR ?=
BUILD := $(OUT_DIR)build
BIN := $(OUT_DIR)bin
LIBEXEC := $(OUT_DIR)libexec

ifeq ($(origin CC),default)
CC := gcc
endif
# An NVCC given to make holds until another is given, or until make clean.
ifeq ($(origin NVCC),undefined)
NVCC := $(shell cat $(BUILD)/nvcc.choice 2>/dev/null || command -v nvcc)
endif
is_clang = $(findstring clang,$(shell $(1) --version 2>/dev/null))
# The emulator and its checker rest on g++'s instrumentation.
EMU_CXX := $(if $(call is_clang,$(CXX)),g++,$(CXX))
# clang's OpenMP library also serves what g++ has compiled, but not the other way round.
OPENMP_LIBS := $(if $(call is_clang,$(CC)),-L$(shell $(CC) -print-resource-dir)/../.. -lomp)
CFLAGS ?= -O2 -g
CXXFLAGS ?= -O2 -g
NVCCFLAGS ?= -O3 -lineinfo

# Without pkg-config, the compiler's own paths may still hold a library.
package_flags = $(shell pkg-config $(1) $(2) 2>/dev/null || echo $(3))
has_header = $(shell $(CC) $(CPPFLAGS) $(2) -include $(1) -E -x c /dev/null >/dev/null 2>&1 && echo yes)
can_link = $(shell $(CC) $(LDFLAGS) -shared $(1) -o /dev/null 2>/dev/null && echo yes)
as_system = $(patsubst -I%,-isystem %,$(1))
PNG_CFLAGS := $(call as_system,$(call package_flags,--cflags,libpng,))
PNG_LIBS := $(call package_flags,--libs,libpng,-lpng)
BLAS_CFLAGS := $(call as_system,$(call package_flags,--cflags,openblas,))
BLAS_LIBS := $(call package_flags,--libs,openblas,-lopenblas)
HAS_PNG := $(call has_header,png.h,$(PNG_CFLAGS))
# Another BLAS may have brought cblas.h, so the library has to link too.
HAS_BLAS := $(and $(call has_header,cblas.h,$(BLAS_CFLAGS)),$(call can_link,$(BLAS_LIBS)))
HAS_FFTW := $(call has_header,fftw3.h,)
HAS_GMP := $(call has_header,gmp.h,)
HAS_GLUT := $(call has_header,GL/freeglut.h,)
HAS_BACKTRACE := $(shell $(EMU_CXX) -include backtrace.h -E -x c++ /dev/null >/dev/null 2>&1 && echo yes)
HAS_QT := $(shell pkg-config --atleast-version=5.14 Qt5Widgets 2>/dev/null && echo yes)
QT_LIBS := $(call package_flags,--libs,Qt5Widgets,)
CLASS_LIBS := -larchive -lcsv -ljansson -luchardet
HAS_CLASS_LIBS := $(and $(call has_header,archive.h,-include csv.h -include jansson.h -include uchardet/uchardet.h),$(call can_link,$(CLASS_LIBS)))
HAS_CMOCKA := $(shell pkg-config --exists cmocka 2>/dev/null && echo yes)

BUILT_LABS := $(if $(HAS_PNG),$(filter-out $(if $(HAS_BLAS),,$(LABS_WITH_BLAS)),$(LABS)))
NOTES := $(if $(NVCC),,nvcc) $(if $(HAS_PNG),,png) $(if $(HAS_BLAS),,blas) \
    $(if $(HAS_GMP),,gmp) $(if $(HAS_GLUT),,glut) $(if $(HAS_QT),,qt) \
    $(if $(HAS_BACKTRACE),,backtrace) $(if $(HAS_CLASS_LIBS),,class)
NOTE_gmp := left out the deep zoom of lab5_fractal. It needs libgmp-dev; make setup installs it.
NOTE_glut := left out the window of lab5_fractal. It needs freeglut3-dev; make setup installs it.
NOTE_backtrace := left out --sanitize and --profile. They need libbacktrace, which comes with Debian's and Ubuntu's g++.
NOTE_class := left out labgrade's commands for instructors. They need libarchive-dev, libcsv-dev, libjansson-dev and libuchardet-dev; make setup installs them.
NOTE_qt := left out the window of lab6_life. It needs qtbase5-dev and pkg-config; make setup installs them.
NOTE_nvcc = left out the GPU code, so the labs run on the emulator. It needs nvcc on the PATH, from the CUDA Toolkit$(if \
    $(wildcard $(BUILD)/nvcc.choice),; make NVCC=nvcc undoes make NVCC=).
NOTE_png := left out every lab. They need gcc and libpng-dev; make setup installs them.
NOTE_blas := left out $(LABS_WITH_BLAS). They need libopenblas-dev; make setup installs it.

INCLUDES := -Icommon -Imatrix -Isupport
WARNINGS := -Wall -Wextra $(if $(WERROR),-Werror)
# Contraction is off so that random inputs and references are the same on every processor.
C_COMPILE := $(CC) -std=c11 -D_GNU_SOURCE -fopenmp -ffp-contract=off $(INCLUDES) $(PNG_CFLAGS) \
    $(BLAS_CFLAGS) $(if $(HAS_GMP),-DHAVE_GMP) -DCUEMU_CXX=$(lastword $(EMU_CXX)) $(WARNINGS) $(CPPFLAGS) $(CFLAGS)
EMU_FLAGS := -std=c++17 -fno-strict-aliasing -Wno-unknown-pragmas $(WARNINGS) $(CXXFLAGS)

# A window spends its time waiting, so it is built for a short compile.
QT_FLAGS := -std=c++17 -fPIC -DQT_NO_KEYWORDS $(INCLUDES) $(call as_system,$(call package_flags,--cflags,Qt5Widgets,)) \
    $(WARNINGS) $(CPPFLAGS) $(CXXFLAGS) -O1 -g1
LIBS := $(LDFLAGS) $(OPENMP_LIBS) $(PNG_LIBS) $(if $(HAS_BLAS),$(BLAS_LIBS)) $(if $(HAS_GMP),-lgmp) -ldl -lm

ifneq ($(NVCC),)
# nvcc has a default of its own, which suits it better than make's.
NVCC_HOST := $(if $(filter default,$(origin CXX)),,-ccbin $(lastword $(CXX)))
# Exported, so that a make which this one starts does not ask nvidia-smi, or complain of it, again.
export GENCODE_FOR GENCODE
ifneq ($(GENCODE_FOR),$(NVCC) $(ARCH).)
GENCODE := $(shell scripts/gencode '$(NVCC)' $(ARCH))
GENCODE_FOR := $(NVCC) $(ARCH).
endif
ifeq ($(GENCODE),)
$(error cannot choose what nvcc should build for; make NVCC= builds for the emulator alone)
endif
# nvcc hands on one flat file, in which clang takes a header's inline functions for unused.
HOST_WARNINGS := $(WARNINGS) $(if $(call is_clang,$(CXX)),-Wno-unused-function)
GPU_COMPILE := $(NVCC) $(NVCC_HOST) -std=c++17 $(INCLUDES) $(GENCODE) $(addprefix -Xcompiler ,$(HOST_WARNINGS)) \
    $(if $(WERROR),-Werror all-warnings) $(NVCCFLAGS)
endif

# Each stamp holds a command line and is rewritten when that changes, which rebuilds its objects.
stamp = $(shell mkdir -p $(BUILD); echo '$(2)' | cmp -s - $(BUILD)/$(1) || echo '$(2)' >$(BUILD)/$(1))
ifeq ($(filter setup clean uninstall dist $(if $(SUDO_USER),install),$(MAKECMDGOALS)),)
$(if $(filter command line,$(origin NVCC)),$(call stamp,nvcc.choice,$(NVCC)))
$(call stamp,c.flags,$(C_COMPILE) $(LIBS))
$(call stamp,emu.flags,$(EMU_CXX) $(EMU_FLAGS))
$(call stamp,class.flags,$(HAS_CLASS_LIBS))
$(call stamp,qt.flags,$(CXX) $(QT_FLAGS))
$(call stamp,gpu.flags,$(GPU_COMPILE))
endif

# V=1 shows the commands.
Q := $(if $(V),,@)
step = @mkdir -p $(@D); $(if $(V),:,echo '  $(1) $(2)')
