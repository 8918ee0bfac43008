# labgrade, what it links a student's solution with, and the kit that goes into a handout.

GRADED_LABS := $(filter $(BUILT_LABS),$(patsubst %/grading/adapter.c,%,$(wildcard */grading/adapter.c)))
GRADER := $(LIBEXEC)/labgrade
GRADER_C := $(wildcard labgrade/*.c labgrade/check/*.c labgrade/exercise/*.c labgrade/student/*.c \
    $(if $(HAS_CLASS_LIBS),labgrade/class/*.c labgrade/authoring/*.c))
# A whole program that is handed in may use the library of the labs' own.
BASICS := $(addprefix $(GRADER)/,$(wildcard common/basics/*.c) $(addprefix common/,basics.h error.h host.h random.h solution.h))
WORKERS := $(BASICS) $(GRADER)/worker.emu.o $(if $(HAS_BACKTRACE),$(GRADER)/worker.check.o) \
    $(if $(NVCC),$(GRADER)/worker.gpu.o $(GRADER)/pool.gpu.o) $(GRADED_LABS:%=$(GRADER)/%.o)
WORKED_EXAMPLES := $(addprefix $(GRADER)/,$(wildcard $(GRADED_LABS:=/host.c) $(GRADED_LABS:=/kernel.cu)))
FOR_HANDOUTS := $(GRADER)/handout.mk $(GRADER)/kit.tar.gz $(GRADED_LABS:%=$(GRADER)/%.md) $(GRADED_LABS:%=$(GRADER)/%.cu) \
    $(GRADED_LABS:%=$(GRADER)/%.given) $(WORKED_EXAMPLES)
# A course names every lab, so the settings are there even for a lab that is not built.
SETTINGS := $(patsubst %/grading/settings.txt,$(GRADER)/%.txt,$(wildcard */grading/settings.txt))
# What labgrade new copies. It lies outside $(GRADER), which a solution's compiler can read.
EXAMPLES := $(patsubst exercises/%,$(GRADER).examples/%,$(wildcard exercises/*/*))
PROGRAMS += $(if $(GRADED_LABS),$(BIN)/labgrade $(WORKERS) $(FOR_HANDOUTS) $(EXAMPLES))

$(BIN)/labgrade: $(call objects,c,$(GRADER_C)) $(SUPPORT) $(COMMON) $(BUILD)/class.flags | $(SETTINGS)
	$(call step,link,$@)
	$(Q)$(CC) $(CFLAGS) -fopenmp -Wl,--as-needed $(filter %.o %.a,$^) $(LIBS) $(if $(HAS_CLASS_LIBS),$(CLASS_LIBS)) -ldl -o $@

COPY = @mkdir -p $(@D) && cp -f $< $@
$(GRADER)/worker.emu.o $(GRADER)/worker.check.o $(GRADER)/worker.gpu.o: $(GRADER)/worker.%.o: $(BUILD)/%/labgrade/worker/worker.cu.o
	$(COPY)
$(GRADER)/pool.gpu.o: $(BUILD)/gpu/labgrade/worker/pool.cu.o
	$(COPY)
$(GRADED_LABS:%=$(GRADER)/%.o): $(GRADER)/%.o: $(BUILD)/c/%/grading/adapter.c.o
	$(COPY)
$(GRADER)/handout.mk: labgrade/student/handout.mk
	$(COPY)
$(BASICS) $(WORKED_EXAMPLES): $(GRADER)/%: %
	$(COPY)
$(EXAMPLES): $(GRADER).examples/%: exercises/%
	$(COPY)
$(SETTINGS): $(GRADER)/%.txt: %/grading/settings.txt
	$(COPY)
$(GRADED_LABS:%=$(GRADER)/%.md): $(GRADER)/%.md: %/README.md
	$(COPY)
$(GRADED_LABS:%=$(GRADER)/%.cu): $(GRADER)/%.cu: %/starter.cu
	$(COPY)
# What every student has is no sign of a copy.
$(GRADED_LABS:%=$(GRADER)/%.given): $(GRADER)/%.given: %/starter.cu $(wildcard */kernel.cu */host.c)
	@mkdir -p $(@D) && cat $(filter $*/%,$^) >$@

# The kit can judge a solution, and holds none: no rung, and not lab 1's schemes on the CPU.
KIT_FILES := $(sort $(filter-out cuemu/libraries/%,$(shell find common cuemu support $(wildcard labgrade matrix/matexpr */grading) -type f)) \
    $(filter-out $(addprefix lab1_reduce/driver/,schemes.c experiment.c trace.c), \
        $(wildcard $(foreach lab,$(GRADED_LABS),$(lab)/driver/*.[ch] $(lab)/driver/*/*.[ch] $(lab)/rungs/*.h $(lab)/window/*))) \
    $(wildcard $(GRADED_LABS:%=%/starter.cu) $(addprefix lab5_fractal/rungs/,paint.cu plane.cuh complex.cuh) \
        lab6_life/rungs/parts/gpu_field.cu lab6_life/rungs/parts/bits.cuh) \
    $(addprefix make/,kit.mk config.mk build.mk cuemu.mk labgrade.mk) scripts/toolchain scripts/gencode scripts/host-compiler)

# It also brings its objects, so that most students' machines have only to link them. make/kit.mk
# decides whether they can. Those of an unusual build are left out.
KIT_SOURCES := $(filter-out labgrade/class/% labgrade/authoring/% %/basics.c %/pool.cu $(if $(HAS_BLAS),,matrix/%) \
    $(if $(HAS_BACKTRACE),,cuemu/%) $(addsuffix /window/%,$(filter-out $(WINDOWS),$(LABS))),$(KIT_FILES))
IS_UNUSUAL := $(call is_clang,$(CC))$(filter -fsanitize% -march% -flto% --coverage,$(CFLAGS) $(CXXFLAGS))
KIT_OBJECTS := $(if $(IS_UNUSUAL),,$(call objects,c,$(filter %.c,$(KIT_SOURCES))) \
    $(call objects,emu,$(filter cuemu/%.cpp,$(KIT_SOURCES)) $(filter-out cuemu/%,$(filter %.cu,$(KIT_SOURCES)))) \
    $(call objects,qt,$(filter-out cuemu/%,$(filter %.cpp,$(KIT_SOURCES)))))
PREBUILT := $(BUILD)/kit/prebuilt

$(GRADER)/kit.tar.gz: $(KIT_FILES) $(KIT_OBJECTS)
	$(call step,tar ,$@)
	$(Q)rm -rf $(PREBUILT) && mkdir -p $(PREBUILT) && scripts/toolchain $(EMU_CXX) >$(PREBUILT)/toolchain
	$(Q)$(if $(KIT_OBJECTS),tar -C $(BUILD) -cf - $(KIT_OBJECTS:$(BUILD)/%=%) | tar -C $(PREBUILT) -xf - && \
	    strip -g $(KIT_OBJECTS:$(BUILD)/%=$(PREBUILT)/%))
	$(Q)tar --owner=0 --group=0 --mode=u+w,go=rX --mtime=2020-01-01 --sort=name -czf $@ $(KIT_FILES) -C $(BUILD)/kit prebuilt
