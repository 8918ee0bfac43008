# The emulator: bin/cuemu, and the headers and libraries that it finds in libexec/cuemu.

CUEMU := $(BIN)/cuemu
KIT := $(LIBEXEC)/cuemu
KIT_HEADERS := $(patsubst cuemu/%,$(KIT)/%,$(shell find cuemu/include -type f))
CARDS := $(patsubst cuemu/%,$(KIT)/%,$(wildcard cuemu/cards/*))
EMU_RUNTIME := $(KIT)/libcuemu.a
CHECK_RUNTIME := $(if $(HAS_BACKTRACE),$(KIT)/libcheck.a)
EMULATOR := $(CUEMU) $(KIT_HEADERS) $(CARDS) $(KIT)/start.gdb $(KIT)/program.o $(EMU_RUNTIME) $(CHECK_RUNTIME)

$(CUEMU): $(call objects,c,$(wildcard cuemu/driver/*.c cuemu/arithmetic/*.c cuemu/rewrite/*.c support/*.c common/system/*.c) common/basics/clock.c)
	$(call step,link,$@)
	$(Q)$(CC) $(CFLAGS) $(LDFLAGS) $^ -pthread -lm -lstdc++ -o $@

$(KIT_HEADERS) $(CARDS) $(KIT)/start.gdb: $(KIT)/%: cuemu/%
	@mkdir -p $(@D) && cp -f $< $@

$(KIT)/program.o: $(BUILD)/emu/cuemu/runtime/program/program.cpp.o
	@mkdir -p $(@D) && cp -f $< $@

$(EMU_RUNTIME): $(call objects,emu,$(wildcard cuemu/runtime/*.cpp cuemu/runtime/graphs/*.cpp))
$(KIT)/libcheck.a: $(call objects,emu,$(wildcard cuemu/checker/*.cpp cuemu/profile/*.cpp))

# The checker finds the user's line by walking frames until one has debug information. The runtime's
# inline functions and templates are renamed, or the linker could swap in a program's watched copies.
$(BUILD)/emu/%.cpp.o: %.cpp $(BUILD)/emu.flags
	$(call step,c++ ,$<)
	$(Q)$(EMU_CXX) $(EMU_FLAGS) -fopenmp -fno-omit-frame-pointer -g0 -MMD -MP -c $< -o $@
	$(Q)objcopy $$(nm $@ | awk '$$2 ~ /^[Wn]$$/ && $$3 ~ /^_Z/ { print "--redefine-sym=" $$3 "=" $$3 ".cuemu" }') $@

CUEMU_COMPILE = $(CUEMU) -c $(INCLUDES) -Xcompiler '$(EMU_FLAGS)' -MMD -MP -MT $@ -MF $(@:.o=.d) $< -o $@

$(BUILD)/emu/%.cu.o: %.cu $(CUEMU) $(KIT_HEADERS) $(BUILD)/emu.flags
	$(call step,emu ,$<)
	$(Q)$(CUEMU_COMPILE)

$(BUILD)/check/%.cu.o: %.cu $(CUEMU) $(KIT_HEADERS) $(BUILD)/emu.flags
	$(call step,chk ,$<)
	$(Q)$(CUEMU_COMPILE) --sanitize --estimate
