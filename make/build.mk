# A lab's C is compiled once. Its .cu files are compiled three times: by nvcc for bin/LAB, and by
# cuemu for libexec/LAB.emu and libexec/LAB.check.

.DELETE_ON_ERROR:
.SECONDARY:
.SECONDEXPANSION:

# $(call objects,c|emu|check|gpu,SOURCES)
objects = $(patsubst %,$(BUILD)/$(1)/%.o,$(2))

COMMON_C := $(wildcard common/*.c common/array/*.c common/lab/*.c common/report/*.c) \
    $(if $(HAS_BLAS),$(wildcard common/matexpr/*.c))
COMMON := $(BUILD)/libcommon.a
CUEMU := $(BIN)/cuemu
KIT := $(LIBEXEC)/cuemu
KIT_HEADERS := $(patsubst common/emu/%,$(KIT)/%,$(shell find common/emu/include -type f))
EMU_RUNTIME := $(KIT)/libcuemu.a
CHECK_RUNTIME := $(if $(HAS_BACKTRACE),$(KIT)/libcheck.a)
GPU_BASE := $(BUILD)/gpu/common/device.cu.o $(BUILD)/gpu/libgemm.a $(COMMON)
EMU_BASE := $(BUILD)/emu/common/device.cu.o $(BUILD)/emu/libgemm.a $(COMMON) $(EMU_RUNTIME)
CHECK_BASE := $(BUILD)/check/common/device.cu.o $(KIT)/program.o $(BUILD)/check/libgemm.a $(COMMON) \
    $(CHECK_RUNTIME) $(EMU_RUNTIME)
PROGRAMS := $(CUEMU) $(KIT_HEADERS) $(KIT)/program.o $(EMU_RUNTIME) $(CHECK_RUNTIME) \
    $(BUILT_LABS:%=$(BIN)/%) $(BUILT_LABS:%=$(LIBEXEC)/%.emu) \
    $(if $(HAS_BACKTRACE),$(BUILT_LABS:%=$(LIBEXEC)/%.check))

$(BUILD)/c/%.c.o: %.c $(BUILD)/c.flags
	$(call step,cc  ,$<)
	$(Q)$(C_COMPILE) -MMD -MP -c $< -o $@

# The checker finds the user's line by walking frames until one has debug information. With weak
# symbols, the linker could give the runtime a program's instrumented copy of a template.
$(BUILD)/emu/%.cpp.o: %.cpp $(BUILD)/emu.flags
	$(call step,c++ ,$<)
	$(Q)$(EMU_CXX) $(EMU_FLAGS) -fopenmp -fno-omit-frame-pointer -g0 $(if $(HAS_BACKTRACE),-fno-weak) -MMD -MP -c $< -o $@

CUEMU_COMPILE = $(CUEMU) -c -Icommon -Xcompiler '$(EMU_FLAGS)' -MMD -MP -MT $@ -MF $(@:.o=.d) $< -o $@

$(BUILD)/emu/%.cu.o: %.cu $(CUEMU) $(KIT_HEADERS) $(BUILD)/emu.flags
	$(call step,emu ,$<)
	$(Q)$(CUEMU_COMPILE)

$(BUILD)/check/%.cu.o: %.cu $(CUEMU) $(KIT_HEADERS) $(BUILD)/emu.flags
	$(call step,chk ,$<)
	$(Q)$(CUEMU_COMPILE) --sanitize

$(KIT)/include/%: common/emu/include/%
	@mkdir -p $(@D) && cp -f $< $@

$(KIT)/program.o: $(BUILD)/emu/common/emu/program/program.cpp.o
	@mkdir -p $(@D) && cp -f $< $@

$(BUILD)/gpu.works: $(BUILD)/gpu.flags
	@scripts/host-compiler $(NVCC) $(NVCC_HOST) $(NVCCFLAGS) && touch $@

$(BUILD)/gpu/%.cu.o: %.cu $(BUILD)/gpu.works
	$(call step,nvcc,$<)
	$(Q)$(GPU_COMPILE) -MMD -MP -MT $@ -MF $(@:.o=.d) -c $< -o $@

$(COMMON): $(call objects,c,$(COMMON_C))
$(EMU_RUNTIME): $(call objects,emu,$(wildcard common/emu/*.cpp))
$(KIT)/libcheck.a: $(call objects,emu,$(wildcard common/emu/check/*.cpp))
$(BUILD)/check/libgemm.a: $(call objects,check,$(wildcard common/gemm/*.cu))
$(BUILD)/gpu/libgemm.a: $(call objects,gpu,$(wildcard common/gemm/*.cu))
$(BUILD)/emu/libgemm.a: $(call objects,emu,$(wildcard common/gemm/*.cu))

# q, not r: two folders may hold objects of the same name.
%.a:
	$(Q)mkdir -p $(@D) && rm -f $@ && $(AR) qcs $@ $^

$(CUEMU): $(call objects,c,$(wildcard cuemu/*.c cuemu/rewrite/*.c) \
    $(addprefix common/,error.c host.c lasting.c outfile.c progress.c text.c whole_file.c words.c))
	$(call step,link,$@)
	$(Q)$(CC) $(CFLAGS) $(LDFLAGS) $^ -pthread -lm -o $@

lab_objects = $(call objects,c,$(wildcard $(2)/*.c)) $(call objects,$(1),$(wildcard $(2)/*.cu))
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
window_objects = $(filter-out %/$(2)/main.c.o,$(call lab_objects,$(1),$(2))) \
    $(call lab_objects,$(1),$(2)/window) $(call objects,qt,$(wildcard $(2)/window/*.cpp))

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
