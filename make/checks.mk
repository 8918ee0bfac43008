# Tests, the benchmark and the linters.

.PHONY: test-programs

UNIT_TESTS := $(if $(HAS_CMOCKA),$(patsubst tests/unit/%.c,$(BUILD)/tests/%,$(wildcard tests/unit/*.c)))
CUDA_TESTS := $(patsubst tests/cuda/%.cu,$(BUILD)/tests/%,$(wildcard tests/cuda/*.cu))
TEST_PROGRAMS := $(UNIT_TESTS) $(CUDA_TESTS:%=%.emu) $(if $(NVCC),$(CUDA_TESTS:%=%.gpu))

$(UNIT_TESTS): $(BUILD)/tests/%: $(BUILD)/c/tests/unit/%.c.o $(EMU_BASE)
	$(call step,link,$@)
	$(Q)$(EMU_LINK) -lcmocka

$(BUILD)/tests/%.emu: $(BUILD)/emu/tests/cuda/%.cu.o $(EMU_BASE)
	$(call step,link,$@)
	$(Q)$(EMU_LINK)

$(BUILD)/tests/%.gpu: $(BUILD)/gpu/tests/cuda/%.cu.o $(GPU_BASE)
	$(call step,link,$@)
	$(Q)$(GPU_LINK)

$(BUILD)/tests/long_arrays.emu: $(call objects,emu,$(wildcard lab1_reduce/*.cu))
$(BUILD)/tests/long_arrays.gpu: $(call objects,gpu,$(wildcard lab1_reduce/*.cu))

$(BUILD)/tests/life_watch: $(filter-out %/main.c.o,$(call lab_objects,emu,lab6_life))

$(BUILD)/tests/inverse_shapes.emu: $(BUILD)/emu/matinv_gj/tuned.cu.o
$(BUILD)/tests/inverse_shapes.gpu: $(BUILD)/gpu/matinv_gj/tuned.cu.o

test-programs: all $(TEST_PROGRAMS)

test: test-programs
	@REQUIRE_GPU='$(REQUIRE_GPU)' scripts/test --junitxml=build/junit.xml $(TESTS)

BENCH_KERNELS := $(filter-out %/starter.cu,$(wildcard bench/*.cu lab4_tiled/*.cu)) \
    $(wildcard lab1_reduce/tuned*.cu) matinv_gj/tuned.cu \
    $(addprefix lab5_fractal/,kernels.cu deferred.cu tuned.cu) $(wildcard lab6_life/*.cu) \
    $(addprefix point_packing/,tuned.cu polish.cu)
BENCH_CHECKS := $(addprefix lab1_reduce/,reference.c verdict.c wide.c) lab4_tiled/ladder.c \
    $(addprefix matinv_gj/,problem.c reference.c residual.c verdict.c) \
    $(addprefix lab5_fractal/,canvas.c hints.c precise.c reference.c variants.c verdict.c) \
    $(filter-out %/main.c %/solve.c %/job.c,$(wildcard lab6_life/*.c)) \
    $(addprefix point_packing/,best_known.c optimise.c reference.c search.c)

$(BUILD)/bench: $(call objects,gpu,$(BENCH_KERNELS)) $(call objects,c,$(BENCH_CHECKS)) $(GPU_BASE)
	$(call step,link,$@)
	$(Q)$(GPU_LINK) -lcublas -lcusolver

ifneq ($(filter grading growth,$(BENCH)),)
bench: all
	@"$$(scripts/find-python)" tests/bench_$(BENCH).py
else ifneq ($(NVCC),)
bench: all $(BUILD)/bench
	@mkdir -p build/figures && bash -o pipefail -c '$(BUILD)/bench $(BENCH) | tee build/figures/last.txt'
	@$(if $(BENCH),,mv build/figures/last.txt build/figures/all.txt)
else
bench:
	@echo "bench: no ratios, because there is no nvcc on the PATH. The benchmark needs it and a GPU."
endif

# The type check is a whole build with -Werror. It is kept apart from the user's, unless that is one.
LINT_DIR := $(if $(WERROR),$(OUT_DIR),$(BUILD)/lint/)
lint:
	@$(MAKE) OUT_DIR=$(LINT_DIR) WERROR=1 $(if $(WERROR),,ARCH=80) test-programs $(if $(NVCC),$(LINT_DIR)build/bench)
	@NVCC='$(NVCC)' C_FLAGS='$(filter-out $(CC),$(C_COMPILE))' QT_FLAGS='$(QT_FLAGS)' scripts/lint

format:
	@scripts/lint --format
