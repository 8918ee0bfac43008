# make            build every lab into bin/
# make setup      install the missing packages
# make run        run every lab, CPU against GPU
# make test       run every test; REQUIRE_GPU=1 makes a missing GPU a failure
# make bench      time the tuned kernels beside NVIDIA's libraries
# make install    install under PREFIX; make uninstall undoes it
# make dist       pack the sources
# make notebooks  write the notebooks from the sheets
# make lint       check the format and run the linters
# make format     reformat the sources
# make clean      remove what was built
#
# docs/building.md lists the settings, such as ARCH and NVCC.

LABS := lab1_reduce lab2_device lab3_matmul lab4_tiled lab5_fractal lab6_life matinv_gj point_packing
LABS_WITH_BLAS := lab3_matmul lab4_tiled matinv_gj

COMMANDS := setup clean run test bench lint format notebooks install uninstall dist
.PHONY: all $(COMMANDS)
.DEFAULT_GOAL := all
MAKEFLAGS += --no-builtin-rules --no-print-directory
ifeq ($(MAKELEVEL),0)
MAKEFLAGS += -j$(shell nproc)
endif

ifneq ($(and $(word 2,$(MAKECMDGOALS)),$(filter $(COMMANDS),$(MAKECMDGOALS))),)

# Several commands run one after another, even under -j, and each looks at the machine afresh:
# `make setup run` must find what setup has just installed.
.PHONY: in-order $(MAKECMDGOALS)
$(sort $(MAKECMDGOALS)): in-order
	@:
in-order:
	@set -e; for goal in $(MAKECMDGOALS); do $(MAKE) $$goal; done

else

include make/config.mk make/build.mk make/programs.mk make/labgrade.mk make/packaging.mk \
    make/toolkit.mk make/warmups.mk make/checks.mk make/bench.mk make/fuzz.mk

all: $(PROGRAMS)
	@$(foreach note,$(NOTES),echo "make: $(NOTE_$(note))" >&2;) test -n "$(BUILT_LABS)"

setup:
	@scripts/setup

run: all whole-programs
	@status=0; for lab in $(WHOLE_LABS); do echo "$$lab/host.c:"; \
	    $(BUILD)/programs/$$lab.$(CHOOSE_BACKEND) || status=$$?; done; \
	    echo; $(BIN)/cuda-labs && exit $$status

notebooks:
	@python3 notebooks/generate.py

clean:
	rm -rf $(BUILD) $(BIN) $(LIBEXEC)

endif
