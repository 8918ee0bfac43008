# The suite's own command, installing, and the source tarball.

VERSION := $(shell sed -n 's/.*LAB_VERSION "\(.*\)"/\1/p' common/version.h)
PREFIX ?= /usr/local
PROGRAMS += $(BIN)/cuda-labs

# Through the environment, a path needs no quoting.
export PREFIX DESTDIR VERSION

$(BIN)/cuda-labs: packaging/cuda-labs Makefile common/version.h
	$(Q)mkdir -p $(@D) && sed 's/@LABS@/$(LABS)/; s/@VERSION@/$(VERSION)/' $< >$@ && chmod +x $@

# sudo takes nvcc off the PATH, and building again would then leave out the GPU code.
install: $(if $(SUDO_USER),,all)
	@test -x $(BIN)/cuda-labs || { echo "make: build first, with a plain make." >&2; exit 2; }
	@LAB_NAMES='$(LABS)' packaging/install add

uninstall:
	@packaging/install remove

# In a clone, what git tracks. In an unpacked tarball, the list that came with it.
DIST := cuda-labs-$(VERSION)
dist:
	@mkdir -p build/dist
	@if [ -e .git ]; then git ls-files; else cat FILES; fi >build/dist/FILES
	@tar --owner=0 --group=0 --mode=u+w,go=rX --transform 's,^,$(DIST)/,' \
	    -czf build/dist/$(DIST).tar.gz -T build/dist/FILES -C build/dist FILES
	@echo build/dist/$(DIST).tar.gz
