#include "editor.h"

#include <QApplication>
#include <QCloseEvent>
#include <QMenuBar>
#include <QMessageBox>
#include <QScopedValueRollback>
#include <QScreen>
#include <QStatusBar>
#include <QToolBar>
#include <cmath>

static const char help[] = "Left button: draw what is chosen in the legend (keys 0 to 3)\n"
                           "Right button: erase\n"
                           "Wheel, + and -: zoom\n"
                           "Middle button, Shift and drag, or the arrows: pan\n"
                           "Page Up and Page Down: the slice of a 3D field\n\n"
                           "Back returns to the field as it was last drawn, opened or filled.\n"
                           "You can draw, resize and change the rule while it runs.";

Editor::Editor(const lab_session &lab, const lab_rung &rung)
    : worker(lab, rung, [this] { QCoreApplication::postEvent(this, new QEvent(QEvent::User)); }) {
    auto *centre = new QWidget;
    auto *row = new QHBoxLayout(centre);
    row->setContentsMargins(0, 0, 0, 0);
    row->addWidget(canvas, 1);
    row->addWidget(panel);
    setCentralWidget(centre);
    statusBar()->addWidget(status, 1);
    statusBar()->addPermanentWidget(
        new QLabel(QString("%1 on %2").arg(rung.name, lab.device.name)));
    add_actions();
    connect_controls();
    resize(QSize(1120, 860).boundedTo(screen()->availableSize() - QSize(0, 32)));
    canvas->setFocus();
}

void Editor::add_actions() {
    QToolBar *tools = addToolBar("Tools");
    tools->setMovable(false);
    tools->toggleViewAction()->setVisible(false);
    QMenu *menu = nullptr;
    auto add = [&](const char *text, const QList<QKeySequence> &keys, bool on_bar, auto effect) {
        QAction *action = menu->addAction(text, this, effect);
        action->setShortcuts(keys);
        action->setToolTip("Key: " + keys[0].toString());
        if (on_bar) tools->addAction(action);
        return action;
    };
    menu = menuBar()->addMenu("&File");
    add("Open...", {QKeySequence("Ctrl+O")}, true, [this] { open(); });
    add("Save as...", {QKeySequence("Ctrl+S")}, true, [this] { save(); });
    add("Quit", {QKeySequence("Ctrl+Q")}, false, [this] { close(); });
    tools->addSeparator();
    menu = menuBar()->addMenu("R&un");
    run = add("Pause", {Qt::Key_Space}, true,
              [this] { worker.send([](Document &d) { d.running = !d.running; }); });
    tools->widgetForAction(run)->setMinimumWidth(
        70); /* the others stay put when its text changes */
    add("Step", {Qt::Key_N}, true, [this] {
        worker.send([](Document &d) {
            d.running = false;
            d.advance(1);
        });
    });
    add("Back", {Qt::Key_B}, true, [this] { worker.send([](Document &d) { d.rewind(); }); });
    add("Clear", {Qt::Key_C}, true, [this] {
        if (!may_discard()) return;
        unsaved = unsaved && has_ground(frame.problem->rule.family); /* the ground stays */
        worker.send([](Document &d) { d.clear(); });
    });
    add("Random", {Qt::Key_R}, true, [this] { refill(); });
    tools->addSeparator();
    menu = menuBar()->addMenu("&Zoom");
    add("Zoom in", {Qt::Key_Plus, Qt::Key_Equal}, true, [this] { canvas->zoom_by(1); });
    add("Zoom out", {Qt::Key_Minus}, true, [this] { canvas->zoom_by(-1); });
    add("Fit", {Qt::Key_F}, true, [this] { canvas->fit(); });
    add("Next slice", {Qt::Key_PageDown}, false, [this] { panel->layer->stepUp(); });
    add("Previous slice", {Qt::Key_PageUp}, false, [this] { panel->layer->stepDown(); });
    menu = menuBar()->addMenu("&Help");
    add("Mouse and keys", {Qt::Key_F1}, false,
        [this] { QMessageBox::information(this, "Mouse and keys", help); });
}

void Editor::connect_controls() {
    auto picked = QOverload<int>::of(&QComboBox::activated);
    auto changed = QOverload<int>::of(&QSpinBox::valueChanged);
    connect(panel->variant, picked, this, &Editor::pick_variant);
    /* Queued, so that a dialog never opens inside the control's own key handling. */
    for (QComboBox *box : {panel->rule, panel->edges})
        connect(box, picked, this, &Editor::change_rule, Qt::QueuedConnection);
    for (QLineEdit *line : {panel->rule->lineEdit(), panel->params})
        connect(line, &QLineEdit::returnPressed, this, &Editor::change_rule, Qt::QueuedConnection);
    for (QSpinBox *side : panel->sides)
        connect(side, changed, this, &Editor::resize_field, Qt::QueuedConnection);
    /* After Enter, the keys belong to the field again. */
    for (QSpinBox *number : panel->findChildren<QSpinBox *>())
        connect(number, &QSpinBox::editingFinished, this, [this, number] {
            if (number->hasFocus()) canvas->setFocus();
        });
    connect(panel->layer, changed, canvas, &Canvas::show_layer);
    connect(panel->speed, picked, this, [this] {
        worker.set_speed(panel->chosen_speed());
        canvas->setFocus();
    });
    connect(panel->stops, &QCheckBox::toggled, this,
            [this](bool on) { worker.send([on](Document &d) { d.stops_when_stable = on; }); });
    canvas->on_view = [this](Viewport view) {
        worker.send([view](Document &d) { d.view = view; });
    };
    canvas->on_stroke = [this](QPoint from, QPoint to, bool erasing) { stroke(from, to, erasing); };
}

bool Editor::begin(const life_choices &choices, int64_t limit, lab_error *error) {
    seed = choices.seed;
    panel->density->setValue((int)std::lround(100 * choices.density));
    worker.set_speed(panel->chosen_speed());
    life_choices endless = choices;
    if (choices.resize_count) /* the window has no last generation, so every --resize comes */
        endless.generations =
            std::max(choices.generations, choices.resizes[choices.resize_count - 1].generation);
    bool ok = false;
    worker.call([&](Document &d) {
        d.running = limit != 0;
        d.limit = limit;
        ok = d.start(endless, error);
        d.running = d.running && ok;
    });
    refresh();
    return ok;
}

void Editor::refresh() {
    Frame fresh;
    if (!worker.take_frame(fresh) || !fresh.problem) return;
    if (fresh.problem != frame.problem) panel->show_problem(*fresh.problem);
    if (!same_size(fresh.size, frame.size)) panel->show_size(fresh.size);
    frame = std::move(fresh);
    canvas->show_frame(frame);
    run->setText(frame.running ? "Pause" : "Start");
    QString state = frame.running   ? "running"
                    : frame.stopped ? QString("stopped: ") + format_stop(frame.outcome).text
                                    : "paused";
    QString counts = QString("generation %1, population %2, ")
                         .arg(frame.outcome.generation)
                         .arg(frame.population);
    status->setText(counts + state);
    setWindowTitle(QString("lab6_life: variant %1, %2, %3%4%5")
                       .arg(frame.problem->variant)
                       .arg(format_size(frame.size).text, frame.running ? "" : counts, state,
                            unsaved ? ", unsaved" : ""));
}

void Editor::complain(const QString &message) {
    QMessageBox box(QMessageBox::Warning, "That did not work", message, QMessageBox::Ok, this);
    box.setTextFormat(Qt::PlainText); /* it may quote a file */
    QScopedValueRollback<bool> in_dialog(asking, true);
    box.exec();
}

bool Editor::attempt(const Attempt &work) {
    lab_error error;
    bool ok = false;
    QApplication::setOverrideCursor(Qt::WaitCursor);
    worker.call([&](Document &d) { ok = work(d, &error); });
    QApplication::restoreOverrideCursor();
    refresh();
    if (!ok) complain(QString::fromLocal8Bit(error.message));
    return ok;
}

life_choices Editor::current_choices() const {
    life_choices choices = {};
    choices.variant = frame.problem->variant;
    choices.torus = frame.problem->torus;
    choices.size = frame.size;
    choices.seed = seed;
    choices.density = panel->density->value() / 100.0;
    return choices;
}

void Editor::restart(const life_choices &choices) {
    if (!attempt([&](Document &d, lab_error *error) { return d.start(choices, error); })) return;
    unsaved = false;
    canvas->fit();
}

/* The size stays, unless the variant is about its size or has another number of dimensions. */
void Editor::pick_variant(int variant) {
    life_choices choices = current_choices();
    choices.variant = variant;
    choices.torus = NOT_CHOSEN;
    if (variant == 1 || rule_of_variant(variant).shape.solid != frame.problem->rule.shape.solid)
        choices.size = {};
    if (variant != frame.problem->variant && may_discard()) restart(choices);
    panel->variant->setCurrentIndex(frame.problem->variant);
    canvas->setFocus();
}

/* The cells stay, unless the new rule is for a field of another shape. */
void Editor::change_rule() {
    if (asking) return;
    QByteArray rule = panel->rule->currentText().toUtf8(),
               settings = panel->params->text().toUtf8();
    life_choices choices = current_choices();
    choices.rule = rule.constData();
    choices.params = settings.constData();
    choices.torus = rule.contains(':') ? NOT_CHOSEN : panel->edges->currentIndex();
    choices.size = {};
    life_problem planned;
    lab_error error;
    if (!problem_plan(&choices, &planned, &error)) {
        complain(QString::fromUtf8(error.message));
    } else {
        const life_rule *old = &frame.problem->rule;
        bool same_shape = !rule.contains(':') && planned.rule.shape.solid == old->shape.solid;
        if (same_shape) choices.size = frame.size;
        bool goes_ahead =
            (same_shape && count_states(&planned.rule) >= count_states(old)) || may_discard();
        if (goes_ahead && same_shape)
            attempt([&](Document &d, lab_error *why) { return d.change_rule(choices, why); });
        else if (goes_ahead) restart(choices);
    }
    panel->show_problem(*frame.problem);
    canvas->setFocus();
}

void Editor::resize_field() {
    life_size size = panel->chosen_size(), old = frame.size;
    if (asking || same_size(size, old)) return;
    bool cuts = size.width < old.width || size.height < old.height || size.depth < old.depth;
    if (!cuts || may_discard())
        attempt([&](Document &d, lab_error *error) { return d.resize(size, error); });
    panel->show_size(frame.size);
}

void Editor::refill() {
    if (!may_discard()) return;
    double density = panel->density->value() / 100.0;
    if (attempt([&](Document &d, lab_error *error) { return d.refill(++seed, density, error); }))
        unsaved = unsaved && has_ground(frame.problem->rule.family);
    worker.send([](Document &) {}); /* for a frame with the new title */
}

void Editor::stroke(QPoint from, QPoint to, bool erasing) {
    Brush brush = panel->brush();
    int side = panel->brush_size->value(), z = panel->layer->value();
    QPoint line = to - from;
    int steps =
        (std::max(std::abs(line.x()), std::abs(line.y())) + (side + 1) / 2 - 1) / ((side + 1) / 2);
    std::vector<life_box> boxes;
    for (int i = 0; i <= steps; i++) {
        QRect dab(from + line * ((double)i / std::max(steps, 1)) -
                      QPoint((side - 1) / 2, (side - 1) / 2),
                  QSize(side, side));
        if (dab.intersects({0, 0, frame.size.width, frame.size.height}))
            boxes.push_back({dab.x(), dab.y(), z, {side, side, 1}});
    }
    if (boxes.empty()) return;
    unsaved = true;
    worker.send([=](Document &d) {
        for (life_box box : boxes) d.paint(brush.ground, box, erasing ? 0 : brush.state);
    });
}

/* The worker posts one when it has a frame. */
void Editor::customEvent(QEvent * /*event*/) { refresh(); }

void Editor::closeEvent(QCloseEvent *event) { event->setAccepted(may_discard()); }
