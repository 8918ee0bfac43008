/* Two streams, of which one goes first whenever both have blocks waiting. */
#pragma once

#include "cuda_try.h"

struct Streams {
    cudaStream_t urgent = nullptr, patient = nullptr;
    cudaEvent_t mark = nullptr;

    Streams() = default;
    Streams(const Streams &) = delete;
    Streams &operator=(const Streams &) = delete;

    /* CUDA keeps them until their work is done. A failure here shows in the next call. */
    ~Streams() {
        if (urgent) (void)cudaStreamDestroy(urgent);
        if (patient) (void)cudaStreamDestroy(patient);
        if (mark) (void)cudaEventDestroy(mark);
    }

    int open() {
        int lowest, highest;
        CUDA_TRY(cudaDeviceGetStreamPriorityRange(&lowest, &highest));
        CUDA_TRY(cudaStreamCreateWithPriority(&urgent, cudaStreamNonBlocking, highest));
        CUDA_TRY(cudaStreamCreateWithPriority(&patient, cudaStreamNonBlocking, lowest));
        CUDA_TRY(cudaEventCreateWithFlags(&mark, cudaEventDisableTiming));
        return order(nullptr, urgent);
    }

    /* What `second` is given from now on waits for all that `first` has been given so far. */
    int order(cudaStream_t first, cudaStream_t second) const {
        CUDA_TRY(cudaEventRecord(mark, first));
        return CUDA_STATUS(cudaStreamWaitEvent(second, mark));
    }
};
