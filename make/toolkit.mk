# Makes libexec/cuemu look like a CUDA Toolkit, for other people's programs and their builds: the
# libraries' headers in include/, what -lcublas and the like find in lib64/, and bin/nvcc.

.PHONY: toolkit

include cuemu/libraries/cccl/headers.mk

define library_headers
LIBRARY_HEADERS += $(patsubst $(1)/%,$(KIT)/include/%,$(shell find $(1) -type f))
$(KIT)/include/%: $(1)/%
	@mkdir -p $$(@D) && cp -f $$< $$@
endef
$(foreach folder,$(wildcard cuemu/libraries/*/include),$(eval $(call library_headers,$(folder))))

# $(call alias,NAMES,HEADER) makes headers that only include another.
define alias
LIBRARY_HEADERS += $(addprefix $(KIT)/include/,$(1))
$(addprefix $(KIT)/include/,$(1)):
	@mkdir -p $$(@D) && echo '#include <$(2)>' >$$@
endef
CUB_PARTS := $(addprefix block/block_,exchange load radix_sort reduce scan store) \
    $(addprefix device/device_,histogram radix_sort reduce run_length_encode scan segmented_reduce select) \
    $(addprefix util_,allocator debug type) thread/thread_operators warp/warp_reduce warp/warp_scan
RUNTIME_PARTS := builtin_types common_functions cuda_device_runtime_api device_types driver_functions \
    channel_descriptor cuda_texture_types surface_functions surface_types texture_fetch_functions texture_types \
    host_config host_defines math_functions $(patsubst %,sm_%_intrinsics,20 30 32 35 61) \
    $(patsubst %,sm_%_atomic_functions,20 32 35 60)
$(eval $(call alias,$(CUB_PARTS:%=cub/%.cuh),cub/cub.cuh))
$(eval $(call alias,$(RUNTIME_PARTS:=.h),cuda_runtime.h))
$(eval $(call alias,thrust/system/cuda/execution_policy.h,thrust/execution_policy.h))
$(eval $(call alias,thrust/system/cuda/vector.h,thrust/device_vector.h))
$(eval $(call alias,cublas_api.h,cublas_v2.h))
$(eval $(call alias,cufftXt.h,cufft.h))
$(eval $(call alias,nvToolsExt.h,nvtx3/nvToolsExt.h))
$(eval $(call alias,nvToolsExtCudaRt.h nvToolsExtCuda.h nvtx3/nvToolsExtCuda.h,nvtx3/nvToolsExtCudaRt.h))

CCCL_WRAPPERS := $(addprefix $(KIT)/include/,$(THRUST:%=thrust/%.h) $(THRUST_ITERATORS:%=thrust/iterator/%.h) \
    $(THRUST_RANDOM:%=thrust/random/%.h) $(CUDA_STD:%=cuda/std/%) $(CUDA_EXTENDED:%=cuda/%))
$(CCCL_WRAPPERS): $(KIT)/include/%:
	@mkdir -p $(@D) && printf '#%s\n' 'include <cuemu/cccl_begin.h>' 'include_next <$*>' \
	    'include <cuemu/cccl_end.h>' $(if $(filter thrust/execution_policy.h,$*),'include <cuemu/thrust_par.h>') >$@

# Each .so here is a script for the linker, so that g++ can also link what cuemu has compiled.
LIB64 := $(KIT)/lib64
RUNTIME_SCRIPTS := $(addprefix $(LIB64)/,libcudart.so libcudart_static.a libcudadevrt.a libcuda.so \
    libculibos.a libnvToolsExt.so libcurand.so)
RUNTIME_GROUP := libprogram.a ../libcuemu.a -lgomp -lstdc++ -lm
link_script = @mkdir -p $(@D) && echo 'EXTERN(cuemu_on_crash) GROUP($(1) $(RUNTIME_GROUP))' >$@

$(RUNTIME_SCRIPTS): $(LIB64)/libprogram.a
	$(call link_script,libcuemu_rand.a)
$(LIB64)/libcublas.so $(LIB64)/libcublasLt.so: $(LIB64)/libcuemu_blas.a
	$(call link_script,libcuemu_blas.a -lopenblas)
$(LIB64)/libcufft.so: $(LIB64)/libcuemu_fft.a
	$(call link_script,libcuemu_fft.a -lfftw3f -lfftw3)

library_objects = $(call objects,emu,$(wildcard cuemu/libraries/$(1)/*.cpp))
$(LIB64)/libprogram.a: $(BUILD)/emu/cuemu/runtime/program/program.cpp.o
$(LIB64)/libcuemu_rand.a: $(call library_objects,curand)
$(LIB64)/libcuemu_blas.a: $(call library_objects,cublas)
$(LIB64)/libcuemu_fft.a: $(call library_objects,cufft)
$(call library_objects,*): EMU_FLAGS += -Icuemu/include $(BLAS_CFLAGS)

$(KIT)/bin/nvcc: cuemu/driver/nvcc
	@mkdir -p $(@D) && cp -f $< $@

TOOLKIT := $(LIBRARY_HEADERS) $(CCCL_WRAPPERS) $(KIT)/bin/nvcc $(RUNTIME_SCRIPTS) $(LIB64)/libcuemu_rand.a \
    $(if $(HAS_BLAS),$(LIB64)/libcublas.so $(LIB64)/libcublasLt.so) $(if $(HAS_FFTW),$(LIB64)/libcufft.so)
PROGRAMS += $(TOOLKIT)
toolkit: $(EMULATOR) $(TOOLKIT)
