"""The order of launches, copies, events and the host: under the checker, and in a plain run."""

# A case reads best on one line.
# ruff: noqa: E501

import pytest
from checking import Cases, causes, quoted_lines

PRELUDE = """#include <chrono>
#include <omp.h>
#include <sys/time.h>
#include <thread>
#include <unistd.h>
constexpr cudaMemcpyKind ANY = cudaMemcpyDefault;
__global__ void set(int *to, int step) { to[threadIdx.x * step] = 7; }
__global__ void move(int *to, const int *from) { to[threadIdx.x] = from[threadIdx.x]; }
__global__ void count(int *total) { atomicAdd(total, 1); }
__global__ void announce(int *data, volatile int *flag) { *data = 7; __threadfence(); *flag = 1; }
__device__ int symbol;
__global__ void get_symbol(int *to) { *to = symbol; }
int *d, *e, *f, *pinned, *managed, pageable[8], seen;
cudaStream_t one, two, apart;
cudaEvent_t event, later;
int run(void (*body)()) {
    for (int **array : {&d, &e, &f}) cudaMalloc(array, 32), cudaMemset(*array, 0, 32);
    cudaMallocHost(&pinned, 32), memset(pinned, 0, 32);
    cudaMallocManaged(&managed, 32);
    cudaStreamCreate(&one), cudaStreamCreate(&two), cudaEventCreate(&event), cudaEventCreate(&later);
    cudaStreamCreateWithFlags(&apart, cudaStreamNonBlocking);
    cudaDeviceSynchronize();
    body();
    printf("%d", seen);
    return cudaDeviceReset();
}"""


def set_in(stream, array="d"):
    return f"set<<<1, 4, 0, {stream}>>>({array}, 1);\n"


def move_in(stream, to="e", source="d"):
    return f"move<<<1, 4, 0, {stream}>>>({to}, {source});\n"


DOWN = "cudaMemcpyAsync(pinned, d, 16, ANY, one);\n"
UP = "cudaMemcpyAsync(d, pinned, 16, ANY, one);\n"
READ = "seen = pinned[3];"
STREAMS, HOST, CLOCK = ["stream_race"], ["host_race"], ["early_clock"]

# The program, the checker's causes, and what a plain run sees if that is of interest.
CASES = {
    "one stream": (set_in("one") + move_in("one"), []),
    "two streams": (set_in("one") + move_in("two"), STREAMS),
    "a write after another stream's read": (move_in("one") + set_in("two"), STREAMS),
    "behind a later launch": (set_in("one") + move_in("one") + move_in("two", "f"), STREAMS),
    "two readers": (move_in("one") + move_in("two", "f"), []),
    "a writer after only one of two readers": (
        move_in("one") + move_in("two", "f") + set_in("two"),
        STREAMS,
    ),
    "interleaved elements": ("set<<<1, 4, 0, one>>>(d, 2); set<<<1, 4, 0, two>>>(d + 1, 2);", []),
    "atomics": ("count<<<1, 4, 0, one>>>(d); count<<<1, 4, 0, two>>>(d);", []),
    "an event": (
        set_in("one") + "cudaEventRecord(event, one); cudaStreamWaitEvent(two, event);" + move_in("two"),
        [],
    ),
    "an event that is recorded too soon": (
        "cudaEventRecord(event, one);" + set_in("one") + "cudaStreamWaitEvent(two, event);" + move_in("two"),
        STREAMS,
    ),
    "a wait between": (set_in("one") + "cudaStreamSynchronize(one);" + move_in("two"), []),
    "the default stream takes turns": (set_in("one") + move_in(0) + set_in("two", "e"), []),
    "but not with a non-blocking one": (set_in(0) + move_in("apart"), STREAMS),
    "nor the other way": (set_in("apart") + "cudaMemcpy(pageable, d, 16, ANY);", STREAMS),
    "a fill returns early": ("cudaMemset(d, 1, 32);\n" + move_in("apart"), STREAMS),
    "the thread's own stream": (set_in("cudaStreamPerThread") + move_in("two"), STREAMS),
    "a copy in another stream": (UP + move_in("two"), STREAMS),
    "a symbol in another stream": (
        "cudaMemcpyToSymbolAsync(symbol, pinned, 4, 0, ANY, one);\n"
        "get_symbol<<<1, 1, 0, two>>>(d);",
        STREAMS,
    ),
    "columns in two streams": (
        "cudaMemcpy2DAsync(d, 8, pinned, 8, 4, 4, ANY, one); set<<<1, 4, 0, two>>>(d + 1, 2);",
        [],
    ),
    "a download that is read early": (set_in("one") + DOWN + READ, HOST, 0),
    "and in time": (set_in("one") + DOWN + "cudaStreamSynchronize(one);" + READ, [], 7),
    "after waiting for the wrong stream": (
        set_in("one") + DOWN + set_in("two", "e") + "cudaStreamSynchronize(two);" + READ,
        HOST,
        0,
    ),
    "after waiting for the kernel alone": (
        set_in("one") + "cudaEventRecord(event, one);" + DOWN + "cudaEventSynchronize(event);" + READ,
        HOST,
        0,
    ),
    "after polling": (set_in("one") + DOWN + "while (cudaStreamQuery(one)) {}" + READ, [], 7),
    "after one query": (set_in("one") + DOWN + "cudaStreamQuery(one);" + READ, HOST, 0),
    "a query after a long sleep": (set_in("one") + "usleep(250000); seen = cudaStreamQuery(one);", [], 0),
    "through memcpy": (DOWN + "memcpy(pageable, pinned + seen, 32 + seen);", HOST),
    "the other half of the buffer": (DOWN + "pinned[4] = 1;", []),
    "an upload whose source is reused": (
        UP + "pinned[0] = 5; cudaMemcpy(&seen, d, 4, ANY);",
        HOST,
        5,
    ),
    "or only read": (UP + READ, []),
    "a pageable source is taken at once": (
        "cudaMemcpyAsync(d, pageable, 16, ANY, one); *pageable = 5; cudaMemcpy(&seen, d, 4, ANY);",
        [],
        0,
    ),
    "a pageable target is waited for": (set_in("one") + "cudaMemcpyAsync(&seen, d, 4, ANY, one);", [], 7),
    "managed memory": (set_in(0, "managed") + "seen = *managed;", HOST, 0),
    "what a later thread wrote": (set_in(0, "managed") + "seen = managed[3];", HOST, 0),
    "what a later thread read": (move_in(0, "d", "managed") + "managed[3] = 1;", HOST),
    "what no thread read": (move_in(0, "d", "managed") + "managed[4] = 1;", []),
    "behind a launch that reads it": (
        set_in(0, "managed") + move_in(0, "d", "managed") + "seen = *managed;",
        HOST,
        0,
    ),
    "a copy on the device is no wait": (
        set_in(0, "managed") + "cudaMemcpy(d, e, 4, ANY); seen = *managed;",
        HOST,
        0,
    ),
    "a copy to the host is": (
        set_in(0, "managed") + "cudaMemcpy(pageable, e, 4, ANY); seen = *managed;",
        [],
        7,
    ),
    "a host function": (
        set_in("one") + DOWN + "cudaLaunchHostFunc(one, [](void *) {" + READ + "}, nullptr);",
        [],
        7,
    ),
    "a flag that the host polls": (
        "announce<<<1, 1>>>(pinned + 3, pinned); while (!*(volatile int *)pinned) {}" + READ,
        [],
        7,
    ),
    "two host threads": (
        "std::thread other([] {" + set_in("one") + DOWN + "cudaStreamSynchronize(one); });"
        + set_in("two", "e") + "cudaStreamSynchronize(two); other.join();" + READ,
        [],
        7,
    ),
    "a long queue": (
        "for (int i = 0; i < 3000; i++) count<<<1, 1>>>(d); cudaMemcpy(&seen, d, 4, ANY);",
        [],
        3000,
    ),
    "an event's time, too soon": (
        "float ms; cudaEventRecord(event);" + set_in(0)
        + "cudaEventRecord(later); seen = cudaEventElapsedTime(&ms, event, later);",
        CLOCK,
        600,
    ),
    "events time the host too": (
        "float ms; " + set_in(0) + "cudaEventRecord(event); usleep(30000); cudaEventRecord(later);"
        "cudaEventSynchronize(later); cudaEventElapsedTime(&ms, event, later); seen = ms > 20;",
        [],
        1,
    ),
    "a clock that only starts": (set_in(0) + "clock();", []),
    "a clock around a copy": ("clock();\n" + UP + "clock();", CLOCK),
}  # fmt: skip
for reading in (
    "clock();",
    "omp_get_wtime();",
    "std::chrono::high_resolution_clock::now();",
    "{ timeval t; gettimeofday(&t, nullptr); }",
    "{ timespec t; clock_gettime(CLOCK_MONOTONIC, &t); }",
):
    CASES[reading] = (reading + set_in(0) + reading, CLOCK)
    CASES[f"{reading} after a wait"] = (
        f"{reading}{set_in(0)}cudaDeviceSynchronize();{reading}",
        [],
    )

programs = Cases(
    {name: f"int main() {{ return run([] {{\n{case[0]}\n}}); }}" for name, case in CASES.items()},
    PRELUDE,
)


@pytest.mark.parametrize("name", CASES)
def test_the_checker(name):
    assert causes(programs.check(name)) == CASES[name][1]


@pytest.mark.parametrize("name", [name for name, case in CASES.items() if len(case) > 2])
def test_a_plain_run(name):
    done = programs.run(name)
    assert (done.returncode, done.stdout) == (0, str(CASES[name][2])), done.stderr


def test_a_race_of_streams_shows_both_accesses_and_both_launches():
    (race,) = programs.check("two streams")["findings"]
    starts = ["__global__ void set", "__global__ void move", "set<<<", "move<<<"]
    assert all(map(str.startswith, quoted_lines(race), starts)) and len(race["accesses"]) == 4
    assert "stream 2" in race["accesses"][3]["action"] and "cudaStreamWaitEvent" in race["fix"]
