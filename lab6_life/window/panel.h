/* The controls beside the field. The editor gives them their effects. */
#pragma once

#include <QButtonGroup>
#include <QCheckBox>
#include <QComboBox>
#include <QFormLayout>
#include <QLineEdit>
#include <QSpinBox>

#include "document.h"

struct Brush {
    bool ground;
    int state;
};

class Panel : public QWidget {
public:
    Panel();

    void show_problem(const life_problem &problem);
    void show_size(life_size size);

    Brush brush() const { return brushes.at(legend_buttons.checkedId()); }
    life_size chosen_size() const {
        return {sides[0]->value(), sides[1]->value(), sides[2]->value()};
    }
    double chosen_speed() const { return speed->currentData().toDouble(); }

    QComboBox *variant = new QComboBox, *rule = new QComboBox, *edges = new QComboBox,
              *speed = new QComboBox;
    QLineEdit *params = new QLineEdit;
    QSpinBox *sides[3] = {}, *layer = nullptr, *brush_size = nullptr, *density = nullptr;
    QCheckBox *stops = new QCheckBox("Stop when s&table");

private:
    QSpinBox *add_number(const char *label, int least, int most);
    void add_brush(Brush brush, const QString &name, QRgb colour);
    void enable_row(QWidget *control, bool enabled);

    QFormLayout *form = new QFormLayout;
    QVBoxLayout *legend = new QVBoxLayout;
    QButtonGroup legend_buttons;
    std::vector<Brush> brushes;
    int shown_variant = -1;
};
