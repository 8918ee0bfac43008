# The libFuzzer targets. scripts/fuzz builds them with clang, in a folder of their own.

FUZZERS := $(patsubst tests/fuzz/%.c,$(BUILD)/fuzz-%,$(filter-out %/fuzz.c,$(wildcard tests/fuzz/*.c)))

.PHONY: fuzzers
fuzzers: $(FUZZERS)

$(BUILD)/libparsers.a: $(call objects,c,$(filter-out %/main.c %/ladder.c, \
    $(wildcard lab6_life/driver/*.c lab6_life/driver/*/*.c cuemu/rewrite/*.c support/*.c matrix/matexpr/*.c) $(GRADER_C)))

# Lab 6's table of flags names its ladder, which no parser touches.
$(BUILD)/fuzz-%: $(call objects,c,tests/fuzz/%.c tests/fuzz/fuzz.c) $(BUILD)/libparsers.a $(COMMON)
	$(call step,link,$@)
	$(Q)$(CC) $(CFLAGS) -fsanitize=fuzzer -fopenmp -Wl,--wrap=die,--wrap=host_has_room,--defsym=life_ladder=0 $^ $(LIBS) $(CLASS_LIBS) -o $@
