# A lab's C is compiled once. Its .cu files are compiled three times: by nvcc for bin/LAB, and by
# cuemu for libexec/LAB.emu and libexec/LAB.check.

.DELETE_ON_ERROR:
.SECONDARY:
.SECONDEXPANSION:

# $(call objects,c|emu|check|gpu,SOURCES)
objects = $(patsubst %,$(BUILD)/$(1)/%.o,$(2))
# The same for all the C and CUDA that STEMS match: $(call objects_in,emu|check|gpu,STEMS)
objects_in = $(call objects,c,$(wildcard $(2:=.c))) $(call objects,$(1),$(wildcard $(2:=.cu)))

# What bin/LAB is made of. A lab without a driver/ has all of that in its own folder.
lab_stems = $(if $(wildcard $(1)/driver),$(addprefix $(1)/,starter driver/* driver/*/* rungs/* rungs/*/* grading/adapter),$(1)/*)
lab_objects = $(call objects_in,$(1),$(call lab_stems,$(2)))
without_main = $(filter-out %/main.c.o,$(call lab_objects,$(1),$(2)))

COMMON := $(BUILD)/libcommon.a
SUPPORT := $(BUILD)/libsupport.a

include make/cuemu.mk

MATEXPR := $(if $(HAS_BLAS),$(BUILD)/libmatexpr.a)
base = $(BUILD)/$(1)/common/device/device.cu.o $(BUILD)/$(1)/libgemm.a $(MATEXPR) $(COMMON)
GPU_BASE := $(call base,gpu)
EMU_BASE := $(call base,emu) $(EMU_RUNTIME)
CHECK_BASE := $(call base,check) $(KIT)/program.o $(CHECK_RUNTIME) $(EMU_RUNTIME)
PROGRAMS := $(EMULATOR) $(BUILT_LABS:%=$(BIN)/%) $(BUILT_LABS:%=$(LIBEXEC)/%.emu) \
    $(if $(HAS_BACKTRACE),$(BUILT_LABS:%=$(LIBEXEC)/%.check))

$(BUILD)/c/%.c.o: %.c $(BUILD)/c.flags
	$(call step,cc  ,$<)
	$(Q)$(C_COMPILE) -MMD -MP -c $< -o $@

$(BUILD)/gpu.works: $(BUILD)/gpu.flags
	@scripts/host-compiler $(NVCC) $(NVCC_HOST) $(NVCCFLAGS) && touch $@

$(BUILD)/gpu/%.cu.o: %.cu $(BUILD)/gpu.works
	$(call step,nvcc,$<)
	$(Q)$(GPU_COMPILE) -MMD -MP -MT $@ -MF $(@:.o=.d) -c $< -o $@

# basics.c calls CUDA, so it is compiled with each whole program.
$(COMMON): $(call objects,c,$(filter-out %/basics.c,$(wildcard common/*/*.c)))
$(SUPPORT): $(call objects,c,$(wildcard support/*.c))
$(BUILD)/libmatexpr.a: $(call objects,c,$(wildcard matrix/matexpr/*.c))
GEMM_CU := $(wildcard matrix/gemm/*.cu)
$(BUILD)/check/libgemm.a: $(call objects,check,$(GEMM_CU))
$(BUILD)/gpu/libgemm.a: $(call objects,gpu,$(GEMM_CU))
$(BUILD)/emu/libgemm.a: $(call objects,emu,$(GEMM_CU))

# q, not r: two folders may hold objects of the same name.
%.a:
	$(Q)mkdir -p $(@D) && rm -f $@ && $(AR) qcs $@ $^

EMU_LINK = $(EMU_CXX) $(CXXFLAGS) -fopenmp -Wl,--as-needed $(filter %.o,$^) $(filter %.a,$^) $(LIBS) -o $@
GPU_LINK = $(NVCC) $(NVCC_HOST) $(GENCODE) --no-device-link -Xcompiler -fopenmp -Xlinker --as-needed $(filter %.o,$^) $(filter %.a,$^) $(LIBS) -o $@

$(LIBEXEC)/%.emu: $$(call lab_objects,emu,$$*) $(EMU_BASE)
	$(call step,link,$@)
	$(Q)$(EMU_LINK)

$(LIBEXEC)/%.check: $$(call lab_objects,check,$$*) $(CHECK_BASE)
	$(call step,link,$@)
	$(Q)$(EMU_LINK) -lbacktrace

ifneq ($(NVCC),)
$(LABS:%=$(BIN)/%): $(BIN)/%: $$(call lab_objects,gpu,$$*) $(GPU_BASE) | $(LIBEXEC)/%.emu
	$(call step,link,$@)
	$(Q)$(GPU_LINK)
else
$(LABS:%=$(BIN)/%): $(BIN)/%: $(LIBEXEC)/%.emu $(BUILD)/gpu.flags
	$(call step,copy,$@)
	$(Q)cp -f $< $@
endif

# A window is its lab without main.c, and the folder `window`. Nothing else links OpenGL or Qt.
WINDOW_LIBS_lab5_fractal := -lglut -lGL
WINDOW_LIBS_lab6_life := $(QT_LIBS)
WINDOWS := $(filter $(BUILT_LABS),$(if $(HAS_GLUT),lab5_fractal) $(if $(HAS_QT),lab6_life))
PROGRAMS += $(WINDOWS:%=$(LIBEXEC)/%.window) $(WINDOWS:%=$(LIBEXEC)/%.window.emu)
window_objects = $(call without_main,$(1),$(2)) \
    $(call objects_in,$(1),$(2)/window/*) $(call objects,qt,$(wildcard $(2)/window/*.cpp))

$(BUILD)/qt/%.cpp.o: %.cpp $(BUILD)/qt.flags
	$(call step,c++ ,$<)
	$(Q)$(CXX) $(QT_FLAGS) -MMD -MP -c $< -o $@

$(WINDOWS:%=$(LIBEXEC)/%.window.emu): $(LIBEXEC)/%.window.emu: $$(call window_objects,emu,$$*) $(EMU_BASE)
	$(call step,link,$@)
	$(Q)$(EMU_LINK) $(WINDOW_LIBS_$*)

ifneq ($(NVCC),)
$(LIBEXEC)/%.window: $$(call window_objects,gpu,$$*) $(GPU_BASE)
	$(call step,link,$@)
	$(Q)$(GPU_LINK) $(WINDOW_LIBS_$*)
else
$(LIBEXEC)/%.window: $(LIBEXEC)/%.window.emu $(BUILD)/gpu.flags
	$(call step,copy,$@)
	$(Q)cp -f $< $@
endif

-include $(shell find $(BUILD)/c $(BUILD)/emu $(BUILD)/check $(BUILD)/gpu $(BUILD)/qt -name '*.d' 2>/dev/null)
