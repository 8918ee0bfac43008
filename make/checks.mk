# Tests and linters.

.PHONY: test-programs

UNIT_SOURCES := $(if $(HAS_CMOCKA),$(wildcard tests/*/unit/*.c))
CUDA_SOURCES := $(wildcard tests/*/cuda/*.cu)
test_names = $(addprefix $(BUILD)/tests/,$(basename $(notdir $(1))))
UNIT_TESTS := $(call test_names,$(UNIT_SOURCES))
CUDA_TESTS := $(call test_names,$(CUDA_SOURCES))
TEST_PROGRAMS := $(UNIT_TESTS) $(CUDA_TESTS:%=%.emu) $(if $(NVCC),$(CUDA_TESTS:%=%.gpu))

# A test in a lab's folder of tests/ is linked with that lab: $(call test_parts,emu|gpu,c|emu|gpu,FILE)
test_source = $(filter %/$(1),$(UNIT_SOURCES) $(CUDA_SOURCES))
test_parts = $(call objects,$(2),$(call test_source,$(3))) \
    $(foreach lab,$(filter $(LABS),$(subst /, ,$(call test_source,$(3)))),$(call without_main,$(1),$(lab)))

$(UNIT_TESTS): $(BUILD)/tests/%: $$(call test_parts,emu,c,$$*.c) $(EMU_BASE)
	$(call step,link,$@)
	$(Q)$(EMU_LINK) -lcmocka

$(CUDA_TESTS:%=%.emu): $(BUILD)/tests/%.emu: $$(call test_parts,emu,emu,$$*.cu) $(EMU_BASE)
	$(call step,link,$@)
	$(Q)$(EMU_LINK)

$(CUDA_TESTS:%=%.gpu): $(BUILD)/tests/%.gpu: $$(call test_parts,gpu,gpu,$$*.cu) $(GPU_BASE)
	$(call step,link,$@)
	$(Q)$(GPU_LINK)

test-programs: all whole-programs $(if $(HAS_BACKTRACE),$(WHOLE_LABS:%=$(BUILD)/programs/%.check)) \
    $(TEST_PROGRAMS)

test: test-programs
	@REQUIRE_GPU='$(REQUIRE_GPU)' scripts/test --junitxml=build/junit.xml $(TESTS)

# The type check is a whole build with -Werror. It is kept apart from the user's, unless that is one.
# FILES names the only sources to read, and leaves that build out.
LINT_DIR := $(if $(WERROR),$(OUT_DIR),$(BUILD)/lint/)
lint:
	@$(if $(FILES),:,$(MAKE) OUT_DIR=$(LINT_DIR) WERROR=1 $(if $(WERROR),,ARCH=80) test-programs $(if $(NVCC),$(LINT_DIR)build/bench))
	@NVCC='$(NVCC)' C_FLAGS='$(filter-out $(CC),$(C_COMPILE))' QT_FLAGS='$(QT_FLAGS)' scripts/lint $(FILES)

format:
	@scripts/lint --format $(FILES)
