/* CUB's primitives for a whole array. Each is a plain loop that takes its turn in the stream. */
#pragma once

#include <algorithm>
#include <cuemu/library_work.h>
#include <iterator>
#include <limits>
#include <vector>

#include "operators.cuh"

#define CUEMU_TEMP void *temp, size_t &temp_bytes
#define CUEMU_STREAM cudaStream_t stream = nullptr
#define CUEMU_BITS int first_bit = 0, int end_bit = 8 * sizeof(Key), CUEMU_STREAM

namespace cub {
namespace emulated {

template <class Iterator> using ValueOf = typename std::iterator_traits<Iterator>::value_type;
/* An output iterator may have no type of its own. */
template <class In, class Out>
using ResultOf = std::conditional_t<std::is_void_v<ValueOf<Out>>, ValueOf<In>, ValueOf<Out>>;

/* The first call, with no storage, only asks how much is needed. */
template <class Loop> cudaError_t issue(CUEMU_TEMP, cudaStream_t stream, Loop loop) {
    constexpr size_t NEEDED = 256;
    struct Work final : cuemu::LibraryWork {
        explicit Work(const Loop &given) : kept(given) {}
        void run() override { kept(); }
        Loop kept;
    };
    if (!temp) return temp_bytes = NEEDED, cudaSuccess;
    return temp_bytes < NEEDED
               ? cudaErrorInvalidValue
               : cuemu::issue_library_work("a call of CUB's", stream, new Work(loop));
}

template <class T, class Values, class Operator>
T reduce(Values values, size_t first, size_t end, Operator op, T initial) {
    return end > first ? op(initial, fold<T>(values, first, end - first, op)) : initial;
}

template <class In, class Out, class Count, class Keeps>
cudaError_t select(CUEMU_TEMP, In in, Out out, Count kept, size_t count, cudaStream_t stream,
                   Keeps keeps) {
    return issue(temp, temp_bytes, stream, [=]() mutable {
        size_t taken = 0;
        for (size_t i = 0; i < count; i++)
            if (keeps(i)) out[taken++] = in[i];
        *kept = (ValueOf<Count>)taken;
    });
}

} // namespace emulated

struct DeviceReduce {
    template <class In, class Out, class Operator, class Transform, class T>
    static cudaError_t TransformReduce(CUEMU_TEMP, In in, Out out, size_t count, Operator op,
                                       Transform transform, T initial, CUEMU_STREAM) {
        using Total = std::decay_t<decltype(op(initial, transform(emulated::ValueOf<In>(*in))))>;
        return emulated::issue(temp, temp_bytes, stream, [=]() mutable {
            *out = emulated::reduce<Total>(
                [&](size_t i) { return transform(emulated::ValueOf<In>(in[i])); }, 0, count, op,
                initial);
        });
    }
    template <class In, class Out, class Operator, class T>
    static cudaError_t Reduce(CUEMU_TEMP, In in, Out out, size_t count, Operator op, T initial,
                              CUEMU_STREAM) {
        return TransformReduce(
            temp, temp_bytes, in, out, count, op, [](auto value) { return value; }, initial,
            stream);
    }
    template <class In, class Out>
    static cudaError_t Sum(CUEMU_TEMP, In in, Out out, size_t count, CUEMU_STREAM) {
        return Reduce(temp, temp_bytes, in, out, count, cub::Sum(), emulated::ResultOf<In, Out>{},
                      stream);
    }

#define CUEMU_EXTREME(Name, limit)                                                                 \
    template <class In, class Out>                                                                 \
    static cudaError_t Name(CUEMU_TEMP, In in, Out out, size_t count, CUEMU_STREAM) {              \
        return Reduce(temp, temp_bytes, in, out, count, cub::Name(),                               \
                      std::numeric_limits<emulated::ValueOf<In>>::limit(), stream);                \
    }                                                                                              \
    template <class In, class Out>                                                                 \
    static cudaError_t Arg##Name(CUEMU_TEMP, In in, Out out, size_t count, CUEMU_STREAM) {         \
        return emulated::issue(temp, temp_bytes, stream, [=] {                                     \
            auto best = find(in, count, cub::Arg##Name(),                                          \
                             std::numeric_limits<emulated::ValueOf<In>>::limit());                 \
            *out = {(decltype(emulated::ValueOf<Out>::key))best.key, best.value};                  \
        });                                                                                        \
    }                                                                                              \
    template <class In, class Out, class Index, class = emulated::ValueOf<Index>>                  \
    static cudaError_t Arg##Name(CUEMU_TEMP, In in, Out out, Index index, size_t count,            \
                                 CUEMU_STREAM) {                                                   \
        return emulated::issue(temp, temp_bytes, stream, [=] {                                     \
            auto best = find(in, count, cub::Arg##Name(),                                          \
                             std::numeric_limits<emulated::ValueOf<In>>::limit());                 \
            *out = best.value, *index = (emulated::ValueOf<Index>)best.key;                        \
        });                                                                                        \
    }
    CUEMU_EXTREME(Min, max)
    CUEMU_EXTREME(Max, lowest)
#undef CUEMU_EXTREME

private:
    template <class In, class Operator, class T>
    static KeyValuePair<size_t, T> find(In in, size_t count, Operator op, T if_empty) {
        using Pair = KeyValuePair<size_t, T>;
        return count ? emulated::fold<Pair>(
                           [&](size_t i) {
                               return Pair{i, in[i]};
                           },
                           0, count, op)
                     : Pair{1, if_empty};
    }
};

struct DeviceSegmentedReduce {
    template <class In, class Out, class Begins, class Ends, class Operator, class T>
    static cudaError_t Reduce(CUEMU_TEMP, In in, Out out, size_t segments, Begins begins, Ends ends,
                              Operator op, T initial, CUEMU_STREAM) {
        using Total = std::decay_t<decltype(op(initial, emulated::ValueOf<In>(*in)))>;
        return emulated::issue(temp, temp_bytes, stream, [=] {
            for (size_t s = 0; s < segments; s++)
                out[s] = emulated::reduce<Total>(
                    [&](size_t i) -> emulated::ValueOf<In> { return in[i]; }, begins[s], ends[s],
                    op, initial);
        });
    }

#define CUEMU_SEGMENTED(Name, ...)                                                                 \
    template <class In, class Out, class Begins, class Ends>                                       \
    static cudaError_t Name(CUEMU_TEMP, In in, Out out, size_t segments, Begins begins, Ends ends, \
                            CUEMU_STREAM) {                                                        \
        return Reduce(temp, temp_bytes, in, out, segments, begins, ends, cub::Name(), __VA_ARGS__, \
                      stream);                                                                     \
    }
    CUEMU_SEGMENTED(Sum, emulated::ResultOf<In, Out>{})
    CUEMU_SEGMENTED(Min, std::numeric_limits<emulated::ValueOf<In>>::max())
    CUEMU_SEGMENTED(Max, std::numeric_limits<emulated::ValueOf<In>>::lowest())
#undef CUEMU_SEGMENTED
};

struct DeviceScan {
    template <class In, class Out, class Operator>
    static cudaError_t InclusiveScan(CUEMU_TEMP, In in, Out out, Operator op, size_t count,
                                     CUEMU_STREAM) {
        return emulated::issue(temp, temp_bytes, stream, [=]() mutable {
            if (!count) return;
            emulated::ValueOf<In> running = in[0];
            out[0] = running;
            for (size_t i = 1; i < count; i++)
                out[i] = running = op(running, emulated::ValueOf<In>(in[i]));
        });
    }
    template <class In, class Out, class Operator, class T>
    static cudaError_t ExclusiveScan(CUEMU_TEMP, In in, Out out, Operator op, T initial,
                                     size_t count, CUEMU_STREAM) {
        return emulated::issue(temp, temp_bytes, stream, [=]() mutable {
            std::decay_t<decltype(op(initial, emulated::ValueOf<In>(*in)))> running = initial;
            for (size_t i = 0; i < count; i++) {
                emulated::ValueOf<In> value = in[i];
                out[i] = running;
                running = op(running, value);
            }
        });
    }
    template <class In, class Out>
    static cudaError_t InclusiveSum(CUEMU_TEMP, In in, Out out, size_t count, CUEMU_STREAM) {
        return InclusiveScan(temp, temp_bytes, in, out, Sum(), count, stream);
    }
    template <class In, class Out>
    static cudaError_t ExclusiveSum(CUEMU_TEMP, In in, Out out, size_t count, CUEMU_STREAM) {
        return ExclusiveScan(temp, temp_bytes, in, out, Sum(), emulated::ValueOf<In>{}, count,
                             stream);
    }
};

struct DeviceSelect {
    template <class In, class Flags, class Out, class Count>
    static cudaError_t Flagged(CUEMU_TEMP, In in, Flags flags, Out out, Count kept, size_t count,
                               CUEMU_STREAM) {
        return emulated::select(temp, temp_bytes, in, out, kept, count, stream,
                                [=](size_t i) -> bool { return flags[i]; });
    }
    template <class In, class Out, class Count, class Test>
    static cudaError_t If(CUEMU_TEMP, In in, Out out, Count kept, size_t count, Test test,
                          CUEMU_STREAM) {
        return emulated::select(
            temp, temp_bytes, in, out, kept, count, stream,
            [=](size_t i) mutable { return test(emulated::ValueOf<In>(in[i])); });
    }
    template <class In, class Out, class Count>
    static cudaError_t Unique(CUEMU_TEMP, In in, Out out, Count kept, size_t count, CUEMU_STREAM) {
        return emulated::select(temp, temp_bytes, in, out, kept, count, stream,
                                [=](size_t i) { return !i || !(in[i] == in[i - 1]); });
    }
};

struct DeviceRunLengthEncode {
    template <class In, class Out, class Lengths, class Count>
    static cudaError_t Encode(CUEMU_TEMP, In in, Out values, Lengths lengths, Count runs,
                              size_t count, CUEMU_STREAM) {
        return emulated::issue(temp, temp_bytes, stream, [=] {
            size_t run = 0;
            for (size_t first = 0, end; first < count; first = end, run++) {
                for (end = first + 1; end < count && in[end] == in[first];) end++;
                values[run] = in[first], lengths[run] = (emulated::ValueOf<Lengths>)(end - first);
            }
            *runs = (emulated::ValueOf<Count>)run;
        });
    }
};

struct DeviceHistogram {
    template <class In, class Counter, class Level>
    static cudaError_t HistogramEven(CUEMU_TEMP, In in, Counter *bins, int levels, Level lowest,
                                     Level limit, size_t count, CUEMU_STREAM) {
        return emulated::issue(temp, temp_bytes, stream, [=] {
            for (int bin = 0; bin < levels - 1; bin++) bins[bin] = 0;
            for (size_t i = 0; i < count; i++)
                if (emulated::ValueOf<In> sample = in[i]; sample >= lowest && sample < limit)
                    bins[(int)(((long double)sample - lowest) * (levels - 1) /
                               ((long double)limit - lowest))]++;
        });
    }
};

struct DeviceRadixSort {
#define CUEMU_SORT(Order, is_descending)                                                           \
    template <class Key, class Value>                                                              \
    static cudaError_t SortPairs##Order(CUEMU_TEMP, const Key *keys, Key *sorted_keys,             \
                                        const Value *values, Value *sorted_values, size_t count,   \
                                        CUEMU_BITS) {                                              \
        return emulated::issue(temp, temp_bytes, stream, [=] {                                     \
            sort(keys, sorted_keys, values, sorted_values, count, first_bit, end_bit,              \
                 is_descending);                                                                   \
        });                                                                                        \
    }                                                                                              \
    template <class Key>                                                                           \
    static cudaError_t SortKeys##Order(CUEMU_TEMP, const Key *keys, Key *sorted, size_t count,     \
                                       CUEMU_BITS) {                                               \
        return SortPairs##Order<Key, char>(temp, temp_bytes, keys, sorted, nullptr, nullptr,       \
                                           count, first_bit, end_bit, stream);                     \
    }                                                                                              \
    template <class Key, class Value>                                                              \
    static cudaError_t SortPairs##Order(CUEMU_TEMP, DoubleBuffer<Key> &keys,                       \
                                        DoubleBuffer<Value> &values, size_t count, CUEMU_BITS) {   \
        if (temp) keys.selector ^= 1, values.selector ^= 1;                                        \
        return SortPairs##Order(temp, temp_bytes, keys.Alternate(), keys.Current(),                \
                                values.Alternate(), values.Current(), count, first_bit, end_bit,   \
                                stream);                                                           \
    }                                                                                              \
    template <class Key>                                                                           \
    static cudaError_t SortKeys##Order(CUEMU_TEMP, DoubleBuffer<Key> &keys, size_t count,          \
                                       CUEMU_BITS) {                                               \
        DoubleBuffer<char> none;                                                                   \
        return SortPairs##Order(temp, temp_bytes, keys, none, count, first_bit, end_bit, stream);  \
    }
    CUEMU_SORT(, false)
    CUEMU_SORT(Descending, true)
#undef CUEMU_SORT

private:
    template <class Key, class Value>
    static void sort(const Key *keys, Key *sorted_keys, const Value *values, Value *sorted_values,
                     size_t count, int first_bit, int end_bit, bool is_descending) {
        std::vector<std::pair<unsigned long long, size_t>> order(count);
        for (size_t i = 0; i < count; i++)
            order[i] = {emulated::digits_of(keys[i], first_bit, end_bit, is_descending), i};
        std::sort(order.begin(), order.end());
        for (size_t i = 0; i < count; i++) {
            sorted_keys[i] = keys[order[i].second];
            if (values) sorted_values[i] = values[order[i].second];
        }
    }
};

} // namespace cub

#undef CUEMU_BITS
#undef CUEMU_STREAM
#undef CUEMU_TEMP
