FILE := solution.cu
MORE :=
BACKEND := auto
KIT := .kit

LABGRADE = @'$(KIT)/bin/labgrade'
OWN = $(LAB) '$(FILE)' $(MORE) $(TASK) --backend $(BACKEND)
GRADED = $(OWN) $(LIMITS) --weights $(WEIGHTS)
FLAGS = -- $(if $(filter %.cu %.c %.cpp %.cu.txt,$(FILE)),$(SOURCE_FLAGS),$(RESULT_FLAGS))
# Only the command line counts, as a shell may have a SIZE or a SEED of its own.
given = $(if $(filter command line,$(origin $(1))),$(2)='$($(1))')
RUN = $(LABGRADE) run $(OWN) $(call given,SIZE,--size) $(call given,CASE,--case) $(call given,SEED,--seed)
CHECKED = $(if $(filter 1,$(SANITIZE)),--sanitize)
BUILD_KIT = @MAKEFLAGS= $(MAKE) -s --no-print-directory -j$$(nproc) -C '$(KIT)' -f make/kit.mk \
    LAB=$(filter-out .task/%,$(LAB)) >/dev/null

.PHONY: check run profile picture window debug report submit inputs kit clean

check: kit
	$(LABGRADE) check $(GRADED) $(FLAGS)

run: kit
	$(RUN) $(CHECKED) $(FLAGS)

profile: kit
	$(RUN) --profile $(call given,CARD,--card) $(FLAGS)

picture: kit
	$(RUN) $(CHECKED) --picture picture.png $(FLAGS)

window: kit
	$(BUILD_KIT) window
	$(RUN) --window $(FLAGS)

debug: kit
	$(RUN) --debug $(FLAGS)

report: kit
	$(LABGRADE) report $(GRADED) $(STUDENT) $(addprefix --answers ,$(wildcard answers.md)) \
	    $(call given,CARD,--card) $(FLAGS)

submit: kit $(if $(filter %.cu %.c %.cpp,$(FILE)),report)
	$(LABGRADE) submit $(GRADED) --output $(PACK) $(FLAGS)

inputs: kit
	$(LABGRADE) inputs $(LAB) $(TASK) -- $(RESULT_FLAGS)

kit:
	@test -f '$(KIT)/unpacked' || \
	    { mkdir -p '$(KIT)' && tar -xzf kit.tar.gz -C '$(KIT)' && touch '$(KIT)/unpacked'; }
	$(BUILD_KIT)

clean:
	rm -rf .kit
