# What every lab's own Makefile includes. The top Makefile does the work, by make/programs.mk.

.PHONY: run check display
run check display:
	@$(MAKE) --no-print-directory -C .. $(if $(filter -j%,$(MAKEFLAGS)),,-j$$(nproc)) LABS=$(notdir $(CURDIR)) $@-program-$(notdir $(CURDIR))
