#include "worker.h"

#include <algorithm>
#include <future>
#include <utility>

extern "C" {
#include "host.h"
}

/* A batch of generations takes about this long, so that an order never waits much longer. */
constexpr double FRAME_MS = 16;

Worker::Worker(const lab_session &lab, const lab_rung &rung, std::function<void()> announce)
    : on_frame(std::move(announce)), thread([this, &lab, &rung] { run(lab, rung); }) {}

Worker::~Worker() {
    {
        std::lock_guard<std::mutex> guard(lock);
        quitting = true;
    }
    wake.notify_one();
    thread.join();
}

void Worker::send(Order order) {
    std::lock_guard<std::mutex> guard(lock);
    orders.push_back(std::move(order));
    wake.notify_one();
}

void Worker::call(const Order &order) {
    auto done = std::make_shared<std::promise<void>>();
    send([this, &order, done](Document &document) {
        order(document);
        publish(document);
        done->set_value();
    });
    done->get_future().wait();
}

void Worker::set_speed(double wanted) {
    send([this, wanted](Document &) {
        speed = wanted;
        due_ms = std::min(due_ms, host_clock_ms() + 1000 / speed);
    });
}

bool Worker::take_frame(Frame &taken) {
    std::lock_guard<std::mutex> guard(lock);
    if (has_frame) taken = std::move(frame);
    return std::exchange(has_frame, false);
}

void Worker::publish(Document &document) {
    Frame fresh = document.look();
    std::lock_guard<std::mutex> guard(lock);
    frame = std::move(fresh);
    if (!std::exchange(has_frame, true)) on_frame();
}

void Worker::keep_pace(Document &document) {
    double began_ms = host_clock_ms();
    auto count = (int64_t)std::max(1.0, FRAME_MS * std::min(speed / 1000, 1 / ms_a_generation));
    document.advance(count);
    /* Falling by half at most, so that one lucky batch does not make the next a huge one. */
    ms_a_generation = std::max((host_clock_ms() - began_ms) / (double)count, ms_a_generation / 2);
    due_ms = began_ms + 1000 * (double)count / speed;
}

void Worker::run(const lab_session &lab, const lab_rung &rung) {
    device_must(device_open(lab.device_index).status); /* CUDA's current device is a thread's own */
    Document document(lab, rung);
    for (std::deque<Order> taken;; taken.clear()) {
        {
            std::unique_lock<std::mutex> guard(lock);
            auto has_work = [this] { return quitting || !orders.empty(); };
            std::chrono::duration<double, std::milli> rest(due_ms - host_clock_ms());
            if (document.running) wake.wait_for(guard, rest, has_work);
            else wake.wait(guard, has_work);
            if (quitting) return;
            taken.swap(orders);
        }
        for (const Order &order : taken) order(document);
        if (document.running && host_clock_ms() >= due_ms) keep_pace(document);
        publish(document);
    }
}
