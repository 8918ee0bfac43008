#include "panel.h"

#include <QGroupBox>
#include <QPainter>
#include <QRadioButton>
#include <QShortcut>
#include <cmath>
#include <utility>

static const struct {
    const char *rule, *name;
} well_known[] = {{"B3/S23", "Life"},
                  {"B36/S23", "HighLife"},
                  {"B3678/S34678", "Day and Night"},
                  {"B2/S", "Seeds"},
                  {"B3/S12345", "Maze"},
                  {"/2/3", "Brian's Brain"},
                  {"345/2/4", "Star Wars"},
                  {"R5,C0,M1,S34..58,B34..45,NM", "Bosco's rule"},
                  {"3D4..6/5", "Variant 17's"}};

Panel::Panel() {
    for (int number = 0; number <= LIFE_VARIANTS; number++)
        variant->addItem(QString("%1  %2").arg(number).arg(life_variants[number].title));
    variant->setMaxVisibleItems(LIFE_VARIANTS + 1);
    for (auto known : well_known) {
        rule->addItem(known.rule);
        rule->setItemData(rule->count() - 1, known.name, Qt::ToolTipRole);
    }
    rule->setEditable(true);
    rule->setInsertPolicy(QComboBox::NoInsert);
    rule->setCompleter(nullptr);
    edges->addItems({"dead", "torus"});
    for (int rate : {1, 3, 10, 30, 100, 1000, 10000})
        speed->addItem(QString("%1 a second").arg(rate), rate);
    speed->addItem("as fast as it can", INFINITY);
    speed->setCurrentIndex(speed->findData(30));
    stops->setChecked(true);

    form->addRow("&Variant", variant);
    form->addRow("&Rule", rule);
    form->addRow("&Parameters", params);
    form->addRow("&Edges", edges);
    sides[0] = add_number("&Width", 1, MOST_SIDE);
    sides[1] = add_number("Hei&ght", 1, MOST_SIDE);
    sides[2] = add_number("&Depth", 1, MOST_DEPTH);
    layer = add_number("S&lice", 0, 0);
    form->addRow("&Speed", speed);
    density = add_number("Random f&ill", 0, 100);
    density->setSuffix("% live");
    brush_size = add_number("&Brush size", 1, 999);
    form->addRow(stops);

    auto *box = new QGroupBox("Legend, and what the mouse draws");
    box->setLayout(legend);
    auto *column = new QVBoxLayout(this);
    column->addLayout(form);
    column->addWidget(box);
    column->addStretch();
}

QSpinBox *Panel::add_number(const char *label, int least, int most) {
    auto *number = new QSpinBox;
    number->setRange(least, most);
    number->setKeyboardTracking(false); /* typing 300 must not pass through a width of 3 */
    form->addRow(label, number);
    return number;
}

void Panel::enable_row(QWidget *control, bool enabled) {
    control->setEnabled(enabled);
    form->labelForField(control)->setEnabled(enabled);
}

void Panel::add_brush(Brush brush, const QString &name, QRgb colour) {
    int id = (int)brushes.size();
    QPixmap swatch(16, 16);
    swatch.fill(Qt::darkGray);
    QPainter(&swatch).fillRect(1, 1, 14, 14, QColor(colour));
    auto *button = new QRadioButton(name);
    button->setIcon(swatch);
    button->setFocusPolicy(Qt::NoFocus);
    connect(new QShortcut(Qt::Key_0 + id, button), &QShortcut::activated, button,
            &QAbstractButton::click);
    button->setToolTip(QString("Key %1").arg(id));
    legend->addWidget(button);
    legend_buttons.addButton(button, id);
    brushes.push_back(brush);
}

void Panel::show_problem(const life_problem &problem) {
    const life_rule *shown = &problem.rule;
    char *text = rule_text(shown), *settings = params_text(shown, problem.variant);
    int chosen = std::exchange(shown_variant, problem.variant) == problem.variant
                     ? legend_buttons.checkedId()
                     : -1;
    variant->setCurrentIndex(problem.variant);
    rule->setCurrentIndex(rule->findText(text));
    rule->setEditText(text);
    params->setText(settings);
    params->setCursorPosition(0);
    edges->setCurrentIndex(problem.torus);
    enable_row(params, *life_variants[problem.variant].params);
    enable_row(sides[2], shown->shape.solid);
    enable_row(layer, shown->shape.solid);
    free(text);
    free(settings);

    qDeleteAll(legend_buttons.buttons());
    brushes.clear();
    life_stage stages[MOST_STAGES];
    int count = list_stages(shown, stages), usual = 1;
    for (int i = 0; i < count; i++) {
        QString name = stages[i].name;
        if (name == "live" || name == "adult") usual = i;
        if (stages[i].last > stages[i].first)
            name += QString(" (%1 to %2)").arg(stages[i].first).arg(stages[i].last);
        add_brush({false, stages[i].first}, name, colour_of(shown, stages[i].first, false));
    }
    if (has_ground(shown->family)) add_brush({true, 1}, "active ground", colour_of(shown, 0, true));
    legend_buttons.button(chosen >= 0 && chosen < (int)brushes.size() ? chosen : usual)
        ->setChecked(true);
}

void Panel::show_size(life_size size) {
    const int values[] = {size.width, size.height, size.depth};
    for (int axis = 0; axis < 3; axis++) {
        QSignalBlocker silence(sides[axis]);
        /* Setting the same value would still wipe what is being typed. */
        if (sides[axis]->value() != values[axis]) sides[axis]->setValue(values[axis]);
    }
    bool was_flat = layer->maximum() == 0;
    layer->setMaximum(size.depth - 1);
    if (was_flat) layer->setValue(size.depth / 2);
}
