/* A display of your own starts here: a Qt window that shows what kernel.cu computes. Space pauses,
 * N takes one step, a click flips a cell, and Escape closes it. `make display` runs it.
 *
 * Qt needs C++, but only the `struct` near the end is more than C. */
#include <QApplication>
#include <QKeyEvent>
#include <QPainter>
#include <QWidget>
#include <cuda_runtime.h>
#include <stdio.h>
#include <stdlib.h>

#define SIDE 128
#define ZOOM 4 /* pixels along a cell's side */

/* This is in kernel.cu. */
extern "C" void launch_life(unsigned char *d_next, const unsigned char *d_cells, int side);

static unsigned char cells[SIDE][SIDE], *d_cells, *d_next;
static int generation;
static bool is_running = true;

static void check(cudaError_t status) {
    if (status == cudaSuccess) return;
    fprintf(stderr, "display: %s\n", cudaGetErrorString(status));
    exit(1);
}

/* The field goes to the device each time, because a click may have changed it. */
static void step(void) {
    check(cudaMemcpy(d_cells, cells, sizeof cells, cudaMemcpyHostToDevice));
    launch_life(d_next, d_cells, SIDE);
    check(cudaGetLastError());
    check(cudaMemcpy(cells, d_next, sizeof cells, cudaMemcpyDeviceToHost));
    generation++;
}

/* A Field is Qt's blank window, QWidget, with some functions of ours in place of its own, which is
 * what `override` says. Qt calls each of them when that event happens. */
struct Field : QWidget {
    void paintEvent(QPaintEvent *) override {
        QPainter painter(this);
        for (int y = 0; y < SIDE; y++)
            for (int x = 0; x < SIDE; x++)
                painter.fillRect(x * ZOOM, y * ZOOM, ZOOM, ZOOM,
                                 cells[y][x] ? Qt::white : Qt::black);
        char title[64];
        snprintf(title, sizeof title, "My Life: generation %d%s", generation,
                 is_running ? "" : ", paused");
        setWindowTitle(title);
    }

    void timerEvent(QTimerEvent *) override {
        if (!is_running) return;
        step();
        update(); /* asks Qt to call paintEvent() */
    }

    void keyPressEvent(QKeyEvent *event) override {
        if (event->key() == Qt::Key_Space) is_running = !is_running;
        if (event->key() == Qt::Key_N) step();
        if (event->key() == Qt::Key_Escape) close();
        update();
    }

    void mousePressEvent(QMouseEvent *event) override {
        int x = event->pos().x() / ZOOM, y = event->pos().y() / ZOOM;
        if (x >= 0 && x < SIDE && y >= 0 && y < SIDE) cells[y][x] = !cells[y][x];
        update();
    }
};

int main(int argc, char **argv) {
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++) cells[y][x] = rand() % 3 == 0;
    check(cudaMalloc((void **)&d_cells, sizeof cells));
    check(cudaMalloc((void **)&d_next, sizeof cells));

    QApplication application(argc, argv);
    Field field;
    field.setFixedSize(SIDE * ZOOM, SIDE * ZOOM);
    field.startTimer(50); /* milliseconds between calls of timerEvent() */
    field.show();
    int status = QApplication::exec(); /* calls Field's functions until the window is closed */

    check(cudaFree(d_cells));
    check(cudaFree(d_next));
    return status;
}
