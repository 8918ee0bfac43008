#include "canvas.h"

#include <QMouseEvent>
#include <QPainter>
#include <cmath>
#include <utility>

constexpr double MOST_ZOOM = 64, ZOOM_STEP = 1.4, GRID_FROM = 8, PAN_STEP = 48, KEPT_IN_VIEW = 32;
constexpr int WHEEL_NOTCH = 120, MARGIN = 8;
constexpr QRgb OUTSIDE = 0xFF4A505C, GRID = 0x38808898;

static double whole_zoom_below(double zoom) {
    return zoom >= 1 ? std::floor(zoom) : 1 / std::ceil(1 / zoom);
}
static double whole_zoom_above(double zoom) {
    return zoom >= 1 ? std::ceil(zoom) : 1 / std::floor(1 / zoom);
}

Canvas::Canvas() {
    setMinimumSize(320, 240);
    setFocusPolicy(Qt::StrongFocus);
    setCursor(Qt::CrossCursor);
    setContextMenuPolicy(Qt::PreventContextMenu);
    setAttribute(Qt::WA_OpaquePaintEvent);
}

void Canvas::show_frame(const Frame &frame) {
    QRgb colours[2][MOST_STATES];
    for (int active = 0; active < 2; active++)
        for (int state = 0; state < MOST_STATES; state++)
            colours[active][state] = 0xFF000000 | colour_of(&frame.problem->rule, state, active);
    shown = frame.view;
    image =
        frame.cells.empty() ? QImage() : QImage(shown.columns, shown.rows, QImage::Format_RGB32);
    auto *pixels = reinterpret_cast<QRgb *>(image.bits());
    for (size_t i = 0; pixels && i < frame.cells.size(); i++)
        pixels[i] = colours[!frame.ground.empty() && frame.ground[i]][frame.cells[i]];
    if (QSize now(frame.size.width, frame.size.height); now != field) {
        field = now;
        if (fitting) fit();
        else view_changed();
    }
    update();
}

void Canvas::show_layer(int z) {
    layer = z;
    view_changed();
}

void Canvas::fit() {
    fitting = true;
    double room = std::min((width() - 2.0 * MARGIN) / field.width(),
                           (height() - 2.0 * MARGIN) / field.height());
    zoom = whole_zoom_below(std::min(room, MOST_ZOOM));
    corner = QPointF(width() - zoom * field.width(), height() - zoom * field.height()) / 2;
    view_changed();
}

void Canvas::zoom_by(int steps) { zoom_at(rect().center(), steps); }

void Canvas::zoom_at(QPointF pixel, int steps) {
    double wanted = zoom * std::pow(ZOOM_STEP, steps);
    wanted = std::min(MOST_ZOOM, steps > 0 ? whole_zoom_above(wanted) : whole_zoom_below(wanted));
    if (steps < 0 && wanted * std::max(field.width(), field.height()) < KEPT_IN_VIEW) return;
    corner = pixel + (corner - pixel) * (wanted / zoom);
    zoom = wanted;
    pan({0, 0});
}

void Canvas::pan(QPointF pixels) {
    fitting = false;
    corner += pixels;
    view_changed();
}

void Canvas::view_changed() {
    auto keep_in_view = [this](double at, int cells, int window) {
        double kept = std::min(KEPT_IN_VIEW, zoom * cells);
        return std::round(std::min(std::max(at, kept - zoom * cells), window - kept));
    };
    corner = {keep_in_view(corner.x(), field.width(), width()),
              keep_in_view(corner.y(), field.height(), height())};
    int stride = zoom < 1 ? (int)std::lround(1 / zoom) : 1;
    QRect cells =
        QRect(cell_at({0, 0}), cell_at(QPointF(width(), height()))) & QRect({0, 0}, field);
    int left = cells.left() / stride, top = cells.top() / stride;
    if (on_view)
        on_view({left * stride, top * stride, cells.right() / stride - left + 1,
                 cells.bottom() / stride - top + 1, stride, layer});
    update();
}

QPoint Canvas::cell_at(QPointF pixel) const {
    QPointF cell = (pixel - corner) / zoom;
    return {(int)std::floor(cell.x()), (int)std::floor(cell.y())};
}

QRectF Canvas::pixels_of(double left, double top, double columns, double rows) const {
    return {corner + zoom * QPointF(left, top), zoom * QSizeF(columns, rows)};
}

void Canvas::paintEvent(QPaintEvent * /*event*/) {
    QPainter painter(this);
    painter.fillRect(rect(), QColor(OUTSIDE));
    QRectF area =
        pixels_of(shown.left, shown.top, shown.columns * shown.stride, shown.rows * shown.stride);
    painter.drawImage(area, image);
    if (zoom < GRID_FROM || shown.stride > 1) return;
    area &= rect();
    painter.setPen(QColor::fromRgba(GRID));
    QPoint first = cell_at(area.topLeft()), last = cell_at(area.bottomRight() - QPointF(1, 1));
    for (int x = first.x() + 1; x <= last.x(); x++)
        painter.drawLine(
            QLineF(corner.x() + x * zoom, area.top(), corner.x() + x * zoom, area.bottom() - 1));
    for (int y = first.y() + 1; y <= last.y(); y++)
        painter.drawLine(
            QLineF(area.left(), corner.y() + y * zoom, area.right() - 1, corner.y() + y * zoom));
}

void Canvas::resizeEvent(QResizeEvent * /*event*/) {
    if (fitting) fit();
    else view_changed();
}

void Canvas::mousePressEvent(QMouseEvent *event) {
    mouse = event->localPos();
    mouseMoveEvent(event);
}

void Canvas::mouseMoveEvent(QMouseEvent *event) {
    QPointF from = std::exchange(mouse, event->localPos());
    if (event->buttons() & Qt::MiddleButton || event->modifiers() & Qt::ShiftModifier)
        pan(mouse - from);
    else if (event->buttons() & (Qt::LeftButton | Qt::RightButton))
        on_stroke(cell_at(from), cell_at(mouse), event->buttons() & Qt::RightButton);
}

/* A touchpad sends a notch in many small parts. */
void Canvas::wheelEvent(QWheelEvent *event) {
    wheel_angle += event->angleDelta().y();
    for (; std::abs(wheel_angle) >= WHEEL_NOTCH;
         wheel_angle -= wheel_angle > 0 ? WHEEL_NOTCH : -WHEEL_NOTCH)
        zoom_at(event->position(), wheel_angle > 0 ? 1 : -1);
}

void Canvas::keyPressEvent(QKeyEvent *event) {
    switch (event->key()) {
    case Qt::Key_Left: pan({PAN_STEP, 0}); break;
    case Qt::Key_Right: pan({-PAN_STEP, 0}); break;
    case Qt::Key_Up: pan({0, PAN_STEP}); break;
    case Qt::Key_Down: pan({0, -PAN_STEP}); break;
    default: QWidget::keyPressEvent(event);
    }
}
