/* The thread that owns the document. The window sends it orders and gets frames back. */
#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>

#include "document.h"

class Worker {
public:
    using Order = std::function<void(Document &)>;

    /* `announce` is called on the worker's thread when there is a new frame to take. */
    Worker(const lab_session &lab, const lab_rung &rung, std::function<void()> announce);
    ~Worker();
    Worker(const Worker &) = delete;
    Worker &operator=(const Worker &) = delete;

    void send(Order order);
    /* Waits until it is done, and its frame is ready. */
    void call(const Order &order);

    /* In generations a second. */
    void set_speed(double wanted);

    /* False if there is none newer than the last one taken. */
    bool take_frame(Frame &taken);

private:
    void run(const lab_session &lab, const lab_rung &rung);
    void keep_pace(Document &document);
    void publish(Document &document);

    std::function<void()> on_frame;
    std::mutex lock; /* guards the group below */
    std::condition_variable wake;
    std::deque<Order> orders;
    Frame frame;
    bool has_frame = false, quitting = false;

    /* The worker's own. */
    double speed = 1, due_ms = 0, ms_a_generation = 1;
    std::thread thread;
};
