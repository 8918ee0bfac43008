/* A display of your own starts here: an OpenGL window that shows what kernel.cu computes.
 * The keys + and - change the limit on steps, and Escape closes it. `make display` runs it. */
#include <GL/freeglut.h>
#include <cuda_runtime.h>
#include <stdio.h>
#include <stdlib.h>

#define SIDE 512
#define ESCAPE 27

/* This is in kernel.cu. */
void launch_mandelbrot(int *d_counts, int side, float pixel, int most_steps);

/* GLUT calls the functions below with no pointer of ours, so what they share is global. */
static int *d_counts, most_steps = 64;
static int counts[SIDE * SIDE];
static unsigned char colours[SIDE * SIDE][3]; /* red, green and blue */

static void check(cudaError_t status) {
    if (status == cudaSuccess) return;
    fprintf(stderr, "display: %s\n", cudaGetErrorString(status));
    exit(1);
}

static void compute(void) {
    launch_mandelbrot(d_counts, SIDE, 2.5f / SIDE, most_steps);
    check(cudaGetLastError());
    check(cudaMemcpy(counts, d_counts, sizeof counts, cudaMemcpyDeviceToHost));
    for (int i = 0; i < SIDE * SIDE; i++) {
        int level = counts[i] < most_steps ? counts[i] : 0; /* the set itself is black */
        colours[i][0] = (unsigned char)(level * 3);         /* past 255, a colour starts again */
        colours[i][1] = (unsigned char)(level * 7);
        colours[i][2] = (unsigned char)(level * 16);
    }
    char title[64];
    snprintf(title, sizeof title, "My fractal: %d steps", most_steps);
    glutSetWindowTitle(title);
    glutPostRedisplay(); /* asks GLUT to call draw() */
}

static void draw(void) {
    /* OpenGL counts rows from the bottom. We start at the top left corner, and draw downwards. */
    glRasterPos2f(-1, 1);
    glPixelZoom((float)glutGet(GLUT_WINDOW_WIDTH) / SIDE,
                (float)-glutGet(GLUT_WINDOW_HEIGHT) / SIDE);
    glPixelStorei(GL_UNPACK_ALIGNMENT, 1); /* our rows have no padding between them */
    glDrawPixels(SIDE, SIDE, GL_RGB, GL_UNSIGNED_BYTE, colours);
    glutSwapBuffers(); /* the picture was drawn out of sight, and is now shown whole */
}

static void on_key(unsigned char key, int mouse_x, int mouse_y) {
    (void)mouse_x, (void)mouse_y;
    if (key == ESCAPE) glutLeaveMainLoop();
    if (key != '+' && key != '-') return;
    if (key == '+' && most_steps < 4096) most_steps *= 2;
    if (key == '-' && most_steps > 2) most_steps /= 2;
    compute();
}

int main(int argc, char **argv) {
    check(cudaMalloc((void **)&d_counts, sizeof counts));

    glutInit(&argc, argv);
    glutSetOption(GLUT_ACTION_ON_WINDOW_CLOSE, GLUT_ACTION_GLUTMAINLOOP_RETURNS);
    glutInitDisplayMode(GLUT_RGB | GLUT_DOUBLE);
    glutInitWindowSize(SIDE, SIDE);
    glutCreateWindow("My fractal");
    glutDisplayFunc(draw);
    glutKeyboardFunc(on_key);
    compute();
    glutMainLoop(); /* calls draw() and on_key() until the window is closed */

    check(cudaFree(d_counts));
    return 0;
}
