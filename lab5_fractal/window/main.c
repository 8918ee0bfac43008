/* lab5_fractal --window. It is a program of its own, so that the lab starts without OpenGL. */
#include <GL/freeglut.h>
#include <stdarg.h>
#include <stdlib.h>
#include <unistd.h>

#include "../driver/canvas.h"
#include "../driver/options.h"
#include "controls.h"
#include "frame.h"
#include "ladder.h"
#include "outfile.h"
#include "text.h"

enum { ESCAPE = 27, CLICK_SLOP = 3, LINE = 17, WHEEL_UP = 3, WHEEL_DOWN = 4 };

static const double wheel_factor = 1.5;

/* GLUT's callbacks take no argument to carry this. */
static struct {
    lab_session *lab;
    controls controls;
    frame frame;
    bool changed, shows_help, wants_save, pressed, dragged;
    int mouse_x, mouse_y;
} app;

static void set_title(void) {
    const fractal_view *view = &app.controls.view;
    short_text time = app.frame.stride
                          ? format_short("drawing")
                          : format_short("%s ms%s", format_figure(app.frame.pass_ms).text,
                                         app.lab->emulated ? " emulated" : "");
    char *title = text_format(
        "%s z^%d, span %.3g, %u iterations, %s%s, %s: %s - lab5_fractal (h for help)",
        kind_names[view->kind], view->power, view->span, view->iterations,
        precision_names[view->precision], is_too_fine(view, view->precision) ? " (too coarse)" : "",
        app.controls.rung->name, time.text);
    glutSetWindowTitle(title);
    free(title);
}

static void save_picture(void) {
    short_text path;
    int number = 1;
    do path = format_short("fractal-%d.png", number++);
    while (access(path.text, F_OK) == 0);
    lab_error error;
    if (!outfile_can_write(path.text, &error)) {
        notice("%s", error.message);
        return;
    }
    FILE *out = outfile_open(path.text);
    frame_write(&app.frame, out);
    outfile_close(out);
    outfile_commit();
    notice("saved %s.", path.text);
}

/* It is registered only while there is work, so an idle window sleeps. */
static void on_idle(void) {
    if (app.changed) {
        controls_settle(&app.controls);
        frame_begin(&app.frame, &app.controls.view);
        app.changed = false;
    }
    frame_continue(&app.frame, &app.controls.view, app.controls.rung);
    glutPostRedisplay();
    if (app.frame.stride) return;
    if (app.wants_save) save_picture();
    app.wants_save = false;
    glutIdleFunc(NULL);
}

static void view_changed(void) {
    app.changed = true;
    glutIdleFunc(on_idle);
}

static void draw_help(int height) {
    int lines = 0;
    while (controls_help[lines]) lines++;
    glEnable(GL_BLEND);
    glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
    glColor4f(0, 0, 0, 0.8F);
    glRecti(8, height - 8, 324, height - 22 - LINE * lines);
    glDisable(GL_BLEND);
    glColor3f(1, 1, 1);
    for (int i = 0; i < lines; i++) {
        glRasterPos2i(18, height - 28 - LINE * i);
        glutBitmapString(GLUT_BITMAP_8_BY_13, (const unsigned char *)controls_help[i]);
    }
}

static void on_display(void) {
    glClear(GL_COLOR_BUFFER_BIT);
    if (app.frame.surface.width) surface_draw(&app.frame.surface);
    if (app.shows_help) draw_help(app.controls.view.height);
    glutSwapBuffers();
    if (!app.changed) set_title();
}

static void on_reshape(int width, int height) {
    if (width < 1 || height < 1) return;
    glViewport(0, 0, width, height);
    glMatrixMode(GL_PROJECTION);
    glLoadIdentity();
    glOrtho(0, width, 0, height, -1, 1);
    controls_resize(&app.controls, width, height);
    view_changed();
}

static void on_key(unsigned char key, int x, int y) {
    (void)x, (void)y;
    if (key == 'q' || key == ESCAPE) glutLeaveMainLoop();
    if (key == 'h' || key == '?') app.shows_help = !app.shows_help, glutPostRedisplay();
    if (key == 's') app.wants_save = true, glutIdleFunc(on_idle); /* once the picture is complete */
    if (controls_key(&app.controls, key)) view_changed();
}

static void on_arrow(int key, int x, int y) {
    (void)x, (void)y;
    int across = (key == GLUT_KEY_LEFT) - (key == GLUT_KEY_RIGHT),
        up = (key == GLUT_KEY_DOWN) - (key == GLUT_KEY_UP);
    if (!across && !up) return;
    int step = app.controls.view.width / 8 + 1;
    controls_pan(&app.controls, across * step, up * step);
    view_changed();
}

/* GLUT counts y from the top. */
static void on_button(int button, int state, int x, int y) {
    int from_bottom = app.controls.view.height - 1 - y;
    if ((button == WHEEL_UP || button == WHEEL_DOWN) && state == GLUT_DOWN) {
        controls_zoom(&app.controls, button == WHEEL_UP ? wheel_factor : 1 / wheel_factor, x,
                      from_bottom);
        view_changed();
    }
    if (button != GLUT_LEFT_BUTTON) return;
    if (state == GLUT_UP && app.pressed && !app.dragged) {
        controls_pick_julia(&app.controls, x, from_bottom);
        view_changed();
    }
    app.pressed = state == GLUT_DOWN;
    app.dragged = false;
    app.mouse_x = x, app.mouse_y = y;
}

static void on_drag(int x, int y) {
    int dx = x - app.mouse_x, dy = app.mouse_y - y;
    if (!app.pressed || (!app.dragged && abs(dx) + abs(dy) <= CLICK_SLOP)) return;
    app.dragged = true;
    app.mouse_x = x, app.mouse_y = y;
    controls_pan(&app.controls, dx, dy);
    view_changed();
}

static _Noreturn void on_glut_error(const char *format, va_list arguments) {
    char message[256];
    vsnprintf(message, sizeof message, format, arguments);
    die(EXIT_CANNOT, "cannot open a window: %s.", message);
}

static void open_window(char *program) {
    glutInitErrorFunc(on_glut_error);
    glutInit(&(int){1}, &program);
    glutInitDisplayMode(GLUT_RGB | GLUT_DOUBLE);
    glutInitWindowSize(app.controls.view.width, app.controls.view.height);
    glutCreateWindow("lab5_fractal");
    glutSetOption(GLUT_ACTION_ON_WINDOW_CLOSE, GLUT_ACTION_GLUTMAINLOOP_RETURNS);
    glutDisplayFunc(on_display);
    glutReshapeFunc(on_reshape);
    glutKeyboardFunc(on_key);
    glutSpecialFunc(on_arrow);
    glutMouseFunc(on_button);
    glutMotionFunc(on_drag);
    view_changed();
}

static const lab_rung *last_rung_asked(const lab_session *lab) {
    const lab_rung *last = NULL;
    for (const lab_rung *rung = fractal_ladder; rung->name; rung++)
        if (ladder_includes(lab, rung)) last = rung;
    return last;
}

int main(int argc, char **argv) {
    lab_session *lab = app.lab = lab_open(&fractal_info, argc, argv);
    lab->sibling = "lab5_fractal.window";
    fractal_view view = read_view(lab, lab->first_variant);
    app.controls = (controls){view, view, lab->first_variant, view.precision, last_rung_asked(lab)};
    lab_start(lab);
    lab_error error;
    double pixels = (double)count_pixels(&view);
    if (!lab_has_room(lab, 4 * pixels + orbit_bytes(&view),
                      CANVAS_BYTES_A_PIXEL * pixels + orbit_bytes(&view), "the window", &error))
        die_of(&error);

    open_window(argv[0]);
    glutMainLoop();
    controls_settle(&app.controls);
    char *flags = view_as_flags(&app.controls.view);
    printf("lab5_fractal %s\n", flags);
    free(flags);
    notice("pixels reached OpenGL %s.",
           app.frame.surface.shared ? "through a buffer shared with CUDA" : "by a copy");
    return lab_finish(lab);
}
