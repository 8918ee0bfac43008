/* The live objects of one type, so that a stale handle gets an error and no crash. */
#pragma once

#include <mutex>
#include <set>

#include "runtime.h"

namespace cuemu {

template <class T> class Handles {
public:
    static Handles &all() {
        static Handles *handles = new Handles; /* outlives the program's static destructors */
        return *handles;
    }

    T *add(const T &value) {
        std::lock_guard<std::mutex> hold(lock);
        return *live.insert(new T(value)).first;
    }

    cudaError_t create(T **handle, const T &value) {
        if (cudaError_t error = require(handle)) return error;
        *handle = add(value);
        return cudaSuccess;
    }

    cudaError_t destroy(T *handle) {
        if (cudaError_t error = require(has(handle), cudaErrorInvalidResourceHandle)) return error;
        std::unique_lock<std::mutex> hold(lock);
        live.erase(handle);
        hold.unlock(); /* it may own others of its type */
        delete handle;
        return cudaSuccess;
    }

    bool has(T *handle) {
        std::lock_guard<std::mutex> hold(lock);
        return live.count(handle) != 0;
    }

private:
    std::mutex lock;
    std::set<T *> live;
};

} // namespace cuemu
