# bin/warmup, and the judge that it links with a student's file.

WARMUP := $(BIN)/warmup
JUDGE := $(call objects,c,$(wildcard warmups/judge/*.c))
PROGRAMS += $(if $(HAS_BACKTRACE),$(WARMUP))

$(WARMUP): warmups/warmup common/version.h | $(EMULATOR) $(LIBEXEC)/warmup/judge.a
	$(if $(HAS_BACKTRACE),,$(error $(NOTE_backtrace)))
	$(Q)mkdir -p $(@D) && sed 's/@VERSION@/$(VERSION)/' $< >$@ && chmod +x $@

# Without debug information, the checker names task.c's lines and not the judge's.
$(JUDGE): C_COMPILE += -isystem cuemu/include -g0 -fno-omit-frame-pointer
$(LIBEXEC)/warmup/judge.a: $(JUDGE) $(call objects,c,$(wildcard common/system/*.c) common/basics/clock.c common/basics/random.c)
