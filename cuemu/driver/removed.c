#include "removed.h"

#include <string.h>

#include "text.h"

/* Each name has a space before and after it. */
static const struct {
    const char *names, *replacement;
} removed[] = {
    {" __shfl ", "__shfl_sync(0xffffffff, ...)"},
    {" __shfl_up ", "__shfl_up_sync(0xffffffff, ...)"},
    {" __shfl_down ", "__shfl_down_sync(0xffffffff, ...)"},
    {" __shfl_xor ", "__shfl_xor_sync(0xffffffff, ...)"},
    {" __ballot ", "__ballot_sync(0xffffffff, ...)"},
    {" __any ", "__any_sync(0xffffffff, ...)"},
    {" __all ", "__all_sync(0xffffffff, ...)"},
    {" cudaThreadSynchronize ", "cudaDeviceSynchronize"},
    {" cudaThreadExit ", "cudaDeviceReset"},
    {" cudaThreadSetLimit ", "cudaDeviceSetLimit"},
    {" cudaThreadGetLimit ", "cudaDeviceGetLimit"},
    {" cudaThreadSetCacheConfig ", "cudaDeviceSetCacheConfig"},
    {" cudaThreadGetCacheConfig ", "cudaDeviceGetCacheConfig"},
    {" cudaConfigureCall cudaSetupArgument cudaLaunch ", "cudaLaunchKernel"},
    {" cudaLaunchCooperativeKernelMultiDevice this_multi_grid multi_grid_group ",
     "cudaLaunchCooperativeKernel on each device"},
    {" texture cudaBindTexture cudaBindTexture2D cudaBindTextureToArray ",
     "a cudaTextureObject_t from cudaCreateTextureObject"},
    {" cudaUnbindTexture ", "cudaDestroyTextureObject"},
    {" surface cudaBindSurfaceToArray ", "a cudaSurfaceObject_t from cudaCreateSurfaceObject"}};

const char *replacement_of(const char *name, size_t length) {
    for (size_t i = 0; i < sizeof removed / sizeof *removed && length < 64; i++)
        if (strstr(removed[i].names, format_short(" %.*s ", (int)length, name).text))
            return removed[i].replacement;
    return NULL;
}
