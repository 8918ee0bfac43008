/* The picture of the field: zoom, pan, and the mouse. */
#pragma once

#include <QImage>
#include <QWidget>
#include <functional>

#include "document.h"

class Canvas : public QWidget {
public:
    Canvas();

    void show_frame(const Frame &frame);
    void show_layer(int z);
    void zoom_by(int steps);
    void fit();

    std::function<void(Viewport)> on_view;
    /* A line of cells under the mouse; `erasing` if by the right button. */
    std::function<void(QPoint from, QPoint to, bool erasing)> on_stroke;

protected:
    void paintEvent(QPaintEvent *event) override;
    void resizeEvent(QResizeEvent *event) override;
    void mousePressEvent(QMouseEvent *event) override;
    void mouseMoveEvent(QMouseEvent *event) override;
    void wheelEvent(QWheelEvent *event) override;
    void keyPressEvent(QKeyEvent *event) override;

private:
    void zoom_at(QPointF pixel, int steps);
    void pan(QPointF pixels);
    void view_changed();
    QPoint cell_at(QPointF pixel) const;
    QRectF pixels_of(double left, double top, double columns, double rows) const;

    QSize field{1, 1};
    QImage image;
    Viewport shown;
    int layer = 0, wheel_angle = 0;
    double zoom = 1;     /* pixels a cell: a whole number, or one over a whole number */
    QPointF corner;      /* the pixel of the field's top left */
    bool fitting = true; /* until the user zooms or pans */
    QPointF mouse;
};
