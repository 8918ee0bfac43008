# make bench.

BENCHED_LABS := $(filter-out lab2_device lab3_matmul,$(LABS))

# Each lab is a library here, from which the benchmark takes only what it calls.
$(foreach lab,$(BENCHED_LABS),$(eval $(BUILD)/gpu/$(lab).a: $(call without_main,gpu,$(lab))))

$(BUILD)/bench: $(call objects_in,gpu,bench/*) $(BENCHED_LABS:%=$(BUILD)/gpu/%.a) $(GPU_BASE)
	$(call step,link,$@)
	$(Q)$(GPU_LINK) -lcublas -lcusolver

ifneq ($(filter emulator estimates copies grading growth method,$(BENCH)),)
bench: all
	@"$$(scripts/find-python)" tests/bench_$(BENCH).py
else ifneq ($(NVCC),)
bench: all $(BUILD)/bench
	@mkdir -p build/figures && bash -o pipefail -c '$(BUILD)/bench $(BENCH) | tee build/figures/last.txt'
	@$(if $(BENCH),,mv build/figures/last.txt build/figures/all.txt)
	@$(if $(BENCH),,"$$(scripts/find-python)" tests/bench_emulator.py)
else
bench: $(EMULATOR)
	@echo "bench: no ratios for the labs, because there is no nvcc on the PATH. They need it and a GPU."
	@$(if $(BENCH),,"$$(scripts/find-python)" tests/bench_emulator.py)
endif
