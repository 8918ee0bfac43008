# The whole programs: a lab's host.c and kernel.cu, built with one command into
# build/programs/LAB.gpu, LAB.emu or LAB.check. Each lab's own Makefile asks for them.

.PHONY: whole-programs

WHOLE_LABS := $(patsubst %/host.c,%,$(wildcard $(addsuffix host.c,$(dir $(wildcard $(LABS:%=%/driver))))))
BASICS := $(wildcard common/basics/*.c) common/basics.h
WHOLE_FLAGS = -O2 -Icommon $(addprefix -Xcompiler ,$(WARNINGS)) $(filter $*/%.c $*/%.cu common/%.c,$^) -o $@

$(BUILD)/programs/%.gpu: %/host.c %/kernel.cu $(BASICS) $(BUILD)/gpu.works
	$(call step,nvcc,$*/host.c $*/kernel.cu)
	$(Q)$(NVCC) $(NVCC_HOST) $(GENCODE) -lineinfo $(if $(WERROR),-Werror all-warnings) $(WHOLE_FLAGS)

$(BUILD)/programs/%.emu: %/host.c %/kernel.cu $(BASICS) $(filter-out $(CHECK_RUNTIME),$(EMULATOR))
	$(call step,emu ,$*/host.c $*/kernel.cu)
	$(Q)$(CUEMU) $(WHOLE_FLAGS)

$(BUILD)/programs/%.check: %/host.c %/kernel.cu $(BASICS) $(EMULATOR)
	$(if $(HAS_BACKTRACE),,$(error $(NOTE_backtrace)))
	$(call step,chk ,$*/host.c $*/kernel.cu)
	$(Q)$(CUEMU) --sanitize $(WHOLE_FLAGS)

PROBE := $(if $(NVCC),$(BUILD)/programs/probe)
$(BUILD)/programs/probe: make/probe.cu $(BUILD)/gpu.works
	$(call step,nvcc,$<)
	$(Q)$(NVCC) $(NVCC_HOST) $(GENCODE) $< -o $@

# In a recipe this gives gpu or emu. BACKEND names one of them, and otherwise the probe decides.
CHOOSE_BACKEND = $(or $(filter-out auto,$(BACKEND)),$(if $(PROBE),$$($(PROBE) && echo gpu || echo emu),emu))
ifneq ($(filter-out auto emu $(if $(NVCC),gpu),$(BACKEND)),)
$(error BACKEND is auto, emu or, with nvcc, gpu; not $(BACKEND))
endif

whole-programs: $(PROBE) $(WHOLE_LABS:%=$(BUILD)/programs/%.emu) $(if $(NVCC),$(WHOLE_LABS:%=$(BUILD)/programs/%.gpu))

# $(call build_and_run,STEM). Asking first spares the user make's "is up to date".
build_and_run = program=$(1).$(CHOOSE_BACKEND); { $(MAKE) -q $$program || $(MAKE) $$program; } && $$program

run-program-%: $(PROBE)
	+@$(call build_and_run,$(BUILD)/programs/$*) $(SIZE)

check-program-%: $(BUILD)/programs/%.check
	@$< $(SIZE)

# A lab's display.c or display.cpp shows what its kernel.cu computes.
DISPLAY_FLAGS_lab5_fractal = $(if $(HAS_GLUT),-lglut -lGL,$(error $(NOTE_glut)))
DISPLAY_FLAGS_lab6_life = $(if $(HAS_QT),-Xcompiler -fPIC $(shell pkg-config --cflags --libs Qt5Widgets),$(error $(NOTE_qt)))
DISPLAY_FLAGS = -O2 $(filter $*/%,$^) $(DISPLAY_FLAGS_$*) -o $@

$(BUILD)/displays/%.gpu: $$(wildcard $$*/display.c*) %/kernel.cu $(BUILD)/gpu.works
	$(call step,nvcc,$(filter $*/%,$^))
	$(Q)$(NVCC) $(NVCC_HOST) $(GENCODE) $(DISPLAY_FLAGS)

$(BUILD)/displays/%.emu: $$(wildcard $$*/display.c*) %/kernel.cu $(filter-out $(CHECK_RUNTIME),$(EMULATOR))
	$(call step,emu ,$(filter $*/%,$^))
	$(Q)$(CUEMU) $(DISPLAY_FLAGS)

display-program-%: $(PROBE)
	$(if $(wildcard $*/display.c*),,$(error only labs 5 and 6 have a display))
	+@$(call build_and_run,$(BUILD)/displays/$*)
